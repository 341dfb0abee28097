//! The reproducible method's decompositions, of a scaled matrix.

use super::arithmetic::*;
use super::flow::Flow;
use crate::lanes::{Lanes, Real, each};

/// U, the signed values, and V.
pub(super) type Factors<T> = (Mat3<T>, Vec3<T>, Mat3<T>);

pub(super) fn factorize<T: Real, L: Lanes<Real = T>, const N: usize>(
    flow: Flow<'_, L, ()>,
) -> Flow<'_, L, Factors<T>> {
    if const { N == 2 } {
        return flow
            .then(|(a, ..), ()| {
                diagonalizing_turn(
                    dot::<T, 2>(a[0], a[0]) - dot::<T, 2>(a[1], a[1]),
                    dot::<T, 2>(a[0], a[1]),
                )
                .0
            })
            .then(|_, turn| polish::<T, 2>(rough_unit::<T, 2>(turn)))
            .then(|(a, ..), turn| {
                let [_, first, second] = turn_pair(turn, [a[2], a[0], a[1]]);
                let (u, largest) =
                    (about_z(direction::<T, 2>(first)), root(dot::<T, 2>(first, first)));
                (u, [largest, clamp(dot::<T, 2>(u[1], second), largest), T::of(0.0)], about_z(turn))
            });
    }
    let dot = dot::<T, 3>;
    let gram = flow.then(move |(a, ..), ()| {
        (each!(i in 3 => dot(a[i], a[i])), [dot(a[1], a[2]), dot(a[0], a[2]), dot(a[0], a[1])])
    });
    isolate(gram)
        .then(move |_, (v, b, r)| {
            (v, b, r, diagonalizing_turn(dot(b[1], b[1]) - dot(b[2], b[2]), dot(b[1], b[2])).0)
        })
        .then(|_, (v, b, r, turn)| (v, b, r, polish::<T, 2>(rough_unit::<T, 2>(turn))))
        .then(|_, (v, b, r, turn)| (arrange(turn_pair(turn, v), r), arrange(turn_pair(turn, b), r)))
        .then(move |_, (v, b)| (v, [direction::<T, 3>(b[0]), b[1], b[2]], root(dot(b[0], b[0]))))
        .then(move |_, (v, [first, second, third], largest): (_, Mat3<T>, T)| {
            let (u, stray) = (complete_basis(first), dot(first, second));
            let middle = root(mad(-stray, stray, dot(second, second)).max(T::of(0.0))).min(largest);
            (v, u, third, [[largest, middle], [dot(u[1], second), dot(u[2], second)]])
        })
        .then(|_, (v, u, third, [s, [x, y]])| {
            let [cosine, sine, _] = direction::<T, 2>([x, y, T::of(0.0)]);
            (v, u, third, [s, [cosine, sine]])
        })
        .then(move |_, (v, u, third, [[largest, middle], [cosine, sine]])| {
            let u = turn_pair([cosine, sine, T::of(0.0)], u);
            let along = dot(u[2], third);
            (
                u,
                [
                    largest,
                    middle,
                    clamp(mad(mul(rest::<T, 3>(u[2]), T::of(0.5)), along, along), middle),
                ],
                v,
            )
        })
}

/// Of a symmetric matrix: the eigenvalues, descending, and their vectors.
pub(super) fn diagonalize<T: Real, L: Lanes<Real = T>, const N: usize>(
    flow: Flow<'_, L, ()>,
) -> Flow<'_, L, (Vec3<T>, Mat3<T>)> {
    if const { N == 2 } {
        return flow.then(|(a, ..), ()| pair_eigen(a[0][0], a[1][1], a[0][1])).then(
            |_, (turn, [p, q])| {
                ([p, q, T::of(0.0)], about_z(polish::<T, 2>(rough_unit::<T, 2>(turn))))
            },
        );
    }
    let dot = dot::<T, 3>;
    isolate(flow.then(|(a, ..), ()| (each!(i in 3 => a[i][i]), [a[1][2], a[0][2], a[0][1]])))
        .then(move |_, (v, b, r)| {
            (v, r, dot(v[0], b[0]), pair_eigen(dot(v[1], b[1]), dot(v[2], b[2]), dot(v[2], b[1])))
        })
        .then(|_, (v, r, isolated, (turn, [p, q]))| {
            let w = choose(r.is_negative(), [p, q, isolated], [isolated, p, q]);
            let v = arrange(turn_pair(polish::<T, 2>(rough_unit::<T, 2>(turn)), v), r);
            ([w[0].max(w[1]), w[1], w[2].min(w[1])], v)
        })
}

/// From a symmetric matrix's diagonal and the rest: a rotation V whose first column is its isolated
/// eigenvector; A V; and a number that is negative if that eigenvalue is the smallest.
fn isolate<T: Real, L: Lanes<Real = T>>(
    flow: Flow<'_, L, (Vec3<T>, Vec3<T>)>,
) -> Flow<'_, L, (Mat3<T>, Mat3<T>, T)> {
    let dot = dot::<T, 3>;
    flow.then(move |_, (diagonal, off)| {
        let (gap_y, gap_z) = (diagonal[0] - diagonal[1], diagonal[0] - diagonal[2]);
        let first = mul(gap_y + gap_z, T::of(1.0 / 3.0));
        let d = [first, first - gap_y, first - gap_z];
        (d, off, mad(dot(d, d), T::of(1.0 / 6.0), mad(dot(off, off), T::of(1.0 / 3.0), floor())))
    })
    .then(|_, (d, off, spread)| {
        let unit = root_step(spread, quick_inverse_root(spread));
        (scaled(d, unit), scaled(off, unit))
    })
    .then(move |_, (d, o)| {
        let terms = mad(mul(d[0], d[1]), d[2], -dot(d, each!(i in 3 => mul(o[i], o[i]))));
        let r = mad(terms, T::of(0.5), mul(mul(o[0], o[1]), o[2]));
        let root = toward(largest_root(r.abs()), r);
        (each!(i in 3 => d[i] - root), o, r)
    })
    .then(move |_, (d, o, r)| {
        let minors = each!(i in 3 => mul(d[(i + 1) % 3], d[(i + 2) % 3]) - mul(o[i], o[i]));
        let mixed = each!(i in 3 => mul(o[(i + 1) % 3], o[(i + 2) % 3]) - mul(d[i], o[i]));
        let x_or_y = choose(minors[0] < minors[1], axis(1), axis(0));
        let pivot = choose(minors[0].max(minors[1]) < minors[2], axis(2), x_or_y);
        let adjugate =
            each!(i in 3 => each!(j in 3 => if i == j { minors[i] } else { mixed[3 - i - j] }));
        (each!(i in 3 => dot(adjugate[i], pivot)), pivot, r)
    })
    .then(|_, (column, pivot, r)| (polish::<T, 3>(rough_unit::<T, 3>(column)), pivot, r))
    .then(|_, (n, pivot, r)| {
        (n, pivot, r, quotient(T::of(-1.0), T::of(1.0) + n[0].max(n[1]).max(n[2])))
    })
    .then(move |(a, ..), (n, pivot, r, k)| {
        let mirror = each!(i in 3 => n[i] + pivot[i]);
        let [next, last] = each!(shift in 2 => {
            let axis = each!(i in 3 => pivot[(i + 2 - shift) % 3]);
            scaled_onto(mirror, mul(k, dot(n, axis)), axis)
        });
        ([n, next, last], product::<T, 3>(a, [n, next, last]), r)
    })
}

/// The largest root of β³ − 3β = 2r for r in [0, 1].
#[inline(always)]
fn largest_root<T: Real>(r: T) -> T {
    const C: [f64; 8] = [
        1.732_050_8,
        0.333_330_4,
        -0.096_159_324,
        0.048_811_782,
        -0.028_654_806,
        0.015_437_855,
        -0.005_924_092,
        0.001_107_382_1,
    ];
    let (pairs, square) =
        (each!(i in 4 => mad(r, T::of(C[2 * i + 1]), T::of(C[2 * i]))), mul(r, r));
    mad(mad(pairs[3], square, pairs[2]), mul(square, square), mad(pairs[1], square, pairs[0]))
}

/// For [p, m; m, q], given as `gap` = p − q and `mixed` = m: a multiple of the cosine and sine that
/// diagonalize it, and how far its larger eigenvalue lies above max(p, q).
#[inline(always)]
fn diagonalizing_turn<T: Real>(gap: T, mixed: T) -> (Vec3<T>, T) {
    let (twice, zero) = (mixed + mixed, T::of(0.0));
    let leg = root(mad(gap, gap, mad(twice, twice, floor()))) + gap.abs();
    (
        choose(gap.is_negative(), [twice, leg, zero], [leg, twice, zero]),
        quotient(mul(mixed, twice), leg),
    )
}

#[inline(always)]
fn pair_eigen<T: Real>(p: T, q: T, mixed: T) -> (Vec3<T>, [T; 2]) {
    let (turn, shift) = diagonalizing_turn(p - q, mixed);
    (turn, [p.max(q) + shift, p.min(q) - shift])
}

/// Turns the last two columns in their plane.
#[inline(always)]
fn turn_pair<T: Real>([cosine, sine, _]: Vec3<T>, [first, p, q]: Mat3<T>) -> Mat3<T> {
    [first, scaled_onto(q, sine, scaled(p, cosine)), scaled_onto(p, -sine, scaled(q, cosine))]
}

/// Moves the first column to the end if `r` is negative.
#[inline(always)]
fn arrange<T: Real>(m: Mat3<T>, r: T) -> Mat3<T> {
    each!(i in 3 => choose(r.is_negative(), m[(i + 1) % 3], m[i]))
}

#[inline(always)]
fn complete_basis<T: Real>(n @ [x, y, z]: Vec3<T>) -> Mat3<T> {
    let (k, one) = (quotient(T::of(-1.0), T::of(1.0) + x.abs()), T::of(1.0));
    let (ky, kz) = (mul(k, y), mul(k, z));
    let mixed = mul(ky, z);
    [n, [-toward(y, x), mad(ky, y, one), mixed], [-z, toward(mixed, x), toward(mad(kz, z, one), x)]]
}

#[inline(always)]
fn about_z<T: Real>([cosine, sine, _]: Vec3<T>) -> Mat3<T> {
    [[cosine, sine, T::of(0.0)], [-sine, cosine, T::of(0.0)], axis(2)]
}

#[inline(always)]
fn clamp<T: Real>(x: T, size: T) -> T {
    toward(x.abs().min(size), x)
}
