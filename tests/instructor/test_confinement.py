"""A careless notebook reaches neither the instructor's files nor the network.

Every file and server here is the test's own, in a temporary folder or on loopback.
"""

import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from instructor.__main__ import main
from tests.instructor.course import (
    CONFINED,
    LIMITS,
    SAMPLES,
    Notebook,
    hand_in,
    mark,
    question,
    source,
)

on_linux = pytest.mark.skipif(not CONFINED, reason="this needs Linux, with Landlock")

BLOCKED = {
    "read": "open(HOME + '/notes.txt').read()",
    "list": "os.listdir(HOME)",
    "solutions": "open(HOME + '/source/work.ipynb').read()",
    "classmate": "open(HOME + '/in/read.ipynb').read()",
    "overwrite": "open(HOME + '/notes.txt', 'w')",
    "truncate": "os.truncate(HOME + '/notes.txt', 0)",
    "create": "open(HOME + '/new.txt', 'w')",
    "delete": "os.remove(HOME + '/notes.txt')",
    "move": "os.rename(HOME + '/notes.txt', 'mine.txt')",
    "link": "os.symlink(HOME, 'home'); open('home/notes.txt').read()",
    "tcp": "socket.create_connection(('127.0.0.1', TCP))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
}
# Each of these sets `n` to 6 only if it finds what it should.
ALLOWED = {
    "scratch": "os.mkdir('a'); open('a/n', 'w').write('6'); n = int(open('a/n').read())",
    "temporary": "import tempfile; n = 5 + tempfile.TemporaryFile().write(b'x')",
    "data": "import shutil; n = int(open(shutil.copy('files/own.txt', 'copy.txt')).read())",
    "other_data": "n = 6 * (os.listdir('files') == ['own.txt'])",
    "figure": "import matplotlib.pyplot as p; p.title('$x$'); p.savefig('a.png'); n = 6",
    "library": "import scipy.signal, pendulum_kit.lessons.vibration; n = 6",
    "awaited": "import asyncio\nn = await asyncio.sleep(0, 6)",
    "child": "n = 6 * bool(subprocess.run(['rm', HOME + '/notes.txt']).returncode)",
    "python": "n = int(subprocess.check_output([sys.executable, '-c', 'print(6)']))",
    "permissions": "os.chmod(HOME + '/notes.txt', 0); os.utime(HOME + '/notes.txt', (0, 0)); n = 6",
    "variables": "n = 6 * ('PYTEST_CURRENT_TEST' not in os.environ)",
}


@pytest.fixture(scope="module")
def servers():
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        tcp.setblocking(False)
        udp.setblocking(False)
        yield tcp, udp


def prepare(home, servers, cells):
    hand_in(
        home, {"notes.txt": b"mine", "source/files/own.txt": b"6", "source/files/exam.txt": b""}
    )
    source(home / "source", "## Read files/exam.txt", name="exam")
    work = source(home / "source", "## Read files/own.txt", *question("n", 6))
    ports = [server.getsockname()[1] for server in servers]
    start = f"import os, socket, subprocess, sys\nHOME, TCP, UDP = {[str(home), *ports]}\n"
    return work, {f"{k}.ipynb": Notebook(k, work).edit("n", start + v) for k, v in cells.items()}


@pytest.fixture(scope="module")
def marked(tmp_path_factory, servers):
    home = tmp_path_factory.mktemp("home")
    cells = {name: f"{code}\nn = 6" for name, code in BLOCKED.items()} | ALLOWED
    work, files = prepare(home, servers, cells)
    before = (home / "notes.txt").stat()
    return mark(home, files, assignment=work), home, before


@on_linux
@pytest.mark.parametrize("name", BLOCKED)
def test_blocked_statement_is_skipped_and_noted(marked, name):
    row = marked[0][name]
    assert row["total"] == "2"
    assert "skipped" in row["note"] and "PermissionError" in row["note"]


@on_linux
@pytest.mark.parametrize("name", ALLOWED)
def test_ordinary_work_runs_as_it_did_for_the_student(marked, name):
    assert (marked[0][name]["total"], marked[0][name]["note"]) == ("2", "")


@on_linux
def test_nothing_was_changed_and_nothing_was_sent(marked, servers):
    _, home, before = marked
    after = (home / "notes.txt").stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)
    assert (home / "notes.txt").read_bytes() == b"mine"
    assert {path.name for path in home.iterdir()} == {"notes.txt", "source", "in", "out"}
    for receive in (servers[0].accept, lambda: servers[1].recv(1)):
        with pytest.raises(BlockingIOError):
            receive()


@on_linux
def test_notebook_cannot_end_another_process(tmp_path):
    import landlockpy

    if landlockpy.abi_version() < 6:
        pytest.skip("Landlock covers signals from Linux 6.12")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        notebook = Notebook("a").add(f"import os; os.kill({bystander.pid}, 15)")
        assert "PermissionError" in mark(tmp_path, {"a.ipynb": notebook})["a"]["note"]
        assert bystander.poll() is None


def test_unconfined_notebook_reaches_both_the_files_and_the_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as tcp:
        cell = f"{BLOCKED['delete']}\n{BLOCKED['tcp']}\nn = 6"
        work, files = prepare(tmp_path, (tcp, tcp), {"a": cell})
        mark(tmp_path, files, assignment=work, limits=replace(LIMITS, confined=False))
        tcp.settimeout(5)
        tcp.accept()[0].close()
    assert not (tmp_path / "notes.txt").exists()


def test_system_that_cannot_confine_runs_nothing_unless_told_to(tmp_path, monkeypatch, capsys):
    if sys.platform == "linux":
        monkeypatch.setattr("landlockpy.supported", lambda: False)
    hand_in(tmp_path, {"in/a.ipynb": Notebook("a"), "roster.csv": b"id\na"})
    command = ["grade", "fall", str(tmp_path / "in"), f"--roster={tmp_path / 'roster.csv'}"]
    command += [f"--out={tmp_path / 'out'}", f"--assignments={SAMPLES / 'source'}"]
    assert main(command) == 1
    said = capsys.readouterr().err
    assert "container" in said and "--unconfined" in said
    assert not (tmp_path / "out").exists()
    assert main([*command, "--unconfined"]) == 0
    assert "NOT CONFINED" in capsys.readouterr().out
