"""statistics.h5 against the same averages of snapshots, and against exact solutions."""

import shutil
import signal

import h5py
import numpy as np
import pytest

from harness import CONFIGS
from small_cases import CHANNEL, assert_same_results, contents

AVERAGED = {"statistics.start": 0.3, "statistics.every_steps": 2}

# Laminar, with a parabolic u whose wall stress is the force, 0.2.
POISEUILLE = """
grid = { nz = 16; lz = 2; origin = [0, 0, -1]; };
time = { end = 400; };
gas = { r = 10; viscosity = 0.2; };
boundary = { z = { type = "wall"; temperature = 1; }; };
forcing = { force = [0.2, 0, 0]; per = "volume"; };
initial = { rho = 1; temperature = 1; };
statistics = { start = 20; tolerance = 0.001; };
"""


def read(run, name="statistics.h5"):
    """Datasets and attributes, but for the case, which names the directory."""
    with h5py.File(run.directory / name) as file:
        values = {name: item[()] for name, item in file.items()} | dict(file.attrs)
    del values["case"]
    return values


def assert_same_statistics(run, straight):
    np.testing.assert_equal(read(run), read(straight))
    assert run.summary["verdict"] == straight.summary["verdict"]


def averages_of(snapshots, cp):
    names = ("rho", "u", "v", "w", "p", "T")
    field = {name: np.array([s[name] for s in snapshots], float) for name in names}
    rho = field["rho"]

    def mean(values):
        return values.mean(axis=(0, 2, 3), keepdims=True)

    def favre(values):
        return mean(rho * values) / mean(rho)

    off = {name: values - favre(values) for name, values in field.items()}
    result = {name: mean(values) for name, values in field.items()}
    result |= {f"{name}_favre": favre(field[name]) for name in ("u", "T")}
    result |= {a + b: favre(off[a] * off[b]) for a, b in ("uu", "vv", "ww", "uw")}
    result |= {f"{n}_rms": mean((field[n] - result[n]) ** 2) ** 0.5 for n in ("rho", "p", "T")}
    result["turbulent_heat_flux"] = cp * mean(rho * off["w"] * off["T"])
    return {name: values.ravel() for name, values in result.items()}


def noisy_case(shape):
    nx, ny, nz = shape
    return f"""
    grid = {{ nx = {nx}; ny = {ny}; nz = {nz}; dx = 1; dy = 1; dz = 1; }};
    time = {{ steps = 6; }};
    gas = {{ r = 2; }};
    initial = {{ rho = "1 + 0.1*noise(1)"; p = "1 + 0.1*noise(2)";
                 u = "0.5 + 0.1*noise(3)"; v = "0.2*noise(4)"; w = "0.1*noise(5) - 0.1"; }};
    output = {{ every_steps = 2; }};
    statistics = {{ every_steps = 2; }};
    """


@pytest.mark.parametrize(
    "shape", [(37, 19, 5), (5, 7, 3), (600, 1, 4), (1, 9, 6), (7, 6, 1), (1, 1, 9), (1, 40, 1)]
)
@pytest.mark.parametrize("precision", ["double", "single"])
def test_averages_are_those_of_the_snapshots(run, device, shape, precision):
    result = run(noisy_case(shape), {"precision": precision}, device=device)
    ours = read(result)
    assert (ours["samples"], ours["start_time"]) == (4, 0)
    assert "re_tau" not in ours
    assert "z_plus" not in ours
    np.testing.assert_array_equal(ours["z"], result.snapshot()["z"])
    for name, expected in averages_of([result.snapshot(i) for i in range(4)], cp=7).items():
        limit = 1e-13 if precision == "double" else 2e-7
        np.testing.assert_allclose(ours[name], expected, rtol=0, atol=limit, err_msg=name)


@pytest.mark.parametrize("shape", [(9, 5, 4), (40, 1, 5), (1, 9, 6), (1, 1, 9), (7, 6, 1)])
def test_viscous_stress_keeps_the_fluctuations_of_the_viscosity(run, device, shape):
    gas = {"gas.viscosity": 0.01, "gas.viscosity_law": "power", "gas.viscosity_exponent": 0.7}
    result = run(noisy_case(shape), gas, device=device)
    u, temperature = (np.array([result.snapshot(i)[name] for i in range(4)]) for name in "uT")
    stress = 0.01 * temperature**0.7 * (np.roll(u, -1, axis=1) - np.roll(u, 1, axis=1)) / 2
    ours = read(result)
    np.testing.assert_allclose(ours["viscous_stress"], stress.mean(axis=(0, 2, 3)), atol=1e-15)
    turbulent = -ours["rho"] * ours["uw"]
    np.testing.assert_allclose(ours["total_stress"], ours["viscous_stress"] + turbulent)


def test_errors_are_those_of_the_samples_series(run):
    """With four samples, only neighbours' covariance counts, and only if it raises the error."""
    result = run(noisy_case((16, 12, 6)))
    ours, snapshots = read(result), [result.snapshot(i) for i in range(4)]
    whole = averages_of(snapshots, cp=7)
    partial = [averages_of(snapshots[:i] + snapshots[i + 1 :], cp=7) for i in range(4)]
    series = {
        "u": np.array([snapshot["u"].mean(axis=(1, 2)) for snapshot in snapshots]),
        "uu": np.array([3 * (whole["uu"] - each["uu"]) for each in partial]),
    }
    for name, values in series.items():
        off = values - values.mean(axis=0)
        squares, products = (off**2).sum(axis=0), (off[1:] * off[:-1]).sum(axis=0)
        variance = np.maximum((squares + 2 * products) / 6, squares / 12)
        np.testing.assert_allclose(ours[f"{name}_error"], variance**0.5, rtol=1e-8)


def test_small_fluctuations_about_a_large_mean_keep_their_digits(run, device):
    settings = {"initial.rho": 1, "initial.p": "1e5 + 1e-4*noise(1)", "time.steps": 0}
    result = run(
        noisy_case((16, 16, 3)), settings | {"initial.u": "300 + 1e-7*noise(2)"}, device=device
    )
    ours, fields = read(result), result.snapshot()
    np.testing.assert_allclose(ours["p_rms"], fields["p"].std(axis=(1, 2)), rtol=1e-6)
    np.testing.assert_allclose(ours["uu"], fields["u"].var(axis=(1, 2)), rtol=1e-6)
    assert np.isnan(ours["u_error"]).all()


def test_samples_follow_the_start_and_merged_batches_lose_none(run, device):
    settings = {"time.steps": 163, "time.dt": 0.01, "output.every_steps": 2}
    result = run(CHANNEL, settings | AVERAGED, device=device)
    ours, steps = read(result), range(30, 163, 2)
    assert ours["samples"] == len(steps)
    assert (ours["start_time"], ours["end_time"]) == pytest.approx((0.3, 1.62))
    snapshots = [result.snapshot(step // 2) for step in steps]
    for name, expected in averages_of(snapshots, cp=3.5 * 0.32).items():
        np.testing.assert_allclose(ours[name], expected, rtol=0, atol=1e-13, err_msg=name)
    history = result.history[result.history["step"] >= 30]
    assert ours["re_tau"] == pytest.approx(history["re_tau"].mean(), rel=2e-3)
    assert ours["bulk_velocity"] == pytest.approx(1, rel=1e-3)
    errors = [name for name in ours if name.endswith("_error")]
    assert len(errors) == 34
    assert all(np.isfinite(ours[name]).all() for name in errors)
    assert ours["verdict"] == result.summary["verdict"] == "transient"


def test_sampling_leaves_the_solution_alone(run, device):
    sampled = AVERAGED | {"statistics.tolerance": 0.01, "statistics.every_steps": 1}
    sampled |= {"output.probes": "1,1,0", "output.slices.z": 0, "output.slices.interval": 0.07}
    assert_same_results(run(CHANNEL, sampled, device=device), run(CHANNEL, device=device))


def test_laminar_channel_has_the_exact_wall_units(run):
    result = run(POISEUILLE, {"grid.nz": 48, "time.end": 22, "gas.r": 4})
    ours = read(result)
    u_tau = (0.2 / ours["rho_wall"]) ** 0.5
    expected = {
        "tau_wall": 0.2,
        "u_tau": u_tau,
        "re_tau": ours["rho_wall"] * u_tau / 0.2,
        "rho_wall": ours["p"][0] / 4,
        "bulk_velocity": 1 / 3,
        "cf": 0.4 * 9,
        "b_q": -0.2 / 3 / (ours["rho_wall"] * 14 * u_tau),  # the force's work leaves as heat
        "centre_temperature": 1 + 0.7 * 0.25 / (3 * 14),
    }
    assert {name: ours[name] for name in expected} == pytest.approx(expected, rel=3e-3)
    # The wall's ghosts are second order in u, and so first order in the slope beside it.
    np.testing.assert_allclose(ours["total_stress"], -0.2 * ours["z"], rtol=5e-3)
    np.testing.assert_allclose(ours["total_stress"][1:-1], -0.2 * ours["z"][1:-1], atol=1e-4)
    np.testing.assert_allclose(ours["z_plus"], (1 - abs(ours["z"])) * ours["re_tau"])
    np.testing.assert_allclose(ours["u_plus"], ours["u"] / ours["u_tau"])
    assert ours["verdict"] == "laminar"
    assert "warning" not in result.process.stderr


def test_transformations_undo_the_heating_of_couette_flow(run):
    """Under a constant stress the Trettel-Larsson velocity is z_star, at any Mach number."""
    settings = {"forcing.force": "0,0,0", "boundary.z_max.velocity": "4,0,0", "gas.r": 0.4}
    settings |= {"gas.viscosity_law": "power", "grid.nz": 40, "grid.stretch_z": 1}
    settings |= {"time.end": 16, "statistics.start": 15}
    ours = read(run(POISEUILLE, settings))
    assert ours["centre_temperature"] > 1.9
    np.testing.assert_allclose(ours["u_trettel_larsson"], ours["z_star"], rtol=0.01)
    np.testing.assert_allclose(ours["total_stress"], ours["tau_wall"], rtol=0.01)
    # T is a parabola in u, which makes van Driest's integral an arcsine.
    a = 0.7 / (2 * 1.4)
    scale = (1 / a + 4) ** 0.5
    u = np.minimum(ours["u"], 4 - ours["u"])
    exact = (np.arcsin((u - 2) / scale) + np.arcsin(2 / scale)) / a**0.5 / ours["u_tau"]
    np.testing.assert_allclose(ours["u_van_driest"], exact, rtol=0.01)


def test_one_wall_has_the_whole_height(run):
    settings = {"boundary.z_max": "slip", "grid.lz": 1, "time.end": 21}
    ours = read(run(POISEUILLE, settings))
    assert ours["tau_wall"] == pytest.approx(0.2, rel=1e-3)
    np.testing.assert_allclose(ours["z_plus"], (1 + ours["z"]) * ours["re_tau"])


COUETTE = """
grid = { nz = 16; lz = 1; }; time = { end = 20; }; gas = { viscosity = 0.1; r = 4; };
boundary = { z = { type = "wall"; temperature = 1; }; };
initial = { rho = 1; temperature = 1; }; statistics = { start = 15; };
"""


@pytest.mark.parametrize("velocity", ["1,0,0", "0,1,0", "0.6,-0.8,0"])
def test_wall_units_follow_the_direction_of_the_stress(run, velocity):
    ours = read(run(COUETTE, {"boundary.z_max.velocity": velocity}))
    assert ours["cf"] == pytest.approx(2 * 0.1 / 0.5**2, rel=1e-4)
    np.testing.assert_allclose(ours["u_plus"], ours["z_plus"], rtol=1e-4)


@pytest.mark.parametrize("settings", [{}, {"initial.u": "1e-13*z", "boundary.z.temperature": 1.1}])
def test_a_gas_at_rest_has_no_wall_units(run, settings):
    result = run(COUETTE, settings)
    assert not {"cf", "cf_error", "b_q", "z_plus", "u_plus"} & read(result).keys()
    assert "friction" not in result.process.stdout


def test_there_is_no_cf_without_a_net_flow(run):
    ours = read(run(COUETTE, {"boundary.z_max.velocity": "1,0,0", "forcing.bulk_velocity": 0}))
    assert "cf" not in ours
    assert ours["tau_wall"] == pytest.approx(0.1 * (2 + 4) / 2, rel=0.02)


def test_a_growing_boundary_layer_is_not_turbulent(run):
    result = run("""
    grid = { nx = 24; nz = 16; lx = 2; lz = 1; }; time = { end = 120; };
    gas = { viscosity = 0.01; };
    boundary = { x_min = { type = "inflow"; u = 0.5; rho = 1; p = 1; }; z_max = "slip";
                 x_max = { type = "outflow"; p = 1; };
                 z_min = { type = "wall"; temperature = 1; }; };
    initial = { rho = 1; u = 0.5; p = 1; }; statistics = { start = 60; };""")
    assert "verdict" not in result.summary | read(result)
    assert "no verdict on the flow, since x is not periodic" in result.process.stdout
    assert "along x, which is not periodic" in result.process.stderr


def test_vortices_in_a_plane_are_not_turbulent(run):
    result = run(noisy_case((8, 8, 1)), {"scheme.flux": "central", "time.steps": 100})
    assert "no verdict on the flow, since the grid is not 3-D" in result.process.stdout


def test_a_duct_gets_a_warning_and_no_channel_estimate(run):
    duct = run(CHANNEL, AVERAGED | {"boundary.y": "wall"}, flags=["--check"]).process
    assert "across the walls on y" in duct.stderr
    assert "Re_tau" not in duct.stdout


def test_tolerance_ends_the_run_at_one_step_however_it_is_divided(run):
    straight = run(POISEUILLE)
    ours, steps = read(straight), straight.summary["steps"]
    assert 22.5 < straight.summary["time"] < 40
    assert ours["tau_wall_error"] < 0.001 * ours["tau_wall"]
    assert "meets statistics.tolerance" in straight.process.stdout
    assert straight.snapshot()["time"] == straight.summary["time"]

    divided = run(POISEUILLE, {"time.steps": steps - 333, "output.every_steps": 777})
    for last in (steps - 1, steps + 1000):
        run(POISEUILLE, {"time.steps": last}, flags=["--resume"], into=divided.directory)
    assert_same_statistics(divided, straight)
    again = run(POISEUILLE, flags=["--resume"], into=divided.directory)
    assert "already finished" in again.process.stdout
    settings = {"statistics.tolerance": 0, "time.steps": steps + 5}
    run(POISEUILLE, settings, flags=["--resume"], into=divided.directory)
    assert divided.summary["steps"] == steps + 5


def test_tolerance_waits_for_a_flow_that_still_drifts(run):
    result = run(POISEUILLE, {"statistics.start": 0, "statistics.tolerance": 0.05, "time.end": 6})
    assert result.summary["time"] == 6


def test_relaminarisation_is_reported_before_the_averages_begin(run, device):
    settings = {"gas.viscosity": 0.05, "time.end": 8, "statistics.start": 1000}
    result = run(CHANNEL, settings | {"output.interval": 0}, device=device)
    assert result.process.stderr.count("relaminarised") == 1
    assert result.summary["verdict"] == "laminar"
    assert not (result.directory / "statistics.h5").exists()


def test_lasting_fluctuations_are_turbulent_and_heating_is_transient(run):
    stirred = {"scheme.flux": "central", "time.steps": 100, "output.every_steps": 0}
    assert run(noisy_case((8, 8, 8)), stirred).summary["verdict"] == "turbulent"
    driven = stirred | {"forcing.force": "0.01,0,0"}
    assert run(noisy_case((8, 8, 8)), driven).summary["verdict"] == "transient"


@pytest.mark.parametrize("first_steps", [3, 40, 41])
def test_resume_keeps_every_bit(run, device, first_steps):
    settings = AVERAGED | {"time.steps": 180, "output.interval": 0}
    resumed = run(CHANNEL, settings | {"time.steps": first_steps}, device=device)
    run(CHANNEL, settings, device=device, flags=["--resume"], into=resumed.directory)
    assert_same_statistics(resumed, run(CHANNEL, settings, device=device))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_resume_after_a_signal(run, stop):
    settings = AVERAGED | {"output.checkpoint_minutes": 1e-3, "output.interval": 2}
    with run.background(CHANNEL, settings | {"time.end": 1e5}) as stopped:
        stopped.wait_for("checkpoint_previous.h5")
        stopped.process.send_signal(stop)
        stopped.process.wait()
    settings["time.end"] = 2 * len(stopped.snapshots) + 2
    run(CHANNEL, settings, flags=["--resume"], into=stopped.directory)
    assert_same_statistics(stopped, run(CHANNEL, settings))


@pytest.mark.parametrize(
    "settings", [{}, AVERAGED | {"statistics.start": 0.5}, AVERAGED | {"statistics.every_steps": 3}]
)
def test_resume_refuses_to_mix_samples(run, settings):
    first = run(CHANNEL, AVERAGED)
    settings = settings | {"time.end": 2}
    refused = run(CHANNEL, settings, flags=["--resume"], into=first.directory, expect=2)
    assert "statistics.start = 0.3 and statistics.every_steps = 2" in refused.process.stderr


@pytest.mark.parametrize("before", [{}, AVERAGED, {"statistics.start": 5}])
def test_resume_may_begin_the_averages_later(run, before):
    first = run(CHANNEL, before)
    later = {"statistics.start": 1.2, "statistics.every_steps": 3, "time.end": 2}
    run(CHANNEL, later, flags=["--resume"], into=first.directory)
    assert_same_statistics(first, run(CHANNEL, later))


def test_resume_keeps_the_averages_if_no_others_would_begin(run):
    first = run(CHANNEL, AVERAGED)
    before, settings = contents(first.directory), {"statistics.start": 12, "time.end": 2}
    refused = run(CHANNEL, settings, flags=["--resume"], into=first.directory, expect=2)
    assert "would end the averages" in refused.process.stderr
    assert contents(first.directory) == before


def test_each_set_of_earlier_averages_is_kept_until_overwritten(run):
    result, earlier = run(CHANNEL, AVERAGED), []
    for end in (2, 3):
        earlier.append(read(result))
        later = {"statistics.start": end - 0.8, "time.end": end}
        run(CHANNEL, later, flags=["--resume"], into=result.directory)
    for index, old in enumerate(earlier):
        np.testing.assert_equal(read(result, f"statistics_previous_{index:06}.h5"), old)
    run(CHANNEL, flags=["--overwrite"], into=result.directory)
    assert not list(result.directory.glob("statistics*"))


def test_file_opens_in_xarray(run):
    xarray = pytest.importorskip("xarray")
    with xarray.open_dataset(run(CHANNEL, AVERAGED).directory / "statistics.h5") as data:
        assert data.u_error.dims == data.u_van_driest.dims == ("z",)
        assert data.attrs["re_tau"] > 0
        mean = data.rho.weighted(data.dz).mean()
        assert float(mean) == pytest.approx(data.attrs["bulk_density"], rel=1e-13)


def test_shipped_channel_may_end_before_its_averages(run):
    result = run(CONFIGS / "channel.cfg", {"time.steps": 1})
    assert "no averages" in result.process.stdout
    assert result.summary["verdict"] == "transient"


def test_only_the_log_crosses_between_outputs(run, device):
    def bytes_to_host(steps):
        settings = {"time.steps": steps, "output.interval": 0, "statistics.every_steps": 1}
        settings["output.history_steps"] = 10**6
        return run(CHANNEL, settings, device=device).summary["bytes_to_host"]

    assert bytes_to_host(400) - bytes_to_host(10) < 390 * 500


@pytest.mark.gpu
def test_gpu_agrees_with_cpu(run):
    ours, theirs = (read(run(CHANNEL, AVERAGED, device=device)) for device in ("gpu", "cpu"))
    assert ours.pop("verdict") == theirs.pop("verdict")
    del ours["cfdsim_version"]
    for name, values in ours.items():
        np.testing.assert_allclose(values, theirs[name], rtol=1e-8, atol=1e-11, err_msg=name)


@pytest.mark.gpu
@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="no compute-sanitizer")
def test_gpu_sampling_is_clean_under_compute_sanitizer(run):
    settings = {"output.probes": "1,1,0", "output.slices.x": 3, "output.slices.every_steps": 3}
    prefix = ["compute-sanitizer", "--error-exitcode", "9"]
    run(noisy_case((37, 19, 5)), settings, device="gpu", prefix=prefix)
