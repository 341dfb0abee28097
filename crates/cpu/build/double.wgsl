// The library's constants and series for f64. The generator gives every number 64 bits, whatever its type says.

enable wgpu_f64;

const SP_IMPL_MANTISSA: u32 = 52u;
const SP_IMPL_BIAS: i32 = 1023;
const SP_IMPL_SIGN_BIT: u64 = 0x8000000000000000lu;
const SP_IMPL_ONE_BITS: u64 = 0x3ff0000000000000lu;
const SP_IMPL_INFINITY_BITS: u64 = 0x7ff0000000000000lu;
const SP_IMPL_NAN_BITS: u64 = 0x7ff8000000000000lu;
const SP_IMPL_HIGH_HALF: u64 = 0xfffffffff8000000lu;
const SP_IMPL_ROOT_OF_HALF_BITS: u64 = 0x3fe6a09e667f3bcdlu;

const SP_IMPL_EPS: f64 = 0x1p-52;
const SP_IMPL_NOISE: f64 = 0x1p-49;
const SP_IMPL_SMALL: f64 = 0x1p-26;
const SP_IMPL_CUT: f64 = 2e-15;
const SP_IMPL_TOP: f64 = 0x1p53;
const SP_IMPL_LIFT: f64 = 0x1p285;
const SP_IMPL_TINY: f64 = 0x1p-900;
const SP_IMPL_LEAST: f64 = 0x1p-1022;
const SP_IMPL_ROOT_OF_LEAST: f64 = 0x1p-511;
const SP_IMPL_LEAST_SHARE: f64 = 0x1p-600;
const SP_IMPL_GREAT: f64 = 1e300;

const SP_IMPL_THIRD: f64 = 1.0 / 3.0;
const SP_IMPL_GUIDE: vec3<f64> = vec3(1.0, 0.7390851, 0.3183099);
const SP_IMPL_LN2: vec2<f64> = vec2(0.6931471803691238, 1.9082149292705877e-10);
const SP_IMPL_POWERS: vec2<f64> = vec2(-746.0, 709.78);

// One step of Halley's method triples the digits of the fit.
fn sp_impl_refined_root(x: f64, det: f64) -> f64 {
    let square = x * x;
    let excess = (square - 1.0) * x - det;
    let slope = 3.0 * square - 1.0;
    return x - excess * slope / (slope * slope - 3.0 * x * excess);
}

// The sum of 2 t^2n / (2n + 1).
fn sp_impl_log_series(square: f64) -> f64 {
    var sum = 0.0lf;
    for (var n = 10; n >= 0; n--) {
        sum = 2.0 / f64(2 * n + 1) + square * sum;
    }
    return sum;
}

// The sum of t^(n - 1) / n!, up to 13!.
fn sp_impl_exp_series(t: f64) -> f64 {
    var factorial = 6227020800.0lf;
    var sum = 0.0lf;
    for (var n = 13; n > 0; n--) {
        sum = 1.0 / factorial + t * sum;
        factorial /= f64(n);
    }
    return sum;
}
