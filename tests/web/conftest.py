import pytest

from browser import chromium, page  # noqa: F401
from node import Project


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))
