// sigmapack linalg: decompositions of small matrices and of transforms. MIT OR Apache-2.0.
//
// Results are finite and within the documented bounds for any matrix whose largest entry is
// between 1e-30 and 1e37, or zero. NaN or infinity in a matrix gives NaN in all its results.
// Their last bits may differ by device, as may the signs of the signed SVD's vectors.
// Each 2x2 function has the contract of its 3x3 form.
// Names that start with sp_impl_, SpImpl or SP_IMPL_ are private and may change.

// ---- The number format ----
//
// All that depends on it is named here or beside its use, so that the same functions can compute in f64
// on a CPU.

const SP_IMPL_MANTISSA: u32 = 23u;
const SP_IMPL_BIAS: i32 = 127;
const SP_IMPL_SIGN_BIT: u32 = 0x80000000u;
const SP_IMPL_ONE_BITS: u32 = 0x3f800000u;
const SP_IMPL_INFINITY_BITS: u32 = 0x7f800000u;
const SP_IMPL_NAN_BITS: u32 = 0x7fc00000u;

// The gap between one and the next number, eight times that, and about its square root.
const SP_IMPL_EPS: f32 = 1.1920929e-7;
const SP_IMPL_NOISE: f32 = 9.536743e-7;
const SP_IMPL_SMALL: f32 = 0.000244140625;

// A singular value, or a sum of two, up to this share of the largest counts as zero where it would divide.
const SP_IMPL_CUT: f32 = 1e-6;

// 2 / eps: the size to which a matrix is scaled.
const SP_IMPL_TOP: f32 = 16777216.0;

// 2^-100: a sum of squares below this counts as zero. It is well clear of the subnormal range,
// so a device that flushes gives the same answer.
const SP_IMPL_TINY: f32 = 7.888609e-31;

// The least normal number.
const SP_IMPL_LEAST: f32 = 1.17549435e-38;

// ---- Scaling and special values ----
//
// A parameter z is a zero that compilers cannot see, or the bits of NaN. ORing it into a step keeps that
// from being regrouped. So no branch may test z, or the compiler would see the zero within it.
// No function returns a matrix early, because FXC then warns of an unset variable.

// `nan_bits` is the bits of NaN for a matrix that is not finite, else zero. ORing it into results
// is the one way to make a NaN that no compiler reasons away.
struct SpImplScale { apply: f32, undo: f32, nan_bits: u32 }

// Brings the largest entry to [TOP, 2 TOP). Fourth powers then just fit, which leaves the most room
// below: columns 1e-15 of the largest still stand above SP_IMPL_TINY.
fn sp_impl_scale(exponents: vec3u) -> SpImplScale {
    let top = (SP_IMPL_MANTISSA + 1u) << SP_IMPL_MANTISSA;
    let largest = max(max(exponents.x, exponents.y), max(exponents.z, top + (1u << SP_IMPL_MANTISSA)));
    return SpImplScale(
        bitcast<f32>(2u * SP_IMPL_ONE_BITS + top - largest),
        bitcast<f32>(largest - top),
        select(0u, SP_IMPL_NAN_BITS, largest == SP_IMPL_INFINITY_BITS),
    );
}

fn sp_impl_exponents(v: vec3f) -> vec3u {
    return bitcast<vec3u>(v) & vec3u(SP_IMPL_INFINITY_BITS);
}

fn sp_impl_mat3_scale(a: mat3x3f) -> SpImplScale {
    return sp_impl_scale(max(max(sp_impl_exponents(a[0]), sp_impl_exponents(a[1])), sp_impl_exponents(a[2])));
}

fn sp_impl_mat2_scale(a: mat2x2f) -> SpImplScale {
    return sp_impl_scale(max(sp_impl_exponents(a[0].xyy), sp_impl_exponents(a[1].xyy)));
}

fn sp_impl_vec4_nan_bits(v: vec4f) -> u32 {
    return sp_impl_mat2_scale(mat2x2f(v.xy, v.zw)).nan_bits;
}

// What is left of scale.apply beside SP_IMPL_TOP.
fn sp_impl_inverse_size(scale: SpImplScale) -> f32 {
    return bitcast<f32>(bitcast<u32>(scale.apply) - ((SP_IMPL_MANTISSA + 1u) << SP_IMPL_MANTISSA));
}

// Fast math may take this for true, so it serves only to save work.
fn sp_impl_is_number(x: f32) -> bool {
    return 0.0 <= abs(x);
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

// The same numbers, but fast math cannot regroup what made them with what follows.
fn sp_impl_fence(v: vec2f) -> vec2f {
    return max(v, vec2f(-1e38));
}

// 1 or -1, from the sign bit: never zero.
fn sp_impl_sign(x: f32) -> f32 {
    return bitcast<f32>((bitcast<u32>(x) & SP_IMPL_SIGN_BIT) | SP_IMPL_ONE_BITS);
}

// For a power that a normal number can have.
fn sp_impl_two_to(power: i32) -> f32 {
    return bitcast<f32>((bitcast<u32>(power) << SP_IMPL_MANTISSA) + SP_IMPL_ONE_BITS);
}

// Its inverse, for a number of either sign. That of zero lies far below all others.
fn sp_impl_power_of(x: f32) -> i32 {
    return select(i32(max(sp_impl_exponents(vec3f(x)).x >> SP_IMPL_MANTISSA, 1u)) - SP_IMPL_BIAS, -8192, x == 0.0);
}

// In three steps, as no one float holds every such power.
fn sp_impl_times_two_to(x: f32, power: i32, z: u32) -> f32 {
    let first = clamp(power, 1 - SP_IMPL_BIAS, SP_IMPL_BIAS);
    let second = clamp(power - first, 1 - SP_IMPL_BIAS, SP_IMPL_BIAS);
    let third = clamp(power - first - second, 1 - SP_IMPL_BIAS, SP_IMPL_BIAS);
    let partial = sp_impl_or(sp_impl_or(x, z) * sp_impl_two_to(third), z) * sp_impl_two_to(second);
    return sp_impl_or(partial, z) * sp_impl_two_to(first);
}

// One number at a time, since HLSL 2021 has no ?: on a vector of conditions.
fn sp_impl_invert_above(value: f32, cutoff: f32) -> f32 {
    let kept = cutoff < abs(value);
    return select(0.0, 1.0 / select(1.0, value, kept), kept);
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

// Of a number of any size. That of a negative one is zero.
fn sp_impl_any_root(x: f32, z: u32) -> f32 {
    let is_small = x < 1e-18;
    let root = sp_impl_root(sp_impl_or(max(x, 0.0) * select(1.0, 1.8446744e19, is_small), z));
    return sp_impl_or(sp_impl_or(root, z) * select(1.0, 2.3283064e-10, is_small), z);
}

fn sp_impl_quotient(dividend: f32, divisor: f32) -> f32 {
    let reciprocal = 1.0 / divisor;
    let rough = dividend * reciprocal;
    return fma(fma(-rough, divisor, dividend), reciprocal, rough);
}

// For a vector that does not vanish. If it does, both results are finite.
fn sp_impl_unit_and_length(v: vec3f) -> vec4f {
    let square = fma(v.z, v.z, fma(v.y, v.y, fma(v.x, v.x, SP_IMPL_TINY)));
    return vec4f(sp_impl_vec3_polish(v * inverseSqrt(square)), sp_impl_root(square));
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

// ---- Parts of matrices ----
//
// A vec3f of entries off the diagonal has one for each pair of axes: xy, xz and yz.

fn sp_impl_identity() -> mat3x3f {
    return mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
}

fn sp_impl_in_space(m: mat2x2f) -> mat3x3f {
    return mat3x3f(vec3f(m[0], 0.0), vec3f(m[1], 0.0), vec3f(0.0));
}

fn sp_impl_about_z(m: mat2x2f) -> mat3x3f {
    return mat3x3f(vec3f(m[0], 0.0), vec3f(m[1], 0.0), vec3f(0.0, 0.0, 1.0));
}

fn sp_impl_in_plane(m: mat3x3f) -> mat2x2f {
    return mat2x2f(m[0].xy, m[1].xy);
}

fn sp_impl_diagonal(m: mat3x3f) -> vec3f {
    return vec3f(m[0].x, m[1].y, m[2].z);
}

fn sp_impl_above(m: mat3x3f) -> vec3f {
    return vec3f(m[1].x, m[2].xy);
}

fn sp_impl_below(m: mat3x3f) -> vec3f {
    return vec3f(m[0].yz, m[1].z);
}

fn sp_impl_of_parts(diagonal: vec3f, above: vec3f, below: vec3f) -> mat3x3f {
    return mat3x3f(vec3f(diagonal.x, below.xy), vec3f(above.x, diagonal.y, below.z), vec3f(above.yz, diagonal.z));
}

fn sp_impl_skew(above: vec3f) -> mat3x3f {
    return sp_impl_of_parts(vec3f(0.0), above, -above);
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

fn sp_impl_scale_columns(m: mat3x3f, factors: vec3f) -> mat3x3f {
    return mat3x3f(m[0] * factors.x, m[1] * factors.y, m[2] * factors.z);
}

// v * diag(w) * transpose(v).
fn sp_impl_of_values(v: mat3x3f, w: vec3f) -> mat3x3f {
    return sp_impl_mirror_lower(sp_impl_scale_columns(v, w) * transpose(v));
}

fn sp_impl_each_product(a: mat3x3f, b: mat3x3f) -> mat3x3f {
    return mat3x3f(a[0] * b[0], a[1] * b[1], a[2] * b[2]);
}

fn sp_impl_vec3_largest(v: vec3f) -> f32 {
    return max(max(v.x, v.y), v.z);
}

fn sp_impl_mat3_largest(m: mat3x3f) -> f32 {
    return sp_impl_vec3_largest(max(max(abs(m[0]), abs(m[1])), abs(m[2])));
}
