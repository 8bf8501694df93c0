"""Reads the name lists of the test data generators Faker, Faker.js and Mimesis."""

import importlib
import json
import pkgutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

import sources
from folding import parts

Kind = Literal["given", "surname"]

PARTICLES = sources.own_list("particles")

# Faker took these from a website that has no open licence.
PROPRIETARY_LOCALES = {"en_KE"}

DUMP_FAKER_JS = """
const { allLocales } = await import(process.argv[1]);
const people = Object.entries(allLocales).map(([locale, data]) => [locale, data.person ?? {}]);
console.log(JSON.stringify(Object.fromEntries(people)));
"""


@dataclass(frozen=True)
class NameList:
    """One library's names of one kind for one locale."""

    library: str
    language: str
    kind: Kind
    keys: frozenset[str]


def read() -> list[NameList]:
    """Every list that has names in Latin script."""
    found = []
    for library, reader in (("faker", _faker), ("faker-js", _faker_js), ("mimesis", _mimesis)):
        for locale, kind, names in reader():
            if keys := frozenset(key for name in _strings(names) for key in _keys(name)):
                found.append(NameList(library, locale[:2], kind, keys))
    return found


def _keys(name: str) -> list[str]:
    keys = list(parts(name))
    return keys if len(keys) == 1 else [key for key in keys if key not in PARTICLES]


def _strings(value: object) -> Iterator[str]:
    """The names in nested lists, in tables by sex and in tables of weights."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _strings(key if isinstance(item, int | float) else item)
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from _strings(item)


def _faker() -> Iterator[tuple[str, Kind, object]]:
    package = importlib.import_module("faker.providers.person")
    for module in pkgutil.iter_modules(package.__path__):
        if module.name in PROPRIETARY_LOCALES:
            continue
        tables = vars(importlib.import_module(f"{package.__name__}.{module.name}").Provider)
        yield module.name, "given", [table for name, table in tables.items() if "first_" in name]
        yield module.name, "surname", [table for name, table in tables.items() if "last_" in name]


def _faker_js() -> Iterator[tuple[str, Kind, object]]:
    module = (sources.npm("@faker-js/faker") / "dist/index.js").resolve().as_uri()
    dump = subprocess.check_output(["node", "--input-type=module", "--eval", DUMP_FAKER_JS, module])
    for locale, person in json.loads(dump).items():
        yield locale, "given", person.get("first_name")
        yield locale, "surname", person.get("last_name")


def _mimesis() -> Iterator[tuple[str, Kind, object]]:
    for path in Path(str(files("mimesis"))).glob("datasets/*/person.json"):
        person = json.loads(path.read_bytes())
        yield path.parent.name, "given", person.get("names")
        yield path.parent.name, "surname", person.get("surnames")
