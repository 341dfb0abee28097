//! Tests a WGSL function of your own, and a whole compute shader, on every adapter: `cargo test --example own_shader`.

use sigmapack::batch::Adapter;
use sigmapack::conformance::{Bindings, EntryPoint, Tolerance, check_shader};

const WGSL: &str = "
    fn srgb_to_linear(c: f32) -> f32 {
        return select(pow((c + 0.055) / 1.055, 2.4), c / 12.92, c <= 0.04045);
    }

    struct Shade { light: f32, is_dark: u32 }
    @group(0) @binding(0) var picture: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> shades: array<Shade>;

    @compute @workgroup_size(64)
    fn shade(@builtin(global_invocation_id) id: vec3u) {
        let gray = textureLoad(picture, id.xy, 0).r;
        shades[id.x] = Shade(srgb_to_linear(gray), u32(gray < 0.5));
    }";

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Shade {
    light: f32,
    is_dark: u32,
}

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

    let picture = Vec::from_iter((0..=255u8).map(|gray| [gray; 4]));
    let on_the_cpu = |bindings: &mut Bindings| {
        let shade = |[gray, ..]: [u8; 4]| Shade {
            light: reference(f32::from(gray) / 255.0),
            is_dark: (gray < 128).into(),
        };
        bindings.set((0, 1), &Vec::from_iter(bindings.get((0, 0)).into_iter().map(shade)));
    };
    let reports = EntryPoint::new(WGSL, "shade", [4, 1, 1])
        .texture((0, 0), "rgba8unorm", [256, 1], &picture)
        .output::<Shade>((0, 1), 256)
        .check(on_the_cpu, Tolerance::Exact.except("light", Tolerance::Absolute(1e-4)))?;
    for report in reports {
        println!("{report}");
        assert!(report.passed());
    }
    Ok(())
}
