"""What programs may rely on: public names, their arguments, commands, flags and routes.

    python -m tests.released.surface > tests/released/surface.txt     # at a release

A line is a name, a tab and what it takes. `!` marks what is required, and `*` what cannot go by position.
"""

import inspect
import pkgutil
import tempfile
from importlib import import_module

import typer
from fastapi.routing import iter_route_contexts

from sidestream.config import Settings
from sidestream.services import cli
from sidestream.services.store import open_store
from sidestream.services.web.app import create_app

PACKAGES = """config models models.difficulty models.drugs models.normaliser models.spans services
    services.store services.store.tables services.summaries streams streams.archives streams.sources"""


def surface():
    return dict([*_names(), *_commands(), *_routes()])


def _names():
    seen = set()
    for package in (import_module(f"sidestream.{name}") for name in PACKAGES.split()):
        for name in package.__all__:
            value, path = getattr(package, name), f"{package.__name__}.{name}"
            yield path, [] if id(value) in seen else _arguments(value)
            if inspect.isclass(value) and id(value) not in seen:
                yield from ((f"{path}.{member}", taken) for member, taken in _members(value))
            seen.add(id(value))


def _members(kind):
    """Its own, and not a library's. A record's fields are its constructor's arguments already."""
    for owner in (one for one in kind.__mro__ if one.__module__.startswith("sidestream")):
        for name, value in vars(owner).items():
            if not (name.startswith(("_", "model_")) or inspect.ismemberdescriptor(value)):
                yield name, _arguments(getattr(kind, name))


def _arguments(value):
    if not (inspect.isfunction(value) or inspect.ismethod(value) or _is_plain_class(value)):
        return []
    return [
        "*" * (one.kind is one.KEYWORD_ONLY) + one.name + "!" * (one.default is one.empty)
        for one in inspect.signature(value).parameters.values()
        if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD) and not one.name.startswith("_")
    ]


def _is_plain_class(value):
    return inspect.isclass(value) and not issubclass(value, Exception)


def _commands():
    for module in pkgutil.iter_modules(cli.__path__):
        if not module.name.startswith("_"):
            import_module(f"{cli.__name__}.{module.name}")
    waiting = [("sidestream", typer.main.get_command(cli.app))]
    for name, command in waiting:
        waiting += [(f"{name} {word}", inner) for word, inner in getattr(command, "commands", {}).items()]
        given = ((one, flag) for one in command.params for flag in one.opts + one.secondary_opts)
        yield name, [(f"*{flag}" if flag[0] == "-" else "ARG") + "!" * one.required for one, flag in given]


def _routes():
    with tempfile.TemporaryDirectory() as folder, open_store(Settings(db=f"sqlite:///{folder}/db")) as store:
        app = create_app(store)
        documented = app.openapi()["paths"]
    for route in iter_route_contexts(app.routes):
        for method in sorted(route.methods or ()):
            given = documented.get(route.path_format, {}).get(method.lower(), {}).get("parameters", ())
            yield f"{method} {route.path_format}", [f"*{one['name']}{'!' * one['required']}" for one in given]


if __name__ == "__main__":
    for name, taken in surface().items():
        print(f"{name}\t{' '.join(taken)}".rstrip())
