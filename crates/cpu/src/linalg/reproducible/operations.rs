//! The reproducible method's operations, between steps that settle their inputs and their results.

use sigmapack_gpu::linalg::{Options, Precision, Signs};

use super::arithmetic::*;
use super::flow::{Flow, Scaled};
use super::steps::{Factors, diagonalize, factorize};
use crate::lanes::{Lanes, Real, each};
use crate::prefetch::Lookahead;

pub(crate) fn run<L: Lanes>(
    name: &str,
    options: &Options,
    lanes: (L, &Lookahead),
    inputs: &[L::Plane],
    outputs: &mut [L::Plane],
    scratch: &mut [L::Plane],
) {
    let run = if options.layout.size() == 2 { of_size::<_, L, 2> } else { of_size::<_, L, 3> };
    run(name, options, lanes, inputs, outputs, scratch);
}

fn of_size<T: Real, L: Lanes<Real = T>, const N: usize>(
    name: &str,
    options: &Options,
    lanes: (L, &Lookahead),
    inputs: &[L::Plane],
    outputs: &mut [L::Plane],
    scratch: &mut [L::Plane],
) {
    let one = T::of(1.0);
    if name == "eigh" {
        // The largest of −A is the smallest of A.
        let flow = Flow::new(lanes, inputs, scratch, |a: [[T; N]; N]| {
            let (symmetric, apply, undo, _) =
                prescale(each!(c in N => each!(r in N => a[c.min(r)][c.max(r)])));
            (each!(i in 3 => scaled(symmetric[i], -apply)), apply, undo, prescale(a).3)
        });
        return diagonalize::<T, L, N>(flow).finish(
            outputs,
            move |(_, _, undo, nan_bits), (w, v)| {
                (
                    each!(i in N => settle(T::of(0.0) - w[i], undo, nan_bits)),
                    corner::<T, N>(v, one, nan_bits),
                )
            },
        );
    }
    let flow = factorize::<T, L, N>(Flow::new(lanes, inputs, scratch, |a: [[T; N]; N]| {
        let (a, apply, undo, nan_bits) = prescale(a);
        (each!(i in 3 => scaled(a[i], apply)), apply, undo, nan_bits)
    }));
    let is_signed = options.signs == Signs::Signed;
    match name {
        "svd" => flow.finish(outputs, move |(_, _, undo, nan_bits), factors| {
            let (u, s, v) = with_signs::<T, N>(factors, is_signed);
            (
                corner::<T, N>(u, one, nan_bits),
                each!(i in N => settle(s[i], undo, nan_bits)),
                corner::<T, N>(transpose(v), one, nan_bits),
            )
        }),
        "pinv" => {
            // So that its product with a value can neither overflow nor be subnormal.
            let share = options.rcond.share(Precision::Single);
            let share = T::of(if share as f32 >= 1e-30 { share.min(1.0) } else { 0.0 });
            flow.finish(outputs, move |(_, apply, _, nan_bits), (u, s, v)| {
                let cutoff = mul(s[0], share).max(floor());
                let left = each!(i in 3 => scaled(u[i], T::choose(cutoff < s[i].abs(), mul(one, reciprocal(s[i])), T::of(0.0))));
                corner::<T, N>(transpose(product::<T, N>(left, transpose(v))), apply, nan_bits)
            });
        }
        _ => {
            let rough = flow.then(move |_, factors| {
                let (u, _, v) = with_signs::<T, N>(factors, is_signed);
                let r = product::<T, N>(u, transpose(v));
                each!(c in 3 => each!(row in 3 => if c.max(row) < N { r[c][row] } else { axis(c)[row] }))
            });
            if name == "closest_quat" {
                return rough
                    .then(|_, r| quaternion(r))
                    .finish(outputs, |(.., nan_bits), q| unit_quaternion(q, nan_bits));
            }
            let rotation = rough.then(|_, r| reorthogonalize::<T, N>(r));
            if name == "closest_rotation" {
                return rotation
                    .finish(outputs, move |(.., nan_bits), r| corner::<T, N>(r, one, nan_bits));
            }
            rotation.finish(outputs, move |(a, _, undo, nan_bits), r| {
                let p = product::<T, N>(transpose(r), a);
                let p = each!(i in 3 => each!(j in 3 => mul(p[i][j] + p[j][i], T::of(0.5))));
                (corner::<T, N>(r, one, nan_bits), corner::<T, N>(p, undo, nan_bits))
            });
        }
    }
}

/// The matrix with its subnormals as zero, and the power of two that would bring its largest entry
/// to [2^24, 2^25).
#[inline(always)]
fn prescale<T: Real, const N: usize>(a: [[T; N]; N]) -> Scaled<T> {
    let (zero, infinity) = (T::of(0.0), T::of(f64::INFINITY));
    let a = each!(c in 3 => each!(r in 3 => if c.max(r) < N { a[c][r] } else { zero }));
    let powers = each!(c in 3 => each!(r in 3 => a[c][r].and_bits(infinity)));
    let [x, y, z] = each!(c in 3 => powers[c][0].max(powers[c][1]).max(powers[c][2]));
    let largest = x.max(y).max(z).max(T::of_bits(25 << 23));
    (
        each!(c in 3 => each!(r in 3 => T::choose(zero < powers[c][r], a[c][r], zero))),
        T::of_bits(278 << 23).sub_bits(largest),
        largest.sub_bits(T::of_bits(24 << 23)),
        T::choose(largest < infinity, zero, T::of_bits(0x7fc0_0000)),
    )
}

/// `x` times a power of two, as a result: up to 2^-126 it is +0, and it is NaN if the matrix was.
#[inline(always)]
fn settle<T: Real>(x: T, power: T, nan_bits: T) -> T {
    let x = times(x, power);
    T::choose(T::of(f32::MIN_POSITIVE.into()).or_bits(nan_bits) < x.abs(), x, nan_bits)
}

#[inline(always)]
fn corner<T: Real, const N: usize>(m: Mat3<T>, power: T, nan_bits: T) -> [[T; N]; N] {
    each!(c in N => each!(r in N => settle(m[c][r], power, nan_bits)))
}

#[inline(always)]
fn with_signs<T: Real, const N: usize>(
    (mut u, mut s, v): Factors<T>,
    is_signed: bool,
) -> Factors<T> {
    let side = T::choose(is_signed, T::of(1.0), s[N - 1]);
    (u[N - 1], s[N - 1]) = (each!(i in 3 => toward(u[N - 1][i], side)), toward(s[N - 1], side));
    (u, s, v)
}

/// R + R (I − RᵀR) / 2.
#[inline(always)]
fn reorthogonalize<T: Real, const N: usize>(r: Mat3<T>) -> Mat3<T> {
    let defect =
        each!(i in 3 => each!(j in 3 => axis::<T>(i)[j] - dot::<T, N>(r[i.min(j)], r[i.max(j)])));
    let correction = product::<T, N>(r, defect);
    each!(i in 3 => scaled_onto(correction[i], T::of(0.5), r[i]))
}

#[inline(always)]
fn dot4<T: Real>([x, y, z, w]: [T; 4], other: [T; 4]) -> T {
    mad(w, other[3], dot::<T, 3>([x, y, z], [other[0], other[1], other[2]]))
}

/// A multiple of the quaternion of the rotation closest to `r`.
#[inline(always)]
fn quaternion<T: Real>(r: Mat3<T>) -> [T; 4] {
    let (xy, xz, yz) = (r[0][1] + r[1][0], r[0][2] + r[2][0], r[1][2] + r[2][1]);
    let (xw, yw, zw) = (r[1][2] - r[2][1], r[2][0] - r[0][2], r[0][1] - r[1][0]);
    let (below, above, gap, both) =
        (T::of(1.0) - r[2][2], T::of(1.0) + r[2][2], r[0][0] - r[1][1], r[0][0] + r[1][1]);
    let [x, y, z, w] = [
        [below + gap, xy, xz, xw],
        [xy, below - gap, yz, yw],
        [xz, yz, above - both, zw],
        [xw, yw, zw, above + both],
    ];
    let best = each!(i in 4 => {
        T::choose(r[2][2].is_negative(), T::choose(r[1][1] < r[0][0], x[i], y[i]), T::choose(both.is_negative(), z[i], w[i]))
    });
    [dot4(x, best), dot4(y, best), dot4(z, best), dot4(w, best)]
}

#[inline(always)]
fn unit_quaternion<T: Real>(q: [T; 4], nan_bits: T) -> [T; 4] {
    let unit = quick_inverse_root(dot4(q, q));
    let q @ [x, y, z, w] = each!(i in 4 => mul(q[i], unit));
    let shortfall = mul(mad(-w, w, rest::<T, 3>([x, y, z])), T::of(0.5));
    each!(i in 4 => settle(toward(mad(q[i], shortfall, q[i]), w), T::of(1.0), nan_bits))
}
