//! Sets `cfg(wgpu)` when any version of the engine layer is on.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(wgpu)");
    if std::env::vars_os()
        .any(|(name, _)| name.to_string_lossy().starts_with("CARGO_FEATURE_WGPU_"))
    {
        println!("cargo::rustc-cfg=wgpu");
    }
}
