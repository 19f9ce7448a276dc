"""Confine a process on Linux: Landlock limits its files and signals, and seccomp its sockets.

Landlock alone covers UDP only from Linux 7.2, and never covers a file's permissions.
"""

import errno
import sys
from pathlib import Path

from ..common import ROOT, InputError

_SYSTEM = (
    *("/usr/share", "/proc", "/sys/devices/system/cpu", "/dev/urandom"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/fonts"),
)
_REFUSED = ("socket", "io_uring_setup", "truncate")  # io_uring can open sockets too
# These report success and do nothing, so that copying a file in the scratch folder still works.
_IGNORED = (
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat", "utimensat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
)


def require_confinement() -> None:
    """Stop, with the ways out, unless this system can confine a process."""
    try:
        if sys.platform != "linux":
            raise OSError("it is not Linux")
        import landlockpy
        import pyseccomp  # noqa: F401  It raises if the system lacks libseccomp.

        if not landlockpy.supported():
            raise OSError("its kernel lacks Landlock, which came with Linux 5.13")
    except (OSError, RuntimeError) as error:
        raise InputError(
            f"Nothing was run, because this system cannot confine students' code ({error}). "
            "Mark in a container, as docs/marking.md shows. Or add --unconfined, which lets that "
            "code read, change and delete every file that you can, and use the network."
        ) from error


def confine(scratch: str) -> None:
    """Limit this process and its children for good. Call it while there is only one thread."""
    import pyseccomp
    from landlockpy import AccessFS, Ruleset, Scope

    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for name in _REFUSED + _IGNORED:
        calls.add_rule(pyseccomp.ERRNO(errno.EACCES if name in _REFUSED else 0), name)
    read = AccessFS.READ_FILE | AccessFS.EXECUTE
    with Ruleset(scoped=Scope.SIGNAL) as rules:
        for path in filter(Path.exists, _readable()):
            rules.allow_path(path, read | AccessFS.READ_DIR if path.is_dir() else read)
        rules.allow_path("/dev/null", AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(scratch, ~(AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR))
        rules.restrict()
    calls.load()


def _readable() -> list[Path]:
    """Name the parts of each prefix, as a prefix itself may be the folder that holds a course."""
    prefixes = ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)
    parts = ("bin", "lib", "lib64", "pyvenv.cfg")
    paths = [Path(prefix, part) for prefix in prefixes for part in parts]
    paths += [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    return [*paths, *map(Path, _SYSTEM), ROOT / "pendulum_kit"]
