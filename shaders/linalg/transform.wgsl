// ---- Transforms, and ellipsoids ----

/// A transform that scales, rotates by a unit quaternion (x, y, z, w) with w >= 0, and translates.
/// shear is what those fail to rebuild of the worst column of the 3x3 part, over its length.
struct SpTransform { translation: vec3f, rotation: vec4f, scale: vec3f, shear: f32 }

/// Takes a transform apart. A last row of (0, 0, 0, w) is divided out. Any other, beyond 1e-6 of w,
/// is that of a projective or a transposed matrix, and gives NaN.
fn sp_mat4_decompose(m: mat4x4f) -> SpTransform {
    let w = m[3].w;
    let stray = vec3f(m[0].w, m[1].w, m[2].w);
    let is_affine = max(max(abs(stray.x), abs(stray.y)), abs(stray.z)) < 1e-6 * abs(w) && 1e-30 <= abs(w) && abs(w) < 1e30;
    let corner = mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
    let parts = sp_mat3_decompose(corner * sp_impl_sign(w));
    let is_finite = (sp_impl_mat3_scale(corner).nan_bits | sp_impl_mat3_scale(mat3x3f(stray, m[3].xyz, vec3f(w))).nan_bits) == 0u;
    let nan_bits = select(SP_IMPL_NAN_BITS, 0u, is_affine && is_finite);
    let reciprocal = sp_impl_quotient(1.0, w);
    let scale_and_shear = sp_impl_vec4_or(vec4f(parts.scale * abs(reciprocal), parts.shear), nan_bits);
    let translation = sp_impl_vec3_or(m[3].xyz * reciprocal, nan_bits);
    return SpTransform(translation, sp_impl_vec4_or(parts.rotation, nan_bits), scale_and_shear.xyz, scale_and_shear.w);
}

/// Takes apart a transform with no translation. The rotation is the closest to the columns brought to
/// unit length, so it is a unit quaternion under shear and at zero scales too. For a mirror, scale.x is
/// negative. With no shear, each column is rebuilt within 12 eps of its own length.
fn sp_mat3_decompose(a: mat3x3f) -> SpTransform {
    let whole = sp_impl_mat3_scale(a);
    let x = sp_impl_axis(a[0]);
    let y = sp_impl_axis(a[1]);
    let z = sp_impl_axis(a[2]);
    // Mirror first: the signed SVD would mirror a uniform scale along any direction it liked.
    // Flat matrices have a volume of a few roundings, of either sign, and are no mirrors.
    let volume = dot(x.direction, cross(y.direction, z.direction));
    let side = sp_impl_sign(volume + SP_IMPL_NOISE);
    let b = mat3x3f(x.direction * side, y.direction, z.direction);
    let cosines = vec3f(dot(b[1], b[2]), dot(b[2], b[0]), dot(b[0], b[1]));

    // Most transforms are rigid to within the root of eps. First order is then exact.
    var rotation = sp_impl_quaternion_of(b);
    var along = vec3f(1.0);
    var losses = 0.25 * (cosines.yzx * cosines.yzx + cosines.zxy * cosines.zxy);
    if max(0.5 - abs(volume), dot(cosines, cosines)) >= 0.125 * SP_IMPL_EPS {
        rotation = sp_impl_quaternion_of(sp_impl_mat3_rotation(b * SP_IMPL_TOP, false));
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

/// A covariance is R * diag(scale * scale) * transpose(R), where R is that of the unit quaternion `rotation`:
/// (x, y, z, w), with w >= 0. The scales ascend.
struct SpMat3Ellipsoid { scale: vec3f, rotation: vec4f }

struct SpMat2Ellipsoid { scale: vec2f, rotation: vec4f }

/// The ellipsoid of a covariance, which it rebuilds within 32 eps. An eigenvalue down to -8 eps of the
/// largest gives a scale of zero, and a lower one gives NaN.
fn sp_mat3_ellipsoid(covariance: mat3x3f) -> SpMat3Ellipsoid {
    let eigen = sp_mat3_eigh(sp_impl_symmetric_part(covariance));
    return sp_impl_ellipsoid(eigen.w, eigen.v, sp_impl_mat3_scale(covariance).nan_bits);
}

/// The covariance of an ellipsoid. The quaternion may have any length, but zero gives NaN.
fn sp_mat3_from_ellipsoid(scale: vec3f, rotation: vec4f) -> mat3x3f {
    let size = sp_impl_mat2_scale(mat2x2f(rotation.xy, rotation.zw));
    let q = sp_impl_vec4_or(rotation * size.apply, size.nan_bits);
    let square = dot(q, q);
    let z = size.nan_bits | sp_impl_scale(sp_impl_exponents(scale)).nan_bits;
    let axes = sp_impl_scale_columns(sp_impl_matrix_of(sp_impl_vec4_polish(q * inverseSqrt(max(square, SP_IMPL_TINY)))), scale);
    return sp_impl_mat3_or(sp_impl_mirror_lower(axes * transpose(axes)), select(z, SP_IMPL_NAN_BITS, square < SP_IMPL_TINY));
}

/// sp_mat3_ellipsoid for a 2x2 matrix. The quaternion turns about z.
fn sp_mat2_ellipsoid(covariance: mat2x2f) -> SpMat2Ellipsoid {
    let eigen = sp_mat2_eigh(sp_impl_in_plane(sp_impl_symmetric_part(sp_impl_in_space(covariance))));
    let found = sp_impl_ellipsoid(eigen.w.xyy, sp_impl_about_z(eigen.v), sp_impl_mat2_scale(covariance).nan_bits);
    return SpMat2Ellipsoid(found.scale.xy, found.rotation);
}

/// The covariance of an ellipse, as it is seen along z.
fn sp_mat2_from_ellipsoid(scale: vec2f, rotation: vec4f) -> mat2x2f {
    return sp_impl_in_plane(sp_mat3_from_ellipsoid(vec3f(scale, 0.0), rotation));
}

// ---- Their steps ----

fn sp_impl_ellipsoid(w: vec3f, v: mat3x3f, z: u32) -> SpMat3Ellipsoid {
    let nan_bits = select(z, SP_IMPL_NAN_BITS, w.x < -SP_IMPL_STORED_NOISE * w.z);
    let roots = vec3f(sp_impl_any_root(w.x, z), sp_impl_any_root(w.y, z), sp_impl_any_root(w.z, z));
    // A device's roots of two close values may come out in either order.
    let scale = vec3f(min(roots.x, roots.y), roots.y, max(roots.y, roots.z));
    return SpMat3Ellipsoid(sp_impl_vec3_or(scale, nan_bits), sp_impl_vec4_or(sp_impl_quaternion_of(v), nan_bits));
}

// A column is scaled on its own, so that scales far apart cost no accuracy.
struct SpImplAxis { direction: vec3f, size: f32 }

fn sp_impl_axis(column: vec3f) -> SpImplAxis {
    let scale = sp_impl_scale(sp_impl_exponents(column));
    let scaled = sp_impl_vec3_or(column * scale.apply, scale.nan_bits);
    let square = fma(scaled.z, scaled.z, fma(scaled.y, scaled.y, fma(scaled.x, scaled.x, SP_IMPL_TINY)));
    return SpImplAxis(scaled * inverseSqrt(square), sp_impl_root(square) * scale.undo);
}
