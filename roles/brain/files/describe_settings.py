"""Prints as JSON the app's settings: all, the secret ones, defaults, and those of each unit.

A unit's settings come from its source, so that no list can fall behind. Whatever is named in a
module that it can load counts, which errs on the side of a restart.
"""

import json
import re
from functools import cache
from pathlib import Path

import grimp

import brain
from brain.settings import Settings

GRAPH = grimp.build_graph("brain", exclude_type_checking_imports=True, cache_dir=None)
UNITS = {module.rpartition(".")[2]: module for module in GRAPH.find_children("brain.units")}


@cache
def source(module: str) -> str:
    path = Path(brain.__file__).parents[1].joinpath(*module.split("."))
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")


def loaded_by(module: str) -> set[str]:
    imported = GRAPH.find_modules_directly_imported_by(module)
    found = imported | {module.rpartition(".")[0] or module}
    if "import_module(" in source(module):  # A registry, which finds its members by name.
        found |= {name for name in GRAPH.modules if name.startswith(f"{module}.")}
    if "brain.units.runtime.children" in imported:  # It starts other units, and they end with it.
        words = re.findall(r'"([\w-]+)"', source(module).replace("-", "_"))
        found |= {UNITS[word] for word in words if word in UNITS}
    return found


@cache
def named_in(module: str) -> set[str]:
    code, names = source(module), {name.lower() for name in Settings.names()}
    found = names.intersection(re.findall(r"\.(\w+)", code))
    # A computed name, such as f"{provider}_url". If its starts are not at hand, any may be meant.
    for ending in re.findall(r'getattr\([\w.]*settings, (?:f"[^"]*\}(\w*)")?', code):
        possible = {name for name in names if name.endswith(ending)}
        likely = {name for name in possible if ending and f'"{name.removesuffix(ending)}"' in code}
        found |= likely or possible
    return {name.upper() for name in found}


def read_by(unit: str) -> list[str]:
    modules: set[str] = set()
    new = {unit}
    while new:
        modules |= new
        new = set().union(*map(loaded_by, new)) - modules
    return sorted(set().union(*map(named_in, modules)))


if __name__ == "__main__":
    fields = {name: Settings.model_fields[name.lower()] for name in Settings.names()}
    described = {
        "all": list(fields),
        "secret": [name for name, f in fields.items() if "SecretStr" in str(f.annotation)],
        "defaults": {name: f.default for name, f in fields.items() if isinstance(f.default, str)},
        "read_by": {unit: read_by(module) for unit, module in UNITS.items()},
    }
    print(json.dumps(described))
