// ---- Determinants, and functions of tensors ----
//
// A function of a symmetric matrix acts on its eigenvalues. Each takes the symmetric part of its
// matrices, and gives an exactly symmetric one. A derivative is finite and right at equal values, and
// is its own adjoint: with a loss's gradient by the result as d, it gives the gradient by a.
// None returns a matrix early, because FXC then warns of an unset variable.

/// The determinant, within 8 eps of the mean over the columns of sum |entry * cofactor|, however the
/// rows and columns are scaled.
fn sp_mat3_det(a: mat3x3f) -> f32 {
    let z = sp_impl_mat3_scale(a).nan_bits;
    let rows = sp_impl_balanced_columns(transpose(a), z);
    let columns = sp_impl_balanced_columns(transpose(rows.m), z);
    let det = sp_impl_mat3_cofactors(columns.m, z).det;
    return sp_impl_or(sp_impl_times_two_to(det, rows.exponent + columns.exponent - 48, z), z);
}

/// The inverse, or NaN unless there clearly is one. Each entry has the bound that it has in pinv.
fn sp_mat3_inv(a: mat3x3f) -> mat3x3f {
    let scale = sp_impl_mat3_scale(a);
    return sp_impl_inverse_or_nan(sp_impl_mat3_cofactors(a * scale.apply, scale.nan_bits), scale);
}

/// The square root. Eigenvalues down to -8 eps of the largest count as zero, and a lower one gives NaN.
fn sp_mat3_sqrtm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_SQRT, sp_impl_mat3_spectrum(SP_IMPL_SQRT, a));
}

/// The inverse of the square root. It is NaN unless every eigenvalue is positive.
fn sp_mat3_inv_sqrtm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_INV_SQRT, sp_impl_mat3_spectrum(SP_IMPL_INV_SQRT, a));
}

/// The logarithm, which keeps its digits near the identity. It is NaN unless every eigenvalue is positive.
fn sp_mat3_logm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_LOG, sp_impl_mat3_spectrum(SP_IMPL_LOG, a));
}

/// The exponential. If that of an eigenvalue overflows, every entry is infinite.
fn sp_mat3_expm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_EXP, sp_impl_mat3_spectrum(SP_IMPL_EXP, a));
}

/// The matrix with its eigenvalues held between low and high. One that is within them is not changed.
fn sp_mat3_clamp(a: mat3x3f, low: f32, high: f32) -> mat3x3f {
    return sp_impl_clamp(sp_impl_symmetric_part(a), sp_impl_mat3_spectrum(SP_IMPL_CLAMP, a), low, high);
}

/// The Hencky strain of a deformation gradient, which is half the logarithm of transpose(f) * f.
/// Pass transpose(f) for the strain on the left, in the deformed frame. A flat f gives NaN.
fn sp_mat3_log_strain(f: mat3x3f) -> mat3x3f {
    let svd = sp_mat3_svd(f);
    return sp_impl_strain(transpose(svd.vt), svd.s, sp_impl_mat3_scale(f).nan_bits);
}

/// The same for f = I + g. That sum would round a small strain away, and this keeps its digits.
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

/// How fast the square root changes as a moves along d.
fn sp_mat3_sqrtm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_SQRT, sp_impl_mat3_spectrum(SP_IMPL_SQRT, a), d, vec2f(0.0));
}

/// How fast its inverse changes as a moves along d.
fn sp_mat3_inv_sqrtm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_INV_SQRT, sp_impl_mat3_spectrum(SP_IMPL_INV_SQRT, a), d, vec2f(0.0));
}

/// How fast the logarithm changes as a moves along d.
fn sp_mat3_logm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_LOG, sp_impl_mat3_spectrum(SP_IMPL_LOG, a), d, vec2f(0.0));
}

/// How fast the exponential changes as a moves along d.
fn sp_mat3_expm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_EXP, sp_impl_mat3_spectrum(SP_IMPL_EXP, a), d, vec2f(0.0));
}

/// How fast the clamp changes as a moves along d. A value that lies on a limit counts as within it.
fn sp_mat3_clamp_derivative(a: mat3x3f, d: mat3x3f, low: f32, high: f32) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_CLAMP, sp_impl_mat3_spectrum(SP_IMPL_CLAMP, a), d, vec2f(low, high));
}

/// The determinant. This and the other 2x2 forms have the contracts of the 3x3 ones.
fn sp_mat2_det(a: mat2x2f) -> f32 {
    return sp_mat3_det(mat3x3f(vec3f(a[0], 0.0), vec3f(a[1], 0.0), vec3f(0.0, 0.0, 1.0)));
}

/// The inverse, or NaN.
fn sp_mat2_inv(a: mat2x2f) -> mat2x2f {
    let scale = sp_impl_mat2_scale(a);
    return sp_impl_in_plane(sp_impl_inverse_or_nan(sp_impl_mat2_cofactors(a * scale.apply, scale.nan_bits), scale));
}

/// The square root.
fn sp_mat2_sqrtm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_SQRT, sp_impl_mat2_spectrum(SP_IMPL_SQRT, a)));
}

/// Its derivative along d.
fn sp_mat2_sqrtm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_SQRT, sp_impl_mat2_spectrum(SP_IMPL_SQRT, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The inverse of the square root.
fn sp_mat2_inv_sqrtm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_INV_SQRT, sp_impl_mat2_spectrum(SP_IMPL_INV_SQRT, a)));
}

/// Its derivative along d.
fn sp_mat2_inv_sqrtm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_INV_SQRT, sp_impl_mat2_spectrum(SP_IMPL_INV_SQRT, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The logarithm.
fn sp_mat2_logm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_LOG, sp_impl_mat2_spectrum(SP_IMPL_LOG, a)));
}

/// Its derivative along d.
fn sp_mat2_logm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_LOG, sp_impl_mat2_spectrum(SP_IMPL_LOG, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The exponential.
fn sp_mat2_expm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_EXP, sp_impl_mat2_spectrum(SP_IMPL_EXP, a)));
}

/// Its derivative along d.
fn sp_mat2_expm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_EXP, sp_impl_mat2_spectrum(SP_IMPL_EXP, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The matrix with its eigenvalues held between low and high.
fn sp_mat2_clamp(a: mat2x2f, low: f32, high: f32) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_clamp(sp_impl_symmetric_part(sp_impl_in_space(a)), sp_impl_mat2_spectrum(SP_IMPL_CLAMP, a), low, high));
}

/// Its derivative along d.
fn sp_mat2_clamp_derivative(a: mat2x2f, d: mat2x2f, low: f32, high: f32) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_CLAMP, sp_impl_mat2_spectrum(SP_IMPL_CLAMP, a), sp_impl_in_space(d), vec2f(low, high)));
}

/// The Hencky strain of a deformation gradient.
fn sp_mat2_log_strain(f: mat2x2f) -> mat2x2f {
    let svd = sp_mat2_svd(f);
    return sp_impl_in_plane(sp_impl_strain(sp_impl_in_space(transpose(svd.vt)), svd.s.xyy, sp_impl_mat2_scale(f).nan_bits));
}

/// The same for f = I + g.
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

// ---- Their steps ----
//
// The 2x2 forms take the same ones, padded with zeros. z is a zero that compilers cannot see, or the
// bits of NaN. ORing it in keeps a result from being regrouped.

const SP_IMPL_SQRT: u32 = 0u;
const SP_IMPL_INV_SQRT: u32 = 1u;
const SP_IMPL_LOG: u32 = 2u;
const SP_IMPL_EXP: u32 = 3u;
const SP_IMPL_CLAMP: u32 = 4u;

// The least normal number, and the highest whose exponential is finite.
const SP_IMPL_LEAST: f32 = 1.17549435e-38;
const SP_IMPL_HIGHEST_POWER: f32 = 88.72;

fn sp_impl_in_space(m: mat2x2f) -> mat3x3f {
    return mat3x3f(vec3f(m[0], 0.0), vec3f(m[1], 0.0), vec3f(0.0));
}

fn sp_impl_in_plane(m: mat3x3f) -> mat2x2f {
    return mat2x2f(m[0].xy, m[1].xy);
}

fn sp_impl_symmetric_part(m: mat3x3f) -> mat3x3f {
    return sp_impl_mirror_lower(m * 0.5 + transpose(m) * 0.5);
}

fn sp_impl_mirror_lower(m: mat3x3f) -> mat3x3f {
    return sp_mat3_symmetric(m[0].x, m[0].y, m[0].z, m[1].y, m[1].z, m[2].z);
}

fn sp_impl_plus_identity(m: mat3x3f, amount: f32, z: u32) -> mat3x3f {
    let sum = sp_impl_vec3_or(vec3f(m[0].x, m[1].y, m[2].z) + amount, z);
    return mat3x3f(vec3f(sum.x, m[0].yz), vec3f(m[1].x, sum.y, m[1].z), vec3f(m[2].xy, sum.z));
}

// v * diag(w) * transpose(v).
fn sp_impl_of_values(v: mat3x3f, w: vec3f) -> mat3x3f {
    return sp_impl_mirror_lower(sp_impl_scale_columns(v, w) * transpose(v));
}

// Each column at a scale of its own, and the power of two that they have lost in all.
struct SpImplBalanced { m: mat3x3f, exponent: i32 }

fn sp_impl_balanced_columns(a: mat3x3f, z: u32) -> SpImplBalanced {
    let apply = vec3f(sp_impl_scale(sp_impl_exponents(a[0])).apply, sp_impl_scale(sp_impl_exponents(a[1])).apply, sp_impl_scale(sp_impl_exponents(a[2])).apply);
    let fields = bitcast<vec3i>(apply) >> vec3u(23u);
    return SpImplBalanced(sp_impl_mat3_or(sp_impl_scale_columns(a, apply), z), 381 - fields.x - fields.y - fields.z);
}

// In three steps, as no one float holds every such power.
fn sp_impl_times_two_to(x: f32, exponent: i32, z: u32) -> f32 {
    let all = clamp(exponent, -360, 360);
    let third = i32(f32(all) * 0.33333334);
    let power = bitcast<f32>(u32(third + 127) << 23u);
    return sp_impl_or(sp_impl_or(sp_impl_or(x, z) * power, z) * power, z) * bitcast<f32>(u32(all - 2 * third + 127) << 23u);
}

fn sp_impl_inverse_or_nan(exact: SpImplCofactors, scale: SpImplScale) -> mat3x3f {
    let nan_bits = select(0x7fc00000u, scale.nan_bits, sp_impl_is_regular(exact, 0.0));
    return sp_impl_mat3_or(sp_impl_inverse(exact, scale.nan_bits) * scale.apply, nan_bits);
}

// Near a multiple of the identity, that `shift` is taken off first, so that what is left keeps its
// digits. The eigenvalues are then shift + offsets, ascending.
struct SpImplSpectrum { v: mat3x3f, offsets: vec3f, shift: f32, is_shifted: bool, z: u32 }

fn sp_impl_is_near(f: u32, deviation: mat3x3f, shift: f32) -> bool {
    return f != SP_IMPL_CLAMP && sp_impl_mat3_largest(deviation) < 0.125 * select(shift, 1.0, f == SP_IMPL_EXP);
}

fn sp_impl_mat3_spectrum(f: u32, a: mat3x3f) -> SpImplSpectrum {
    let z = sp_impl_mat3_scale(a).nan_bits;
    let m = sp_impl_mat3_or(sp_impl_symmetric_part(a), z);
    let is_shifted = sp_impl_is_near(f, sp_impl_plus_identity(m, -m[0].x, z), m[0].x);
    let shift = select(0.0, m[0].x, is_shifted);
    let eigen = sp_mat3_eigh(sp_impl_plus_identity(m, -shift, z));
    return SpImplSpectrum(eigen.v, eigen.w, shift, is_shifted, z);
}

fn sp_impl_mat2_spectrum(f: u32, a: mat2x2f) -> SpImplSpectrum {
    let z = sp_impl_mat2_scale(a).nan_bits;
    let m = sp_impl_mat3_or(sp_impl_symmetric_part(sp_impl_in_space(a)), z);
    let is_shifted = sp_impl_is_near(f, sp_impl_in_space(sp_impl_in_plane(sp_impl_plus_identity(m, -m[0].x, z))), m[0].x);
    let shift = select(0.0, m[0].x, is_shifted);
    let eigen = sp_mat2_eigh(sp_impl_in_plane(sp_impl_plus_identity(m, -shift, z)));
    return SpImplSpectrum(sp_impl_in_space(eigen.v), eigen.w.xyy, shift, is_shifted, z);
}

fn sp_impl_function(f: u32, spectrum: SpImplSpectrum) -> mat3x3f {
    let z = spectrum.z;
    let x = sp_impl_vec3_or(spectrum.offsets + spectrum.shift, z);
    var result = mat3x3f();
    if spectrum.is_shifted {
        let rises = sp_impl_slopes(f, x, vec3f(spectrum.shift), spectrum.offsets, vec2f(0.0), z);
        let rest = sp_impl_mat3_or(sp_impl_of_values(spectrum.v, rises), z);
        result = sp_impl_plus_identity(rest, sp_impl_value(f, spectrum.shift, z), z);
    } else {
        result = sp_impl_of_values(spectrum.v, vec3f(sp_impl_value(f, x.x, z), sp_impl_value(f, x.y, z), sp_impl_value(f, x.z, z)));
    }
    return sp_impl_where_defined(f, x, result, z);
}

fn sp_impl_clamp(a: mat3x3f, spectrum: SpImplSpectrum, low: f32, high: f32) -> mat3x3f {
    var result = a;
    if !(low <= spectrum.offsets.x && spectrum.offsets.z <= high) {
        result = sp_impl_of_values(spectrum.v, min(max(spectrum.offsets, vec3f(low)), vec3f(high)));
    }
    return sp_impl_mat3_or(result, spectrum.z);
}

// In the frame of the eigenvectors, each entry of d is multiplied by f's slope between its two values.
fn sp_impl_derivative(f: u32, spectrum: SpImplSpectrum, d: mat3x3f, limits: vec2f) -> mat3x3f {
    let z = spectrum.z | sp_impl_mat3_scale(d).nan_bits;
    let x = sp_impl_vec3_or(spectrum.offsets + spectrum.shift, z);
    let m = transpose(spectrum.v) * sp_impl_symmetric_part(d) * spectrum.v;
    let on = sp_impl_slopes(f, x, x, vec3f(m[0].x, m[1].y, m[2].z), limits, z);
    let off = sp_impl_slopes(f, x.xxy, x.yzz, vec3f(m[0].yz, m[1].z), limits, z);
    let change = spectrum.v * sp_mat3_symmetric(on.x, off.x, off.y, on.y, off.z, on.z) * transpose(spectrum.v);
    return sp_impl_where_defined(f, x, sp_impl_mirror_lower(change), z);
}

// The result for the eigenvalues x, or else NaN or infinity.
fn sp_impl_where_defined(f: u32, x: vec3f, result: mat3x3f, z: u32) -> mat3x3f {
    let least = select(SP_IMPL_LEAST, -SP_IMPL_NOISE * x.z, f == SP_IMPL_SQRT);
    var defined = sp_impl_mat3_or(result, select(z, 0x7fc00000u, f <= SP_IMPL_LOG && x.x < least));
    if f == SP_IMPL_EXP && SP_IMPL_HIGHEST_POWER < x.z {
        defined = sp_impl_mat3_or(mat3x3f(), 0x7f800000u | z);
    }
    return defined;
}

fn sp_impl_value(f: u32, x: f32, z: u32) -> f32 {
    var value: f32;
    if f == SP_IMPL_SQRT {
        value = sp_impl_any_root(x, z);
    } else if f == SP_IMPL_INV_SQRT {
        value = sp_impl_quotient(1.0, sp_impl_any_root(max(x, SP_IMPL_LEAST), z));
    } else if f == SP_IMPL_LOG {
        value = sp_impl_log(x, z).x;
    } else {
        value = sp_impl_exp(x, z).x;
    }
    return value;
}

fn sp_impl_slopes(f: u32, a: vec3f, b: vec3f, times: vec3f, limits: vec2f, z: u32) -> vec3f {
    let high = max(a, b);
    let low = min(a, b);
    return vec3f(sp_impl_slope(f, high.x, low.x, times.x, limits, z), sp_impl_slope(f, high.y, low.y, times.y, limits, z), sp_impl_slope(f, high.z, low.z, times.z, limits, z));
}

// times * (f(a) - f(b)) / (a - b) for a >= b, in forms that hold where they are equal. The slope alone
// might leave the range of f32.
fn sp_impl_slope(f: u32, a: f32, b: f32, times: f32, limits: vec2f, z: u32) -> f32 {
    var slope: f32;
    if f == SP_IMPL_CLAMP {
        let rise = sp_impl_or(min(max(a, limits.x), limits.y) - min(max(b, limits.x), limits.y), z);
        slope = times * select(min(rise / max(a - b, SP_IMPL_LEAST), 1.0), 1.0, limits.x <= b && a <= limits.y);
    } else if f == SP_IMPL_EXP {
        slope = times * sp_impl_or(sp_impl_exp(sp_impl_or(b - a, z), z).y * sp_impl_exp(a, z).x, z);
    } else if f == SP_IMPL_LOG {
        let least = max(b, SP_IMPL_LEAST);
        slope = sp_impl_or(times * sp_impl_log(min(sp_impl_or(a / least, z), 1e37), z).y, z) / least;
    } else {
        let roots = vec2f(sp_impl_any_root(a, z), sp_impl_any_root(b, z));
        let of_root = sp_impl_or(select(0.0, times / max(roots.x + roots.y, 1e-19), 0.0 < roots.x), z);
        slope = select(-of_root / max(roots.x * roots.y, SP_IMPL_LEAST), of_root, f == SP_IMPL_SQRT);
    }
    return slope;
}

// Of a number of any size. That of a negative one is zero.
fn sp_impl_any_root(x: f32, z: u32) -> f32 {
    let is_small = x < 1e-18;
    let root = sp_impl_root(sp_impl_or(max(x, 0.0) * select(1.0, 1.8446744e19, is_small), z));
    return sp_impl_or(sp_impl_or(root, z) * select(1.0, 2.3283064e-10, is_small), z);
}

// WGSL lets its own log be 2^-21 off near 1, which is all of a small strain, and its exp 3 + 2|x| ULP.
// These two are within 2 eps. ln 2 is in two parts, of which the first multiplies exactly.
const SP_IMPL_LN2: vec2f = vec2f(0.693359375, -2.12194440e-4);

// log(x), and log(x) / (x - 1).
fn sp_impl_log(given: f32, z: u32) -> vec2f {
    let x = max(given, SP_IMPL_LEAST);
    let k = (bitcast<i32>(x) - 0x3f3504f3) >> 23u;
    let y = bitcast<f32>(bitcast<u32>(x) - (bitcast<u32>(k) << 23u));
    let t = sp_impl_or(sp_impl_quotient(sp_impl_or(y - 1.0, z), y + 1.0), z);
    let square = t * t;
    let series = 2.0 + square * (0.6666667 + square * (0.4 + square * (0.2857143 + square * 0.22222222)));
    let whole = f32(k) * SP_IMPL_LN2.x + sp_impl_or(t * series + f32(k) * SP_IMPL_LN2.y, z);
    return vec2f(whole, select(whole, series, k == 0) / (x + select(-1.0, 1.0, k == 0)));
}

// exp(x), and (exp(x) - 1) / x.
fn sp_impl_exp(x: f32, z: u32) -> vec2f {
    let held = clamp(x, -104.0, SP_IMPL_HIGHEST_POWER);
    let k = floor(held * 1.442695 + 0.5);
    let t = sp_impl_or(sp_impl_or(held - k * SP_IMPL_LN2.x, z) - k * SP_IMPL_LN2.y, z);
    let series = 1.0 + t * (0.5 + t * (0.16666667 + t * (0.041666668 + t * (0.008333334 + t * (0.0013888889 + t * 0.0001984127)))));
    let whole = sp_impl_times_two_to(1.0 + sp_impl_or(t * series, z), i32(k), z);
    return vec2f(whole, select((whole - 1.0) / select(x, 1.0, k == 0.0), series, k == 0.0));
}

fn sp_impl_strain(v: mat3x3f, s: vec3f, z: u32) -> mat3x3f {
    let logs = vec3f(sp_impl_log(s.x, z).x, sp_impl_log(abs(s.y), z).x, sp_impl_log(abs(s.z), z).x);
    return sp_impl_mat3_or(sp_impl_of_values(v, logs), select(z, 0x7fc00000u, abs(s.z) < SP_IMPL_LEAST));
}

// transpose(I + g) * (I + g) - I, with no I in it.
fn sp_impl_stretch(g: mat3x3f) -> mat3x3f {
    return sp_impl_mat3_or(g + transpose(g), sp_impl_mat3_scale(g).nan_bits) + transpose(g) * g;
}

// From the eigenvalues of that.
fn sp_impl_small_strain(v: mat3x3f, w: vec3f, z: u32) -> mat3x3f {
    return sp_impl_of_values(v, sp_impl_slopes(SP_IMPL_LOG, w + 1.0, vec3f(1.0), 0.5 * w, vec2f(0.0), z));
}
