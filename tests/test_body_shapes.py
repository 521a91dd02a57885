"""From formulas and files to solid cells, and what is said of bad ones."""

import re

import numpy as np
import pytest

from body_cases import BOX, CUBE, DISC, bodies, files_of, plane
from harness import CONFIGS
from surfaces import binary_stl, brick, sphere, text_stl

BALL = 0.3 * sphere(3) + [0.51, 0.48, 0.53]
RANDOM = np.random.default_rng(1)
SOME = RANDOM.random(len(BALL)) < 0.4


@pytest.fixture
def from_file(run, tmp_path):
    def load(content, settings=None, name="body.stl", **options):
        (tmp_path / name).write_bytes(content)
        body = {"bodies.1.file": tmp_path / name, "bodies.1.type": "slip"}
        return run(BOX, body | (CUBE if name.endswith("stl") else {}) | (settings or {}), **options)

    return load


def volume(result):
    return float(re.search(r"volume (\S+),", result.process.stdout)[1])


def assert_same_body(result, reference, tolerance=1e-6):
    assert (result.snapshot()["solid"] == reference.snapshot()["solid"]).all()
    areas = [files_of(each).surface["area"].sum() for each in (result, reference)]
    assert areas[0] == pytest.approx(areas[1], rel=tolerance)


SPOILT = {
    "solid header": binary_stl(BALL, b"solid exported"),
    "no count": binary_stl(BALL)[:80] + bytes(4) + binary_stl(BALL)[84:],
    "two solids": text_stl(BALL[:100], BALL[100:]),
    "windows": b"\xef\xbb\xbf" + text_stl(BALL).upper().replace(b"\n", b"\r\n"),
    "inside out": binary_stl(BALL[:, ::-1]),
    "flipped": binary_stl(np.where(SOME[:, None, None], BALL[:, ::-1], BALL)),
    "repeated": binary_stl(np.concatenate([BALL, BALL[SOME], BALL[:50, ::-1]])),
    "degenerate": binary_stl(np.concatenate([BALL, BALL[:, [0, 0, 1]]])),
    "loose and flipped": binary_stl(
        np.where(SOME[:, None, None], BALL[:, ::-1], BALL) + RANDOM.normal(0, 1e-7, BALL.shape)
    ),
    "padded": binary_stl(BALL) + bytes(300),
    "holes": binary_stl(np.delete(BALL, [7, 200, 411], axis=0)),
}


@pytest.mark.parametrize("kind", SPOILT)
def test_a_spoilt_file_gives_the_clean_ones_body(from_file, kind):
    tolerance = 3e-3 if kind == "holes" else 1e-5
    assert_same_body(from_file(SPOILT[kind]), from_file(binary_stl(BALL)), tolerance)


@pytest.mark.parametrize("flat", [{}, {"grid.ny": 1}], ids=["3-D", "2-D"])
def test_cracks_in_the_grids_planes_are_closed(from_file, flat):
    ball = 0.28 * sphere(3) + 0.5
    apart = 1e-4 * np.sign(ball.mean(axis=1, keepdims=True) - 0.5)
    assert_same_body(*(from_file(binary_stl(each), flat) for each in (ball + apart, ball)), 2e-3)


def test_a_tangle_of_triangles_is_refused(from_file):
    tangle = binary_stl(np.random.default_rng(2).random((40000, 3, 3)))
    assert "more than 1000 times" in from_file(tangle, expect=2).process.stderr


def test_a_cavity_in_the_smaller_of_two_solids_stays_gas(from_file):
    twelfths = [([1, 1, 1], [5, 11, 11]), ([7, 1, 1], [11, 7, 7]), ([8, 2, 2], [10, 6, 6])]
    large, small, hole = (brick(np.divide(a, 12), np.divide(b, 12)) for a, b in twelfths)
    result = from_file(binary_stl(np.concatenate([large, small, hole[:, ::-1]])))
    assert result.snapshot()["solid"].sum() == 400 + 144 - 32


DIAMOND = "1 0\n0.5 0.25\n0 0\n0.5 -0.25\n1 0\n"


@pytest.mark.parametrize(
    ("text", "area"),
    [
        (f"wing\n-2 3 -2 2\n{DIAMOND}999.0 999.0\n1 1\n0.5 1.25\n0 1\n1 1\n", 0.375),
        (f"Name,wing\nX(mm),Y(mm)\n{DIAMOND},\nCamber line,\n0,0\n0.5,0.4\n1,0\n", 0.25),
        (f"wing\n{DIAMOND}From a catalogue of 1945\n", 0.25),
    ],
    ids=["two elements", "camber line", "footer"],
)
def test_what_else_an_aerofoils_file_may_hold(from_file, text, area):
    place = {"bodies.1.scale": 0.4, "bodies.1.translate": [0.3, 0, 0.3]}
    result = from_file(text.encode(), place, name="wing.dat")
    assert volume(result) == pytest.approx(0.4**2 * area, rel=1e-4)


def test_a_gap_without_a_cells_centre_is_no_gas(run):
    message = run(BOX, bodies("0.02 - abs(z - 0.5)", "x + 9") | {"grid.nx": 40}, expect=2)
    assert "no gas at any cell's centre" in message.process.stderr


def test_a_grid_that_is_too_large_is_refused_before_it_is_cut(run):
    huge = CUBE | {f"grid.n{axis}": 8000 for axis in "xyz"} | bodies(DISC)
    assert "too little" in run(BOX, huge, expect=5, timeout=30).process.stderr
    assert "at most" in run(BOX, huge, flags=["--check"], expect=2, timeout=30).process.stderr


def test_a_file_gives_the_formulas_body_after_scaling_turning_and_moving(run, from_file):
    place = {"scale": 0.001, "rotate": [90, 0, 90], "translate": [0.5, 0.45, 0.52]}
    settings = {f"bodies.1.{key}": value for key, value in place.items()}
    result = from_file(binary_stl(sphere(5) * [400, 300, 200] + [30, 0, 0]), settings)
    shape = "((x - 0.5)/0.2)^2 + ((y - 0.48)/0.4)^2 + ((z - 0.52)/0.3)^2 - 1"
    assert_same_body(result, run(BOX, CUBE | bodies(shape)), 2e-3)


@pytest.mark.parametrize("start", [0.5, 1 / 3], ids=["touching", "overlapping"])
def test_solids_in_one_file_are_joined(from_file, start):
    solids = brick([0.25] * 3, [0.5, 0.75, 0.75]), brick([start, 0.25, 0.25], [0.75] * 3)
    result = from_file(text_stl(*solids))
    assert volume(result) == 0.125 and result.snapshot()["solid"].sum() == 6**3


def test_a_cavity_stays_gas(from_file):
    hollow = [brick([-1] * 3, [2] * 3), BALL[:, ::-1]]
    solid = from_file(binary_stl(np.concatenate(hollow))).snapshot()["solid"]
    assert (solid == 1 - from_file(binary_stl(BALL)).snapshot()["solid"]).all()


def test_a_body_comes_in_at_the_other_periodic_end(run, from_file):
    moved = from_file(binary_stl(BALL), {"bodies.1.translate": [0.5, -0.5, 0]}).snapshot()["solid"]
    assert (moved == np.roll(from_file(binary_stl(BALL)).snapshot()["solid"], 6, (1, 2))).all()
    assert volume(run(BOX, bodies("x^2 + z^2 - 0.09"))) == pytest.approx(np.pi * 0.09, rel=0.01)
    assert volume(run(BOX, bodies("z - 0.23"))) == pytest.approx(0.23)


@pytest.mark.parametrize(
    "shape",
    [
        DISC,
        f"{DISC} < 0 ? -1 : 0",
        "tanh(50*(hypot(x - 0.51, z - 0.48) - sqrt(0.07)))^3",
        "-sqrt(0.07 - (x - 0.51)^2 - (z - 0.48)^2)",
    ],
)
def test_a_shape_need_not_be_a_distance(run, shape):
    result = run(BOX, bodies(shape))
    f, walls = plane(result), files_of(result).surface
    assert (f["solid"] == (np.hypot(f["x"] - 0.51, f["z"] - 0.48) < 0.07**0.5)).all()
    radii = np.hypot(walls["points"][:, 0] - 0.51, walls["points"][:, 2] - 0.48)
    assert radii == pytest.approx(0.07**0.5, abs=1e-9)


def test_both_layouts_of_an_aerofoil_give_its_area_and_incidence(from_file):
    selig = (CONFIGS / "naca0012.dat").read_bytes()
    rows = selig.splitlines()[1:]
    lednicer = b"\r\n".join([b"NACA 0012", b"121.  121.", b"", *rows[120::-1], b"", *rows[120:]])
    settings = {"grid.nx": 100, "grid.nz": 100, "bodies.1.scale": 0.8}
    settings |= {"bodies.1.rotate": [0, 10, 0], "bodies.1.translate": [0.1, 0, 0.5]}
    first, second = (from_file(text, settings, "wing.dat") for text in (selig, lednicer))
    assert_same_body(first, second, 1e-12)
    assert volume(first) == pytest.approx(0.0817 * 0.8**2, rel=0.005)
    points = files_of(first).surface["points"]
    assert points[points[:, 0].argmax(), 2] == pytest.approx(
        0.5 - 0.8 * np.sin(np.pi / 18), abs=0.003
    )


BAD_FILES = {
    "it is truncated": binary_stl(BALL)[:-70],
    "promises 4294967295 triangles": bytes(80) + b"\xff" * 4 + bytes(100),
    "without endsolid": text_stl(BALL)[:5000],
    'line 4 has "nan"': text_stl(BALL * np.nan),
    "not finite": binary_stl(BALL * np.inf),
    "it is empty": b"",
    "it has no triangles": b"solid\nendsolid\n",
    "are degenerate": binary_stl(BALL[:, [0, 0, 1]]),
    "is not closed": binary_stl(BALL[SOME]),
    "where solid should be": b"<html>Not found</html>",
    "it is UTF-16 text": text_stl(BALL).decode().encode("utf-16"),
    "give scale = 0.001": binary_stl(1000 * sphere(2)),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(from_file, cause):
    assert cause in from_file(BAD_FILES[cause], expect=2).process.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"wing\n1 0\n0.5 0.1\n0 0\n", "does not go round"),
        (b"wing\n1 0\n0.5 0.1\n0 O\n", "line 4 is not the two numbers"),
        (b"wing\n30. 30.\n0 0\n0.5 0.1\n1 0\n", "promises 30 and 30 points"),
    ],
)
def test_a_bad_aerofoil_is_refused_with_its_cause(from_file, text, cause):
    assert cause in from_file(text, name="wing.dat", expect=2).process.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{ shape = "x"; }', "bodies is a list of groups"),
        ("( { } )", "bodies.1.shape or bodies.1.file is missing"),
        ('( { shape = "x"; }, 3 )', "bodies.2 is a group"),
        ('( { shape = "x"; file = "a.stl"; } )', "are alternatives"),
        ('( { shap = "x"; } )', "the nearest is bodies.1.shape"),
        ('( { shape = "x"; scale = 2; } )', "counts only where the body has a file"),
        ('( { shape = "x"; type = "slip"; temperature = 1; } )', "where the type is wall"),
        ('( { shape = "x"; name = "a,b"; } )', "heads columns of forces.csv"),
        ('( { shape = "x"; name = "a"; }, { shape = "z"; name = "a"; } )', "two bodies are named"),
        ('( { shape = "noise(1)"; } )', "cannot use noise"),
        ('( { shape = "-1"; } )', "leaves no gas"),
        ('( { file = "absent.stl"; } )', "No such file"),
        ("(" + '{ shape = "x"; },' * 65 + ")", "more than 64 bodies"),
    ],
)
def test_a_bad_body_is_refused_at_its_line(run, text, cause):
    case = f"{BOX} gas = {{ viscosity = 1; }};\nbodies = {text};"
    message = run(case, flags=["--check"], expect=2).process.stderr
    assert cause in message and ".cfg:6" in message


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"bodies.1.type": "wall"}, "needs gas.viscosity"),
        ({"scheme.flux": "characteristic"}, "takes no bodies"),
        ({"time.implicit": "z", "boundary.z": "slip"}, "takes no bodies"),
    ],
)
def test_a_scheme_that_cannot_take_bodies_says_so(run, settings, cause):
    assert cause in run(BOX, bodies(DISC) | settings, expect=2).process.stderr


def test_check_measures_each_body_and_warns(run):
    shapes = DISC, "hypot(x - 5, z) - 1", "max(abs(z - 0.92) - 0.003, abs(x - 0.5) - 0.3)"
    settings = bodies(*shapes, kind="wall") | {"gas.viscosity": 1e-4, "initial.u": 0.5}
    result = run(BOX, settings, flags=["--check"])
    assert volume(result) == pytest.approx(np.pi * 0.07, rel=0.01)
    assert "10.6 x 10.6 cells across" in result.process.stdout
    for warning in ("layer of body1", "body2 lies outside", "body3 is thinner than the cells"):
        assert warning in result.process.stderr
    assert not run(BOX, bodies(DISC), flags=["--check"]).process.stderr


def test_a_resume_notices_another_surface_but_not_another_export(from_file):
    first = from_file(binary_stl(BALL), {"time.steps": 1})
    again = {"settings": {"time.steps": 2}, "flags": ["--resume"], "into": first.directory}
    assert "has changed" in from_file(binary_stl(BALL * 1.01), expect=2, **again).process.stderr
    assert from_file(text_stl(BALL[::-1]), **again).summary["steps"] == 2
