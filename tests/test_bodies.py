"""The flow beside bodies, against exact solutions and the conservation laws."""

import h5py
import numpy as np
import pytest

from body_cases import BOX, CROWD, CUBE, DISC, bodies, files_of, plane
from mpi_cases import assert_same_run, needs_mpi, on

NOISE = {f"initial.{name}": f"1e-6*noise({seed})" for seed, name in enumerate("uvw")}
FALLING = {"forcing.gravity": [0, 0, -1]}
SCHEMES = [
    {},
    {"scheme.flux": "central", "scheme.mixing": 0.5},
    {"scheme.flux": "quadrature", "scheme.reconstruction": "weno"},
    {"scheme.order": 6, "time.cfl": "auto"},
    {"scheme.order": 8, "time.rk_a": [0], "time.rk_b": [1], "time.cfl": 0.2},
]


@pytest.mark.parametrize("precision", ["double", "single"])
def test_gas_at_rest_stays_so_at_the_step_of_whole_cells(run, device, precision):
    settings = {"time.steps": 50, "gas.viscosity": 0.01, "precision": precision, "initial.p": 71.3}
    result = run(BOX, settings | bodies(DISC, kind="wall"), device=device)
    round_off = 1e-14 if precision == "double" else 1e-6
    assert result.history["max_mach"].max() < round_off
    assert result.history["mass"] == pytest.approx(1, abs=1e-6)
    whole_step = run(BOX, settings, device=device).history["dt"]
    assert result.history["dt"] == pytest.approx(whole_step, rel=round_off, abs=0)


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        (DISC, {}),
        (f"-({DISC})", {}),
        ("sin(40*x - 31*z) + sin(17*x + 29*z) + 0.3", {"boundary.z": "slip"}),
        ("abs(z - 0.5) - 0.1245", {}),
        ("abs(z - 0.5) - 0.1255", {"grid.lx": 10}),
        ("-((x - 0.51)^2 + (y - 0.53)^2 + (z - 0.48)^2 - 0.12)", CUBE | {"time.steps": 100}),
    ],
)
def test_undamped_sound_gains_no_energy_at_a_wall(run, shape, settings):
    common = NOISE | bodies(shape) | {"scheme.flux": "central", "time.steps": 800}
    energy = run(BOX, common | settings).history["kinetic_energy"]
    assert energy[-5:].mean() < energy[0] and energy[-1] < 1.1 * energy[len(energy) // 2]


@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_a_closed_box_keeps_its_mass_and_energy(run, device, scheme):
    adiabatic = {"boundary.z_min": "slip", "bodies.1.temperature": "default"}
    history = run(CROWD, adiabatic | scheme, device=device).history
    assert np.ptp(history["mass"]) < 1e-14 and np.ptp(history["energy"]) < 1e-13


def test_loads_are_what_the_gas_loses(run, device):
    settings = bodies(DISC, "max(abs(x - 0.2 - z/9) - 0.001, abs(z - 0.5) - 0.3)", kind="wall")
    settings |= {"gas.viscosity": 0.01, "bodies.1.temperature": 1.2, "output.history_steps": 1}
    settings |= {"initial.u": 0.1, "initial.w": 0.05, "time.steps": 200, "time.dt": 0.002}
    result = run(BOX, settings, device=device)
    forces, gas = files_of(result).forces, 1 - np.pi * 0.07
    for total, load in (("momentum_x", "fx"), ("momentum_z", "fz"), ("energy", "heat")):
        rate = (forces[f"body1_{load}"] + forces[f"body2_{load}"])[10:]
        lost = gas * (result.history[total][10] - result.history[total][-1])
        assert 0.002 * (rate.sum() - rate[[0, -1]].mean()) == pytest.approx(lost, rel=0.01)
    walls = files_of(result).surface
    push = walls["area"][:, None] * (walls["friction"] - walls["p"][:, None] * walls["normal"])
    for body in (1, 2):
        own = walls["body"] == body
        moment = np.cross(walls["centre"][own], push[own]).sum(axis=0)
        expected = [forces[f"body{body}_{kind}{axis}"][-1] for kind in "fm" for axis in "xyz"]
        assert [*push[own].sum(axis=0), *moment] == pytest.approx(expected, abs=1e-12)


def test_bodies_that_touch_each_bear_the_pressure_on_their_own_walls(run):
    squares = (f"max(abs(x - {middle}), abs(z - 0.5)) - 0.15" for middle in (0.35, 0.65))
    forces = files_of(run(BOX, bodies(*squares))).forces
    found = [forces[f"body{body}_f{axis}"][0] for body in (1, 2) for axis in "xz"]
    assert found == pytest.approx([0.3, 0, -0.3, 0], abs=1e-8)


def test_a_closed_gap_is_named_and_a_reference_pressure_takes_it_out(run):
    settings = bodies("hypot(x - 0.5, z - 0.404) - 0.4") | {"boundary.z": "slip"}
    assert "counts as a contact" in run(BOX, settings).process.stderr
    result = run(BOX, settings | {"bodies.1.reference_pressure": 1})
    assert not result.process.stderr
    assert files_of(result).forces["body1_fz"] == pytest.approx(0, abs=1e-14)


def test_bulk_and_wall_figures_leave_the_inside_out(run):
    """The floor under the body slides past the gas that is frozen there."""
    settings = bodies("z - 0.23", kind="wall") | {"gas.viscosity": 0.01, "time.steps": 2}
    settings |= {"boundary.z": "wall", "boundary.z_min.velocity": [1, 0, 0], "time.dt": 1e-9}
    settings |= {"initial.u": "0.1*(z < 0.8)", "initial.rho": "z < 0.2 ? 5 : 2"}
    result = run(BOX, settings | {"statistics.start": 0, "statistics.every_steps": 1})
    with h5py.File(result.directory / "statistics.h5") as file:
        assert file.attrs["bulk_density"] == pytest.approx(2)
        assert file.attrs["bulk_velocity"] == pytest.approx(0.1 * 0.57 / 0.77, rel=2e-3)
        assert file.attrs["tau_wall"] == pytest.approx(0, abs=1e-8)


def test_buoyancy_is_the_displaced_weight(run):
    settings = bodies(DISC) | {"boundary.z": "slip", "forcing.gravity": [0, 0, -0.1]}
    settings |= {"initial.rho": "exp(-0.1*z)", "initial.p": "exp(-0.1*z)", "time.steps": 300}
    result = run(BOX, settings)
    weight = 0.1 * np.exp(-0.048) * np.pi * 0.07
    assert files_of(result).forces["body1_fz"] == pytest.approx(weight, rel=0.01)
    assert result.history["max_mach"].max() < 1e-7


@pytest.mark.parametrize("scheme", SCHEMES[:4], ids=str)
def test_an_atmosphere_stays_at_rest_over_a_hill(run, device, scheme):
    settings = (
        bodies("z - 0.4*exp(-30*(x - 0.4)^2) + 0.05", "hypot(x - 0.9, z - 0.7) - 0.13") | scheme
    )
    settings |= {"boundary.z": "slip", "forcing.gravity": [0, 0, -0.7], "time.steps": 100}
    settings |= {
        "initial.rho": "(1 - 0.2*z)^2.5",
        "initial.p": "(1 - 0.2*z)^3.5",
        "scheme.mixing": 0,
    }
    history = run(BOX, settings, device=device).history
    assert history["max_mach"].max() < 1e-6 and np.ptp(history["mass"]) < 1e-14


def test_conduction_between_cylinders_is_of_second_order(run):
    radius = "hypot(x - 0.503, z - 0.507)"
    exact = f"1.1 - 0.1*log(max({radius}, 0.01)/0.15)/log(3)"
    settings = bodies(f"{radius} - 0.15", f"0.45 - {radius}", kind="wall")
    settings |= {"bodies.1.temperature": 1.1, "bodies.2.temperature": 1, "gas.viscosity": 0.02}
    settings |= {"initial.rho": f"1/({exact})", "time.end": 1}
    errors = []
    for n in (20, 40):
        result = run(BOX, settings | {"grid.nx": n, "grid.nz": n})
        f = plane(result)
        miss = (
            f["T"] - 1.1 + 0.1 * np.log(np.hypot(f["x"] - 0.503, f["z"] - 0.507) / 0.15) / np.log(3)
        )
        errors.append(np.sqrt(np.mean(miss[f["solid"] == 0] ** 2)))
    assert errors[1] < 3e-4 and errors[0] > 3.3 * errors[1]
    heat = 2 * np.pi * (0.02 * 3.5 / 0.7) * 0.1 / np.log(3)
    forces = files_of(result).forces
    assert (forces["body1_heat"][-1], forces["body2_heat"][-1]) == pytest.approx(
        (-heat, heat), 0.005
    )


def test_a_slanted_channel_has_poiseuilles_profile_at_its_flow_rate(run):
    across = "remainder(z - x/2 - 0.013, 1)"
    settings = bodies(f"0.09 - 0.8*{across}^2", kind="wall") | {"gas.viscosity": 0.03}
    settings |= {"grid.nx": 40, "grid.lx": 2, "time.end": 6, "bodies.1.temperature": 1}
    result = run(BOX, settings | {"forcing.bulk_velocity": 0.02, "forcing.per": "volume"})
    f = plane(result)
    exact = 0.03 * (1 - 0.8 * ((f["z"] - f["x"] / 2 - 0.013 + 0.5) % 1 - 0.5) ** 2 / 0.09)
    gas = f["solid"] == 0
    assert np.abs(f["u"] - exact)[gas].max() < 3e-4 > np.abs(f["w"] - exact / 2)[gas].max()
    assert not f["u"][~gas].any()
    assert result.history["momentum_x"][-1] == pytest.approx(0.02, rel=1e-5)


def test_a_stream_slips_along_a_slanted_wall_untouched(run):
    settings = bodies("abs(remainder(z - x/2 - 0.013, 1)) - 0.2") | {"grid.nx": 40, "grid.lx": 2}
    settings |= {"initial.u": 2, "initial.w": 1, "gas.viscosity": 0.01, "time.steps": 30}
    history = run(BOX, settings).history
    assert history["enstrophy"].max() < 1e-14 and not history["upwind_fraction"].any()
    assert history["min_p"] == pytest.approx(1, abs=1e-7)


def test_a_sheet_thinner_than_the_cells_does_not_leak(run):
    radius = "hypot(x - 0.51, z - 0.48)"
    inside = f"({radius} < 0.3)"
    settings = {"initial.p": f"1 + 99*{inside}", "initial.u": f"5*{inside}", "time.steps": 100}
    f = plane(run(BOX, settings | bodies(f"abs({radius} - 0.3) - 1e-4")))
    outside = np.hypot(f["x"] - 0.51, f["z"] - 0.48) > 0.3
    assert not f["solid"].any() and np.abs(f["p"][outside] - 1).max() < 1e-12


@pytest.mark.parametrize("mach", [0.3, 25])
def test_a_sudden_start_survives_a_sharp_edge_and_a_narrow_gap(run, device, mach):
    blade = "max(abs(z - 0.3 - x/7) - 0.2*(0.8 - x), 0.3 - x)"
    settings = bodies(blade, "hypot(x - 0.35, z - 0.61) - 0.15") | {"time.steps": 150}
    history = run(BOX, settings | {"initial.u": mach * 1.4**0.5}, device=device).history
    assert history["min_p"].min() > 0 and np.ptp(history["mass"]) < 1e-3


@pytest.mark.parametrize("axis", "xyz")
def test_a_shock_reflects_from_a_wall_between_two_cells(run, axis):
    """At Mach 2 the pressure behind it is 4.5, and 15 once it has come back."""
    case = f"""
        grid = {{ n{axis} = 100; l{axis} = 1; }}; time = {{ end = 0.3; }};
        boundary = {{ {axis} = "outflow"; }};
        bodies = ({{ shape = "0.9037 - {axis}"; type = "slip"; }});
        initial = {{ rho = "{axis} < 0.5 ? 1.4*8/3 : 1.4"; p = "{axis} < 0.5 ? 4.5 : 1";
                    {"uvw"["xyz".index(axis)]} = "{axis} < 0.5 ? 1.25 : 0"; }};
    """
    force = files_of(run(case, {"output.history_steps": 1})).forces[f"body1_f{axis}"]
    assert force[-25:].mean() == pytest.approx(15, rel=0.005)


def test_averages_and_the_step_leave_the_inside_out(run):
    hot = {"initial.rho": f"{DISC} < 0 ? 0.001 : 1", "time.steps": 20, "statistics.every_steps": 1}
    result = run(BOX, hot | bodies(DISC))
    assert result.history["dt"][-1] == run(BOX, {"time.steps": 20}).history["dt"][-1]
    assert result.history["min_rho"] == pytest.approx(1) == result.history["mass"]
    assert files_of(result).statistics.profiles["rho"] == pytest.approx(1)


def test_initial_values_need_not_hold_inside_a_body(run, device):
    """Each formula is as tame as its twin in the gas, and wild in the disc."""
    depth = f"1e3*max(0, -({DISC}))"
    tame = {"initial.u": "0.1*z", "initial.p": "1 + 0.1*x", "scalars.1.initial": "x"}
    wild = {
        "initial.u": f"0.1*z + 1e3*{depth}",
        "initial.p": f"1 + 0.1*x - {depth}",
        "scalars.1.initial": f"x + 0*sqrt(1 - {depth})",
    }
    common = bodies(DISC) | {"time.steps": 10, "scalars.1.name": "dye"}
    expected, found = (run(BOX, common | each, device=device).snapshot() for each in (tame, wild))
    is_gas = found["solid"] == 0
    for name in ("u", "p", "dye"):
        assert found[name][is_gas] == pytest.approx(expected[name][is_gas], abs=1e-13)
    assert (found["p"] > 0).all() and np.isfinite(found["dye"]).all()


def test_quantiles_leave_the_inside_out(run, device):
    settings = bodies(DISC, "z - 0.1") | {"statistics.quantiles": [0, 0.3, 1]}
    last = run(BOX, settings | {"initial.p": "1 + x^2"}, device=device).snapshot()
    assert np.isnan(last["p_quantiles"][:2]).all()
    for k in range(2, 20):
        gas = last["p"][k][last["solid"][k] == 0]
        assert (last["p_quantiles"][k] == np.quantile(gas, [0, 0.3, 1])).all()


def test_a_resumed_run_has_the_same_bits(run, device):
    whole = run(CROWD, device=device)
    part = run(CROWD, {"time.steps": 3}, device=device)
    rest = run(CROWD, device=device, flags=["--resume"], into=part.directory)
    assert all((rest.snapshot()[name] == values).all() for name, values in whole.snapshot().items())
    for name in ("forces.csv", "history.csv"):
        assert (rest.directory / name).read_text() == (whole.directory / name).read_text()
    assert (files_of(rest).surface["p"] == files_of(whole).surface["p"]).all()
    again = run(whole.directory / "case.cfg", device=device)
    assert (again.snapshot()["rho"] == whole.snapshot()["rho"]).all()


@needs_mpi
@pytest.mark.parametrize(("ranks", "scheme"), [(4, FALLING), (3, SCHEMES[3])], ids=str)
def test_any_number_of_ranks_gives_the_same_bits(run, device, ranks, scheme):
    shared, alone = (run(CROWD, scheme, device=device, **how) for how in (on(ranks), {}))
    assert_same_run(shared, alone)
    assert sorted(files_of(shared).surface["p"]) == sorted(files_of(alone).surface["p"])


@pytest.mark.gpu
@pytest.mark.parametrize("scheme", [*SCHEMES, FALLING, {"grid.nx": 64}], ids=str)
def test_the_gpu_agrees_with_the_cpu(run, scheme):
    gpu, cpu = (run(CROWD, scheme, device=device) for device in ("gpu", "cpu"))
    for name, values in cpu.snapshot().items():
        assert gpu.snapshot()[name] == pytest.approx(values, abs=1e-9), name
    for name, values in files_of(cpu).forces.items():
        assert files_of(gpu).forces[name] == pytest.approx(values, abs=1e-11), name
