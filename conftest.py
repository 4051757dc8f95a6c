"""Keep every test, doctests included, off the network and out of the user's cached results."""

import os
import tempfile

from hypothesis import HealthCheck, settings

from reprolib.parallel import ONE_THREAD

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

_results = tempfile.TemporaryDirectory(prefix="reprolib-tests-")
os.environ.update(
    ONE_THREAD,
    REPROLIB_RESULTS=_results.name,
    REPROLIB_UPSTREAM="http://127.0.0.1:9",
    REPROLIB_FIND_CASE_LAW="http://127.0.0.1:9",
    REPROLIB_DATA="sample",
    REPROLIB_JOBS="1",
)


def pytest_unconfigure():
    _results.cleanup()
