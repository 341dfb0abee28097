//! Stochastic rounding to the 16-bit formats. Truncation gives the code below each value, and decoding
//! tells how far that and the next one lie. So the loops here know no format's bits.

use std::hint::select_unpredictable;

use bytemuck::{bytes_of, bytes_of_mut, pod_read_unaligned};
use fearless_simd::{Level, dispatch};
use sigmapack_gpu::codec::{ByteOrder, Format, Noise, Packing, Rounding};

use crate::BLOCK;
use crate::codec;

/// The numbers that are rounded together. Even lanes have the first format, and odd ones the second.
const LANES: usize = 2 * BLOCK;

/// What the loops need of each lane's format.
struct Formats {
    ends: [[f32; LANES]; 2],
    /// From the code of a negative value to the next one away from zero.
    negative_steps: [u16; LANES],
    /// Whether a step is a power of two.
    are_binary: [bool; LANES],
}

pub(crate) fn pack(level: Level, packing: Packing, noise: Noise, pairs: &[u8], texels: &mut [u8]) {
    let (formats, integers) = (packing.formats(), packing.integers());
    let native = packing.with_byte_order(ByteOrder::Native);
    let (truncating, decoding) = (
        native.with_rounding(Rounding::Truncate),
        Packing::mixed(formats[0], formats[1]).with_byte_order(ByteOrder::Native),
    );
    let lanes = Formats {
        ends: [0, 1]
            .map(|end| each(formats.map(|it| <[f32; 2]>::from(it.range().into_inner())[end]))),
        negative_steps: each(formats.map(|it| if it == Format::Snorm16 { u16::MAX } else { 1 })),
        are_binary: each(formats.map(|it| !matches!(it, Format::Unorm16 | Format::Snorm16))),
    };
    let blocks = pairs.chunks_exact(4 * LANES).zip(texels.chunks_exact_mut(2 * LANES));
    for (first, (pairs, texels)) in (0..).step_by(BLOCK).zip(blocks) {
        let (values, noise): ([f32; LANES], _) = (pod_read_unaligned(pairs), noise.after(first));
        let (mut codes, mut decoded) = ([[0u16; LANES]; 2], [[0f32; LANES]; 2]);
        codec::pack(level, truncating, pairs, bytes_of_mut(&mut codes[0]));
        dispatch!(level, _simd => lanes.step_away(&values, &mut codes));
        codec::unpack(level, decoding, bytes_of(&codes), bytes_of_mut(&mut decoded));
        let truncated = codes[0];
        let has_strays = match lanes.are_binary {
            [true, true, ..] => {
                dispatch!(level, _simd => lanes.choose::<false>(&values, &decoded, noise, &mut codes))
            }
            _ => {
                dispatch!(level, _simd => lanes.choose::<true>(&values, &decoded, noise, &mut codes))
            }
        };
        if has_strays || integers != [false; 2] {
            for (at, code) in codes[0].iter_mut().enumerate() {
                let exact =
                    || formats[at % 2].encode_stochastic(values[at], noise.of_number(at as u32));
                if integers[at % 2] {
                    *code = truncated[at];
                } else if !lanes.is_plain(at, values[at]) {
                    *code = exact();
                }
            }
        }
        let order = packing.byte_order();
        dispatch!(level, _simd => store(order, &codes[0], texels));
    }
}

fn each<T: Copy>(pair: [T; 2]) -> [T; LANES] {
    std::array::from_fn(|lane| pair[lane % 2])
}

#[inline(always)]
fn store(order: ByteOrder, codes: &[u16; LANES], texels: &mut [u8]) {
    let turn = if order == ByteOrder::Rgba { 8 } else { 0 };
    for (code, bytes) in codes.iter().zip(texels.as_chunks_mut().0) {
        *bytes = code.rotate_left(turn).to_le_bytes();
    }
}

impl Formats {
    /// Whether it is in range, and not so small that a share of its step would underflow.
    #[inline(always)]
    fn is_plain(&self, lane: usize, value: f32) -> bool {
        (self.ends[0][lane] <= value)
            & (value <= self.ends[1][lane])
            & ((value == 0.0) | (value.abs() > 1e-27))
    }

    #[inline(always)]
    fn step_away(&self, values: &[f32; LANES], [below, above]: &mut [[u16; LANES]; 2]) {
        for lane in 0..LANES {
            let step = if values[lane] < 0.0 { self.negative_steps[lane] } else { 1 };
            above[lane] = below[lane].wrapping_add(step);
        }
    }

    /// Leaves each result in the first codes. Tells whether any value is not plain.
    #[inline(always)]
    fn choose<const HAS_FRACTIONS: bool>(
        &self,
        values: &[f32; LANES],
        decoded: &[[f32; LANES]; 2],
        noise: Noise,
        [below, above]: &mut [[u16; LANES]; 2],
    ) -> bool {
        const UNIT: f32 = (1u64 << 39) as f32;
        let mut strays = 0u32;
        for lane in 0..LANES {
            let (rise, run) = (
                (values[lane] - decoded[0][lane]).abs(),
                (decoded[1][lane] - decoded[0][lane]).abs(),
            );
            let bits = noise.of_number(lane as u32);
            let mut rises = ((bits >> 8) as i32 + 1) as f32 / 16_777_216.0 * run <= rise;
            if HAS_FRACTIONS {
                // The noise is taken in two halves, so that each product is exact.
                let reach =
                    (f64::from((rise * UNIT).trunc()) * 4_294_967_296.0, f64::from(run * UNIT));
                let falls_within = f64::from(bits >> 16) * 65536.0 * reach.1 - reach.0
                    < -f64::from(bits & 0xffff) * reach.1;
                rises = (self.are_binary[lane] & rises) | (!self.are_binary[lane] & falls_within);
            }
            below[lane] = select_unpredictable(rises & (rise > 0.0), above[lane], below[lane]);
            strays |= u32::from(!self.is_plain(lane, values[lane]));
        }
        strays != 0
    }
}
