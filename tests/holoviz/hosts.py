"""Starts plain `panel serve` and JupyterLab on the examples."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

from jupyterlab.commands import get_app_dir

EXAMPLES = Path(__file__).parents[2] / "examples"


@contextmanager
def _running(command, path):
    """The command runs in a folder with copies of the examples, and must log no traceback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        variables = dict.fromkeys(private, f"{folder}/.jupyter")
        variables["JUPYTER_PATH"] = str(Path(get_app_dir()).parent)  # Panel's extension lies there.
        log = Path(folder, ".log")
        with (
            log.open("w") as output,
            subprocess.Popen(
                [sys.executable, "-m", *command.format(port=port).split()],
                cwd=folder,
                env=os.environ | variables,
                stdout=output,
                stderr=output,
            ) as process,
        ):
            try:
                while process.poll() is None:
                    with suppress(OSError), urlopen(url + path):
                        break
                    time.sleep(0.2)
                assert process.poll() is None, log.read_text()
                yield url
            finally:
                process.terminate()
        assert "Traceback" not in log.read_text(), log.read_text()


def running_dashboard():
    options = "--address 127.0.0.1 --port {port} --allow-websocket-origin 127.0.0.1:{port}"
    return _running(f"panel serve dashboard.py --liveness {options}", "/liveness")


def running_jupyter(token):
    """It stands under a prefix, as on JupyterHub."""
    return _running(
        "jupyterlab --no-browser --allow-root --ip 127.0.0.1 --port {port} "
        f"--IdentityProvider.token={token} --ServerApp.base_url=/user/ada/ "
        "--LabApp.news_url=None --LabApp.extension_manager=readonly "
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "/user/ada/api",
    )
