// ---- The logarithmic strain, and other functions of singular values ----

/// The Hencky strain of a deformation gradient, which is half the logarithm of transpose(f) * f.
/// Pass transpose(f) for the strain on the left, in the deformed frame. A flat f gives NaN.
fn sp_mat3_log_strain(f: mat3x3f) -> mat3x3f {
    let svd = sp_mat3_svd(f);
    return sp_impl_strain(transpose(svd.vt), svd.s, sp_impl_mat3_scale(f).nan_bits);
}

/// The Hencky strain of f = I + g. That sum would round a small strain away. This keeps its digits while
/// every entry of g is below 1/16.
fn sp_mat3_log_strain_of_displacement(g: mat3x3f) -> mat3x3f {
    let z = sp_impl_mat3_scale(g).nan_bits;
    var strain = g;
    if sp_impl_or(sp_impl_mat3_largest(g), z) < 0.0625 {
        let stretch = sp_mat3_eigh(sp_impl_stretch(g));
        strain = sp_impl_small_strain(stretch.v, stretch.w, z);
    } else {
        strain = sp_mat3_log_strain(sp_impl_plus_identity(g, 1.0, z));
    }
    return strain;
}

/// How fast sp_mat3_log_strain changes as f moves along d. It is finite and right at equal values.
fn sp_mat3_log_strain_derivative(f: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_strain_derivative(sp_mat3_svd(f), d);
}

/// The gradient by f, from a loss's gradient by sp_mat3_log_strain.
fn sp_mat3_log_strain_gradient(f: mat3x3f, by: mat3x3f) -> mat3x3f {
    return sp_impl_strain_gradient(sp_mat3_svd(f), by);
}

/// The Hencky strain of a deformation gradient.
fn sp_mat2_log_strain(f: mat2x2f) -> mat2x2f {
    let svd = sp_mat2_svd(f);
    return sp_impl_in_plane(sp_impl_strain(sp_impl_in_space(transpose(svd.vt)), svd.s.xyy, sp_impl_mat2_scale(f).nan_bits));
}

/// The Hencky strain of f = I + g, as in sp_mat3_log_strain_of_displacement.
fn sp_mat2_log_strain_of_displacement(g: mat2x2f) -> mat2x2f {
    let z = sp_impl_mat2_scale(g).nan_bits;
    var strain = g;
    if sp_impl_or(sp_impl_mat3_largest(sp_impl_in_space(g)), z) < 0.0625 {
        let stretch = sp_mat2_eigh(sp_impl_in_plane(sp_impl_stretch(sp_impl_in_space(g))));
        strain = sp_impl_in_plane(sp_impl_small_strain(sp_impl_in_space(stretch.v), stretch.w.xyy, z));
    } else {
        strain = sp_mat2_log_strain(sp_impl_in_plane(sp_impl_plus_identity(sp_impl_in_space(g), 1.0, z)));
    }
    return strain;
}

/// How fast sp_mat2_log_strain changes as f moves along d.
fn sp_mat2_log_strain_derivative(f: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_strain_derivative(sp_impl_repeated_svd(sp_mat2_svd(f)), sp_impl_in_space(d)));
}

/// The gradient by f, from a loss's gradient by sp_mat2_log_strain.
fn sp_mat2_log_strain_gradient(f: mat2x2f, by: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_strain_gradient(sp_impl_repeated_svd(sp_mat2_svd(f)), sp_impl_in_space(by)));
}

/// The matrix with its signed singular values held between low and high, as snow yields. It keeps the signed
/// SVD's rotations, so a positive low pushes an inverted element back out. No value is left below -high.
/// A matrix that is within the limits is not changed, and limits in the wrong order give NaN.
fn sp_mat3_clamp_singular_values(a: mat3x3f, low: f32, high: f32) -> mat3x3f {
    return sp_impl_clamp_values(a, sp_mat3_svd(a), low, high);
}

/// How fast sp_mat3_clamp_singular_values changes as a moves along d. It is right at equal values, and is its own
/// adjoint. A value that lies on a limit counts as within it.
fn sp_mat3_clamp_singular_values_derivative(a: mat3x3f, d: mat3x3f, low: f32, high: f32) -> mat3x3f {
    return sp_impl_clamp_values_derivative(sp_mat3_svd(a), d, low, high);
}

/// How fast u * diag(f) * vt changes as the matrix of `svd` moves along d, at equal values too. f is any
/// function of svd.s that does not depend on their order, and column j of `jacobian` is its derivative by s[j].
/// If f is the gradient of an energy, this is the stiffness. With transpose(jacobian), it carries a gradient back.
/// Where f jumps, and two values sum to at most 1e-6 of the largest, that part counts as zero.
fn sp_mat3_map_singular_values_derivative(svd: SpMat3Svd, f: vec3f, jacobian: mat3x3f, d: mat3x3f) -> mat3x3f {
    let z = sp_impl_nan_bits(svd) | sp_impl_nan_bits(SpMat3Svd(jacobian, f, d));
    let s = svd.s;
    let own = sp_impl_diagonal(jacobian);
    let above = sp_impl_above(jacobian);
    let below = sp_impl_below(jacobian);
    // The size of the terms of each f, of which its rounding is a share.
    let terms = abs(f) + mat3x3f(abs(jacobian[0]), abs(jacobian[1]), abs(jacobian[2])) * abs(s);
    let noise = SP_IMPL_EPS * (terms.xxy + terms.yzz);
    let near = SP_IMPL_SMALL * (abs(s.xxy) + abs(s.yzz));
    let together = sp_impl_secants(f.xxy - f.yzz, s.xxy - s.yzz, own.xxy - above, own.yzz - below, noise, near, 0.0);
    let apart = sp_impl_secants(f.xxy + f.yzz, s.xxy + s.yzz, own.xxy + above, own.yzz + below, noise, near, SP_IMPL_CUT * sp_impl_vec3_largest(abs(s)));
    return sp_impl_mat3_or(sp_impl_mapped_change(svd, jacobian, together, apart, d), z);
}

/// sp_mat3_clamp_singular_values for a 2x2 matrix.
fn sp_mat2_clamp_singular_values(a: mat2x2f, low: f32, high: f32) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_clamp_values(sp_impl_in_space(a), sp_impl_repeated_svd(sp_mat2_svd(a)), low, high));
}

/// sp_mat3_clamp_singular_values_derivative for a 2x2 matrix.
fn sp_mat2_clamp_singular_values_derivative(a: mat2x2f, d: mat2x2f, low: f32, high: f32) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_clamp_values_derivative(sp_impl_repeated_svd(sp_mat2_svd(a)), sp_impl_in_space(d), low, high));
}

/// sp_mat3_map_singular_values_derivative for a 2x2 matrix.
fn sp_mat2_map_singular_values_derivative(svd: SpMat2Svd, f: vec2f, jacobian: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_mat3_map_singular_values_derivative(sp_impl_in_space_svd(svd), vec3f(f, 0.0), sp_impl_in_space(jacobian), sp_impl_in_space(d)));
}

// ---- Their steps ----

// With the last value twice, so that it is still the least.
fn sp_impl_repeated_svd(svd: SpMat2Svd) -> SpMat3Svd {
    return SpMat3Svd(sp_impl_in_space(svd.u), svd.s.xyy, sp_impl_in_space(svd.vt));
}

fn sp_impl_strain(v: mat3x3f, s: vec3f, z: u32) -> mat3x3f {
    let logs = vec3f(sp_impl_log(s.x, z).x, sp_impl_log(abs(s.y), z).x, sp_impl_log(abs(s.z), z).x);
    return sp_impl_mat3_or(sp_impl_of_values(v, logs), select(z, SP_IMPL_NAN_BITS, abs(s.z) < SP_IMPL_LEAST));
}

// transpose(I + g) * (I + g) - I, with no I in it.
fn sp_impl_stretch(g: mat3x3f) -> mat3x3f {
    return sp_impl_mat3_or(g + transpose(g), sp_impl_mat3_scale(g).nan_bits) + transpose(g) * g;
}

// From the eigenvalues of that.
fn sp_impl_small_strain(v: mat3x3f, w: vec3f, z: u32) -> mat3x3f {
    return sp_impl_of_values(v, sp_impl_slopes(SP_IMPL_LOG, w + 1.0, vec3f(1.0), 0.5 * w, vec2f(0.0), z));
}

// In the frames of the factors, each entry's weight in the strain's change. It never forms
// transpose(f) * f, which would square the condition.
fn sp_impl_strain_weights(s: vec3f, z: u32) -> mat3x3f {
    let sizes = max(abs(s), vec3f(SP_IMPL_LEAST));
    let slopes = sp_impl_slopes(SP_IMPL_LOG, sizes.xxy, sizes.yzz, vec3f(2.0), vec2f(0.0), z);
    let sums = sizes.xxy + sizes.yzz;
    return sp_impl_of_parts(1.0 / sizes * vec3f(1.0, sp_impl_sign(s.y), sp_impl_sign(s.z)), sp_impl_vec3_or(s.xxy / sums, z) * slopes, sp_impl_vec3_or(s.yzz / sums, z) * slopes);
}

fn sp_impl_strain_derivative(svd: SpMat3Svd, d: mat3x3f) -> mat3x3f {
    let z = sp_impl_scale(sp_impl_exponents(svd.s)).nan_bits | sp_impl_mat3_scale(d).nan_bits;
    let m = sp_impl_each_product(sp_impl_strain_weights(svd.s, z), transpose(svd.u) * d * transpose(svd.vt));
    let change = transpose(svd.vt) * sp_impl_symmetric_part(m) * svd.vt;
    return sp_impl_mat3_or(sp_impl_mirror_lower(change), select(z, SP_IMPL_NAN_BITS, abs(svd.s.z) < SP_IMPL_LEAST));
}

fn sp_impl_strain_gradient(svd: SpMat3Svd, by: mat3x3f) -> mat3x3f {
    let z = sp_impl_scale(sp_impl_exponents(svd.s)).nan_bits | sp_impl_mat3_scale(by).nan_bits;
    let m = sp_impl_each_product(sp_impl_strain_weights(svd.s, z), svd.vt * sp_impl_symmetric_part(by) * transpose(svd.vt));
    return sp_impl_mat3_or(svd.u * m * svd.vt, select(z, SP_IMPL_NAN_BITS, abs(svd.s.z) < SP_IMPL_LEAST));
}

fn sp_impl_clamp_values(a: mat3x3f, svd: SpMat3Svd, low: f32, high: f32) -> mat3x3f {
    let least = max(low, -abs(high));
    let held = min(max(svd.s, vec3f(least)), vec3f(high));
    var result = a;
    if svd.s.z < least || high < svd.s.x {
        result = sp_mat3_recompose(SpMat3Svd(svd.u, held, svd.vt));
    }
    return sp_impl_mat3_or(result, select(SP_IMPL_NAN_BITS, sp_impl_mat3_scale(a).nan_bits, low <= high));
}

// A clamp rounds nothing, so its secants need no care near a tie.
fn sp_impl_clamp_values_derivative(svd: SpMat3Svd, d: mat3x3f, low: f32, high: f32) -> mat3x3f {
    let z = sp_impl_mat3_scale(svd.u).nan_bits | sp_impl_mat3_scale(d).nan_bits;
    let limits = vec2f(max(low, -abs(high)), high);
    let s = svd.s;
    let held = min(max(s, vec3f(limits.x)), vec3f(high));
    let free = vec3f(held == s);
    let both = free.xxy * free.yzz;
    let together = sp_impl_slopes(SP_IMPL_CLAMP, s.xxy, s.yzz, vec3f(1.0), limits, z);
    let apart = both + sp_impl_vec3_or((1.0 - both) * (held.xxy + held.yzz), z) * sp_impl_invert_pairs(s);
    let change = sp_impl_mapped_change(svd, sp_impl_of_parts(free, vec3f(0.0), vec3f(0.0)), together, apart, d);
    return sp_impl_mat3_or(change, select(SP_IMPL_NAN_BITS, z, low <= high));
}

// In the frames of the factors, the symmetric part of d is multiplied by `together`, and the skew part by `apart`.
fn sp_impl_mapped_change(svd: SpMat3Svd, jacobian: mat3x3f, together: vec3f, apart: vec3f, d: mat3x3f) -> mat3x3f {
    let m = transpose(svd.u) * d * transpose(svd.vt);
    let even = 0.5 * (sp_impl_above(m) + sp_impl_below(m)) * together;
    let odd = 0.5 * (sp_impl_above(m) - sp_impl_below(m)) * apart;
    return svd.u * sp_impl_of_parts(jacobian * sp_impl_diagonal(m), even + odd, even - odd) * svd.vt;
}

fn sp_impl_secants(rise: vec3f, run: vec3f, first: vec3f, second: vec3f, noise: vec3f, near: vec3f, cutoff: f32) -> vec3f {
    return vec3f(
        sp_impl_secant(rise.x, run.x, vec2f(first.x, second.x), noise.x, near.x, cutoff),
        sp_impl_secant(rise.y, run.y, vec2f(first.y, second.y), noise.y, near.y, cutoff),
        sp_impl_secant(rise.z, run.z, vec2f(first.z, second.z), noise.z, near.z, cutoff),
    );
}

// rise / run, given the tangents at both ends. Near a tie that quotient is all noise, and their mean is right.
// So the mean stands wherever it explains the rise. No fixed gap decides, which would blur a sharp bend in f.
fn sp_impl_secant(rise: f32, run: f32, tangents: vec2f, noise: f32, near: f32, cutoff: f32) -> f32 {
    let mean = 0.5 * (tangents.x + tangents.y);
    let miss = abs(rise - mean * run);
    let quotient = rise * sp_impl_invert_above(run, max(cutoff, 8.0 * SP_IMPL_LEAST));
    // f may be rounded more than its terms tell.
    let between = min(max(quotient, min(tangents.x, tangents.y)), max(tangents.x, tangents.y));
    return select(select(quotient, between, abs(run) <= near && miss <= 256.0 * noise), mean, miss <= 4.0 * noise);
}
