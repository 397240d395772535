"""Several server processes on one port. Uvicorn replaces one that dies or hangs."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from socket import IPPROTO_TCP, TCP_NODELAY, create_server, socket
from typing import Any

import psutil
from starlette.applications import Starlette
from uvicorn import Server
from uvicorn.supervisors import Multiprocess

from .capacity import Capacity
from .logs import start_logging
from .options import Options
from .rooms.routing import room_routes
from .run import configure, make_site, tune_interpreter

log = logging.getLogger(__name__)


def serve(sockets: list[socket], options: Options, on_ready: Callable[[], None]) -> None:
    """Run the workers until this process is interrupted."""
    if options.lessons or options.data or options.lectures:
        make_site(options)  # so that a mistake in these files is reported once, and here
    gc.enable()
    worker = _Worker(options, _hold_rooms())
    listeners: list[Any] = [_Shared(listener, worker.capacity) for listener in sockets]
    config = configure(worker, workers=options.workers, timeout_worker_healthcheck=30)
    supervisor = _Supervisor(config, listeners)
    on_ready()
    supervisor.run()


def _hold_rooms() -> int:
    """Serve the live rooms from this process, which outlasts any worker. Returns the port."""
    listener = create_server(("127.0.0.1", 0), backlog=2048)
    listener.setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
    server = Server(configure(lambda: Starlette(routes=room_routes("/"))))
    threading.Thread(target=server.run, args=[[listener]], daemon=True).start()
    return int(listener.getsockname()[1])


class _Supervisor(Multiprocess):
    """The number of workers is fixed, and closing the terminal stops them all."""

    handle_hup = Multiprocess.handle_term

    def handle_ttin(self) -> None:
        pass

    handle_ttou = handle_ttin


class _Worker:
    """Each worker gets a copy, and calls it to make its application."""

    def __init__(self, options: Options, rooms_port: int) -> None:
        self.rooms_port = rooms_port
        shared = multiprocessing.get_context("spawn")
        counts: Any = shared.RawArray("i", options.workers)
        times: Any = shared.RawArray("d", options.workers)
        self.options, self.capacity = options, Capacity(options.max_visitors, counts, times)
        self.owners = shared.Array("i", options.workers)  # the process behind each count
        self.start = shared.Barrier(options.workers)

    def __call__(self) -> Starlette:
        gc.disable()  # until `tune_interpreter`
        start_logging()
        threading.Thread(target=_end_with_parent, daemon=True).start()
        with self.owners.get_lock():
            owners = list(self.owners[:])
            number = next(n for n, pid in enumerate(owners) if not (pid and psutil.pid_exists(pid)))
            self.owners[number] = os.getpid()
        if owners[number]:
            log.warning("Worker %d ended, and was replaced", number)
        self.capacity.worker = number
        self.capacity.counts[number] = 0  # A dead worker's visitors need places to come back to.
        site = make_site(self.options, self.capacity, self.rooms_port)
        tune_interpreter()
        if not owners[number]:  # After a restart, the first to be ready would get the whole hall.
            with suppress(threading.BrokenBarrierError):
                self.start.wait(5)
        return site.application()


class _Listener(socket):
    """Left to race for connections, the same worker would win most visitors.

    So a clearly fuller one gives the others a head start, and still accepts if they are busy.
    """

    def __init__(self, listener: socket, capacity: Capacity) -> None:
        super().__init__(fileno=listener.detach())
        self.capacity, self.calls = capacity, 0

    def accept(self) -> tuple[socket, Any]:
        self.calls += 1
        if self.calls % 8 == 0:  # Or asyncio would take all that wait, in one go.
            raise BlockingIOError
        counts = self.capacity.counts
        if counts[self.capacity.worker] > 1.1 * min(counts):
            time.sleep(0.001)
        return super().accept()


class _Shared:
    """Arrives in a worker as a `_Listener`."""

    def __init__(self, listener: socket, capacity: Capacity) -> None:
        self.arguments = listener, capacity

    def __reduce__(self) -> tuple[Any, ...]:
        return _Listener, self.arguments


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
