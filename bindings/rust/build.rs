fn main() -> Result<(), pkg_config::Error> {
    pkg_config::probe_library("rozen")?;
    let folder = pkg_config::get_variable("rozen", "libdir")?;
    let program = pkg_config::get_variable("rozen", "program")?;
    // This reaches only the crate's own tests. A dependent's build script gets the other two as
    // DEP_ROZEN_LIBDIR and DEP_ROZEN_PROGRAM.
    println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    println!("cargo::metadata=libdir={folder}");
    println!("cargo::metadata=program={program}");
    Ok(())
}
