"""The scripts of `make check`, on planted faults."""

import subprocess
import sys

import pytest

from harness import ROOT
from test_case_setup import make

TREE = {
    "src/base/error.h": "",
    "src/base/error.c": '#include "base/error.h"\nint fail(void) { return 1; }',
    "src/io/a.h": '#include "base/error.h"',
    "src/io/b.h": '#include "io/a.h"',
    "src/io/a.c": '#include "io/a.h"\nint fail(void), H5open(void);'
    "int save(void) { return fail() + H5open(); }",
    "src/cpu/cells.h": "",
    "cuda/gpu.cuh": '#include <cuda_runtime.h>\n#include "base/error.h"',
}


def check(script, *arguments, **options):
    command = [sys.executable, ROOT / "scripts/checks" / script, *arguments]
    process = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert process.returncode == bool(process.stderr)
    return process.stderr


@pytest.mark.parametrize(
    ("file", "line", "fault"),
    [
        ("src/io/b.h", "", ""),
        ("src/base/box.h", '#include "io/a.h"', "src/base/box.h includes src/io/a.h, against"),
        ("src/base/box.h", '#include "../io/a.h"', "src/base/box.h includes src/io/a.h, against"),
        ("cuda/gpu.cuh", '#include "cpu/cells.h"', "cuda/gpu.cuh includes src/cpu/cells.h"),
        ("src/io/a.c", '#include "io/b.h"', "a circle of includes: src/io/"),
        ("src/other/a.h", "", "src/other/a.h is in none of the layers"),
        ("src/run/a.h", "#include <hdf5.h>", "uses hdf5.h, which is only for src/io/"),
        ("src/io/b.h", "#include <libconfig.h>", "only for src/case/"),
        ("src/io/b.h", "#include <cuda_runtime.h>", "only for cuda/"),
        ("src/parallel/a.h", "#include <mpi.h>", "only for src/parallel/mpi/"),
        (
            "src/base/error.c",
            "int save(void); int f(void) { return save(); }",
            "save in src/io/a.c",
        ),
        ("src/base/error.c", "int H5open(void); int f(void) { return H5open(); }", "uses H5open"),
    ],
)
def test_layers(tmp_path, file, line, fault):
    objects = []
    for name, text in (TREE | {file: f"{TREE.get(file, '')}\n{line}\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for name in ("src/base/error.c", "src/io/a.c"):
        objects.append(f"{name}.o")
        subprocess.run(["cc", "-Isrc", "-c", name, "-o", objects[-1]], cwd=tmp_path, check=True)
    faults = check("layers.py", ".", *objects, cwd=tmp_path)
    assert fault in faults and len(faults.splitlines()) == bool(fault)


def entry(name="_Z12stage_kernel9stage_job", stack=0, spills=0, shared=0):
    return f"""ptxas info    : Compiling entry function '{name}' for 'sm_90'
ptxas info    : Function properties for {name}
    {stack} bytes stack frame, {spills} bytes spill stores, {spills} bytes spill loads
ptxas info    : Used 128 registers, used 1 barriers, {shared} bytes smem
"""


@pytest.mark.parametrize(
    ("report", "fault"),
    [
        (entry() + entry("_Z5other", stack=8), ""),
        (
            entry() + entry(stack=8, spills=4),
            "4 bytes spill stores in '_Z12stage_kernel9stage_job' for",
        ),
        (entry(stack=160), "160 bytes stack frame"),
        (entry(shared=2048), "2048 bytes smem"),
        (entry("_Z7renamed"), "does not report on the stage kernels"),
        (entry().splitlines()[0], "does not report on the stage kernels"),
    ],
    ids=["good", "spill", "stack", "shared", "no kernel", "no figures"],
)
def test_stage_kernels(tmp_path, report, fault):
    (tmp_path / "report").write_text(report)
    faults = check("stage_kernels.py", tmp_path / "report")
    assert fault in faults and bool(faults) == bool(fault)


@pytest.mark.parametrize(
    ("spills", "status", "fault"), [(0, 0, ""), (4, 0, "4 bytes spill stores"), (0, 1, "Error 1")]
)
def test_the_build_keeps_the_report_and_shows_the_warnings(tmp_path, spills, status, fault):
    (tmp_path / "said").write_text(entry(spills=spills) + "a warning\n")
    nvcc = tmp_path / "nvcc"
    nvcc.write_text(
        f'#!/bin/sh\ncase "$*" in *"-Xptxas -v"*) cat {tmp_path}/said >&2; exit {status};; esac\n'
        "echo compute_90"
    )
    nvcc.chmod(0o755)
    process = make("check-kernels", "CUDA=1", "CUDA_ARCH=90", f"NVCC={nvcc}", f"BUILD={tmp_path}")
    assert (process.returncode != 0) == bool(fault) and fault in process.stderr
    assert "a warning" in process.stderr and "ptxas info" not in process.stderr
