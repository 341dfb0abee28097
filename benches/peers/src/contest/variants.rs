//! Our other methods, precisions and views. The error is each one's first measure.

use std::hint::black_box;

use bytemuck::cast_slice;
use sigmapack::fixed::Method;
use sigmapack::fixed::Speed;
use sigmapack::linalg::{DEFAULT_SWEEPS, Fma, Layout, Shape, Signs};
use sigmapack::{Job, Kernel, View};

use crate::contest::svd::{IN_CACHE, matrices};
use crate::contest::{Contender, first_error, normalize, others, packed};

/// All ports of the 3×3 SVD in one array.
struct Shared(Kernel, Vec<f32>);

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    /// Planes that are a power of two apart would contend for the same lines of a cache.
    const PITCH: usize = IN_CACHE + 80;
    Some(match name {
        // A 128-byte struct, with a number before the ports and one after.
        "svd-strided" => shared(
            32 * IN_CACHE,
            |word| View::new(4 + 4 * word, 128),
            |item, word| 32 * item + 1 + word,
        ),
        "svd-planar" => shared(
            30 * PITCH,
            |word| View::planar(4 * PITCH * word, 4 * PITCH),
            |item, word| PITCH * word + item,
        ),
        "svd-f64" => {
            let a: Vec<_> = matrices(IN_CACHE).iter().map(glam::Mat3::as_dmat3).collect();
            packed::contender(Kernel::svd(Layout::DMat3, Signs::Signed), cast_slice(&a))
        }
        "svd-reproducible" => {
            let kernel = Kernel::svd(Layout::Mat3, Signs::Signed).reproducible().ok()?;
            packed::contender(kernel, cast_slice(&matrices(IN_CACHE)))
        }
        "svd-jacobi" => {
            let kernel =
                Kernel::svd_jacobi(Layout::Mat3, Signs::Signed, DEFAULT_SWEEPS, Fma::Fused).ok()?;
            packed::contender(kernel, cast_slice(&matrices(IN_CACHE)))
        }
        "normalize32" => normalize::in_32_bits(|from, to| {
            let kernel = Kernel::normalize32_vec2(Method::Nearest, Speed::All(1 << 16)).unwrap();
            Job::new(&kernel).read(from).write(to).run_serial().unwrap();
        }),
        "eigvalsh" => {
            packed::contender(Kernel::eigvalsh(Layout::Mat3), cast_slice(&matrices(IN_CACHE)))
        }
        "decompose" | "decompose-sheared" => {
            let kernel = Kernel::decompose(Layout::Mat3, Shape::Homogeneous).ok()?;
            packed::contender(kernel, cast_slice(&others::transforms(name != "decompose")))
        }
        _ => return None,
    })
}

fn shared(
    length: usize,
    view: fn(usize) -> View,
    place: fn(usize, usize) -> usize,
) -> Box<dyn Contender> {
    let (mut kernel, mut numbers) = (Kernel::svd(Layout::Mat3, Signs::Signed), vec![0.0; length]);
    for (port, word) in [("a", 0), ("u", 9), ("s", 18), ("vt", 21)] {
        kernel = kernel.view(port, view(word)).unwrap();
    }
    for (at, &entry) in cast_slice(&matrices(IN_CACHE)).iter().enumerate() {
        numbers[place(at / 9, at % 9)] = entry;
    }
    Box::new(Shared(kernel, numbers))
}

impl Contender for Shared {
    fn run(&mut self) -> usize {
        Job::new(&self.0).update(black_box(&mut self.1)).take(IN_CACHE).run_serial().unwrap();
        IN_CACHE
    }

    fn worst_error(&self) -> f64 {
        first_error(Job::new(&self.0).update(&mut self.1.clone()).take(IN_CACHE))
    }
}
