"""Importing what only an extra installs."""

from importlib import import_module
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        if (error.name or package).partition(".")[0] != package:
            raise
        raise ModuleNotFoundError(
            f"this needs {package}, which comes with wingbeat's extra {extra!r}: "
            f'in the project\'s folder, run pip install ".[{extra}]"',
            name=package,
        ) from None
