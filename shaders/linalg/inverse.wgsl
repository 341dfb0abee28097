// ---- Determinants and inverses ----

/// For pinv: the true inverse wherever there clearly is one.
const SP_DEFAULT_RCOND: f32 = -1.0;

/// The determinant, within 8 eps of the mean over the columns of sum |entry * cofactor|, however the
/// rows and columns are scaled. One that is too small for an f32 is subnormal, and never zero.
fn sp_mat3_det(a: mat3x3f) -> f32 {
    let scale = sp_impl_mat3_scale(a);
    let z = scale.nan_bits;
    var lifted = sp_impl_mat3_cofactors(a * scale.apply, z).det;
    var power = 3 * sp_impl_power_of(scale.undo);
    if abs(lifted) < SP_IMPL_TOP {
        let balanced = sp_impl_balanced(a, z);
        lifted = sp_impl_mat3_cofactors(balanced.m, z).det;
        let powers = balanced.rows + balanced.columns;
        power = powers.x + powers.y + powers.z;
    }
    return sp_impl_determinant(lifted, power - 3 * sp_impl_power_of(SP_IMPL_LIFT), z);
}

/// The inverse, however the rows and columns are scaled, or NaN if changing each entry by a few roundings
/// could make a singular. Each entry has the bound that it has in sp_mat3_pinv.
fn sp_mat3_inv(a: mat3x3f) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    let exact = sp_impl_mat3_cofactors(a * scale.apply, scale.nan_bits);
    var inverse = sp_impl_inverse(exact, scale.nan_bits) * scale.apply;
    if sp_impl_may_be_singular(exact) {
        inverse = sp_impl_balanced_inverse(a, scale.nan_bits);
    }
    return sp_impl_mat3_or(inverse, scale.nan_bits);
}

/// The pseudo-inverse. Values of at most rcond times the largest count as zero. With SP_DEFAULT_RCOND
/// it is the true inverse if a is clearly not singular, whatever the scale of its rows and columns down to
/// 1e-15 of each other, and otherwise rcond is 1e-6.
fn sp_mat3_pinv(a: mat3x3f, rcond: f32) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    let scaled = a * scale.apply;
    let exact = sp_impl_mat3_cofactors(scaled, scale.nan_bits);
    var is_inverse = sp_impl_is_regular(exact, 0.0);
    var cut = mat3x3f();
    if sp_impl_is_number(exact.det) && !sp_impl_mat3_is_inverted(exact, rcond, scale.nan_bits) {
        var svd = sp_impl_mat3_factors(scaled, true, scale.nan_bits);
        svd.s = sp_impl_invert_values(svd.s, rcond);
        is_inverse = is_inverse && svd.s.z != 0.0;
        cut = transpose(sp_mat3_recompose(svd));
    }
    // It comes last, so that it holds no registers while the SVD needs them.
    let inverse = sp_impl_inverse(exact, scale.nan_bits);
    let result = mat3x3f(select(cut[0], inverse[0], is_inverse), select(cut[1], inverse[1], is_inverse), select(cut[2], inverse[2], is_inverse));
    return sp_impl_mat3_or(result * scale.apply, scale.nan_bits);
}

/// The determinant, with the contract of sp_mat3_det.
fn sp_mat2_det(a: mat2x2f) -> f32 {
    let scale = sp_impl_mat2_scale(a);
    let lifted = sp_impl_mat2_cofactors(a * scale.apply, scale.nan_bits).det;
    var det = sp_impl_determinant(lifted, 2 * (sp_impl_power_of(scale.undo) - sp_impl_power_of(SP_IMPL_LIFT)), scale.nan_bits);
    if abs(lifted) < 1.0 {
        det = sp_mat3_det(sp_impl_about_z(a));
    }
    return det;
}

/// The inverse or NaN, with the contract of sp_mat3_inv.
fn sp_mat2_inv(a: mat2x2f) -> mat2x2f {
    let scale = sp_impl_mat2_scale(a);
    let exact = sp_impl_mat2_cofactors(a * scale.apply, scale.nan_bits);
    var inverse = sp_impl_in_plane(sp_impl_inverse(exact, scale.nan_bits)) * scale.apply;
    if sp_impl_may_be_singular(exact) {
        inverse = sp_impl_in_plane(sp_impl_balanced_inverse(sp_impl_about_z(a), scale.nan_bits));
    }
    return sp_impl_mat2_or(inverse, scale.nan_bits);
}

/// The pseudo-inverse.
fn sp_mat2_pinv(a: mat2x2f, rcond: f32) -> mat2x2f {
    let scale = sp_impl_mat2_scale(a);
    let scaled = a * scale.apply;
    let exact = sp_impl_mat2_cofactors(scaled, scale.nan_bits);
    let inverse = sp_impl_inverse(exact, scale.nan_bits);
    var result = mat2x2f(inverse[0].xy, inverse[1].xy);
    if sp_impl_is_number(exact.det) && !sp_impl_mat2_is_inverted(a, exact, rcond) {
        var svd = sp_mat2_svd(sp_impl_mat2_or(scaled, scale.nan_bits));
        svd.s = sp_impl_invert_values(vec3f(svd.s, 0.0), rcond).xy;
        if svd.s.y == 0.0 || !sp_impl_is_regular(exact, 0.0) {
            result = transpose(sp_mat2_recompose(svd));
        }
    }
    return sp_impl_mat2_or(result * scale.apply, scale.nan_bits);
}

// ---- Cofactors ----
//
// Scaling a row or a column only scales the cofactors and the determinant, where it would drown the
// SVD's own steps in the rounding of the largest entries.

// Takes a scaled matrix as high as its cubes allow, which leaves the most room below.
const SP_IMPL_LIFT: f32 = 65536.0;

// The bits of a number whose square is exact.
const SP_IMPL_HIGH_HALF: u32 = 0xfffff000u;

// 2^-83. Beside a lesser share of the largest value, cofactors may have been flushed.
const SP_IMPL_LEAST_SHARE: f32 = 1.0339758e-25;

// Of a scaled matrix times SP_IMPL_LIFT, which is `a`. A 2x2 one is padded with zeros.
struct SpImplCofactors { a: mat3x3f, c: mat3x3f, det: f32 }

fn sp_impl_mat3_cofactors(scaled: mat3x3f, z: u32) -> SpImplCofactors {
    let a = sp_impl_mat3_or(sp_impl_mat3_or(scaled, z) * SP_IMPL_LIFT, z);
    let c = mat3x3f(sp_impl_exact_cross(a[1], a[2], z), sp_impl_exact_cross(a[2], a[0], z), sp_impl_exact_cross(a[0], a[1], z));
    return SpImplCofactors(a, c, dot(a[0], c[0]));
}

fn sp_impl_mat2_cofactors(scaled: mat2x2f, z: u32) -> SpImplCofactors {
    let lifted = sp_impl_mat2_or(sp_impl_mat2_or(scaled, z) * SP_IMPL_LIFT, z);
    let a = mat3x3f(vec3f(lifted[0], 0.0), vec3f(lifted[1], 0.0), vec3f(0.0));
    let c = mat3x3f(vec3f(a[1].y, -a[1].x, 0.0), vec3f(-a[0].y, a[0].x, 0.0), vec3f(0.0));
    return SpImplCofactors(a, c, sp_impl_exact_minor(a[0].xy, a[1].xy, z));
}

// One component at a time. As vectors, these steps would need more registers than the whole SVD.
fn sp_impl_exact_cross(a: vec3f, b: vec3f, z: u32) -> vec3f {
    return vec3f(sp_impl_exact_minor(a.yz, b.yz, z), sp_impl_exact_minor(a.zx, b.zx, z), sp_impl_exact_minor(a.xy, b.xy, z));
}

// a.x b.y - a.y b.x, within about two roundings of itself.
fn sp_impl_exact_minor(a: vec2f, b: vec2f, z: u32) -> f32 {
    let parts = sp_impl_vec2_or(sp_impl_exact_product(a.x, b.y, z) - sp_impl_exact_product(a.y, b.x, z), z);
    return sp_impl_or(parts.x + parts.y, z);
}

// The rounded product and what that leaves out, by Dekker's method, since fma need not fuse.
fn sp_impl_exact_product(a: f32, b: f32, z: u32) -> vec2f {
    let high = bitcast<vec2f>(bitcast<vec2u>(vec2f(a, b)) & vec2u(SP_IMPL_HIGH_HALF));
    let low = sp_impl_vec2_or(vec2f(a, b) - high, z);
    let product = sp_impl_or(a * b, z);
    var rest = sp_impl_or(high.x * high.y - product, z);
    rest = sp_impl_or(high.x * low.y + rest, z);
    rest = sp_impl_or(low.x * high.y + rest, z);
    return vec2f(product, sp_impl_or(low.x * low.y + rest, z));
}

fn sp_impl_determinant(lifted: f32, power: i32, z: u32) -> f32 {
    let det = sp_impl_times_two_to(lifted, power, z);
    return sp_impl_or(sp_impl_or(det, u32(det == 0.0 && lifted != 0.0)), z);
}

// The inverse of the scaled matrix.
fn sp_impl_inverse(m: SpImplCofactors, z: u32) -> mat3x3f {
    let reciprocal = sp_impl_quotient(1.0, select(m.det, 1.0, abs(m.det) <= SP_IMPL_TINY));
    return sp_impl_mat3_or(transpose(m.c) * sp_impl_or(sp_impl_or(reciprocal, z) * SP_IMPL_LIFT, z), z);
}

// The determinant that is lost in the rounding of the entries, for each eps of that. Scaling rows or
// columns does not change its share of the true one.
fn sp_impl_terms(m: SpImplCofactors) -> f32 {
    return dot(abs(m.a[0]), abs(m.c[0])) + dot(abs(m.a[1]), abs(m.c[1])) + dot(abs(m.a[2]), abs(m.c[2]));
}

// Or else so badly scaled that its small entries may have been flushed.
fn sp_impl_may_be_singular(m: SpImplCofactors) -> bool {
    let top = SP_IMPL_TOP * SP_IMPL_LIFT;
    return abs(m.det) <= max(sp_impl_terms(m) * SP_IMPL_NOISE, SP_IMPL_LEAST_SHARE * top * top * top);
}

// Whether it is far from singular, and its least value is above about `least` times its largest.
fn sp_impl_is_regular(m: SpImplCofactors, least: f32) -> bool {
    let lowest = clamp(least, SP_IMPL_LEAST_SHARE, 16.0) * sp_impl_mat3_largest(m.a) * sp_impl_mat3_largest(m.c);
    return max(max(sp_impl_terms(m) * (2048.0 * SP_IMPL_EPS), lowest), SP_IMPL_TINY) < abs(m.det);
}

// Whether the pseudo-inverse is sure to be the inverse, with no look at the SVD. Scaling cannot tell
// a small row from one that cancelled, as in a projector I - n n^T with n near an axis. So by default
// a symmetric matrix is inverted only if it `is_no_projector`, and none below the noise of f64.
fn sp_impl_is_inverted(m: SpImplCofactors, rcond: f32, is_no_projector: bool) -> bool {
    let is_symmetric = m.a[0].y == m.a[1].x && m.a[0].z == m.a[2].x && m.a[1].z == m.a[2].y;
    let least = select(9.0 * rcond, 8.8817842e-16, rcond < 0.0);
    return sp_impl_is_regular(m, least) && (0.0 <= rcond || is_no_projector || !is_symmetric);
}

// The last value must stand clear of the rounding of the second.
fn sp_impl_mat3_is_inverted(m: SpImplCofactors, rcond: f32, z: u32) -> bool {
    let cofactor = max(sp_impl_mat3_largest(m.c), SP_IMPL_TINY);
    return sp_impl_is_inverted(m, rcond, cofactor * SP_IMPL_NOISE < sp_impl_or(abs(m.det) / cofactor, z) * sp_impl_mat3_largest(m.a));
}

// In the plane there is no other value to compare with, but a projector's trace is one.
fn sp_impl_mat2_is_inverted(a: mat2x2f, m: SpImplCofactors, rcond: f32) -> bool {
    return sp_impl_is_inverted(m, rcond, a[0].y == 0.0 || SP_IMPL_NOISE < abs(a[0].x + a[1].y - 1.0) || sp_impl_is_regular(m, SP_IMPL_NOISE));
}

fn sp_impl_invert_values(s: vec3f, rcond: f32) -> vec3f {
    let cutoff = max(s.x * select(rcond, SP_IMPL_CUT, rcond < 0.0), SP_IMPL_TINY);
    return vec3f(sp_impl_invert_above(s.x, cutoff), sp_impl_invert_above(s.y, cutoff), sp_impl_invert_above(s.z, cutoff));
}

// ---- Rows and columns of any scale ----

// An entry of the matrix is that of m, times two to the powers of its row and of its column.
struct SpImplBalanced { m: mat3x3f, rows: vec3i, columns: vec3i }

// Each row and each column reaches SP_IMPL_TOP. The powers are found first, so nothing underflows on the way.
fn sp_impl_balanced(a: mat3x3f, z: u32) -> SpImplBalanced {
    let rows = max(max(sp_impl_powers_of(a[0]), sp_impl_powers_of(a[1])), sp_impl_powers_of(a[2]));
    let columns = vec3i(sp_impl_column_power(a[0], rows), sp_impl_column_power(a[1], rows), sp_impl_column_power(a[2], rows));
    return SpImplBalanced(sp_impl_rescaled(a, -rows, -columns, z), rows, columns);
}

fn sp_impl_powers_of(v: vec3f) -> vec3i {
    return vec3i(sp_impl_power_of(v.x), sp_impl_power_of(v.y), sp_impl_power_of(v.z));
}

fn sp_impl_column_power(column: vec3f, rows: vec3i) -> i32 {
    let powers = sp_impl_powers_of(column) - rows;
    return max(max(powers.x, powers.y), powers.z) - sp_impl_power_of(SP_IMPL_TOP);
}

fn sp_impl_rescaled(m: mat3x3f, rows: vec3i, columns: vec3i, z: u32) -> mat3x3f {
    return mat3x3f(sp_impl_vec3_times_two_to(m[0], rows + columns.x, z), sp_impl_vec3_times_two_to(m[1], rows + columns.y, z), sp_impl_vec3_times_two_to(m[2], rows + columns.z, z));
}

fn sp_impl_vec3_times_two_to(v: vec3f, powers: vec3i, z: u32) -> vec3f {
    return vec3f(sp_impl_times_two_to(v.x, powers.x, z), sp_impl_times_two_to(v.y, powers.y, z), sp_impl_times_two_to(v.z, powers.z, z));
}

fn sp_impl_balanced_inverse(a: mat3x3f, z: u32) -> mat3x3f {
    let balanced = sp_impl_balanced(a, z);
    let exact = sp_impl_mat3_cofactors(balanced.m, z);
    let inverse = sp_impl_rescaled(sp_impl_inverse(exact, z), -balanced.columns, -balanced.rows, z);
    return sp_impl_mat3_or(inverse, select(0u, SP_IMPL_NAN_BITS, sp_impl_may_be_singular(exact)));
}
