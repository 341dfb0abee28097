//! Turns up to 16 adjacent bytes of each item into one vector for each number, at any stride, and
//! back.
//!
//! Each 128-bit part of a vector moves to or from memory on its own, so the transposition that is
//! left never crosses between parts. Every instruction set does that in two shuffles a vector.

use fearless_simd::prelude::*;

use crate::unrolled::each;

const MOST_BYTES: usize = 64;

/// The first `K` numbers, of `SIZE` bytes, of as many items as a vector has such numbers.
#[inline(always)]
pub(super) fn load_quads<S: Simd, const K: usize, const SIZE: usize>(
    simd: S,
    items: &[u8],
    stride: usize,
) -> [S::f32s; K] {
    let (length, rows, stride) = (K * SIZE, 16 / SIZE, narrowed(stride));
    let items = &items[..(S::u8s::LEN / SIZE - 1) * stride + length];
    let columns = transpose::<S, SIZE>(each!(row in 4 => {
        let mut bytes = [0; MOST_BYTES];
        for part in 0..S::u8s::LEN / 16 {
            let at = (rows * part + row % rows) * stride;
            bytes[16 * part..][..length].copy_from_slice(&items[at..at + length]);
        }
        S::u8s::from_slice(simd, &bytes[..S::u8s::LEN]).bitcast()
    }));
    each!(i in K => columns[i])
}

/// The inverse of [`load_quads`]. No other byte is written.
#[inline(always)]
pub(super) fn store_quads<S: Simd, const K: usize, const SIZE: usize>(
    numbers: [S::f32s; K],
    items: &mut [u8],
    stride: usize,
) {
    let (length, rows, stride) = (K * SIZE, 16 / SIZE, narrowed(stride));
    let items = &mut items[..(S::u8s::LEN / SIZE - 1) * stride + length];
    let transposed = transpose::<S, SIZE>(each!(i in 4 => numbers[i % K]));
    for part in 0..S::u8s::LEN / 16 {
        for (row, lanes) in transposed[..rows].iter().enumerate() {
            let at = (rows * part + row) * stride;
            items[at..at + length]
                .copy_from_slice(&lanes.to_bytes().as_slice()[16 * part..][..length]);
        }
    }
}

/// A stride always fits 32 bits. Knowing that, the compiler needs one bounds check for all items.
#[inline(always)]
fn narrowed(stride: usize) -> usize {
    stride as u32 as usize
}

/// Of `f64`s, only the first two vectors count.
#[inline(always)]
fn transpose<S: Simd, const SIZE: usize>([a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 4] {
    const HALVES: [[usize; 4]; 2] = [[0, 1, 4, 5], [2, 3, 6, 7]];
    if const { SIZE == 8 } {
        return [pick::<S>(a, b, HALVES[0]), pick::<S>(a, b, HALVES[1]), c, d];
    }
    let (ab_low, ab_high) = (pick::<S>(a, b, [0, 4, 1, 5]), pick::<S>(a, b, [2, 6, 3, 7]));
    let (cd_low, cd_high) = (pick::<S>(c, d, [0, 4, 1, 5]), pick::<S>(c, d, [2, 6, 3, 7]));
    [
        pick::<S>(ab_low, cd_low, HALVES[0]),
        pick::<S>(ab_low, cd_low, HALVES[1]),
        pick::<S>(ab_high, cd_high, HALVES[0]),
        pick::<S>(ab_high, cd_high, HALVES[1]),
    ]
}

/// In each part, these of the four words of `a` followed by the four of `b`.
#[inline(always)]
fn pick<S: Simd>(a: S::f32s, b: S::f32s, words: [usize; 4]) -> S::f32s {
    let (mut bytes, mut from_b) = ([0; MOST_BYTES], 0);
    for lane in 0..S::f32s::LEN {
        let first = 4 * (words[lane % 4] % 4) as u8;
        bytes[4 * lane..][..4].copy_from_slice(&[first, first + 1, first + 2, first + 3]);
        from_b |= u64::from(words[lane % 4] >= 4) << lane;
    }
    let shuffle = S::u8s::from_slice(a.token(), &bytes[..S::u8s::LEN]);
    let (a, b) = (a.swizzle_dyn_within_blocks(shuffle), b.swizzle_dyn_within_blocks(shuffle));
    S::mask32s::from_bitmask(a.token(), from_b).select(b, a)
}
