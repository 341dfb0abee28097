// From the sums over a set's points to its fit or its plane. The CPU's twins are generated from this too.
//
// A set is summed up to three times: as it is, to find its centre and its size; about that centre, to find its
// axes; and along those axes. Only the last keeps the twist of a thin set, and the digits of a close fit.

// A point p counts as axes * (p - centre) * unit - rest. The axes are a rotation, and the unit is a power of two.
// The rest is what rounding took from the centre. Far from the origin it can be more than a set's width.
struct SpFrame { centre: vec3f, unit: f32, axes: mat3x3f, gain: f32, rest: vec3f }

// How to sum a set. Its misfit is y.gain * y - x.gain * x, with x a source and y its target.
struct SpSweep { x: SpFrame, y: SpFrame, weight_unit: f32 }

// Weighted sums of (y, 1) * transpose((x, 1)), and of the squares of x and of y, along the first axis and
// across it. `rest` has those of the misfit's square and of the weight, and counts the points that are amiss.
struct SpSums { moments: mat4x4f, squares: vec4f, rest: vec4f }

// What the sets have in common. `eps` is that of their coordinates.
struct SpKind { is_flat: bool, scales: bool, eps: f32 }

// Means about the true centres, which lie at x and y. Each pair is of the sources and of the targets. A grain is
// the square of the rounding that coordinates have at the set's distance, and what taking off the means has lost.
struct SpMoments { h: mat3x3f, x: vec3f, y: vec3f, spreads: vec2f, widths: vec2f, grains: vec2f, misfit: f32, z: u32 }

// The rows of an SpFit and of an SpPlane. It `is_clear` if it needs no sum along the set's own axes.
struct SpFitRows { rotation: mat3x4f, rest: mat4x4f, is_clear: bool }
struct SpPlaneRows { rows: mat3x4f, is_clear: bool }

fn sp_about(x: vec3f, y: vec3f) -> SpSweep {
    return SpSweep(SpFrame(x, 1.0, sp_impl_identity(), 0.0, vec3f()), SpFrame(y, 1.0, sp_impl_identity(), 0.0, vec3f()), 1.0);
}

fn sp_moments(sums: SpSums, sweep: SpSweep, kind: SpKind) -> SpMoments {
    let share = sp_impl_quotient(1.0, max(sums.moments[3].w, SP_IMPL_LEAST));
    let m = sums.moments * share;
    let x = transpose(m)[3].xyz;
    let y = m[3].xyz;
    let squares = sums.squares * share - vec4f(x.x * x.x, dot(x.yz, x.yz), y.x * y.x, dot(y.yz, y.yz));
    let offset = y * sweep.y.gain - x * sweep.x.gain;
    // The centre moves with a point that has nearly all the weight, so that point's rounding is no noise.
    let freedom = max(1.0 - 4.0 * SP_IMPL_EPS - sums.rest.y * share * share, 0.0);
    let places = mat2x3f(sweep.x.centre * sweep.x.unit, sweep.y.centre * sweep.y.unit) * (0.5 * kind.eps);
    let lost = vec2f(dot(x, x), dot(y, y)) * (8.0 * SP_IMPL_EPS);
    let nan_bits = sp_impl_vec4_nan_bits(sums.squares) | sp_impl_vec4_nan_bits(sums.moments[3]);
    return SpMoments(
        mat3x3f(m[0].xyz - y * x.x, m[1].xyz - y * x.y, m[2].xyz - y * x.z), x, y,
        max(squares.xz + squares.yw, vec2f(0.0)), max(squares.yw, vec2f(0.0)),
        vec2f(dot(places[0], places[0]), dot(places[1], places[1])) * freedom + lost, sums.rest.x * share - dot(offset, offset),
        select(SP_IMPL_NAN_BITS, nan_bits, sums.rest.z == 0.0),
    );
}

fn sp_true_centre(frame: SpFrame, mean: vec3f) -> vec3f {
    return frame.centre + (mean + frame.rest) * frame.axes / frame.unit;
}

// From a frame with no turn, to one at the points' `mean`.
fn sp_turned(frame: SpFrame, mean: vec3f, axes: mat3x3f, gain: f32, z: u32) -> SpFrame {
    let centre = sp_impl_vec3_or(sp_true_centre(frame, mean), z);
    let rest = sp_impl_vec3_or(mean - sp_impl_vec3_or(centre - frame.centre, z) * frame.unit, z);
    return SpFrame(centre, frame.unit, axes, gain, axes * rest);
}

// Divides by two units, whose product might not fit.
fn sp_unscaled(v: vec3f, first: f32, second: f32, z: u32) -> vec3f {
    return sp_impl_vec3_or(v / first, z) / second;
}

// ---- Fits ----

// In 2D, the rotations leave z alone.
fn sp_factors(h: mat3x3f, kind: SpKind) -> SpMat3Svd {
    var svd: SpMat3Svd;
    if kind.is_flat {
        let flat = sp_mat2_svd(sp_impl_in_plane(h));
        svd = SpMat3Svd(sp_impl_about_z(flat.u), vec3f(flat.s, 0.0), sp_impl_about_z(flat.vt));
    } else {
        svd = sp_mat3_svd(h);
    }
    return svd;
}

// The gains of the sources and of the targets; the unit of their misfit, in which neither overflows; and the scale.
fn sp_gains(m: SpMoments, s: vec3f, sweep: SpSweep, kind: SpKind) -> vec4f {
    let unit = min(sweep.x.unit, sweep.y.unit);
    let gain = sp_impl_quotient(max(s.x + s.y + s.z, 0.0), max(m.spreads.x, SP_IMPL_LEAST));
    let scaled = vec4f(gain, 1.0, sweep.y.unit, gain * (sweep.x.unit / sweep.y.unit));
    return select(vec4f(unit / sweep.x.unit, unit / sweep.y.unit, unit, 1.0), scaled, kind.scales && m.grains.x < m.spreads.x);
}

// From the sums about the centres, the sweep in which the best rotation is nearly the identity.
fn sp_fit_axes(sums: SpSums, sweep: SpSweep, kind: SpKind) -> SpSweep {
    let m = sp_moments(sums, sweep, kind);
    let svd = sp_factors(m.h, kind);
    let gains = sp_gains(m, svd.s, sweep, kind);
    return SpSweep(sp_turned(sweep.x, m.x, svd.vt, gains.x, m.z), sp_turned(sweep.y, m.y, transpose(svd.u), gains.y, m.z), sweep.weight_unit);
}

fn sp_fit(sums: SpSums, sweep: SpSweep, kind: SpKind, previous: mat3x3f) -> SpFitRows {
    let m = sp_moments(sums, sweep, kind);
    let svd = sp_factors(m.h, kind);
    let sizes = sqrt(m.spreads);
    let widths = sqrt(m.widths);
    let grain = sqrt(m.grains.x) * sqrt(m.grains.y);
    let goal = sweep.y.axes * sp_impl_or_identity(previous) * transpose(sweep.x.axes);

    // The SVD gives the first axes. The twist about them comes from what lies across, however thin that is.
    var turn = svd.u * svd.vt;
    var is_clear = true;
    if !kind.is_flat {
        let scale = sp_impl_mat3_scale(m.h).apply;
        var twist = sp_impl_twist(svd.u, sp_impl_mat3_or(m.h * scale, m.z) * transpose(svd.vt));
        let firmness = sqrt(dot(twist, twist));
        let noise = 3.0 * kind.eps * (dot(sizes, widths.yx) + kind.eps * sizes.x * sizes.y);
        let is_a_line = m.widths.x <= m.grains.x || m.widths.y <= m.grains.y || firmness <= noise * scale;
        // If these are not the set's axes, its widths are too large, and only what is far from a line is clear.
        is_clear = 4.0 * (noise + dot(sqrt(m.grains), sizes.yx)) * scale < firmness;
        if is_a_line {
            twist = sp_impl_least_twist(transpose(svd.u) * goal * transpose(svd.vt));
        }
        turn = sp_impl_turn_pair(sp_impl_vec2_direction_and_length(twist).xy, svd.u) * svd.vt;
    }
    if select(svd.s.x, svd.s.x + svd.s.y, kind.is_flat) <= 8.0 * kind.eps * sizes.x * sizes.y + grain {
        turn = sp_nearest_rotation(goal, kind);
    }
    let r = sp_impl_reorthogonalized(transpose(sweep.y.axes) * turn * sweep.x.axes);

    let gains = sp_gains(m, svd.s, sweep, kind);
    let rms = sp_impl_any_root(sp_misfit(m, turn, vec2f(sweep.x.gain, sweep.y.gain), gains.xy), m.z) / gains.z;
    let source = sp_true_centre(sweep.x, m.x);
    let image = sp_true_centre(sweep.y, m.y);
    let z = m.z | sp_impl_mat3_scale(previous).nan_bits;
    return SpFitRows(
        mat3x4f(sp_row(r[0], z), sp_row(r[1], z), sp_row(r[2], z)),
        mat4x4f(
            sp_impl_vec4_or(vec4f(image - r * source * gains.w, gains.w), z),
            sp_impl_vec4_or(vec4f(sp_unscaled(svd.s, sweep.x.unit, sweep.y.unit, m.z), rms), z),
            sp_impl_vec4_or(vec4f(source, sums.moments[3].w / sweep.weight_unit), z),
            sp_row(image, z),
        ),
        is_clear,
    );
}

fn sp_nearest_rotation(m: mat3x3f, kind: SpKind) -> mat3x3f {
    var r: mat3x3f;
    if kind.is_flat {
        r = sp_impl_about_z(sp_mat2_closest_rotation(sp_impl_in_plane(m)));
    } else {
        r = sp_mat3_closest_rotation(m);
    }
    return r;
}

// The mean square that is left after the `turn`, with gains g. It starts from the one that was summed, with no turn
// and the gains f, and adds only what has changed. Taken from the values, it would lose half of its digits.
fn sp_misfit(m: SpMoments, turn: mat3x3f, f: vec2f, g: vec2f) -> f32 {
    let d = sp_impl_diagonal(turn);
    let off = sp_impl_of_parts(vec3f(0.0), sp_impl_above(turn), sp_impl_below(turn));
    let lost = vec3f(sp_lost(d.x, off[0]), sp_lost(d.y, off[1]), sp_lost(d.z, off[2]));
    let gained = dot(off[0], m.h[0]) + dot(off[1], m.h[1]) + dot(off[2], m.h[2]) - dot(lost, sp_impl_diagonal(m.h));
    let change = sp_impl_vec2_or(g - f, m.z);
    let trace = m.h[0].x + m.h[1].y + m.h[2].z;
    return m.misfit + dot(change * (g + f), m.spreads) - 2.0 * (dot(change, vec2f(g.y, f.x)) * trace + g.x * g.y * gained);
}

// One less the cosine, from the rest of its unit vector.
fn sp_lost(cosine: f32, rest: vec3f) -> f32 {
    return select(1.0 - cosine, dot(rest, rest) / (1.0 + abs(cosine)), 0.0 < cosine);
}

fn sp_row(v: vec3f, z: u32) -> vec4f {
    return vec4f(sp_impl_vec3_or(v, z), 0.0);
}

// ---- Planes, whose points are both the sources and the targets ----

fn sp_eigen(h: mat3x3f, kind: SpKind) -> SpMat3Eigen {
    var eigen: SpMat3Eigen;
    if kind.is_flat {
        let flat = sp_mat2_eigh(sp_impl_in_plane(h));
        eigen = SpMat3Eigen(vec3f(flat.w, 0.0), sp_impl_about_z(flat.v));
    } else {
        eigen = sp_mat3_eigh(h);
    }
    return eigen;
}

fn sp_plane_axes(sums: SpSums, sweep: SpSweep, kind: SpKind) -> SpSweep {
    let m = sp_moments(sums, sweep, kind);
    let frame = sp_turned(sweep.x, m.x, transpose(sp_eigen(m.h, kind).v), 0.0, m.z);
    return SpSweep(frame, frame, sweep.weight_unit);
}

// The normal is the eigenvector with the least value. It faces the `eye`, if that has a w of one.
fn sp_plane(sums: SpSums, sweep: SpSweep, kind: SpKind, eye: vec4f) -> SpPlaneRows {
    let m = sp_moments(sums, sweep, kind);
    let eigen = sp_eigen(m.h, kind);
    let w = max(eigen.w, vec3f(0.0));
    let z = select(SP_IMPL_NAN_BITS, m.z | sp_impl_vec4_nan_bits(eye), 0.0 < sums.moments[3].w);
    let normal = sp_impl_vec3_polish(eigen.v[0] * sweep.x.axes);
    let sight = sp_impl_vec3_or(eye.xyz - sweep.x.centre, m.z) - (m.x + sweep.x.rest) * sweep.x.axes / sweep.x.unit;
    let side = sp_impl_sign(dot(normal, select(SP_IMPL_GUIDE, sight, eye.w == 1.0)));
    // A line has no plane, and in 2D a point has no line.
    let has_one = m.grains.x + 16.0 * kind.eps * kind.eps * w.z < w.y;
    let rows = mat3x4f(
        sp_row(normal * side, select(SP_IMPL_NAN_BITS, z, has_one)),
        sp_row(sp_true_centre(sweep.x, m.x), z),
        sp_row(sp_unscaled(w, sweep.x.unit, sweep.x.unit, m.z), z),
    );
    return SpPlaneRows(rows, kind.eps * w.z < w.y);
}
