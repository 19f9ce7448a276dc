import copy

import pytest

from instructor.common import digest
from instructor.run.runner import Runner

RUNS = {}
ABOUT_RUNNING = ("test_confinement", "test_damage", "test_results")


@pytest.fixture(scope="module", autouse=True)
def run_each_notebook_once(request):
    """Many tests mark the same notebooks. Only those about the running itself repeat it."""
    run = Runner.run

    def remembered(self, job, data):
        key = digest([job, vars(self.limits), list(map(str, data.values()))])
        RUNS[key] = RUNS.get(key) or run(self, job, data)
        return copy.deepcopy(RUNS[key])

    with pytest.MonkeyPatch.context() as patch:
        if request.path.stem not in ABOUT_RUNNING:
            patch.setattr(Runner, "run", remembered)
        yield
