fn sp_process() {
    let codes = sp_bytes_to_codes((vec4u(texels[0]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu));
    let scale = bitcast<vec4f>(sp_launch.data[0]);
    let cell = sp_raster_decode(codes, SpRaster(scale.xy, scale.zw, sp_launch.data[1].xy, SP_RGBA_IMAGE));
    let bits = bitcast<vec2u>(cell.value) | (vec2u(cell.coverage == vec2f(0.0)) * 0x7fc00000u);
    pairs = array(bits.x, bits.y);
}
