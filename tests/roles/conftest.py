import pytest

from reprolib import corpora
from reprolib.roles import ContextModel


@pytest.fixture(scope="session")
def cases():
    return [case.with_labels(corpora.roles_of(case)) for case in corpora.build(sample=True)]


@pytest.fixture(scope="session")
def model(cases):
    return ContextModel(networks=1, width=16).fit(cases[:10])


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "roles.model")
    return tmp_path / "roles.model"
