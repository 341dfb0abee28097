// ---- Eigenvalues of symmetric matrices ----

/// A = v * diag(w) * transpose(v), with w ascending and v a rotation.
struct SpMat3Eigen { w: vec3f, v: mat3x3f }

struct SpMat2Eigen { w: vec2f, v: mat2x2f }

/// The symmetric matrix with these entries. Tensors are stored in many orders, so name each.
fn sp_mat3_symmetric(xx: f32, xy: f32, xz: f32, yy: f32, yz: f32, zz: f32) -> mat3x3f {
    return mat3x3f(vec3f(xx, xy, xz), vec3f(xy, yy, yz), vec3f(xz, yz, zz));
}

/// The eigendecomposition of the symmetric matrix with a's lower triangle.
/// The vectors of distinct values get the same signs on every device.
fn sp_mat3_eigh(a: mat3x3f) -> SpMat3Eigen {
    let symmetric = mat3x3f(a[0], vec3f(a[0].y, a[1].yz), vec3f(a[0].z, a[1].z, a[2].z));
    let scale = sp_impl_mat3_scale(symmetric);
    let nan_bits = sp_impl_mat3_scale(a).nan_bits;
    // The steps put the largest first, and the largest of -A is the smallest of A.
    // The OR hides the product, which fast math would move after differences that can overflow.
    let m = sp_impl_mat3_or(symmetric * -scale.apply, nan_bits);
    let isolated = sp_impl_isolated_eigenvector(vec3f(m[0].x, m[1].y, m[2].z), vec3f(m[1].z, m[0].z, m[0].y));
    let basis = isolated.basis;
    let b = m * basis;
    let pair = sp_impl_pair_eigen(dot(basis[1], b[1]), dot(basis[2], b[2]), dot(basis[2], b[1]));
    let w = sp_impl_arrange_values(dot(basis[0], b[0]), pair.w, isolated.is_smallest);
    let ordered = vec3f(max(w.x, w.y), w.y, min(w.z, w.y));
    let v = sp_impl_arrange(sp_impl_turn_pair(pair.v[0], basis), isolated.is_smallest);
    let settled = sp_impl_scale_columns(v, sp_impl_canonical_signs(v));
    return SpMat3Eigen(sp_impl_vec3_or(-ordered * scale.undo, nan_bits), sp_impl_mat3_or(settled, nan_bits));
}

/// The eigenvalues alone, ascending. Compilers leave out the work on the vectors.
fn sp_mat3_eigvalsh(a: mat3x3f) -> vec3f {
    return sp_mat3_eigh(a).w;
}

/// The symmetric matrix with these entries.
fn sp_mat2_symmetric(xx: f32, xy: f32, yy: f32) -> mat2x2f {
    return mat2x2f(vec2f(xx, xy), vec2f(xy, yy));
}

/// The eigendecomposition of the symmetric matrix with a's lower triangle.
fn sp_mat2_eigh(a: mat2x2f) -> SpMat2Eigen {
    let symmetric = mat2x2f(a[0], vec2f(a[0].y, a[1].y));
    let scale = sp_impl_mat2_scale(symmetric);
    let nan_bits = sp_impl_mat2_scale(a).nan_bits;
    let m = sp_impl_mat2_or(symmetric * -scale.apply, nan_bits);
    let pair = sp_impl_pair_eigen(m[0].x, m[1].y, m[0].y);
    let v = pair.v * sp_impl_sign(dot(pair.v[0], SP_IMPL_GUIDE.xy));
    return SpMat2Eigen(sp_impl_vec2_or(-pair.w * scale.undo, nan_bits), sp_impl_mat2_or(v, nan_bits));
}

/// The eigenvalues alone, ascending.
fn sp_mat2_eigvalsh(a: mat2x2f) -> vec2f {
    return sp_mat2_eigh(a).w;
}

// ---- Their steps, on which every decomposition builds ----

// A rotation whose first column is the isolated vector.
struct SpImplIsolated { basis: mat3x3f, is_smallest: bool }

const SP_IMPL_THIRD: f32 = 0.33333334;

// The unit eigenvector of a symmetric matrix whose eigenvalue lies farthest from the other two.
// off[i] is the entry in neither row nor column i.
fn sp_impl_isolated_eigenvector(diagonal: vec3f, off: vec3f) -> SpImplIsolated {
    // Remove the trace by differences, so that nothing cancels, and scale what is left until its
    // eigenvalues solve x^3 - x = det.
    let gaps = sp_impl_fence(diagonal.x - diagonal.yz);
    let first = (gaps.x + gaps.y) * SP_IMPL_THIRD;
    let deviation = vec3f(first, first - gaps);
    let across = fma(off.z, off.z, fma(off.y, off.y, fma(off.x, off.x, SP_IMPL_TINY)));
    let unit = inverseSqrt(across + (first * first - deviation.y * deviation.z));
    let d = deviation * unit;
    let o = off * unit;
    // With o.x + o.x, FXC's optimizer does not converge on a matrix whose entries are one number.
    let det = d.x * (d.y * d.z - o.x * o.x) + o.y * (2.0 * o.x * o.z - d.y * o.y) - d.z * (o.z * o.z);

    // That root is at least one from the others, so the adjugate of the shifted matrix is a large
    // multiple of v v^T. Its column with the largest diagonal entry is the most accurate.
    let shifted = d - sp_impl_largest_root(abs(det)) * sp_impl_sign(det);
    let minors = shifted.yzx * shifted.zxy - o * o;
    let mixed = o.yzx * o.zxy - shifted * o;
    let pivot = SpImplPivot(minors.x < minors.y, max(minors.x, minors.y) < minors.z);
    let best = sp_impl_pick(pivot, vec3f(minors.x, mixed.zy), vec3f(mixed.z, minors.y, mixed.x), vec3f(mixed.yx, minors.z));
    let axis = sp_impl_vec3_polish(best * inverseSqrt(dot(best, best)));
    return SpImplIsolated(sp_impl_complete_basis_about(axis, pivot), bitcast<i32>(det) < 0);
}

// The largest root of x^3 - x = det, for det from 0 to 2 / sqrt(27), within 4e-8: a minimax fit.
fn sp_impl_largest_root(det: f32) -> f32 {
    let pairs = vec4f(0.4999956, 0.4942193, 1.0550809, 0.5108579) * det + vec4f(1.0, -0.37474388, -0.7537796, -1.0518953);
    let square = det * det;
    let halves = pairs.yw * square + pairs.xz;
    return sp_impl_refined_root(halves.y * (square * square) + halves.x, det);
}

// The fit has all the digits of an f32.
fn sp_impl_refined_root(x: f32, det: f32) -> f32 {
    return x;
}

// One of three axes: z, or else y, or else x.
struct SpImplPivot { is_y: bool, is_z: bool }

fn sp_impl_pick(pivot: SpImplPivot, x: vec3f, y: vec3f, z: vec3f) -> vec3f {
    return select(select(x, y, pivot.is_y), z, pivot.is_z);
}

// A rotation whose first column is the unit vector n, from the reflection that takes the pivot to -n.
// That is the axis of n's largest component, which is positive. The reflection barely moves an axis
// along which n is small, so a small column of A is not mixed with large ones, and keeps its digits.
fn sp_impl_complete_basis_about(n: vec3f, pivot: SpImplPivot) -> mat3x3f {
    let axis = sp_impl_pick(pivot, vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0));
    let turned = sp_impl_pick(pivot, n, n.yzx, n.zxy);
    let k = turned.yz * sp_impl_quotient(-1.0, 1.0 + turned.x);
    let mirror = n + axis;
    return mat3x3f(n, mirror * k.x + axis.zxy, mirror * k.y + axis.yzx);
}

// A rotation whose first column is the unit vector n. For the x axis it is the identity.
fn sp_impl_complete_basis(n: vec3f) -> mat3x3f {
    let side = sp_impl_sign(n.x);
    let k = n.yz * sp_impl_quotient(-1.0, 1.0 + abs(n.x));
    let mixed = k.x * n.z;
    return mat3x3f(
        n,
        vec3f(-n.y * side, k.x * n.y + 1.0, mixed),
        vec3f(-n.z, mixed * side, (k.y * n.z + 1.0) * side),
    );
}

// For the symmetric matrix [p, mixed; mixed, q] with gap = p - q: the cosine and sine that
// diagonalize it, larger eigenvalue first, and how far that lies above max(p, q).
// SP_IMPL_TINY makes the turn of a multiple of the identity none at all.
fn sp_impl_diagonalizing_turn(gap: f32, mixed: f32) -> vec3f {
    let twice = mixed + mixed;
    let leg = sp_impl_root(gap * gap + twice * twice + SP_IMPL_TINY) + abs(gap);
    let turn = select(vec2f(leg, twice), vec2f(twice, leg), gap < 0.0);
    return vec3f(sp_impl_vec2_polish(turn * inverseSqrt(dot(turn, turn))), sp_impl_quotient(mixed * twice, leg));
}

// The eigenvalues of [p, mixed; mixed, q], here descending, and its eigenvectors.
fn sp_impl_pair_eigen(p: f32, q: f32, mixed: f32) -> SpMat2Eigen {
    let turn = sp_impl_diagonalizing_turn(p - q, mixed);
    return SpMat2Eigen(vec2f(max(p, q) + turn.z, min(p, q) - turn.z), sp_impl_plane_rotation(turn.xy));
}

fn sp_impl_plane_rotation(turn: vec2f) -> mat2x2f {
    return mat2x2f(turn, vec2f(-turn.y, turn.x));
}

// Rotates the last two columns in their plane.
fn sp_impl_turn_pair(turn: vec2f, m: mat3x3f) -> mat3x3f {
    return mat3x3f(m[0], m[1] * turn.x + m[2] * turn.y, m[2] * turn.x - m[1] * turn.y);
}

// Moves the isolated column, the first, to the end if `last`: a cyclic shift keeps handedness.
fn sp_impl_arrange(m: mat3x3f, last: bool) -> mat3x3f {
    return mat3x3f(select(m[0], m[1], last), select(m[1], m[2], last), select(m[2], m[0], last));
}

fn sp_impl_arrange_values(isolated: f32, pair: vec2f, last: bool) -> vec3f {
    return select(vec3f(isolated, pair), vec3f(pair, isolated), last);
}

// Vectors whose sign is free point along this. Simple data gives none that lies across it.
const SP_IMPL_GUIDE: vec3f = vec3f(1.0, 0.7390851, 0.3183099);

// The sign for each column of a rotation that turns the first and the last towards the guide, and
// leaves it a rotation. The middle one belongs to any pair of equal values.
fn sp_impl_canonical_signs(v: mat3x3f) -> vec3f {
    let first = sp_impl_sign(dot(v[0], SP_IMPL_GUIDE));
    let last = sp_impl_sign(dot(v[2], SP_IMPL_GUIDE));
    return vec3f(first, first * last, last);
}
