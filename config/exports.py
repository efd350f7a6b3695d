"""Public names that are imported on first use, so that `sidestream --help` loads no heavy library."""

from collections.abc import Callable
from importlib import import_module


def lazy_exports(package: str, modules: dict[str, list[str]]) -> Callable[[str], object]:
    """Return a module `__getattr__` that finds each name in the relative module that lists it."""
    homes = {name: module for module, names in modules.items() for name in names}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(homes[name], package), name)

    return find
