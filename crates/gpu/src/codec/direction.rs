//! Unit vectors and rotations in few bits. `shaders/codec_directions.wgsl` explains the steps.
//!
//! These take them in `f64`, which is exact for their integers, and with no branch, so that a loop over
//! items becomes SIMD.

use std::fmt;
use std::hint::select_unpredictable as choose;
use std::str::FromStr;

use crate::error::{Error, Result, by_name};

/// A format for a direction in space, or for a rotation. It displays and parses as its name in lower case.
///
/// The input need not have unit length. Zero, NaN and infinity have no direction, and become +z or the
/// identity. Every device gives the same code, whose bytes are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// A vector as two `i8` on an octahedron, within 0.64°.
    Oct8,
    /// A vector as two `i16` on an octahedron, within 0.0025°.
    Oct16,
    /// A quaternion as three signed fields of 10 bits and one of 2, within 0.16°.
    Quat10,
    /// A quaternion as the four `i16` of glTF's `EXT_meshopt_compression`, within 0.0025°.
    Quat16,
}

/// What each format declares.
struct Facts {
    name: &'static str,
    numbers: usize,
    bytes: usize,
    field_bits: u32,
    worst_degrees: f64,
}

impl Direction {
    #[inline(always)]
    const fn facts(self) -> Facts {
        let (name, numbers, bytes, field_bits, worst_degrees) = match self {
            Self::Oct8 => ("oct8", 3, 2, 8, 0.64),
            Self::Oct16 => ("oct16", 3, 4, 16, 0.0025),
            Self::Quat10 => ("quat10", 4, 4, 10, 0.16),
            Self::Quat16 => ("quat16", 4, 8, 16, 0.0025),
        };
        Facts { name, numbers, bytes, field_bits, worst_degrees }
    }

    /// Every one.
    pub const ALL: &[Self] = &[Self::Oct8, Self::Oct16, Self::Quat10, Self::Quat16];

    /// The numbers that it takes: x, y and z, and for a quaternion w.
    #[inline(always)]
    pub const fn numbers(self) -> usize {
        self.facts().numbers
    }

    /// The size of a code.
    pub const fn bytes(self) -> usize {
        self.facts().bytes
    }

    /// The most by which a direction, or a rotation, is turned.
    pub const fn worst_degrees(self) -> f64 {
        self.facts().worst_degrees
    }

    /// The width of a field, and its value for one.
    #[inline(always)]
    const fn field(self) -> (u32, i32) {
        let bits = self.facts().field_bits;
        (bits, (1 << (bits - 1)) - 1)
    }

    /// The code of (x, y, z, w), in the low bits. A vector's w is ignored.
    #[inline(always)]
    pub fn encode(self, [x, y, z, w]: [f32; 4]) -> u64 {
        let (bits, one) = self.field();
        let field = |code: i32, at: u32| u64::from(code as u32 & ((1 << bits) - 1)) << (at * bits);
        if self.numbers() == 3 {
            let [i, j] = octahedral([x, y, z, 0.0], one);
            return field(i, 0) | field(j, 1);
        }
        let ([a, b, c], largest) = smallest_three([x, y, z, w], one);
        field(a, 0)
            | field(b, 1)
            | field(c, 2)
            | field(largest | if bits == 16 { one - 3 } else { 0 }, 3)
    }

    /// The unit vector of a code, with a w of zero; or its quaternion, whose largest number is positive.
    #[inline(always)]
    pub fn decode(self, code: u64) -> [f32; 4] {
        self.decode_words([code as u32, (code >> 32) as u32])
    }

    /// With no number of 64 bits in it, a loop over this gets twice the SIMD lanes.
    #[doc(hidden)]
    #[inline(always)]
    pub fn decode_words(self, words: [u32; 2]) -> [f32; 4] {
        let (bits, one) = self.field();
        let field = |at: u32| {
            let (word, start) = (words[(at * bits / 32) as usize] as i32, at * bits % 32);
            word << (32 - start - bits) >> (32 - bits)
        };
        if self.numbers() == 3 {
            let (i, j) = (field(0).max(-one) as f32, field(1).max(-one) as f32);
            let z = one as f32 - i.abs() - j.abs();
            let fold = choose(z < 0.0, z, 0.0);
            let (x, y) = (i - fold.copysign(i), j - fold.copysign(j));
            let unit = (x * x + y * y + z * z).sqrt().recip();
            return [x * unit, y * unit, z * unit, 0.0];
        }
        // glTF's last number gives the value for one, so that an encoder may use fewer bits.
        let (one, largest) =
            if bits == 16 { (field(3) | 3, field(3) & 3) } else { (one, (words[0] >> 30) as i32) };
        let unit = std::f32::consts::FRAC_1_SQRT_2 / one as f32;
        let [a, b, c] = [field(0) as f32 * unit, field(1) as f32 * unit, field(2) as f32 * unit];
        let rest = 1.0 - a * a - b * b - c * c;
        rotated([a, b, c, choose(rest > 0.0, rest, 0.0).sqrt()], 3 - largest)
    }
}

/// From number `by` on, and then around.
#[inline(always)]
fn rotated<T: Copy>([a, b, c, d]: [T; 4], by: i32) -> [T; 4] {
    let (one, two) = (by & 1 != 0, by & 2 != 0);
    let [a, b, c, d] = [choose(one, b, a), choose(one, c, b), choose(one, d, c), choose(one, a, d)];
    [choose(two, c, a), choose(two, d, b), choose(two, a, c), choose(two, b, d)]
}

/// The sizes as integers, the largest with 24 bits, and the signs. What has no direction is number `usual`.
#[inline(always)]
fn integers(v: [f32; 4], usual: usize) -> ([i32; 4], [bool; 4]) {
    let exponent = |at: usize| v[at].to_bits() >> 23 & 0xff;
    let top = exponent(0).max(exponent(1)).max(exponent(2).max(exponent(3)));
    let is_sound = (top != 0) & (top != 0xff);
    let size = |at: usize| {
        let digits = choose(exponent(at) == 0, 0, v[at].to_bits() & 0x7f_ffff | 0x80_0000);
        choose(is_sound, digits >> (top - exponent(at)).min(31), u32::from(at == usual) << 23)
            as i32
    };
    let is_negative = |at: usize| is_sound & v[at].is_sign_negative();
    (
        [size(0), size(1), size(2), size(3)],
        [is_negative(0), is_negative(1), is_negative(2), is_negative(3)],
    )
}

/// Of a number from 0 to 2^31. A cast would test its range, one item at a time.
#[inline(always)]
fn floor(x: f64) -> i32 {
    (x.floor() + 4_503_599_627_370_496.0).to_bits() as i32
}

#[inline(always)]
fn octahedral(v: [f32; 4], one: i32) -> [i32; 2] {
    let ([x, y, z, _], [left, down, back, _]) = integers(v, 2);
    let (sum, z) = (x + y + z, choose(back, -z, z));
    let below = |part: i32| floor(f64::from(part) * f64::from(one) / f64::from(sum)).min(one - 1);
    let first = [below(choose(back, sum - y, x)), below(choose(back, sum - x, y))];
    let (mut best, mut least) = ([0; 2], [u32::MAX, 1]);
    for step in 0..4 {
        let (i, j) = (first[0] + (step & 1), first[1] + (step >> 1));
        let c = one - i - j;
        let (a, b) = (i + c.min(0), j + c.min(0));
        let across = |a: i32, p: i32, b: i32, q: i32| {
            (a.wrapping_mul(p).wrapping_sub(b.wrapping_mul(q)).unsigned_abs() >> 11).pow(2)
        };
        let miss = [
            across(b, z, c, y) + across(c, x, a, z) + across(a, y, b, x),
            (a * a + b * b + c * c) as u32,
        ];
        let is_better =
            u64::from(miss[0]) * u64::from(least[1]) < u64::from(least[0]) * u64::from(miss[1]);
        let code = [choose(left & (a != 0), -i, i), choose(down & (b != 0), -j, j)];
        for at in 0..2 {
            (best[at], least[at]) =
                (choose(is_better, code[at], best[at]), choose(is_better, miss[at], least[at]));
        }
    }
    best
}

/// With the index of the largest.
#[inline(always)]
fn smallest_three(q: [f32; 4], one: i32) -> ([i32; 3], i32) {
    let (sizes @ [x, y, z, w], signs) = integers(q, 3);
    let largest = choose(x.max(y) < z.max(w), 2 + i32::from(z < w), i32::from(x < y));
    let ([top, rest @ ..], [is_flipped, signs @ ..]) =
        (rotated(sizes, largest), rotated(signs, largest));
    let square = |size: i32| f64::from(size) * f64::from(size);
    let length = (square(x) + square(y) + square(z) + square(w)).sqrt().floor();
    let gain = (4096.0 * std::f64::consts::SQRT_2 * f64::from(one)).round();
    let (mut first, mut errors, mut slopes) = ([0; 3], [0; 3], [0; 3]);
    for at in 0..3 {
        let exact = floor(f64::from(rest[at]) * gain / length);
        first[at] = (exact >> 12).min(one - 1);
        errors[at] = (first[at] << 12) - exact;
        slopes[at] = floor(f64::from(rest[at] >> 4) * 4096.0 / f64::from(top >> 4));
    }
    let (mut best, mut least) = (0, i32::MAX);
    for step in 0..8 {
        let e = [
            errors[0] + ((step & 1) << 12),
            errors[1] + ((step & 2) << 11),
            errors[2] + ((step & 4) << 10),
        ];
        let along = (slopes[0] * e[0] + slopes[1] * e[1] + slopes[2] * e[2]).abs() >> 12;
        let miss = e[0] * e[0] + e[1] * e[1] + e[2] * e[2] + along * along;
        (best, least) = (choose(miss < least, step, best), miss.min(least));
    }
    let code = |at: usize| (first[at] + (best >> at & 1)) * choose(signs[at] == is_flipped, 1, -1);
    ([code(0), code(1), code(2)], largest)
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.facts().name)
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("format", Self::ALL, name)
    }
}
