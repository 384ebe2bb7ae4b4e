"""A new module and a new crate, outside the checkout, on an installed rozen."""

import os
from pathlib import Path

import pytest

from harness import BUILD, ROOT, run, write_files
from peers.build import cargo_command

ODD = {
    "interfaces/odd_msgs/msg/Odd.msg": r"""# A `comment` */ with \
#     an indented line
# ```
string NOTE="a \"b\" é"
int8 type 3
string<=4[<=2] map ["x"]
float32[2] range [1.5, -0.0]
bool self
uint8 set_defaults
wstring wide 'ü'
std_msgs/Header header
other_msgs/Odd[2] pair
""",
    "interfaces/odd_msgs/srv/Odd.srv": "Odd odd\n---\n",
    "interfaces/other_msgs/msg/Odd.msg": "geometry_msgs/Quaternion turn\n",
}
DEFAULT = ("cdr", "encode", "odd_msgs/msg/Odd", "{}")


@pytest.fixture
def installed(toolchain, tmp_path):
    """The variables that a user would set, and the folder of the bindings."""
    toolchain("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    variables = {"PKG_CONFIG_PATH": str(next(prefix.glob("lib*/pkgconfig"))), "LD_LIBRARY_PATH": ""}
    return variables, toolchain("pkg-config", "--variable=bindings", "rozen", **variables).strip()


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path / "project", ODD)


def manifest_on(crate):
    return f'[package]\nname = "odd"\nedition = "2024"\n[dependencies]\nrozen.path = "{crate}"\n'


def default_payload(project):
    return run(*DEFAULT, "--interfaces", project / "interfaces").stdout.hex()


def test_a_go_module(toolchain, installed, project, router):
    variables, bindings = installed
    (project / "main.go").write_text("""package main

//go:generate rozen gen --lang go --interfaces interfaces --out msgs

import (
	"context"
	"fmt"

	"example.org/fleet/msgs/odd_msgs"
	"rozen"
	"rozen/cdr"
)

func main() {
	ros, _ := rozen.Open(nil)
	defer ros.Close()
	node, _ := ros.Node("n")
	in, _ := node.Subscribe[odd_msgs.Odd]("odd", nil)
	out, _ := node.Publisher[odd_msgs.Odd]("odd", nil)
	out.Publish(cdr.New[odd_msgs.Odd]())
	odd, _ := in.Receive(context.Background())
	payload, _ := cdr.Append(nil, odd)
	fmt.Printf("%x %v %v %v ", payload, odd.Type, odd.Map, odd.Range)
	fmt.Print(odd_msgs.Odd_NOTE, " ", odd_msgs.Odd_.Name)
}
""")
    for command in (
        "go mod init example.org/fleet",
        f"go mod edit -require rozen@v0.0.0 -replace rozen={bindings}/go",
        "go generate",
        "go vet ./...",
        "go build",
    ):
        toolchain(*command.split(), cwd=project, **variables)
    assert str(ROOT) not in toolchain("ldd", project / "fleet", **variables)
    output = toolchain(project / "fleet", ZENOH_CONNECT=router.endpoint, **variables)
    assert output == f'{default_payload(project)} 3 [x] [1.5 -0] a "b" é odd_msgs/srv/Odd'


def test_a_rust_crate(toolchain, installed, project, router):
    variables, bindings = installed
    build_script = (ROOT / "docs/rust.md").read_text().split("// build.rs\n")[1].split("```")[0]
    write_files(
        project,
        {
            "Cargo.toml": manifest_on(f"{bindings}/rust"),
            "build.rs": build_script,
            "src/main.rs": """#![deny(warnings)]
mod msgs { include!(concat!(env!("OUT_DIR"), "/mod.rs")); }
use msgs::odd_msgs::msg::Odd;
use rozen::{Context, Options, Qos};

fn main() -> rozen::Result<()> {
    let node = Context::open(&Options::default())?.node("n")?;
    let mut heard = node.subscribe::<Odd>("odd", Qos::default())?;
    node.publisher("odd", Qos::default())?.publish(&Odd::default())?;
    let odd = heard.next().unwrap()?;
    rozen::cdr::to_vec(&odd)?.iter().for_each(|byte| print!("{byte:02x}"));
    print!(" {} {:?} {:?} {} {}", odd.r#type, odd.map, odd.range, odd.self_, Odd::NOTE);
    Ok(())
}
""",
        },
    )
    command = ("cargo", "run", "--quiet", "--ignore-rust-version")
    output = toolchain(*command, cwd=project, ZENOH_CONNECT=router.endpoint, **variables)
    assert output == f'{default_payload(project)} 3 ["x"] [1.5, -0.0] false a "b" é'
    assert str(ROOT) not in toolchain("ldd", project / "target/debug/odd", **variables)


SOURCES = {"awkward": (ROOT / "tests/codegen/interfaces", "jazzy")}
if "ROZEN_CORPUS" in os.environ:
    CORPUS = Path(os.environ["ROZEN_CORPUS"]) / "corpus"
    SOURCES |= {
        "jazzy": (CORPUS / "interfaces", "jazzy"),
        "humble": (CORPUS / "interfaces-humble", "humble"),
    }


def generate_all(language, out):
    for name, (folder, distro) in SOURCES.items():
        run(
            "gen",
            "--lang",
            language,
            "--out",
            out / name,
            "--interfaces",
            folder,
            "--distro",
            distro,
        )


def test_go_for_awkward_names_and_the_corpus_compiles(toolchain, tmp_path):
    manifest = f"module all\ngo 1.27\nrequire rozen v0.0.0\nreplace rozen => {ROOT}/bindings/go\n"
    generate_all("go", write_files(tmp_path, {"go.mod": manifest}))
    toolchain("go", "vet", "./...", cwd=tmp_path)
    assert all(any((tmp_path / name).glob("*/types.go")) for name in SOURCES)


def test_rust_for_awkward_names_and_the_corpus_compiles(toolchain, tmp_path):
    write_files(
        tmp_path,
        {
            "Cargo.toml": manifest_on(f"{ROOT}/bindings/rust"),
            "src/lib.rs": "#![deny(warnings)]\n"
            + "".join(f"pub mod {name};\n" for name in SOURCES),
        },
    )
    generate_all("rust", tmp_path / "src")
    toolchain(*cargo_command("check", tmp_path))
