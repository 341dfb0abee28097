// ---- The logarithmic strain ----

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
    if sp_impl_mat3_largest(g) < 0.0625 && z == 0u {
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
    if sp_impl_mat3_largest(sp_impl_in_space(g)) < 0.0625 && z == 0u {
        let stretch = sp_mat2_eigh(sp_impl_in_plane(sp_impl_stretch(sp_impl_in_space(g))));
        strain = sp_impl_in_plane(sp_impl_small_strain(sp_impl_in_space(stretch.v), stretch.w.xyy, z));
    } else {
        strain = sp_mat2_log_strain(sp_impl_in_plane(sp_impl_plus_identity(sp_impl_in_space(g), 1.0, z)));
    }
    return strain;
}

/// How fast sp_mat2_log_strain changes as f moves along d.
fn sp_mat2_log_strain_derivative(f: mat2x2f, d: mat2x2f) -> mat2x2f {
    let svd = sp_mat2_svd(f);
    return sp_impl_in_plane(sp_impl_strain_derivative(SpMat3Svd(sp_impl_in_space(svd.u), svd.s.xyy, sp_impl_in_space(svd.vt)), sp_impl_in_space(d)));
}

/// The gradient by f, from a loss's gradient by sp_mat2_log_strain.
fn sp_mat2_log_strain_gradient(f: mat2x2f, by: mat2x2f) -> mat2x2f {
    let svd = sp_mat2_svd(f);
    return sp_impl_in_plane(sp_impl_strain_gradient(SpMat3Svd(sp_impl_in_space(svd.u), svd.s.xyy, sp_impl_in_space(svd.vt)), sp_impl_in_space(by)));
}

// ---- Its steps ----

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
