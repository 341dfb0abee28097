//! Tests a WGSL function of your own on every adapter: `cargo test --example own_shader`.

use sigmapack::batch::Adapter;
use sigmapack::conformance::{Tolerance, check_shader};

const WGSL: &str = "
    fn srgb_to_linear(c: f32) -> f32 {
        return select(pow((c + 0.055) / 1.055, 2.4), c / 12.92, c <= 0.04045);
    }";

fn reference(c: f32) -> f32 {
    let c = f64::from(c);
    (if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) }) as f32
}

#[cfg_attr(test, test)]
fn main() -> sigmapack::Result<()> {
    let inputs: Vec<f32> = (0..=255u8).map(|byte| f32::from(byte) / 255.0).collect();
    for adapter in Adapter::find("gpu")? {
        let tolerance = Tolerance::Absolute(1e-4);
        let verdict =
            check_shader(&adapter.open()?, WGSL, "srgb_to_linear", &inputs, reference, tolerance)?;
        println!("{}: {verdict}", adapter.info());
        assert!(verdict.passed(), "{verdict}");
    }
    Ok(())
}
