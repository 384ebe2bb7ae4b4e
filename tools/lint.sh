#!/usr/bin/env bash
# Run through `./run lint` or `./run format`, which put the pinned tools on the path.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() { git ls-files --cached --others --exclude-standard -- "$@"; }
mapfile -t cpp < <(files '*.cpp' '*.hpp' '*.c' '*.h')
mapfile -t go_source < <(files '*.go')
mapfile -t crates < <(files '*Cargo.toml')
mapfile -t python_source < <(files '*.py' ':!tests' ':!bindings/python/rozen')

if [ "${1:-}" = --format ]; then
  clang-format -i "${cpp[@]}"
  ruff check --quiet --fix-only .
  ruff format --quiet .
  gofmt -w "${go_source[@]}"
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

unformatted=$(gofmt -l "${go_source[@]}")
[ -z "$unformatted" ] || { echo "gofmt would change: $unformatted" >&2 && exit 1; }
GOBIN=$PWD/build/tools go install honnef.co/go/tools/cmd/staticcheck@v0.8.2
staticcheck=$PWD/build/tools/staticcheck
go generate -C examples/go ./... >/dev/null
# peers/hiroz-go needs a built hiroz-go, so it is only formatted.
for module in bindings/go peers/go examples/go; do
  (cd "$module" && go vet ./... && "$staticcheck" ./...)
done

for crate in "${crates[@]}"; do
  cargo fmt --manifest-path "$crate" --check
  cargo clippy --quiet --manifest-path "$crate" --target-dir build/cargo --all-targets -- -D warnings
done
