// sigmapack linalg: decompositions of small matrices and of transforms. MIT OR Apache-2.0.
//
// Results are finite and within the documented bounds for any matrix whose largest entry is
// between 1e-30 and 1e37, or zero. NaN or infinity in a matrix gives NaN in all its results.
// Their last bits may differ by device, as may the signs of the signed SVD's vectors.
// Names that start with sp_impl_, SpImpl or SP_IMPL_ are private and may change.

/// A = u * diag(s) * vt, with s descending in size.
struct SpMat3Svd { u: mat3x3f, s: vec3f, vt: mat3x3f }
struct SpMat2Svd { u: mat2x2f, s: vec2f, vt: mat2x2f }

/// A = r * p, with r orthogonal and p exactly symmetric.
struct SpMat3Polar { r: mat3x3f, p: mat3x3f }
struct SpMat2Polar { r: mat2x2f, p: mat2x2f }

/// A = v * diag(w) * transpose(v), with w ascending and v a rotation.
struct SpMat3Eigen { w: vec3f, v: mat3x3f }
struct SpMat2Eigen { w: vec2f, v: mat2x2f }

/// A transform that scales, rotates by a unit quaternion (x, y, z, w) with w >= 0, and translates.
/// shear is what those fail to rebuild of the worst column of the 3x3 part, over its length.
struct SpTransform { translation: vec3f, rotation: vec4f, scale: vec3f, shear: f32 }

/// What the kernel `fit` writes for a set: a target is near scale * rotation * source + translation.
struct SpFit { rotation: mat3x3f, translation: vec3f, scale: f32, values: vec3f, rms: f32, source_centre: vec3f, weight: f32, target_centre: vec3f }

/// What the kernel `fit_plane` writes for a set.
struct SpPlane { normal: vec3f, centre: vec3f, variances: vec3f }

/// For pinv: the true inverse wherever there clearly is one.
const SP_DEFAULT_RCOND: f32 = -1.0;

// ---- 3x3 ----

/// The signed SVD: u and vt are rotations, and s.z has the sign of the determinant.
/// Residual, orthogonality and values are within 6, 8 and 4 eps on any device. Scaling its
/// rows or columns costs the small values none of their digits.
fn sp_mat3_svd(a: mat3x3f) -> SpMat3Svd {
    let scale = sp_impl_mat3_scale(a);
    return sp_impl_mat3_unscale(sp_impl_mat3_mended_factors(a * scale.apply, scale.nan_bits), scale);
}

/// The same decomposition in NumPy's convention: no value is negative, and u may reflect.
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
    let v = sp_impl_arrange(isolated.basis, isolated.is_smallest);
    return sp_impl_vec3_or(sp_impl_mat3_mend(sp_impl_clamp_order(s), scaled, v, scale.nan_bits) * scale.undo, scale.nan_bits);
}

/// The signed polar decomposition: r is the closest rotation, even to a mirrored matrix.
fn sp_mat3_polar(a: mat3x3f) -> SpMat3Polar {
    return sp_impl_mat3_polar(a, false);
}

/// The polar decomposition as in SciPy: p is positive semidefinite, and r may reflect.
fn sp_mat3_polar_non_negative(a: mat3x3f) -> SpMat3Polar {
    return sp_impl_mat3_polar(a, true);
}

/// The rotation nearest to a in the Frobenius norm, at a lower cost than an SVD. Where a leaves a twist
/// free, as points on a line do, it is the one that turns least. That of zero is the identity.
fn sp_mat3_closest_rotation(a: mat3x3f) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    return sp_impl_mat3_or(sp_impl_mat3_rotation(a * scale.apply, false), scale.nan_bits);
}

/// The same, but where many rotations are equally close, as for points on a line, it gives the one
/// nearest to `previous`. A `previous` of zeros counts as the identity.
fn sp_mat3_closest_rotation_near(a: mat3x3f, previous: mat3x3f) -> mat3x3f {
    let goal = sp_impl_or_identity(previous);
    let given = a + goal * f32(sp_impl_mat3_largest(a) == 0.0);
    let scale = sp_impl_mat3_scale(given);
    let nan_bits = sp_impl_mat3_scale(a).nan_bits | sp_impl_mat3_scale(previous).nan_bits;
    return sp_impl_mat3_or(sp_impl_mat3_rotation_near(given * scale.apply, false, goal), nan_bits);
}

/// The same with quaternions.
fn sp_mat3_closest_quat_near(a: mat3x3f, previous: vec4f) -> vec4f {
    let r = sp_mat3_closest_rotation_near(a, sp_impl_matrix_of(previous));
    return sp_impl_vec4_or(sp_impl_quaternion_of(r), sp_impl_mat3_scale(a).nan_bits | sp_impl_vec4_nan_bits(previous));
}

/// The closest rotation as a unit quaternion (x, y, z, w), with w >= 0.
fn sp_mat3_closest_quat(a: mat3x3f) -> vec4f {
    let scale = sp_impl_mat3_scale(a);
    return sp_impl_vec4_or(sp_impl_quaternion_of(sp_impl_mat3_rotation(a * scale.apply, false)), scale.nan_bits);
}

/// How fast the closest rotation changes as a moves along d, whose entries are at most 1e30. It is
/// finite at equal singular values, and its own adjoint, so it also carries a gradient back to a.
/// Where two signed values sum to at most 1e-6 of the largest, that part counts as zero.
fn sp_mat3_rotation_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    let nan_bits = scale.nan_bits | sp_impl_mat3_scale(d).nan_bits;
    let svd = sp_impl_mat3_factors(a * scale.apply);
    let m = transpose(svd.u) * d * transpose(svd.vt);
    let skew = vec3f(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
    let k = skew * sp_impl_vec3_or(sp_impl_invert_sums(svd.s.yzx + svd.s.zxy, svd.s.x), nan_bits);
    let spin = mat3x3f(vec3f(0.0, k.z, -k.y), vec3f(-k.z, 0.0, k.x), vec3f(k.y, -k.x, 0.0));
    return sp_impl_mat3_or(sp_impl_mat3_or(svd.u * spin * svd.vt, nan_bits) * sp_impl_inverse_size(scale), nan_bits);
}

/// The symmetric matrix with these entries. Tensors are stored in many orders, so name each.
fn sp_mat3_symmetric(xx: f32, xy: f32, xz: f32, yy: f32, yz: f32, zz: f32) -> mat3x3f {
    return mat3x3f(vec3f(xx, xy, xz), vec3f(xy, yy, yz), vec3f(xz, yz, zz));
}

/// The eigenvalues alone, ascending. Compilers leave out the work on the vectors.
fn sp_mat3_eigvalsh(a: mat3x3f) -> vec3f {
    return sp_mat3_eigh(a).w;
}

/// The eigendecomposition of the symmetric matrix with a's lower triangle.
/// The vectors of distinct values get the same signs on every device.
fn sp_mat3_eigh(a: mat3x3f) -> SpMat3Eigen {
    let symmetric = mat3x3f(a[0], vec3f(a[0].y, a[1].yz), vec3f(a[0].z, a[1].z, a[2].z));
    let scale = sp_impl_mat3_scale(symmetric);
    let nan_bits = sp_impl_mat3_scale(a).nan_bits;
    // The steps put the largest first, and the largest of -A is the smallest of A.
    // The OR hides the product, which fast math would move after differences that can overflow.
    let m = sp_impl_mat3_or(symmetric * -scale.apply, nan_bits);
    let isolated = sp_impl_isolated_eigenvector(vec3f(m[0].x, m[1].y, m[2].z), vec3f(m[1].z, m[0].z, m[0].y));
    let basis = isolated.basis;
    let b = m * basis;
    let pair = sp_impl_pair_eigen(dot(basis[1], b[1]), dot(basis[2], b[2]), dot(basis[2], b[1]));
    let w = sp_impl_arrange_values(dot(basis[0], b[0]), pair.w, isolated.is_smallest);
    let ordered = vec3f(max(w.x, w.y), w.y, min(w.z, w.y));
    let v = sp_impl_arrange(sp_impl_turn_pair(pair.v[0], basis), isolated.is_smallest);
    let settled = sp_impl_scale_columns(v, sp_impl_canonical_signs(v));
    return SpMat3Eigen(sp_impl_vec3_or(-ordered * scale.undo, nan_bits), sp_impl_mat3_or(settled, nan_bits));
}

/// The pseudo-inverse. Values of at most rcond times the largest count as zero. With SP_DEFAULT_RCOND
/// it is the true inverse if a is clearly not singular, whatever the scale of its rows and columns,
/// and otherwise rcond is 1e-6.
fn sp_mat3_pinv(a: mat3x3f, rcond: f32) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    let scaled = a * scale.apply;
    let exact = sp_impl_mat3_cofactors(scaled, scale.nan_bits);
    var result = sp_impl_inverse(exact, scale.nan_bits);
    // The last value stands clear of the rounding of the second.
    let cofactor = max(sp_impl_mat3_largest(exact.c), SP_IMPL_TINY);
    let is_no_projector = cofactor * SP_IMPL_NOISE < sp_impl_or(abs(exact.det) / cofactor, scale.nan_bits) * sp_impl_mat3_largest(exact.a);
    if !sp_impl_is_inverted(exact, rcond, is_no_projector) {
        var svd = sp_impl_mat3_mended_factors(scaled, scale.nan_bits);
        svd.s = sp_impl_invert_values(svd.s, rcond);
        if svd.s.z == 0.0 || !sp_impl_is_regular(exact, 0.0) {
            result = transpose(sp_mat3_recompose(svd));
        }
    }
    return sp_impl_mat3_or(result * scale.apply, scale.nan_bits);
}

/// The signed SVD by the Jacobi method of McAdams et al. (2011); 6 sweeps converge. It is slower
/// and less accurate than sp_mat3_svd. If `opaque_zero` is a zero that the compiler cannot see, it
/// equals the CPU twin that fuses fma as the device does, but for the signs of zeros.
fn sp_mat3_svd_jacobi(a: mat3x3f, sweeps: u32, opaque_zero: u32) -> SpMat3Svd {
    let z = opaque_zero;
    let scale = sp_impl_mat3_scale(a);
    let m = mat3x3f(
        sp_impl_pinned_scale(a[0], scale.apply, z),
        sp_impl_pinned_scale(a[1], scale.apply, z),
        sp_impl_pinned_scale(a[2], scale.apply, z),
    );
    var state = SpImplSweep(
        vec3f(sp_impl_pinned_dot(m[0], m[0], z), sp_impl_pinned_dot(m[1], m[1], z), sp_impl_pinned_dot(m[2], m[2], z)),
        vec3f(sp_impl_pinned_dot(m[1], m[2], z), sp_impl_pinned_dot(m[2], m[0], z), sp_impl_pinned_dot(m[0], m[1], z)),
        vec4f(0.0, 0.0, 0.0, 1.0),
    );
    for (var sweep = 0u; sweep < sweeps; sweep++) {
        state = sp_impl_conjugate(sp_impl_conjugate(sp_impl_conjugate(state, z), z), z);
    }
    let v = sp_impl_rotation_of(state.q, z);
    let rows = transpose(m);
    var x = SpImplColumn(sp_impl_pinned_apply(rows, v[0], z), v[0]);
    var y = SpImplColumn(sp_impl_pinned_apply(rows, v[1], z), v[1]);
    var w = SpImplColumn(sp_impl_pinned_apply(rows, v[2], z), v[2]);
    sp_impl_sort_pair(&x, &y, z);
    sp_impl_sort_pair(&x, &w, z);
    sp_impl_sort_pair(&y, &w, z);

    // Now each pair is a row of B, on its way to R, and the column of U that goes with it.
    let b = transpose(mat3x3f(x.b, y.b, w.b));
    let vt = transpose(mat3x3f(x.basis, y.basis, w.basis));
    x = SpImplColumn(b[0], vec3f(1.0, 0.0, 0.0));
    y = SpImplColumn(b[1], vec3f(0.0, 1.0, 0.0));
    w = SpImplColumn(b[2], vec3f(0.0, 0.0, 1.0));
    sp_impl_eliminate(&x, &y, x.b.x, y.b.x, z);
    sp_impl_eliminate(&x, &w, x.b.x, w.b.x, z);
    sp_impl_eliminate(&y, &w, y.b.y, w.b.y, z);
    let s = sp_impl_clamp_order(vec3f(abs(x.b.x), abs(y.b.y), w.b.z));
    return sp_impl_mat3_unscale(SpMat3Svd(mat3x3f(x.basis, y.basis, w.basis), s, vt), scale);
}

// ---- 2x2: each has the contract of its 3x3 form ----

/// The signed SVD: u and vt are rotations, and s.y has the sign of the determinant.
fn sp_mat2_svd(a: mat2x2f) -> SpMat2Svd {
    let scale = sp_impl_mat2_scale(a);
    let scaled = a * scale.apply;
    let svd = sp_impl_mat2_factors(scaled);
    let s = sp_impl_vec2_or(sp_impl_mat2_mend(svd.s, scaled, scale.nan_bits) * scale.undo, scale.nan_bits);
    return SpMat2Svd(sp_impl_mat2_or(svd.u, scale.nan_bits), s, sp_impl_mat2_or(svd.vt, scale.nan_bits));
}

/// The same decomposition in NumPy's convention.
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
    return sp_impl_vec2_or(sp_impl_mat2_mend(ordered, b, scale.nan_bits) * scale.undo, scale.nan_bits);
}

/// The signed polar decomposition.
fn sp_mat2_polar(a: mat2x2f) -> SpMat2Polar {
    return sp_impl_mat2_polar(a, false);
}

/// The polar decomposition as in SciPy.
fn sp_mat2_polar_non_negative(a: mat2x2f) -> SpMat2Polar {
    return sp_impl_mat2_polar(a, true);
}

/// The rotation nearest to a.
fn sp_mat2_closest_rotation(a: mat2x2f) -> mat2x2f {
    return sp_mat2_polar(a).r;
}

/// The same, but `previous` where all rotations are equally close: to zero, and to a pure mirror.
fn sp_mat2_closest_rotation_near(a: mat2x2f, previous: mat2x2f) -> mat2x2f {
    let scale = sp_impl_mat2_scale(a);
    let r = sp_impl_mat2_rotation_near(sp_impl_mat2_or(a * scale.apply, scale.nan_bits), false, previous[0]);
    return sp_impl_mat2_or(r, scale.nan_bits | sp_impl_mat2_scale(previous).nan_bits);
}

/// The same with quaternions that turn about z.
fn sp_mat2_closest_quat_near(a: mat2x2f, previous: vec4f) -> vec4f {
    let r = sp_mat2_closest_rotation_near(a, sp_impl_in_plane(sp_impl_matrix_of(previous)));
    let q = sp_impl_quaternion_of(mat3x3f(vec3f(r[0], 0.0), vec3f(r[1], 0.0), vec3f(0.0, 0.0, 1.0)));
    return sp_impl_vec4_or(q, sp_impl_mat2_scale(a).nan_bits | sp_impl_vec4_nan_bits(previous));
}

/// The closest rotation as a unit quaternion about z.
fn sp_mat2_closest_quat(a: mat2x2f) -> vec4f {
    let scale = sp_impl_mat2_scale(a);
    let r = sp_impl_mat2_rotation(sp_impl_mat2_or(a * scale.apply, scale.nan_bits), false);
    let in_space = mat3x3f(vec3f(r[0], 0.0), vec3f(r[1], 0.0), vec3f(0.0, 0.0, 1.0));
    return sp_impl_vec4_or(sp_impl_quaternion_of(in_space), scale.nan_bits);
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

/// The symmetric matrix with these entries.
fn sp_mat2_symmetric(xx: f32, xy: f32, yy: f32) -> mat2x2f {
    return mat2x2f(vec2f(xx, xy), vec2f(xy, yy));
}

/// The eigenvalues alone, ascending.
fn sp_mat2_eigvalsh(a: mat2x2f) -> vec2f {
    return sp_mat2_eigh(a).w;
}

/// The eigendecomposition of the symmetric matrix with a's lower triangle.
fn sp_mat2_eigh(a: mat2x2f) -> SpMat2Eigen {
    let symmetric = mat2x2f(a[0], vec2f(a[0].y, a[1].y));
    let scale = sp_impl_mat2_scale(symmetric);
    let nan_bits = sp_impl_mat2_scale(a).nan_bits;
    let m = sp_impl_mat2_or(symmetric * -scale.apply, nan_bits);
    let pair = sp_impl_pair_eigen(m[0].x, m[1].y, m[0].y);
    let v = pair.v * sp_impl_sign(dot(pair.v[0], SP_IMPL_GUIDE.xy));
    return SpMat2Eigen(sp_impl_vec2_or(-pair.w * scale.undo, nan_bits), sp_impl_mat2_or(v, nan_bits));
}

/// The pseudo-inverse.
fn sp_mat2_pinv(a: mat2x2f, rcond: f32) -> mat2x2f {
    let scale = sp_impl_mat2_scale(a);
    let scaled = a * scale.apply;
    let exact = sp_impl_mat2_cofactors(scaled, scale.nan_bits);
    let inverse = sp_impl_inverse(exact, scale.nan_bits);
    var result = mat2x2f(inverse[0].xy, inverse[1].xy);
    // In the plane there is no other value to compare with, but a projector's trace is one.
    let is_no_projector = a[0].y == 0.0 || SP_IMPL_NOISE < abs(a[0].x + a[1].y - 1.0) || sp_impl_is_regular(exact, SP_IMPL_NOISE);
    if !sp_impl_is_inverted(exact, rcond, is_no_projector) {
        var svd = sp_impl_mat2_factors(scaled);
        svd.s = sp_impl_invert_values(vec3f(sp_impl_mat2_mend(svd.s, scaled, scale.nan_bits), 0.0), rcond).xy;
        if svd.s.y == 0.0 || !sp_impl_is_regular(exact, 0.0) {
            result = transpose(sp_mat2_recompose(svd));
        }
    }
    return sp_impl_mat2_or(result * scale.apply, scale.nan_bits);
}

// ---- Transforms ----

/// Takes a transform apart. A last row of (0, 0, 0, w) is divided out. Any other, beyond 1e-6 of w,
/// is that of a projective or a transposed matrix, and gives NaN.
fn sp_mat4_decompose(m: mat4x4f) -> SpTransform {
    let w = m[3].w;
    let stray = vec3f(m[0].w, m[1].w, m[2].w);
    let is_affine = max(max(abs(stray.x), abs(stray.y)), abs(stray.z)) < 1e-6 * abs(w) && 1e-30 <= abs(w) && abs(w) < 1e30;
    let parts = sp_mat3_decompose(mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz) * sp_impl_sign(w));
    let is_finite = sp_impl_mat3_scale(mat3x3f(stray, m[3].xyz, vec3f(w, parts.shear, 0.0))).nan_bits == 0u;
    let nan_bits = select(0x7fc00000u, 0u, is_affine && is_finite);
    let reciprocal = sp_impl_quotient(1.0, w);
    let scale_and_shear = sp_impl_vec4_or(vec4f(parts.scale * abs(reciprocal), parts.shear), nan_bits);
    let translation = sp_impl_vec3_or(m[3].xyz * reciprocal, nan_bits);
    return SpTransform(translation, sp_impl_vec4_or(parts.rotation, nan_bits), scale_and_shear.xyz, scale_and_shear.w);
}

/// The same with no translation. The rotation is the closest to the columns brought to unit length,
/// so it is a unit quaternion under shear and at zero scales too. For a mirror, scale.x is negative.
/// With no shear, each column is rebuilt within 12 eps of its own length.
fn sp_mat3_decompose(a: mat3x3f) -> SpTransform {
    let whole = sp_impl_mat3_scale(a);
    let x = sp_impl_axis(a[0]);
    let y = sp_impl_axis(a[1]);
    let z = sp_impl_axis(a[2]);
    // Mirror first: the signed SVD would mirror a uniform scale along any direction it liked.
    // Flat matrices have a volume of a few roundings, of either sign, and are no mirrors.
    let volume = dot(x.direction, cross(y.direction, z.direction));
    let side = sp_impl_sign(volume + 9.536743e-7);
    let b = mat3x3f(x.direction * side, y.direction, z.direction);
    let cosines = vec3f(dot(b[1], b[2]), dot(b[2], b[0]), dot(b[0], b[1]));

    // Most transforms are rigid to within the root of eps. First order is then exact.
    var rotation = sp_impl_quaternion_of(b);
    var along = vec3f(1.0);
    var losses = 0.25 * (cosines.yzx * cosines.yzx + cosines.zxy * cosines.zxy);
    if max(0.5 - abs(volume), dot(cosines, cosines)) >= 1.4901161e-8 {
        rotation = sp_impl_quaternion_of(sp_impl_mat3_rotation(b * 16777216.0, false));
        let r = sp_impl_matrix_of(rotation);
        along = vec3f(dot(r[0], b[0]), dot(r[1], b[1]), dot(r[2], b[2]));
        let lost = b - sp_impl_scale_columns(r, along);
        losses = vec3f(dot(lost[0], lost[0]), dot(lost[1], lost[1]), dot(lost[2], lost[2]));
    }
    let shear = sp_impl_root(sp_impl_vec3_largest(losses));
    let rest = sp_impl_vec4_or(vec4f(vec3f(x.size * side, y.size, z.size) * along, shear), whole.nan_bits);
    return SpTransform(sp_impl_vec3_or(vec3f(0.0), whole.nan_bits), sp_impl_vec4_or(rotation, whole.nan_bits), rest.xyz, rest.w);
}

/// The matrix of a translation, a rotation and a scale: the inverse of sp_mat4_decompose.
fn sp_mat4_compose(parts: SpTransform) -> mat4x4f {
    let r = sp_impl_matrix_of(parts.rotation);
    let s = parts.scale;
    return mat4x4f(vec4f(r[0] * s.x, 0.0), vec4f(r[1] * s.y, 0.0), vec4f(r[2] * s.z, 0.0), vec4f(parts.translation, 1.0));
}

// A column is scaled on its own, so that scales far apart cost no accuracy.
struct SpImplAxis { direction: vec3f, size: f32 }

fn sp_impl_axis(column: vec3f) -> SpImplAxis {
    let scale = sp_impl_scale(sp_impl_exponents(column));
    let scaled = sp_impl_vec3_or(column * scale.apply, scale.nan_bits);
    let square = dot(scaled, scaled);
    let size = sp_impl_root(square);
    return SpImplAxis(scaled * inverseSqrt(max(square, SP_IMPL_TINY)), size * scale.undo);
}

fn sp_impl_matrix_of(q: vec4f) -> mat3x3f {
    let twice = q.xyz + q.xyz;
    let diagonal = 1.0 - twice.yzx * q.yzx - twice.zxy * q.zxy;
    let mixed = twice.yzx * q.zxy;
    let lower = mixed + twice * q.w;
    let upper = mixed - twice * q.w;
    return mat3x3f(vec3f(diagonal.x, lower.z, upper.y), vec3f(upper.z, diagonal.y, lower.x), vec3f(lower.y, upper.x, diagonal.z));
}

// ---- Scaling and special values ----

// 2^-100: a sum of squares below this counts as zero. It is well clear of the subnormal range,
// so a device that flushes gives the same answer.
const SP_IMPL_TINY: f32 = 7.888609e-31;

// `nan_bits` is the bits of NaN for a matrix that is not finite, else zero. ORing it into results
// is the one way to make a NaN that no compiler reasons away.
struct SpImplScale { apply: f32, undo: f32, nan_bits: u32 }

// The power of two that brings the largest entry to [2^24, 2^25). Fourth powers then just fit,
// which leaves the most room below: columns 1e-15 of the largest still stand above SP_IMPL_TINY.
fn sp_impl_scale(exponents: vec3u) -> SpImplScale {
    let largest = max(max(exponents.x, exponents.y), max(exponents.z, 25u << 23u));
    return SpImplScale(
        bitcast<f32>((278u << 23u) - largest),
        bitcast<f32>(largest - (24u << 23u)),
        select(0u, 0x7fc00000u, largest == 0x7f800000u),
    );
}

fn sp_impl_exponents(v: vec3f) -> vec3u {
    return bitcast<vec3u>(v) & vec3u(0x7f800000u);
}

fn sp_impl_mat3_scale(a: mat3x3f) -> SpImplScale {
    return sp_impl_scale(max(max(sp_impl_exponents(a[0]), sp_impl_exponents(a[1])), sp_impl_exponents(a[2])));
}

fn sp_impl_mat2_scale(a: mat2x2f) -> SpImplScale {
    return sp_impl_scale(max(sp_impl_exponents(a[0].xyy), sp_impl_exponents(a[1].xyy)));
}

fn sp_impl_mat3_unscale(svd: SpMat3Svd, scale: SpImplScale) -> SpMat3Svd {
    let s = sp_impl_vec3_or(svd.s * scale.undo, scale.nan_bits);
    return SpMat3Svd(sp_impl_mat3_or(svd.u, scale.nan_bits), s, sp_impl_mat3_or(svd.vt, scale.nan_bits));
}

fn sp_impl_or(x: f32, bits: u32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) | bits);
}

fn sp_impl_vec2_or(v: vec2f, bits: u32) -> vec2f {
    return bitcast<vec2f>(bitcast<vec2u>(v) | vec2u(bits));
}

fn sp_impl_vec3_or(v: vec3f, bits: u32) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(v) | vec3u(bits));
}

fn sp_impl_vec4_or(v: vec4f, bits: u32) -> vec4f {
    return bitcast<vec4f>(bitcast<vec4u>(v) | vec4u(bits));
}

fn sp_impl_mat2_or(m: mat2x2f, bits: u32) -> mat2x2f {
    return mat2x2f(sp_impl_vec2_or(m[0], bits), sp_impl_vec2_or(m[1], bits));
}

fn sp_impl_mat3_or(m: mat3x3f, bits: u32) -> mat3x3f {
    return mat3x3f(sp_impl_vec3_or(m[0], bits), sp_impl_vec3_or(m[1], bits), sp_impl_vec3_or(m[2], bits));
}

// 1 or -1, from the sign bit: never zero.
fn sp_impl_sign(x: f32) -> f32 {
    return bitcast<f32>((bitcast<u32>(x) & 0x80000000u) | 0x3f800000u);
}

// ---- Polishing ----
//
// Nearly all error would come from unit vectors that are a few roundings long or short, and a GPU's
// roots and quotients may be 2.5 ULP off. One Newton step after each leaves about one rounding.

// (1 - |v|^2) / 2: the share of itself by which a nearly unit vector is short.
fn sp_impl_vec2_shortfall(v: vec2f) -> f32 {
    return 0.5 * fma(-v.y, v.y, fma(-v.x, v.x, 1.0));
}

fn sp_impl_vec3_shortfall(v: vec3f) -> f32 {
    return 0.5 * fma(-v.z, v.z, fma(-v.y, v.y, fma(-v.x, v.x, 1.0)));
}

fn sp_impl_vec2_polish(v: vec2f) -> vec2f {
    return fma(v, vec2f(sp_impl_vec2_shortfall(v)), v);
}

fn sp_impl_vec3_polish(v: vec3f) -> vec3f {
    return fma(v, vec3f(sp_impl_vec3_shortfall(v)), v);
}

fn sp_impl_vec4_polish(v: vec4f) -> vec4f {
    return fma(v, vec4f(fma(-0.5 * v.w, v.w, sp_impl_vec3_shortfall(v.xyz))), v);
}

fn sp_impl_root(square: f32) -> f32 {
    let unit = inverseSqrt(max(square, SP_IMPL_TINY));
    let rough = square * unit;
    return fma(fma(-rough, rough, square), 0.5 * unit, rough);
}

fn sp_impl_quotient(dividend: f32, divisor: f32) -> f32 {
    let reciprocal = 1.0 / divisor;
    let rough = dividend * reciprocal;
    return fma(fma(-rough, divisor, dividend), reciprocal, rough);
}

// ---- The direct method ----

// Splits off the best separated right singular vector, which is all that A^T A is trusted for,
// then settles the other two from A itself with one exact rotation.
fn sp_impl_mat3_factors(a: mat3x3f) -> SpMat3Svd {
    let isolated = sp_impl_isolated_right_vector(a);
    let basis = isolated.basis;
    let images = a * basis;
    let gap = dot(images[1], images[1]) - dot(images[2], images[2]);
    let turn = sp_impl_diagonalizing_turn(gap, dot(images[1], images[2])).xy;
    let b = sp_impl_arrange(sp_impl_turn_pair(turn, images), isolated.is_smallest);
    let v = sp_impl_arrange(sp_impl_turn_pair(turn, basis), isolated.is_smallest);

    // The second column is taken within the plane across the first, so U is a rotation at any rank.
    let first = sp_impl_vec3_direction_and_length(b[0]);
    let across = sp_impl_complete_basis(first.xyz);
    let second = sp_impl_vec2_direction_and_length(vec2f(dot(across[1], b[1]), dot(across[2], b[1])));
    let u = sp_impl_turn_pair(second.xy, across);
    let s = vec3f(first.w, sp_impl_length_across(u[0], b[1]), sp_impl_length_along(u[2], b[2]));
    return SpMat3Svd(u, sp_impl_clamp_order(s), transpose(v));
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

fn sp_impl_mat2_factors(a: mat2x2f) -> SpMat2Svd {
    let turn = sp_impl_diagonalizing_turn(dot(a[0], a[0]) - dot(a[1], a[1]), dot(a[0], a[1])).xy;
    let v = sp_impl_plane_rotation(turn);
    let b = a * v;
    let first = sp_impl_vec2_direction_and_length(b[0]);
    let u = sp_impl_plane_rotation(first.xy);
    return SpMat2Svd(u, vec2f(first.z, clamp(dot(u[1], b[1]), -first.z, first.z)), transpose(v));
}

// A rotation whose first column is the isolated vector.
struct SpImplIsolated { basis: mat3x3f, is_smallest: bool }

fn sp_impl_isolated_right_vector(a: mat3x3f) -> SpImplIsolated {
    return sp_impl_isolated_eigenvector(
        vec3f(dot(a[0], a[0]), dot(a[1], a[1]), dot(a[2], a[2])),
        vec3f(dot(a[1], a[2]), dot(a[0], a[2]), dot(a[0], a[1])),
    );
}

// The unit eigenvector of a symmetric matrix whose eigenvalue lies farthest from the other two.
// off[i] is the entry in neither row nor column i.
fn sp_impl_isolated_eigenvector(diagonal: vec3f, off: vec3f) -> SpImplIsolated {
    // Remove the trace by differences, so that nothing cancels, and scale what is left until its
    // eigenvalues solve x^3 - 3x = 2r with |r| <= 1.
    // The max stops fast math from regrouping these with what follows, whose trace must be zero.
    let gaps = max(diagonal.x - diagonal.yz, vec2f(-1e38));
    let first = (gaps.x + gaps.y) * (1.0 / 3.0);
    let deviation = vec3f(first, first - gaps);
    let unit = inverseSqrt(dot(deviation, deviation) * (1.0 / 6.0) + dot(off, off) * (1.0 / 3.0) + SP_IMPL_TINY);
    let d = deviation * unit;
    let o = off * unit;
    let r = 0.5 * (d.x * d.y * d.z - dot(d, o * o)) + o.x * o.y * o.z;

    // That root is at least sqrt(3) from the others, so the adjugate of the shifted matrix is a
    // large multiple of v v^T. Its column with the largest diagonal entry is the most accurate.
    let is_smallest = r < 0.0;
    let size = sp_impl_largest_root(abs(r));
    let shifted = d - select(size, -size, is_smallest);
    let minors = shifted.yzx * shifted.zxy - o * o;
    let mixed = o.yzx * o.zxy - shifted * o;
    let z = f32(max(minors.x, minors.y) < minors.z);
    let y = select(0.0, 1.0 - z, minors.x < minors.y);
    let pivot = vec3f(1.0 - z - y, y, z);
    let best = mat3x3f(vec3f(minors.x, mixed.zy), vec3f(mixed.z, minors.y, mixed.x), vec3f(mixed.yx, minors.z)) * pivot;
    let axis = sp_impl_vec3_polish(best * inverseSqrt(dot(best, best)));
    return SpImplIsolated(sp_impl_complete_basis_about(axis, pivot), is_smallest);
}

// A rotation whose first column is the unit vector n, from the reflection that takes `pivot` to -n.
// That is the axis of n's largest component, which is positive. The reflection barely moves an axis
// along which n is small, so a small column of A is not mixed with large ones, and keeps its digits.
fn sp_impl_complete_basis_about(n: vec3f, pivot: vec3f) -> mat3x3f {
    let k = sp_impl_quotient(-1.0, 1.0 + max(max(n.x, n.y), n.z));
    let mirror = n + pivot;
    return mat3x3f(n, mirror * (k * dot(n, pivot.zxy)) + pivot.zxy, mirror * (k * dot(n, pivot.yzx)) + pivot.yzx);
}

// The largest root of x^3 - 3x = 2r for r in [0, 1], to 7e-8: a minimax fit of 2 cos(acos(r) / 3).
fn sp_impl_largest_root(r: f32) -> f32 {
    let pairs = vec4f(0.3333304, 0.048811782, 0.015437855, 0.0011073821) * r
        + vec4f(1.7320508, -0.096159324, -0.028654806, -0.005924092);
    let square = r * r;
    let halves = pairs.yw * square + pairs.xz;
    return halves.y * (square * square) + halves.x;
}

// A rotation whose first column is the unit vector n. For the x axis it is the identity.
fn sp_impl_complete_basis(n: vec3f) -> mat3x3f {
    let side = sp_impl_sign(n.x);
    let k = n.yz * sp_impl_quotient(-1.0, 1.0 + abs(n.x));
    let mixed = k.x * n.z;
    return mat3x3f(
        n,
        vec3f(-n.y * side, k.x * n.y + 1.0, mixed),
        vec3f(-n.z, mixed * side, (k.y * n.z + 1.0) * side),
    );
}

// For the symmetric matrix [p, mixed; mixed, q] with gap = p - q: the cosine and sine that
// diagonalize it, larger eigenvalue first, and how far that lies above max(p, q).
// SP_IMPL_TINY makes the turn of a multiple of the identity none at all.
fn sp_impl_diagonalizing_turn(gap: f32, mixed: f32) -> vec3f {
    let twice = mixed + mixed;
    let leg = sp_impl_root(gap * gap + twice * twice + SP_IMPL_TINY) + abs(gap);
    let turn = select(vec2f(leg, twice), vec2f(twice, leg), gap < 0.0);
    return vec3f(sp_impl_vec2_polish(turn * inverseSqrt(dot(turn, turn))), sp_impl_quotient(mixed * twice, leg));
}

// The eigenvalues of [p, mixed; mixed, q], here descending, and its eigenvectors.
fn sp_impl_pair_eigen(p: f32, q: f32, mixed: f32) -> SpMat2Eigen {
    let turn = sp_impl_diagonalizing_turn(p - q, mixed);
    return SpMat2Eigen(vec2f(max(p, q) + turn.z, min(p, q) - turn.z), sp_impl_plane_rotation(turn.xy));
}

// The squares of the singular values of two columns p and q. The smaller comes from the area that
// they span, since the difference that would give it cancels. Orthogonal columns give their own.
fn sp_impl_pair_squares(pp: f32, qq: f32, pq: f32, area_square: f32) -> vec2f {
    let half_gap = abs(0.5 * (pp - qq));
    let larger = max(pp, qq) + (sp_impl_root(half_gap * half_gap + pq * pq) - half_gap);
    let smaller = sp_impl_quotient(area_square, max(larger, SP_IMPL_TINY));
    return vec2f(larger, select(min(pp, qq), smaller, 0.0 < abs(pq)));
}

fn sp_impl_plane_rotation(turn: vec2f) -> mat2x2f {
    return mat2x2f(turn, vec2f(-turn.y, turn.x));
}

// Rotates the last two columns in their plane.
fn sp_impl_turn_pair(turn: vec2f, m: mat3x3f) -> mat3x3f {
    return mat3x3f(m[0], m[1] * turn.x + m[2] * turn.y, m[2] * turn.x - m[1] * turn.y);
}

// Moves the isolated column, the first, to the end if `last`: a cyclic shift keeps handedness.
fn sp_impl_arrange(m: mat3x3f, last: bool) -> mat3x3f {
    return mat3x3f(select(m[0], m[1], last), select(m[1], m[2], last), select(m[2], m[0], last));
}

fn sp_impl_arrange_values(isolated: f32, pair: vec2f, last: bool) -> vec3f {
    return select(vec3f(isolated, pair), vec3f(pair, isolated), last);
}

// A vanishing vector points along x.
fn sp_impl_vec3_direction_and_length(v: vec3f) -> vec4f {
    let square = dot(v, v);
    let unit = inverseSqrt(max(square, SP_IMPL_TINY));
    return vec4f(select(vec3f(1.0, 0.0, 0.0), sp_impl_vec3_polish(v * unit), SP_IMPL_TINY < square), sp_impl_root(square));
}

fn sp_impl_vec2_direction_and_length(v: vec2f) -> vec3f {
    return sp_impl_vec3_direction_and_length(vec3f(v, 0.0)).xyw;
}

// Mends the order of singular values that rounding has swapped. The last keeps its sign.
fn sp_impl_clamp_order(s: vec3f) -> vec3f {
    let middle = min(s.y, s.x);
    return vec3f(s.x, middle, min(abs(s.z), middle) * sp_impl_sign(s.z));
}

// ---- The closest rotation ----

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
    if dot(turn, turn) < dot(images[0], images[0]) * 2.2737368e-13 {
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

fn sp_impl_identity() -> mat3x3f {
    return mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
}

fn sp_impl_vec4_nan_bits(v: vec4f) -> u32 {
    return sp_impl_mat2_scale(mat2x2f(v.xy, v.zw)).nan_bits;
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
    let turn = sp_impl_vec2_direction_and_length(select(sum, previous, dot(sum, sum) <= dot(a[0], a[0]) * 2.2737368e-13)).xy;
    return mat2x2f(turn, vec2f(-turn.y, turn.x) * side);
}

// ---- Cofactors ----
//
// Scaling a row or a column only scales the cofactors and the determinant, where it would drown the
// SVD's own steps in the rounding of the largest entries. Compilers would fold the exact products
// away, so each step is ORed with z, the nan_bits, which they cannot know to be zero.

// Takes a scaled matrix as high as its cubes allow, which leaves the most room below.
const SP_IMPL_LIFT: f32 = 65536.0;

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
    let high = bitcast<vec2f>(bitcast<vec2u>(vec2f(a, b)) & vec2u(0xfffff000u));
    let low = sp_impl_vec2_or(vec2f(a, b) - high, z);
    let product = sp_impl_or(a * b, z);
    var rest = sp_impl_or(high.x * high.y - product, z);
    rest = sp_impl_or(high.x * low.y + rest, z);
    rest = sp_impl_or(low.x * high.y + rest, z);
    return vec2f(product, sp_impl_or(low.x * low.y + rest, z));
}

fn sp_impl_mat3_mended_factors(a: mat3x3f, z: u32) -> SpMat3Svd {
    let svd = sp_impl_mat3_factors(a);
    return SpMat3Svd(svd.u, sp_impl_mat3_mend(svd.s, a, transpose(svd.vt), z), svd.vt);
}

// On scaled rows or columns the error in a value is of second order, until it falls below this share
// of the largest, which is about the root of eps.
const SP_IMPL_SMALL: f32 = 0.000244140625;

// The singular values s of a, each accurate beside itself. The first two multiply to the largest
// value of the cofactors, and all three to the determinant. The last two columns of v span a plane
// that holds the last right singular vector.
fn sp_impl_mat3_mend(s: vec3f, a: mat3x3f, v: mat3x3f, z: u32) -> vec3f {
    var mended = s;
    if !(s.x * SP_IMPL_SMALL < abs(s.z)) {
        let exact = sp_impl_mat3_cofactors(a, z);
        let scale = sp_impl_mat3_scale(exact.c);
        let b = sp_impl_mat3_or(exact.c * scale.apply, z) * v;
        let squares = sp_impl_pair_squares(dot(b[1], b[1]), dot(b[2], b[2]), dot(b[1], b[2]), 0.0);
        let product = sp_impl_root(squares.x) * scale.undo;
        let second = sp_impl_mended(s.y, s.x, product, s.x * SP_IMPL_LIFT);
        mended = sp_impl_clamp_order(vec3f(s.x, second, sp_impl_mended(s.z, s.x, exact.det, product)));
    }
    return mended;
}

fn sp_impl_mat2_mend(s: vec2f, a: mat2x2f, z: u32) -> vec2f {
    var least = s.y;
    if !(s.x * SP_IMPL_SMALL < abs(s.y)) {
        least = sp_impl_mended(s.y, s.x, sp_impl_mat2_cofactors(a, z).det, s.x * SP_IMPL_LIFT);
    }
    return vec2f(s.x, least);
}

// A small value, as a lifted quotient. One that is right already may be exact, as on a diagonal.
fn sp_impl_mended(value: f32, largest: f32, dividend: f32, divisor: f32) -> f32 {
    let size = sp_impl_quotient(abs(dividend), max(divisor, SP_IMPL_TINY)) * (1.0 / SP_IMPL_LIFT);
    let exact = select(size, -size, dividend < 0.0);
    return select(exact, value, largest * SP_IMPL_SMALL < abs(value) || abs(value - exact) < size * 3.5762787e-7);
}

// The inverse of the scaled matrix.
fn sp_impl_inverse(m: SpImplCofactors, z: u32) -> mat3x3f {
    let inverse = transpose(m.c) * sp_impl_quotient(1.0, select(m.det, 1.0, abs(m.det) <= SP_IMPL_TINY));
    return sp_impl_mat3_or(sp_impl_mat3_or(inverse, z) * SP_IMPL_LIFT, z);
}

// Whether rounding its entries cannot make it singular, and its least value is above about `least`
// times its largest. Scaling rows or columns does not change the first.
fn sp_impl_is_regular(m: SpImplCofactors, least: f32) -> bool {
    let terms = dot(abs(m.a[0]), abs(m.c[0])) + dot(abs(m.a[1]), abs(m.c[1])) + dot(abs(m.a[2]), abs(m.c[2]));
    let lowest = clamp(least, 1.0339758e-25, 16.0) * sp_impl_mat3_largest(m.a) * sp_impl_mat3_largest(m.c);
    return max(max(terms * 0.000244140625, lowest), SP_IMPL_TINY) < abs(m.det);
}

// Whether the pseudo-inverse is sure to be the inverse, with no look at the SVD. Scaling cannot tell
// a small row from one that cancelled, as in a projector I - n n^T with n near an axis. So by default
// a symmetric matrix is inverted only if it `is_no_projector`, and none below the noise of f64.
fn sp_impl_is_inverted(m: SpImplCofactors, rcond: f32, is_no_projector: bool) -> bool {
    let is_symmetric = m.a[0].y == m.a[1].x && m.a[0].z == m.a[2].x && m.a[1].z == m.a[2].y;
    let least = select(9.0 * rcond, 8.8817842e-16, rcond < 0.0);
    return sp_impl_is_regular(m, least) && (0.0 <= rcond || is_no_projector || !is_symmetric);
}

// Eight times eps.
const SP_IMPL_NOISE: f32 = 9.536743e-7;

fn sp_impl_vec3_largest(v: vec3f) -> f32 {
    return max(max(v.x, v.y), v.z);
}

fn sp_impl_mat3_largest(m: mat3x3f) -> f32 {
    return sp_impl_vec3_largest(max(max(abs(m[0]), abs(m[1])), abs(m[2])));
}

// ---- From factors to other results ----

// Vectors whose sign is free point along this. Simple data gives none that lies across it.
const SP_IMPL_GUIDE: vec3f = vec3f(1.0, 0.7390851, 0.3183099);

// The sign for each column of a rotation that turns the first and the last towards the guide, and
// leaves it a rotation. The middle one belongs to any pair of equal values.
fn sp_impl_canonical_signs(v: mat3x3f) -> vec3f {
    let first = sp_impl_sign(dot(v[0], SP_IMPL_GUIDE));
    let last = sp_impl_sign(dot(v[2], SP_IMPL_GUIDE));
    return vec3f(first, first * last, last);
}

fn sp_impl_scale_columns(m: mat3x3f, factors: vec3f) -> mat3x3f {
    return mat3x3f(m[0] * factors.x, m[1] * factors.y, m[2] * factors.z);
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

fn sp_impl_invert_values(s: vec3f, rcond: f32) -> vec3f {
    let cutoff = max(s.x * select(rcond, 1e-6, rcond < 0.0), SP_IMPL_TINY);
    return vec3f(sp_impl_invert_above(s.x, cutoff), sp_impl_invert_above(s.y, cutoff), sp_impl_invert_above(s.z, cutoff));
}

// 2^24 over each sum of two scaled values, which is near one, so that a small d stays in range.
fn sp_impl_invert_sums(sums: vec3f, largest: f32) -> vec3f {
    let cutoff = max(largest * 1e-6, SP_IMPL_TINY);
    return 16777216.0 * vec3f(sp_impl_invert_above(sums.x, cutoff), sp_impl_invert_above(sums.y, cutoff), sp_impl_invert_above(sums.z, cutoff));
}

// What is then left of scale.apply.
fn sp_impl_inverse_size(scale: SpImplScale) -> f32 {
    return bitcast<f32>(bitcast<u32>(scale.apply) - (24u << 23u));
}

// One number at a time, since HLSL 2021 has no ?: on a vector of conditions.
fn sp_impl_invert_above(value: f32, cutoff: f32) -> f32 {
    let kept = cutoff < abs(value);
    return select(0.0, 1.0 / select(1.0, value, kept), kept);
}

// ---- The Jacobi method ----
//
// Compilers may reorder float arithmetic, and all do. Each result here is pinned: it passes
// through an integer sum with the opaque zero z, which no float rewrite can see across.

fn sp_impl_pin(x: f32, z: u32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + z);
}

fn sp_impl_pinned_scale(v: vec3f, factor: f32, z: u32) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(v * factor) + z);
}

// a b + c d, with the second product rounded first.
fn sp_impl_pinned_products(a: f32, b: f32, c: f32, d: f32, z: u32) -> f32 {
    return sp_impl_pin(fma(a, b, sp_impl_pin(c * d, z)), z);
}

fn sp_impl_pinned_dot(a: vec3f, b: vec3f, z: u32) -> f32 {
    return sp_impl_pin(fma(a.z, b.z, sp_impl_pinned_products(a.y, b.y, a.x, b.x, z)), z);
}

fn sp_impl_pinned_apply(rows: mat3x3f, v: vec3f, z: u32) -> vec3f {
    return vec3f(sp_impl_pinned_dot(rows[0], v, z), sp_impl_pinned_dot(rows[1], v, z), sp_impl_pinned_dot(rows[2], v, z));
}

fn sp_impl_pinned_turn(turn: vec2f, p: f32, q: f32, z: u32) -> vec2f {
    return vec2f(sp_impl_pinned_products(turn.x, p, turn.y, q, z), sp_impl_pinned_products(turn.x, q, -turn.y, p, z));
}

// Three Newton steps from a guess made of the bit pattern.
fn sp_impl_pinned_inverse_sqrt(square: f32, z: u32) -> f32 {
    let x = max(square, SP_IMPL_TINY);
    let halved = sp_impl_pin(x * 0.5, z);
    let guess = bitcast<f32>(0x5f375a82u - (bitcast<u32>(x) >> 1u));
    return sp_impl_newton_step(halved, sp_impl_newton_step(halved, sp_impl_newton_step(halved, guess, z), z), z);
}

fn sp_impl_newton_step(halved: f32, y: f32, z: u32) -> f32 {
    let defect = sp_impl_pin(fma(-sp_impl_pin(halved * y, z), y, 0.5), z);
    return sp_impl_pin(fma(y, defect, sp_impl_pin(y, z)), z);
}

// A symmetric matrix on its way to diagonal, and the rotation so far.
struct SpImplSweep { diagonal: vec3f, off: vec3f, q: vec4f }

// Shrinks the entry between x and y, then renames the axes so that the next pair is up.
fn sp_impl_conjugate(state: SpImplSweep, z: u32) -> SpImplSweep {
    let d = state.diagonal;
    let o = state.off;
    let h = sp_impl_half_angle(sp_impl_pin(d.x - d.y, z), o.z, z);
    let whole = vec2f(sp_impl_pinned_products(h.x, h.x, -h.y, h.y, z), sp_impl_pin(2.0 * h.x * h.y, z));
    let row_x = sp_impl_pinned_turn(whole, d.x, o.z, z);
    let row_y = sp_impl_pinned_turn(whole, o.z, d.y, z);
    let column_x = sp_impl_pinned_turn(whole, row_x.x, row_y.x, z);
    let column_y = sp_impl_pinned_turn(whole, row_x.y, row_y.y, z);
    let rest = sp_impl_pinned_turn(whole, o.y, o.x, z);
    let xy = sp_impl_pinned_turn(h, state.q.x, state.q.y, z);
    let zw = sp_impl_pinned_turn(h, state.q.z, state.q.w, z);
    return SpImplSweep(vec3f(column_y.y, d.z, column_x.x), vec3f(rest.x, column_y.x, rest.y), vec4f(xy.y, zw.x, xy.x, zw.y));
}

// The approximate Givens quaternion. Past a ratio of 3 + sqrt(8) a fixed pi / 8 does better.
// A turn below 2^-30 is not made, which keeps converged entries out of the subnormal range.
fn sp_impl_half_angle(gap: f32, mixed: f32, z: u32) -> vec2f {
    let c = sp_impl_pin(gap + gap, z);
    let cc = sp_impl_pin(c * c, z);
    let ss = sp_impl_pin(mixed * mixed, z);
    let unit = sp_impl_pinned_inverse_sqrt(sp_impl_pin(cc + ss, z), z);
    let exact = sp_impl_pinned_scale(vec3f(c, mixed, 0.0), unit, z).xy;
    let turn = select(vec2f(0.9238795, 0.38268343), exact, sp_impl_pin(ss * 5.828427, z) < cc);
    return select(vec2f(1.0, 0.0), turn, max(cc * 8.6736174e-19, SP_IMPL_TINY) < ss);
}

// The matrix of a quaternion, which is normalized on the way.
fn sp_impl_rotation_of(raw: vec4f, z: u32) -> mat3x3f {
    let square = sp_impl_pin(fma(raw.w, raw.w, sp_impl_pinned_dot(raw.xyz, raw.xyz, z)), z);
    let unit = sp_impl_pinned_inverse_sqrt(square, z);
    let q = sp_impl_pinned_scale(raw.xyz, unit, z);
    let w = sp_impl_pin(raw.w * unit, z);
    let about_x = sp_impl_rotation_entries(q.xyz, w, z);
    let about_y = sp_impl_rotation_entries(q.yzx, w, z);
    let about_z = sp_impl_rotation_entries(q.zxy, w, z);
    return mat3x3f(
        vec3f(about_x.x, about_x.y, about_z.z),
        vec3f(about_x.z, about_y.x, about_y.y),
        vec3f(about_z.y, about_y.z, about_z.x),
    );
}

// The entries xx, yx and xy.
fn sp_impl_rotation_entries(q: vec3f, w: f32, z: u32) -> vec3f {
    let twice = sp_impl_pinned_scale(q, 2.0, z);
    let along = sp_impl_pinned_products(w, w, q.x, q.x, z);
    let across = sp_impl_pinned_products(q.y, q.y, q.z, q.z, z);
    return vec3f(
        sp_impl_pin(along - across, z),
        sp_impl_pinned_products(twice.x, q.y, twice.z, w, z),
        sp_impl_pinned_products(twice.x, q.y, -twice.z, w, z),
    );
}

// A column or row of B = A V, with the column of V or U that must move with it.
struct SpImplColumn { b: vec3f, basis: vec3f }

// Puts the longer column first. Negating the other keeps V a rotation.
fn sp_impl_sort_pair(p: ptr<function, SpImplColumn>, q: ptr<function, SpImplColumn>, z: u32) {
    let first = *p;
    let second = *q;
    let swap = sp_impl_pinned_dot(first.b, first.b, z) < sp_impl_pinned_dot(second.b, second.b, z);
    *p = SpImplColumn(select(first.b, second.b, swap), select(first.basis, second.basis, swap));
    *q = SpImplColumn(select(second.b, -first.b, swap), select(second.basis, -first.basis, swap));
}

// One Givens rotation of two rows that zeroes `below`.
fn sp_impl_eliminate(p: ptr<function, SpImplColumn>, q: ptr<function, SpImplColumn>, pivot: f32, below: f32, z: u32) {
    let square = sp_impl_pinned_products(pivot, pivot, below, below, z);
    let unit = sp_impl_pinned_scale(vec3f(pivot, below, 0.0), sp_impl_pinned_inverse_sqrt(square, z), z).xy;
    let turn = select(vec2f(1.0, 0.0), unit, SP_IMPL_TINY < square);
    let b = sp_impl_pinned_turn_vectors(turn, (*p).b, (*q).b, z);
    let basis = sp_impl_pinned_turn_vectors(turn, (*p).basis, (*q).basis, z);
    *p = SpImplColumn(b.x, basis.x);
    *q = SpImplColumn(b.y, basis.y);
}

// Godot has no matrix of this shape.
struct SpImplTwo { x: vec3f, y: vec3f }

fn sp_impl_pinned_turn_vectors(turn: vec2f, p: vec3f, q: vec3f, z: u32) -> SpImplTwo {
    let x = sp_impl_pinned_turn(turn, p.x, q.x, z);
    let y = sp_impl_pinned_turn(turn, p.y, q.y, z);
    let w = sp_impl_pinned_turn(turn, p.z, q.z, z);
    return SpImplTwo(vec3f(x.x, y.x, w.x), vec3f(x.y, y.y, w.y));
}
