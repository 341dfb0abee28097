// ---- Derivatives of the factors ----
//
// A `derivative` tells how fast the factors change as the matrix moves along d. A `gradient` takes a
// loss's gradients by the factors, and gives that by the matrix. All are finite at equal values.
//
// The vectors of equal values have no derivative, so the tie rule drops their terms. A gradient is then
// still right for a loss on U * Vt, on a vector whose value is not tied, on the projector onto a whole
// tied group, or on the values alone if it treats them alike. For a loss on V * f(W) * transpose(V),
// use the derivative of that function, and for one on polar's P, its own gradient.

/// How fast r and p of sp_mat3_polar change as a moves along d. Where two signed values sum to at most
/// 1e-6 of the largest, the rotation jumps, and that part counts as zero.
fn sp_mat3_polar_derivative(a: mat3x3f, d: mat3x3f) -> SpMat3Polar {
    return sp_impl_polar_derivative(sp_mat3_svd(a), d);
}

/// The gradient by a, from those by r and p.
fn sp_mat3_polar_gradient(a: mat3x3f, by_r: mat3x3f, by_p: mat3x3f) -> mat3x3f {
    return sp_impl_polar_gradient(sp_mat3_svd(a), by_r, by_p);
}

/// How fast r and p of sp_mat3_polar_non_negative change as a moves along d.
fn sp_mat3_polar_derivative_non_negative(a: mat3x3f, d: mat3x3f) -> SpMat3Polar {
    return sp_impl_polar_derivative(sp_mat3_non_negative(sp_mat3_svd(a)), d);
}

/// The gradient by a, from those by r and p of sp_mat3_polar_non_negative.
fn sp_mat3_polar_gradient_non_negative(a: mat3x3f, by_r: mat3x3f, by_p: mat3x3f) -> mat3x3f {
    return sp_impl_polar_gradient(sp_mat3_non_negative(sp_mat3_svd(a)), by_r, by_p);
}

/// How fast u, s and vt change as their matrix moves along d. They may be in either convention.
fn sp_mat3_svd_derivative(svd: SpMat3Svd, d: mat3x3f) -> SpMat3Svd {
    let z = sp_impl_nan_bits(svd) | sp_impl_mat3_scale(d).nan_bits;
    let m = transpose(svd.u) * d * transpose(svd.vt);
    let together = (sp_impl_above(m) + sp_impl_below(m)) * sp_impl_invert_gaps(svd.s);
    let apart = (sp_impl_above(m) - sp_impl_below(m)) * sp_impl_invert_pairs(svd.s);
    let u = svd.u * sp_impl_skew(0.5 * (together + apart));
    let vt = sp_impl_skew(0.5 * (apart - together)) * svd.vt;
    return SpMat3Svd(sp_impl_mat3_or(u, z), sp_impl_vec3_or(sp_impl_diagonal(m), z), sp_impl_mat3_or(vt, z));
}

/// The gradient by the matrix, from those `by` each factor. Pass the very factors that the loss used.
fn sp_mat3_svd_gradient(svd: SpMat3Svd, by: SpMat3Svd) -> mat3x3f {
    let x = transpose(svd.u) * by.u;
    let y = svd.vt * transpose(by.vt);
    let left = sp_impl_above(x) - sp_impl_below(x);
    let right = sp_impl_above(y) - sp_impl_below(y);
    let sizes = sp_impl_column_sizes(by.u) + sp_impl_column_sizes(transpose(by.vt));
    let together = 0.5 * sp_impl_above_noise(left + right, sizes) * sp_impl_invert_gaps(svd.s);
    let apart = 0.5 * (left - right) * sp_impl_invert_pairs(svd.s);
    let core = sp_impl_of_parts(by.s, together + apart, together - apart);
    return sp_impl_mat3_or(svd.u * core * svd.vt, sp_impl_nan_bits(svd) | sp_impl_nan_bits(by));
}

/// How fast w and v change as their matrix moves along the symmetric part of d.
fn sp_mat3_eigh_derivative(eigen: SpMat3Eigen, d: mat3x3f) -> SpMat3Eigen {
    let z = sp_impl_nan_bits(SpMat3Svd(eigen.v, eigen.w, d));
    let m = transpose(eigen.v) * d * eigen.v;
    let v = eigen.v * sp_impl_skew(0.5 * (sp_impl_above(m) + sp_impl_below(m)) * sp_impl_invert_gaps(eigen.w));
    return SpMat3Eigen(sp_impl_vec3_or(sp_impl_diagonal(m), z), sp_impl_mat3_or(v, z));
}

/// The symmetric gradient by the matrix. By six packed numbers, double its entries off the diagonal.
fn sp_mat3_eigh_gradient(eigen: SpMat3Eigen, by: SpMat3Eigen) -> mat3x3f {
    let y = transpose(eigen.v) * by.v;
    let off = 0.5 * sp_impl_above_noise(sp_impl_above(y) - sp_impl_below(y), sp_impl_column_sizes(by.v)) * sp_impl_invert_gaps(eigen.w);
    let z = sp_impl_nan_bits(SpMat3Svd(eigen.v, eigen.w, by.v)) | sp_impl_scale(sp_impl_exponents(by.w)).nan_bits;
    return sp_impl_mat3_or(sp_impl_mirror_lower(eigen.v * sp_impl_of_parts(by.w, off, off) * transpose(eigen.v)), z);
}

/// sp_mat3_polar_derivative for a 2x2 matrix.
fn sp_mat2_polar_derivative(a: mat2x2f, d: mat2x2f) -> SpMat2Polar {
    let change = sp_impl_polar_derivative(sp_impl_in_space_svd(sp_mat2_svd(a)), sp_impl_in_space(d));
    return SpMat2Polar(sp_impl_in_plane(change.r), sp_impl_in_plane(change.p));
}

/// sp_mat3_polar_gradient for a 2x2 matrix.
fn sp_mat2_polar_gradient(a: mat2x2f, by_r: mat2x2f, by_p: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_polar_gradient(sp_impl_in_space_svd(sp_mat2_svd(a)), sp_impl_in_space(by_r), sp_impl_in_space(by_p)));
}

/// sp_mat3_polar_derivative_non_negative for a 2x2 matrix.
fn sp_mat2_polar_derivative_non_negative(a: mat2x2f, d: mat2x2f) -> SpMat2Polar {
    let change = sp_impl_polar_derivative(sp_impl_in_space_svd(sp_mat2_non_negative(sp_mat2_svd(a))), sp_impl_in_space(d));
    return SpMat2Polar(sp_impl_in_plane(change.r), sp_impl_in_plane(change.p));
}

/// sp_mat3_polar_gradient_non_negative for a 2x2 matrix.
fn sp_mat2_polar_gradient_non_negative(a: mat2x2f, by_r: mat2x2f, by_p: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_polar_gradient(sp_impl_in_space_svd(sp_mat2_non_negative(sp_mat2_svd(a))), sp_impl_in_space(by_r), sp_impl_in_space(by_p)));
}

/// sp_mat3_svd_derivative for a 2x2 matrix.
fn sp_mat2_svd_derivative(svd: SpMat2Svd, d: mat2x2f) -> SpMat2Svd {
    let change = sp_mat3_svd_derivative(sp_impl_in_space_svd(svd), sp_impl_in_space(d));
    return SpMat2Svd(sp_impl_in_plane(change.u), change.s.xy, sp_impl_in_plane(change.vt));
}

/// sp_mat3_svd_gradient for a 2x2 matrix.
fn sp_mat2_svd_gradient(svd: SpMat2Svd, by: SpMat2Svd) -> mat2x2f {
    return sp_impl_in_plane(sp_mat3_svd_gradient(sp_impl_in_space_svd(svd), sp_impl_in_space_svd(by)));
}

/// sp_mat3_eigh_derivative for a 2x2 matrix.
fn sp_mat2_eigh_derivative(eigen: SpMat2Eigen, d: mat2x2f) -> SpMat2Eigen {
    let change = sp_mat3_eigh_derivative(SpMat3Eigen(vec3f(eigen.w, 0.0), sp_impl_in_space(eigen.v)), sp_impl_in_space(d));
    return SpMat2Eigen(change.w.xy, sp_impl_in_plane(change.v));
}

/// sp_mat3_eigh_gradient for a 2x2 matrix.
fn sp_mat2_eigh_gradient(eigen: SpMat2Eigen, by: SpMat2Eigen) -> mat2x2f {
    let padded = SpMat3Eigen(vec3f(eigen.w, 0.0), sp_impl_in_space(eigen.v));
    return sp_impl_in_plane(sp_mat3_eigh_gradient(padded, SpMat3Eigen(vec3f(by.w, 0.0), sp_impl_in_space(by.v))));
}

// ---- Their steps ----
//
// Each works in the frame of the factors. A vec3f has a number for each pair of values: 01, 02 and 12.

fn sp_impl_polar_derivative(svd: SpMat3Svd, d: mat3x3f) -> SpMat3Polar {
    let z = sp_impl_nan_bits(svd) | sp_impl_mat3_scale(d).nan_bits;
    let m = transpose(svd.u) * d * transpose(svd.vt);
    let skew = sp_impl_above(m) - sp_impl_below(m);
    let off = 0.5 * (sp_impl_above(m) + sp_impl_below(m) - skew * sp_impl_gap_shares(svd.s, z));
    let p = transpose(svd.vt) * sp_impl_of_parts(sp_impl_diagonal(m), off, off) * svd.vt;
    let r = svd.u * sp_impl_skew(skew * sp_impl_invert_pairs(svd.s)) * svd.vt;
    return SpMat3Polar(sp_impl_mat3_or(r, z), sp_impl_mat3_or(sp_impl_mirror_lower(p), z));
}

fn sp_impl_polar_gradient(svd: SpMat3Svd, by_r: mat3x3f, by_p: mat3x3f) -> mat3x3f {
    let z = sp_impl_nan_bits(svd) | sp_impl_nan_bits(SpMat3Svd(by_r, vec3f(0.0), by_p));
    let m = transpose(svd.u) * by_r * transpose(svd.vt);
    let g = svd.vt * by_p * transpose(svd.vt);
    let together = 0.5 * (sp_impl_above(g) + sp_impl_below(g));
    let apart = (sp_impl_above(m) - sp_impl_below(m)) * sp_impl_invert_pairs(svd.s) - together * sp_impl_gap_shares(svd.s, z);
    return sp_impl_mat3_or(svd.u * sp_impl_of_parts(sp_impl_diagonal(g), together + apart, together - apart) * svd.vt, z);
}

fn sp_impl_in_space_svd(svd: SpMat2Svd) -> SpMat3Svd {
    return SpMat3Svd(sp_impl_in_space(svd.u), vec3f(svd.s, 0.0), sp_impl_in_space(svd.vt));
}

fn sp_impl_nan_bits(all: SpMat3Svd) -> u32 {
    return sp_impl_mat3_scale(all.u).nan_bits | sp_impl_scale(sp_impl_exponents(all.s)).nan_bits | sp_impl_mat3_scale(all.vt).nan_bits;
}

fn sp_impl_column_sizes(m: mat3x3f) -> vec3f {
    return vec3f(sp_impl_vec3_largest(abs(m[0])), sp_impl_vec3_largest(abs(m[1])), sp_impl_vec3_largest(abs(m[2])));
}

// What should cancel leaves rounding, which a small gap would magnify.
fn sp_impl_above_noise(terms: vec3f, sizes: vec3f) -> vec3f {
    let noise = SP_IMPL_NOISE * (sizes.xxy + sizes.yzz);
    return terms * vec3f(noise < abs(terms));
}

// One over each difference of values, or zero for a tie: within 16 eps of the largest.
fn sp_impl_invert_gaps(s: vec3f) -> vec3f {
    return sp_impl_invert_each(s.yzz - s.xxy, sp_impl_vec3_largest(abs(s)) * (16.0 * SP_IMPL_EPS));
}

// One over each sum, or zero for one within 1e-6 of the largest value.
fn sp_impl_invert_pairs(s: vec3f) -> vec3f {
    return sp_impl_invert_each(s.yzz + s.xxy, sp_impl_vec3_largest(abs(s)) * SP_IMPL_CUT);
}

// Each difference over its sum.
fn sp_impl_gap_shares(s: vec3f, z: u32) -> vec3f {
    return sp_impl_vec3_or((s.yzz - s.xxy) * sp_impl_invert_pairs(s), z);
}

fn sp_impl_invert_each(values: vec3f, cutoff: f32) -> vec3f {
    let least = max(cutoff, 8.0 * SP_IMPL_LEAST);
    return vec3f(sp_impl_invert_above(values.x, least), sp_impl_invert_above(values.y, least), sp_impl_invert_above(values.z, least));
}
