// For a CPU whose fma rounds once. Anywhere else this would lose all that it is meant to keep.

// By Kahan's method.
fn sp_impl_exact_minor(a: vec2f, b: vec2f, z: u32) -> f32 {
    let product = a.y * b.x;
    return fma(a.x, b.y, -product) + fma(-a.y, b.x, product);
}
