// Two vectors fill three words, so each invocation takes two.
fn sp_process() {
    let middle = sp_fixed_unpack(vectors[1]);
    let first = sp_vec3_normalize_METHOD(vec3i(sp_fixed_unpack(vectors[0]), middle.x), speed_pair().x);
    let second = sp_vec3_normalize_METHOD(vec3i(middle.y, sp_fixed_unpack(vectors[2])), speed_pair().y);
    normalized = array(sp_fixed_pack(first.xy), sp_fixed_pack(vec2i(first.z, second.x)), sp_fixed_pack(second.yz));
}
