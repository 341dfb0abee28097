// sigmapack codec for GLSL ES 1.00, as in WebGL 1: two e4m11 values in one RGBA8 texel.
// MIT OR Apache-2.0. The format is Felix Woitzel's (2012).
//
// This language has no integers to rely on, and its exp2 and log2 are inexact. So codes are floats,
// and every step is a sum of whole numbers or a product with a power of two, which is exact.
// It needs `highp` floats of 24 bits. Names that start with sp_impl_ are private and may change.

#ifndef SP_CODEC_INCLUDED
#define SP_CODEC_INCLUDED

precision highp float;

// Takes `bits` out of the exponent of x, if that leaves it at least 2048, and counts them in y.
vec2 sp_impl_reduce(vec2 number, float bits, float power, float reciprocal) {
    return number.x >= 2048.0 * power ? vec2(number.x * reciprocal, number.y + bits) : number;
}

// The inverse.
vec2 sp_impl_restore(vec2 number, float bits, float power) {
    return number.y >= bits ? vec2(number.x * power, number.y - bits) : number;
}

/// Encodes `value` as an e4m11 code, from 0 to 65535, rounding to nearest, ties to even.
/// Saturates at +-2047.5. What NaN gives is up to the device.
float sp_e4m11_encode(float value) {
    vec2 number = vec2(min(abs(value), 2047.5) * 32768.0, 0.0);
    number = sp_impl_reduce(number, 8.0, 256.0, 0.00390625);
    number = sp_impl_reduce(number, 4.0, 16.0, 0.0625);
    number = sp_impl_reduce(number, 2.0, 4.0, 0.25);
    number = sp_impl_reduce(number, 1.0, 2.0, 0.5);
    float whole = floor(number.x);
    float rest = number.x - whole;
    bool up = rest > 0.5 || (rest == 0.5 && fract(whole * 0.5) > 0.0);
    return (value < 0.0 ? 0.0 : 32768.0) + number.y * 2048.0 + whole + float(up);
}

/// The exact value of an e4m11 code. Both 0 and 32768 are zero.
float sp_e4m11_decode(float code) {
    float size = code < 32768.0 ? code : code - 32768.0;
    float shift = max(floor(size * 0.00048828125) - 1.0, 0.0);
    vec2 number = vec2(size - shift * 2048.0, shift);
    number = sp_impl_restore(number, 8.0, 256.0);
    number = sp_impl_restore(number, 4.0, 16.0);
    number = sp_impl_restore(number, 2.0, 4.0);
    number = sp_impl_restore(number, 1.0, 2.0);
    return number.x * (code < 32768.0 && size > 0.0 ? -0.000030517578125 : 0.000030517578125);
}

/// Two codes as an RGBA8 colour.
vec4 sp_codes_to_color(vec2 codes) {
    vec2 high = floor(codes * 0.00390625);
    return vec4(high, codes - high * 256.0).xzyw / 255.0;
}

/// The two codes in an RGBA8 colour. Rounding absorbs the error of a mediump sampler.
vec2 sp_color_to_codes(vec4 color) {
    vec4 bytes = floor(color * 255.0 + 0.5);
    return bytes.xz * 256.0 + bytes.yw;
}

/// A pair as the colour to write to an RGBA8 target, with blending and dithering off.
vec4 sp_texel_encode(vec2 pair) {
    return sp_codes_to_color(vec2(sp_e4m11_encode(pair.x), sp_e4m11_encode(pair.y)));
}

/// The pair in a colour that was sampled with NEAREST.
vec2 sp_texel_decode(vec4 color) {
    vec2 codes = sp_color_to_codes(color);
    return vec2(sp_e4m11_decode(codes.x), sp_e4m11_decode(codes.y));
}

#endif
