import pytest
from c_library import Library, make


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """What `make capi` gives, moved elsewhere afterwards."""
    folder = tmp_path_factory.mktemp("capi")
    make("capi", f"CAPI_DIR={folder / 'built'}")
    return (folder / "built").rename(folder / "moved")


@pytest.fixture(scope="session")
def shared_library(prefix):
    [path] = (path for path in (prefix / "lib").glob("libwingbeat.*") if path.suffix != ".a")
    return path


@pytest.fixture(scope="session")
def c(shared_library):
    return Library(shared_library)
