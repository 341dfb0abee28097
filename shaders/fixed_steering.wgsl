// ---- Steering and arithmetic: the rest of fixed, which follows fixed.wgsl ----

/// Moves a position toward a goal. It lands exactly on one that is no farther than the speed, and otherwise
/// adds the correctly rounded step, however far apart they are. A negative speed flees, and saturates: at 16
/// bits if every number fits those.
fn sp_vec3_move_toward(position: vec3i, goal: vec3i, speed: i32) -> vec3i {
    let moved = sp_vec3_move_toward32(position, goal, speed);
    let are_short = sp_impl_are_short(vec4i(position, speed)) && sp_impl_are_short(vec4i(goal, 0));
    return select(moved, clamp(moved, vec3i(-32768), vec3i(32767)), are_short);
}

/// sp_vec3_move_toward in two dimensions.
fn sp_vec2_move_toward(position: vec2i, goal: vec2i, speed: i32) -> vec2i {
    return sp_vec3_move_toward(vec3i(position, 0), vec3i(goal, 0), speed).xy;
}

/// sp_vec3_move_toward for 32-bit numbers, such as Q16.16.
fn sp_vec3_move_toward32(position: vec3i, goal: vec3i, speed: i32) -> vec3i {
    let distances = sp_impl_distances(position, goal);
    let pace = sp_impl_size(speed);
    var steps = distances;
    if (distances.x | distances.y | distances.z | pace) < 0x8000u {
        let squares = distances * distances;
        let rounded = vec3u(sp_impl_normalize(vec3i(distances), i32(pace), true));
        steps = select(distances, rounded, speed < 0 || pace * pace < squares.x + squares.y + squares.z);
    } else if !sp_vec3_is_within(position, goal, speed) {
        steps = sp_impl_wide_sizes(distances, pace, true);
    }
    return vec3i(
        sp_impl_advance(position.x, steps.x, (goal.x < position.x) != (speed < 0)),
        sp_impl_advance(position.y, steps.y, (goal.y < position.y) != (speed < 0)),
        sp_impl_advance(position.z, steps.z, (goal.z < position.z) != (speed < 0)),
    );
}

/// sp_vec3_move_toward32 in two dimensions.
fn sp_vec2_move_toward32(position: vec2i, goal: vec2i, speed: i32) -> vec2i {
    return sp_vec3_move_toward32(vec3i(position, 0), vec3i(goal, 0), speed).xy;
}

/// Whether a position is no farther from the centre than the radius, exactly, for any 32-bit numbers.
fn sp_vec3_is_within(position: vec3i, centre: vec3i, radius: i32) -> bool {
    let reach = vec4u(sp_impl_long_product(bitcast<u32>(radius), bitcast<u32>(radius)), 0u, 0u);
    let excess = sp_impl_wide_difference(sp_impl_wide_square(sp_impl_distances(position, centre)), reach);
    return 0 <= radius && excess <= 0.0;
}

/// sp_vec3_is_within in two dimensions.
fn sp_vec2_is_within(position: vec2i, centre: vec2i, radius: i32) -> bool {
    return sp_vec3_is_within(vec3i(position, 0), vec3i(centre, 0), radius);
}

/// v itself if it is no longer than the limit, and otherwise v at that length, rounded toward zero. So the
/// result is never longer. It takes any 32-bit numbers, and a negative limit counts as zero.
fn sp_vec3_clamp_length(v: vec3i, limit: i32) -> vec3i {
    var result = v;
    if !sp_vec3_is_within(v, vec3i(0), limit) {
        result = sp_vec3_normalize_truncate(v, max(limit, 0));
    }
    return result;
}

/// sp_vec3_clamp_length in two dimensions.
fn sp_vec2_clamp_length(v: vec2i, limit: i32) -> vec2i {
    return sp_vec3_clamp_length(vec3i(v, 0), limit).xy;
}

/// The product of two numbers that have frac_bits after the point. It rounds to nearest, ties to even,
/// and saturates at 32 bits.
fn sp_fixed_multiply32(a: i32, b: i32, frac_bits: u32) -> i32 {
    let product = sp_impl_long_product(sp_impl_size(a), sp_impl_size(b));
    let shift = min(frac_bits, 63u);
    // The product in halves of a step, and whether anything is left below those.
    var halves = vec2u(product.x << 1u, (product.y << 1u) | (product.x >> 31u));
    var rest = 0u;
    if shift >= 32u {
        rest = halves.x;
        halves = vec2u(halves.y, 0u);
    }
    let dropped = (halves << vec2u(1u)) << vec2u(31u - (shift & 31u));
    halves = (halves >> vec2u(shift & 31u)) | vec2u(dropped.y, 0u);
    let rounded = (halves.x >> 1u) + (halves.x & u32((rest | dropped.x | (halves.x & 2u)) != 0u));
    return sp_impl_signed(select(rounded, 0x80000000u, halves.y != 0u), (a ^ b) < 0);
}

/// The quotient of two numbers that have frac_bits after the point. It rounds to nearest, ties to even,
/// and saturates at 32 bits. So does a division by zero, but 0 / 0 is 0.
fn sp_fixed_divide32(a: i32, b: i32, frac_bits: u32) -> i32 {
    let divisor = max(sp_impl_size(b), 1u);
    var whole = sp_impl_size(a) / divisor;
    var rest = sp_impl_size(a) - whole * divisor;
    for (var place = 0u; place < min(frac_bits, 63u); place++) {
        let digit = u32(2u * rest >= divisor);
        rest = 2u * rest - digit * divisor;
        whole = select(2u * whole + digit, 0x80000000u, whole >= 0x40000000u);
    }
    let rounded = whole + u32(2u * rest + (whole & 1u) > divisor);
    return sp_impl_signed(select(rounded, 0x80000000u, b == 0 && a != 0), (a ^ b) < 0);
}

/// sp_fixed_multiply32, saturated at 16 bits.
fn sp_fixed_multiply16(a: i32, b: i32, frac_bits: u32) -> i32 {
    return clamp(sp_fixed_multiply32(a, b, frac_bits), -32768, 32767);
}

/// sp_fixed_divide32, saturated at 16 bits.
fn sp_fixed_divide16(a: i32, b: i32, frac_bits: u32) -> i32 {
    return clamp(sp_fixed_divide32(a, b, frac_bits), -32768, 32767);
}

/// sp_fixed_multiply16 on each component.
fn sp_vec2_multiply16(a: vec2i, b: vec2i, frac_bits: u32) -> vec2i {
    return vec2i(sp_fixed_multiply16(a.x, b.x, frac_bits), sp_fixed_multiply16(a.y, b.y, frac_bits));
}

/// sp_fixed_multiply16 on each component.
fn sp_vec3_multiply16(a: vec3i, b: vec3i, frac_bits: u32) -> vec3i {
    return vec3i(sp_vec2_multiply16(a.xy, b.xy, frac_bits), sp_fixed_multiply16(a.z, b.z, frac_bits));
}

/// sp_fixed_multiply32 on each component.
fn sp_vec2_multiply32(a: vec2i, b: vec2i, frac_bits: u32) -> vec2i {
    return vec2i(sp_fixed_multiply32(a.x, b.x, frac_bits), sp_fixed_multiply32(a.y, b.y, frac_bits));
}

/// sp_fixed_multiply32 on each component.
fn sp_vec3_multiply32(a: vec3i, b: vec3i, frac_bits: u32) -> vec3i {
    return vec3i(sp_vec2_multiply32(a.xy, b.xy, frac_bits), sp_fixed_multiply32(a.z, b.z, frac_bits));
}

/// sp_fixed_divide16 on each component.
fn sp_vec2_divide16(a: vec2i, b: vec2i, frac_bits: u32) -> vec2i {
    return vec2i(sp_fixed_divide16(a.x, b.x, frac_bits), sp_fixed_divide16(a.y, b.y, frac_bits));
}

/// sp_fixed_divide16 on each component.
fn sp_vec3_divide16(a: vec3i, b: vec3i, frac_bits: u32) -> vec3i {
    return vec3i(sp_vec2_divide16(a.xy, b.xy, frac_bits), sp_fixed_divide16(a.z, b.z, frac_bits));
}

/// sp_fixed_divide32 on each component.
fn sp_vec2_divide32(a: vec2i, b: vec2i, frac_bits: u32) -> vec2i {
    return vec2i(sp_fixed_divide32(a.x, b.x, frac_bits), sp_fixed_divide32(a.y, b.y, frac_bits));
}

/// sp_fixed_divide32 on each component.
fn sp_vec3_divide32(a: vec3i, b: vec3i, frac_bits: u32) -> vec3i {
    return vec3i(sp_vec2_divide32(a.xy, b.xy, frac_bits), sp_fixed_divide32(a.z, b.z, frac_bits));
}

// Along each axis. They are unsigned, so that they always fit.
fn sp_impl_distances(a: vec3i, b: vec3i) -> vec3u {
    return bitcast<vec3u>(max(a, b)) - bitcast<vec3u>(min(a, b));
}

// It saturates.
fn sp_impl_advance(start: i32, size: u32, is_downward: bool) -> i32 {
    let biased = bitcast<u32>(start) ^ 0x80000000u;
    return bitcast<i32>(select(biased + min(size, ~biased), biased - min(size, biased), is_downward) ^ 0x80000000u);
}
