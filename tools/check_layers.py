"""Checks that each folder of src/ includes only the layers under it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def violations() -> Iterator[str]:
    build_file = (ROOT / "src" / "CMakeLists.txt").read_text(encoding="utf-8")
    layers = re.findall(r"^rozen_layer\((\w+)", build_file, re.MULTILINE)
    for path in (*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("apps/**/*.[ch]pp")):
        name = path.relative_to(ROOT)
        layer = name.parts[1]
        above = layers[layers.index(layer) + 1 :] if layer in layers else []
        for included in re.findall(r'#include [<"](\w+)', path.read_text(encoding="utf-8")):
            if included in above:
                yield f"{name} includes {included}/, a layer above it"
            if included == "zenoh" and layer != "transport":
                yield f"{name} includes Zenoh, which only src/transport may"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or 0)
