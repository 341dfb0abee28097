fn sp_code(half: u32, format: u32, is_integer: bool, noise: u32) -> u32 {
    var code = sp_encode_bits(half, format, ROUNDING);
    if IS_STOCHASTIC {
        code = sp_encode_bits_stochastic(half, format, noise);
    }
    return select(code, min(half, 0xffffu), is_integer);
}

fn sp_process() {
    let noise = sp_item_noise();
    let codes = vec2u(sp_code(pairs[0], FORMATS.x, INTEGERS.x, noise.x), sp_code(pairs[1], FORMATS.y, INTEGERS.y, noise.y));
    let bytes = select(sp_codes_to_bytes(codes), sp_codes_to_bytes(codes).grab, IS_NATIVE);
    texels[0] = bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}
