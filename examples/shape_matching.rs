//! A jelly falls and a rope swings, by shape matching on the GPU. It writes `shape_matching.png`.
//!
//! A cluster of the rope is a line, so any twist about it fits equally well. Each fit is given the last
//! one as `previous`, and the red whiskers, which ride on those rotations, show that it does not spin.

mod common;

use std::mem::offset_of;

use common::{Gpu, Picture, Result};
use glam::{Mat3A, Quat, Vec2, Vec3};
use sigmapack::points::{FitOptions, Point, RigidFit};
use sigmapack::shader::Library;
use sigmapack::wgpu_31::{Pipelines, wgpu};
use sigmapack::{Arrangement, Kernel, View};

const SIDE: i32 = 7;
const ROPE: usize = 30;
const FRAMES: usize = 4;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Particle {
    position: Vec3,
    first_link: u32,
    rest: Vec3,
    links: u32,
    velocity: Vec3,
    is_held: u32,
}

/// The rope comes first. Each particle has a cluster of its neighbours, which are so its clusters too.
fn scene() -> (Vec<Particle>, Vec<[u32; 2]>, Vec<u32>) {
    let rope =
        (0..ROPE).map(|at| Vec3::new(-1.0, 7.0, 0.0) + Vec3::new(0.15, 0.02, 0.05) * at as f32);
    let cell =
        |at: i32| Vec3::from([1, SIDE, SIDE * SIDE].map(|step| (at / step % SIDE) as f32)) * 0.3;
    let tilt = Quat::from_rotation_z(0.5) * Quat::from_rotation_y(0.4);
    let jelly = (0..SIDE.pow(3)).map(|at| tilt * cell(at) + Vec3::new(1.5, 1.5, 0.0));
    let places = Vec::from_iter(rope.chain(jelly));
    let (mut particles, mut indices) = (Vec::new(), Vec::new());
    for (at, &rest) in places.iter().enumerate() {
        let first_link = indices.len() as u32;
        let reach = if at < ROPE { 0.2 } else { 0.55 };
        indices.extend(
            (0..)
                .zip(&places)
                .filter(|(_, other)| other.distance(rest) < reach)
                .map(|(index, _)| index),
        );
        let (links, is_held) = (indices.len() as u32 - first_link, u32::from(at == 0));
        particles.push(Particle {
            position: rest,
            rest,
            first_link,
            links,
            is_held,
            ..Particle::default()
        });
    }
    let sets = particles.iter().map(|particle| [particle.first_link, particle.links]).collect();
    (particles, sets, indices)
}

/// The particles and the fits, after each stretch of time.
fn simulate() -> Result<Vec<(Vec<Particle>, Vec<RigidFit>)>> {
    let (gpu, (start, sets, indices)) = (Gpu::open()?, scene());
    let (particles, sets, indices) =
        (gpu.storage(&start), gpu.storage(&sets), gpu.storage(&indices));
    let fits = gpu.storage(&vec![RigidFit::default(); start.len()]);

    let kernel = Kernel::fit(
        Point::Vec3,
        FitOptions { indices: true, previous: true, ..FitOptions::default() },
    )
    .view("sources", View::field::<Particle>(offset_of!(Particle, rest)))?
    .view("targets", View::field::<Particle>(offset_of!(Particle, position)))?
    .view(
        "previous",
        View::field::<RigidFit>(offset_of!(RigidFit, rotation)).arranged(Arrangement::Padded),
    )?;
    let inputs = [&sets, &indices, &particles, &particles, &fits]
        .map(wgpu::Buffer::as_entire_buffer_binding);
    let fit =
        Pipelines::new(&gpu.device).bind(&kernel, start.len() as u32, &inputs, &inputs[4..])?;

    let advance = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &gpu.shader(&[Library::Linalg.wgsl(), include_str!("shape_matching.wgsl")]),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let resources = [&particles, &fits, &indices].map(wgpu::Buffer::as_entire_binding);
    let group = gpu.group(&advance.get_bind_group_layout(0), &resources);

    let frame = |_| {
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for _ in 0..45 {
                fit.record(&mut pass);
                pass.set_pipeline(&advance);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(start.len().div_ceil(64) as u32, 1, 1);
            }
        });
        Ok((gpu.read(&particles)?, gpu.read(&fits)?))
    };
    (0..FRAMES).map(frame).collect()
}

/// At rest it lies across the rope, and across the plane that the rope swings in.
fn whisker(fit: &RigidFit) -> Vec3 {
    bytemuck::pod_read_unaligned::<Mat3A>(bytemuck::bytes_of(&fit.rotation))
        * Vec3::new(-1.0, 0.0, 3.0).normalize()
}

fn main() -> Result {
    let mut picture = Picture::new(300 * FRAMES, 270);
    for (frame, (particles, fits)) in simulate()?.into_iter().enumerate() {
        let place = |p: Vec3| {
            Vec2::new(300.0 * frame as f32 + 150.0, 250.0)
                + Vec2::new(p.x + 0.5 * p.z, -p.y - 0.3 * p.z) * 30.0
        };
        for (at, (particle, fit)) in particles.iter().zip(&fits).enumerate() {
            for dot in 0..9 {
                let corner = Vec2::new((dot % 3) as f32, (dot / 3) as f32);
                picture.blend(
                    place(particle.position) + corner,
                    if at < ROPE { [240; 3] } else { [90, 220, 140] },
                    0.8,
                );
                if at < ROPE {
                    picture.blend(
                        place(particle.position + whisker(fit) * 0.08 * dot as f32),
                        [255, 90, 80],
                        1.0,
                    );
                }
            }
        }
    }
    picture.save("shape_matching.png")
}

#[test]
fn the_rope_swings_without_spinning_and_the_jelly_keeps_its_shape() -> Result {
    let (particles, fits) = simulate()?.pop().unwrap();
    assert!(
        particles[ROPE - 1].position.y < 6.0
            && particles[ROPE..].iter().any(|it| it.position.y < 0.1)
    );
    let across = Vec3::new(-1.0, 0.0, 3.0).normalize();
    assert!(fits[..ROPE].iter().all(|fit| whisker(fit).dot(across) > 0.99));
    assert!(fits[ROPE..].iter().all(|fit| fit.rms < 0.1));
    Ok(())
}
