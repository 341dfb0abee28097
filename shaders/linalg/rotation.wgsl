// ---- The closest rotation, and the polar decomposition ----

/// A = r * p, with r orthogonal and p exactly symmetric.
struct SpMat3Polar { r: mat3x3f, p: mat3x3f }

struct SpMat2Polar { r: mat2x2f, p: mat2x2f }

/// The rotation nearest to a in the Frobenius norm, at a lower cost than an SVD. Where a leaves a twist
/// free, as points on a line do, it is the one that turns least. That of zero is the identity.
fn sp_mat3_closest_rotation(a: mat3x3f) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    return sp_impl_mat3_or(sp_impl_mat3_rotation(a * scale.apply, false), scale.nan_bits);
}

/// The rotation nearest to a. Where many are equally close, as for points on a line, it gives the one
/// nearest to `previous`. A `previous` of zeros counts as the identity.
fn sp_mat3_closest_rotation_near(a: mat3x3f, previous: mat3x3f) -> mat3x3f {
    let goal = sp_impl_or_identity(previous);
    let given = a + goal * f32(sp_impl_mat3_largest(a) == 0.0);
    let scale = sp_impl_mat3_scale(given);
    let nan_bits = sp_impl_mat3_scale(a).nan_bits | sp_impl_mat3_scale(previous).nan_bits;
    return sp_impl_mat3_or(sp_impl_mat3_rotation_near(given * scale.apply, false, goal), nan_bits);
}

/// The closest rotation as a unit quaternion (x, y, z, w), with w >= 0.
fn sp_mat3_closest_quat(a: mat3x3f) -> vec4f {
    let scale = sp_impl_mat3_scale(a);
    return sp_impl_vec4_or(sp_impl_quaternion_of(sp_impl_mat3_rotation(a * scale.apply, false)), scale.nan_bits);
}

/// sp_mat3_closest_rotation_near with quaternions, for `previous` and for the result.
fn sp_mat3_closest_quat_near(a: mat3x3f, previous: vec4f) -> vec4f {
    let r = sp_mat3_closest_rotation_near(a, sp_impl_matrix_of(previous));
    return sp_impl_vec4_or(sp_impl_quaternion_of(r), sp_impl_mat3_scale(a).nan_bits | sp_impl_vec4_nan_bits(previous));
}

/// The signed polar decomposition: r is the closest rotation, even to a mirrored matrix.
fn sp_mat3_polar(a: mat3x3f) -> SpMat3Polar {
    return sp_impl_mat3_polar(a, false);
}

/// The polar decomposition as in SciPy: p is positive semidefinite, and r may reflect.
fn sp_mat3_polar_non_negative(a: mat3x3f) -> SpMat3Polar {
    return sp_impl_mat3_polar(a, true);
}

/// How fast the closest rotation changes as a moves along d, whose entries are at most 1e30. It is
/// finite at equal singular values, and its own adjoint, so it also carries a gradient back to a.
/// Where two signed values sum to at most 1e-6 of the largest, that part counts as zero.
fn sp_mat3_rotation_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    let nan_bits = scale.nan_bits | sp_impl_mat3_scale(d).nan_bits;
    let svd = sp_impl_mat3_factors(a * scale.apply, false, scale.nan_bits);
    let m = transpose(svd.u) * d * transpose(svd.vt);
    let skew = vec3f(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
    let k = skew * sp_impl_vec3_or(sp_impl_invert_sums(svd.s.yzx + svd.s.zxy, svd.s.x), nan_bits);
    let spin = mat3x3f(vec3f(0.0, k.z, -k.y), vec3f(-k.z, 0.0, k.x), vec3f(k.y, -k.x, 0.0));
    return sp_impl_mat3_or(sp_impl_mat3_or(svd.u * spin * svd.vt, nan_bits) * sp_impl_inverse_size(scale), nan_bits);
}

/// The rotation nearest to a.
fn sp_mat2_closest_rotation(a: mat2x2f) -> mat2x2f {
    return sp_mat2_polar(a).r;
}

/// The rotation nearest to a, or `previous` where all are equally close: to zero, and to a pure mirror.
fn sp_mat2_closest_rotation_near(a: mat2x2f, previous: mat2x2f) -> mat2x2f {
    let scale = sp_impl_mat2_scale(a);
    let r = sp_impl_mat2_rotation_near(sp_impl_mat2_or(a * scale.apply, scale.nan_bits), false, previous[0]);
    return sp_impl_mat2_or(r, scale.nan_bits | sp_impl_mat2_scale(previous).nan_bits);
}

/// The closest rotation as a unit quaternion about z.
fn sp_mat2_closest_quat(a: mat2x2f) -> vec4f {
    let scale = sp_impl_mat2_scale(a);
    let r = sp_impl_mat2_rotation(sp_impl_mat2_or(a * scale.apply, scale.nan_bits), false);
    return sp_impl_vec4_or(sp_impl_quaternion_of(sp_impl_about_z(r)), scale.nan_bits);
}

/// sp_mat2_closest_rotation_near with quaternions that turn about z.
fn sp_mat2_closest_quat_near(a: mat2x2f, previous: vec4f) -> vec4f {
    let r = sp_mat2_closest_rotation_near(a, sp_impl_in_plane(sp_impl_matrix_of(previous)));
    let q = sp_impl_quaternion_of(sp_impl_about_z(r));
    return sp_impl_vec4_or(q, sp_impl_mat2_scale(a).nan_bits | sp_impl_vec4_nan_bits(previous));
}

/// The signed polar decomposition.
fn sp_mat2_polar(a: mat2x2f) -> SpMat2Polar {
    return sp_impl_mat2_polar(a, false);
}

/// The polar decomposition as in SciPy.
fn sp_mat2_polar_non_negative(a: mat2x2f) -> SpMat2Polar {
    return sp_impl_mat2_polar(a, true);
}

/// How fast the closest rotation changes as a moves along d.
fn sp_mat2_rotation_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    let scale = sp_impl_mat2_scale(a);
    let nan_bits = scale.nan_bits | sp_impl_mat2_scale(d).nan_bits;
    let svd = sp_impl_mat2_factors(a * scale.apply);
    let m = transpose(svd.u) * d * transpose(svd.vt);
    let k = (m[0].y - m[1].x) * sp_impl_vec3_or(sp_impl_invert_sums(vec3f(svd.s.x + svd.s.y), svd.s.x), nan_bits).x;
    let spin = mat2x2f(vec2f(0.0, k), vec2f(-k, 0.0));
    return sp_impl_mat2_or(sp_impl_mat2_or(svd.u * spin * svd.vt, nan_bits) * sp_impl_inverse_size(scale), nan_bits);
}

/// Rotates v by the unit quaternion q, which is (x, y, z, w).
fn sp_quat_rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// ---- Their steps ----

// It takes the isolated right vector to the left one, and all that is then left to find is a twist
// about that. If it `may_reflect`, a mirror gets minus the rotation of -a.
fn sp_impl_mat3_rotation_near(a: mat3x3f, may_reflect: bool, previous: mat3x3f) -> mat3x3f {
    let isolated = sp_impl_isolated_right_vector(a);
    let images = a * isolated.basis;
    let normal = cross(images[1], images[2]);
    let side = select(1.0, -1.0, may_reflect && dot(images[0], normal) < 0.0);
    // The least value's own image may be all rounding, but the other two give its direction.
    let across = sp_impl_complete_basis(sp_impl_vec3_direction_and_length(select(images[0] * side, normal, isolated.is_smallest)).xyz);
    var turn = sp_impl_twist(across, images) * side;
    // That is as long as the sum of the other two values. Under 4 eps of the first, every twist fits.
    if dot(turn, turn) < dot(images[0], images[0]) * (16.0 * SP_IMPL_EPS * SP_IMPL_EPS) {
        turn = sp_impl_least_twist(transpose(across) * (previous * isolated.basis));
    }
    return sp_impl_turn_pair(sp_impl_vec2_direction_and_length(turn).xy, across) * transpose(isolated.basis) * side;
}

fn sp_impl_mat3_rotation(a: mat3x3f, may_reflect: bool) -> mat3x3f {
    return sp_impl_mat3_rotation_near(a, may_reflect, sp_impl_identity());
}

// A multiple of the turn about x that is nearest to a rotation. The lower corner gives it, but that
// vanishes toward a half turn of x, where the first row and column keep more digits.
fn sp_impl_least_twist(n: mat3x3f) -> vec2f {
    let by_the_edges = -vec2f(n[0].y * n[1].x + n[0].z * n[2].x, n[0].z * n[1].x - n[0].y * n[2].x);
    return select(vec2f(n[1].y + n[2].z, n[1].z - n[2].y), by_the_edges, n[0].x < 0.0);
}

fn sp_impl_or_identity(m: mat3x3f) -> mat3x3f {
    return m + sp_impl_identity() * f32(sp_impl_mat3_largest(m) == 0.0);
}

// A multiple of the turn that brings the last two columns of m closest to those of goal.
fn sp_impl_twist(m: mat3x3f, goal: mat3x3f) -> vec2f {
    return vec2f(dot(m[1], goal[1]) + dot(m[2], goal[2]), dot(m[2], goal[1]) - dot(m[1], goal[2]));
}

// Callers hide the scaling behind an OR, as fast math would move it after sums that can overflow.
fn sp_impl_mat2_rotation(a: mat2x2f, may_reflect: bool) -> mat2x2f {
    return sp_impl_mat2_rotation_near(a, may_reflect, vec2f(1.0, 0.0));
}

fn sp_impl_mat2_rotation_near(a: mat2x2f, may_reflect: bool, previous: vec2f) -> mat2x2f {
    let side = select(1.0, -1.0, may_reflect && a[0].x * a[1].y < a[0].y * a[1].x);
    let sum = a[0] + vec2f(a[1].y, -a[1].x) * side;
    let turn = sp_impl_vec2_direction_and_length(select(sum, previous, dot(sum, sum) <= dot(a[0], a[0]) * (16.0 * SP_IMPL_EPS * SP_IMPL_EPS))).xy;
    return mat2x2f(turn, vec2f(-turn.y, turn.x) * side);
}

// P follows from R, and would carry its error, so R takes a Newton step first.
fn sp_impl_mat3_polar(a: mat3x3f, non_negative: bool) -> SpMat3Polar {
    let scale = sp_impl_mat3_scale(a);
    let scaled = a * scale.apply;
    let rough = sp_impl_mat3_rotation(scaled, non_negative);
    let r = sp_impl_reorthogonalized(rough);
    let product = transpose(r) * scaled;
    let diagonal = vec3f(product[0].x, product[1].y, product[2].z) * scale.undo;
    let lower = vec3f(product[1].z, product[0].z, product[0].y);
    // Regrouped, half of the least `undo` would be flushed to zero.
    let off = sp_impl_vec3_or((lower + vec3f(product[2].y, product[2].x, product[1].x)) * 0.5, scale.nan_bits) * scale.undo;
    let p = mat3x3f(vec3f(diagonal.x, off.zy), vec3f(off.z, diagonal.y, off.x), vec3f(off.yx, diagonal.z));
    return SpMat3Polar(sp_impl_mat3_or(r, scale.nan_bits), sp_impl_mat3_or(p, scale.nan_bits));
}

// One Newton step toward the nearest orthogonal matrix.
fn sp_impl_reorthogonalized(r: mat3x3f) -> mat3x3f {
    return r + r * (sp_impl_identity() - transpose(r) * r) * 0.5;
}

fn sp_impl_mat2_polar(a: mat2x2f, non_negative: bool) -> SpMat2Polar {
    let scale = sp_impl_mat2_scale(a);
    let scaled = a * scale.apply;
    let r = sp_impl_mat2_rotation(sp_impl_mat2_or(scaled, scale.nan_bits), non_negative);
    let product = transpose(r) * scaled;
    let off = sp_impl_or((product[0].y + product[1].x) * 0.5, scale.nan_bits);
    let p = mat2x2f(product[0].x, off, off, product[1].y) * scale.undo;
    return SpMat2Polar(sp_impl_mat2_or(r, scale.nan_bits), sp_impl_mat2_or(p, scale.nan_bits));
}

// Each candidate is the quaternion times four times one of its own components. The signs of the
// diagonal pick one for which that component is at least a half. The quaternion of the closest
// rotation is the main eigenvector of all four, so multiplying by them squares any error in r.
fn sp_impl_quaternion_of(r: mat3x3f) -> vec4f {
    let d = vec3f(r[0].x, r[1].y, r[2].z);
    let lower = vec3f(r[1].z, r[2].x, r[0].y);
    let upper = vec3f(r[2].y, r[0].z, r[1].x);
    let sums = lower + upper;
    let axis = lower - upper;
    let x = vec4f(1.0 - d.z + (d.x - d.y), sums.zy, axis.x);
    let y = vec4f(sums.z, 1.0 - d.z - (d.x - d.y), sums.x, axis.y);
    let z = vec4f(sums.yx, 1.0 + d.z - (d.x + d.y), axis.z);
    let w = vec4f(axis, 1.0 + d.z + (d.x + d.y));
    let rough = select(select(w, z, d.x + d.y < 0.0), select(y, x, d.y < d.x), d.z < 0.0);
    let q = x * rough.x + y * rough.y + z * rough.z + w * rough.w;
    return sp_impl_vec4_polish(q * (inverseSqrt(dot(q, q)) * sp_impl_sign(q.w)));
}

fn sp_impl_matrix_of(q: vec4f) -> mat3x3f {
    let twice = q.xyz + q.xyz;
    let diagonal = 1.0 - twice.yzx * q.yzx - twice.zxy * q.zxy;
    let mixed = twice.yzx * q.zxy;
    let lower = mixed + twice * q.w;
    let upper = mixed - twice * q.w;
    return mat3x3f(vec3f(diagonal.x, lower.z, upper.y), vec3f(upper.z, diagonal.y, lower.x), vec3f(lower.y, upper.x, diagonal.z));
}

// SP_IMPL_TOP over each sum of two scaled values, which is near one, so that a small d stays in range.
fn sp_impl_invert_sums(sums: vec3f, largest: f32) -> vec3f {
    let cutoff = max(largest * SP_IMPL_CUT, SP_IMPL_TINY);
    return SP_IMPL_TOP * vec3f(sp_impl_invert_above(sums.x, cutoff), sp_impl_invert_above(sums.y, cutoff), sp_impl_invert_above(sums.z, cutoff));
}
