"""The build's context holds every file that the manifests name or the code embeds, and the versions agree."""

import re
import tomllib
from pathlib import Path

from .expectations import expect, same
from .repository import CHART, DEPLOY, ROOT, rust_sources
from .tools import read_yaml


def check() -> None:
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    sent = [ROOT / line[1:] for line in lines if line.startswith("!")]
    needed: list[Path] = []
    for path in rust_sources():
        embedded = re.findall(r'include_(?:str|bytes)!\(\s*"([^"]+)"', path.read_text())
        needed += [path.parent / name for name in embedded if "tests" not in path.relative_to(ROOT).as_posix()]
    for path in [ROOT / "Cargo.toml", *ROOT.glob("crates/*/Cargo.toml"), *ROOT.glob("services/*/Cargo.toml")]:
        needed += [path.parent / name for name in re.findall(r'\bpath = "([^"]+)"', path.read_text())]
    needed.append(ROOT / "web")
    for path in needed:
        expect(any(map(path.resolve().is_relative_to, sent)), f".dockerignore leaves out {path.resolve()}")

    package = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]
    rust = package["rust-version"]
    expect(f"FROM rust:{rust}-" in (DEPLOY / "Dockerfile").read_text(), f"the Dockerfile does not use Rust {rust}")
    same(read_yaml((CHART / "Chart.yaml").read_text())[0]["appVersion"], package["version"], "the chart's appVersion")
