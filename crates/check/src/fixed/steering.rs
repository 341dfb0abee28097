//! The cases of `move_toward`.

use sigmapack_cpu::fixed::exact;
use sigmapack_cpu::fixed::raw::narrow;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::fixed::{FixedCall, Method, Speed};

use super::normalize32::{self, COUNT, any_size, edges, ends};
use crate::case::Case;
use crate::random::Random;

/// A position, a target and a speed. In 2D, z is ignored.
type Item = ([i32; 3], [i32; 3], i32);

/// For a size and a width.
type Family = fn(usize, u32, &mut Random) -> Vec<Item>;

const VECTORS: [(usize, u8); 4] = [(2, 16), (3, 16), (2, 32), (3, 32)];

pub(crate) fn timed() -> Vec<Kernel> {
    VECTORS.map(|(size, bits)| FixedCall::move_toward(size, bits, Speed::All(64))).into()
}

pub(crate) fn quick() -> Vec<Case> {
    let mut cases = Vec::new();
    for (size, bits) in VECTORS {
        let case = |speed, name, family: Family| {
            Case::new(&FixedCall::move_toward(size, bits, speed), name, move |random| {
                let mut ports = vec![Vec::new(); 2 + usize::from(speed == Speed::Each)];
                for (position, target, speed) in family(size, bits.into(), random) {
                    for (port, numbers) in
                        ports.iter_mut().zip([&position[..size], &target[..size], &[speed]])
                    {
                        for &number in numbers {
                            let bytes = &mut [0; 4][..usize::from(bits / 8)];
                            narrow(number as u32, bytes);
                            port.extend_from_slice(bytes);
                        }
                    }
                }
                ports
            })
        };
        cases.extend([
            case(Speed::All(64), "random", at_random),
            case(Speed::Each, "random", at_random),
            case(Speed::Each, "edges", at_edges),
            case(Speed::Each, "landing", landing),
        ]);
        cases.extend((bits == 32).then(|| case(Speed::Each, "near-boundary", near_boundary)));
        if size == 3 {
            cases.extend(case(Speed::Each, "", at_random).in_records());
        }
    }
    cases
}

fn at_random(_: usize, bits: u32, random: &mut Random) -> Vec<Item> {
    let mut number = || any_size(bits, random);
    (0..COUNT).map(|_| ([(); 3].map(|()| number()), [(); 3].map(|()| number()), number())).collect()
}

/// Many of these offsets overflow.
fn at_edges(_: usize, bits: u32, random: &mut Random) -> Vec<Item> {
    let all = edges(bits);
    let mut item = |position: [i32; 3], speed| match random.bits() as usize % (2 * all.len()) {
        other if other < all.len() => (position, all[other], speed),
        _ => (position, position.map(|number| !number), speed),
    };
    all.iter().flat_map(|&position| ends(bits).map(|speed| item(position, speed))).collect()
}

/// The speed is the distance, or a step to either side of it.
fn landing(size: usize, bits: u32, random: &mut Random) -> Vec<Item> {
    let item = |at: usize| {
        let [position, target] = [(); 2].map(|()| [(); 3].map(|()| any_size(bits - 2, random)));
        let offset = [0, 1, 2].map(|i| if i < size { target[i] - position[i] } else { 0 });
        (position, target, exact::length(offset) as i32 + at as i32 % 3 - 1)
    };
    (0..COUNT).map(item).collect()
}

/// From one vector to its opposite, which keeps a direction that is hard to round, and takes 33 bits.
fn near_boundary(size: usize, _: u32, random: &mut Random) -> Vec<Item> {
    let items = normalize32::near_boundary(size, Method::Nearest, random).into_iter();
    items.map(|(vector, speed)| (vector.map(i32::wrapping_neg), vector, speed)).collect()
}
