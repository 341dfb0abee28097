// ---- Functions of symmetric matrices ----
//
// Each acts on the eigenvalues. It takes the symmetric part of its matrices, and gives an exactly symmetric
// one. A derivative is finite and right at equal values, and is its own adjoint: with a loss's gradient by
// the result as d, it gives the gradient by a.

/// The square root. Eigenvalues down to -8 eps of the largest count as zero, and a lower one gives NaN.
fn sp_mat3_sqrtm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_SQRT, sp_impl_mat3_spectrum(SP_IMPL_SQRT, a));
}

/// How fast the square root changes as a moves along d.
fn sp_mat3_sqrtm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_SQRT, sp_impl_mat3_spectrum(SP_IMPL_SQRT, a), d, vec2f(0.0));
}

/// The inverse of the square root. It is NaN unless every eigenvalue is positive, on every device alike.
fn sp_mat3_inv_sqrtm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_INV_SQRT, sp_impl_mat3_spectrum(SP_IMPL_INV_SQRT, a));
}

/// How fast the inverse of the square root changes as a moves along d.
fn sp_mat3_inv_sqrtm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_INV_SQRT, sp_impl_mat3_spectrum(SP_IMPL_INV_SQRT, a), d, vec2f(0.0));
}

/// The logarithm, which keeps its digits near the identity. It is NaN unless every eigenvalue is positive.
fn sp_mat3_logm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_LOG, sp_impl_mat3_spectrum(SP_IMPL_LOG, a));
}

/// How fast the logarithm changes as a moves along d.
fn sp_mat3_logm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_LOG, sp_impl_mat3_spectrum(SP_IMPL_LOG, a), d, vec2f(0.0));
}

/// The exponential. If that of an eigenvalue overflows, every entry is infinite.
fn sp_mat3_expm(a: mat3x3f) -> mat3x3f {
    return sp_impl_function(SP_IMPL_EXP, sp_impl_mat3_spectrum(SP_IMPL_EXP, a));
}

/// How fast the exponential changes as a moves along d.
fn sp_mat3_expm_derivative(a: mat3x3f, d: mat3x3f) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_EXP, sp_impl_mat3_spectrum(SP_IMPL_EXP, a), d, vec2f(0.0));
}

/// The matrix with its eigenvalues held between low and high. One that is within them is not changed.
/// A positive low gives a definite matrix, however small it is. Limits in the wrong order give NaN.
fn sp_mat3_clamp(a: mat3x3f, low: f32, high: f32) -> mat3x3f {
    return sp_impl_clamp(sp_impl_mat3_spectrum(SP_IMPL_CLAMP, a), low, high);
}

/// How fast the clamp changes as a moves along d. A value that lies on a limit counts as within it.
fn sp_mat3_clamp_derivative(a: mat3x3f, d: mat3x3f, low: f32, high: f32) -> mat3x3f {
    return sp_impl_derivative(SP_IMPL_CLAMP, sp_impl_mat3_spectrum(SP_IMPL_CLAMP, a), d, vec2f(low, high));
}

/// The square root.
fn sp_mat2_sqrtm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_SQRT, sp_impl_mat2_spectrum(SP_IMPL_SQRT, a)));
}

/// sp_mat3_sqrtm_derivative for a 2x2 matrix.
fn sp_mat2_sqrtm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_SQRT, sp_impl_mat2_spectrum(SP_IMPL_SQRT, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The inverse of the square root.
fn sp_mat2_inv_sqrtm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_INV_SQRT, sp_impl_mat2_spectrum(SP_IMPL_INV_SQRT, a)));
}

/// sp_mat3_inv_sqrtm_derivative for a 2x2 matrix.
fn sp_mat2_inv_sqrtm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_INV_SQRT, sp_impl_mat2_spectrum(SP_IMPL_INV_SQRT, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The logarithm.
fn sp_mat2_logm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_LOG, sp_impl_mat2_spectrum(SP_IMPL_LOG, a)));
}

/// sp_mat3_logm_derivative for a 2x2 matrix.
fn sp_mat2_logm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_LOG, sp_impl_mat2_spectrum(SP_IMPL_LOG, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The exponential.
fn sp_mat2_expm(a: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_function(SP_IMPL_EXP, sp_impl_mat2_spectrum(SP_IMPL_EXP, a)));
}

/// sp_mat3_expm_derivative for a 2x2 matrix.
fn sp_mat2_expm_derivative(a: mat2x2f, d: mat2x2f) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_EXP, sp_impl_mat2_spectrum(SP_IMPL_EXP, a), sp_impl_in_space(d), vec2f(0.0)));
}

/// The matrix with its eigenvalues held between low and high, as in sp_mat3_clamp.
fn sp_mat2_clamp(a: mat2x2f, low: f32, high: f32) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_clamp(sp_impl_mat2_spectrum(SP_IMPL_CLAMP, a), low, high));
}

/// sp_mat3_clamp_derivative for a 2x2 matrix.
fn sp_mat2_clamp_derivative(a: mat2x2f, d: mat2x2f, low: f32, high: f32) -> mat2x2f {
    return sp_impl_in_plane(sp_impl_derivative(SP_IMPL_CLAMP, sp_impl_mat2_spectrum(SP_IMPL_CLAMP, a), sp_impl_in_space(d), vec2f(low, high)));
}

// ---- Their steps ----
//
// A 2x2 matrix is `flat`, and takes the same ones, padded with zeros.

const SP_IMPL_SQRT: u32 = 0u;
const SP_IMPL_INV_SQRT: u32 = 1u;
const SP_IMPL_LOG: u32 = 2u;
const SP_IMPL_EXP: u32 = 3u;
const SP_IMPL_CLAMP: u32 = 4u;

// Eight eps of an f32. Data that was once stored as one keeps that noise in any wider format.
const SP_IMPL_STORED_NOISE: f32 = 9.536743e-7;

// Bounds on divisors and quotients, which keep a slope finite.
const SP_IMPL_ROOT_OF_LEAST: f32 = 1e-19;
const SP_IMPL_GREAT: f32 = 1e37;

// Near a multiple of the identity, that `shift` is taken off first, so that what is left keeps its
// digits. The eigenvalues of m are then shift + offsets, ascending.
struct SpImplSpectrum { m: mat3x3f, v: mat3x3f, offsets: vec3f, shift: f32, is_shifted: bool, is_flat: bool, z: u32 }

fn sp_impl_is_near(f: u32, deviation: mat3x3f, shift: f32) -> bool {
    return f != SP_IMPL_CLAMP && sp_impl_mat3_largest(deviation) < 0.125 * select(shift, 1.0, f == SP_IMPL_EXP);
}

fn sp_impl_mat3_spectrum(f: u32, a: mat3x3f) -> SpImplSpectrum {
    let z = sp_impl_mat3_scale(a).nan_bits;
    let m = sp_impl_mat3_or(sp_impl_symmetric_part(a), z);
    let is_shifted = sp_impl_is_near(f, sp_impl_plus_identity(m, -m[0].x, z), m[0].x);
    let shift = select(0.0, m[0].x, is_shifted);
    let eigen = sp_mat3_eigh(sp_impl_plus_identity(m, -shift, z));
    return sp_impl_settled(f == SP_IMPL_INV_SQRT || f == SP_IMPL_LOG, SpImplSpectrum(m, eigen.v, eigen.w, shift, is_shifted, false, z));
}

fn sp_impl_mat2_spectrum(f: u32, a: mat2x2f) -> SpImplSpectrum {
    let z = sp_impl_mat2_scale(a).nan_bits;
    let m = sp_impl_mat3_or(sp_impl_symmetric_part(sp_impl_in_space(a)), z);
    let is_shifted = sp_impl_is_near(f, sp_impl_in_space(sp_impl_in_plane(sp_impl_plus_identity(m, -m[0].x, z))), m[0].x);
    let shift = select(0.0, m[0].x, is_shifted);
    let eigen = sp_mat2_eigh(sp_impl_in_plane(sp_impl_plus_identity(m, -shift, z)));
    return sp_impl_settled(f == SP_IMPL_INV_SQRT || f == SP_IMPL_LOG, SpImplSpectrum(m, sp_impl_in_space(eigen.v), eigen.w.xyy, shift, is_shifted, true, z));
}

// If its sign `matters`, a least value that is lost in the rounding of the largest becomes zero, unless the
// matrix is definite. So no device takes a singular matrix for a definite one.
fn sp_impl_settled(matters: bool, given: SpImplSpectrum) -> SpImplSpectrum {
    var w = given.offsets;
    if matters && !given.is_shifted && abs(w.x) <= 2.0 * SP_IMPL_NOISE * w.z {
        let bound = sp_impl_least_bound(given.m, given.is_flat, given.z);
        let least = clamp(w.x, 0.999 * bound, 3.001 * bound);
        w = vec3f(least, max(w.y, least), w.z);
    }
    return SpImplSpectrum(given.m, given.v, w, given.shift, given.is_shifted, given.is_flat, given.z);
}

// Zero unless the symmetric m is definite, and otherwise from a third of its least eigenvalue to all of it.
// One step of elimination leaves a 2x2 matrix of cofactors, which are exact but for two roundings.
fn sp_impl_least_bound(m: mat3x3f, is_flat: bool, z: u32) -> f32 {
    let scale = sp_impl_mat3_scale(m);
    let padded = mat3x3f(m[0], m[1], select(m[2], vec3f(0.0, 0.0, m[0].x), is_flat));
    let exact = sp_impl_mat3_cofactors(padded * scale.apply, z);
    let c = vec3f(exact.c[0].x, exact.c[1].y, max(exact.c[2].z, SP_IMPL_LEAST));
    let rest = sp_impl_or(c.y - exact.c[1].z * sp_impl_or(sp_impl_quotient(exact.c[1].z, c.z), z), z);
    let is_definite = 0.0 < min(min(exact.a[0].x, c.x), min(c.y, exact.c[2].z)) && c.y * (6.0 * SP_IMPL_EPS) < rest;
    let lifted = sp_impl_or(rest / max(exact.a[0].x, SP_IMPL_LEAST), z) * sp_impl_or(c.z / max(c.x + c.y + c.z, SP_IMPL_LEAST), z);
    return select(0.0, sp_impl_or(sp_impl_or(lifted, z) * (1.0 / SP_IMPL_LIFT), z) * scale.undo, is_definite);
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

fn sp_impl_clamp(given: SpImplSpectrum, low: f32, high: f32) -> mat3x3f {
    let is_faint = 0.0 < low && max(low, given.offsets.x) <= 2.0 * SP_IMPL_NOISE * min(given.offsets.z, high);
    let w = sp_impl_settled(is_faint, given).offsets;
    var result = given.m;
    if w.x < low || high < w.z {
        result = sp_impl_of_values(given.v, min(max(w, vec3f(low)), vec3f(high)));
    }
    // Where rounding has swallowed the floor, a few roundings less off the diagonal make the matrix definite.
    if is_faint {
        let share = select(1.0, 1.0 - 5.0 * SP_IMPL_EPS, sp_impl_least_bound(result, given.is_flat, given.z) == 0.0);
        result = sp_impl_of_parts(sp_impl_diagonal(result), sp_impl_below(result) * share, sp_impl_below(result) * share);
    }
    return sp_impl_mat3_or(result, select(SP_IMPL_NAN_BITS, given.z, low <= high));
}

// In the frame of the eigenvectors, each entry of d is multiplied by f's slope between its two values.
fn sp_impl_derivative(f: u32, spectrum: SpImplSpectrum, d: mat3x3f, limits: vec2f) -> mat3x3f {
    let z = spectrum.z | sp_impl_mat3_scale(d).nan_bits;
    let x = sp_impl_vec3_or(spectrum.offsets + spectrum.shift, z);
    let m = transpose(spectrum.v) * sp_impl_symmetric_part(d) * spectrum.v;
    let on = sp_impl_slopes(f, x, x, vec3f(m[0].x, m[1].y, m[2].z), limits, z);
    let off = sp_impl_slopes(f, x.xxy, x.yzz, vec3f(m[0].yz, m[1].z), limits, z);
    let change = spectrum.v * sp_mat3_symmetric(on.x, off.x, off.y, on.y, off.z, on.z) * transpose(spectrum.v);
    return sp_impl_where_defined(f, x, sp_impl_mirror_lower(change), select(SP_IMPL_NAN_BITS, z, limits.x <= limits.y));
}

// The result for the eigenvalues x, or else NaN or infinity.
fn sp_impl_where_defined(f: u32, x: vec3f, result: mat3x3f, z: u32) -> mat3x3f {
    let least = select(SP_IMPL_LEAST, -SP_IMPL_STORED_NOISE * x.z, f == SP_IMPL_SQRT);
    var defined = sp_impl_mat3_or(result, select(z, SP_IMPL_NAN_BITS, f <= SP_IMPL_LOG && x.x < least));
    if f == SP_IMPL_EXP && SP_IMPL_POWERS.y < x.z {
        defined = sp_impl_mat3_or(mat3x3f(), SP_IMPL_INFINITY_BITS | z);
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
        slope = sp_impl_or(times * sp_impl_log(min(sp_impl_or(a / least, z), SP_IMPL_GREAT), z).y, z) / least;
    } else {
        let roots = vec2f(sp_impl_any_root(a, z), sp_impl_any_root(b, z));
        let of_root = sp_impl_or(select(0.0, times / max(roots.x + roots.y, SP_IMPL_ROOT_OF_LEAST), 0.0 < roots.x), z);
        slope = select(-of_root / max(roots.x * roots.y, SP_IMPL_LEAST), of_root, f == SP_IMPL_SQRT);
    }
    return slope;
}

// ---- Logarithms and exponentials ----
//
// WGSL lets its own log be 2^-21 off near 1, which is all of a small strain, and its exp 3 + 2|x| ULP.
// These two are within 2 eps.

// ln 2 in two parts, of which the first multiplies exactly.
const SP_IMPL_LN2: vec2f = vec2f(0.693359375, -2.12194440e-4);
const SP_IMPL_ROOT_OF_HALF_BITS: u32 = 0x3f3504f3u;

// An exponential is zero below the first, and infinite above the second.
const SP_IMPL_POWERS: vec2f = vec2f(-104.0, 88.72);

// log(x), and log(x) / (x - 1). It takes out the power of two that leaves a number near one.
fn sp_impl_log(given: f32, z: u32) -> vec2f {
    let x = max(given, SP_IMPL_LEAST);
    let k = (bitcast<i32>(x) - bitcast<i32>(SP_IMPL_ROOT_OF_HALF_BITS)) >> SP_IMPL_MANTISSA;
    let y = bitcast<f32>(bitcast<u32>(x) - (bitcast<u32>(k) << SP_IMPL_MANTISSA));
    let t = sp_impl_or(sp_impl_quotient(sp_impl_or(y - 1.0, z), y + 1.0), z);
    let series = sp_impl_log_series(t * t);
    let whole = f32(k) * SP_IMPL_LN2.x + sp_impl_or(t * series + f32(k) * SP_IMPL_LN2.y, z);
    return vec2f(whole, select(whole, series, k == 0) / (x + select(-1.0, 1.0, k == 0)));
}

// 2 atanh(t) / t, from the square of t.
fn sp_impl_log_series(square: f32) -> f32 {
    return 2.0 + square * (0.6666667 + square * (0.4 + square * (0.2857143 + square * 0.22222222)));
}

// exp(x), and (exp(x) - 1) / x.
fn sp_impl_exp(x: f32, z: u32) -> vec2f {
    let held = clamp(x, SP_IMPL_POWERS.x, SP_IMPL_POWERS.y);
    let k = floor(held * 1.442695 + 0.5);
    let t = sp_impl_or(sp_impl_or(held - k * SP_IMPL_LN2.x, z) - k * SP_IMPL_LN2.y, z);
    let series = sp_impl_exp_series(t);
    let first = i32(k) >> 1u;
    let whole = sp_impl_or(sp_impl_or(1.0 + sp_impl_or(t * series, z), z) * sp_impl_two_to(first), z) * sp_impl_two_to(i32(k) - first);
    return vec2f(whole, select((whole - 1.0) / select(x, 1.0, k == 0.0), series, k == 0.0));
}

// (exp(t) - 1) / t.
fn sp_impl_exp_series(t: f32) -> f32 {
    return 1.0 + t * (0.5 + t * (0.16666667 + t * (0.041666668 + t * (0.008333334 + t * (0.0013888889 + t * 0.0001984127)))));
}
