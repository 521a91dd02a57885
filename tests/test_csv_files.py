"""history.csv and the probe files keep every row, whoever wrote or saved them last."""

import signal

import numpy as np
import pytest

from small_cases import WAVE

SETTINGS = {"output.history_steps": 1, "output.probes": "1,0.5,0", "time.steps": 12}
LONGER = SETTINGS | {"time.steps": 20}
NAMES = ("history.csv", "probe_0.csv")


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def with_line(index, line):
    return lambda text: "\n".join([*text.split("\n")[:index], line, *text.split("\n")[index:]])


EDITS = {
    "a comment on top": with_line(0, "# step, time; and more"),
    "a comment among the rows": with_line(5, "# note"),
    "a last comment without a newline": lambda text: text + "# note",
    "a blank line": with_line(5, ""),
    "a long line": with_line(5, "x," * 5000),
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "quotes": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "no final newline": lambda text: text[:-1],
    "an index column": each_line(lambda line: ("," if "step" in line else "7,") + line),
    "a column of notes": each_line(lambda line: line + ",note"),
}


def edited_and_resumed(run, edit, encoding="utf-8"):
    directory = run(WAVE, SETTINGS).directory
    saved = {name: edit((directory / name).read_text()).encode(encoding) for name in NAMES}
    for name, content in saved.items():
        (directory / name).write_bytes(content)
    return run(WAVE, LONGER, flags=["--resume"], into=directory), saved


def table(result, name):
    return np.genfromtxt(result.directory / name, delimiter=",", names=True)


def assert_set_aside(result, saved):
    for name, content in saved.items():
        assert (result.directory / f"{name}.edited0").read_bytes() == content
        assert f"{result.directory / name}.edited0" in result.process.stderr


@pytest.mark.parametrize("edit", EDITS)
def test_a_saved_file_is_kept_and_its_rows_go_on(run, edit):
    resumed, saved = edited_and_resumed(run, EDITS[edit])
    assert_set_aside(resumed, saved)
    assert "lost" not in resumed.process.stderr
    straight = run(WAVE, LONGER)
    for name in NAMES:
        assert (resumed.directory / name).read_text() == (straight.directory / name).read_text()


@pytest.mark.parametrize(
    ("edit", "encoding"),
    [
        (str, "utf-16"),
        (lambda text: text.replace("\n", "\r"), "utf-8"),
        (lambda text: text.partition("\n")[2], "utf-8"),
    ],
    ids=["UTF-16", "CR", "no header"],
)
def test_a_file_that_cannot_be_read_is_kept_and_begun_anew(run, edit, encoding):
    resumed, saved = edited_and_resumed(run, edit, encoding)
    assert_set_aside(resumed, saved)
    for name in NAMES:
        assert list(table(resumed, name)["step"]) == list(range(13, 21))


@pytest.mark.parametrize("digits", [6, 1])
def test_rounding_loses_no_row(run, digits):
    def rounded(line):
        cells = line.split(",")
        return line if "step" in line else ",".join(f"{float(c):.{digits}G}" for c in cells)

    resumed, saved = edited_and_resumed(run, each_line(rounded))
    for name in NAMES:
        old = np.genfromtxt(saved[name].splitlines(), delimiter=",", names=True)
        np.testing.assert_array_equal(table(resumed, name)[:13], old)
        assert len(table(resumed, name)) == 21


@pytest.mark.parametrize("kept", [slice(-1), [0, 1, 2, 4, 5, 6], [1, 0, 2, 3, 6, 5]])
def test_columns_of_another_version_are_matched_by_name(run, kept):
    def fewer(line):
        return ",".join(np.array(line.split(","))[kept])

    directory = run(WAVE, SETTINGS).directory
    path = directory / "history.csv"
    path.write_text(each_line(fewer)(path.read_text()))
    old_names = path.read_text().partition("\n")[0].split(",")
    resumed = run(WAVE, LONGER, flags=["--resume"], into=directory)
    assert resumed.process.stderr == ""
    expected = run(WAVE, LONGER).history
    [missing] = set(expected.dtype.names) - set(old_names)
    expected[missing][:13] = np.nan
    assert resumed.history.dtype == expected.dtype
    np.testing.assert_array_equal(np.loadtxt(path, delimiter=",", skiprows=1), expected.tolist())


@pytest.mark.parametrize("tail", ["1", "13,0.", "\0" * 99])
def test_what_a_kill_left_is_dropped_without_a_word(run, tail):
    resumed, _ = edited_and_resumed(run, lambda text: text + tail)
    assert resumed.process.stderr == ""
    for name in NAMES:
        assert list(table(resumed, name)["step"]) == list(range(21))


def test_deleted_files_are_named_and_a_new_probe_is_not(run):
    directory = run(WAVE, SETTINGS).directory
    for name in NAMES:
        (directory / name).unlink()
    settings = LONGER | {"output.probes": "[1,0.5,0],[2,0.5,0]"}
    warnings = run(WAVE, settings, flags=["--resume"], into=directory).process.stderr
    assert all(f"{directory / name} has lost rows up to step 12" in warnings for name in NAMES)
    assert "probe_1" not in warnings


def test_a_file_that_is_saved_during_the_run_gets_the_later_rows(run):
    settings = SETTINGS | {"time.steps": 10**7, "output.every_steps": 50}
    with run.background(WAVE, settings) as job:
        job.wait_for("snapshot_000001.h5")
        job.process.send_signal(signal.SIGSTOP)
        saved = job.directory / "saved"
        saved.write_text("# note\n" + (job.directory / "history.csv").read_text())
        saved.replace(job.directory / "history.csv")
        job.process.send_signal(signal.SIGCONT)
        job.wait_for("history.csv.edited0")
        job.process.terminate()
        assert job.process.wait() == 75
    assert (job.history["step"][0], job.history["step"][-1]) == (0, job.summary["steps"])
