"""plot.py's options, checked on the numbers that it saves and on the figures before they are."""

import csv

import matplotlib
import numpy as np
import pytest
from PIL import Image

import plot
from body_cases import BOX as SQUARE
from body_cases import DISC, bodies
from harness import CONFIGS, Runner
from plotting.style import band, panels
from run_files import RunDirectory

CHANNEL = """
grid = { nx = 8; ny = 6; nz = 10; lx = 4; ly = 3; lz = 2; origin = [0, 0, -1]; stretch_z = 1; };
time = { steps = 4; }; gas = { viscosity = 0.01; };
boundary = { z = { type = "wall"; temperature = 1; }; };
initial = { rho = "2 + 0.1*x + 0.2*y + 0.3*z"; p = 2; u = "(1 - z^2)*(0.3 + 0.1*z + 0.1*noise(1))";
            v = "0.05*noise(2)"; w = "0.05*noise(3)*(1 - z^2)"; };
statistics = { start = 0; every_steps = 1; spectra = true; spectra_steps = 1;
               budgets = true; budget_steps = 1; };
scalars = ( { name = "dye"; initial = "z^2 + 0.1*noise(4)"; } );
output = { every_steps = 2; history_steps = 1; };
"""


@pytest.fixture(scope="module")
def channel(tmp_path_factory):
    return RunDirectory(Runner(tmp_path_factory.mktemp("channel"))(CHANNEL).directory)


class Plotter:
    """Runs the script, and keeps its figures in place of saving them."""

    def __init__(self, folder):
        self.folder, self.figures = folder, {}

    def __call__(self, figure, *arguments):
        words = [
            word
            for text in arguments
            for word in (text.split() if isinstance(text, str) else [text])
        ]
        command = [*words, "--figure", figure, "--csv", "--output", self.folder]
        assert plot.main(list(map(str, command))) == 0
        with (self.folder / f"{figure}_data.csv").open() as file:
            names, *rows = csv.reader(file)
        columns = zip(names, zip(*rows, strict=True), strict=True)
        return {
            name: np.array([cell for cell in cells if cell], str if name == "run" else float)
            for name, cells in columns
        }


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    plotter = Plotter(tmp_path)
    monkeypatch.setattr(plot, "save", lambda it, path, _: plotter.figures.update({path.stem: it}))
    return plotter


def first_density(table):
    return 2 + 0.1 * table.get("x", 1.25) + 0.2 * table.get("y", 0.75) + 0.3 * table["z"]


def test_a_window_of_a_plane_at_a_time(channel, drawn):
    table = drawn(
        "fields_y", channel.path, "--plane y=0.6 --window x=1:3,z=:0 --field rho --time 0"
    )
    assert list(table) == ["time", "x", "z", "rho"] and not table["time"].any()
    assert (set(table["x"]), len(set(table["z"]))) == ({1.25, 1.75, 2.25, 2.75}, 5)
    assert table["rho"] == pytest.approx(first_density(table))
    (axes,) = drawn.figures["fields_y"].axes
    assert (axes.get_xlim(), axes.get_ylim()) == ((1, 3), (-1, 0))
    assert axes.bbox.height / axes.bbox.width == pytest.approx(0.5)


def test_two_positions_make_a_line(channel, drawn):
    table = drawn(
        "fields_xy", channel.path, "--plane x=1.2,y=0.6 --field rho --time 0 --window z=0:"
    )
    assert table["rho"] == pytest.approx(first_density(table)) and len(table["z"]) == 5


def test_limits_colours_scales_and_contours(channel, drawn):
    fields = "--field u --field w --field rho --time 0 --limits -1:2 --limits rho=0.1:10 --log rho"
    drawn("fields_z", channel.path, fields, "--cmap u=magma --contours rho=2.3,2.5,9")
    u, w, rho = drawn.figures["fields_z"].axes
    assert (u.images[0].get_clim(), u.images[0].cmap.name) == ((-1, 2), "magma")
    assert w.images[0].to_rgba(0.0) == pytest.approx((0.97, 0.97, 0.97, 1), abs=0.02)
    assert rho.images[0].norm(1) == pytest.approx(0.5) and not u.collections
    z = channel.last.centres["z"][5]
    paths = [path.vertices for lines in rho.collections for path in lines.get_paths()]
    levels = [first_density({"x": xy[:, 0], "y": xy[:, 1], "z": z}) for xy in paths]
    assert set(np.concatenate(levels).round(9)) == {2.3, 2.5}


def test_a_smooth_map_interpolates_between_the_cells(channel, drawn):
    drawn("fields_y", channel.path, "--plane y=0.6 --field rho --time 0 --smooth")
    values = drawn.figures["fields_y"].axes[0].images[0].get_array()
    z, x = ((np.arange(count) + 0.5) / count for count in values.shape)
    last = channel.last.centres["z"][-1]
    exact = first_density(
        {"x": (4 * x).clip(0.25, 3.75), "z": (2 * z - 1).clip(-last, last)[:, None]}
    )
    assert values.shape[1] > 8 and np.allclose(values, exact)


def test_a_smooth_map_has_a_bodys_true_outline(run, drawn):
    drawn("fields", run(SQUARE, bodies(DISC)).directory, "--field p --smooth")
    is_grey = drawn.figures["fields"].axes[0].images[0].get_array().mask
    z, x = ((np.arange(count) + 0.5) / count for count in is_grey.shape)
    depth = 0.07**0.5 - np.hypot(x - 0.51, z[:, None] - 0.48)
    assert (is_grey == (depth > 0))[np.abs(depth) > 0.1 / 20].all()


def test_schlieren_comes_from_the_density_of_the_gas(channel, run, drawn):
    table = drawn("fields_z", channel.path, "--schlieren --time 0 --plane z=-1")
    assert table["schlieren"] == pytest.approx(0.14**0.5)
    result = run(SQUARE, bodies(DISC) | {"initial.rho": "1 + 3*x + 4*z"})
    values, solid = (
        drawn("fields", result.directory, "--schlieren")["schlieren"],
        result.snapshot()["solid"],
    )
    np.testing.assert_allclose(values, np.where(solid.ravel(), np.nan, 5))


def test_a_background_is_subtracted_where_it_helps_or_on_request(run, drawn):
    layers = run(CONFIGS / "rayleigh_taylor.cfg", {"constants.cells": 16, "time.steps": 5})
    air = run(CONFIGS / "warm_bubble.cfg", {"constants.spacing": 500, "time.steps": 0})
    rho = layers.snapshot()["rho"].ravel()
    assert (drawn("fields", layers.directory, "--field rho")["rho"] == rho).all()
    change = drawn("fields", layers.directory, "--field rho --background subtract")["rho_departure"]
    assert change == pytest.approx(rho - layers.snapshot(0)["rho"].ravel())
    assert {"T_departure", "theta"} < set(drawn("fields", air.directory, "--field T --field theta"))
    assert "T" in drawn("fields", air.directory, "--field T --background keep")


def test_a_channel_is_folded_with_the_signs_of_its_mirror_image(channel, drawn):
    table, whole = (
        drawn("profiles", channel.path, "--fold --panel u --panel uw"),
        channel.statistics.profiles,
    )
    assert (table["z"] == whole["z"][:5]).all()
    for name, sign in {"u": 1, "uw": -1, "uw_error": 1}.items():
        assert table[name] == pytest.approx((whole[name] + sign * whole[name][::-1])[:5] / 2)
    folded = drawn("wall_units", channel.path, "--fold --panel stresses")["uu_plus"]
    halves = drawn("wall_units", channel.path, "--panel stresses")
    assert folded == pytest.approx(
        (halves["uu_plus (lower)"] + halves["uu_plus (upper)"]) / 2, rel=0.15
    )


def test_a_scalars_flux_through_the_middle_changes_sign_in_the_fold(channel, drawn):
    table, whole = drawn("scalars", channel.path, "--fold"), channel.statistics.profiles
    for name, sign in {"dye": 1, "dye_flux_z": -1, "dye_diffusive_flux_z": -1}.items():
        assert table[name] == pytest.approx((whole[name] + sign * whole[name][::-1])[:5] / 2)


def test_a_scalar_in_one_half_of_the_channel_stays_whole(run, drawn):
    result = run(CHANNEL, {"scalars.1.initial": "z < 0", "time.steps": 2})
    assert len(drawn("scalars", result.directory, "--fold")["dye"]) == 10


def test_several_runs_share_panels_and_scales(channel, run, drawn):
    other = run(CHANNEL, {"grid.nz": 6, "initial.rho": 4, "time.steps": 2})
    both = channel.path, other.directory, '--label $a,"b --label _c'
    table = drawn("history", *both, "--panel mass")
    assert (table['mass ($a,"b)'] == channel.history["mass"]).all()
    assert (table["time (_c)"] == other.history["time"]).all()
    assert [text.get_text() for text in drawn.figures["history"].legends[0].texts] == [
        '\\$a,"b',
        "c",
    ]
    table = drawn("fields_y", *both, "--field rho --time 0")
    assert table["rho"][table["run"] == "_c"] == pytest.approx([4] * 48)
    limits = [axes.images[0].get_clim() for axes in drawn.figures["fields_y"].axes]
    assert limits == [pytest.approx((table["rho"].min(), 4))] * 2


def test_spectra_and_correlations_at_a_height(channel, drawn):
    stored = channel.spectra.profiles
    table = drawn("spectra", channel.path, "--plane z=-1")
    assert (table["ky"] == stored["ky"][1:]).all()
    assert (table[f"E_ww_y (z = {stored['z'][0]:.4g})"] == stored["E_ww_y"][0, 1:]).all()
    table = drawn("correlations", channel.path, "--plane z=-1 --fold --field p --panel R_x")
    assert list(table.values())[1] == pytest.approx(stored["R_pp_x"][[0, -1]].mean(0))


def test_budgets_are_in_wall_units(channel, drawn):
    table, scalars = drawn("budgets", channel.path), channel.statistics.scalars
    exact = channel.budgets.profiles["dissipation"] * scalars["mu_wall"] / scalars["tau_wall"] ** 2
    assert table["dissipation (upper)"] == pytest.approx(exact[:4:-1])


def test_a_periodic_box_has_a_shell_spectrum_and_a_budget(run, drawn):
    settings = {"constants.n": 8, "time.steps": 2, "statistics.average": "xyz"}
    settings |= {"statistics.spectra": "true", "statistics.budgets": "true"}
    box = RunDirectory(run(CONFIGS / "taylor_green.cfg", settings).directory)
    table = drawn("spectra_shell", box.path)
    assert table["E"][table["k"] == 2] == pytest.approx(1 / 8, rel=0.01)
    assert (drawn("budgets", box.path)["dissipation"] < 0).all()


@pytest.mark.parametrize(
    ("figure", "size", "mm"), [("fields_y", "column", 85), ("history", "120", 120)]
)
def test_a_journals_figure_has_exactly_its_width(channel, tmp_path, figure, size, mm):
    options = (
        f"--figure {figure} --panel {'u' if 'fields' in figure else 'dt'} --size {size} --dpi 127"
    )
    assert plot.main([str(channel.path), *options.split(), "--output", str(tmp_path)]) == 0
    pixels = np.array(Image.open(tmp_path / f"{figure}.png"))
    assert pixels.shape[1] == pytest.approx(5 * mm, abs=1) and (pixels[:, [0, -1]] == 255).all()
    assert matplotlib.rcParams["font.size"] == 12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--window x=3:1", "does not rise"),
        ("--window 0:1", "names no axis"),
        ("--window x=9:10", "outside the grid"),
        ("--figure profiles --window x=0:1", "no axis x, only z"),
        ("--plane z=2", "z = 2 lies outside"),
        ("--plane q=0", "neither a plane"),
        ("--figure history --limits q=0:1", "no panel q"),
        ("--figure fields_x --field rho --limits 9:", "leave nothing of rho"),
        ("--figure history --panel dt --limits dt=9:", "leave nothing of dt"),
        ("--cmap nothing", "no colour map"),
        ("--contours 1000000", "not a count"),
        ("--size 1e9", "not column, page"),
        ("--figure history --figure other", "no figure other, only budgets"),
        ("--label a --label b", "2 labels"),
    ],
)
def test_bad_options_are_named(channel, tmp_path, capsys, options, message):
    try:
        code = plot.main([str(channel.path), *options.split(), "--output", str(tmp_path)])
    except SystemExit as stop:
        code = stop.code
    assert (code, list(tmp_path.iterdir())) == (2, []) and message in capsys.readouterr().err


def test_unequal_walls_are_not_folded(run, capsys):
    result = run(CONFIGS / "couette.cfg", {"time.steps": 0, "statistics.start": 0})
    assert plot.main([str(result.directory), "--fold"]) == 2
    assert "two equal walls" in capsys.readouterr().err


def test_a_band_on_a_log_scale_stays_above_zero():
    _, (axes,) = panels(1)
    axes.set_yscale("log")
    band(axes, np.array([1.0, 2.0]), np.array([3.0, 3.0]), np.array([1.5, 1.5]))
    heights = axes.collections[0].get_paths()[0].vertices[:, 1]
    assert [heights.min(), heights.max()] == pytest.approx([3 / np.e, 3 * np.e])
