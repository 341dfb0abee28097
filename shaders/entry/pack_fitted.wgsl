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

// Floats propose the nearest boundary, and integers say on which side of it the value lies.
fn fit_code(bits: u32, fit: Fit) -> u32 {
    let above = less(in_units(bits, fit.exponent), fit.start);
    let n = u32(dot(vec2f(above), vec2f(1.0, 4.2949673e9)) / dot(vec2f(fit.quantum), vec2f(1.0, 4.2949673e9)) + 0.5);
    let carry = (n * (fit.quantum.x >> 16u) + ((n * (fit.quantum.x & 0xffffu)) >> 16u)) >> 16u;
    let code = n - (less(above, n * fit.quantum + vec2u(0u, carry)).y >> 31u);
    let clamped = select(select(code, fit.last, ordered(bits) > fit.highest), 0u, ordered(bits) < fit.lowest);
    return select(clamped, fit.nan, (bits & 0x7fffffffu) > 0x7f800000u);
}

fn sp_process() {
    let bytes = sp_codes_to_bytes(vec2u(fit_code(pairs[0], FIRST), fit_code(pairs[1], SECOND)));
    texels[0] = bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}
