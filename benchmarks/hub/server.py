"""A real JupyterHub that listens on loopback only, and stops with everything that it started."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.lab import free_port, leave_out_nbgrader, wait_for_port

START_LIMIT = 600  # s, for one student's server


@dataclass(frozen=True)
class Hub:
    url: str
    token: str  # An administrator's.
    homes: Path
    process: psutil.Process

    def processes_of(self, user: str) -> list[psutil.Process]:
        """Return a user's server, and then its kernels."""
        for server in self.process.children():
            with suppress(psutil.Error):
                if server.environ().get("JUPYTERHUB_USER") == user:
                    return [server, *server.children(recursive=True)]
        return []

    def own_processes(self) -> list[psutil.Process]:
        """Return the hub and its proxy."""
        children = self.process.children()
        return [self.process, *(c for c in children if "JUPYTERHUB_USER" not in c.environ())]


@contextmanager
def running_hub(folder: Path) -> Iterator[Hub]:
    if not shutil.which("configurable-http-proxy"):
        sys.exit("Install the hub first: pip install jupyterhub; npm i -g configurable-http-proxy")
    port, token = free_port(), secrets.token_hex(16)
    leave_out_nbgrader(folder / "config")
    environment = {name: os.environ.get(name, "") for name in ("PATH", "PYTHONPATH")}
    # Lines that docs/teaching.md gives too. One arena, since each thread's own holds on to memory.
    environment |= {"MALLOC_ARENA_MAX": "1", "MALLOC_TRIM_THRESHOLD_": "1000000"}
    environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    environment |= {"JUPYTER_CONFIG_DIR": str(folder / "config")}
    environment |= {"JUPYTERHUB_ALLOW_TOKEN_IN_URL": "1"}  # How the browser logs in.
    scopes = ["admin:users", "admin:servers", "tokens", "access:servers"]
    config = {
        "JupyterHub": {
            "bind_url": f"http://127.0.0.1:{port}",
            "hub_bind_url": f"http://127.0.0.1:{free_port()}",
            "authenticator_class": "null",  # Nobody can log in without a token.
            "spawner_class": "simple",
            "services": [{"name": "benchmark", "api_token": token}],
            "load_roles": [{"name": "benchmark", "services": ["benchmark"], "scopes": scopes}],
        },
        "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{free_port()}"},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(folder / "homes/{username}")},
        "Spawner": {
            "cmd": [sys.executable, "-m", "jupyterhub.singleuser"],
            "ip": "127.0.0.1",
            "environment": environment,
            "start_timeout": START_LIMIT,
            "http_timeout": START_LIMIT,
            "args": [
                "--allow-root",
                "--LabApp.expose_app_in_browser=True",
                "--LabApp.news_url=None",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                "--LabApp.extension_manager=readonly",
            ],
        },
    }
    (folder / "hub.json").write_text(json.dumps(config), encoding="utf-8")
    with open(folder / "hub.log", "wb") as log:
        command = [sys.executable, "-m", "jupyterhub", "-f", "hub.json"]
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    process = psutil.Process(server.pid)
    try:
        wait_for_port(port, server, folder / "hub.log")
        yield Hub(f"http://127.0.0.1:{port}", token, folder / "homes", process)
    finally:
        family = [process, *process.children(recursive=True)] if server.poll() is None else []
        for member in family:  # Nothing here is worth keeping, and 30 clean stops take a minute.
            with suppress(psutil.NoSuchProcess):
                member.kill()
        server.wait()
