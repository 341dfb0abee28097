// What a CPU has in place of the library's functions. Its roots and quotients are correctly rounded, and
// Rust regroups nothing.

fn sp_impl_root(square: f32) -> f32 {
    return sqrt(square);
}

fn sp_impl_any_root(x: f32, z: u32) -> f32 {
    return sqrt(max(x, 0.0));
}

fn sp_impl_quotient(dividend: f32, divisor: f32) -> f32 {
    return dividend / divisor;
}

fn sp_impl_fence(v: vec2f) -> vec2f {
    return v;
}
