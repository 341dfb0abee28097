// ---- The Jacobi method ----

/// The signed SVD by the Jacobi method of McAdams et al. (2011); 6 sweeps converge. It is slower
/// and less accurate than sp_mat3_svd. If `opaque_zero` is a zero that the compiler cannot see, it
/// equals the CPU twin that fuses fma as the device does, but for the signs of zeros.
fn sp_mat3_svd_jacobi(a: mat3x3f, sweeps: u32, opaque_zero: u32) -> SpMat3Svd {
    let z = opaque_zero;
    let scale = sp_impl_mat3_scale(a);
    let m = mat3x3f(
        sp_impl_pinned_scale(a[0], scale.apply, z),
        sp_impl_pinned_scale(a[1], scale.apply, z),
        sp_impl_pinned_scale(a[2], scale.apply, z),
    );
    var state = SpImplSweep(
        vec3f(sp_impl_pinned_dot(m[0], m[0], z), sp_impl_pinned_dot(m[1], m[1], z), sp_impl_pinned_dot(m[2], m[2], z)),
        vec3f(sp_impl_pinned_dot(m[1], m[2], z), sp_impl_pinned_dot(m[2], m[0], z), sp_impl_pinned_dot(m[0], m[1], z)),
        vec4f(0.0, 0.0, 0.0, 1.0),
    );
    for (var sweep = 0u; sweep < sweeps; sweep++) {
        state = sp_impl_conjugate(sp_impl_conjugate(sp_impl_conjugate(state, z), z), z);
    }
    let v = sp_impl_rotation_of(state.q, z);
    let rows = transpose(m);
    var x = SpImplColumn(sp_impl_pinned_apply(rows, v[0], z), v[0]);
    var y = SpImplColumn(sp_impl_pinned_apply(rows, v[1], z), v[1]);
    var w = SpImplColumn(sp_impl_pinned_apply(rows, v[2], z), v[2]);
    sp_impl_sort_pair(&x, &y, z);
    sp_impl_sort_pair(&x, &w, z);
    sp_impl_sort_pair(&y, &w, z);

    // Now each pair is a row of B, on its way to R, and the column of U that goes with it.
    let b = transpose(mat3x3f(x.b, y.b, w.b));
    let vt = transpose(mat3x3f(x.basis, y.basis, w.basis));
    x = SpImplColumn(b[0], vec3f(1.0, 0.0, 0.0));
    y = SpImplColumn(b[1], vec3f(0.0, 1.0, 0.0));
    w = SpImplColumn(b[2], vec3f(0.0, 0.0, 1.0));
    sp_impl_eliminate(&x, &y, x.b.x, y.b.x, z);
    sp_impl_eliminate(&x, &w, x.b.x, w.b.x, z);
    sp_impl_eliminate(&y, &w, y.b.y, w.b.y, z);
    let s = sp_impl_clamp_order(vec3f(abs(x.b.x), abs(y.b.y), w.b.z));
    return sp_impl_mat3_unscale(SpMat3Svd(mat3x3f(x.basis, y.basis, w.basis), s, vt), scale);
}

// ---- Its steps ----
//
// Compilers may reorder float arithmetic, and all do. Each result here is pinned: it passes
// through an integer sum with the opaque zero z, which no float rewrite can see across.

fn sp_impl_pin(x: f32, z: u32) -> f32 {
    return bitcast<f32>(bitcast<u32>(x) + z);
}

fn sp_impl_pinned_scale(v: vec3f, factor: f32, z: u32) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(v * factor) + z);
}

// a b + c d, with the second product rounded first.
fn sp_impl_pinned_products(a: f32, b: f32, c: f32, d: f32, z: u32) -> f32 {
    return sp_impl_pin(fma(a, b, sp_impl_pin(c * d, z)), z);
}

fn sp_impl_pinned_dot(a: vec3f, b: vec3f, z: u32) -> f32 {
    return sp_impl_pin(fma(a.z, b.z, sp_impl_pinned_products(a.y, b.y, a.x, b.x, z)), z);
}

fn sp_impl_pinned_apply(rows: mat3x3f, v: vec3f, z: u32) -> vec3f {
    return vec3f(sp_impl_pinned_dot(rows[0], v, z), sp_impl_pinned_dot(rows[1], v, z), sp_impl_pinned_dot(rows[2], v, z));
}

fn sp_impl_pinned_turn(turn: vec2f, p: f32, q: f32, z: u32) -> vec2f {
    return vec2f(sp_impl_pinned_products(turn.x, p, turn.y, q, z), sp_impl_pinned_products(turn.x, q, -turn.y, p, z));
}

// Three Newton steps from a guess made of the bit pattern.
fn sp_impl_pinned_inverse_sqrt(square: f32, z: u32) -> f32 {
    let x = max(square, SP_IMPL_TINY);
    let halved = sp_impl_pin(x * 0.5, z);
    let guess = bitcast<f32>(0x5f375a82u - (bitcast<u32>(x) >> 1u));
    return sp_impl_newton_step(halved, sp_impl_newton_step(halved, sp_impl_newton_step(halved, guess, z), z), z);
}

fn sp_impl_newton_step(halved: f32, y: f32, z: u32) -> f32 {
    let defect = sp_impl_pin(fma(-sp_impl_pin(halved * y, z), y, 0.5), z);
    return sp_impl_pin(fma(y, defect, sp_impl_pin(y, z)), z);
}

// A symmetric matrix on its way to diagonal, and the rotation so far.
struct SpImplSweep { diagonal: vec3f, off: vec3f, q: vec4f }

// Shrinks the entry between x and y, then renames the axes so that the next pair is up.
fn sp_impl_conjugate(state: SpImplSweep, z: u32) -> SpImplSweep {
    let d = state.diagonal;
    let o = state.off;
    let h = sp_impl_half_angle(sp_impl_pin(d.x - d.y, z), o.z, z);
    let whole = vec2f(sp_impl_pinned_products(h.x, h.x, -h.y, h.y, z), sp_impl_pin(2.0 * h.x * h.y, z));
    let row_x = sp_impl_pinned_turn(whole, d.x, o.z, z);
    let row_y = sp_impl_pinned_turn(whole, o.z, d.y, z);
    let column_x = sp_impl_pinned_turn(whole, row_x.x, row_y.x, z);
    let column_y = sp_impl_pinned_turn(whole, row_x.y, row_y.y, z);
    let rest = sp_impl_pinned_turn(whole, o.y, o.x, z);
    let xy = sp_impl_pinned_turn(h, state.q.x, state.q.y, z);
    let zw = sp_impl_pinned_turn(h, state.q.z, state.q.w, z);
    return SpImplSweep(vec3f(column_y.y, d.z, column_x.x), vec3f(rest.x, column_y.x, rest.y), vec4f(xy.y, zw.x, xy.x, zw.y));
}

// The approximate Givens quaternion. Past a ratio of 3 + sqrt(8) a fixed pi / 8 does better.
// A turn below 2^-30 is not made, which keeps converged entries out of the subnormal range.
fn sp_impl_half_angle(gap: f32, mixed: f32, z: u32) -> vec2f {
    let c = sp_impl_pin(gap + gap, z);
    let cc = sp_impl_pin(c * c, z);
    let ss = sp_impl_pin(mixed * mixed, z);
    let unit = sp_impl_pinned_inverse_sqrt(sp_impl_pin(cc + ss, z), z);
    let exact = sp_impl_pinned_scale(vec3f(c, mixed, 0.0), unit, z).xy;
    let turn = select(vec2f(0.9238795, 0.38268343), exact, sp_impl_pin(ss * 5.828427, z) < cc);
    return select(vec2f(1.0, 0.0), turn, max(cc * 8.6736174e-19, SP_IMPL_TINY) < ss);
}

// The matrix of a quaternion, which is normalized on the way.
fn sp_impl_rotation_of(raw: vec4f, z: u32) -> mat3x3f {
    let square = sp_impl_pin(fma(raw.w, raw.w, sp_impl_pinned_dot(raw.xyz, raw.xyz, z)), z);
    let unit = sp_impl_pinned_inverse_sqrt(square, z);
    let q = sp_impl_pinned_scale(raw.xyz, unit, z);
    let w = sp_impl_pin(raw.w * unit, z);
    let about_x = sp_impl_rotation_entries(q.xyz, w, z);
    let about_y = sp_impl_rotation_entries(q.yzx, w, z);
    let about_z = sp_impl_rotation_entries(q.zxy, w, z);
    return mat3x3f(
        vec3f(about_x.x, about_x.y, about_z.z),
        vec3f(about_x.z, about_y.x, about_y.y),
        vec3f(about_z.y, about_y.z, about_z.x),
    );
}

// The entries xx, yx and xy.
fn sp_impl_rotation_entries(q: vec3f, w: f32, z: u32) -> vec3f {
    let twice = sp_impl_pinned_scale(q, 2.0, z);
    let along = sp_impl_pinned_products(w, w, q.x, q.x, z);
    let across = sp_impl_pinned_products(q.y, q.y, q.z, q.z, z);
    return vec3f(
        sp_impl_pin(along - across, z),
        sp_impl_pinned_products(twice.x, q.y, twice.z, w, z),
        sp_impl_pinned_products(twice.x, q.y, -twice.z, w, z),
    );
}

// A column or row of B = A V, with the column of V or U that must move with it.
struct SpImplColumn { b: vec3f, basis: vec3f }

// Puts the longer column first. Negating the other keeps V a rotation.
fn sp_impl_sort_pair(p: ptr<function, SpImplColumn>, q: ptr<function, SpImplColumn>, z: u32) {
    let first = *p;
    let second = *q;
    let swap = sp_impl_pinned_dot(first.b, first.b, z) < sp_impl_pinned_dot(second.b, second.b, z);
    *p = SpImplColumn(select(first.b, second.b, swap), select(first.basis, second.basis, swap));
    *q = SpImplColumn(select(second.b, -first.b, swap), select(second.basis, -first.basis, swap));
}

// One Givens rotation of two rows that zeroes `below`.
fn sp_impl_eliminate(p: ptr<function, SpImplColumn>, q: ptr<function, SpImplColumn>, pivot: f32, below: f32, z: u32) {
    let square = sp_impl_pinned_products(pivot, pivot, below, below, z);
    let unit = sp_impl_pinned_scale(vec3f(pivot, below, 0.0), sp_impl_pinned_inverse_sqrt(square, z), z).xy;
    let turn = select(vec2f(1.0, 0.0), unit, SP_IMPL_TINY < square);
    let b = sp_impl_pinned_turn_vectors(turn, (*p).b, (*q).b, z);
    let basis = sp_impl_pinned_turn_vectors(turn, (*p).basis, (*q).basis, z);
    *p = SpImplColumn(b.x, basis.x);
    *q = SpImplColumn(b.y, basis.y);
}

// Godot has no matrix of this shape.
struct SpImplTwo { x: vec3f, y: vec3f }

fn sp_impl_pinned_turn_vectors(turn: vec2f, p: vec3f, q: vec3f, z: u32) -> SpImplTwo {
    let x = sp_impl_pinned_turn(turn, p.x, q.x, z);
    let y = sp_impl_pinned_turn(turn, p.y, q.y, z);
    let w = sp_impl_pinned_turn(turn, p.z, q.z, z);
    return SpImplTwo(vec3f(x.x, y.x, w.x), vec3f(x.y, y.y, w.y));
}
