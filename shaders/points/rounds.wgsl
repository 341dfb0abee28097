// What every shader of a fit has. The kernel's own text adds SP_KIND, and `sp_axes` for a fit or a plane.

// One running sum over more points than this would lose digits.
const SP_BLOCK = 32u;

// Members of the indices, or else of the points. Each list's own start is added to a point's index.
struct SpSet { first: u32, count: u32, starts: vec3u }

fn sp_added(a: SpSums, b: SpSums) -> SpSums {
    return SpSums(a.moments + b.moments, a.squares + b.squares, a.rest + b.rest);
}

// The power of two that brings a size to SP_IMPL_TOP.
fn sp_unit(size: f32) -> f32 {
    return sp_impl_scale(sp_impl_exponents(vec3f(size))).apply;
}

// After the first round: about the centres, and at a scale where squares fit.
fn sp_centred(sums: SpSums) -> SpSweep {
    let share = 1.0 / max(sums.moments[3].w, SP_IMPL_LEAST);
    let z = sp_launch.zero | sp_impl_vec4_nan_bits(vec4f(sums.squares.xz, sums.moments[3].w, 0.0));
    var sweep = sp_about(sp_impl_vec3_or(transpose(sums.moments)[3].xyz * share, z), sp_impl_vec3_or(sums.moments[3].xyz * share, z));
    sweep.x.unit = sp_unit(sums.squares.x * share);
    sweep.y.unit = sp_unit(sums.squares.z * share);
    sweep.weight_unit = sp_unit(sums.moments[3].w) / SP_IMPL_TOP;
    return sweep;
}
