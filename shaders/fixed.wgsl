// sigmapack fixed: normalization, lengths and steering in fixed point. MIT OR Apache-2.0.
//
// Components and speeds are raw integers of any size. Only the SGDK routine needs them within 16 bits.
// Results are in the speed's units, so any Q format works, and every device gives the same bits.
// The zero vector gives zero.
// Names that start with sp_impl_ are private and may change.

/// Each component correctly rounded. The result may be a little longer than the speed.
/// Where v and the speed all fit 16 bits, so does the result: +32768 saturates to 32767. That is the
/// fast case, and any other is sp_vec3_normalize32_nearest.
fn sp_vec3_normalize_nearest(v: vec3i, speed: i32) -> vec3i {
    return sp_impl_normalize_any(v, speed, true);
}

/// Each component rounded toward zero, so that the result is never longer than the speed.
fn sp_vec3_normalize_truncate(v: vec3i, speed: i32) -> vec3i {
    return sp_impl_normalize_any(v, speed, false);
}

/// sp_vec3_normalize_nearest in two dimensions.
fn sp_vec2_normalize_nearest(v: vec2i, speed: i32) -> vec2i {
    return sp_impl_normalize_any(vec3i(v, 0), speed, true).xy;
}

/// sp_vec3_normalize_truncate in two dimensions.
fn sp_vec2_normalize_truncate(v: vec2i, speed: i32) -> vec2i {
    return sp_impl_normalize_any(vec3i(v, 0), speed, false).xy;
}

/// sp_vec3_normalize_nearest for any 32-bit numbers, such as Q16.16. +2^31 saturates.
fn sp_vec3_normalize32_nearest(v: vec3i, speed: i32) -> vec3i {
    return sp_impl_normalize_wide(v, speed, true);
}

/// sp_vec3_normalize_truncate for any 32-bit numbers. +2^31 saturates.
fn sp_vec3_normalize32_truncate(v: vec3i, speed: i32) -> vec3i {
    return sp_impl_normalize_wide(v, speed, false);
}

/// sp_vec3_normalize32_nearest in two dimensions.
fn sp_vec2_normalize32_nearest(v: vec2i, speed: i32) -> vec2i {
    return sp_impl_normalize_wide(vec3i(v, 0), speed, true).xy;
}

/// sp_vec3_normalize32_truncate in two dimensions.
fn sp_vec2_normalize32_truncate(v: vec2i, speed: i32) -> vec2i {
    return sp_impl_normalize_wide(vec3i(v, 0), speed, false).xy;
}

/// The length of any vector, correctly rounded. It is unsigned, so that it always fits.
fn sp_vec3_length(v: vec3i) -> u32 {
    let square = sp_impl_wide_square(sp_impl_sizes(v));
    let estimate = sp_impl_wide_float(square) * inverseSqrt(max(sp_impl_wide_float(square), 1.0));
    let rough = u32(estimate);
    let excess = sp_impl_wide_difference(square, vec4u(sp_impl_long_product(rough, rough), 0u, 0u));
    let below = rough + bitcast<u32>(i32(floor(excess / max(estimate + f32(rough), 1.0))));
    return below + u32(sp_impl_wide_difference(square, vec4u(sp_impl_long_product(below, below + 1u), 0u, 0u)) > 0.0);
}

/// sp_vec3_length in two dimensions.
fn sp_vec2_length(v: vec2i) -> u32 {
    return sp_vec3_length(vec3i(v, 0));
}

/// The log-space routine on SGDK's fix16, bit for bit as on a Mega Drive. It is far from exact,
/// and often has the wrong sign: use it only to reproduce a game. Off the axes, where the original
/// is undefined, a component of -32768 has size 32768 and a negative speed negates the result.
fn sp_vec2_normalize_sgdk(v: vec2i, speed: i32) -> vec2i {
    let size = v * sign(v);
    let pace = speed * sign(speed);
    let halves = size >> vec2u(1u);
    let sum = halves.x * halves.x + halves.y * halves.y;
    let log_sum = select(64 * sp_impl_sgdk_integer_log((sum + 511) >> 10u), sp_impl_sgdk_log(sum >> 4u), sum <= 523264);
    let shared_log = sp_impl_sgdk_log(pace) - (log_sum >> 1u);
    let logs = shared_log + vec2i(sp_impl_sgdk_log(size.x), sp_impl_sgdk_log(size.y));
    let off_axis = min(sp_impl_sgdk_power(logs), vec2i(pace)) * select(1, -1, speed < 0);
    return sp_impl_wrap(select(off_axis, vec2i(speed), v.x == 0 || v.y == 0) * sign(v));
}

/// The two 16-bit integers in a word, low half first: how [i16; 2] lies in a buffer.
fn sp_fixed_unpack(word: u32) -> vec2i {
    return bitcast<vec2i>(vec2u(word << 16u, word)) >> vec2u(16u);
}

/// The inverse of sp_fixed_unpack.
fn sp_fixed_pack(pair: vec2i) -> u32 {
    let halves = bitcast<vec2u>(pair);
    return (halves.x & 0xffffu) | (halves.y << 16u);
}

// This file has no integer abs, and no select on a vector of conditions: Microsoft's compilers refuse
// what they translate to.

fn sp_impl_are_short(numbers: vec4i) -> bool {
    let biased = bitcast<vec4u>(numbers) + 0x8000u;
    return (biased.x | biased.y | biased.z | biased.w) <= 0xffffu;
}

fn sp_impl_normalize_any(v: vec3i, speed: i32, nearest: bool) -> vec3i {
    var result: vec3i;
    if sp_impl_are_short(vec4i(v, speed)) {
        result = sp_impl_normalize(v, speed, nearest);
    } else {
        result = sp_impl_normalize_wide(v, speed, nearest);
    }
    return result;
}

// For numbers of 16 bits. Floats only propose. Their estimate is within 0.05 of the truth on any device,
// which leaves two candidates, and a comparison of 64-bit squares decides between them.
fn sp_impl_normalize(v: vec3i, speed: i32, nearest: bool) -> vec3i {
    let size = vec3u(v * sign(v));
    let square = size.x * size.x + size.y * size.y + size.z * size.z;
    let scaled = size * u32(speed * sign(speed));
    let estimate = vec3f(scaled) * inverseSqrt(f32(max(square, 1u)));
    var rounded: vec3u;
    if nearest {
        let below = min(vec3u(estimate), vec3u(32767u));
        let midpoint = 2u * below + 1u;
        let order = sp_impl_compare_products(midpoint * midpoint, vec3u(square), 2u * scaled, 2u * scaled);
        rounded = below + order;
    } else {
        let closest = vec3u(estimate + 0.5);
        rounded = closest - sp_impl_compare_products(scaled, scaled, closest * closest, vec3u(square));
    }
    return min(vec3i(rounded) * sign(v) * sign(speed), vec3i(32767));
}

// 1 where a b < c d, and otherwise 0.
fn sp_impl_compare_products(a: vec3u, b: vec3u, c: vec3u, d: vec3u) -> vec3u {
    let left = sp_impl_high_product(a, b);
    let right = sp_impl_high_product(c, d);
    return vec3u(left < right) | (vec3u(left == right) & vec3u(a * b < c * d));
}

// The upper 32 bits of a b, from 16-bit limbs.
fn sp_impl_high_product(a: vec3u, b: vec3u) -> vec3u {
    let low = vec3u(0xffffu);
    let limb = vec3u(16u);
    let first = (a >> limb) * (b & low) + (((a & low) * (b & low)) >> limb);
    let second = (a & low) * (b >> limb) + (first & low);
    return (a >> limb) * (b >> limb) + (first >> limb) + (second >> limb);
}

fn sp_impl_normalize_wide(v: vec3i, speed: i32, nearest: bool) -> vec3i {
    let sizes = sp_impl_wide_sizes(sp_impl_sizes(v), sp_impl_size(speed), nearest);
    return vec3i(sp_impl_signed(sizes.x, (v.x ^ speed) < 0), sp_impl_signed(sizes.y, (v.y ^ speed) < 0), sp_impl_signed(sizes.z, (v.z ^ speed) < 0));
}

// Any unsigned vector at a length of `pace`, which is at most 2^31.
fn sp_impl_wide_sizes(v: vec3u, pace: u32, nearest: bool) -> vec3u {
    let square = sp_impl_wide_square(v);
    return vec3u(
        sp_impl_wide_component(v.x, pace, square, nearest),
        sp_impl_wide_component(v.y, pace, square, nearest),
        sp_impl_wide_component(v.z, pace, square, nearest),
    );
}

// In 32 bits an estimate is up to 1,024 off. The exact remainder of its square corrects that to
// within 0.01, and then a comparison decides as above. A vec2u is 64 bits and a vec4u 128, low first.
fn sp_impl_wide_component(component: u32, pace: u32, square: vec4u, nearest: bool) -> u32 {
    let scaled = sp_impl_long_product(component, pace);
    let unit = inverseSqrt(max(sp_impl_wide_float(square), 1.0));
    let estimate = sp_impl_wide_float(vec4u(scaled, 0u, 0u)) * unit;
    let rough = u32(estimate);
    let goal = sp_impl_wide_product(scaled, scaled);
    let correction = sp_impl_wide_excess(goal, rough, square) * (unit * unit) / max(estimate + f32(rough), 1e-20);
    var size: u32;
    if nearest {
        let below = min(rough + bitcast<u32>(i32(floor(correction))), 0x7fffffffu);
        let fourfold = (goal << vec4u(2u)) | (vec4u(0u, goal.xyz) >> vec4u(30u));
        size = below + u32(sp_impl_wide_excess(fourfold, 2u * below + 1u, square) > 0.0);
    } else {
        let closest = rough + bitcast<u32>(i32(floor(correction + 0.5)));
        size = closest - u32(sp_impl_wide_excess(goal, closest, square) < 0.0);
    }
    return size;
}

// goal - n^2 square, with the exact sign. The square has up to 66 bits.
fn sp_impl_wide_excess(goal: vec4u, n: u32, square: vec4u) -> f32 {
    let squared = sp_impl_long_product(n, n);
    let top = sp_impl_long_product(squared.x, square.z) + vec2u(0u, squared.y * square.z);
    return sp_impl_wide_difference(goal, sp_impl_wide_sum(sp_impl_wide_product(squared, square.xy), vec4u(0u, 0u, top)));
}

// In unsigned arithmetic, since negating -2^31 is undefined in some languages.
fn sp_impl_size(n: i32) -> u32 {
    return select(bitcast<u32>(n), 0u - bitcast<u32>(n), n < 0);
}

fn sp_impl_sizes(v: vec3i) -> vec3u {
    return vec3u(sp_impl_size(v.x), sp_impl_size(v.y), sp_impl_size(v.z));
}

// It saturates.
fn sp_impl_signed(size: u32, is_negative: bool) -> i32 {
    return bitcast<i32>(select(min(size, 0x7fffffffu), 0u - min(size, 0x80000000u), is_negative));
}

fn sp_impl_wide_square(v: vec3u) -> vec4u {
    let low = v * v;
    let high = sp_impl_high_product(v, v);
    let two = sp_impl_wide_sum(vec4u(low.x, high.x, 0u, 0u), vec4u(low.y, high.y, 0u, 0u));
    return sp_impl_wide_sum(two, vec4u(low.z, high.z, 0u, 0u));
}

fn sp_impl_long_product(a: u32, b: u32) -> vec2u {
    return vec2u(a * b, sp_impl_high_product(vec3u(a), vec3u(b)).x);
}

fn sp_impl_wide_product(a: vec2u, b: vec2u) -> vec4u {
    let outer = vec4u(sp_impl_long_product(a.x, b.x), sp_impl_long_product(a.y, b.y));
    let partial = sp_impl_wide_sum(outer, vec4u(0u, sp_impl_long_product(a.x, b.y), 0u));
    return sp_impl_wide_sum(partial, vec4u(0u, sp_impl_long_product(a.y, b.x), 0u));
}

fn sp_impl_wide_sum(a: vec4u, b: vec4u) -> vec4u {
    let sum = a + b;
    let into_y = u32(sum.x < a.x);
    let into_z = u32(sum.y < a.y || sum.y + into_y < into_y);
    return sum + vec4u(0u, into_y, into_z, u32(sum.z < a.z || sum.z + into_z < into_z));
}

// a - b, for numbers under 2^120 apart. The complement of a + ~b is b - a.
fn sp_impl_wide_difference(a: vec4u, b: vec4u) -> f32 {
    let less_one = sp_impl_wide_sum(a, ~b);
    let is_above = less_one.w < 0x80000000u;
    let size = sp_impl_wide_float(select(~less_one, less_one, is_above));
    return select(-size, size + 1.0, is_above);
}

fn sp_impl_wide_float(n: vec4u) -> f32 {
    return dot(vec4f(n), vec4f(1.0, 4.2949673e9, 1.8446744e19, 7.9228163e28));
}

// floor(log2(n)), and 0 for 0. Exact below 2^24, where conversion to f32 is.
fn sp_impl_floor_log(n: i32) -> i32 {
    return (bitcast<i32>(f32(n | 1)) >> 23u) - 127;
}

// SGDK's table: 64 log2(i / 64), truncated toward zero. Each squaring of the mantissa yields one
// bit of its logarithm; the built-in log2 is not exact enough.
fn sp_impl_sgdk_log(i: i32) -> i32 {
    var power = sp_impl_floor_log(i);
    var mantissa = u32(i) << u32(31 - power);
    for (var bit = 0; bit < 6; bit++) {
        let square = sp_impl_high_product(vec3u(mantissa), vec3u(mantissa)).x;
        let carry = square >> 31u;
        power = 2 * power + i32(carry);
        mantissa = square << (1u - carry);
    }
    return select(power - 384 + i32(i < 64 && (i & (i - 1)) != 0), 0, i == 0);
}

// SGDK's integer log looks at the low half even when the high one is set. The fault is kept.
fn sp_impl_sgdk_integer_log(n: i32) -> i32 {
    return sp_impl_floor_log(n & 0xffff) + select(0, 16, n > 0xffff);
}

// 2^t by a cubic Taylor series. 44 is ln 2 and 10 is 1 / 6, both in 64ths.
fn sp_impl_sgdk_power(t: vec2i) -> vec2i {
    let fraction = vec2u(6u);
    let linear = (44 * t) >> fraction;
    let square = sp_impl_wrap((linear * linear) >> fraction);
    let cube = sp_impl_wrap((square * linear) >> fraction);
    return sp_impl_wrap(64 + linear + (square >> vec2u(1u)) + ((10 * cube) >> fraction));
}

// Reduces to 16 signed bits, as a 68000 word does.
fn sp_impl_wrap(n: vec2i) -> vec2i {
    return ((n + 0x8000) & vec2i(0xffff)) - 0x8000;
}
