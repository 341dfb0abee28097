//! Turns up to four adjacent words of each item into one vector for each word, at any stride, and
//! back.
//!
//! Each 128-bit part of a vector moves to or from memory on its own, so the 4×4 transposition that
//! is left never crosses between parts. Every instruction set does that in eight shuffles.

use fearless_simd::prelude::*;

use super::each;

const MOST_BYTES: usize = 64;

/// The first `K` words of as many items as there are lanes.
#[inline(always)]
pub(crate) fn load_quads<S: Simd, const K: usize>(
    simd: S,
    items: &[u8],
    stride: usize,
) -> [S::f32s; 4] {
    let (items, stride) = (&items[..reach::<S, K>(stride)], narrowed(stride));
    transpose::<S>(each!(row in 4 => {
        let mut bytes = [0; MOST_BYTES];
        for part in 0..S::f32s::LEN / 4 {
            let at = (4 * part + row) * stride;
            bytes[16 * part..][..4 * K].copy_from_slice(&items[at..at + 4 * K]);
        }
        S::u8s::from_slice(simd, &bytes[..S::u8s::LEN]).bitcast()
    }))
}

/// The inverse of [`load_quads`]. No other byte is written.
#[inline(always)]
pub(crate) fn store_quads<S: Simd, const K: usize>(
    words: [S::f32s; K],
    items: &mut [u8],
    stride: usize,
) {
    let (items, stride) = (&mut items[..reach::<S, K>(stride)], narrowed(stride));
    let rows = transpose::<S>(each!(i in 4 => words[i % K]));
    for part in 0..S::f32s::LEN / 4 {
        for (row, lanes) in rows.iter().enumerate() {
            let at = (4 * part + row) * stride;
            items[at..at + 4 * K]
                .copy_from_slice(&lanes.to_bytes().as_slice()[16 * part..][..4 * K]);
        }
    }
}

/// A stride always fits 32 bits. Knowing that, the compiler needs one bounds check for all items.
#[inline(always)]
fn narrowed(stride: usize) -> usize {
    stride as u32 as usize
}

#[inline(always)]
fn reach<S: Simd, const K: usize>(stride: usize) -> usize {
    (S::f32s::LEN - 1) * narrowed(stride) + 4 * K
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 4] {
    let (ab_low, ab_high) = (pick::<S>(a, b, [0, 4, 1, 5]), pick::<S>(a, b, [2, 6, 3, 7]));
    let (cd_low, cd_high) = (pick::<S>(c, d, [0, 4, 1, 5]), pick::<S>(c, d, [2, 6, 3, 7]));
    [
        pick::<S>(ab_low, cd_low, [0, 1, 4, 5]),
        pick::<S>(ab_low, cd_low, [2, 3, 6, 7]),
        pick::<S>(ab_high, cd_high, [0, 1, 4, 5]),
        pick::<S>(ab_high, cd_high, [2, 3, 6, 7]),
    ]
}

/// In each part, these of the four lanes of `a` followed by the four of `b`.
#[inline(always)]
fn pick<S: Simd>(a: S::f32s, b: S::f32s, lanes: [usize; 4]) -> S::f32s {
    let (mut bytes, mut from_b) = ([0; MOST_BYTES], 0);
    for lane in 0..S::f32s::LEN {
        let first = 4 * (lanes[lane % 4] % 4) as u8;
        bytes[4 * lane..][..4].copy_from_slice(&[first, first + 1, first + 2, first + 3]);
        from_b |= u64::from(lanes[lane % 4] >= 4) << lane;
    }
    let shuffle = S::u8s::from_slice(a.token(), &bytes[..S::u8s::LEN]);
    let (a, b) = (a.swizzle_dyn_within_blocks(shuffle), b.swizzle_dyn_within_blocks(shuffle));
    S::mask32s::from_bitmask(a.token(), from_b).select(b, a)
}
