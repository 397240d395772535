"""A network between the browser and a server, which can be made to fail."""

import socket
import threading
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Relay(ThreadingTCPServer):
    """While it is `down`, connections lose all their bytes for good and nobody is told."""

    daemon_threads = True
    request_queue_size = 64
    down = False
    speed = 0  # bytes a second, if it is limited
    websockets = "pass"  # or "refuse", or "swallow"

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target = urlsplit(site).hostname, urlsplit(site).port
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.open = set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def cut(self):
        for end in list(self.open):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *error):
        self.shutdown()
        self.cut()
        self.server_close()


class _Connection(BaseRequestHandler):
    dead = False

    def handle(self):
        with socket.create_connection(self.server.target) as upstream:
            self.server.open |= {upstream, self.request}
            back = threading.Thread(target=self.carry, args=[upstream, self.request], daemon=True)
            back.start()
            self.carry(self.request, upstream)
            back.join()

    def send(self, sink, data):
        if not (speed := self.server.speed):
            return sink.sendall(data)
        for start in range(0, len(data), 500):
            sink.sendall(data[start : start + 500])
            time.sleep(500 / speed)

    def carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(2**16):
                blocked = self.server.websockets != "pass" and b"Upgrade: websocket" in data
                if blocked and self.server.websockets == "refuse":
                    source.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
                    break
                self.dead = self.dead or blocked or self.server.down
                if not self.dead:
                    self.send(sink, data)
        with suppress(OSError):
            if not self.dead:
                sink.shutdown(socket.SHUT_RDWR)
