"""A run's directory holds one run, and whole lists of it, whatever is done to it meanwhile."""

import re
import shutil
import signal

import pytest

from harness import Run, cfdsim
from small_cases import (
    CHANNEL,
    ENDLESS,
    WAVE,
    assert_same_results,
    attribute,
    contents,
    listed_snapshots,
)

RESUME = ["--resume"]


@pytest.mark.parametrize("is_moved", [True, False], ids=["moved", "deleted"])
def test_a_job_never_writes_into_a_directory_that_took_the_name_of_its_own(run, tmp_path, is_moved):
    with run.background(WAVE, {**ENDLESS, "output.interval": 0}) as job:
        job.wait_for("snapshots.xdmf")
        job.process.send_signal(signal.SIGSTOP)
        moved = job.directory.rename(tmp_path / "moved")
        if not is_moved:
            shutil.rmtree(moved)
        before = contents(run(CHANNEL, into=job.directory).directory)
        job.process.terminate()
        job.process.send_signal(signal.SIGCONT)
        assert job.process.wait() == (75 if is_moved else 4)
        message = job.process.stderr.read()
    assert contents(job.directory) == before
    assert (f"checkpoint in {moved}." if is_moved else f"{job.directory}, is gone") in message
    if is_moved:
        assert Run(moved, None).summary["steps"] == attribute(moved / "checkpoint.h5", "step")


@pytest.mark.parametrize("name", ["checkpoint.h5", "history.csv", "snapshot_000002.h5"])
def test_resume_completes_an_overwrite_that_was_broken_off(run, name):
    directory = run(WAVE, {"time.end": 2, "output.probes": "1,0.5,0"}).directory
    (directory / name).unlink()
    (directory / name).mkdir()  # The clearing ends here, as if it were killed.
    broken = run(CHANNEL, flags=["--overwrite"], into=directory, expect=4)
    assert f"{name}: Is a directory" in broken.process.stderr
    (directory / name).rmdir()
    resumed, straight = run(CHANNEL, flags=RESUME, into=directory), run(CHANNEL)
    assert_same_results(resumed, straight)
    assert contents(directory).keys() == contents(straight.directory).keys()


def test_resuming_a_finished_run_removes_what_a_kill_left(run):
    directory = run(WAVE).directory
    before = contents(directory)
    for name in ("snapshots.xdmf.part.part", "cfdsim_writing_1_2.part"):
        (directory / name).touch()
    run(WAVE, flags=RESUME, into=directory)
    assert contents(directory) == before


def test_a_snapshot_that_is_left_out_of_the_list_is_named(run):
    first = run(WAVE)
    broken, deleted = first.snapshots[1:3]
    broken.write_bytes(broken.read_bytes()[:999])
    deleted.unlink()
    warnings = run(WAVE, {"time.end": 1.25}, flags=RESUME, into=first.directory).process.stderr
    assert f"{broken} cannot be read" in warnings and deleted.name not in warnings
    assert [time for _, time in listed_snapshots(first.directory)] == [0, 0.75, 1, 1.25]


@pytest.mark.parametrize("planes", ["{ z = 0.2; interval = 0.5; }", "{}"], ids=["one", "all"])
def test_a_dropped_plane_keeps_its_earlier_slices(run, planes):
    sliced = {"output.slices": "{ z = [0.2, 0.8]; interval = 0.5; }"}
    directory = run(CHANNEL, sliced).directory
    before = (directory / "slice_z1.xdmf").read_text()
    run(CHANNEL, {**sliced, "time.end": 2}, flags=RESUME, into=directory)
    (directory / "checkpoint.h5").unlink()
    run(CHANNEL, {"output.slices": planes, "time.end": 2}, flags=RESUME, into=directory)
    assert (directory / "slice_z1.xdmf").read_text() == before
    for listing in directory.glob("*.xdmf"):
        named = set(re.findall(r">(\w+\.h5):", listing.read_text()))
        assert named == {path.name for path in directory.glob(f"{listing.stem.rstrip('s')}_*.h5")}


@pytest.mark.parametrize("name", ["a\nb", "a\rb", "a\x1bb", "a\tb"])
def test_a_control_character_in_the_name_of_the_case(tmp_path, name):
    (tmp_path / f"{name}.cfg").write_text(WAVE)
    for arguments in (
        [f"{name}.cfg"],
        [f"{name}.cfg", "--resume", "--set", "time.end=2"],
        [f"output/{name}/case.cfg", "--overwrite"],
    ):
        process = cfdsim(*arguments, "--device", "cpu", cwd=tmp_path)
        assert process.returncode == 0, process.stderr
    assert [path.name for path in (tmp_path / "output").iterdir()] == [name]


@pytest.mark.parametrize(
    "later", ["time.cfl=0.3", " Time.CFL =0.3", "time.dt=0.01", "time={end=1;}"]
)
def test_a_swept_key_cannot_be_set_again(run, later):
    result = run(WAVE, flags=["--sweep", "time.cfl=0.5", "--set", later], expect=2)
    assert f"--set {later} undoes --sweep time.cfl=0.5" in result.process.stderr
    assert not result.directory.exists()
    run(WAVE, flags=["--set", later, "--sweep", "time.cfl=0.5", "--check"])


def test_each_member_of_a_sweep_gets_a_directory(run, tmp_path):
    for cfl, name in (("0.4", "0.4"), ("1/3", "1_3")):
        flags = ["--sweep", f"time.cfl={cfl}", "--sweep=grid.nx=12"]
        member = run(WAVE, flags=flags, into=tmp_path / "sweep")
        member.directory /= f"time.cfl={name},grid.nx=12"
        assert_same_results(member, run(WAVE, {"time.cfl": cfl, "grid.nx": 12}))
    assert (
        "too long" in run(WAVE, flags=["--sweep", "time.cfl=" + "0" * 300], expect=2).process.stderr
    )


@pytest.mark.parametrize(
    "change",
    [
        "time.cfl=0.6",
        "time.dt=0.01",
        "time.end=0.5",
        "output.interval=0.5",
        "output.fields=u",
        "output.probes=1,1,0",
        "statistics.start=0.5",
    ],
)
def test_other_settings_for_a_finished_run_are_named(run, change):
    directory = run(CHANNEL).directory
    directory = directory.rename(directory.with_name("moved"))
    flags = [*RESUME, "--quiet"]
    assert run(CHANNEL, {"time.end": "2/2"}, flags=flags, into=directory).process.stderr == ""
    warning = run(CHANNEL, flags=[*flags, "--set", change], into=directory).process.stderr
    assert f"{change.partition('=')[0]}: was" in warning
