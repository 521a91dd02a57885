"""initial.file with what xarray, netCDF4 and h5py write, and with damaged files."""

import h5py
import numpy as np
import pytest

from small_cases import CHANNEL, listed_snapshots

AXES = {name: (np.arange(n) + 0.5) / n for name, n in {"z": 4, "y": 5, "x": 8}.items()}
Z, Y, X = np.meshgrid(*AXES.values(), indexing="ij")
# Multiples of 1e-4, which packing keeps.
GAS = {"rho": 1 + Z, "u": 0.8 * X + 0.2 * Y + 0.4 * Z, "v": X - Y, "w": 0 * X, "p": 2 - Y}
CASE = "grid = { nx = 8; ny = 5; nz = 4; lx = 1; ly = 1; lz = 1; }; time = { steps = 0; };"
PACKED = {"dtype": "int16", "scale_factor": 1e-4, "_FillValue": -32768}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "in.nc"


@pytest.fixture
def data():
    xarray = pytest.importorskip("xarray")
    return xarray.Dataset({name: (tuple(AXES), GAS[name].copy()) for name in GAS}, AXES)


@pytest.fixture(params=["h5netcdf", "netCDF4"])
def engine(request):
    pytest.importorskip(request.param)
    return request.param.lower()


def assert_starts_as_gas(run, path, tolerance=1e-14):
    result = run(CASE, {"initial.file": path})
    for name, values in GAS.items():
        np.testing.assert_allclose(result.snapshot()[name], values, rtol=0, atol=tolerance)
    return result.process.stderr


def refusal(run, path, code=2):
    message = run(CASE, {"initial.file": path}, expect=code, timeout=60).process.stderr
    assert path.name in message
    return message


@pytest.mark.parametrize(
    "encoding",
    [
        {"u": PACKED},
        {"u": PACKED | {"add_offset": 0.5, "scale_factor": -1e-4}, "x": PACKED},
        {"u": {"add_offset": 0.5}},
        {"u": {"_FillValue": -999.0, "zlib": True, "fletcher32": True, "chunksizes": (3, 2, 5)}},
    ],
)
def test_encodings_are_undone(run, path, data, engine, encoding):
    data.to_netcdf(path, engine=engine, encoding=encoding)
    assert not assert_starts_as_gas(run, path)


def with_cf_axes(data):
    for name in AXES:
        data[name].attrs["axis"] = name.upper()
    return data.transpose("y", "x", "z").rename(x="east", y="north", z="height")


ARRANGEMENTS = {
    "no coordinates": lambda data: data.drop_vars(["x", "y", "z"]),
    "one coordinate": lambda data: data.drop_vars(["x", "y"]),
    "another order": lambda data: data.transpose("y", "z", "x"),
    "turned, without coordinates": lambda data: data.transpose().drop_vars(["x", "y", "z"]),
    "one field turned": lambda data: data.assign(u=data.u.transpose("x", "z", "y")),
    "falling": lambda data: data.isel(z=slice(None, None, -1), x=slice(None, None, -1)),
    "one time": lambda data: data.expand_dims(time=[3.0]),
    "fewer dimensions": lambda data: data.assign(rho=1 + data.z, p=2 - data.y, w=0.0),
    "capitals": lambda data: data.transpose().rename(x="X", y="Y", z="Z"),
    "CF axes": with_cf_axes,
}


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_dimensions_go_by_name(run, path, data, engine, arrangement):
    ARRANGEMENTS[arrangement](data).to_netcdf(path, engine=engine)
    assert not assert_starts_as_gas(run, path)


def test_unknown_dimensions_go_by_place_with_a_warning(run, path, data, engine):
    data.rename(x="a", y="b", z="c").to_netcdf(path, engine=engine)
    assert 'dimension "c"' in assert_starts_as_gas(run, path)


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ({"_FillValue": -999.0}, "u[2, 3, 4] in"),
        (PACKED, "-32768 is marked by its _FillValue"),
        ({"_FillValue": None, "missing_value": 1e20, "dtype": "float32"}, "missing_value"),
        ({}, "nan is marked by its _FillValue"),
    ],
)
def test_holes_are_refused(run, path, data, engine, encoding, cause):
    data.u[2, 3, 4] = np.nan
    data.to_netcdf(path, engine=engine, encoding={"u": encoding})
    assert cause in refusal(run, path)


def test_a_staggered_field_is_refused(run, path, data, engine):
    faces = ("x_u", AXES["x"] + 1 / 16, {"axis": "X"})
    data["u"] = data.u.rename(x="x_u").assign_coords(x_u=faces)
    data.to_netcdf(path, engine=engine)
    assert "has a dimension that they lack" in refusal(run, path)


def test_a_series_is_refused(run, path, data, engine):
    data.expand_dims(time=[0.0, 1.0]).to_netcdf(path, engine=engine)
    assert "isel(time=-1)" in refusal(run, path)


@pytest.mark.parametrize("kind", ["f4", "f8", "i2"])
def test_masked_cells_without_a_fill_value_are_refused(run, path, kind):
    netcdf = pytest.importorskip("netCDF4")
    with netcdf.Dataset(path, "w") as file:
        for name, values in AXES.items():
            file.createDimension(name, len(values))
        for name, values in GAS.items():
            file.createVariable(name, kind, tuple(AXES))[:] = values
        file["v"][1, 2, 3] = np.ma.masked
    assert "v[1, 2, 3]" in refusal(run, path)


def test_classic_netcdf_is_named(run, path):
    pytest.importorskip("netCDF4").Dataset(path, "w", format="NETCDF3_CLASSIC").close()
    assert "NetCDF-3" in refusal(run, path, 4)


def write(path, u=GAS["u"], **attributes):
    with h5py.File(path, "w") as file:
        file.update(GAS | {"u": u})
        file["u"].attrs.update(attributes)


def test_unsigned_integers_in_a_signed_type(run, path):
    stored = np.round(GAS["u"] * 4e4).astype("u2").view("i2").astype(">i2")
    assert stored.min() < 0
    write(path, stored, _Unsigned="true", scale_factor=2.5e-5)
    assert_starts_as_gas(run, path)


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"valid_min": 0.2}, "below its valid_min"),
        ({"valid_range": [0, 1]}, "above its valid_range"),
        ({"missing_value": [-1, GAS["u"][1, 1, 1]]}, "marked by its missing_value"),
        ({"scale_factor": "0.1"}, "the scale_factor of u"),
    ],
)
def test_attributes_that_rule_values_out(run, path, attributes, cause):
    write(path, **attributes)
    assert cause in refusal(run, path)


def test_labels_of_h5py_name_the_dimensions(run, path):
    with h5py.File(path, "w") as file:
        for name, values in GAS.items():
            file[name] = values.transpose(1, 2, 0)
            for dimension, label in zip(file[name].dims, "yxz", strict=True):
                dimension.label = label
    assert_starts_as_gas(run, path)


def damage_heap(path):
    """An object of size 0 in the global heap, on which HDF5 1.10 loops for ever."""
    content = bytearray(path.read_bytes())
    start = content.index(b"GCOL") + 16
    content[start : start + 16] = bytes(16)
    path.write_bytes(content)


def test_a_damaged_snapshot_hangs_neither_a_resume_nor_a_start(run):
    first = run(CHANNEL)
    damage_heap(first.snapshots[1])
    run(CHANNEL, {"time.end": 1.5}, flags=["--resume"], into=first.directory, timeout=60)
    assert [time for _, time in listed_snapshots(first.directory)] == list(np.arange(7) / 4)
    assert "damaged" in refusal(run, first.snapshots[1], 4)


@pytest.mark.parametrize("factor", [1, 1.001])
def test_packing_alone_does_not_make_the_temperature_differ(run, path, data, engine, factor):
    data["T"] = factor * data.p / data.rho / 2
    data.to_netcdf(path, engine=engine, encoding={"T": PACKED})
    message = run(CASE, {"initial.file": path, "gas.r": 2}).process.stderr
    assert ("Only rho and p count" in message) == (factor != 1)
