//! Generates the message types with hiroz's own generator, and a macro that finds one by name.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use hiroz_codegen::{GeneratorConfig, MessageGenerator, bundled_assets_dir, discovery};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const OWN_PACKAGE: &str = "../interfaces/peer_msgs";

fn packages() -> Result<Vec<PathBuf>> {
    if !cfg!(feature = "staged") {
        println!("cargo::rerun-if-changed=build.rs");
        println!("cargo::rerun-if-changed={OWN_PACKAGE}");
        let names = [
            "builtin_interfaces",
            "std_msgs",
            "geometry_msgs",
            "sensor_msgs",
            "service_msgs",
            "unique_identifier_msgs",
            "action_msgs",
            "example_interfaces",
        ];
        let bundled = names.map(|name| bundled_assets_dir(false).join(name));
        return Ok(bundled.into_iter().chain([OWN_PACKAGE.into()]).collect());
    }
    let folder = env::var("PEER_INTERFACES")?;
    println!("cargo::rerun-if-env-changed=PEER_INTERFACES");
    println!("cargo::rerun-if-changed={folder}");
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect()
}

fn lookup_macro(packages: &[&Path]) -> Result<String> {
    let mut arms = String::new();
    for message in discovery::discover_all(packages)?.0 {
        // hiroz generates no such type.
        if message
            .fields
            .iter()
            .any(|field| field.field_type.base_type == "wstring")
        {
            continue;
        }
        let (package, name) = (message.package, message.name);
        writeln!(
            arms,
            r#""{package}/msg/{name}" => Some($function::<$crate::ros::{package}::{name}> as _),"#
        )?;
    }
    Ok(format!(
        "#[macro_export] macro_rules! for_type {{
            ($name:expr, $function:ident) => {{ match $name {{ {arms} _ => None }} }}
        }}"
    ))
}

fn main() -> Result<()> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    let packages = packages()?;
    let packages: Vec<&Path> = packages.iter().map(PathBuf::as_path).collect();
    fs::write(output.join("for_type.rs"), lookup_macro(&packages)?)?;
    let generator = MessageGenerator::new(GeneratorConfig {
        generate_cdr: true,
        generate_protobuf: false,
        generate_type_info: true,
        is_humble: false,
        output_dir: output,
        external_crate: None,
        local_packages: Default::default(),
        json_out: None,
    });
    Ok(generator.generate_from_msg_files(&packages)?)
}
