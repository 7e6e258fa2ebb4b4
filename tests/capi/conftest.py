import pytest
from c_library import Library, prefix

__all__ = ["prefix"]


@pytest.fixture(scope="session")
def shared_library(prefix):
    [path] = (path for path in (prefix / "lib").glob("libwingbeat.*") if path.suffix != ".a")
    return path


@pytest.fixture(scope="session")
def c(shared_library):
    return Library(shared_library)
