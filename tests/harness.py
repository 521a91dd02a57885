"""Running the binary as a user does, and reading what it leaves."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
CONFIGS = ROOT / "configs"
BINARY = os.environ.get("CFDSIM", str(ROOT / "cfdsim"))

# Tests run side by side, where threads that spin would starve each other.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}


def environment(extra=None):
    return {**os.environ, **ENVIRONMENT, **(extra or {})}


def cfdsim(*arguments, env=None, prefix=(), timeout=300, binary=BINARY, **options):
    """Runs the binary, perhaps under another program, and returns the finished process."""
    return subprocess.run(
        [*prefix, binary, *map(str, arguments)],
        capture_output=True,
        text=True,
        errors="replace",
        env=environment(env),
        timeout=timeout,
        check=False,
        **options,
    )


@dataclass
class Run:
    """A finished process and its output directory."""

    directory: Path
    process: subprocess.CompletedProcess

    @property
    def snapshots(self):
        return sorted(self.directory.glob("snapshot_*.h5"))

    def snapshot(self, index=-1):
        """The root datasets of one snapshot, as arrays."""
        with h5py.File(self.snapshots[index]) as file:
            return {name: item[()] for name, item in file.items() if isinstance(item, h5py.Dataset)}

    @property
    def history(self):
        return np.atleast_1d(
            np.genfromtxt(self.directory / "history.csv", delimiter=",", names=True)
        )

    @property
    def summary(self):
        return json.loads((self.directory / "summary.json").read_text())

    def wait_for(self, condition, timeout=60):
        """For a run in the background: until a file of that name exists, or a function is true."""
        is_met = (self.directory / condition).exists if isinstance(condition, str) else condition
        deadline = time.monotonic() + timeout
        while not is_met():
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline, f"still waiting for {condition}"
            time.sleep(0.001)


class Runner:
    """Runs cases, each in a new directory under `folder`."""

    def __init__(self, folder):
        self.folder = folder
        self.count = 0

    def arguments(self, case, settings, device, flags, into):
        """The output directory and the command line. `into` reuses a directory."""
        self.count += 1
        directory = into or self.folder / f"run{self.count}"
        if isinstance(case, str):
            path = self.folder / f"case{self.count}.cfg"
            path.write_text(case)
            case = path
        arguments = [case, "--output", directory, "--device", device, *flags]
        for key, value in (settings or {}).items():
            arguments += ["--set", f"{key}={value}"]
        return directory, arguments

    def __call__(
        self, case, settings=None, *, device="cpu", flags=(), expect=0, into=None, **options
    ):
        """`case` is a path or a case file's text; `settings` maps dotted keys to values."""
        directory, arguments = self.arguments(case, settings, device, flags, into)
        process = cfdsim(*arguments, **options)
        assert expect in (None, process.returncode), process.stdout + process.stderr
        return Run(directory, process)

    @contextmanager
    def background(
        self, case, settings=None, *, device="cpu", flags=(), into=None, prefix=(), **options
    ):
        """Yields a Run whose process is still going, and kills what is left of it afterwards."""
        directory, arguments = self.arguments(case, settings, device, flags, into)
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options}
        command = [*prefix, BINARY, *map(str, arguments)]
        with subprocess.Popen(command, text=True, env=environment(), **options) as process:
            try:
                yield Run(directory, process)
            finally:
                process.kill()
