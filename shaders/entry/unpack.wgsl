fn sp_process() {
    let bytes = (vec4u(texels[0]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
    let codes = sp_bytes_to_codes(select(bytes, bytes.grab, IS_NATIVE));
    let halves = vec2u(
        select(sp_decode_bits(codes.x, FORMATS.x), codes.x, INTEGERS.x),
        select(sp_decode_bits(codes.y, FORMATS.y), codes.y, INTEGERS.y),
    );
    pairs = array(halves.x, halves.y);
}
