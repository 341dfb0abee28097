fn sp_process() {
    let codes = sp_bytes_to_codes((vec4u(texels[0]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
    pairs = array(sp_decode_bits(codes.x, FORMATS.x), sp_decode_bits(codes.y, FORMATS.y));
}
