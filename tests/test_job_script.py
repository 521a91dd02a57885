"""scripts/slurm.sbatch, with stand-ins for Slurm's commands."""

import os
import signal
import subprocess

import pytest

from harness import BINARY, ROOT, Run, environment
from small_cases import WAVE

ARRAY = {"SLURM_ARRAY_JOB_ID": "5", "SLURM_ARRAY_TASK_ID": "1"}
ENDLESS = ["--set", "time.end=2e5", "--max-walltime", "60s"]


@pytest.fixture
def submit(tmp_path):
    """Starts the script. Each stand-in writes its arguments to a file: srun.txt, and so on."""
    (tmp_path / "t.cfg").write_text(WAVE)
    for name in ("srun", "scontrol", "solver"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" > {name}.txt\necho with MPI\n')
        (tmp_path / name).chmod(0o755)
    outside = {key: value for key, value in environment().items() if "SLURM_" not in key}
    outside |= {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CFDSIM": os.path.abspath(BINARY)}
    return lambda job, *options: subprocess.Popen(
        ["bash", ROOT / "scripts/slurm.sbatch", "t.cfg", "--quiet", *options],
        cwd=tmp_path,
        env=outside | {"SLURM_JOB_ID": "7"} | job,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    message = process.communicate(timeout=60)[1]
    return process.returncode, message


def test_each_member_of_an_array_runs_its_value(submit, tmp_path):
    options = ["--device", "cpu", "--sweep", "time.cfl=0.4 0.6", "--sweep=grid.nx=8 9"]
    for member, (cfl, nx) in enumerate([(0.4, 8), (0.6, 9)]):
        for _ in range(2):
            assert finish(submit({"SLURM_ARRAY_TASK_ID": str(member)}, *options)) == (0, "")
        case = (tmp_path / f"output/t/time.cfl={cfl},grid.nx={nx}/case.cfg").read_text()
        assert f"cfl = {cfl};" in case and f"nx = {nx};" in case
    status, message = finish(submit({"SLURM_ARRAY_TASK_ID": "2"}, *options))
    assert status == 2 and "--array=0-1" in message


@pytest.mark.parametrize(
    ("name", "job", "request_made"),
    [("SIGUSR1", {}, "requeue 7\n"), ("SIGUSR1", ARRAY, "requeue 5_1\n"), ("SIGTERM", {}, "")],
)
def test_a_signal_gives_a_checkpoint_and_the_warning_a_requeue(
    submit, tmp_path, name, job, request_made
):
    (tmp_path / "scontrol.txt").touch()
    result = Run(tmp_path / "output/t", submit(job, "--device", "cpu", *ENDLESS))
    result.wait_for("snapshots.xdmf")
    result.process.send_signal(getattr(signal, name))
    status, message = finish(result.process)
    assert status == 75 and f"stopped by {name}" in message
    assert (tmp_path / "scontrol.txt").read_text() == request_made


@pytest.mark.parametrize(
    ("job", "has_several"),
    [
        ({"SLURM_JOB_NUM_NODES": "1"}, False),
        ({"SLURM_NTASKS": "2"}, True),
        ({"SLURM_JOB_NUM_NODES": "2"}, True),
        ({"SLURM_NTASKS_PER_NODE": "4"}, True),
        ({"SLURM_NTASKS_PER_GPU": "1", "SLURM_GPUS_ON_NODE": "4"}, True),
    ],
)
def test_several_tasks_are_started_by_srun(submit, tmp_path, job, has_several):
    assert finish(submit(job | {"CFDSIM": "solver"})) == (0, "")
    assert (tmp_path / "srun.txt").exists() == has_several


@pytest.mark.parametrize("variable", ["SLURM_JOB_GPUS=0", "SLURM_GPUS_ON_NODE=1"])
def test_a_job_that_holds_a_gpu_never_falls_back_to_the_cpu(submit, variable):
    job = dict([variable.split("=")], CUDA_VISIBLE_DEVICES="")
    assert finish(submit(job))[0] == 5
    assert finish(submit(job, "--device", "cpu"))[0] == 0
