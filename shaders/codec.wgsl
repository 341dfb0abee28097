// sigmapack codec: two 16-bit values in one RGBA8 texel. MIT OR Apache-2.0.
//
// R and G hold the first code's high and low byte, B and A the second's. Codes are built in
// integers, so every device gives the same bytes. The e4m11 format is Felix Woitzel's (2012).
// Names that start with sp_impl_ are private and may change.

/// Sign (1 is positive), 4 exponent and 11 mantissa bits. Up to 2047.5, in steps down to 2^-15.
const SP_E4M11_FORMAT: u32 = 0u;
/// IEEE 754 half precision.
const SP_F16_FORMAT: u32 = 1u;
/// The upper half of an f32.
const SP_BF16_FORMAT: u32 = 2u;
/// 0 to 1 in 65,535 equal steps.
const SP_UNORM16_FORMAT: u32 = 3u;
/// The whole numbers 0 to 65,535.
const SP_U16_FORMAT: u32 = 4u;
/// -1 to 1 in steps of 1 / 32,767, as a two's complement integer.
const SP_SNORM16_FORMAT: u32 = 5u;

/// To the nearest code, ties to even.
const SP_ROUND_NEAREST: u32 = 0u;
/// Toward zero.
const SP_ROUND_TRUNCATE: u32 = 1u;

/// Encodes `value` as an e4m11 code, rounding to nearest, ties to even.
/// Saturates at +-2047.5; NaN becomes zero. Relative error is at most 2^-12 from 1/16 up.
fn sp_e4m11_encode(value: f32) -> u32 {
    return sp_encode(value, SP_E4M11_FORMAT, SP_ROUND_NEAREST);
}

/// The exact value of an e4m11 code. Both 0x0000 and 0x8000 are +0.
fn sp_e4m11_decode(code: u32) -> f32 {
    return sp_decode(code, SP_E4M11_FORMAT);
}

/// Encodes `value` in any format. Where the format has no infinity it saturates, and where it
/// has no NaN that becomes zero.
fn sp_encode(value: f32, format: u32, rounding: u32) -> u32 {
    return sp_encode_bits(bitcast<u32>(value), format, rounding);
}

/// The value of the low 16 bits of `code`.
fn sp_decode(code: u32, format: u32) -> f32 {
    return bitcast<f32>(sp_decode_bits(code, format));
}

/// sp_encode on the bits of an f32. WGSL may alter a NaN, an infinity or a subnormal while it is
/// an f32, so use this form where those must be exact.
fn sp_encode_bits(bits: u32, format: u32, rounding: u32) -> u32 {
    let size = bits & 0x7fffffffu;
    let sign_bit = (bits >> 16u) & 0x8000u;
    let is_nan = size > 0x7f800000u;
    let nearest = rounding == SP_ROUND_NEAREST;
    // Negatives and NaN lie above infinity as integers.
    let positive = select(bits, 0u, bits > 0x7f800000u);
    var code: u32;
    if format == SP_E4M11_FORMAT {
        let finite = min(sp_impl_narrow(size, 11u, 123u, nearest), 0x7fffu) | (sign_bit ^ 0x8000u);
        code = select(finite, 0x8000u, is_nan || size == 0u);
    } else if format == SP_F16_FORMAT {
        // Truncation never rounds a finite value up to infinity.
        let largest = select(0x7bffu, 0x7c00u, nearest || size == 0x7f800000u);
        let number = min(sp_impl_narrow(size, 10u, 113u, nearest), largest);
        code = sign_bit | select(number, 0x7e00u | ((size >> 13u) & 0x3ffu), is_nan);
    } else if format == SP_BF16_FORMAT {
        code = sign_bit | select(sp_impl_round_shift(size, 16u, nearest), (size >> 16u) | 0x40u, is_nan);
    } else if format == SP_SNORM16_FORMAT {
        let steps = sp_impl_fraction_encode(select(size, 0u, is_nan), 15u, nearest);
        code = select(steps, (0u - steps) & 0xffffu, sign_bit != 0u);
    } else if format == SP_UNORM16_FORMAT {
        code = sp_impl_fraction_encode(positive, 16u, nearest);
    } else {
        let whole = min(positive, 0x477fff00u); // 65535.0
        code = sp_impl_round_shift(sp_impl_significand(whole), min(150u - (whole >> 23u), 31u), nearest);
    }
    return code;
}

/// sp_decode to the bits of an f32. A signalling NaN comes back quiet.
fn sp_decode_bits(code: u32, format: u32) -> u32 {
    let size = code & 0x7fffu;
    let sign_bit = (code & 0x8000u) << 16u;
    var bits = bitcast<u32>(f32(code & 0xffffu));
    if format == SP_E4M11_FORMAT {
        bits = select((sign_bit ^ 0x80000000u) | sp_impl_widen(size, 11u, 123u), 0u, size == 0u);
    } else if format == SP_F16_FORMAT {
        let special = (size << 13u) | select(0x7f800000u, 0x7fc00000u, size > 0x7c00u);
        bits = sign_bit | select(sp_impl_widen(size, 10u, 113u), special, size >= 0x7c00u);
    } else if format == SP_BF16_FORMAT {
        bits = (code << 16u) | select(0u, 0x400000u, size > 0x7f80u);
    } else if format == SP_UNORM16_FORMAT {
        bits = sp_impl_fraction_decode(code & 0xffffu, 16u);
    } else if format == SP_SNORM16_FORMAT {
        bits = sign_bit | sp_impl_fraction_decode(select(size, min(0x8000u - size, 0x7fffu), sign_bit != 0u), 15u);
    }
    return bits;
}

/// A pair as the colour to write to an rgba8unorm target, with blending off.
fn sp_texel_encode(pair: vec2f, formats: vec2u, rounding: u32) -> vec4f {
    return sp_codes_to_color(vec2u(sp_encode(pair.x, formats.x, rounding), sp_encode(pair.y, formats.y, rounding)));
}

/// The pair in a colour that was loaded, unfiltered, from an rgba8unorm texture.
fn sp_texel_decode(color: vec4f, formats: vec2u) -> vec2f {
    let codes = sp_color_to_codes(color);
    return vec2f(sp_decode(codes.x, formats.x), sp_decode(codes.y, formats.y));
}

/// Two codes as an rgba8unorm colour.
fn sp_codes_to_color(codes: vec2u) -> vec4f {
    return vec4f(sp_codes_to_bytes(codes)) / 255.0;
}

/// The two codes in an rgba8unorm colour. Rounding absorbs the error of a mediump sampler.
fn sp_color_to_codes(color: vec4f) -> vec2u {
    return sp_bytes_to_codes(vec4u(color * 255.0 + 0.5));
}

/// Two codes as an rgba8uint texel.
fn sp_codes_to_bytes(codes: vec2u) -> vec4u {
    return (codes.xxyy >> vec4u(8u, 0u, 8u, 0u)) & vec4u(0xffu);
}

/// The two codes in an rgba8uint texel.
fn sp_bytes_to_codes(bytes: vec4u) -> vec2u {
    return (bytes.xz << vec2u(8u)) | bytes.yw;
}

/// Samples level 0 of a packed rgba8unorm texture at `uv`, clamped to its edge. It decodes four
/// texels and then blends: a sampler would blend their bytes, which means nothing.
fn sp_sample_bilinear(texels: texture_2d<f32>, uv: vec2f, formats: vec2u) -> vec2f {
    let size = vec2f(textureDimensions(texels, 0));
    let position = clamp(uv * size - 0.5, vec2f(0.0), size - 1.0);
    let low = vec2i(position);
    let high = vec2i(ceil(position));
    let weight = position - floor(position);
    let top_left = sp_texel_decode(textureLoad(texels, low, 0), formats);
    let top_right = sp_texel_decode(textureLoad(texels, vec2i(high.x, low.y), 0), formats);
    let bottom_left = sp_texel_decode(textureLoad(texels, vec2i(low.x, high.y), 0), formats);
    let bottom_right = sp_texel_decode(textureLoad(texels, high, 0), formats);
    return mix(mix(top_left, top_right, weight.x), mix(bottom_left, bottom_right, weight.x), weight.y);
}

// value / 2^shift, for a shift from 1 to 31.
fn sp_impl_round_shift(value: u32, shift: u32, nearest: bool) -> u32 {
    let just_under_half = (1u << (shift - 1u)) - 1u;
    return (value + select(0u, just_under_half + ((value >> shift) & 1u), nearest)) >> shift;
}

// Wrong for zero and subnormals, which every caller shifts away.
fn sp_impl_significand(size: u32) -> u32 {
    return (size & 0x7fffffu) | 0x800000u;
}

// The size of an f32 in a small float, unbounded above. `lowest` is the f32 exponent field of its
// smallest normal value. A significand that rounds up carries into the exponent by itself.
fn sp_impl_narrow(size: u32, mantissa_bits: u32, lowest: u32, nearest: bool) -> u32 {
    let exponent = max(size >> 23u, lowest);
    let shift = min(23u - mantissa_bits + exponent - (size >> 23u), 31u);
    return ((exponent - lowest) << mantissa_bits) + sp_impl_round_shift(sp_impl_significand(size), shift, nearest);
}

// The inverse. Converting a small integer to f32 is exact, and normalizes a subnormal for free.
fn sp_impl_widen(size: u32, mantissa_bits: u32, lowest: u32) -> u32 {
    let normal = (size << (23u - mantissa_bits)) + ((lowest - 1u) << 23u);
    let subnormal = bitcast<u32>(f32(size)) - ((127u + mantissa_bits - lowest) << 23u);
    return select(normal, select(subnormal, 0u, size == 0u), size < (1u << mantissa_bits));
}

// For a format in which 2^bits - 1 is one. `unclamped` is the bits of a positive value.
fn sp_impl_fraction_encode(unclamped: u32, bits: u32, nearest: bool) -> u32 {
    // The top 32 bits of significand * (2^bits - 1). The only tie, 0.5, goes up to even.
    let size = min(unclamped, 0x3f800000u);
    let significand = sp_impl_significand(size);
    let product = (significand << 8u) - ((significand - 1u) >> (bits - 8u)) - 1u;
    let shift = 157u - bits - (size >> 23u);
    let code = select(0u, ((product >> min(shift, 31u)) + 1u) >> 1u, shift < 32u);
    // Truncation compares with the decoded value, so that decoding and encoding never creeps.
    return code - u32(!nearest && sp_impl_fraction_decode(code, bits) > size);
}

// code / (2^bits - 1), correctly rounded: in binary that is the bits of the code, repeating for ever.
fn sp_impl_fraction_decode(code: u32, bits: u32) -> u32 {
    let exponent = bitcast<u32>(f32(code | 1u)) >> 23u;
    let top = code << (158u - exponent);
    let digits = top | (top >> bits);
    return select(((exponent - bits - 1u) << 23u) + (digits >> 8u) + ((digits >> 7u) & 1u), 0u, code == 0u);
}
