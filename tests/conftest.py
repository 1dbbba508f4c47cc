import os

import pytest
from hypothesis import settings

from support import prepared_labse

# Tests run side by side, so threads that spin while they wait would slow all of them tenfold.
os.environ |= {"OMP_NUM_THREADS": "1", "GOMP_SPINCOUNT": "0"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def labse():
    return prepared_labse()
