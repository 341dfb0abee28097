//! The cases of lengths.

use super::normalize32::{COUNT, any_size, edges};
use crate::case::Case;
use crate::random::Random;
use sigmapack_cpu::fixed::raw::narrow;
use sigmapack_gpu::Kernel;

pub(crate) fn timed() -> Vec<Kernel> {
    vec![
        Kernel::length_vec2(),
        Kernel::length_vec3(),
        Kernel::length32_vec2(),
        Kernel::length32_vec3(),
    ]
}

pub(crate) fn quick() -> Vec<Case> {
    let mut cases = Vec::new();
    for kernel in timed() {
        let port = kernel.signature().inputs()[0];
        let (size, width) = (port.shape()[0], port.scalar().bytes());
        let case = |name, family: fn(u32, &mut Random) -> Vec<[i32; 3]>| {
            Case::new(&kernel, name, move |random| {
                let vectors = family(8 * width as u32, random);
                let mut bytes = vec![0; vectors.len() * size * width];
                let numbers = vectors.iter().flat_map(|vector| &vector[..size]);
                numbers
                    .zip(bytes.chunks_mut(width))
                    .for_each(|(&number, bytes)| narrow(number as u32, bytes));
                vec![bytes]
            })
        };
        let random = case("random", |bits, random| {
            (0..COUNT).map(|_| [(); 3].map(|()| any_size(bits, random))).collect()
        });
        cases.extend(random.in_records());
        cases.extend([
            random,
            case("edges", |bits, _| edges(bits)),
            case("near-boundary", near_boundary),
        ]);
    }
    cases
}

/// Squares of n² + n and n² + n + 1, which are the nearest that any can be to a midpoint's.
fn near_boundary(bits: u32, _: &mut Random) -> Vec<[i32; 3]> {
    let roots = 1..=(i32::MAX >> (32 - bits)).isqrt();
    roots.flat_map(|k| [[k * k, k, 0], [1 - k * k, k, 0], [-k, k * k, 1]]).collect()
}
