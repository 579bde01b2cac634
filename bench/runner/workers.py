"""The drivers, and the processes that work on them. worker/main.c lists the commands."""

import os
import select
import subprocess
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPLY_SECONDS = 120


@dataclass(frozen=True)
class Driver:
    name: str
    vendors: Path

    @property
    def environment(self) -> dict[str, str]:
        """One in which the loader finds this driver alone."""
        inherited = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
        return inherited | {"OCL_ICD_VENDORS": str(self.vendors)}


@dataclass(frozen=True)
class Settings:
    device: str
    tiny: bool
    rounds: int
    folder: Path  # Of kernels.
    scratch: Path


def register(name: str, library: str, scratch: Path) -> Driver:
    """Makes a vendors folder that has only this library."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "driver.icd").write_bytes(os.fsencode(library) + b"\n")
    return Driver(name, folder)


def from_icd_file(name: str, path: Path, scratch: Path) -> Driver:
    return register(name, path.read_text("utf-8-sig", "surrogateescape").strip(), scratch)


class Worker:
    """After a crash or a hang, `failure` says why, and every reply is None."""

    def __init__(self, driver: Driver, settings: Settings, cores: Collection[int] = ()) -> None:
        self.driver = driver
        self.failure: str | None = None
        self.log = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            [HERE / "worker", settings.device, "tiny" if settings.tiny else "full", settings.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            bufsize=0,
            cwd=settings.scratch,
            env=driver.environment,
            preexec_fn=(lambda: os.sched_setaffinity(0, cores)) if cores else None,
        )

    def send(self, command: str) -> None:
        assert self.process.stdin
        try:
            if not self.failure:
                self.process.stdin.write(f"{command}\n".encode())
        except BrokenPipeError:
            pass  # receive reports it.

    def receive(self) -> str | None:
        assert self.process.stdout
        if self.failure:
            return None
        if not select.select([self.process.stdout], [], [], REPLY_SECONDS)[0]:
            self.failure = f"no reply in {REPLY_SECONDS} s"
        elif line := self.process.stdout.readline():
            return line.decode(errors="replace").strip()
        else:
            status = self.process.wait()
            self.log.seek(0)
            last_words = self.log.read().decode(errors="replace").strip()[-500:]
            self.failure = f"killed by signal {-status}" if status < 0 else last_words or f"exit status {status}"
        self.close()
        return None

    def ask(self, command: str) -> str | None:
        self.send(command)
        return self.receive()

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
