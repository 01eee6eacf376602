import pytest

import plaudit


@pytest.fixture(scope="session")
def bundled():
    return plaudit.load(threads=1)


@pytest.fixture(scope="session")
def tiny(tiny_models):
    return plaudit.load(*tiny_models.values(), threads=1)


@pytest.fixture(scope="session", params=["tiny", "bundled"])
def analyzer(request):
    """For what must hold whatever the weights."""
    return request.getfixturevalue(request.param)
