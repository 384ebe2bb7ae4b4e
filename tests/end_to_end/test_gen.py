"""`rozen gen` and the CMake function that calls it. tests/codegen checks what the code does."""

import os
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT, clean_environment, json_lines, run, write_files

STATUS = {"robot/msg/Status.msg": "# How it is.\n\nstd_msgs/Header header  # When.\n"}


def headers(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*.hpp"))


def tool(*command):
    result = subprocess.run(command, env=clean_environment(), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_writes_a_package_and_what_it_nests(tmp_path):
    source = write_files(tmp_path / "source", {**STATUS, "other/msg/Unused.msg": ""})
    run("gen", "--lang", "cpp", "--out", tmp_path / "out", "--interfaces", source, "robot")
    assert headers(tmp_path / "out") == [
        "rozen/builtin_interfaces/msg/time.hpp",
        "rozen/robot/msg/status.hpp",
        "rozen/std_msgs/msg/header.hpp",
    ]
    text = (tmp_path / "out/rozen/robot/msg/status.hpp").read_text()
    assert "/// How it is.\nstruct Status {\n  /// When.\n" in text


def test_rewrites_only_what_changed(tmp_path):
    source = write_files(tmp_path / "source", STATUS)
    command = ("gen", "--out", tmp_path / "out", "--interfaces", source, "--json")
    run(*command)
    write_files(source, {"robot/msg/Status.msg": "std_msgs/Header renamed"})
    files = json_lines(run(*command).out)
    assert {Path(file["path"]).name: file["changed"] for file in files} == {
        "time.hpp": False,
        "status.hpp": True,
        "header.hpp": False,
    }


def test_the_standard_types_are_those_of_the_library(tmp_path):
    run("gen", "--out", tmp_path)
    assert tool("diff", "--recursive", tmp_path / "rozen", BUILD / "generated/rozen") == ""


def test_a_broken_file_fails_the_command_but_hides_no_other(tmp_path):
    source = write_files(tmp_path / "source", {**STATUS, "robot/msg/Bad.msg": "Gone gone"})
    result = run("gen", "--out", tmp_path / "out", "--interfaces", source, status=1)
    assert "Bad.msg:1" in result.err
    assert "rozen/robot/msg/status.hpp" in headers(tmp_path / "out")


def test_warns_of_another_layout_under_a_standard_name(tmp_path):
    command = ("gen", "--out", tmp_path, "--distro", "humble", "sensor_msgs/Range")
    assert "--namespace" in run(*command).err
    assert run(*command, "--namespace", "humble").err == ""


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("--out {}/out robt", 1, "robot"),
        ("--out {}/out robot/Statu", 1, "robot/msg/Status"),
        ("--out {}/out robot --namespace class", 2, "'class'"),
        ("--out {}/out robot --namespace ../up", 2, "'../up'"),
        ("--out {}/out robot --lang cobol", 2, "cobol"),
        ("--out {}/robot/msg/Status.msg robot", 1, "cannot write"),
        ("--out {}/out twins", 1, "twins/msg/GPSFix and twins/msg/GpsFix"),
    ],
)
def test_wrong_input_is_named(tmp_path, arguments, status, cause):
    write_files(tmp_path, {**STATUS, "twins/msg/GPSFix.msg": "", "twins/msg/GpsFix.msg": ""})
    words = [word.format(tmp_path) for word in arguments.split()]
    assert cause in run("gen", *words, "--interfaces", tmp_path, status=status).err
    assert headers(tmp_path) == []


def test_an_installed_package_generates_and_follows_changes(tmp_path):
    project = write_files(
        tmp_path / "my project",
        {
            "CMakeLists.txt": """
                cmake_minimum_required(VERSION 4.4)
                project(user CXX)
                find_package(rozen REQUIRED)
                rozen_generate(robot_types FOLDERS interfaces)
                add_executable(user main.cpp)
                target_link_libraries(user PRIVATE robot_types)
            """,
            "main.cpp": """
                #include <cstdio>
                #include <rozen/robot/msg/status.hpp>
                int main() { std::printf("%d", rozen::robot::msg::Status{}.level); }
            """,
            "interfaces/robot/msg/Status.msg": "int8 level 1",
        },
    )
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    tool("cmake", "--install", BUILD, "--prefix", prefix)
    tool("cmake", "-S", project, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    tool("cmake", "--build", build)
    assert tool(build / "user") == "1"
    write_files(project, {"interfaces/robot/msg/Status.msg": "int8 level 2"})
    tool("cmake", "--build", build)
    assert tool(build / "user") == "2"


if "ROZEN_CORPUS" in os.environ:

    def test_the_corpus_compiles_without_warnings(tmp_path):
        corpus = Path(os.environ["ROZEN_CORPUS"]) / "corpus"
        run("gen", "--out", tmp_path, "--interfaces", corpus / "interfaces")
        humble = ("--interfaces", corpus / "interfaces-humble", "--distro", "humble")
        run("gen", "--out", tmp_path, *humble, "--namespace", "humble")
        rows = (corpus / "interfaces/hashes.tsv").read_text().splitlines()
        # Members of templates are compiled only when used, so each type's fields are visited.
        lines = [f"#include <{header}>" for header in headers(tmp_path)]
        lines += [
            "struct Visitor { void operator()(const auto&...) {} void no_fields() {} };",
            "template <class T> void visit(T message, Visitor visitor) {",
            "  rozen::Message<T>::fields(message, visitor); }",
        ]
        for name, digest in map(str.split, rows):
            struct = "rozen::" + name.replace("/", "::")
            lines.append(f'static_assert(rozen::Message<{struct}>::hash == "{digest}");')
            lines.append(f"template void visit({struct}, Visitor);")
        source = write_files(tmp_path, {"all.cpp": "\n".join(lines)}) / "all.cpp"
        warnings = ("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror")
        includes = ("-I", tmp_path, "-I", ROOT / "include", "-I", BUILD / "generated")
        tool(
            os.environ.get("CXX", "c++"),
            "-std=gnu++20",
            "-fsyntax-only",
            *warnings,
            *includes,
            source,
        )
