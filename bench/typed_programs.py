"""Builds the programs that have the cases' types compiled in."""

import shutil
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from bench.cases import WORK, all_cases, corpus_cases
from bench.corpus import corpus_folder
from bench.definitions import fields_of, with_nested
from peers.build import (
    BUILD,
    DEPENDENCIES,
    ROOT,
    build_cmake_project,
    ros_prefix,
    run_quietly,
    rust_program,
)


def read_files(folder: Path) -> dict[Path, str]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_text(encoding="utf-8") for path in files}


def write_files(folder: Path, files: Mapping[Path, str]) -> Path:
    """Leaves a folder that has just these files untouched, so that nothing is rebuilt."""
    if read_files(folder) != files:
        shutil.rmtree(folder, ignore_errors=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
    return folder


@cache
def interfaces(seed: int) -> Path:
    """A folder with the bare fields of the cases' types, and of no others."""
    names = with_nested(case.type_name for case in all_cases(seed))
    files = {Path(f"{name}.msg"): "".join(f"{f}\n" for f in fields_of(name)) for name in names}
    return write_files(WORK / "interfaces", files)


def generate_corpus_headers(seed: int) -> dict[Path, str]:
    packages = {case.type_name.split("/")[0] for case in corpus_cases(seed)}
    if not packages:
        return {}
    scratch = WORK / "generated"
    shutil.rmtree(scratch, ignore_errors=True)
    options = ["--lang", "cpp", "--distro", "jazzy", "--interfaces", corpus_folder()]
    run_quietly(BUILD / "bin" / "rozen", "gen", *options, "--out", scratch, *sorted(packages))
    return read_files(scratch)


@cache
def case_types(seed: int) -> Path:
    """A folder with `case_types.hpp` and the headers of the drawn types."""
    files = generate_corpus_headers(seed)
    standard = BUILD / "generated"
    headers = [*files, *(path.relative_to(standard) for path in standard.rglob("*.hpp"))]
    by_type = {(*path.parts[-3:-1], path.stem.replace("_", "")): path for path in headers}
    names = sorted({case.type_name for case in all_cases(seed)})
    lines = [f'#include "{by_type[tuple(name.lower().split("/"))]}"' for name in names]
    structs = ", ".join(f"rozen::{name.replace('/', '::')}" for name in names)
    lines.append(f"using CaseTypes = std::tuple<{structs}>;\n")
    return write_files(WORK / "case_types", files | {Path("case_types.hpp"): "\n".join(lines)})


@cache
def cpp_codec(library: str, seed: int) -> Path:
    return build_cmake_project(
        ROOT / "bench" / "codec",
        "codec",
        f"bench_codec_{library}",
        CASE_TYPES=case_types(seed),
        ROZEN_BUILD=BUILD,
        CMAKE_PREFIX_PATH=f"{ros_prefix()};{DEPENDENCIES}" if ros_prefix() else DEPENDENCIES,
    )


def rust_codec(seed: int) -> Path:
    return rust_program("codec", interfaces(seed))
