fn sp_process() {
    let first = sp_encode_bits(pairs[0], FORMATS.x, ROUNDING);
    let second = sp_encode_bits(pairs[1], FORMATS.y, ROUNDING);
    let bytes = sp_codes_to_bytes(vec2u(first, second));
    texels[0] = bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}
