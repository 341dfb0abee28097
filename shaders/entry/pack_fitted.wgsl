// Fits values to a range in integers, as `Fit::exact_code` does. A vec2u is 64 bits, low first.

struct Fit {
    // The floats at the ends of the range, in the order of `ordered`, and the codes of its top and of NaN.
    lowest: u32,
    highest: u32,
    last: u32,
    nan: u32,
    // In units of 2^exponent: half a step below the range, modulo 2^64, and a step.
    exponent: i32,
    start: vec2u,
    quantum: vec2u,
}

fn fit_of(ends: vec4u, steps: vec4u, rest: vec4u) -> Fit {
    return Fit(ends.x, ends.y, ends.z, ends.w, bitcast<i32>(rest.x), steps.xy, steps.zw);
}

fn ordered(bits: u32) -> u32 {
    return bits ^ select(0x80000000u, 0xffffffffu, bits >= 0x80000000u);
}

fn shifted(n: u32, shift: i32) -> u32 {
    return select(select(n >> u32(-shift), n << u32(shift), shift >= 0), 0u, shift <= -32 || shift >= 32);
}

fn less(a: vec2u, b: vec2u) -> vec2u {
    return a - b - vec2u(0u, u32(a.x < b.x));
}

// The value over 2^exponent, rounded down, modulo 2^64.
fn in_units(bits: u32, exponent: i32) -> vec2u {
    let field = (bits >> 23u) & 0xffu;
    let digits = (bits & 0x7fffffu) | (min(field, 1u) << 23u);
    let shift = i32(max(field, 1u)) - 150 - exponent;
    let size = vec2u(shifted(digits, shift), shifted(digits, shift - 32));
    let is_inexact = shift < 0 && shifted(size.x, -shift) != digits;
    return select(size, less(vec2u(0u - u32(is_inexact)), size), bits >= 0x80000000u);
}

// n steps, for an n of up to 2^16.
fn times(n: u32, fit: Fit) -> vec2u {
    let carry = (n * (fit.quantum.x >> 16u) + ((n * (fit.quantum.x & 0xffffu)) >> 16u)) >> 16u;
    return n * fit.quantum + vec2u(0u, carry);
}

// It leaves the nearest code as often as the value's distance from it is of a step, unless that is only the
// value's own rounding. Distances are in units of 2^13, so that a step has 32 bits.
fn stochastic_code(bits: u32, fit: Fit, above: vec2u, code: u32, noise: u32) -> u32 {
    let half = vec2u((fit.quantum.x >> 1u) | (fit.quantum.y << 31u), fit.quantum.y >> 1u);
    let offset = less(less(above, half), times(code, fit));
    let is_below = offset.y >= 0x80000000u;
    let size = select(offset, less(vec2u(0u), offset), is_below);
    let units = (vec2u(size.x, fit.quantum.x) >> vec2u(13u)) | (vec2u(size.y, fit.quantum.y) << vec2u(19u));
    let rounding = shifted(1u, min(i32(max((bits >> 23u) & 0xffu, 1u)) - 164 - fit.exponent, 31));
    let moves = rounding + 16u < units.x && sp_impl_whole_product(noise, units.y).y < units.x;
    return select(code, select(min(code + 1u, fit.last), code - 1u, is_below), moves);
}

// Floats propose the nearest boundary, and integers say on which side of it the value lies.
fn fit_code(bits: u32, fit: Fit, noise: u32) -> u32 {
    let above = less(in_units(bits, fit.exponent), fit.start);
    let n = u32(dot(vec2f(above), vec2f(1.0, 4.2949673e9)) / dot(vec2f(fit.quantum), vec2f(1.0, 4.2949673e9)) + 0.5);
    var code = n - (less(above, times(n, fit)).y >> 31u);
    if IS_STOCHASTIC {
        code = stochastic_code(bits, fit, above, code, noise);
    }
    let clamped = select(select(code, fit.last, ordered(bits) > fit.highest), 0u, ordered(bits) < fit.lowest);
    return select(clamped, fit.nan, (bits & 0x7fffffffu) > 0x7f800000u);
}

fn sp_process() {
    let first = fit_of(sp_launch.data[0], sp_launch.data[1], sp_launch.data[2]);
    let second = fit_of(sp_launch.data[3], sp_launch.data[4], sp_launch.data[5]);
    let noise = sp_item_noise();
    let bytes = sp_codes_to_bytes(vec2u(fit_code(pairs[0], first, noise.x), fit_code(pairs[1], second, noise.y)));
    texels[0] = bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}
