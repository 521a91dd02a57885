"""Starting from a snapshot, a checkpoint or a user's own file, on any grid."""

import h5py
import numpy as np
import pytest

from small_cases import CASES, CHANNEL, assert_same_results, contents

WALLS = 'boundary = { x = "slip"; y = "slip"; z = "slip"; };'


def start_from(run, path, grid, extra="", **options):
    case = (
        f'grid = {{ {grid} }}; time = {{ steps = 0; }}; initial = {{ file = "{path}"; }}; {extra}'
    )
    return run(case, **options)


def write(path, layout=None, **datasets):
    with h5py.File(path, "w") as file:
        for name, values in datasets.items():
            file[name] = values
        if layout:
            file.attrs["layout"] = layout
    return path


def centres(n):
    return (np.arange(n) + 0.5) / n


def linear_gas(x, y, z):
    z, y, x = np.meshgrid(z, y, x, indexing="ij")
    return {"rho": 2 + x - z, "u": y + 2 * z, "v": x - y, "w": 3 * x, "p": 1 + x + y + z}


@pytest.mark.parametrize("model", CASES)
@pytest.mark.parametrize(
    ("name", "layout"),
    [("snapshot_000004.h5", "zyx"), ("snapshot_000004.h5", "xyz"), ("checkpoint.h5", "xyz")],
)
def test_the_same_grid_gets_the_same_state(run, model, name, layout):
    first = run(CASES[model], {"output.layout": layout})
    settings = {"initial.file": first.directory / name, "output.layout": layout, "time.steps": 0}
    start = run(CASES[model], settings).snapshot()
    assert start.pop("time") == 0
    for field, values in start.items():
        np.testing.assert_allclose(values, first.snapshot()[field], rtol=0, atol=1e-14)


def test_a_checkpoint_carries_the_motion_of_a_wave(run):
    case, step = CASES["wave"], {"time.dt": 1 / 64}
    checkpoint = run(case, step).directory / "checkpoint.h5"
    second = run(case, {**step, "initial.file": checkpoint})
    straight = run(case, {**step, "time.end": 2})
    np.testing.assert_allclose(second.snapshot()["u"], straight.snapshot()["u"], atol=1e-12)


@pytest.mark.parametrize("told_by", ["default", "attribute", "scales", "lengths"])
def test_linear_fields_reach_a_new_grid_and_box_exactly(run, tmp_path, told_by):
    axes = {"x": centres(7 if told_by == "lengths" else 5), "y": centres(4), "z": centres(5)}
    fields = linear_gas(**axes)
    if told_by != "default":
        fields = {name: values.T for name, values in fields.items()}
    path = write(tmp_path / "own.h5", "xyz" if told_by == "attribute" else None, **fields, **axes)
    with h5py.File(path, "r+") as file:
        for dimension, name in enumerate("xyz" if told_by == "scales" else ""):
            file[name].make_scale()
            file["rho"].dims[dimension].attach_scale(file[name])

    grid = "nx = 12; ny = 9; nz = 11; lx = 4; ly = 1; lz = 2; origin = [0, 0, -1]; stretch_z = 1.5;"
    start = start_from(run, path, grid, WALLS).snapshot()
    for name, values in linear_gas(start["x"] / 4, start["y"], (start["z"] + 1) / 2).items():
        np.testing.assert_allclose(start[name], values, atol=1e-13)


@pytest.mark.parametrize("layout", ["zyx", "xyz"])
@pytest.mark.parametrize(("old", "new"), [((130, 70, 64), (9, 8, 10)), ((9, 8, 10), (90, 50, 61))])
def test_grids_larger_than_one_piece(run, tmp_path, layout, old, new):
    values = np.random.default_rng(1).random(old)
    path = write(tmp_path / "own.h5", layout, u=values if layout == "xyz" else values.T)
    for axis in range(3):
        values = np.apply_along_axis(
            lambda line, n=new[axis]: np.interp(centres(n), centres(len(line)), line, period=1),
            axis,
            values,
        )
    grid = "nx = {}; ny = {}; nz = {}; lx = 1; ly = 1; lz = 1;".format(*new)
    start = start_from(run, path, grid, 'model = "wave";').snapshot()
    np.testing.assert_allclose(start["u"], values.T, atol=1e-12)


def test_a_plain_line_with_temperature_fills_a_plane_in_single_precision(run, tmp_path):
    x = centres(16)
    path = write(tmp_path / "line.h5", x=x, rho=np.full(16, 2), u=x, v=0 * x, T=np.float32(1 + x))
    extra = 'precision = "single"; gas = { r = 3; };'
    start = start_from(run, path, "nx = 16; ny = 8; lx = 1; ly = 1;", extra).snapshot()
    np.testing.assert_allclose(start["p"], np.broadcast_to(6 * (1 + x), (1, 8, 16)), rtol=1e-6)
    assert not start["w"].any()


def test_extrapolation_keeps_the_gas_positive(run, tmp_path):
    steep = np.array([1.0, 100, 100, 100])
    path = write(tmp_path / "steep.h5", rho=steep, p=steep, u=0 * steep)
    start = start_from(run, path, "nx = 32; lx = 1;", 'boundary = { x = "slip"; };').snapshot()
    assert start["rho"].min() == 0.5


@pytest.mark.parametrize("added", ["u v w", "rho", "p", "temperature", "rho temperature", "rho p"])
def test_a_perturbation_is_added_to_the_file(run, tmp_path, added):
    gas = linear_gas(centres(8), centres(6), centres(10))
    settings = {"initial.file": write(tmp_path / "own.h5", **gas), "time.steps": 0}
    settings |= {f"initial.perturbation.{name}": "0.1*sin(x)" for name in added.split()}
    start = run(CHANNEL, settings | {"gas.r": 2}).snapshot()
    gas["T"] = gas["p"] / (2 * gas["rho"])
    names = set(added.replace("temperature", "T").split())
    kept = {"u", "v", "w"} | ({"rho"} if names == {"p"} else {"p"} if len(names) != 2 else set())
    for name in names | kept:
        change = 0.1 * np.sin(start["x"]) if name in names else 0
        np.testing.assert_allclose(start[name], gas[name] + change, atol=1e-13, err_msg=name)


@pytest.mark.parametrize(("model", "name"), [("advection", "w"), ("wave", "u"), ("wave", "u_t")])
def test_a_perturbation_equals_a_sum_of_formulas(run, model, name):
    apart = run(CASES[model], {f"initial.{name}": "0.1*y", f"initial.perturbation.{name}": "x/9"})
    assert_same_results(apart, run(CASES[model], {f"initial.{name}": "0.1*y + x/9"}))


def test_a_bad_perturbation_is_named(run):
    message = run(CHANNEL, {"initial.perturbation.rho": -2}, expect=2).process.stderr
    assert "with initial.perturbation, is -1" in message
    settings = {f"initial.perturbation.{name}": 0 for name in ("rho", "p", "temperature")}
    assert "at most two" in run(CHANNEL, settings, expect=2).process.stderr


ONES = np.ones((1, 1, 8))
GAS = {"rho": ONES, "u": ONES, "p": ONES}


@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        ({"rho": ONES, "p": ONES}, "has no dataset u"),
        ({"rho": ONES, "u": ONES}, "has no dataset p"),
        ({"rho": ONES, "u": ONES, "temperature": ONES}, "two of rho, p and T"),
        ({**GAS, "p": np.ones((1, 1, 7))}, "differs in shape"),
        ({**GAS, "p": "text"}, "not an array of numbers"),
        ({**GAS, "x": np.arange(5)}, "1-D array of 8 numbers"),
        ({**GAS, "x": np.arange(8) % 5}, "must increase or decrease"),
        ({**GAS, "u": ONES * np.nan}, "initial.file"),
        ({**GAS, "rho": -ONES}, "positive"),
        ({name: ONES.T for name in GAS}, "set its root attribute layout"),
        ({name: np.ones((2, 4)) for name in GAS}, "unclear which"),
    ],
)
def test_unusable_files_are_refused(run, tmp_path, datasets, message):
    result = start_from(run, write(tmp_path / "bad.h5", **datasets), "nx = 8; lx = 1;", expect=2)
    assert message in result.process.stderr
    assert not result.directory.exists()


def test_a_file_in_another_plane_is_refused(run, tmp_path):
    path = write(tmp_path / "xz.h5", **linear_gas(centres(8), centres(1), centres(6)))
    result = start_from(run, path, "nx = 8; ny = 4; lx = 1; ly = 1;", expect=2)
    assert "along z, where the case has one cell, and not along y" in result.process.stderr


def test_a_plane_takes_the_middle_of_a_volume(run, tmp_path):
    path = write(tmp_path / "volume.h5", **linear_gas(centres(8), centres(4), centres(6)))
    start = start_from(run, path, "nx = 8; ny = 4; lx = 1; ly = 1;").snapshot()
    for name, values in linear_gas(centres(8), centres(4), centres(1)).items():
        np.testing.assert_allclose(start[name], values, atol=1e-13)


def test_unreadable_files_are_refused(run, tmp_path):
    checkpoint = run(CHANNEL).directory / "checkpoint.h5"
    (tmp_path / "text.h5").write_text("not HDF5")

    def refusal(path, code, case=CHANNEL):
        return run(case, {"initial.file": path}, expect=code).process.stderr

    assert "No such file" in refusal(tmp_path / "absent.h5", 2)
    assert "not a file" in refusal(tmp_path, 2)
    assert "not HDF5" in refusal(tmp_path / "text.h5", 4)
    assert "navier-stokes model" in refusal(checkpoint, 2, CASES["wave"])
    with h5py.File(checkpoint, "r+") as file:
        file["rho"][0, 0, 0] = 1
    assert "is damaged" in refusal(checkpoint, 4)


def test_overwrite_spares_the_file_that_it_starts_from(run, tmp_path):
    first = run(CHANNEL)
    (tmp_path / "link.h5").symlink_to(first.snapshots[-1])
    before = contents(first.directory)
    for path in (first.directory / "checkpoint.h5", tmp_path / "link.h5"):
        options = {"flags": ["--overwrite"], "into": first.directory, "expect": 2}
        message = run(CHANNEL, {"initial.file": path}, **options).process.stderr
        assert f"initial.file {path} belongs to the run that this one would replace" in message
    assert contents(first.directory) == before


def test_resume_does_not_need_the_initial_file(run):
    path = run(CHANNEL).snapshots[-1]
    settings = {"initial.file": path, "grid.nx": 12}
    straight = run(CHANNEL, settings)
    half = run(CHANNEL, {**settings, "time.end": 0.5})
    path.unlink()
    assert_same_results(run(CHANNEL, settings, flags=["--resume"], into=half.directory), straight)


@pytest.mark.parametrize("precision", ["single", "double"])
def test_an_ignored_temperature_is_named(run, precision):
    path = run(CHANNEL, {"precision": precision, "output.layout": "xyz"}).snapshots[-1]
    settings = {"initial.file": path, "time.steps": 0}
    before = run(CHANNEL, settings)
    assert "rho and p count" not in before.process.stderr
    for factor in (1.0001, np.nan):
        with h5py.File(path, "r+") as file:
            file["T"][-1, -1, -1] *= factor
        after = run(CHANNEL, settings)
        assert after.process.stderr.count(f"T in {path} is not p / (rho gas.r)") == 1
        np.testing.assert_array_equal(after.snapshot()["T"], before.snapshot()["T"])


def make_virtual(path, source, name):
    layout = h5py.VirtualLayout(ONES.shape, float)
    layout[:] = h5py.VirtualSource(source, name, ONES.shape)
    with h5py.File(write(path, rho=ONES, p=ONES, own=3 * ONES), "r+") as file:
        file.create_virtual_dataset("u", layout)
    return path


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        (".", "own", None),
        ("inner.h5", "own", None),
        ("/moved/inner.h5", "own", None),
        ("gone.h5", "u", "needs u in gone.h5, but that file is missing"),
        ("inner.h5", "u", "needs u in gone.h5, but that file is missing"),
        ("inner.h5", "v", "needs v in inner.h5, but there is no such array"),
        (".", "u", "circle"),
    ],
)
def test_a_virtual_dataset_needs_its_source(run, tmp_path, source, name, cause):
    make_virtual(tmp_path / "inner.h5", "gone.h5", "u")
    path = make_virtual(tmp_path / "in.h5", source, name)
    result = start_from(run, path, "nx = 8; lx = 1;", expect=4 if cause else 0)
    if cause:
        assert cause in result.process.stderr
    else:
        np.testing.assert_allclose(result.snapshot()["u"], 3 * ONES)
