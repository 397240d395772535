"""A plain file server, as `python -m http.server` is, for tests and benchmarks."""

import threading
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SUB_PATH = "/dept/ml"


class FileServer(ThreadingHTTPServer):
    """Serves `folder` under a sub-path. `sent` lists the paths of the files that it sent.

    Files that match `held` wait for `release`, and those that match `missing` give 404.
    """

    request_queue_size = 128

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.sent, self.held, self.missing = folder, [], "", ""
        self.release = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"

    def stop(self):
        self.release.set()
        self.shutdown()
        self.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        if not path.startswith(SUB_PATH) or fnmatch(path, self.server.missing):
            return "/no such file"
        self.directory = str(self.server.folder)
        return super().translate_path(path.removeprefix(SUB_PATH))

    def do_GET(self):
        if fnmatch(self.path, self.server.held):
            self.server.release.wait()
        with suppress(ConnectionError):
            super().do_GET()

    def copyfile(self, source, output):
        self.server.sent.append(source.name)
        super().copyfile(source, output)

    def log_message(self, *words):
        pass


@contextmanager
def serving_files(folder):
    server = FileServer(folder)
    threading.Thread(target=server.serve_forever, args=[0.05]).start()
    try:
        yield server
    finally:
        server.stop()
