"""Giving each bot's file imports of its own, so that two versions of a bot can meet.

The modules beside a file are loaded into a package that only that file uses. They and the file get
an `__import__` which looks there first, so it also holds for an import within a function.
"""

import builtins
import sys
from hashlib import sha256
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_PREFIX = "wingbeat_bot_"
_folders: dict[str, bool] = {}  # Each bot's folder, and whether we have put it on `sys.path`.


class _Loader(SourceFileLoader):
    """Finds and runs the modules beside a bot's file."""

    @classmethod
    def find_spec(cls, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = cls(name, spec.loader.path)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        package = sys.modules[module.__name__.partition(".")[0]]
        vars(module)["__builtins__"] = vars(package)["__builtins__"]
        super().exec_module(module)


sys.meta_path.insert(0, _Loader)


def run_file(file: Path, code: CodeType, source: bytes) -> ModuleType:
    """The module that a file's code makes."""
    folder, name = str(file.parent), _PREFIX + sha256(bytes(file) + source).hexdigest()[:16]
    found: dict[str, bool] = {"wingbeat": False, file.stem: False}

    def is_beside(top: str) -> bool:
        if top not in found:
            spec = PathFinder.find_spec(top, [folder])
            # As for a script, a folder with no __init__.py gives way to a library.
            found[top] = spec is not None and bool(spec.origin or not _is_library(top))
        return found[top]

    def own_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        # Compiled code, such as pickle's, passes a list, and then expects the plain name.
        if level or fromlist == [] or not is_beside(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        inner = builtins.__import__(f"{package.__name__}.{name}", globals, locals, fromlist)
        return inner if fromlist else sys.modules[f"{package.__name__}.{top}"]

    module, package = ModuleType(name), ModuleType(f"{name}_folder")
    module.__file__, package.__path__ = str(file), [folder]
    for each in (module, package):
        vars(each)["__builtins__"] = vars(builtins) | {"__import__": own_import}
        sys.modules[each.__name__] = each
    _lend_plain_names(folder)
    exec(code, vars(module))
    if len(_folders) > 1:
        _lend_plain_names(None)
    return module


def _lend_plain_names(folder: str | None) -> None:
    """Let one folder's modules, and no other's, be found by their plain names.

    Unpickling weights asks for those. Once there are several folders, each has them only while its
    bot is being loaded.
    """
    for other in [other for other, is_lent in _folders.items() if is_lent and other != folder]:
        sys.path[:] = [entry for entry in sys.path if entry != other]
        _folders[other] = False
        for name, module in list(sys.modules.items()):
            origin = Path(getattr(module, "__dict__", {}).get("__file__") or "")
            top = Path(other, name.partition(".")[0])
            if origin == Path(f"{top}.py") or origin.is_relative_to(top):
                del sys.modules[name]
    if folder is not None and not _folders.get(folder):
        _folders[folder] = folder not in sys.path
        sys.path += [folder] * _folders[folder]


def _is_library(name: str) -> bool:
    spec = sys.modules[name].__spec__ if name in sys.modules else find_spec(name)
    return spec is not None and spec.origin is not None
