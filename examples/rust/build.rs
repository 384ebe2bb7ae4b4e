fn main() -> Result<(), std::env::VarError> {
    // So that the programs find librozen with no LD_LIBRARY_PATH.
    let folder = std::env::var("DEP_ROZEN_LIBDIR")?;
    println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    Ok(())
}
