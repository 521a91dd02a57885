"""The implicit step on several ranks."""

from flow_cases import FLOW
from harness import CONFIGS
from mpi_cases import assert_same_run, needs_mpi, on
from test_implicit import CHANNEL, IMPLICIT

pytestmark = needs_mpi


def test_ranks_share_the_columns_whole(run, device):
    settings = CHANNEL | {"time.steps": 20, "forcing.bulk_velocity": 0.06}
    shared = run(FLOW, settings, device=device, **on(4))
    assert " x 1 blocks" in shared.process.stdout
    assert_same_run(shared, run(FLOW, settings, device=device), tolerance=1e-11, sums=1e-11)


def test_a_single_column_cannot_be_shared(run):
    done = run(CONFIGS / "couette.cfg", IMPLICIT, expect=2, **on(2))
    assert "time.implicit keeps z whole" in done.process.stderr
