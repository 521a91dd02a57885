"""What a run leaves in its directory, and when."""

import xml.etree.ElementTree as ElementTree
from pathlib import Path

import h5py
import numpy as np
import pytest

from small_cases import (
    CASES,
    CHANNEL,
    ENDLESS,
    WAVE,
    assert_same_results,
    attribute,
    contents,
    listed_snapshots,
)


def times(result):
    return [attribute(path, "time") for path in result.snapshots]


@pytest.mark.parametrize("model", CASES)
def test_directory_of_a_finished_run(run, model):
    result = run(CASES[model])
    snapshots = [f"snapshot_00000{index}.h5" for index in range(5)]
    others = ["case.cfg", "checkpoint.h5", "history.csv", "snapshots.xdmf", "summary.json"]
    assert sorted(contents(result.directory)) == sorted(snapshots + others)
    assert listed_snapshots(result.directory) == [(snapshots[k], k / 4) for k in range(5)]

    summary = result.summary
    assert (summary["status"], summary["time"], summary["device"]) == ("finished", 1, "cpu")
    assert summary["cells"] == result.snapshot()["u"].size
    assert summary["steps"] == attribute(result.snapshots[-1], "step")
    stepping_seconds = summary["ns_per_cell_step"] * summary["cells"] * summary["steps"] * 1e-9
    assert 0 < stepping_seconds < summary["wall_seconds"]
    assert list(result.history["step"]) == [*range(0, summary["steps"], 3), summary["steps"]]
    assert result.history["time"][-1] == 1

    assert_same_results(run(result.directory / "case.cfg"), result)


def test_snapshot_layout(run):
    result = run(CHANNEL)
    with h5py.File(result.snapshots[1]) as file:
        assert file.attrs["format_version"] == 1
        assert file.attrs["case"] == (result.directory / "case.cfg").read_text()
        assert file["time"][()] == file.attrs["time"] == 0.25
        for name in ("rho", "u", "v", "w", "p", "T"):
            assert (file[name].shape, file[name].dtype) == ((10, 6, 8), np.float64)
            assert [dimension[0].name for dimension in file[name].dims] == ["/z", "/y", "/x"]
        np.testing.assert_allclose(file["x"], np.arange(0.25, 4, 0.5))
        faces = np.tanh(1.2 * np.linspace(-1, 1, 11)) / np.tanh(1.2)
        np.testing.assert_allclose(file["z_face"], faces, atol=1e-15)


def test_xarray_concatenates_a_series(run):
    xarray = pytest.importorskip("xarray")
    paths = run(CHANNEL, {"output.layout": "xyz", "statistics.quantiles": "[0, 1]"}).snapshots
    series = xarray.concat([xarray.load_dataset(path) for path in paths], "time")
    assert series.u.dims == ("time", "x", "y", "z")
    assert list(series.time) == [0, 0.25, 0.5, 0.75, 1]
    assert (series.u_quantiles.sel(quantile=1) == series.u.max(["x", "y"])).all()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"output.interval": 0.1, "time.end": 3}, [k / 10 for k in range(31)]),
        ({"output.interval": 0.1, "time.end": 0.3}, [0, 0.1, 0.2, 0.3]),
        ({"output.interval": 0.3, "time.end": 0.9}, [0, 0.3, 0.6, 0.9]),
        ({"output.interval": 0.333333333}, [0, 0.333333333, 0.666666666, 1]),
        ({"output.interval": 0.4}, [0, 0.4, 0.8, 1]),
        ({"output.interval": 1e9}, [0, 1]),
        ({"time.steps": 0}, [0]),
        ({"time.dt": 1 / 32, "time.steps": 8}, [0, 0.25]),
        (
            {"time.dt": 1 / 32, "time.steps": 7, "output.every_steps": 3},
            [0, 3 / 32, 6 / 32, 7 / 32],
        ),
    ],
)
def test_snapshot_times(run, settings, expected):
    assert times(run(WAVE, settings)) == expected


def fields_as_xdmf_describes_them(directory):
    fields = {}
    entry = ElementTree.parse(directory / "snapshots.xdmf").findall("Domain/Grid/Grid")[-1]
    for described in entry.findall("Attribute"):
        item = described.find("DataItem")
        name, dataset = item.text.split(":")
        with h5py.File(directory / name) as file:
            values = fields[described.get("Name")] = file[dataset][()]
        assert " ".join(map(str, values.shape)) == item.get("Dimensions")
        assert values.itemsize == int(item.get("Precision"))
    return fields


@pytest.mark.parametrize("shape", [(8, 6, 10), (7, 12, 8), (11, 6, 8), (9, 1, 8)])
def test_both_layouts_show_the_same_fields(run, shape):
    settings = dict(zip(("grid.nx", "grid.ny", "grid.nz"), shape, strict=True), **{"time.steps": 1})
    usual = run(CHANNEL, settings).snapshot()
    turned = run(CHANNEL, {**settings, "output.layout": "xyz"})
    np.testing.assert_array_equal(turned.snapshot()["u"], usual["u"].T)
    shown = fields_as_xdmf_describes_them(turned.directory)
    np.testing.assert_array_equal(shown["p"], usual["p"])
    np.testing.assert_array_equal(shown["velocity"], np.stack([usual[c] for c in "uvw"], axis=-1))


def test_chosen_fields_in_single_precision(run, device):
    full = run(CHANNEL, device=device)
    settings = {"output.fields": '["p", "u"]', "output.precision": "single"}
    chosen = run(CHANNEL, settings, device=device)
    shown = fields_as_xdmf_describes_them(chosen.directory)
    assert sorted(shown) == ["p", "u"]
    np.testing.assert_array_equal(shown["p"], full.snapshot()["p"].astype(np.float32))
    assert "velocity" in fields_as_xdmf_describes_them(full.directory)


def test_overwrite_removes_only_its_own_files(run, tmp_path):
    directory = tmp_path / 'deep/a & <b> "é"'
    run(CHANNEL, into=directory)
    theirs = ["notes.txt", "snapshot_best.h5", "snapshot_000001.h5.bak", "snapshot_1.h5", "a.part"]
    for name in theirs:
        (directory / name).write_text("mine")
    before = contents(directory)

    assert "--overwrite" in run(CHANNEL, into=directory, expect=2).process.stderr
    bad = run(CHANNEL, {"initial.rho": -1}, into=directory, flags=["--overwrite"], expect=2)
    assert "initial.rho is -1" in bad.process.stderr
    assert contents(directory) == before

    run(directory / "case.cfg", {"time.end": 0.25}, into=directory, flags=["--overwrite"])
    after = contents(directory)
    assert set(before) - set(after) == {f"snapshot_00000{index}.h5" for index in (2, 3, 4)}
    assert all(after[name] == b"mine" for name in theirs)


def test_a_users_own_case_file_is_never_replaced(run, tmp_path):
    case = tmp_path / "case.cfg"
    case.write_text(CHANNEL)
    for flags in ([], ["--resume"], ["--overwrite"]):
        assert "Rename" in run(case, flags=flags, into=tmp_path, expect=2).process.stderr
    assert contents(tmp_path) == {"case.cfg": CHANNEL.encode()}


def test_a_viewer_never_stops_the_run_and_sees_a_whole_list(run):
    first = run(WAVE)
    with (
        h5py.File(first.snapshots[1]) as held,
        h5py.File(first.directory / "checkpoint.h5"),
        run.background(WAVE, ENDLESS, flags=["--resume"], into=first.directory) as job,
    ):
        for index in range(6, 16):
            job.wait_for(f"snapshot_{index:06}.h5")
            listed = listed_snapshots(job.directory)
            assert [time for _, time in listed] == [k / 4 for k in range(max(index, len(listed)))]
            assert (job.directory / listed[-1][0]).exists()
        assert held["time"][()] == 0.25

        with (job.directory / "snapshots.xdmf").open("rb", buffering=0) as slow_reader:
            text = slow_reader.read()
            job.wait_for(f"snapshot_{len(job.snapshots) + 4:06}.h5")
            assert ElementTree.fromstring(text + slow_reader.read()).tag == "Xdmf"


def process_figure(job, file, label):
    path = Path(f"/proc/{job.process.pid}/{file}")
    lines = path.read_text().splitlines() if path.exists() else []
    figures = [int(line.split()[1]) for line in lines if line.startswith(label)]
    if not figures or figures[0] == 0:
        pytest.skip(f"this system does not report {label}")
    return figures[0]


def test_a_late_snapshot_writes_no_more_than_an_early_one(run):
    with run.background(WAVE, ENDLESS) as job:
        job.wait_for("snapshot_000120.h5")
        written = process_figure(job, "io", "wchar")
    # Rewriting the list each time would write several times the size of the snapshots.
    assert written < 2 * sum(path.stat().st_size for path in job.snapshots)


def test_memory_does_not_grow_with_steps(run, monkeypatch):
    # ASan would hold on to freed memory.
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=0:thread_local_quarantine_size_kb=0")
    with run.background(
        WAVE, {**ENDLESS, "output.interval": 1e9, "output.history_steps": 1}
    ) as job:
        history, resident_kb = job.directory / "history.csv", []
        job.wait_for("snapshots.xdmf")
        for size in (1e6, 6e6):
            job.wait_for(lambda size=size: history.stat().st_size > size)
            resident_kb.append(process_figure(job, "status", "VmRSS"))
    assert resident_kb[1] - resident_kb[0] < 1000


@pytest.mark.parametrize("layout", ["zyx", "xyz"])
def test_cell_widths_weigh_a_mean_in_xarray(run, layout):
    xarray = pytest.importorskip("xarray")
    result = run(CHANNEL, {"output.layout": layout})
    with xarray.open_dataset(result.snapshots[-1]) as last:
        for axis in "xyz":
            np.testing.assert_allclose(last.u[f"d{axis}"], np.diff(last[f"{axis}_face"]))
        mean = (last.rho * last.u).weighted(last.dx * last.dy * last.dz).mean()
    assert float(mean) == pytest.approx(result.history["momentum_x"][-1], rel=1e-13)
