// The generated `speed_pair` gives the speeds of this invocation's one or two vectors.
fn normalized_word(word: u32, speed: i32) -> u32 {
    return sp_fixed_pack(sp_vec2_normalize_METHOD(sp_fixed_unpack(word), speed));
}

fn sp_process() {
    normalized[0] = normalized_word(vectors[0], speed_pair().x);
    normalized[SP_ITEMS - 1u] = normalized_word(vectors[SP_ITEMS - 1u], speed_pair()[SP_ITEMS - 1u]);
}
