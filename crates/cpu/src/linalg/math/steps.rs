//! The steps that the decompositions share. `shaders/linalg.wgsl` has the same ones, as
//! `sp_impl_*`, and says why each is as it is.

use super::algebra::{Square, Vector};
use sigmapack_gpu::linalg::Precision;

use crate::lanes::{Real, each};

/// The largest root of β³ − 3β = 2r for r in [0, 1], to 7e-8: a minimax fit of 2 cos(acos(r) / 3).
const ROOT_POLYNOMIAL: [f64; 8] = [
    1.732_050_8,
    0.333_330_4,
    -0.096_159_324,
    0.048_811_782,
    -0.028_654_806,
    0.015_437_855,
    -0.005_924_092,
    0.001_107_382_1,
];

/// The power of two that brings the largest entry to [2^24, 2^25), or in `f64` to [2^53, 2^54).
#[derive(Clone, Copy)]
pub(crate) struct Scale<T> {
    pub apply: T,
    pub undo: T,
    /// The bits of NaN if the matrix is not finite, else zero: to be ORed into every result.
    pub nan_bits: T,
}

/// `u * diag(s) * vt`.
#[derive(Clone, Copy)]
pub(crate) struct Factors<T, const N: usize> {
    pub u: Square<T, N>,
    pub s: Vector<T, N>,
    pub vt: Square<T, N>,
}

#[inline(always)]
pub(crate) fn scale_of<T: Real, const N: usize>(a: Square<T, N>) -> Scale<T> {
    // A column at a time, since one long chain of maxima would hold up all that follows.
    let mut largest = largest_power(a[0]);
    for column in 1..N {
        largest = largest.max_of_sizes(largest_power(a[column]));
    }
    scale_for(largest)
}

/// The largest entry in size, rounded down to a power of two. NaN counts as infinity.
#[inline(always)]
pub(crate) fn largest_power<T: Real, const N: usize>(v: Vector<T, N>) -> T {
    let exponent_mask = T::of(f64::INFINITY);
    let mut largest = v[0].and_bits(exponent_mask);
    for i in 1..N {
        largest = largest.max_of_sizes(v[i].and_bits(exponent_mask));
    }
    largest
}

#[inline(always)]
pub(crate) fn scale_for<T: Real>(power: T) -> Scale<T> {
    let (shift, bias) = (T::PRECISION.mantissa_bits(), T::PRECISION.bias());
    let top = shift + 1;
    let largest = power.max_of_sizes(T::of_bits((top + 1) << shift));
    let finite = largest < T::of(f64::INFINITY);
    Scale {
        apply: T::of_bits((2 * bias + top) << shift).sub_bits(largest),
        undo: largest.sub_bits(T::of_bits(top << shift)),
        nan_bits: nan_bits_if(!finite),
    }
}

#[inline(always)]
pub(crate) fn nan_bits_if<T: Real>(condition: bool) -> T {
    T::choose(condition, T::of_bits(T::PRECISION.pick(0x7fc << 20, 0x7ff8 << 48)), T::of(0.0))
}

/// A symmetric matrix less its mean eigenvalue, scaled until its eigenvalues solve β³ − 3β = 2r
/// with |r| ≤ 1. `off[i]` is the entry in neither row nor column `i`.
#[derive(Clone, Copy)]
pub(crate) struct Deviation<T> {
    pub diagonal: Vector<T, 3>,
    pub off: Vector<T, 3>,
}

impl<T: Real> Deviation<T> {
    /// It is not yet scaled: the square of its size comes with it.
    #[inline(always)]
    pub fn new(diagonal: Vector<T, 3>, off: Vector<T, 3>) -> (Self, T) {
        let (gap_y, gap_z) = (diagonal[0] - diagonal[1], diagonal[0] - diagonal[2]);
        let first = (gap_y + gap_z) * T::of(1.0 / 3.0);
        let d = Vector([first, first - gap_y, first - gap_z]);
        let spread = off.dot(off).mul_add(T::of(1.0 / 3.0), T::tiny());
        (Self { diagonal: d, off }, d.dot(d).mul_add(T::of(1.0 / 6.0), spread))
    }

    /// Shifts by the eigenvalue that lies farthest from the other two, and gives r, which is negative
    /// if that is the smallest.
    #[inline(always)]
    pub fn subtract_isolated_eigenvalue(&mut self) -> T {
        let Self { diagonal: d, off: o } = *self;
        let squares = Vector(each!(i in 3 => o[i] * o[i]));
        let diagonal_terms = (d[0] * d[1]).mul_add(d[2], -d.dot(squares));
        let r = diagonal_terms.mul_add(T::of(0.5), o[0] * o[1] * o[2]);
        let size = largest_root(r.abs());
        let root = T::choose(r.is_negative(), -size, size);
        self.diagonal = Vector(each!(i in 3 => d[i] - root));
        r
    }

    /// After that shift: a multiple of the eigenvector, as the best column of the adjugate, and the axis of
    /// its largest component, which is positive.
    #[inline(always)]
    pub fn null_vector(self) -> [Vector<T, 3>; 2] {
        let Self { diagonal: d, off: o } = self;
        let minors = each!(i in 3 => d[(i + 1) % 3].mul_add(d[(i + 2) % 3], -(o[i] * o[i])));
        let mixed = each!(i in 3 => o[(i + 1) % 3].mul_add(o[(i + 2) % 3], -(d[i] * o[i])));
        let (zero, one) = (T::of(0.0), T::of(1.0));
        let (is_y, is_z) = (minors[0] < minors[1], minors[0].max(minors[1]) < minors[2]);
        let z = T::choose(is_z, one, zero);
        let y = T::choose(is_y, one - z, zero);
        let column =
            |i: usize| Vector(each!(j in 3 => if i == j { minors[i] } else { mixed[3 - i - j] }));
        [
            Vector::choose(is_z, column(2), Vector::choose(is_y, column(1), column(0))),
            Vector([one - z - y, y, z]),
        ]
    }
}

/// Estrin's scheme, which is three multiplications deep where Horner's is seven.
#[inline(always)]
fn largest_root<T: Real>(r: T) -> T {
    let c = ROOT_POLYNOMIAL;
    let pairs = each!(i in 4 => r.mul_add(T::of(c[2 * i + 1]), T::of(c[2 * i])));
    let square = r * r;
    let (low, high) = (pairs[1].mul_add(square, pairs[0]), pairs[3].mul_add(square, pairs[2]));
    let mut root = high.mul_add(square * square, low);
    if const { matches!(T::PRECISION, Precision::Double) } {
        // Two Newton steps, which can share a slope.
        let (three, twice) = (T::of(3.0), r + r);
        let inverse_slope = T::of(1.0) / (three * root).mul_add(root, -three);
        for _ in 0..2 {
            root = (-root).mul_add(root, three).mul_add(root, twice).mul_add(inverse_slope, root);
        }
    }
    root
}

/// The root of `square`, to about one rounding on any device.
#[inline(always)]
pub(crate) fn root<T: Real>(square: T) -> T {
    if T::ROUNDS_CORRECTLY {
        return square.sqrt();
    }
    let unit = square.max(T::tiny()).inverse_sqrt();
    let rough = square * unit;
    (-rough).mul_add(rough, square).mul_add(unit * T::of(0.5), rough)
}

/// `dividend / divisor`, likewise.
#[inline(always)]
pub(crate) fn quotient<T: Real>(dividend: T, divisor: T) -> T {
    if T::ROUNDS_CORRECTLY {
        return dividend / divisor;
    }
    let inverse = T::of(1.0) / divisor;
    let rough = dividend * inverse;
    (-rough).mul_add(divisor, dividend).mul_add(inverse, rough)
}

/// For the reflection between a unit vector and an axis, given the `cosine` of their angle.
#[inline(always)]
pub(crate) fn reflection_factor<T: Real>(cosine: T) -> T {
    quotient(T::of(-1.0), T::of(1.0) + cosine)
}

/// As [`complete_basis`], by the reflection that takes `pivot` to −`n`. It barely moves an axis
/// along which `n` is small, so a small column of A is not mixed with large ones.
#[inline(always)]
pub(crate) fn complete_basis_about<T: Real>(
    n: Vector<T, 3>,
    pivot: Vector<T, 3>,
    k: T,
) -> [Vector<T, 3>; 2] {
    let mirror = Vector(each!(i in 3 => n[i] + pivot[i]));
    each!(shift in 2 => {
        let axis = Vector(each!(i in 3 => pivot[(i + 2 - shift) % 3]));
        mirror.mul_add(k * n.dot(axis), axis)
    })
}

/// Two vectors that follow the unit vector `n` in a right-handed orthonormal basis. `k` is the
/// [`reflection_factor`] of the size of its first component.
#[inline(always)]
pub(crate) fn complete_basis<T: Real>(n: Vector<T, 3>, k: T) -> [Vector<T, 3>; 2] {
    let [x, y, z] = n.0;
    let one = T::of(1.0);
    let (ky, kz) = (k * y, k * z);
    let mixed = ky * z;
    [
        Vector([-y.times_sign(x), ky.mul_add(y, one), mixed]),
        Vector([-z, mixed.times_sign(x), kz.mul_add(z, one).times_sign(x)]),
    ]
}

/// For the symmetric matrix [p, m; m, q], given as `gap` = p − q and `mixed` = m: a multiple of the
/// cosine and sine that diagonalize it, larger eigenvalue first, and how far that lies above max(p, q).
#[inline(always)]
pub(crate) fn diagonalizing_turn<T: Real>(gap: T, mixed: T) -> (Vector<T, 2>, T) {
    let twice = mixed + mixed;
    let long = root(gap.mul_add(gap, twice.mul_add(twice, T::tiny()))) + gap.abs();
    let turn = Vector::choose(gap.is_negative(), Vector([twice, long]), Vector([long, twice]));
    (turn, quotient(mixed * twice, long))
}

/// Two columns, rotated in their plane by a cosine and sine.
#[inline(always)]
pub(crate) fn turn_pair<T: Real, const N: usize>(
    turn: Vector<T, 2>,
    [p, q]: [Vector<T, N>; 2],
) -> [Vector<T, N>; 2] {
    [q.mul_add(turn[1], p * turn[0]), p.mul_add(-turn[1], q * turn[0])]
}

/// The squares of the two singular values of a pair of columns, given that of the area they span.
#[inline(always)]
pub(crate) fn pair_squares<T: Real, const N: usize>(
    [p, q]: [Vector<T, N>; 2],
    area_square: T,
) -> [T; 2] {
    let (pp, qq, pq) = (p.dot(p), q.dot(q), p.dot(q));
    let half_gap = ((pp - qq) * T::of(0.5)).abs();
    let larger = pp.max(qq) + (root(half_gap.mul_add(half_gap, pq * pq)) - half_gap);
    let smaller = quotient(area_square, larger.max(T::tiny()));
    [larger, T::choose(T::of(0.0) < pq.abs(), smaller, pp.min(qq))]
}

/// The signed length of `v` along `n`, whose own length may be a few roundings from one.
#[inline(always)]
pub(crate) fn length_along<T: Real>(n: Vector<T, 3>, v: Vector<T, 3>) -> T {
    let along = n.dot(v);
    n.shortfall().mul_add(along, along)
}

/// The isolated column placed before or after its pair: a cyclic shift, which keeps handedness.
#[inline(always)]
pub(crate) fn arrange<T: Real, const N: usize>(
    isolated: Vector<T, N>,
    [p, q]: [Vector<T, N>; 2],
    last: bool,
) -> [Vector<T, N>; 3] {
    [
        Vector::choose(last, p, isolated),
        Vector::choose(last, q, p),
        Vector::choose(last, isolated, q),
    ]
}

/// [`arrange`] for the values that go with the columns.
#[inline(always)]
pub(crate) fn arrange_values<T: Real>(isolated: T, [p, q]: [T; 2], last: bool) -> Vector<T, 3> {
    Vector::choose(last, Vector([p, q, isolated]), Vector([isolated, p, q]))
}

/// Mends the order of singular values that rounding has swapped. The last keeps its sign.
#[inline(always)]
pub(crate) fn clamp_order<T: Real, const N: usize>(mut s: Vector<T, N>) -> Vector<T, N> {
    for i in 1..N - 1 {
        s.0[i] = s[i].min(s[i - 1]);
    }
    s.0[N - 1] = s[N - 1].abs().min(s[N - 2]).times_sign(s[N - 1]);
    s
}
