"""The wave model, against exact solutions and against numpy."""

import shutil

import h5py
import numpy as np
import pytest

from harness import CONFIGS

WIDTHS = {"x": 0.5, "y": 0.7, "z": 0.6}
PERIODIC = ("periodic", "periodic")


def wave_case(axes, *, u, u_t="0", speed="1", time, precision="double"):
    """`axes` maps a name to (cells, length, low end, high end)."""
    grid = " ".join(f"n{a} = {n}; l{a} = {length};" for a, (n, length, *_) in axes.items())
    ends = " ".join(f'{a}_min = "{lo}"; {a}_max = "{hi}";' for a, (*_, lo, hi) in axes.items())
    return f"""
        model = "wave"; precision = "{precision}";
        grid = {{ {grid} }}; boundary = {{ {ends} }}; time = {{ {time} }};
        wave = {{ speed = "{speed}"; }}; initial = {{ u = "{u}"; u_t = "{u_t}"; }};
    """


def noisy_case(axes, precision="double", time="steps = 700; dt = 0.2;"):
    """`axes` maps a name to (cells, low end, high end)."""
    axes = {a: (n, n * WIDTHS[a], *ends) for a, (n, *ends) in axes.items()}
    fields = {"u": "noise(1)", "u_t": "cos(x + y + z)", "speed": "1 + sin(x + 2*y + 3*z)/2"}
    return wave_case(axes, **fields, time=time, precision=precision)


def coordinates(snapshot):
    return np.meshgrid(snapshot["z"], snapshot["y"], snapshot["x"], indexing="ij")[::-1]


def numpy_leapfrog(axes, u, u_t, speed, dt, steps):
    """The textbook form, with three time levels and ghost cells."""

    def acceleration(u):
        total = 0
        for name, (_, low, high) in axes.items():
            line = np.moveaxis(u, "zyx".index(name), 0)
            ghosts = [
                {"periodic": v[-1], "fixed": -v[0], "free": v[0], "absorbing": v[1]}[end][None]
                for v, end in ((line, low), (line[::-1], high))
            ]
            second = np.diff(np.concatenate([ghosts[0], line, ghosts[1]]), 2, axis=0)
            total = total + np.moveaxis(second, 0, "zyx".index(name)) / WIDTHS[name] ** 2
        return speed**2 * total

    loss = np.zeros_like(u)
    for name, (_, *ends) in axes.items():
        for cell, end in zip((0, -1), ends, strict=True):
            np.moveaxis(loss, "zyx".index(name), 0)[cell] += (end == "absorbing") / WIDTHS[name]
    loss *= speed * dt
    old, u = u, u + dt * (1 - loss) * u_t + dt**2 / 2 * acceleration(u)
    for _ in range(steps - 1):
        old, u = u, (2 * u - (1 - loss) * old + dt**2 * acceleration(u)) / (1 + loss)
    return u


def assert_same_field(one, other):
    one, other = one.snapshot(), other.snapshot()
    assert one["time"] == other["time"]
    np.testing.assert_array_equal(one["u"], other["u"])


AWKWARD = [
    ({"x": (2501, *PERIODIC)}, "double"),
    ({"y": (2501, "fixed", "absorbing")}, "double"),
    ({"z": (3001, "absorbing", "free")}, "single"),
    ({"x": (2, "absorbing", "absorbing")}, "double"),
    ({"x": (7, "free", "fixed")}, "single"),
    ({"x": (70, "absorbing", "fixed"), "y": (17, "free", "absorbing")}, "double"),
    ({"y": (2, *PERIODIC), "z": (35, "fixed", "free")}, "single"),
    ({"x": (9, *PERIODIC), "y": (5, "absorbing", "fixed"), "z": (10, *PERIODIC)}, "double"),
    (dict.fromkeys("xyz", (6, "absorbing", "absorbing")), "single"),
]


def describe(value):
    if isinstance(value, dict):
        return "_".join(f"{name}{n}_{low}_{high}" for name, (n, low, high) in value.items())
    return value


@pytest.mark.parametrize("axes", [axes for axes, _ in AWKWARD], ids=describe)
def test_any_grid_matches_numpy(run, axes):
    result = run(noisy_case(axes, time="steps = 150; dt = 0.2;"), {"output.history_steps": 1000})
    first, final = result.snapshot(0), result.snapshot()["u"]
    x, y, z = coordinates(first)
    speed = 1 + np.sin(x + 2 * y + 3 * z) / 2
    expected = numpy_leapfrog(axes, first["u"], np.cos(x + y + z), speed, 0.2, 150)
    np.testing.assert_allclose(final, expected, rtol=0, atol=1e-11)
    last = result.history[-1]
    assert (last["min_u"], last["max_u"]) == (final.min(), final.max())
    assert last["mean_u"] == pytest.approx(final.mean())


def test_a_faster_layer_reflects_a_third_and_transmits_four_thirds(run, device):
    settings = {"grid.nx": 8000} if device == "cpu" else {}
    final = run(CONFIGS / "wave_layers.cfg", settings, device=device).snapshot()
    x = final["x"]

    def ricker(s):
        return (s**2 - 1) * np.exp(-(s**2) / 2)

    exact = np.where(x < 20, (ricker(15 - x) / 3 + ricker(x - 25)), 4 / 3 * ricker((x - 30) / 2))
    assert np.abs(final["u"].ravel() - exact).max() < 2e-4


def test_the_string_follows_dalembert(run, device):
    settings = {"time.dt": 1e-3} if device == "cpu" else {}
    result = run(CONFIGS / "string.cfg", settings, device=device)
    assert result.summary["steps"] == (10_000 if device == "cpu" else 1_000_000)

    def odd_extension(s):
        return sum((-1) ** n * np.exp(-((s - 5 - 10 * n) ** 2)) for n in range(-2, 3))

    for t in range(11):
        snapshot = result.snapshot(t)
        exact = (odd_extension(snapshot["x"] - t) + odd_extension(snapshot["x"] + t)) / 2
        assert snapshot["time"] == t
        assert np.abs(snapshot["u"].ravel() - exact).max() < 5e-6
    # Half the integral of the squared slope of the hump, over the length of the string.
    assert result.history["energy"] == pytest.approx(np.sqrt(np.pi / 2) / 20, rel=1e-5)


@pytest.mark.parametrize("names", ["x", "z", "xy", "yz", "xyz"])
def test_second_order(run, names):
    modes = {
        "x": ("fixed", "free", "sin(pi*x/2)", lambda s: np.sin(np.pi * s / 2), np.pi / 2),
        "y": ("free", "free", "cos(pi*y)", lambda s: np.cos(np.pi * s), np.pi),
        "z": (*PERIODIC, "sin(2*pi*z)", lambda s: np.sin(2 * np.pi * s), 2 * np.pi),
    }
    shape = "*".join(modes[name][2] for name in names)
    omega = 1.5 * np.linalg.norm([modes[name][4] for name in names])
    errors = []
    for n in (16, 32):
        axes = {name: (n, 1, *modes[name][:2]) for name in names}
        # The end is no multiple of the step, so the last one is short.
        case = wave_case(axes, u=shape, u_t=f"2*{shape}", speed=1.5, time="end = 0.83; cfl = 0.6;")
        final = run(case).snapshot()
        exact = np.cos(0.83 * omega) + 2 / omega * np.sin(0.83 * omega)
        for name, values in zip("xyz", coordinates(final), strict=True):
            exact = exact * (modes[name][3](values) if name in names else 1)
        errors.append(np.sqrt(np.mean((final["u"] - exact) ** 2)))
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.1)


def test_absorbing_ends_reflect_only_to_second_order(run):
    echoes = []
    for n in (400, 800):
        axes = {"x": (n, 20, "absorbing", "absorbing")}
        result = run(wave_case(axes, u="exp(-(x - 10)^2)", speed=2, time="end = 8; cfl = 0.5;"))
        echoes.append(np.abs(result.snapshot()["u"]).max())
    assert echoes[0] < 2e-4
    assert np.log2(echoes[0] / echoes[1]) == pytest.approx(2, abs=0.1)


def test_a_round_pulse_leaves_through_absorbing_sides(run):
    axes = dict.fromkeys("xy", (80, 16, "absorbing", "absorbing"))
    energy = run(wave_case(axes, u="exp(-(x - 8)^2 - (y - 8)^2)", time="end = 20;")).history[
        "energy"
    ]
    assert energy[-1] < 0.01 * energy[0]


@pytest.mark.parametrize("step", ["cfl = 0.95;", "dt = 0.95;"])
def test_many_snapshots_keep_the_energy(run, step):
    """A short step before each snapshot would make the shortest waves grow without bound."""
    case = wave_case({"x": (64, 64, "fixed", "free")}, u="noise(1)", time=f"end = 132; {step}")
    result = run(case, {"output.interval": 3.3, "output.history_steps": 1})
    history = result.history
    assert len(result.snapshots) == 41 and result.snapshot(7)["time"] == 23.1
    assert history["dt"] == pytest.approx(3.3 / 4, rel=1e-12)
    assert history["energy"] == pytest.approx(history["energy"][0], rel=1e-12)


def test_checkpoint_holds_u_t_at_the_time_of_u(run):
    case = wave_case({"x": (200, 6.283185307179586, *PERIODIC)}, u="sin(x)", time="end = 1;")
    result = run(case)
    with h5py.File(result.directory / "checkpoint.h5") as file:
        u_t = file["u_t"][()].ravel()
    assert np.abs(u_t + np.sin(result.snapshot()["x"]) * np.sin(1)).max() < 2e-4


@pytest.mark.parametrize("axes", [AWKWARD[2][0], AWKWARD[5][0]], ids=describe)
def test_bits_do_not_depend_on_how_a_run_is_divided(run, device, axes):
    case = noisy_case(axes, "single")
    straight = run(case, {"output.history_steps": 1000}, device=device)
    env = {"OMP_NUM_THREADS": "3", "CFDSIM_CPU_ISA": "avx2"}
    divided = run(case, {"time.steps": 333, "output.history_steps": 13}, device=device, env=env)
    env = {"CFDSIM_CPU_ISA": "baseline"}
    resumed = run(case, device=device, flags=["--resume"], into=divided.directory, env=env)
    assert_same_field(straight, resumed)


@pytest.mark.parametrize("axes", [AWKWARD[0][0], AWKWARD[5][0]], ids=describe)
def test_divergence_stops_the_run(run, device, axes):
    case = noisy_case(axes, "single", time="steps = 5000; dt = 0.6;")
    result = run(case, {"output.every_steps": 1000}, device=device, expect=3)
    assert result.summary["steps"] <= 100 and len(result.snapshots) == 1
    assert "nan" in result.process.stderr or "inf" in result.process.stderr


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("axes", "precision"), [*AWKWARD, ({"x": (700_001, *PERIODIC)}, "single")], ids=describe
)
def test_gpu_has_the_bits_of_the_cpu(run, axes, precision):
    case, settings = noisy_case(axes, precision), {"output.history_steps": 1000}
    assert_same_field(run(case, settings, device="gpu"), run(case, settings))


@pytest.mark.gpu
@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="needs compute-sanitizer")
@pytest.mark.parametrize(("tool", "index"), [("memcheck", 1), ("racecheck", 1), ("memcheck", 7)])
def test_compute_sanitizer_finds_nothing(run, tool, index):
    prefix = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "99"]
    run(noisy_case(AWKWARD[index][0], time="steps = 45;"), device="gpu", prefix=prefix)
