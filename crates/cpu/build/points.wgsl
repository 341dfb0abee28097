// The steps of fits and planes, each in one size. `src/points/solver.rs` has their keys.
//
// FLAT and N stand for the size. The last two arguments are whether to scale, and the eps of the coordinates.

fn fit_axes_N(sums: SpSums, sweep: SpSweep, scales: f32, eps: f32) -> SpSweep {
    return sp_fit_axes(sums, sweep, SpKind(FLAT, scales == 1.0, eps));
}

fn fit_N(sums: SpSums, sweep: SpSweep, previous: mat3x3f, scales: f32, eps: f32) -> SpFitRows {
    return sp_fit(sums, sweep, SpKind(FLAT, scales == 1.0, eps), previous);
}

fn plane_axes_N(sums: SpSums, sweep: SpSweep, scales: f32, eps: f32) -> SpSweep {
    return sp_plane_axes(sums, sweep, SpKind(FLAT, scales == 1.0, eps));
}

fn plane_N(sums: SpSums, sweep: SpSweep, eye: vec4f, scales: f32, eps: f32) -> SpPlaneRows {
    return sp_plane(sums, sweep, SpKind(FLAT, scales == 1.0, eps), eye);
}
