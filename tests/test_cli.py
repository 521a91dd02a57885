"""The command line, and what a run prints."""

import os
import pty
import re
import subprocess

import pytest

from harness import cfdsim
from small_cases import CHANNEL, ENDLESS, WAVE


def test_version_help_and_keys():
    assert re.fullmatch(r"cfdsim \d+\.\d+\.\d+( with MPI)?\n", cfdsim("--version").stdout)
    assert "--max-walltime DURATION" in cfdsim("--help").stdout
    assert "stretch_z" in cfdsim("--keys").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no case file given"),
        ("a.cfg b.cfg", "one case file"),
        ("a.cfg grid.nx=8", "needs its own --set"),
        ("a.cfg --resum", "did you mean --resume?"),
        ("a.cfg -o out", "did you mean --output?"),
        ("a.cfg --frobnicate", "unknown option --frobnicate"),
        ("a.cfg --output", "--output needs a value"),
        ("a.cfg --output=", "--output needs a value"),
        ("a.cfg --output --resume", "--output needs a value"),
        ("a.cfg --quiet=yes", "takes no value"),
        ("a.cfg --device tpu", "auto, gpu or cpu"),
        ("a.cfg --resume --overwrite", "not both"),
        ("a.cfg --json", "only with --bench"),
        ("--bench --resume", "does not go with --bench"),
        *[
            (f"a.cfg --max-walltime={duration}", "takes a duration")
            for duration in ("0", "-5m", "soon", "1e3s", "5m1h", "1h30", "1:75:00", "1:2:3:4", "1-")
        ],
    ],
)
def test_bad_arguments_are_explained(arguments, message, tmp_path):
    process = cfdsim(*arguments.split(), cwd=tmp_path)
    assert process.returncode == 2
    assert message in process.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("duration", ["90m", "1.5h", "1d12h", "12:00:00", "1-00:00:00", "59:58"])
def test_durations_are_understood(run, duration):
    assert run(CHANNEL, flags=["--max-walltime", duration]).summary["status"] == "finished"


def test_default_directory_and_options_with_equals(tmp_path):
    (tmp_path / "my case.cfg").write_text(CHANNEL)
    process = cfdsim("--set=time.steps=2", "--device=CPU", "my case.cfg", cwd=tmp_path)
    assert process.returncode == 0
    assert "after 2 steps" in process.stdout
    assert "output/my case/snapshots.xdmf" in process.stdout
    assert (tmp_path / "output/my case/snapshots.xdmf").exists()


def test_auto_says_why_it_takes_the_cpu_and_gpu_never_falls_back(run):
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    automatic = run(CHANNEL, device="auto", env=hidden)
    assert re.search(r"CPU .*, because \w+", automatic.process.stdout)
    assert automatic.summary["device"] == "cpu"
    refused = run(CHANNEL, device="gpu", env=hidden, expect=5)
    assert re.search("without CUDA|no NVIDIA driver|no GPU is visible", refused.process.stderr)
    assert not refused.directory.exists()


def test_quiet_prints_only_warnings(run):
    process = run(CHANNEL, {"time.dt": 0.5, "time.steps": 0}, flags=["--quiet"]).process
    assert process.stdout == ""
    assert re.search(r"warning: .*time.dt.* stability limit of 0\.\d+, set by \w+", process.stderr)
    assert run(CHANNEL, flags=["--quiet"]).process.stderr == ""


def test_a_log_gets_plain_lines_at_once(run):
    with run.background(CHANNEL, ENDLESS, stdout=subprocess.PIPE) as job:
        line = next(line for line in job.process.stdout if "%" in line)
    assert re.fullmatch(r" +0%  t \S+  dt \S+  \S+ ns/cell/step  .* left  \(step \d+\)\n", line)


def test_a_terminal_gets_a_bar(run, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = pty.openpty()
    with run.background(CHANNEL, stdout=theirs) as job:
        shown = b""
        while b"ParaView" not in shown:
            shown += os.read(ours, 4096)
        assert job.process.wait() == 0
    os.close(ours)
    os.close(theirs)
    assert re.search(rb"\r\x1b\[K\[#*-+\] +\d+%[^\n]* left\r\x1b\[K", shown)


def test_a_closed_pipe_does_not_lose_the_run(run):
    reader, writer = os.pipe()
    os.close(reader)
    with run.background(CHANNEL, stdout=writer) as job:
        assert job.process.wait() == 0
    os.close(writer)
    assert job.summary["status"] == "finished"


def test_closed_streams_leave_the_files_clean(run):
    closed = run(CHANNEL, prefix=["sh", "-c", '"$@" <&- >&- 2>&-', "sh"])
    history = (closed.directory / "history.csv").read_text()
    assert history == (run(CHANNEL).directory / "history.csv").read_text()


def test_the_plain_build_refuses_several_ranks(run):
    if "with MPI" in cfdsim("--version").stdout:
        pytest.skip("built with MPI")
    result = run(WAVE, env={"OMPI_COMM_WORLD_SIZE": "4"}, expect=2)
    assert "built without MPI" in result.process.stderr
    assert not result.directory.exists()
