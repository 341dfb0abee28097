// What Rust offers for one matrix, and shaders have no need of.

fn mat3_is_invertible(a: mat3x3f) -> f32 {
    let scale = sp_impl_mat3_scale(a);
    return f32(scale.nan_bits == 0u && sp_impl_mat3_is_inverted(sp_impl_mat3_cofactors(a * scale.apply, 0u), SP_DEFAULT_RCOND, 0u));
}

fn mat2_is_invertible(a: mat2x2f) -> f32 {
    let scale = sp_impl_mat2_scale(a);
    return f32(scale.nan_bits == 0u && sp_impl_mat2_is_inverted(a, sp_impl_mat2_cofactors(a * scale.apply, 0u), SP_DEFAULT_RCOND));
}
