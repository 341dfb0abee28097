// ---- Stochastic rounding: more of codec, which follows codec.wgsl ----
//
// A value goes to one of the two codes beside it, each as often as makes the mean right. So a small change
// to a stored field adds up over many frames, where rounding to nearest would lose it every time.

/// Noise for the two numbers of an item, with the same bits on every device. Change the seed on every frame.
fn sp_noise(seed: u32, index: u32) -> vec2u {
    let key = sp_impl_scramble(vec2u(seed + 0x9e3779b9u));
    return sp_impl_scramble(vec2u(2u * index, 2u * index + 1u) * 0x9e3779b9u + key);
}

/// Encodes `value` in any format with no bias, given 32 random bits. A value that the format holds is never
/// changed. Beyond the format's range, and for NaN, it is sp_encode to nearest.
fn sp_encode_stochastic(value: f32, format: u32, noise: u32) -> u32 {
    return sp_encode_bits_stochastic(bitcast<u32>(value), format, noise);
}

/// sp_encode_stochastic on the bits of an f32.
fn sp_encode_bits_stochastic(bits: u32, format: u32, noise: u32) -> u32 {
    let size = select(bits & 0x7fffffffu, bits, format == SP_UNORM16_FORMAT || format == SP_U16_FORMAT);
    // The bits of the largest value, and how many of the significand's lie below a step.
    var largest = 0x3f800000u;
    var dropped = 150u - (size >> 23u);
    if format == SP_E4M11_FORMAT {
        largest = 0x44fff000u;
        dropped = 135u - min(size >> 23u, 123u);
    } else if format == SP_F16_FORMAT {
        largest = 0x477fe000u;
        dropped = 126u - min(size >> 23u, 113u);
    } else if format == SP_BF16_FORMAT {
        largest = 0x7f7f0000u;
        dropped = 16u;
    } else if format == SP_U16_FORMAT {
        largest = 0x477fff00u;
    }
    let code = sp_encode_bits(bits, format, select(SP_ROUND_NEAREST, SP_ROUND_TRUNCATE, size < largest));
    var rises = (noise >> 8u) < sp_impl_dropped_share(size, dropped);
    var away = 1u;
    if format == SP_UNORM16_FORMAT || format == SP_SNORM16_FORMAT {
        rises = sp_impl_fraction_rises(min(size, largest), select(16u, 15u, format == SP_SNORM16_FORMAT), noise);
        away = select(1u, 0xffffu, size != bits);
    }
    return (code + select(0u, away, rises && size < largest)) & 0xffffu;
}

/// A pair as the colour to write to an rgba8unorm target, with the noise of sp_noise.
fn sp_texel_encode_stochastic(pair: vec2f, formats: vec2u, noise: vec2u) -> vec4f {
    return sp_codes_to_color(vec2u(sp_encode_stochastic(pair.x, formats.x, noise.x), sp_encode_stochastic(pair.y, formats.y, noise.y)));
}

// The multipliers are those that Chris Wellons found to have the least bias.
fn sp_impl_scramble(given: vec2u) -> vec2u {
    let first = (given ^ (given >> vec2u(16u))) * 0x7feb352du;
    let second = (first ^ (first >> vec2u(15u))) * 0x846ca68bu;
    return second ^ (second >> vec2u(16u));
}

// What the low bits of a significand are of a step, in 24 bits.
fn sp_impl_dropped_share(size: u32, dropped: u32) -> u32 {
    let significand = sp_impl_significand(size);
    return ((significand << (24u - min(dropped, 24u))) & 0xffffffu) >> min(max(dropped, 24u) - 24u, 31u);
}

// Between the floats that two codes decode to, so that those never creep. In units of 2^-39, both
// differences are exact.
fn sp_impl_fraction_rises(size: u32, bits: u32, noise: u32) -> bool {
    let code = sp_impl_fraction_encode(size, bits, false);
    let below = bitcast<f32>(sp_impl_fraction_decode(code, bits));
    let above = bitcast<f32>(sp_impl_fraction_decode(min(code + 1u, (1u << bits) - 1u), bits));
    let units = vec2u(vec2f(above - below, bitcast<f32>(size) - below) * 549755813888.0);
    return sp_impl_whole_product(noise, units.x).y < units.y;
}
