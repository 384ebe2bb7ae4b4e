#!/usr/bin/env bash
# Run through `./run lint` or `./run format`, which put the pinned tools on the path.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() { git ls-files --cached --others --exclude-standard -- "$@"; }
mapfile -t cpp < <(files '*.cpp' '*.hpp')
mapfile -t crates < <(files '*Cargo.toml')
mapfile -t python_source < <(files '*.py' ':!tests' ':!bindings/python/rozen')

if [ "${1:-}" = --format ]; then
  clang-format -i "${cpp[@]}"
  ruff check --quiet --fix-only .
  ruff format --quiet .
  for crate in "${crates[@]}"; do cargo fmt --manifest-path "$crate"; done
  exit
fi

clang-format --dry-run --Werror "${cpp[@]}"
ruff format --check .
ruff check .
# The package is checked as it is built, with the stubs of the standard types.
export MYPYPATH=build/python
mypy --package rozen
mypy "${python_source[@]}"
shellcheck run .ci/run tools/*.sh
python tools/check_layers.py
python tools/tidy.py build
for crate in "${crates[@]}"; do
  cargo fmt --manifest-path "$crate" --check
  cargo clippy --quiet --manifest-path "$crate" --target-dir build/cargo --all-targets -- -D warnings
done
