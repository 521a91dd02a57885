#!/usr/bin/env python3
"""Runs each shipped case, draws it, and writes docs/gallery.md.

Named cases are redone alone, and the page keeps its other entries.
"""

import argparse
import contextlib
import io
import json
import os
import re
import resource
import shlex
import subprocess
import sys
from pathlib import Path

import packages

if __name__ == "__main__":
    packages.require()

from PIL import Image

import plot
from plotting.gallery_entries import GROUPS, Entry
from run_files import InputError, RunDirectory
from validate import size_for_device
from validation.session import CONFIGS, RunFailed, default_binary

ENTRIES = {entry.case: entry for entries in GROUPS.values() for entry in entries}
SIZE = "--size 110 --dpi 120"
MOST_BYTES = 24_000  # of a picture

INTRODUCTION = """# Gallery

Each [shipped case](../configs/README.md), with the commands that made its picture. A command with
`--set` was shortened, or fitted to a CPU: leave those out for the full case. A GPU's times include
the output, and a CPU's are processor seconds. `scripts/gallery.py` writes this page, and
`scripts/gallery.py sod jet` redoes two entries. [Plots](plots.md) explains the options.
"""


def solver_command(entry: Entry, is_coarse: bool) -> list[str]:
    settings = ((entry.coarse or "") if is_coarse else entry.full).split()
    return ["./cfdsim", f"configs/{entry.case}.cfg", *(w for s in settings for w in ("--set", s))]


def plot_command(entry: Entry) -> list[str]:
    return ["scripts/plot.py", f"output/{entry.case}", *entry.view.split(), *SIZE.split()]


def processor() -> str:
    path = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", path.read_text() if path.exists() else "")
    return f"the {re.sub(r'[(](R|TM)[)]| Processor', '', name[1])}" if name else "a CPU"


def solve(command: list[str], run: RunDirectory, options: argparse.Namespace) -> str:
    """Returns what it took, in words."""
    record = run.path.with_name(f"{run.path.name}.json")
    if options.reuse and record.exists() and json.loads(record.read_text())[0] == command:
        return str(json.loads(record.read_text())[1])
    record.unlink(missing_ok=True)
    print(shlex.join(command), flush=True)
    flags = ["--device", options.device, "--output", str(run.path), "--overwrite", "--quiet"]
    one_core = os.environ | {"OMP_NUM_THREADS": "1"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    words = [options.binary, str(CONFIGS.parent / command[1]), *command[2:], *flags]
    if code := subprocess.run(words, env=one_core, check=False).returncode:
        raise RunFailed(run.path.name, code)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    summary = run.summary
    seconds, device = (
        (summary["wall_seconds"], summary["device_name"])
        if summary["device"] == "gpu"
        else (seconds, f"one core of {processor()}")
    )
    time = "Under 0.1" if seconds < 0.1 else f"{seconds:.{int(seconds < 10)}f}"
    cost = f"{time} s on {device}, for {summary['cells']:,} cells and {summary['steps']:,} steps."
    record.write_text(json.dumps([command, cost]))
    return cost


def shrink(source: Path, target: Path) -> None:
    """With as many colours as fit."""
    picture = Image.open(source).convert("RGB")
    target.parent.mkdir(parents=True, exist_ok=True)
    for colours in (256, 160, 112, 80, 56, 40, 28, 20):
        picture.quantize(colours, Image.Quantize.MAXCOVERAGE, 2).save(target, optimize=True)
        if target.stat().st_size <= MOST_BYTES:
            break


def draw(entry: Entry, run: RunDirectory, target: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()) as written:
        code = plot.main([str(run.path), *plot_command(entry)[2:]])
    if code:
        raise InputError(f"{entry.case} could not be drawn")
    shrink(Path(written.getvalue().splitlines()[0]), target)


def section(entry: Entry, picture: str, commands: list[list[str]], cost: str) -> str:
    image = f"![{entry.case}](images/{picture})\n\n" if picture else ""
    lines = "".join(shlex.join(command) + "\n" for command in commands)
    return f"### {entry.case}\n\n{entry.caption}\n\n{image}```sh\n{lines}```\n\n{cost}\n"


def made(entry: Entry, options: argparse.Namespace) -> str:
    command = solver_command(entry, options.size == "coarse")
    run, picture = RunDirectory(options.output / entry.case), f"gallery/{entry.case}.png"
    cost = solve(command, run, options)
    draw(entry, run, options.page.parent / "images" / picture)
    return section(entry, picture, [command, plot_command(entry)], cost)


def not_made(entry: Entry) -> str:
    text = "It needs a GPU, and has" if entry.coarse is None else "It has"
    text += " not been timed for this page."
    return section(entry, "", [solver_command(entry, False)], text)


def write_page(page: Path, new: dict[str, str]) -> None:
    text = page.read_text("utf-8") if page.exists() else ""
    old = {match[1]: match[0] for match in re.finditer(r"^### (.+)\n(?:(?!##).*\n)*", text, re.M)}
    parts = [INTRODUCTION]
    for heading, entries in GROUPS.items():
        parts.append(f"## {heading}\n")
        for entry in entries:
            kept = old.get(entry.case, "")
            is_made = f"gallery/{entry.case}.png" in kept
            parts.append(new.get(entry.case, kept.rstrip() + "\n" if is_made else not_made(entry)))
    page.write_text("\n".join(parts), "utf-8")


def gallery(options: argparse.Namespace) -> None:
    if unknown := set(options.cases) - set(ENTRIES):
        raise InputError(f"there is no case {min(unknown)}, only {', '.join(ENTRIES)}")
    if not options.size:
        is_full = size_for_device(options.binary, options.device) == "full"
        options.size = "full" if is_full else "coarse"
    for case in options.cases or ENTRIES:
        if options.size == "full" or ENTRIES[case].coarse is not None:
            write_page(options.page, {case: made(ENTRIES[case], options)})
        elif options.cases:
            raise InputError(f"{case} has no coarse size; on a GPU, give --size full")
    print(options.page)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add, default = parser.add_argument, "default: %(default)s"
    add("cases", nargs="*", metavar="CASE", help="default: all that have this size")
    add("--size", choices=("coarse", "full"), help="default: full on a GPU, coarse on a CPU")
    add("--device", choices=("auto", "gpu", "cpu"), default="auto")
    add("--reuse", action="store_true", help="only redraw a run that the same command has left")
    add("--page", type=Path, default=CONFIGS.parent / "docs/gallery.md", help=default)
    add("--output", type=Path, default=Path("output/gallery"), metavar="DIR", help=default)
    add("--binary", default=default_binary(), help=default)
    try:
        gallery(parser.parse_args(arguments))
    except (InputError, OSError, RunFailed) as error:
        print(f"gallery.py: {error}", file=sys.stderr)
        return error.exit_code if isinstance(error, RunFailed) else 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
