//! The 3×3 SVD inside a 128-byte struct that holds all four ports.

use std::hint::black_box;
use std::mem::offset_of;

use glam::{Mat3, Vec3};
use sigmapack::linalg::{Layout, Signs};
use sigmapack::{Bounds, Job, Kernel, View};

use crate::contest::Contender;
use crate::contest::svd::{IN_CACHE, matrices};

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Particle {
    mass: f32,
    a: Mat3,
    u: Mat3,
    s: Vec3,
    vt: Mat3,
    age: f32,
}

const _: () = assert!(size_of::<Particle>() == 128);

struct Strided(Kernel, Vec<Particle>);

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    (name == "svd-strided").then_some(())?;
    let fields = [
        ("a", offset_of!(Particle, a)),
        ("u", offset_of!(Particle, u)),
        ("s", offset_of!(Particle, s)),
        ("vt", offset_of!(Particle, vt)),
    ];
    let view = |kernel: Kernel, (port, offset)| {
        kernel.view(port, View::field::<Particle>(offset)).unwrap()
    };
    let kernel = fields.into_iter().fold(Kernel::svd(Layout::Mat3, Signs::Signed), view);
    let particles = matrices(IN_CACHE).into_iter().map(|a| Particle { a, ..Default::default() });
    Some(Box::new(Strided(kernel, particles.collect())))
}

impl Contender for Strided {
    fn run(&mut self) -> usize {
        Job::new(&self.0).update(black_box(&mut self.1)).run_serial().unwrap();
        self.1.len()
    }

    fn worst_error(&self) -> f64 {
        let verdict = Job::new(&self.0).update(&mut self.1.clone()).verify(Bounds::Tight);
        verdict.unwrap().measures[0].worst
    }
}
