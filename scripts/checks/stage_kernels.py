"""Fails if, by the reports of `ptxas -v`, a stage kernel uses local memory, or more static shared
memory than is set aside. cuda/flow/stage.cu asserts the size of the dynamic part.

stage_kernels.py REPORT...
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A stack frame without spills holds an array whose index is not a constant, and is as slow.
MOST_BYTES = {"stack frame": 0, "spill stores": 0, "spill loads": 0, "smem": 1024}


def faults(report: Path) -> Iterator[str]:
    entries = report.read_text().split("Compiling entry function ")[1:]
    kernels = [entry for entry in entries if "stage_kernel" in entry.split()[0]]
    if not kernels or not all("bytes spill stores" in kernel for kernel in kernels):
        yield f"{report} does not report on the stage kernels"
    for kernel in kernels:
        for count, what in re.findall(rf"(\d+) bytes ({'|'.join(MOST_BYTES)})", kernel):
            if int(count) > MOST_BYTES[what]:
                yield f"{report}: {count} bytes {what} in {kernel.splitlines()[0]}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for path in sys.argv[1:] for fault in faults(Path(path))) or 0)
