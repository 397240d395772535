"""Several server processes on one port. One that dies is replaced."""

import contextlib
import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from socket import socket
from typing import Any

from .capacity import Room
from .logs import start_logging
from .options import Options, StartError

log = logging.getLogger(__name__)
# Not fork: the table library's threads do not survive one.
_SPAWN = multiprocessing.get_context("spawn")


def supervise(sockets: list[socket], options: Options, on_ready: Callable[[], None]) -> None:
    """Run the workers until this process is interrupted."""
    counts: Any = _SPAWN.RawArray("i", options.workers)
    workers: dict[int, BaseProcess] = {}

    def start(number: int) -> Connection[Any, Any]:
        counts[number] = 0  # A dead worker's visitors need their places to come back to.
        report, childs_end = _SPAWN.Pipe(duplex=False)
        room = Room(options.max_visitors, counts, number)
        worker = _SPAWN.Process(target=_work, args=(sockets, options, room, childs_end))
        worker.start()
        workers[number] = worker
        childs_end.close()
        return report

    try:
        for report in [start(number) for number in range(options.workers)]:
            if problem := _hear(report):
                raise StartError(problem)
        on_ready()
        while True:
            wait([worker.sentinel for worker in workers.values()])
            for number, worker in list(workers.items()):
                if not worker.is_alive():
                    log.warning(
                        "Worker %d ended with code %s; replacing it", number, worker.exitcode
                    )
                    if problem := _hear(start(number)):
                        log.error(problem)
                        time.sleep(1)
    finally:
        for worker in workers.values():
            worker.terminate()
        for worker in workers.values():
            worker.join()


def _hear(report: Connection[Any, Any]) -> str:
    """Wait until a worker is ready, and return what kept it from that, if anything."""
    with report, contextlib.suppress(EOFError):
        return str(report.recv())
    return "A worker could not start."


def _work(
    sockets: list[socket], options: Options, room: Room, report: Connection[Any, Any]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The supervisor stops us.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    start_logging()
    gc.disable()  # until `serve` has built the site
    from .site import serve

    try:
        serve(sockets, options, lambda: report.send(""), room)
    except StartError as error:
        report.send(str(error))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
