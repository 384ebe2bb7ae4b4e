"""The files of the wheel, away from the build."""

import subprocess
import sys
import tomllib

from harness import BUILD, ROOT, Process


def test_it_works_with_its_own_libraries(keep, robot, tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for component in project["tool"]["scikit-build"]["install"]["components"]:
        install = ["cmake", "--install", BUILD, "--prefix", tmp_path / "rozen"]
        subprocess.run([*install, "--component", component], check=True, capture_output=True)
    assert (tmp_path / "rozen/py.typed").exists()
    assert "class Image(" in (tmp_path / "rozen/msgs/sensor_msgs/msg.pyi").read_text()

    def python(*arguments):
        variables = {"PYTHONPATH": str(tmp_path), "LD_LIBRARY_PATH": "", "ZENOH_CONNECT": robot}
        return keep(Process(sys.executable, "-c", *arguments, env=variables)).wait().out

    maps = python(
        "import rozen; rozen.Node('n').subscribe('pose').receive(); "
        "print(open('/proc/self/maps').read())"
    )
    ours = {line.split()[-1] for line in maps if "librozen" in line or "libzenohc" in line}
    assert len(ours) == 2
    assert all(path.startswith(str(tmp_path)) for path in ours)
    entry = project["project"]["scripts"]["rozen"]
    assert "/pose" in python(f"import pkgutil; pkgutil.resolve_name({entry!r})()", "topic", "list")
