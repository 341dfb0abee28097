//! Replaces each particle's deformation gradient with its closest rotation, where it lies: in a
//! slice on the CPU, and in an engine's own buffer on an adapter. Nothing is copied in between.
//!
//! `cargo run --release --example particles` checks the results, and that no other byte changed.

mod common;

use common::{Gpu, Result};
use glam::{Mat3, Vec3};
use sigmapack::linalg::Layout;
use sigmapack::wgpu_31::Pipelines;
use sigmapack::{Job, Kernel, Verify, View, field};

const COUNT: u32 = 100_000;

#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Particle {
    position: Vec3,
    mass: f32,
    f: Mat3,
    velocity: Vec3,
}

const F: View = field!(Particle, f);

fn main() -> Result {
    let before: Vec<_> = (0..COUNT).map(particle).collect();
    let relax = Kernel::closest_rotation(Layout::Mat3).in_place(F)?;

    let mut particles = before.clone();
    Job::new(&relax).update(&mut particles).run()?;
    println!("on the CPU");
    check(&relax, &before, particles)?;

    let gpu = Gpu::open()?;
    let buffer = gpu.storage(&before);
    let both = [buffer.as_entire_buffer_binding()];
    let dispatch = Pipelines::new(&gpu.device).bind(&relax, COUNT, &both, &both)?;
    gpu.submit(|encoder| dispatch.record(&mut encoder.begin_compute_pass(&Default::default())));
    check(&relax, &before, gpu.read(&buffer)?)
}

/// Spun, stretched and sheared, each in its own way.
fn particle(index: u32) -> Particle {
    let wave = |rate: f32| (Vec3::new(1.0, 1.7, 2.3) * rate * index as f32).map(f32::sin);
    let strain = Mat3::from_cols(wave(0.11), wave(0.13), wave(0.17)) * 0.2;
    let f =
        Mat3::from_quat(glam::Quat::from_scaled_axis(wave(0.07) * 2.0)) * (Mat3::IDENTITY + strain);
    Particle { position: wave(0.01), mass: index as f32, f, velocity: wave(0.03) }
}

fn check(kernel: &Kernel, before: &[Particle], mut after: Vec<Particle>) -> Result {
    // The same kernel finds its input in one slice and its output in the other.
    let verdict = Job::new(kernel).read(before).write(&mut after).verify()?;
    println!("  {verdict}");
    assert!(verdict.passed());
    assert!(
        before
            .iter()
            .zip(after)
            .all(|(before, after)| Particle { f: before.f, ..after } == *before)
    );
    println!("  every other field is untouched");
    Ok(())
}

#[test]
fn it_checks_itself() -> Result {
    main()
}
