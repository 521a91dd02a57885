"""cfdsim --bench, at its quick size: what it checks and reports, never how fast it is."""

import json
import re
import subprocess

import pytest

from harness import BINARY, ROOT, cfdsim, environment

QUICK = {"CFDSIM_BENCH_QUICK": "1"}


def bench(*arguments, device="cpu", expect=0, env=QUICK, **options):
    process = cfdsim("--bench", *arguments, "--device", device, env=env, **options)
    assert process.returncode == expect, process.stdout + process.stderr
    return process


def rows_of(process):
    return {row["name"]: row for row in json.loads(process.stdout)["benchmarks"]}


def test_every_benchmark_is_right_and_its_figures_agree(device, tmp_path):
    process = bench("--json", device=device, cwd=tmp_path)
    assert json.loads(process.stdout)["device"] == device
    assert not list(tmp_path.iterdir())
    rows = rows_of(process)
    assert {"copy", "channel", "wave", "string", "characteristic", "sort"} <= set(rows)
    assert ("channel-256" in rows) == (device == "gpu")
    for row in rows.values():
        assert row["status"] == "ok"
        assert row["checks"]
        assert all(check["error"] <= check["tolerance"] for check in row["checks"])
        assert row["gb_per_s"] == pytest.approx(1e-9 * row["bytes"] / row["seconds"], rel=1e-4)
        share = row["gb_per_s"] / rows["copy"]["gb_per_s"]
        assert row["share_of_copy"] == pytest.approx(share, rel=1e-4)

    channel = rows["channel"]
    assert channel["work"] == "36x10x12 double central"
    assert channel["bytes"] == 320 * 36 * 10 * 12
    assert channel["gb_per_s"] * channel["ns_per_cell_step"] == pytest.approx(320, rel=1e-4)
    assert channel["gflop_per_s"] * channel["ns_per_cell_step"] == pytest.approx(2000, rel=1e-4)
    assert ("the CPU" in [check["against"] for check in channel["checks"]]) == (device == "gpu")
    assert rows["quadrature"]["upwind_fraction"] == 1
    assert rows["sort"]["gflop_per_s"] is None


def test_names_choose_rows_and_the_copy_always_runs():
    rows = rows_of(bench("Transpose", "channel-256", "transpose-copy", "--json"))
    assert list(rows) == ["copy", "channel-256", "transpose-copy", "transpose-in-place"]


def test_the_table_has_a_line_for_each_benchmark():
    lines = bench("sort", "string").stdout.splitlines()
    assert re.search(r"time +ns/cell +GB/s +of copy +GFLOP/s +flops +check", lines[2])
    assert [line.split()[0] for line in lines if line.endswith(" ok")] == ["copy", "string", "sort"]


def test_the_cost_of_a_unit_of_time_is_that_of_the_steps_over_their_length():
    rows = rows_of(bench("string", "advection-cube", "--json"))
    for name, time in (("string", 100 * 1e-5), ("advection-cube", 1)):
        assert rows[name]["seconds"] / rows[name]["seconds_per_time"] == pytest.approx(
            time, rel=1e-4
        )
    assert bench("time").stdout.count("one unit of simulated time") == 3


def test_an_unknown_name_lists_the_documented_ones():
    process = bench("copy", "chanel", expect=2)
    assert process.stdout == ""
    assert '"chanel"' in process.stderr
    names = process.stderr.split("The names are:")[1].split()
    assert {"channel", "advection", "transpose"} <= set(names)
    manual = (ROOT / "docs" / "benchmarks.md").read_text()
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_what_does_not_fit_is_skipped_with_a_note():
    limited = ["sh", "-c", 'ulimit -v 400000 && exec "$@"', "sh"]
    if cfdsim("--version", prefix=limited).returncode != 0:
        pytest.skip("AddressSanitizer cannot start under an address-space limit")
    row = rows_of(bench("channel-256", "--json", env=None, prefix=limited))["channel-256"]
    assert row["status"] == "skipped"
    assert re.fullmatch(r"it needs [\d.]+ GB, and [\d.]+ GB are free", row["reason"])


def test_results_that_cannot_be_written_are_a_failure():
    with open("/dev/full", "w") as full:
        process = subprocess.run(
            [BINARY, "--bench", "copy", "--device", "cpu"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            env=environment(QUICK),
            check=False,
        )
    assert process.returncode == 4
    assert "cannot write the results" in process.stderr
