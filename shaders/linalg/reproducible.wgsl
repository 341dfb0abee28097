// ---- The reproducible method ----
//
// Any input bits give the same output bits on every device, in every release. Each function has
// bounds of its own, which the manual gives, and takes `opaque_zero`: a zero that the compiler cannot
// see, such as one from a uniform. Every NaN is 0x7fc00000, and every zero +0. Where many rotations
// are equally close, as for points on a line, the twist is arbitrary, and need not be the least.

/// The signed SVD, with the same bits everywhere.
fn sp_mat3_svd_reproducible(a: mat3x3f, opaque_zero: u32) -> SpMat3Svd {
    return sp_impl_pinned_svd(a, false, false, opaque_zero);
}

/// The SVD in NumPy's convention, with the same bits everywhere.
fn sp_mat3_svd_non_negative_reproducible(a: mat3x3f, opaque_zero: u32) -> SpMat3Svd {
    return sp_impl_pinned_svd(a, false, true, opaque_zero);
}

/// The signed polar decomposition, with the same bits everywhere.
fn sp_mat3_polar_reproducible(a: mat3x3f, opaque_zero: u32) -> SpMat3Polar {
    return sp_impl_pinned_polar(a, false, false, opaque_zero);
}

/// The polar decomposition as in SciPy, with the same bits everywhere.
fn sp_mat3_polar_non_negative_reproducible(a: mat3x3f, opaque_zero: u32) -> SpMat3Polar {
    return sp_impl_pinned_polar(a, false, true, opaque_zero);
}

/// The rotation nearest to a, with the same bits everywhere.
fn sp_mat3_closest_rotation_reproducible(a: mat3x3f, opaque_zero: u32) -> mat3x3f {
    return sp_mat3_polar_reproducible(a, opaque_zero).r;
}

/// The closest rotation as a unit quaternion, with the same bits everywhere.
fn sp_mat3_closest_quat_reproducible(a: mat3x3f, opaque_zero: u32) -> vec4f {
    return sp_impl_pinned_quat(a, false, opaque_zero);
}

/// The eigendecomposition from a's lower triangle, with the same bits everywhere.
fn sp_mat3_eigh_reproducible(a: mat3x3f, opaque_zero: u32) -> SpMat3Eigen {
    return sp_impl_pinned_eigh(a, false, opaque_zero);
}

/// The pseudo-inverse, with the same bits everywhere. It always cuts, even where a is only badly scaled,
/// so name rcond. SP_DEFAULT_RCOND cuts at 1e-6, and any other below 1e-30 counts as zero.
fn sp_mat3_pinv_reproducible(a: mat3x3f, rcond: f32, opaque_zero: u32) -> mat3x3f {
    return sp_impl_pinned_pinv(a, false, rcond, opaque_zero);
}

/// As sp_mat3_svd_reproducible.
fn sp_mat2_svd_reproducible(a: mat2x2f, opaque_zero: u32) -> SpMat2Svd {
    let svd = sp_impl_pinned_svd(sp_impl_in_space(a), true, false, opaque_zero);
    return SpMat2Svd(sp_impl_in_plane(svd.u), svd.s.xy, sp_impl_in_plane(svd.vt));
}

/// As sp_mat3_svd_non_negative_reproducible.
fn sp_mat2_svd_non_negative_reproducible(a: mat2x2f, opaque_zero: u32) -> SpMat2Svd {
    let svd = sp_impl_pinned_svd(sp_impl_in_space(a), true, true, opaque_zero);
    return SpMat2Svd(sp_impl_in_plane(svd.u), svd.s.xy, sp_impl_in_plane(svd.vt));
}

/// As sp_mat3_polar_reproducible.
fn sp_mat2_polar_reproducible(a: mat2x2f, opaque_zero: u32) -> SpMat2Polar {
    let polar = sp_impl_pinned_polar(sp_impl_in_space(a), true, false, opaque_zero);
    return SpMat2Polar(sp_impl_in_plane(polar.r), sp_impl_in_plane(polar.p));
}

/// As sp_mat3_polar_non_negative_reproducible.
fn sp_mat2_polar_non_negative_reproducible(a: mat2x2f, opaque_zero: u32) -> SpMat2Polar {
    let polar = sp_impl_pinned_polar(sp_impl_in_space(a), true, true, opaque_zero);
    return SpMat2Polar(sp_impl_in_plane(polar.r), sp_impl_in_plane(polar.p));
}

/// As sp_mat3_closest_rotation_reproducible.
fn sp_mat2_closest_rotation_reproducible(a: mat2x2f, opaque_zero: u32) -> mat2x2f {
    return sp_mat2_polar_reproducible(a, opaque_zero).r;
}

/// As sp_mat3_closest_quat_reproducible.
fn sp_mat2_closest_quat_reproducible(a: mat2x2f, opaque_zero: u32) -> vec4f {
    return sp_impl_pinned_quat(sp_impl_in_space(a), true, opaque_zero);
}

/// As sp_mat3_eigh_reproducible.
fn sp_mat2_eigh_reproducible(a: mat2x2f, opaque_zero: u32) -> SpMat2Eigen {
    let eigen = sp_impl_pinned_eigh(sp_impl_in_space(a), true, opaque_zero);
    return SpMat2Eigen(eigen.w.xy, sp_impl_in_plane(eigen.v));
}

/// As sp_mat3_pinv_reproducible.
fn sp_mat2_pinv_reproducible(a: mat2x2f, rcond: f32, opaque_zero: u32) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_pinned_pinv(sp_impl_in_space(a), true, rcond, opaque_zero));
}

// ---- Its arithmetic ----
//
// Sums and products alone, each pinned, so that none is fused or regrouped. Every product has 2^-100
// added and taken away, which swallows a subnormal and leaves a multiple of 2^-124. Then so is every
// sum: none is subnormal, and flushing has nothing to change. No step looks at the sign of a zero.

fn sp_impl_add(a: f32, b: f32, z: u32) -> f32 {
    return sp_impl_pin(a + b, z);
}

fn sp_impl_mul(a: f32, b: f32, z: u32) -> f32 {
    return sp_impl_add(sp_impl_add(sp_impl_pin(a * b, z), SP_IMPL_TINY, z), -SP_IMPL_TINY, z);
}

fn sp_impl_mad(a: f32, b: f32, c: f32, z: u32) -> f32 {
    return sp_impl_add(sp_impl_mul(a, b, z), c, z);
}

fn sp_impl_vec3_add(a: vec3f, b: vec3f, z: u32) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(a + b) + z);
}

fn sp_impl_vec3_mul(a: vec3f, b: vec3f, z: u32) -> vec3f {
    return vec3f(sp_impl_mul(a.x, b.x, z), sp_impl_mul(a.y, b.y, z), sp_impl_mul(a.z, b.z, z));
}

fn sp_impl_vec3_mad(a: vec3f, b: f32, c: vec3f, z: u32) -> vec3f {
    return sp_impl_vec3_add(sp_impl_vec3_mul(a, vec3f(b), z), c, z);
}

fn sp_impl_dot(a: vec3f, b: vec3f, z: u32) -> f32 {
    return sp_impl_mad(a.z, b.z, sp_impl_mad(a.y, b.y, sp_impl_mul(a.x, b.x, z), z), z);
}

fn sp_impl_apply(m: mat3x3f, v: vec3f, z: u32) -> vec3f {
    return sp_impl_vec3_mad(m[2], v.z, sp_impl_vec3_mad(m[1], v.y, sp_impl_vec3_mul(m[0], v.xxx, z), z), z);
}

fn sp_impl_mat3_mul(a: mat3x3f, b: mat3x3f, z: u32) -> mat3x3f {
    return mat3x3f(sp_impl_apply(a, b[0], z), sp_impl_apply(a, b[1], z), sp_impl_apply(a, b[2], z));
}

fn sp_impl_side(x: f32) -> f32 {
    return select(1.0, -1.0, x < 0.0);
}

// Newton steps from guesses made of the bit pattern. Two give 17 bits, which polishing completes.
fn sp_impl_quick_inverse_root(square: f32, z: u32) -> f32 {
    let guess = bitcast<f32>(0x5f375a82u - (bitcast<u32>(max(square, SP_IMPL_TINY)) >> 1u));
    return sp_impl_root_step(square, sp_impl_root_step(square, guess, z), z);
}

fn sp_impl_root_step(square: f32, y: f32, z: u32) -> f32 {
    let halved = sp_impl_pin(max(square, SP_IMPL_TINY) * 0.5, z);
    let defect = sp_impl_add(0.5, -sp_impl_pin(sp_impl_pin(halved * y, z) * y, z), z);
    return sp_impl_add(y, sp_impl_pin(y * defect, z), z);
}

fn sp_impl_reciprocal(divisor: f32, z: u32) -> f32 {
    let x = max(abs(divisor), SP_IMPL_TINY);
    let guess = bitcast<f32>(0x7ef311c7u - bitcast<u32>(x));
    let y = sp_impl_reciprocal_step(x, sp_impl_reciprocal_step(x, sp_impl_reciprocal_step(x, guess, z), z), z);
    return select(y, -y, divisor < 0.0);
}

fn sp_impl_reciprocal_step(x: f32, y: f32, z: u32) -> f32 {
    return sp_impl_add(y, sp_impl_pin(y * sp_impl_add(1.0, -sp_impl_pin(x * y, z), z), z), z);
}

// Subnormal entries count as zero.
fn sp_impl_scale_in(v: vec3f, power: f32, z: u32) -> vec3f {
    let bits = bitcast<vec3u>(v);
    return sp_impl_vec3_mul(bitcast<vec3f>(bits * min(sp_impl_exponents(v), vec3u(1u))), vec3f(power), z);
}

fn sp_impl_mat3_scale_in(a: mat3x3f, power: f32, z: u32) -> mat3x3f {
    return mat3x3f(sp_impl_scale_in(a[0], power, z), sp_impl_scale_in(a[1], power, z), sp_impl_scale_in(a[2], power, z));
}

// x times a power of two, in integers, since it may overflow. Up to 2^-126 it is zero.
fn sp_impl_scale_out(x: f32, power: f32, nan_bits: u32) -> f32 {
    let size = bitcast<u32>(x) & 0x7fffffffu;
    let sum = size + bitcast<u32>(power);
    let bits = (bitcast<u32>(x) & 0x80000000u) | min(sum - 0x3f800000u, 0x7f800000u);
    return bitcast<f32>(select(nan_bits, bits, nan_bits == 0u && size != 0u && sum > 0x40000000u));
}

fn sp_impl_vec3_scale_out(v: vec3f, power: f32, nan_bits: u32) -> vec3f {
    return vec3f(sp_impl_scale_out(v.x, power, nan_bits), sp_impl_scale_out(v.y, power, nan_bits), sp_impl_scale_out(v.z, power, nan_bits));
}

fn sp_impl_mat3_scale_out(a: mat3x3f, power: f32, nan_bits: u32) -> mat3x3f {
    return mat3x3f(sp_impl_vec3_scale_out(a[0], power, nan_bits), sp_impl_vec3_scale_out(a[1], power, nan_bits), sp_impl_vec3_scale_out(a[2], power, nan_bits));
}

// ---- Its steps, whose order is frozen ----
//
// A 2x2 matrix is `flat`: the corner of a 3x3 one. Its zeros change no bit of a sum.

fn sp_impl_pinned_root(square: f32, z: u32) -> f32 {
    let unit = sp_impl_quick_inverse_root(square, z);
    let rough = sp_impl_mul(square, unit, z);
    return sp_impl_mad(sp_impl_mad(-rough, rough, square, z), sp_impl_mul(unit, 0.5, z), rough, z);
}

fn sp_impl_pinned_quotient(dividend: f32, divisor: f32, z: u32) -> f32 {
    let reciprocal = sp_impl_reciprocal(divisor, z);
    let rough = sp_impl_mul(dividend, reciprocal, z);
    return sp_impl_mad(sp_impl_mad(-rough, divisor, dividend, z), reciprocal, rough, z);
}

// 1 - |v|^2.
fn sp_impl_pinned_rest(v: vec3f, z: u32) -> f32 {
    return sp_impl_mad(-v.z, v.z, sp_impl_mad(-v.y, v.y, sp_impl_mad(-v.x, v.x, 1.0, z), z), z);
}

fn sp_impl_pinned_normalize(v: vec3f, z: u32) -> vec3f {
    let rough = sp_impl_vec3_mul(v, vec3f(sp_impl_quick_inverse_root(sp_impl_dot(v, v, z), z)), z);
    return sp_impl_vec3_mad(rough, sp_impl_mul(sp_impl_pinned_rest(rough, z), 0.5, z), rough, z);
}

fn sp_impl_pinned_direction_and_length(v: vec3f, z: u32) -> vec4f {
    let square = sp_impl_dot(v, v, z);
    return vec4f(select(vec3f(1.0, 0.0, 0.0), sp_impl_pinned_normalize(v, z), SP_IMPL_TINY < square), sp_impl_pinned_root(square, z));
}

fn sp_impl_pinned_diagonalizing_turn(gap: f32, mixed: f32, z: u32) -> vec3f {
    let twice = sp_impl_add(mixed, mixed, z);
    let square = sp_impl_mad(gap, gap, sp_impl_mad(twice, twice, SP_IMPL_TINY, z), z);
    let leg = sp_impl_add(sp_impl_pinned_root(square, z), abs(gap), z);
    let turn = sp_impl_pinned_normalize(select(vec3f(leg, twice, 0.0), vec3f(twice, leg, 0.0), gap < 0.0), z);
    return vec3f(turn.xy, sp_impl_pinned_quotient(sp_impl_mul(mixed, twice, z), leg, z));
}

fn sp_impl_pinned_orthogonalizing_turn(p: vec3f, q: vec3f, z: u32) -> vec2f {
    let gap = sp_impl_add(sp_impl_dot(p, p, z), -sp_impl_dot(q, q, z), z);
    return sp_impl_pinned_diagonalizing_turn(gap, sp_impl_dot(p, q, z), z).xy;
}

fn sp_impl_pinned_turn_pair(turn: vec2f, m: mat3x3f, z: u32) -> mat3x3f {
    return mat3x3f(
        m[0],
        sp_impl_vec3_mad(m[2], turn.y, sp_impl_vec3_mul(m[1], turn.xxx, z), z),
        sp_impl_vec3_mad(m[1], -turn.y, sp_impl_vec3_mul(m[2], turn.xxx, z), z),
    );
}

fn sp_impl_pinned_largest_root(r: f32, z: u32) -> f32 {
    let pairs = sp_impl_vec3_mad(vec3f(0.3333304, 0.048811782, 0.015437855), r, vec3f(1.7320508, -0.096159324, -0.028654806), z);
    let square = sp_impl_mul(r, r, z);
    let high = sp_impl_mad(sp_impl_mad(r, 0.0011073821, -0.005924092, z), square, pairs.z, z);
    return sp_impl_mad(high, sp_impl_mul(square, square, z), sp_impl_mad(pairs.y, square, pairs.x, z), z);
}

fn sp_impl_pinned_isolated_eigenvector(diagonal: vec3f, off: vec3f, z: u32) -> SpImplIsolated {
    let gaps = sp_impl_vec3_add(diagonal.xxx, -diagonal, z);
    let first = sp_impl_mul(sp_impl_add(gaps.y, gaps.z, z), 0.33333334, z);
    let deviation = vec3f(first, sp_impl_vec3_add(vec3f(first), -gaps, z).yz);
    let across = sp_impl_mad(sp_impl_dot(off, off, z), 0.33333334, SP_IMPL_TINY, z);
    let spread = sp_impl_mad(sp_impl_dot(deviation, deviation, z), 0.16666667, across, z);
    let unit = vec3f(sp_impl_root_step(spread, sp_impl_quick_inverse_root(spread, z), z));
    let d = sp_impl_vec3_mul(deviation, unit, z);
    let o = sp_impl_vec3_mul(off, unit, z);
    let squares = sp_impl_vec3_mul(o, o, z);
    let terms = sp_impl_mad(sp_impl_mul(d.x, d.y, z), d.z, -sp_impl_dot(d, squares, z), z);
    let r = sp_impl_mad(terms, 0.5, sp_impl_mul(sp_impl_mul(o.x, o.y, z), o.z, z), z);

    let size = sp_impl_pinned_largest_root(abs(r), z);
    let shifted = sp_impl_vec3_add(d, vec3f(select(-size, size, r < 0.0)), z);
    let minors = sp_impl_vec3_add(sp_impl_vec3_mul(shifted.yzx, shifted.zxy, z), -squares, z);
    let mixed = sp_impl_vec3_add(sp_impl_vec3_mul(o.yzx, o.zxy, z), -sp_impl_vec3_mul(shifted, o, z), z);
    let x_or_y = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), minors.x < minors.y);
    let pivot = select(x_or_y, vec3f(0.0, 0.0, 1.0), max(minors.x, minors.y) < minors.z);
    let adjugate = mat3x3f(vec3f(minors.x, mixed.zy), vec3f(mixed.z, minors.y, mixed.x), vec3f(mixed.yx, minors.z));
    let n = sp_impl_pinned_normalize(sp_impl_apply(adjugate, pivot, z), z);

    let k = sp_impl_pinned_quotient(-1.0, sp_impl_add(1.0, max(max(n.x, n.y), n.z), z), z);
    let mirror = sp_impl_vec3_add(n, pivot, z);
    let next = sp_impl_vec3_mad(mirror, sp_impl_mul(k, sp_impl_dot(n, pivot.zxy, z), z), pivot.zxy, z);
    let last = sp_impl_vec3_mad(mirror, sp_impl_mul(k, sp_impl_dot(n, pivot.yzx, z), z), pivot.yzx, z);
    return SpImplIsolated(mat3x3f(n, next, last), r < 0.0);
}

fn sp_impl_pinned_complete_basis(n: vec3f, z: u32) -> mat3x3f {
    let side = sp_impl_side(n.x);
    let k = sp_impl_vec3_mul(n, vec3f(sp_impl_pinned_quotient(-1.0, sp_impl_add(1.0, abs(n.x), z), z)), z);
    let mixed = sp_impl_mul(k.y, n.z, z);
    return mat3x3f(
        n,
        vec3f(-n.y * side, sp_impl_mad(k.y, n.y, 1.0, z), mixed),
        vec3f(-n.z, mixed * side, sp_impl_mad(k.z, n.z, 1.0, z) * side),
    );
}

fn sp_impl_turn_about_z(turn: vec2f) -> mat3x3f {
    return mat3x3f(vec3f(turn, 0.0), vec3f(-turn.y, turn.x, 0.0), vec3f(0.0, 0.0, 1.0));
}

fn sp_impl_pinned_flat_factors(a: mat3x3f, non_negative: bool, z: u32) -> SpMat3Svd {
    let turn = sp_impl_pinned_orthogonalizing_turn(a[0], a[1], z);
    let b = sp_impl_pinned_turn_pair(turn, mat3x3f(a[2], a[0], a[1]), z);
    let first = sp_impl_pinned_direction_and_length(b[1], z);
    let u = sp_impl_turn_about_z(first.xy);
    let second = clamp(sp_impl_dot(u[1], b[2], z), -first.w, first.w);
    let flip = select(1.0, sp_impl_side(second), non_negative);
    return SpMat3Svd(mat3x3f(u[0], u[1] * flip, u[2]), vec3f(first.w, second * flip, 0.0), transpose(sp_impl_turn_about_z(turn)));
}

fn sp_impl_pinned_factors(a: mat3x3f, is_flat: bool, non_negative: bool, z: u32) -> SpMat3Svd {
    if is_flat {
        return sp_impl_pinned_flat_factors(a, non_negative, z);
    }
    let isolated = sp_impl_pinned_isolated_eigenvector(
        vec3f(sp_impl_dot(a[0], a[0], z), sp_impl_dot(a[1], a[1], z), sp_impl_dot(a[2], a[2], z)),
        vec3f(sp_impl_dot(a[1], a[2], z), sp_impl_dot(a[0], a[2], z), sp_impl_dot(a[0], a[1], z)),
        z,
    );
    let images = sp_impl_mat3_mul(a, isolated.basis, z);
    let turn = sp_impl_pinned_orthogonalizing_turn(images[1], images[2], z);
    let b = sp_impl_arrange(sp_impl_pinned_turn_pair(turn, images, z), isolated.is_smallest);
    let v = sp_impl_arrange(sp_impl_pinned_turn_pair(turn, isolated.basis, z), isolated.is_smallest);

    let first = sp_impl_pinned_direction_and_length(b[0], z);
    let across = sp_impl_pinned_complete_basis(first.xyz, z);
    let second = sp_impl_pinned_direction_and_length(vec3f(sp_impl_dot(across[1], b[1], z), sp_impl_dot(across[2], b[1], z), 0.0), z);
    let u = sp_impl_pinned_turn_pair(second.xy, across, z);
    let stray = sp_impl_dot(u[0], b[1], z);
    let middle = min(sp_impl_pinned_root(max(sp_impl_mad(-stray, stray, sp_impl_dot(b[1], b[1], z), z), 0.0), z), first.w);
    let along = sp_impl_dot(u[2], b[2], z);
    let least = clamp(sp_impl_mad(sp_impl_mul(sp_impl_pinned_rest(u[2], z), 0.5, z), along, along, z), -middle, middle);
    let flip = select(1.0, sp_impl_side(least), non_negative);
    return SpMat3Svd(mat3x3f(u[0], u[1], u[2] * flip), vec3f(first.w, middle, least * flip), transpose(v));
}

// ---- Its operations ----

fn sp_impl_pinned_svd(a: mat3x3f, is_flat: bool, non_negative: bool, z: u32) -> SpMat3Svd {
    let scale = sp_impl_mat3_scale(a);
    let svd = sp_impl_pinned_factors(sp_impl_mat3_scale_in(a, scale.apply, z), is_flat, non_negative, z);
    let s = sp_impl_vec3_scale_out(svd.s, scale.undo, scale.nan_bits);
    return SpMat3Svd(sp_impl_mat3_scale_out(svd.u, 1.0, scale.nan_bits), s, sp_impl_mat3_scale_out(svd.vt, 1.0, scale.nan_bits));
}

// A column of R + R (I - R^T R) / 2.
fn sp_impl_pinned_mended(r: mat3x3f, column: vec3f, axis: vec3f, z: u32) -> vec3f {
    let defect = sp_impl_vec3_add(axis, -sp_impl_apply(transpose(r), column, z), z);
    return sp_impl_vec3_mad(sp_impl_apply(r, defect, z), 0.5, column, z);
}

fn sp_impl_pinned_mean(a: vec3f, b: vec3f, z: u32) -> vec3f {
    return sp_impl_vec3_mul(sp_impl_vec3_add(a, b, z), vec3f(0.5), z);
}

fn sp_impl_pinned_polar(a: mat3x3f, is_flat: bool, non_negative: bool, z: u32) -> SpMat3Polar {
    let scale = sp_impl_mat3_scale(a);
    let scaled = sp_impl_mat3_scale_in(a, scale.apply, z);
    let svd = sp_impl_pinned_factors(scaled, is_flat, non_negative, z);
    let rough = sp_impl_mat3_mul(svd.u, svd.vt, z);
    let r = mat3x3f(
        sp_impl_pinned_mended(rough, rough[0], vec3f(1.0, 0.0, 0.0), z),
        sp_impl_pinned_mended(rough, rough[1], vec3f(0.0, 1.0, 0.0), z),
        sp_impl_pinned_mended(rough, rough[2], vec3f(0.0, 0.0, 1.0), z),
    );
    let columns = sp_impl_mat3_mul(transpose(r), scaled, z);
    let rows = transpose(columns);
    let p = mat3x3f(sp_impl_pinned_mean(columns[0], rows[0], z), sp_impl_pinned_mean(columns[1], rows[1], z), sp_impl_pinned_mean(columns[2], rows[2], z));
    return SpMat3Polar(sp_impl_mat3_scale_out(r, 1.0, scale.nan_bits), sp_impl_mat3_scale_out(p, scale.undo, scale.nan_bits));
}

fn sp_impl_vec4_dot(a: vec4f, b: vec4f, z: u32) -> f32 {
    return sp_impl_mad(a.w, b.w, sp_impl_dot(a.xyz, b.xyz, z), z);
}

fn sp_impl_pinned_quat(a: mat3x3f, is_flat: bool, z: u32) -> vec4f {
    let scale = sp_impl_mat3_scale(a);
    let svd = sp_impl_pinned_factors(sp_impl_mat3_scale_in(a, scale.apply, z), is_flat, false, z);
    let r = sp_impl_mat3_mul(svd.u, svd.vt, z);
    let lower = vec3f(r[1].z, r[2].x, r[0].y);
    let upper = vec3f(r[2].y, r[0].z, r[1].x);
    let sums = sp_impl_vec3_add(lower, upper, z);
    let axis = sp_impl_vec3_add(lower, -upper, z);
    let below = sp_impl_add(1.0, -r[2].z, z);
    let above = sp_impl_add(1.0, r[2].z, z);
    let gap = sp_impl_add(r[0].x, -r[1].y, z);
    let both = sp_impl_add(r[0].x, r[1].y, z);
    let of_x = vec4f(sp_impl_add(below, gap, z), sums.zy, axis.x);
    let of_y = vec4f(sums.z, sp_impl_add(below, -gap, z), sums.x, axis.y);
    let of_z = vec4f(sums.yx, sp_impl_add(above, -both, z), axis.z);
    let of_w = vec4f(axis, sp_impl_add(above, both, z));
    let best = select(select(of_w, of_z, both < 0.0), select(of_y, of_x, r[1].y < r[0].x), r[2].z < 0.0);
    let q = vec4f(sp_impl_vec4_dot(of_x, best, z), sp_impl_vec4_dot(of_y, best, z), sp_impl_vec4_dot(of_z, best, z), sp_impl_vec4_dot(of_w, best, z));

    let unit = sp_impl_quick_inverse_root(sp_impl_vec4_dot(q, q, z), z);
    let v = sp_impl_vec3_mul(q.xyz, vec3f(unit), z);
    let w = sp_impl_mul(q.w, unit, z);
    let shortfall = sp_impl_mul(sp_impl_mad(-w, w, sp_impl_pinned_rest(v, z), z), 0.5, z);
    let polished = vec4f(sp_impl_vec3_mad(v, shortfall, v, z), sp_impl_mad(w, shortfall, w, z)) * sp_impl_side(w);
    return vec4f(sp_impl_vec3_scale_out(polished.xyz, 1.0, scale.nan_bits), sp_impl_scale_out(polished.w, 1.0, scale.nan_bits));
}

// The turn that diagonalizes [p, mixed; mixed, q], and its eigenvalues, descending.
fn sp_impl_pinned_pair_eigen(p: f32, q: f32, mixed: f32, z: u32) -> vec4f {
    let turn = sp_impl_pinned_diagonalizing_turn(sp_impl_add(p, -q, z), mixed, z);
    return vec4f(turn.xy, sp_impl_add(max(p, q), turn.z, z), sp_impl_add(min(p, q), -turn.z, z));
}

fn sp_impl_pinned_descending_eigen(m: mat3x3f, is_flat: bool, z: u32) -> SpMat3Eigen {
    if is_flat {
        let only = sp_impl_pinned_pair_eigen(m[0].x, m[1].y, m[0].y, z);
        return SpMat3Eigen(vec3f(only.zw, 0.0), sp_impl_turn_about_z(only.xy));
    }
    let isolated = sp_impl_pinned_isolated_eigenvector(vec3f(m[0].x, m[1].y, m[2].z), vec3f(m[1].z, m[0].z, m[0].y), z);
    let basis = isolated.basis;
    let b = sp_impl_mat3_mul(m, basis, z);
    let pair = sp_impl_pinned_pair_eigen(sp_impl_dot(basis[1], b[1], z), sp_impl_dot(basis[2], b[2], z), sp_impl_dot(basis[2], b[1], z), z);
    let w = sp_impl_arrange_values(sp_impl_dot(basis[0], b[0], z), pair.zw, isolated.is_smallest);
    let v = sp_impl_arrange(sp_impl_pinned_turn_pair(pair.xy, basis, z), isolated.is_smallest);
    return SpMat3Eigen(vec3f(max(w.x, w.y), w.y, min(w.z, w.y)), v);
}

fn sp_impl_pinned_eigh(a: mat3x3f, is_flat: bool, z: u32) -> SpMat3Eigen {
    let symmetric = mat3x3f(a[0], vec3f(a[0].y, a[1].yz), vec3f(a[0].z, a[1].z, a[2].z));
    let scale = sp_impl_mat3_scale(symmetric);
    let nan_bits = sp_impl_mat3_scale(a).nan_bits;
    let eigen = sp_impl_pinned_descending_eigen(sp_impl_mat3_scale_in(symmetric, -scale.apply, z), is_flat, z);
    return SpMat3Eigen(sp_impl_vec3_scale_out(-eigen.w, scale.undo, nan_bits), sp_impl_mat3_scale_out(eigen.v, 1.0, nan_bits));
}

// A column of U over its value, or zero if that is cut.
fn sp_impl_pinned_over(column: vec3f, value: f32, cutoff: f32, z: u32) -> vec3f {
    return sp_impl_vec3_mul(column, vec3f(select(0.0, sp_impl_reciprocal(value, z), cutoff < abs(value))), z);
}

fn sp_impl_pinned_pinv(a: mat3x3f, is_flat: bool, rcond: f32, z: u32) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    let svd = sp_impl_pinned_factors(sp_impl_mat3_scale_in(a, scale.apply, z), is_flat, false, z);
    let share = select(select(0.0, min(rcond, 1.0), rcond >= 1e-30), 1e-6, rcond == SP_DEFAULT_RCOND);
    let cutoff = max(sp_impl_mul(svd.s.x, share, z), SP_IMPL_TINY);
    let left = mat3x3f(
        sp_impl_pinned_over(svd.u[0], svd.s.x, cutoff, z),
        sp_impl_pinned_over(svd.u[1], svd.s.y, cutoff, z),
        sp_impl_pinned_over(svd.u[2], svd.s.z, cutoff, z),
    );
    return sp_impl_mat3_scale_out(transpose(sp_impl_mat3_mul(left, svd.vt, z)), scale.apply, scale.nan_bits);
}
