//! A matrix operation on `f32` arrays with no gaps. The twin loads and stores them where they lie,
//! with any transposition on the way, which is quicker than going through a block's planes.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::operation::{Given, Operation, Results};
use super::twin::{decompose, resize};
use crate::kernel::description::{Gapless, ItemTwin};
use crate::lanes::block::BLOCK;
use crate::lanes::prefetch::Lookahead;
use crate::lanes::transpose::{from_lanes, to_lanes};
use crate::lanes::{Native, Real, Singles, each, for_blocks};
use crate::linalg::math::direct::Work;
use crate::linalg::math::method::Decompose;

/// The bytes of the widest vector.
const WIDEST: usize = 64;

pub(super) fn new<O: Operation>(
    level: Level,
    size: usize,
    form: Gapless,
    operation: O,
) -> Option<Box<ItemTwin<'static>>> {
    for_blocks!(level, simd => at_level(simd, size, form, operation))
}

fn at_level<S: Simd, O: Operation>(
    simd: S,
    size: usize,
    form: Gapless,
    operation: O,
) -> Option<Box<ItemTwin<'static>>> {
    // Without AVX2 the shuffles are slow, and this much code takes long to build.
    if const { !O::IS_FUSED || (cfg!(target_arch = "x86_64") && S::f32s::LEN == 4) } {
        None
    } else if size == 2 {
        Some(Box::new(move |inputs, outputs| {
            run::<S, O, 2, 4>(simd, operation, form, inputs, outputs)
        }))
    } else {
        Some(Box::new(move |inputs, outputs| {
            run::<S, O, 3, 9>(simd, operation, form, inputs, outputs)
        }))
    }
}

/// For matrices of `N` columns and `K` entries.
fn run<S: Simd, O: Operation, const N: usize, const K: usize>(
    simd: S,
    operation: O,
    form: Gapless,
    inputs: &[&[u8]],
    outputs: &mut [&mut [u8]],
) where
    Work<Singles<S>, N>: Decompose,
{
    let (count, lanes) = (inputs.len() * inputs[0].len() / (4 * K), S::f32s::LEN);
    let arrays = outputs
        .iter()
        .map(|output| &**output)
        .chain(inputs.iter().copied())
        .filter(|_| count > BLOCK);
    let (mut ahead, mut batch) =
        (Lookahead::new(arrays.map(|all| (all, all.len() / count * BLOCK))), Vec::new());
    simd.vectorize(
        #[inline(always)]
        || {
            for first in (0..count).step_by(BLOCK) {
                let vectors = BLOCK.min(count - first).div_ceil(lanes);
                if batch.len() != vectors {
                    resize::<Singles<S>, N>(simd, &mut batch, vectors);
                }
                for (vector, work) in batch.iter_mut().enumerate() {
                    let item = first + vector * lanes;
                    let a = match form.is_planar {
                        true => each!(i in K => load::<S, 1>(simd, inputs[i], item)[0]),
                        false => to_lanes::<S, K>(load::<S, K>(simd, inputs[0], item)),
                    };
                    operation.prepare(
                        Numbers(reorder(
                            each!(i in K => Singles::from_words(a[i])),
                            N,
                            form.is_row_major,
                        )),
                        work,
                    );
                }
                decompose(simd, operation.method(), &mut batch, &ahead);
                ahead.advance();
                for (vector, work) in batch.iter().enumerate() {
                    let (item, poison) = (first + vector * lanes, work.scale.poison);
                    operation
                        .finish(work, &mut Stores { outputs: &mut *outputs, item, form, poison });
                }
            }
        },
    );
}

#[inline(always)]
fn reorder<T: Copy, const K: usize>(entries: [T; K], columns: usize, is_row_major: bool) -> [T; K] {
    if is_row_major && columns > 1 {
        each!(i in K => entries[i % columns * columns + i / columns])
    } else {
        entries
    }
}

/// The memory of a vector of items of `K` words, from number `item`. Any past the end are zero.
#[inline(always)]
fn load<S: Simd, const K: usize>(simd: S, array: &[u8], item: usize) -> [S::f32s; K] {
    let (width, start, mut spare) = (S::u8s::LEN, 4 * K * item, None);
    let bytes = match array.get(start..start + K * width) {
        Some(bytes) => bytes,
        None => &spare.insert(padded::<K>(array, start)).as_flattened()[..K * width],
    };
    each!(i in K => S::u8s::from_slice(simd, &bytes[i * width..][..width]).bitcast())
}

#[cold]
fn padded<const K: usize>(array: &[u8], start: usize) -> [[u8; WIDEST]; K] {
    let mut bytes = [[0; WIDEST]; K];
    bytes.as_flattened_mut()[..array.len() - start].copy_from_slice(&array[start..]);
    bytes
}

/// The inverse of [`load`]. Items past the end are left out.
#[inline(always)]
fn store<S: Simd, const K: usize>(memory: [S::f32s; K], array: &mut [u8], item: usize) {
    let (width, start) = (S::u8s::LEN, 4 * K * item);
    let Some(bytes) = array.get_mut(start..start + K * width) else {
        return cut_short::<S, K>(each!(i in K => memory[i]), &mut array[start..]);
    };
    for i in 0..K {
        memory[i].to_bytes().store_slice(&mut bytes[i * width..][..width]);
    }
}

#[cold]
fn cut_short<S: Simd, const K: usize>(memory: [S::f32s; K], rest: &mut [u8]) {
    for (vector, bytes) in memory.iter().zip(rest.chunks_mut(S::u8s::LEN)) {
        bytes.copy_from_slice(&bytemuck::cast_slice(vector.as_slice())[..bytes.len()]);
    }
}

#[derive(Clone, Copy)]
struct Numbers<T, const K: usize>([T; K]);

impl<T: Real, const K: usize> Given<T> for Numbers<T, K> {
    #[inline(always)]
    fn number(self, at: usize) -> T {
        self.0[at]
    }
}

/// One vector's way to each output in turn.
struct Stores<'a, 'b, S: Simd> {
    outputs: &'a mut [&'b mut [u8]],
    item: usize,
    form: Gapless,
    poison: Singles<S>,
}

impl<S: Simd> Results<Singles<S>> for Stores<'_, '_, S> {
    fn given(&self) -> impl Given<Singles<S>> {
        Numbers([])
    }

    #[inline(always)]
    fn output<const K: usize>(&mut self, columns: usize, numbers: [Singles<S>; K]) {
        let numbers = reorder(
            each!(i in K => numbers[i].or_bits(self.poison).words()),
            columns,
            self.form.is_row_major,
        );
        let arrays = self.outputs.split_off_mut(..if self.form.is_planar { K } else { 1 });
        let arrays = arrays.expect("each port has its arrays");
        if self.form.is_planar {
            for i in 0..K {
                store::<S, 1>([numbers[i]], arrays[i], self.item);
            }
        } else {
            store::<S, K>(from_lanes::<S, K>(numbers), arrays[0], self.item);
        }
    }
}
