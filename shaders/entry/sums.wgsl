// Sums over each invocation's set of points. It takes a short set alone, and the whole workgroup takes
// each long one in turn. So every invocation must make the same calls here.

const SP_LONGEST_ALONE = 1024u;
const SP_LONGEST_SET = 524288u;
const SP_EPS = 1.1920929e-7;

// A point p counts as axes * ((p - centre) * unit - rest). The unit is a power of two, and `rest` is what
// rounding left out of the centre.
struct SpFrame { centre: vec3f, unit: f32, rest: vec3f, axes: mat3x3f }

struct SpSweep { first: u32, count: u32, weight_unit: f32, x: SpFrame, y: SpFrame }

// With x a source and y its target, these are weighted sums: of (y, 1) * transpose((x, 1)), of the squares
// of x, y and y - x, and of their largest coordinates. The last square counts the sound points.
struct SpSums { moments: mat4x4f, squares: vec4f, sizes: vec2f }

var<workgroup> sp_claimed: atomic<u32>;
var<workgroup> sp_long_sets: u32;
var<workgroup> sp_shared_sweep: SpSweep;
var<workgroup> sp_shares: array<SpSums, 64>;

// The set's turn among the long ones, and whether anything is amiss with it.
var<private> sp_turn: u32 = 64u;
var<private> sp_nan_bits: u32;

fn sp_added(a: SpSums, b: SpSums) -> SpSums {
    return SpSums(a.moments + b.moments, a.squares + b.squares, a.sizes + b.sizes);
}

fn sp_pinned(v: vec3f) -> vec3f {
    return sp_impl_vec3_or(v, sp_launch.zero);
}

fn sp_in_frame(frame: SpFrame, bits: vec3u) -> vec3f {
    return frame.axes * sp_pinned(sp_pinned(sp_pinned(bitcast<vec3f>(bits) - frame.centre) * frame.unit) - frame.rest);
}

fn sp_terms(sweep: SpSweep, at: u32) -> SpSums {
    let index = sp_member(sweep.first + at);
    let p = sp_source(index);
    let q = sp_target(index);
    let weight = sp_weight(index);
    let has_weight = (weight << 1u) != 0u;
    let is_finite = all(max(p << vec3u(1u), q << vec3u(1u)) < vec3u(0xff000000u)) && weight < 0x7f800000u;
    let is_sound = f32(index < sp_points() && (is_finite || !has_weight));
    let w = bitcast<f32>(weight) * sweep.weight_unit;
    let x = select(vec3f(), sp_in_frame(sweep.x, p), has_weight);
    let y = select(vec3f(), sp_in_frame(sweep.y, q), has_weight);
    let column = vec4f(y, 1.0) * w;
    return SpSums(
        mat4x4f(column * x.x, column * x.y, column * x.z, column),
        vec4f(vec3f(dot(x, x), dot(y, y), dot(y - x, y - x)) * w, is_sound),
        vec2f(sp_impl_vec3_largest(abs(x)), sp_impl_vec3_largest(abs(y))) * w,
    );
}

// Of every `step`th point. One running sum would lose digits, so it adds blocks of 32.
fn sp_share(sweep: SpSweep, start: u32, step: u32) -> SpSums {
    var total = SpSums();
    for (var block = start; block < sweep.count; block += 32u * step) {
        var sums = SpSums();
        for (var at = block; at < min(block + 32u * step, sweep.count); at += step) {
            sums = sp_added(sums, sp_terms(sweep, at));
        }
        total = sp_added(total, sums);
    }
    return total;
}

fn sp_all_shares() -> SpSums {
    var total = SpSums();
    for (var at = 0u; at < 64u; at += 4u) {
        total = sp_added(total, sp_added(sp_added(sp_shares[at], sp_shares[at + 1u]), sp_added(sp_shares[at + 2u], sp_shares[at + 3u])));
    }
    return total;
}

// They are zero unless the set `is_wanted`.
fn sp_sums(given: SpSweep, is_wanted: bool, lane: u32, long_sets: u32) -> SpSums {
    var sweep = given;
    sweep.count *= u32(is_wanted);
    var sums = SpSums();
    if sweep.count <= SP_LONGEST_ALONE {
        sums = sp_share(sweep, 0u, 1u);
    }
    for (var turn = 0u; turn < long_sets; turn++) {
        if turn == sp_turn {
            sp_shared_sweep = sweep;
        }
        workgroupBarrier();
        sp_shares[lane] = sp_share(sp_shared_sweep, lane, 64u);
        workgroupBarrier();
        if turn == sp_turn {
            sums = sp_all_shares();
        }
    }
    // This also catches a driver that cuts a long loop short.
    sp_nan_bits |= select(0u, 0x7fc00000u, sums.squares.w != f32(sweep.count));
    return sums;
}

fn sp_count_long_sets(lane: u32) -> u32 {
    if lane == 0u {
        atomicStore(&sp_claimed, 0u);
    }
    workgroupBarrier();
    if sets[1] > SP_LONGEST_ALONE {
        sp_turn = atomicAdd(&sp_claimed, 1u);
    }
    workgroupBarrier();
    if lane == 0u {
        sp_long_sets = atomicLoad(&sp_claimed);
    }
    return workgroupUniformLoad(&sp_long_sets);
}

// The set, about its centres and at a scale where squares fit. `weight` is their sum as it was given.
struct SpCentred { sweep: SpSweep, weight: f32 }

fn sp_centred(lane: u32, long_sets: u32) -> SpCentred {
    let is_within = sets[1] <= min(sp_members(), SP_LONGEST_SET) && sets[0] <= sp_members() - sets[1];
    sp_nan_bits = select(0x7fc00000u, 0u, is_within);
    let plain = SpFrame(vec3f(), 1.0, vec3f(), sp_impl_identity());
    var sweep = SpSweep(sets[0], sets[1] * u32(is_within), 1.0, plain, plain);
    let sums = sp_sums(sweep, true, lane, long_sets);
    let weight = sums.moments[3].w;
    let share = 1.0 / max(weight, SP_IMPL_LEAST);
    sweep.weight_unit = sp_unit(weight) / 16777216.0;
    sweep.x = SpFrame(sp_pinned(transpose(sums.moments)[3].xyz * share), sp_unit(sums.sizes.x * share), vec3f(), plain.axes);
    sweep.y = SpFrame(sp_pinned(sums.moments[3].xyz * share), sp_unit(sums.sizes.y * share), vec3f(), plain.axes);
    sp_nan_bits |= sp_impl_vec4_nan_bits(vec4f(sums.sizes, weight, 0.0));
    return SpCentred(sweep, weight);
}

// The power of two that brings a size to 2^24.
fn sp_unit(size: f32) -> f32 {
    return sp_impl_scale(sp_impl_exponents(vec3f(size))).apply;
}

// Means about the true centres, which lie at x and y. If those are far off beside the set's own spread,
// the subtraction has cost digits, and it `is_blurred`.
struct SpCovariance { h: mat3x3f, spreads: vec2f, x: vec3f, y: vec3f, is_blurred: bool }

fn sp_covariance(sums: SpSums) -> SpCovariance {
    let weight = max(sums.moments[3].w, SP_IMPL_LEAST);
    let share = sp_impl_quotient(1.0, weight);
    let m = sums.moments * share;
    let x = transpose(m)[3].xyz;
    let y = m[3].xyz;
    let offsets = vec2f(dot(x, x), dot(y, y));
    let spreads = max(sums.squares.xy * share - offsets, vec2f());
    return SpCovariance(mat3x3f(m[0].xyz - y * x.x, m[1].xyz - y * x.y, m[2].xyz - y * x.z), spreads, x, y, any(4.0 * offsets > spreads));
}

fn sp_true_centre(frame: SpFrame) -> vec3f {
    return frame.centre + frame.rest / frame.unit;
}

// Divides by two units, whose product might not fit.
fn sp_unscaled(v: vec3f, first: f32, second: f32) -> vec3f {
    return sp_pinned(v / first) / second;
}

fn sp_words(v: vec3f, last: f32) -> vec4u {
    return bitcast<vec4u>(vec4f(v, last)) | vec4u(sp_nan_bits);
}
