import pytest
from hypothesis import settings

from support import prepared_labse

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def labse():
    return prepared_labse()
