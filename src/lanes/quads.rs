//! Turns up to 16 adjacent bytes of each item into one vector for each number, at any stride, and
//! back.
//!
//! Each 128-bit part of a vector moves to or from memory on its own, so the transposition that is
//! left never crosses between parts. Every instruction set does that in two shuffles a vector.

use fearless_simd::prelude::*;

use super::{Native, each};

const MOST_BYTES: usize = 64;

/// The first `K` numbers of as many items as there are lanes.
#[inline(always)]
pub(crate) fn load_quads<T: Native, const K: usize>(
    simd: T::Simd,
    items: &[u8],
    stride: usize,
) -> [T; K] {
    let (length, rows) = shape::<T, K>();
    let (items, stride) = (&items[..reach::<T, K>(stride)], narrowed(stride));
    let columns = transpose::<T>(each!(row in 4 => {
        let mut bytes = [0; MOST_BYTES];
        for part in 0..T::COUNT / rows {
            let at = (rows * part + row % rows) * stride;
            bytes[16 * part..][..length].copy_from_slice(&items[at..at + length]);
        }
        T::from_words(<T::Simd as Simd>::u8s::from_slice(simd, &bytes[..T::COUNT * 16 / rows]).bitcast())
    }));
    each!(i in K => columns[i])
}

/// The inverse of [`load_quads`]. No other byte is written.
#[inline(always)]
pub(crate) fn store_quads<T: Native, const K: usize>(
    numbers: [T; K],
    items: &mut [u8],
    stride: usize,
) {
    let (length, rows) = shape::<T, K>();
    let (items, stride) = (&mut items[..reach::<T, K>(stride)], narrowed(stride));
    let transposed = transpose::<T>(each!(i in 4 => numbers[i % K]));
    for part in 0..T::COUNT / rows {
        for (row, lanes) in transposed[..rows].iter().enumerate() {
            let at = (rows * part + row) * stride;
            let bytes = lanes.words().to_bytes();
            items[at..at + length].copy_from_slice(&bytes.as_slice()[16 * part..][..length]);
        }
    }
}

/// The bytes that are moved of an item, and the numbers in 128 bits.
#[inline(always)]
const fn shape<T: Native, const K: usize>() -> (usize, usize) {
    (4 * K * T::PRECISION.words(), 4 / T::PRECISION.words())
}

/// A stride always fits 32 bits. Knowing that, the compiler needs one bounds check for all items.
#[inline(always)]
pub(crate) fn narrowed(stride: usize) -> usize {
    stride as u32 as usize
}

#[inline(always)]
fn reach<T: Native, const K: usize>(stride: usize) -> usize {
    (T::COUNT - 1) * narrowed(stride) + shape::<T, K>().0
}

/// Of `f64`s, only the first two vectors count.
#[inline(always)]
fn transpose<T: Native>([a, b, c, d]: [T; 4]) -> [T; 4] {
    const HALVES: [[usize; 4]; 2] = [[0, 1, 4, 5], [2, 3, 6, 7]];
    if const { T::PRECISION.words() == 2 } {
        return [pick(a, b, HALVES[0]), pick(a, b, HALVES[1]), c, d];
    }
    let (ab_low, ab_high) = (pick(a, b, [0, 4, 1, 5]), pick(a, b, [2, 6, 3, 7]));
    let (cd_low, cd_high) = (pick(c, d, [0, 4, 1, 5]), pick(c, d, [2, 6, 3, 7]));
    [
        pick(ab_low, cd_low, HALVES[0]),
        pick(ab_low, cd_low, HALVES[1]),
        pick(ab_high, cd_high, HALVES[0]),
        pick(ab_high, cd_high, HALVES[1]),
    ]
}

/// In each part, these of the four words of `a` followed by the four of `b`.
#[inline(always)]
fn pick<S: Simd, T: Native<Simd = S>>(a: T, b: T, words: [usize; 4]) -> T {
    let (a, b, mut bytes, mut from_b) = (a.words(), b.words(), [0; MOST_BYTES], 0);
    for lane in 0..S::f32s::LEN {
        let first = 4 * (words[lane % 4] % 4) as u8;
        bytes[4 * lane..][..4].copy_from_slice(&[first, first + 1, first + 2, first + 3]);
        from_b |= u64::from(words[lane % 4] >= 4) << lane;
    }
    let shuffle = S::u8s::from_slice(a.token(), &bytes[..S::u8s::LEN]);
    let (a, b) = (a.swizzle_dyn_within_blocks(shuffle), b.swizzle_dyn_within_blocks(shuffle));
    T::from_words(S::mask32s::from_bitmask(a.token(), from_b).select(b, a))
}
