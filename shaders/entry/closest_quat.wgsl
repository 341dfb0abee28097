fn sp_process() {
    let bits = bitcast<vec4u>(sp_matN_closest_quat(input_matrix()));
    q = array(bits.x, bits.y, bits.z, bits.w);
}
