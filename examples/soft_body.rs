//! A snowball hits a block of jelly. The simulation calls `sp_mat2_svd` inside its own shader.
//!
//! `cargo run --release --example soft_body` writes four moments of it to `soft_body.png`.

mod common;

use common::{Gpu, Picture, Result};
use glam::{Vec2, vec2};
use sigmapack::shader::Library;
use sigmapack::wgpu_31::wgpu;

const SIZE: usize = 96;
const NODE_WORDS: usize = 6;
const EACH: usize = 4096;
const STEPS_BETWEEN_PICTURES: [usize; 4] = [150, 350, 500, 1400];
const ZOOM: usize = 3;

/// Position, velocity, deformation, affine velocity, packing, and whether it is snow.
type Particle = [f32; 14];

fn particle(at: Vec2, velocity: Vec2, is_snow: f32) -> Particle {
    [at.x, at.y, velocity.x, velocity.y, 1., 0., 0., 1., 0., 0., 0., 0., 1., is_snow]
}

fn main() -> Result {
    let jelly = (0..EACH).map(|i| vec2(54.0, 41.0) + 0.5 * vec2((i % 40) as f32, (i / 40) as f32));
    let snow = (0..EACH).map(|i| {
        vec2(20.0, 34.0) + Vec2::from_angle(2.399_963 * i as f32) * 0.2 * (i as f32).sqrt()
    });
    let start: Vec<_> = (jelly.map(|at| particle(at, Vec2::ZERO, 0.0)))
        .chain(snow.map(|at| particle(at, vec2(0.075, 0.02), 1.0)))
        .collect();

    let gpu = Gpu::open()?;
    let (particles, grid) = (gpu.storage(&start), gpu.storage(&[[0u32; NODE_WORDS]; SIZE * SIZE]));
    let module = gpu.shader(&[Library::Linalg.wgsl(), include_str!("soft_body.wgsl")]);
    let stages = [("scatter", start.len()), ("move_grid", SIZE * SIZE), ("gather", start.len())];
    let stages = stages.map(|(entry, count)| {
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        let buffers = [grid.as_entire_binding(), particles.as_entire_binding()];
        let used = if entry == "move_grid" { &buffers[..1] } else { &buffers };
        (gpu.group(&pipeline.get_bind_group_layout(0), used), pipeline, count as u32 / 64)
    });

    let mut picture = Picture::new(4 * SIZE * ZOOM, SIZE * ZOOM);
    for (panel, steps) in STEPS_BETWEEN_PICTURES.into_iter().enumerate() {
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (group, pipeline, workgroups) in stages.iter().cycle().take(3 * steps) {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[]);
                pass.dispatch_workgroups(*workgroups, 1, 1);
            }
        });
        for [x, y, .., is_snow] in gpu.read::<Particle>(&particles)? {
            let at = vec2(x + (panel * SIZE) as f32, y) * ZOOM as f32;
            let color = if is_snow > 0.0 { [235, 243, 255] } else { [240, 90, 110] };
            for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                picture.blend(at + corner, color, 0.7);
            }
        }
    }
    picture.save("soft_body.png")
}
