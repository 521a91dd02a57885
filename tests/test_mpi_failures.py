"""What goes wrong on one rank ends all of them, with one message and the right exit code."""

import ctypes
import os
import re
import shlex
import signal
import subprocess

import h5py
import numpy as np
import pytest

from harness import BINARY, ROOT, Run, cfdsim, environment
from mpi_cases import BLAST, STRING, TUBE, assert_same_run, launcher, needs_mpi, on, with_last_rank
from small_cases import ADVECTION, CHANNEL, WAVE

pytestmark = needs_mpi


def message(result):
    """cfdsim's one message, without what the launcher adds."""
    messages = re.findall(r"^cfdsim: (?!warning)(.*)", result.process.stderr, re.MULTILINE)
    assert len(messages) == 1, result.process.stderr
    return messages[0]


def test_too_many_ranks(run):
    result = run(TUBE, {"grid.nz": 7}, expect=2, **on(4))
    assert re.search(r"too many ranks: 1 x 1 x 7 cells .* 4 blocks .* Use 3,", message(result))
    assert not result.directory.exists()


def test_a_bad_cell_on_the_last_rank(run):
    result = run(TUBE, {"initial.rho": "z > 0.99 ? -1 : 1"}, expect=2, **on(3))
    assert "initial.rho is -1 in cell (0, 0, 40)" in message(result)
    assert not result.directory.exists()


@pytest.mark.parametrize(
    ("case", "settings"),
    [
        (TUBE, {"time.dt": 0.01, "initial.p": "z > 0.8 ? 20 : 0.1"}),
        (ADVECTION, {"time.dt": 1.2, "time.steps": 1000, "output.every_steps": 1000}),
        (WAVE, {"time.dt": 0.2, "time.steps": 9000, "output.every_steps": 9000}),
    ],
    ids=["flow", "advection", "wave"],
)
def test_divergence_is_told_as_by_one_rank(run, device, case, settings):
    shared = run(case, settings, device=device, expect=3, **on(3))
    assert message(shared) == message(run(case, settings, device=device, expect=3))
    assert shared.summary["status"] == "diverged"


def test_an_overflow_in_one_ranks_output(run):
    settings = {"initial.u": "x > 0.9 ? 1e60 : 0", "output.precision": "single"}
    result = run(STRING, settings, expect=3, **on(2))
    assert "too large for single precision" in message(result)
    assert not result.snapshots


def test_a_rank_without_the_gpu_that_was_asked_for(run):
    options = with_last_rank(2, "export CUDA_VISIBLE_DEVICES=")
    assert re.search("CUDA|driver|GPU", message(run(TUBE, device="gpu", expect=5, **options)))


def test_a_rank_that_cannot_see_the_directory(run, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    options = with_last_rank(3, "cd elsewhere")
    result = run(TUBE, into="relative", cwd=tmp_path, expect=4, **options)
    assert "cannot enter the directory relative: No such file" in message(result)
    assert not list((tmp_path / "relative").glob("snapshot*"))


def test_a_failed_write_leaves_whole_files(run):
    directory = run(BLAST, {"time.steps": 6}).directory
    (directory / "snapshot_000002.h5.part").mkdir()
    options = {"flags": ["--resume"], "into": directory, **on(2)}
    assert "snapshot_000002.h5" in message(run(BLAST, expect=4, **options))
    (directory / "snapshot_000002.h5.part").rmdir()
    assert_same_run(run(BLAST, **options), run(BLAST))


def test_damage_that_only_the_second_rank_reads_is_found(run):
    settings = {"grid.nx": 300_000, "time.steps": 2}
    directory = run(STRING, settings).directory
    run(STRING, {**settings, "time.steps": 4}, flags=["--resume"], into=directory)
    with h5py.File(directory / "checkpoint.h5", "r+") as file:
        file["u"][0, 0, -1] += 1
    settings["time.steps"] = 6
    resumed = run(STRING, settings, flags=["--resume"], into=directory, **on(2))
    assert resumed.process.stderr.count("an array fails its checksum") == 1
    assert "checkpoint_previous.h5 at step 2" in resumed.process.stdout
    np.testing.assert_array_equal(resumed.snapshot()["u"], run(STRING, settings).snapshot()["u"])


def test_a_signal_to_one_rank_stops_all_at_a_checkpoint(run, tmp_path):
    prefix = with_last_rank(3, f"echo $$ > '{tmp_path}/pid'")["prefix"]
    settings = {"time.steps": 10**9, "output.checkpoint_minutes": 1e-4}
    with run.background(TUBE, settings, prefix=prefix) as result:
        result.wait_for("checkpoint.h5")
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
        assert result.process.wait(timeout=60) == 75
        assert result.process.stderr.read().count("stopped by SIGTERM") == 1
    assert result.summary["status"] == "interrupted"
    ended = {**settings, "time.steps": result.summary["steps"] + 5}
    assert_same_run(run(TUBE, ended, flags=["--resume"], into=result.directory), run(TUBE, ended))


def test_the_wall_time_stops_all(run):
    flags = ["--max-walltime", "0.3s"]
    result = run(
        CHANNEL, {"time.end": 1e6, "output.interval": 1e6}, flags=flags, expect=75, **on(2)
    )
    assert "stopped by --max-walltime" in message(result)


@pytest.mark.parametrize(("name", "request_made"), [("SIGUSR1", "requeue 7\n"), ("SIGTERM", "")])
def test_the_job_script_stops_several_ranks_at_a_checkpoint(tmp_path, name, request_made):
    (tmp_path / "asked").touch()
    (tmp_path / "tube.cfg").write_text(TUBE)
    scontrol = tmp_path / "scontrol"
    scontrol.write_text('#!/bin/sh\necho "$@" > asked\n')
    scontrol.chmod(0o755)
    job = {"SLURM_NTASKS": "2", "SLURM_JOB_ID": "7", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    job |= {"CFDSIM": os.path.abspath(BINARY), "LAUNCHER": shlex.join(launcher(2))}
    command = ["bash", ROOT / "scripts/slurm.sbatch", "tube.cfg", "--device", "cpu", "--quiet"]
    command += ["--set", "time.steps=1e9", "--max-walltime", "60s"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(job), stderr=subprocess.PIPE, text=True
    ) as process:
        result = Run(tmp_path / "output/tube", process)
        result.wait_for("snapshots.xdmf")
        process.send_signal(getattr(signal, name))
        assert "stopped by SIGUSR1" in process.stderr.read()
        assert process.wait() == 75
    assert result.summary["ranks"] == 2
    assert (tmp_path / "asked").read_text() == request_made


def test_tasks_of_srun_that_have_not_met_are_refused(run):
    step = {"SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "4"}
    result = run(TUBE, env=step, expect=2)
    assert "srun has started 4 tasks" in message(result) and not result.directory.exists()
    # In an interactive shell MPI is left alone: it could not start with this setting.
    run(TUBE, env=step | {"SLURM_PTY_PORT": "1", "OMPI_MCA_pml": "none_such"})


def test_ranks_never_meet_under_a_name_that_was_used_before(run):
    """Until an NFS client forgets it, such a name leads to the file that has been renamed since."""
    directory = run(TUBE, {"time.steps": 1}).directory
    libc, created = ctypes.CDLL(None), 0x100 | 0x80  # IN_CREATE and IN_MOVED_TO
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        assert libc.inotify_add_watch(events.fileno(), bytes(directory), created) >= 0
        for steps in (2, 3):
            run(TUBE, {"time.steps": steps}, flags=["--resume"], into=directory, **on(2))
        names = re.findall(rb"cfdsim_writing_\w+\.part(?=\0)", events.read(1 << 20))
    assert len(names) == len(set(names)) == 4  # two snapshots and two checkpoints
    assert not list(directory.glob("cfdsim_writing_*"))


@pytest.mark.parametrize("component", ["ompio", "^ompio"], ids=["OMPIO", "ROMIO"])
def test_a_long_path_with_a_colon(run, tmp_path, component):
    into = tmp_path / "at 12:30" / ("long" * 60)
    shared = run(TUBE, into=into, env={"OMPI_MCA_io": component}, **on(2))
    assert_same_run(shared, run(TUBE))


def test_only_one_rank_prints():
    assert cfdsim("--version", prefix=launcher(2)).stdout == cfdsim("--version").stdout
