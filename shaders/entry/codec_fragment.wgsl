// What the fragment conformance cases render. An f32 travels as a texel's four bytes, low first.

// WGSL may alter subnormals, infinities and NaN while they are floats, so those go as bits.
fn is_plain(bits: u32) -> bool {
    let exponent = (bits >> 23u) & 0xffu;
    return exponent != 0u && exponent != 0xffu;
}

fn encode_pair(bits: vec2u) -> vec4f {
    let codes = vec2u(sp_encode_bits(bits.x, FORMATS.x, ROUNDING), sp_encode_bits(bits.y, FORMATS.y, ROUNDING));
    let as_floats = sp_texel_encode(bitcast<vec2f>(bits), FORMATS, ROUNDING);
    return select(sp_codes_to_color(codes), as_floats, is_plain(bits.x) && is_plain(bits.y));
}

fn decode_pair(color: vec4f) -> vec2u {
    let codes = sp_color_to_codes(color);
    let bits = vec2u(sp_decode_bits(codes.x, FORMATS.x), sp_decode_bits(codes.y, FORMATS.y));
    return select(bits, bitcast<vec2u>(sp_texel_decode(color, FORMATS)), vec2(is_plain(bits.x), is_plain(bits.y)));
}

fn encode(color: vec4f) -> vec4f {
    let halves = sp_color_to_codes(color.abgr);
    return encode_pair(vec2u((halves.x << 16u) | halves.y));
}

fn decode(color: vec4f) -> vec4f {
    let bits = decode_pair(color).y;
    return sp_codes_to_color(vec2u(bits >> 16u, bits)).abgr;
}

fn round_trip(color: vec4f) -> vec4f {
    return encode_pair(decode_pair(color)).barg;
}
