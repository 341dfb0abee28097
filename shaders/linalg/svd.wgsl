// ---- The singular value decomposition ----

/// A = u * diag(s) * vt, with s descending in size.
struct SpMat3Svd { u: mat3x3f, s: vec3f, vt: mat3x3f }

struct SpMat2Svd { u: mat2x2f, s: vec2f, vt: mat2x2f }

/// The signed SVD: u and vt are rotations, and s.z has the sign of the determinant.
/// Residual, orthogonality and values are within 6, 8 and 4 eps on any device. Scaling its
/// rows or columns costs the small values none of their digits.
fn sp_mat3_svd(a: mat3x3f) -> SpMat3Svd {
    let scale = sp_impl_mat3_scale(a);
    return sp_impl_mat3_unscale(sp_impl_mat3_factors(a * scale.apply, true, scale.nan_bits), scale);
}

/// An SVD in NumPy's convention: no value is negative, and u may reflect.
/// The vectors of distinct values get the same signs on every device.
fn sp_mat3_non_negative(svd: SpMat3Svd) -> SpMat3Svd {
    let signs = sp_impl_canonical_signs(transpose(svd.vt));
    let u = sp_impl_scale_columns(svd.u, vec3f(signs.xy, signs.z * sp_impl_sign(svd.s.z)));
    return SpMat3Svd(u, vec3f(svd.s.xy, abs(svd.s.z)), transpose(sp_impl_scale_columns(transpose(svd.vt), signs)));
}

/// Multiplies the factors back together, after any edit of s.
fn sp_mat3_recompose(svd: SpMat3Svd) -> mat3x3f {
    return sp_impl_scale_columns(svd.u, svd.s) * svd.vt;
}

/// The signed singular values alone, at a lower cost. Take abs for NumPy's convention.
fn sp_mat3_singular_values(a: mat3x3f) -> vec3f {
    let scale = sp_impl_mat3_scale(a);
    let scaled = a * scale.apply;
    let isolated = sp_impl_isolated_right_vector(scaled);
    let b = scaled * isolated.basis;
    let normal = cross(b[1], b[2]);
    let pair = sp_impl_pair_squares(dot(b[1], b[1]), dot(b[2], b[2]), dot(b[1], b[2]), dot(normal, normal));
    let squares = sp_impl_arrange_values(dot(b[0], b[0]), pair, isolated.is_smallest);
    var s = vec3f(sp_impl_root(squares.x), sp_impl_root(squares.y), sp_impl_root(squares.z));
    s.z *= sp_impl_sign(dot(b[0], normal));
    s = sp_impl_clamp_order(s);
    if sp_impl_is_small(s.z, s.x) {
        let v = sp_impl_arrange(isolated.basis, isolated.is_smallest);
        s = sp_impl_mat3_small_values(s, scaled, v[1], v[2], scale.nan_bits);
    }
    return sp_impl_vec3_or(s * scale.undo, scale.nan_bits);
}

/// The signed SVD: u and vt are rotations, and s.y has the sign of the determinant.
fn sp_mat2_svd(a: mat2x2f) -> SpMat2Svd {
    let scale = sp_impl_mat2_scale(a);
    let scaled = a * scale.apply;
    let svd = sp_impl_mat2_factors(scaled);
    let s = sp_impl_vec2_or(sp_impl_mat2_small_values(svd.s, scaled, scale.nan_bits) * scale.undo, scale.nan_bits);
    return SpMat2Svd(sp_impl_mat2_or(svd.u, scale.nan_bits), s, sp_impl_mat2_or(svd.vt, scale.nan_bits));
}

/// An SVD in NumPy's convention, as in sp_mat3_non_negative.
fn sp_mat2_non_negative(svd: SpMat2Svd) -> SpMat2Svd {
    let side = sp_impl_sign(dot(transpose(svd.vt)[0], SP_IMPL_GUIDE.xy));
    let u = mat2x2f(svd.u[0], svd.u[1] * sp_impl_sign(svd.s.y));
    return SpMat2Svd(u * side, vec2f(svd.s.x, abs(svd.s.y)), svd.vt * side);
}

/// Multiplies the factors back together.
fn sp_mat2_recompose(svd: SpMat2Svd) -> mat2x2f {
    return mat2x2f(svd.u[0] * svd.s.x, svd.u[1] * svd.s.y) * svd.vt;
}

/// The signed singular values alone.
fn sp_mat2_singular_values(a: mat2x2f) -> vec2f {
    let scale = sp_impl_mat2_scale(a);
    let b = a * scale.apply;
    let area = b[0].x * b[1].y - b[0].y * b[1].x;
    let squares = sp_impl_pair_squares(dot(b[0], b[0]), dot(b[1], b[1]), dot(b[0], b[1]), area * area);
    let s = vec2f(sp_impl_root(squares.x), sp_impl_root(squares.y));
    let ordered = vec2f(s.x, min(s.y, s.x) * sp_impl_sign(area));
    return sp_impl_vec2_or(sp_impl_mat2_small_values(ordered, b, scale.nan_bits) * scale.undo, scale.nan_bits);
}

// ---- Its steps ----

// Splits off the best separated right singular vector, which is all that A^T A is trusted for,
// then settles the other two from A itself with one exact rotation. Small values are right beside the
// largest, or if it `refines` them, beside themselves.
fn sp_impl_mat3_factors(a: mat3x3f, refines: bool, z: u32) -> SpMat3Svd {
    let isolated = sp_impl_isolated_right_vector(a);
    let basis = isolated.basis;
    let images = a * basis;
    let gap = dot(images[1], images[1]) - dot(images[2], images[2]);
    let turn = sp_impl_diagonalizing_turn(gap, dot(images[1], images[2])).xy;
    let b = sp_impl_arrange(sp_impl_turn_pair(turn, images), isolated.is_smallest);
    let v = sp_impl_arrange(sp_impl_turn_pair(turn, basis), isolated.is_smallest);

    let first = sp_impl_unit_and_length(b[0]);
    let second = sp_impl_unit_and_length(b[1] - first.xyz * dot(first.xyz, b[1]));
    var u = mat3x3f(first.xyz, second.xyz, cross(first.xyz, second.xyz));
    var s = sp_impl_clamp_order(vec3f(first.w, second.w, sp_impl_length_along(u[2], b[2])));
    if sp_impl_is_small(s.z, s.x) {
        // The second column may be all rounding. Taken within the plane across the first, it leaves U a rotation.
        let is_zero = s.x < 1.0;
        let across = sp_impl_complete_basis(select(u[0], vec3f(1.0, 0.0, 0.0), is_zero));
        let middle = a * v[1];
        u = sp_impl_turn_pair(sp_impl_vec2_direction_and_length(vec2f(dot(across[1], middle), dot(across[2], middle))).xy, across);
        let rough = vec3f(select(s.x, 0.0, is_zero), sp_impl_length_across(u[0], middle), sp_impl_length_along(u[2], a * v[2]));
        s = sp_impl_clamp_order(rough);
        if refines {
            s = sp_impl_mat3_small_values(s, a, v[1], v[2], z);
        }
    }
    return SpMat3Svd(u, s, transpose(v));
}

fn sp_impl_mat2_factors(a: mat2x2f) -> SpMat2Svd {
    let turn = sp_impl_diagonalizing_turn(dot(a[0], a[0]) - dot(a[1], a[1]), dot(a[0], a[1])).xy;
    let v = sp_impl_plane_rotation(turn);
    let b = a * v;
    let first = sp_impl_vec2_direction_and_length(b[0]);
    let u = sp_impl_plane_rotation(first.xy);
    return SpMat2Svd(u, vec2f(first.z, clamp(dot(u[1], b[1]), -first.z, first.z)), transpose(v));
}

fn sp_impl_mat3_unscale(svd: SpMat3Svd, scale: SpImplScale) -> SpMat3Svd {
    let s = sp_impl_vec3_or(svd.s * scale.undo, scale.nan_bits);
    return SpMat3Svd(sp_impl_mat3_or(svd.u, scale.nan_bits), s, sp_impl_mat3_or(svd.vt, scale.nan_bits));
}

fn sp_impl_isolated_right_vector(a: mat3x3f) -> SpImplIsolated {
    return sp_impl_isolated_eigenvector(
        vec3f(dot(a[0], a[0]), dot(a[1], a[1]), dot(a[2], a[2])),
        vec3f(dot(a[1], a[2]), dot(a[0], a[2]), dot(a[0], a[1])),
    );
}

// The later columns of U are a few roundings from unit length. These two keep that error out of
// the values.
fn sp_impl_length_across(n: vec3f, v: vec3f) -> f32 {
    let along = dot(n, v);
    return sp_impl_root(max(dot(v, v) - along * along, 0.0));
}

fn sp_impl_length_along(n: vec3f, v: vec3f) -> f32 {
    let along = dot(n, v);
    return fma(sp_impl_vec3_shortfall(n), along, along);
}

// The squares of the singular values of two columns p and q. The smaller comes from the area that
// they span, since the difference that would give it cancels. Orthogonal columns give their own.
fn sp_impl_pair_squares(pp: f32, qq: f32, pq: f32, area_square: f32) -> vec2f {
    let half_gap = abs(0.5 * (pp - qq));
    let larger = max(pp, qq) + (sp_impl_root(half_gap * half_gap + pq * pq) - half_gap);
    let smaller = sp_impl_quotient(area_square, max(larger, SP_IMPL_TINY));
    return vec2f(larger, select(min(pp, qq), smaller, 0.0 < abs(pq)));
}

// Mends the order of singular values that rounding has swapped. The last keeps its sign.
fn sp_impl_clamp_order(s: vec3f) -> vec3f {
    let middle = min(s.y, s.x);
    return vec3f(s.x, middle, min(abs(s.z), middle) * sp_impl_sign(s.z));
}

// On scaled rows or columns the error in a value is of second order, until it is this small.
fn sp_impl_is_small(value: f32, largest: f32) -> bool {
    return abs(value) <= largest * SP_IMPL_SMALL;
}

// The singular values s of a, each accurate beside itself. The first two multiply to the largest
// value of the cofactors, and all three to the determinant. The plane of p and q holds the last right
// singular vector.
fn sp_impl_mat3_small_values(s: vec3f, a: mat3x3f, p: vec3f, q: vec3f, z: u32) -> vec3f {
    let exact = sp_impl_mat3_cofactors(a, z);
    let scale = sp_impl_mat3_scale(exact.c);
    let c = sp_impl_mat3_or(exact.c * scale.apply, z);
    let b = mat3x3f(vec3f(0.0), c * p, c * q);
    let squares = sp_impl_pair_squares(dot(b[1], b[1]), dot(b[2], b[2]), dot(b[1], b[2]), 0.0);
    let product = sp_impl_root(squares.x) * scale.undo;
    let second = sp_impl_small_value(s.y, s.x, product, s.x * SP_IMPL_LIFT);
    return sp_impl_clamp_order(vec3f(s.x, second, sp_impl_small_value(s.z, s.x, exact.det, product)));
}

fn sp_impl_mat2_small_values(s: vec2f, a: mat2x2f, z: u32) -> vec2f {
    var least = s.y;
    if sp_impl_is_small(s.y, s.x) {
        least = sp_impl_small_value(s.y, s.x, sp_impl_mat2_cofactors(a, z).det, s.x * SP_IMPL_LIFT);
    }
    return vec2f(s.x, least);
}

// A small value, as a lifted quotient. One that is right already may be exact, as on a diagonal.
fn sp_impl_small_value(value: f32, largest: f32, dividend: f32, divisor: f32) -> f32 {
    let size = sp_impl_quotient(abs(dividend), max(divisor, SP_IMPL_TINY)) * (1.0 / SP_IMPL_LIFT);
    let exact = select(size, -size, dividend < 0.0);
    return select(value, exact, sp_impl_is_small(value, largest) && size * (3.0 * SP_IMPL_EPS) <= abs(value - exact));
}
