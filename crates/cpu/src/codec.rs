//! The codecs on SIMD lanes. A CPU's float arithmetic is exactly specified, so unlike the shader
//! this lets it do the rounding wherever that is quicker.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use sigmapack_gpu::codec::single::{E4M11, F16, INFINITY, SmallFloat};
use sigmapack_gpu::codec::{ByteOrder, CodecCall, Format, Packing, Rounding};

use crate::prefetch::fetch_beyond;
use crate::twin::PackedTwin;
use crate::{BLOCK, directions, fitted, stochastic};

/// 2^23. In a sum with it, a smaller float is rounded to a whole number, left in the low bits.
const WHOLE: f32 = 8_388_608.0;

pub(crate) fn twin(call: CodecCall, level: Level) -> Box<PackedTwin<'static>> {
    match call {
        CodecCall::Pack(packing, Some(noise)) => Box::new(move |pairs, texels, first| {
            stochastic::pack(level, packing, noise.after(first as u64), pairs[0], texels[0]);
        }),
        CodecCall::Pack(packing, None) => {
            Box::new(move |pairs, texels, _| pack(level, packing, pairs[0], texels[0]))
        }
        CodecCall::Unpack(packing) => {
            Box::new(move |texels, pairs, _| unpack(level, packing, texels[0], pairs[0]))
        }
        CodecCall::PackDirection(format) => directions::encoder(format, level),
        CodecCall::UnpackDirection(format) => directions::decoder(format, level),
        CodecCall::PackFitted(fits, None) => Box::new(move |pairs, texels, _| {
            dispatch!(level, _simd => fitted::pack(fits, None, pairs[0], texels[0]));
        }),
        CodecCall::PackFitted(fits, Some(noise)) => Box::new(move |pairs, texels, first| {
            let noise = noise.after(first as u64);
            dispatch!(level, _simd => fitted::pack(fits, Some(noise), pairs[0], texels[0]));
        }),
        CodecCall::UnpackFitted(fits) => Box::new(
            move |texels, pairs, _| dispatch!(level, _simd => fitted::unpack(fits, texels[0], pairs[0])),
        ),
    }
}

pub(crate) fn pack(level: Level, packing: Packing, pairs: &[u8], texels: &mut [u8]) {
    let order = packing.byte_order();
    by_halves::<8, 2>(packing, pairs, texels, |format, values, codes| match packing.rounding() {
        _ if format == Format::U16 && packing.integers().contains(&true) => {
            for (&id, code) in values.as_chunks().0.iter().zip(codes.as_chunks_mut().0) {
                *code = order.bytes(u32::from_ne_bytes(id).min(0xffff) as u16);
            }
        }
        Rounding::Nearest => {
            dispatch!(level, simd => encode_slice::<_, true>(simd, format, order, values, codes))
        }
        Rounding::Truncate => {
            dispatch!(level, simd => encode_slice::<_, false>(simd, format, order, values, codes))
        }
    });
}

pub(crate) fn unpack(level: Level, packing: Packing, texels: &[u8], pairs: &mut [u8]) {
    by_halves::<4, 4>(packing, texels, pairs, |format, codes, values| {
        let order = packing.byte_order();
        if format == Format::U16 && packing.integers().contains(&true) {
            for (&code, id) in codes.as_chunks().0.iter().zip(values.as_chunks_mut().0) {
                *id = u32::from(order.code(code)).to_ne_bytes();
            }
        } else {
            dispatch!(level, simd => decode_slice(simd, format, order, codes, values));
        }
    });
}

/// Converts items of `INPUT` bytes to two halves of `HALF` bytes. If the formats differ, each
/// block is converted in both, and its second halves taken from the second.
fn by_halves<const INPUT: usize, const HALF: usize>(
    packing: Packing,
    input: &[u8],
    output: &mut [u8],
    convert: impl Fn(Format, &[u8], &mut [u8]),
) {
    let [first, second] = packing.formats();
    if first == second {
        return convert(first, input, output);
    }
    let mut seconds = [[[0; HALF]; 2]; BLOCK];
    let (items, _) = output.as_chunks_mut::<HALF>().0.as_chunks_mut::<2>();
    for (input, items) in input.chunks_exact(INPUT * BLOCK).zip(items.chunks_exact_mut(BLOCK)) {
        convert(first, input, items.as_flattened_mut().as_flattened_mut());
        convert(second, input, seconds.as_flattened_mut().as_flattened_mut());
        for (item, second) in items.iter_mut().zip(&seconds) {
            item[1] = second[1];
        }
    }
}

#[inline(always)]
fn encode_slice<S: Simd, const NEAREST: bool>(
    simd: S,
    format: Format,
    order: ByteOrder,
    values: &[u8],
    codes: &mut [u8],
) {
    let bytes = S::u8s::LEN;
    for (values, codes) in values.chunks_exact(2 * bytes).zip(codes.chunks_exact_mut(bytes)) {
        fetch_beyond(values);
        fetch_beyond(codes);
        let low =
            encode::<S, NEAREST>(format, S::u8s::from_slice(simd, &values[..bytes]).bitcast());
        let high =
            encode::<S, NEAREST>(format, S::u8s::from_slice(simd, &values[bytes..]).bitcast());
        in_order::<S>(order, low.relaxed_narrow(high)).to_bytes().store_slice(codes);
    }
}

#[inline(always)]
fn decode_slice<S: Simd>(
    simd: S,
    format: Format,
    order: ByteOrder,
    codes: &[u8],
    values: &mut [u8],
) {
    let bytes = S::u8s::LEN;
    for (codes, values) in codes.chunks_exact(bytes).zip(values.chunks_exact_mut(2 * bytes)) {
        fetch_beyond(codes);
        fetch_beyond(values);
        let (low, high) = in_order::<S>(order, S::u8s::from_slice(simd, codes).bitcast()).widen();
        decode::<S>(format, low).to_bytes().store_slice(&mut values[..bytes]);
        decode::<S>(format, high).to_bytes().store_slice(&mut values[bytes..]);
    }
}

#[inline(always)]
fn in_order<S: Simd>(order: ByteOrder, codes: S::u16s) -> S::u16s {
    if order == ByteOrder::Rgba { codes.swap_bytes() } else { codes }
}

#[inline(always)]
fn encode<S: Simd, const NEAREST: bool>(format: Format, bits: S::u32s) -> S::u32s {
    let simd = bits.token();
    let (size, sign) = (bits & 0x7fff_ffff, (bits >> 16) & 0x8000);
    let is_nan = size.cast_signed().simd_gt(INFINITY as i32);
    let positive = bits.simd_gt(INFINITY).select(S::u32s::splat(simd, 0), bits);
    match format {
        Format::E4m11 => {
            let size = is_nan.select(S::u32s::splat(simd, 0), size).min(2047.5f32.to_bits());
            // Less one, the floats from just below zero down to −∞ are the lowest integers.
            let is_negative = (bits - 1).cast_signed().simd_lt(f32::NEG_INFINITY.to_bits() as i32);
            let sign = is_negative.select(S::u32s::splat(simd, 0), S::u32s::splat(simd, 0x8000));
            narrow::<S, NEAREST>(E4M11, size) | sign
        }
        Format::F16 => {
            let largest: f32 = if NEAREST { 65536.0 } else { 65504.0 };
            let finite = narrow::<S, NEAREST>(F16, size.min(largest.to_bits()));
            let code = size.simd_eq(INFINITY).select(S::u32s::splat(simd, 0x7c00), finite);
            sign | is_nan.select(((size >> 13) & 0x3ff) | 0x7e00, code)
        }
        Format::Bf16 => {
            sign | is_nan.select((size >> 16) | 0x40, round_shift::<S, NEAREST>(size, 16))
        }
        Format::Unorm16 => fraction::<S, NEAREST>(positive, 65535.0),
        Format::Snorm16 => {
            let code =
                fraction::<S, NEAREST>(is_nan.select(S::u32s::splat(simd, 0), size), 32767.0);
            sign.simd_eq(0).select(code, (!code + 1) & 0xffff)
        }
        Format::U16 => round::<S, NEAREST>(S::f32s::from_bits(positive.min(65535f32.to_bits()))),
    }
}

/// For a format whose code `one` is 1. That times x is t − x, where t, its rounding and what that
/// leaves over are all exact.
#[inline(always)]
fn fraction<S: Simd, const NEAREST: bool>(size: S::u32s, one: f32) -> S::u32s {
    let x = S::f32s::from_bits(size.min(1f32.to_bits()));
    let t = x * (one + 1.0);
    let rounded = round::<S, true>(t);
    let left_over = t - to_float::<S>(rounded);
    let code = x.simd_gt(left_over + 0.5).select(rounded - 1, rounded);
    if NEAREST { code } else { (to_float::<S>(code) / one).simd_gt(x).select(code - 1, code) }
}

#[inline(always)]
fn decode<S: Simd>(format: Format, code: S::u32s) -> S::u32s {
    let (size, sign) = (code & 0x7fff, (code & 0x8000) << 16);
    let signed = size.cast_signed();
    match format {
        Format::E4m11 => {
            size.simd_eq(0).select(size, widen::<S>(E4M11, size) | (sign ^ 0x8000_0000))
        }
        Format::F16 => {
            let special = (size << 13) | INFINITY;
            let special = signed.simd_gt(0x7c00).select(special | 0x40_0000, special);
            sign | signed.simd_gt(0x7bff).select(special, widen::<S>(F16, size))
        }
        Format::Bf16 => signed.simd_gt(0x7f80).select(code | 0x40, code) << 16,
        Format::Unorm16 => (to_float::<S>(code) / 65535.0).to_bits(),
        Format::Snorm16 => (((code << 16).cast_signed() >> 16).max(-32767).to_float::<S::f32s>()
            / 32767.0)
            .to_bits(),
        Format::U16 => to_float::<S>(code).to_bits(),
    }
}

#[inline(always)]
fn narrow<S: Simd, const NEAREST: bool>(small: SmallFloat, size: S::u32s) -> S::u32s {
    let (dropped, lowest) = (23 - small.mantissa_bits, small.lowest << 23);
    if NEAREST {
        // Adding a float 2^dropped times as large rounds away the dropped bits, of subnormals too.
        // Its own low bits hold the code's exponent, so the sum's are the whole code.
        let exponent = (size & INFINITY).max(lowest);
        let large = exponent + (exponent >> dropped) + ((dropped << 23) - (lowest >> dropped));
        return (S::f32s::from_bits(size) + S::f32s::from_bits(large)).to_bits() & 0xffff;
    }
    let normal = (size - (lowest - (1 << 23))) >> dropped;
    let subnormal = round::<S, false>(S::f32s::from_bits(size) * small.smallest_step().recip());
    size.cast_signed().simd_lt(lowest as i32).select(subnormal, normal)
}

/// Read as if it were normal, a subnormal comes out halfway between its value and the least normal.
#[inline(always)]
fn widen<S: Simd>(small: SmallFloat, size: S::u32s) -> S::u32s {
    let normal = (size << (23 - small.mantissa_bits)) + ((small.lowest - 1) << 23);
    let normal = S::f32s::from_bits(normal);
    normal.min(normal.mul_add(2.0, -f32::from_bits(small.lowest << 23))).to_bits()
}

#[inline(always)]
fn round_shift<S: Simd, const NEAREST: bool>(value: S::u32s, shift: u32) -> S::u32s {
    if NEAREST {
        (value + ((value >> shift) & 1) + ((1 << (shift - 1)) - 1)) >> shift
    } else {
        value >> shift
    }
}

/// For values in [0, 2^23).
#[inline(always)]
fn round<S: Simd, const NEAREST: bool>(value: S::f32s) -> S::u32s {
    if NEAREST {
        (value + WHOLE).to_bits() - WHOLE.to_bits()
    } else {
        value.to_int::<S::i32s>().cast_unsigned()
    }
}

/// Signed conversion is one instruction everywhere; unsigned is not.
#[inline(always)]
fn to_float<S: Simd>(small: S::u32s) -> S::f32s {
    small.cast_signed().to_float()
}
