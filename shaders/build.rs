//! Lists the WGSL files, so that nothing else in this folder is embedded.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=.");
    let mut entries = String::new();
    for path in glob::glob("**/*.wgsl")? {
        let name = path?.to_string_lossy().replace('\\', "/");
        entries += &format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),\n");
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("files.rs"), format!("&[{entries}]"))?)
}
