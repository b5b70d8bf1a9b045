"""Child processes that cannot outlive the test run."""

import contextlib
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, Self, Sequence

from .clock import clear_after
from .ports import free_port
from .waiting import CEILING_S, wait_for

Command = Sequence[str | Path]

_NOBODY = pwd.getpwnam("nobody")


def spawn(command: Command, unprivileged: bool = False,
          **popen: Any) -> "subprocess.Popen[Any]":
    """Popen, for a child that dies with us. `unprivileged` makes root run it as nobody."""
    prefix = ["setpriv"]
    if unprivileged and os.geteuid() == 0:
        prefix += [f"--reuid={_NOBODY.pw_uid}", f"--regid={_NOBODY.pw_gid}", "--clear-groups"]
    # The kernel sends this signal when the starting thread ends, not the process.
    if threading.current_thread() is threading.main_thread():
        prefix += ["--pdeathsig=KILL"]
    return subprocess.Popen([*prefix, *map(str, command)], **popen)


def run_unprivileged(command: Command) -> None:
    child = spawn(command, True, cwd="/", env={"PATH": os.defpath}, text=True,
                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = child.communicate(timeout=CEILING_S)[0]
    if child.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{output}")


def give_away(directory: Path) -> None:
    """Makes a directory the unprivileged user's."""
    if os.geteuid() == 0:
        subprocess.run(["chown", "-R", f"{_NOBODY.pw_uid}:{_NOBODY.pw_gid}", directory],
                       check=True)


class Daemon:
    """A server with a directory and a loopback port of its own, which it keeps over restarts."""

    unprivileged = False
    stop_signal = signal.SIGTERM

    def __init__(self) -> None:
        # Not under a test's own directory: socket paths must be short, and other users get in.
        self.dir = Path(tempfile.mkdtemp(prefix="sleet-"))
        self.port = free_port()
        self.env = {"PATH": f"{os.environ['PATH']}:/usr/sbin"}
        self.process: subprocess.Popen[bytes] | None = None

    def command(self) -> Command:
        raise NotImplementedError

    def answers(self) -> bool:
        """Whether it is ready for clients. An exception counts as no."""
        raise NotImplementedError

    @property
    def pid(self) -> int:
        assert self.process, "the server is not running"
        return self.process.pid

    def log(self) -> str:
        return (self.dir / "log").read_text(errors="replace")

    def start(self) -> None:
        assert not self.process, "the server is running already"
        # Set after the change of user: libfaketime opens files as the first user that loads it.
        variables = [f"{name}={value}" for name, value in self.env.items()]
        with open(self.dir / "log", "ab") as log:
            self.process = process = spawn(
                ["env", "-i", *variables, *self.command()], self.unprivileged, cwd=self.dir,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        wait_for(lambda: process.poll() is not None or self.answers(),
                 f"{type(self).__name__} to start", ignore=Exception)
        if process.poll() is not None:
            self.process = None
            raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log()}")

    def stop(self) -> None:
        self._end(self.stop_signal)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def restart(self) -> None:
        self.stop()
        self.start()

    def pause(self) -> None:
        self._signal_family(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal_family(signal.SIGCONT)

    def close(self) -> None:
        self.kill()
        shutil.rmtree(self.dir, ignore_errors=True)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _signal_family(self, number: int) -> None:
        """The server comes first, so that once stopped it makes no children that we miss."""
        if not self.process or self.process.poll() is not None:
            return
        os.kill(self.pid, number)
        for child in Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(child), number)

    def _end(self, number: int) -> None:
        if self.process:
            self.resume()
            self.process.send_signal(number)
            self.process.wait(CEILING_S)
            clear_after(self.pid)
            self.process = None
