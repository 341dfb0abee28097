//! Tells where the shaders are. A package holds a copy of the linked folder, but a checkout on
//! Windows may hold the link as a plain file.

fn main() {
    let root = std::path::PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let folder = if root.join("shaders").is_dir() { "shaders" } else { "../../shaders" };
    println!("cargo::rustc-env=SHADERS={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
