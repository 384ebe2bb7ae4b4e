"""The tests that are written in Go and in Rust."""

from harness import ROOT
from peers.build import cargo_command


def test_go_under_the_race_detector_and_strict_pointer_checks(toolchain):
    command = ("go", "test", "-race", "-count=1", "-timeout=10m", ".", "./cdr")
    assert toolchain(*command, cwd=ROOT / "bindings/go", GOEXPERIMENT="cgocheck2").count("ok ") == 2


def test_rust(toolchain):
    assert " 0 failed" in toolchain(*cargo_command("test", ROOT / "bindings/rust"))
