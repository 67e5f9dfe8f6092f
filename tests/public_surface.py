"""What programs can rely on, as plain data: names, arguments, flags, routes and recipe keys.

`python tests/public_surface.py` prints it, for a release's list in tests/released.
"""

import dataclasses
import inspect
import json
from importlib import import_module

import typer

import rhetra

INTEGRATIONS = {
    "rhetra.integrations.langchain": ["RhetraTextSplitter"],
    "rhetra.integrations.llamaindex": ["RhetraNodeParser"],
    "rhetra.integrations.ray": ["BatchParser"],
    "rhetra.integrations.spacy": ["make_component"],
}
# docs/reference/api.md says that these come only from the library, and are not built by callers.
NOT_CONSTRUCTED = {"Parser", "Tree", "Node", "Score", "Report", "Agreement"}


def arguments(function):
    """Each one's name, how it is passed, and its default."""
    found = []
    for parameter in inspect.signature(function).parameters.values():
        default = parameter.default
        shown = getattr(default, "__name__", None) or repr(default)
        found.append(
            [parameter.name, parameter.kind.name, None if default is parameter.empty else shown]
        )
    return found


def members(name, kind):
    found = {}
    is_ours = [base for base in kind.__mro__ if base.__module__.startswith("rhetra")]
    for base in reversed(is_ours):
        fields = (
            [f.name for f in dataclasses.fields(base)] if dataclasses.is_dataclass(base) else []
        )
        for member in [*fields, *vars(base)]:
            if member == "__call__" or not member.startswith("_"):
                value = vars(base).get(member)
                found[f"{name}.{member}"] = arguments(value) if inspect.isfunction(value) else None
    return found


def names():
    public = {name: getattr(rhetra, name) for name in rhetra.__all__}
    for module, exported in INTEGRATIONS.items():
        public |= {f"{module}.{name}": getattr(import_module(module), name) for name in exported}
    found = {}
    for name, value in public.items():
        is_error = inspect.isclass(value) and issubclass(value, Exception)
        is_called = callable(value) and not is_error and name not in NOT_CONSTRUCTED
        found[name] = arguments(value) if is_called else None
        if inspect.isclass(value):
            found |= members(name, value)
    return found


def flags():
    from rhetra.cli import app

    found = {}
    for name, command in typer.main.get_command(app).commands.items():
        options = [p for p in command.params if p.param_type_name == "option"]
        found |= {
            f"{name} {flag}": repr(option.default)
            for option in options
            for flag in (*option.opts, *option.secondary_opts)
        }
        found |= {f"{name} argument {i}": None for i in range(len(command.params) - len(options))}
    return found


def routes():
    from rhetra.web.service import create_app

    schema = create_app(rhetra.load("fast"), "127.0.0.1", 1).openapi()
    found = [f"{verb.upper()} {path}" for path, verbs in schema["paths"].items() for verb in verbs]
    for name, model in schema["components"]["schemas"].items():
        found += [f"{name}.{field}" for field in model.get("properties", ())]
    return sorted(found)


def recipe_keys():
    from rhetra.training.recipes.keys import ARCHITECTURES, Stage

    kinds = ARCHITECTURES | {"stage": Stage}
    return [f"{name}.{f.name}" for name, kind in kinds.items() for f in dataclasses.fields(kind)]


if __name__ == "__main__":
    surface = {"names": names(), "flags": flags(), "routes": routes(), "keys": recipe_keys()}
    print(json.dumps(surface, indent=1))
