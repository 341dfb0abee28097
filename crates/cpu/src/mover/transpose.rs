//! Turns items of `K` numbers, as they lie in memory, into one vector for each number, and back. Numbers
//! are of `SIZE` bytes: 4, or 8 if `K` is odd.
//!
//! Factors of two in `K` are undone by deinterleaving. An odd stride is coprime to the lane count,
//! so any one lane sees each word of an item exactly once across the vectors. Rotating each lane
//! through the vectors (a barrel shifter of blends) gathers like words, and one shuffle of each
//! vector puts the items in order. Nine words take 36 blends and 9 shuffles for 16 items.

use fearless_simd::prelude::*;

use crate::unrolled::each;

const MAX_LANES: usize = 16;

/// The constants for one stride and lane count.
struct Plan<const K: usize> {
    /// For each stage of the barrel shifter, the lanes that it moves.
    moved_lanes: [u64; 4],
    /// For each word, the byte shuffle that sorts its vector by item, and its inverse.
    sort: [[u8; 4 * MAX_LANES]; K],
    unsort: [[u8; 4 * MAX_LANES]; K],
}

const fn odd_part(stride: usize) -> usize {
    stride >> stride.trailing_zeros()
}

impl<const K: usize> Plan<K> {
    const fn new(vector_bytes: usize, size: usize) -> Self {
        let (odd, part_bytes) = (odd_part(K), part_bytes(vector_bytes, K));
        let (lanes, empty) = (part_bytes / size, [[0; 4 * MAX_LANES]; K]);
        let mut plan = Self { moved_lanes: [0; 4], sort: empty, unsort: empty };
        let mut byte = 0;
        while byte < odd * vector_bytes {
            let (start, position, i) =
                (byte / (odd * part_bytes) * part_bytes, byte / size % (odd * lanes), byte % size);
            let (item, word, lane) = (position / odd, position % odd, position % lanes);
            let (in_memory, sorted) = (start + size * lane + i, start + size * item + i);
            plan.moved_lanes[i % 4] |= (((lane % odd) as u64 >> (i % 4)) & 1) << (in_memory / 4);
            (plan.sort[word][sorted], plan.unsort[word][in_memory]) =
                (in_memory as u8, sorted as u8);
            byte += 1;
        }
        plan
    }
}

/// Shuffles across the halves of an AVX2 vector are slow, so there each half takes matrices of its own.
const fn part_bytes(vector_bytes: usize, numbers: usize) -> usize {
    if vector_bytes == 32 && numbers == 9 { 16 } else { vector_bytes }
}

/// From as many items as a vector has lanes to a vector for each number.
#[inline(always)]
pub(crate) fn load_items<S: Simd, const K: usize, const SIZE: usize>(
    simd: S,
    items: &[u8],
) -> [S::f32s; K] {
    let part_bytes = const { part_bytes(S::u8s::LEN, K) };
    to_lanes::<S, K, SIZE>(each!(i in K => {
        let mut bytes = [0; 4 * MAX_LANES];
        for part in 0..S::u8s::LEN / part_bytes {
            bytes[part * part_bytes..][..part_bytes].copy_from_slice(&items[(part * K + i) * part_bytes..][..part_bytes]);
        }
        S::u8s::from_slice(simd, &bytes[..S::u8s::LEN]).bitcast()
    }))
}

/// Its inverse.
#[inline(always)]
pub(crate) fn store_items<S: Simd, const K: usize, const SIZE: usize>(
    numbers: [S::f32s; K],
    items: &mut [u8],
) {
    let (part_bytes, vectors) =
        (const { part_bytes(S::u8s::LEN, K) }, from_lanes::<S, K, SIZE>(numbers));
    for part in 0..S::u8s::LEN / part_bytes {
        for (i, vector) in vectors.iter().enumerate() {
            let bytes = vector.to_bytes();
            items[(part * K + i) * part_bytes..][..part_bytes]
                .copy_from_slice(&bytes.as_slice()[part * part_bytes..][..part_bytes]);
        }
    }
}

/// From consecutive vectors of memory to a vector for each word.
#[inline(always)]
pub(crate) fn to_lanes<S: Simd, const K: usize, const SIZE: usize>(
    mut vectors: [S::f32s; K],
) -> [S::f32s; K] {
    for _ in 0..K.trailing_zeros() {
        let before = vectors;
        for i in 0..K / 2 {
            (vectors[i], vectors[K / 2 + i]) = before[2 * i].deinterleave(before[2 * i + 1]);
        }
    }
    let (odd, plan) = (odd_part(K), &const { Plan::<K>::new(S::u8s::LEN, SIZE) });
    if odd == 1 {
        return vectors;
    }
    let before = vectors;
    for i in 0..K {
        vectors[by_first_word::<S, K, SIZE>(i)] = before[i];
    }
    let before = rotate::<S, K, true>(vectors, plan);
    for i in 0..K {
        vectors[i % odd * (K / odd) + i / odd] = shuffle::<S>(before[i], &plan.sort[i % odd]);
    }
    vectors
}

/// The inverse of [`to_lanes`].
#[inline(always)]
pub(crate) fn from_lanes<S: Simd, const K: usize, const SIZE: usize>(
    mut vectors: [S::f32s; K],
) -> [S::f32s; K] {
    let (odd, plan) = (odd_part(K), &const { Plan::<K>::new(S::u8s::LEN, SIZE) });
    if odd > 1 {
        let before = vectors;
        for i in 0..K {
            vectors[i] = shuffle::<S>(before[i % odd * (K / odd) + i / odd], &plan.unsort[i % odd]);
        }
        let before = rotate::<S, K, false>(vectors, plan);
        for i in 0..K {
            vectors[i] = before[by_first_word::<S, K, SIZE>(i)];
        }
    }
    for _ in 0..K.trailing_zeros() {
        let before = vectors;
        for i in 0..K / 2 {
            (vectors[2 * i], vectors[2 * i + 1]) = before[i].interleave(before[K / 2 + i]);
        }
    }
    vectors
}

/// Where vector `i` goes when each group of an odd stride is ordered by the word in lane 0.
#[inline(always)]
fn by_first_word<S: Simd, const K: usize, const SIZE: usize>(i: usize) -> usize {
    let odd = odd_part(K);
    i - i % odd + i * (part_bytes(S::u8s::LEN, K) / SIZE) % odd
}

/// Moves lane `l` by `l` vectors, cyclically within each group of an odd stride.
#[inline(always)]
fn rotate<S: Simd, const K: usize, const UP: bool>(
    mut vectors: [S::f32s; K],
    plan: &Plan<K>,
) -> [S::f32s; K] {
    let odd = odd_part(K);
    for stage in 0..odd.next_power_of_two().ilog2() {
        let moved = S::mask32s::from_bitmask(vectors[0].token(), plan.moved_lanes[stage as usize]);
        let step = if UP { odd - (1 << stage) } else { 1 << stage };
        let before = vectors;
        for i in 0..K {
            vectors[i] = moved.select(before[i - i % odd + (i + step) % odd], before[i]);
        }
    }
    vectors
}

#[inline(always)]
fn shuffle<S: Simd>(vector: S::f32s, bytes: &[u8]) -> S::f32s {
    vector.swizzle_dyn(S::u8s::from_slice(vector.token(), &bytes[..S::u8s::LEN]))
}
