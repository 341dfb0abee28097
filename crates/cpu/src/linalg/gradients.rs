//! The twins of the factors' derivatives. `shaders/linalg_gradients.wgsl` has the same steps.
//!
//! Each has a stage that turns into the frame of the factors, and one that turns back.

use sigmapack_gpu::linalg::{Rcond, Signs};

use super::math::algebra::{Square, Vector};
use super::math::block::Block;
use super::math::steps::Factors;
use crate::lanes::{Lanes, Real, each};

type Svd<T, const N: usize> = (Square<T, N>, Vector<T, N>, Square<T, N>);
type Eigen<T, const N: usize> = (Vector<T, N>, Square<T, N>);

pub(super) fn run<T: Real, const N: usize>(
    name: &str,
    block: &mut Block<'_, impl Lanes<Real = T>>,
) {
    if name.starts_with("polar") {
        block.scale::<N>();
        block.factorize::<N>();
        block.mend::<N>(true);
        let signs: Signs = block.options.signs;
        block.each(move |work, i| {
            let factors = work.factors::<N>(i);
            work.set_u(i, 0, factors.left(signs).0);
            work.s.set(i, factors.values(signs) * work.undo[i]);
        });
    } else {
        block.each(|work, i| work.nan_bits[i] = T::of(0.0));
    }
    block.heed_inputs(0);
    match name {
        "polar_derivative" => polar_derivative::<T, N>(block),
        "polar_gradient" => polar_gradient::<T, N>(block),
        "svd_derivative" => svd_derivative::<T, N>(block),
        "svd_gradient" => svd_gradient::<T, N>(block),
        "eigh_derivative" => eigh_derivative::<T, N>(block),
        "eigh_gradient" => eigh_gradient::<T, N>(block),
        _ => unreachable!("{name} is in the manifest, so it must have a twin"),
    }
}

fn polar_derivative<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|[_, d]: [Square<T, N>; 2], work, i| work.b.set(i, into_frame(work.factors(i), d)));
    block.map(|(), work, i| {
        let (Factors { u, s, vt }, m) = (work.factors::<N>(i), work.b.at::<N>(i));
        u * of_pairs(Vector([T::of(0.0); N]), |a, b| {
            (T::of(0.0), (m[b][a] - m[a][b]) * over_sum(s, a, b))
        }) * vt
    });
    block.map(|(), work, i| {
        let (Factors { s, vt, .. }, m, half) =
            (work.factors::<N>(i), work.b.at::<N>(i), T::of(0.5));
        let core = of_pairs(diagonal(m), |a, b| {
            ((m[b][a] + m[a][b] - (m[b][a] - m[a][b]) * gap_share(s, a, b)) * half, T::of(0.0))
        });
        (vt.transpose() * core * vt).mirror_lower()
    });
}

fn polar_gradient<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|[_, by_r]: [Square<T, N>; 2], work, i| {
        work.b.set(i, into_frame(work.factors(i), by_r))
    });
    block.map(|[.., by_p]: [Square<T, N>; 3], work, i| {
        let (Factors { s, vt, .. }, m) = (work.factors::<N>(i), work.b.at::<N>(i));
        let g = vt * by_p.symmetric_part() * vt.transpose();
        work.v.set(
            i,
            of_pairs(diagonal(g), |a, b| {
                (g[a][b], (m[b][a] - m[a][b]) * over_sum(s, a, b) - g[a][b] * gap_share(s, a, b))
            }),
        );
    });
    block.map(|(), work, i| work.u::<N>(i) * work.v.at(i) * work.factors(i).vt);
}

fn svd_derivative<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|((u, s, vt), d): (Svd<T, N>, _), work, i| {
        work.b.set(i, into_frame(Factors { u, s, vt }, d))
    });
    block.map(|(u, s, vt): Svd<T, N>, work, i| {
        let (m, zero, half) = (work.b.at::<N>(i), T::of(0.0), T::of(0.5));
        let spin = |side: f64| {
            of_pairs(Vector([zero; N]), |a, b| {
                (
                    zero,
                    ((m[b][a] - m[a][b]) * over_sum(s, a, b)
                        + (m[b][a] + m[a][b]) * over_gap(s, a, b) * T::of(side))
                        * half,
                )
            })
        };
        (u * spin(1.0), diagonal(m), spin(-1.0) * vt)
    });
}

fn svd_gradient<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|[(u, s, vt), (by_u, by_s, by_vt)]: [Svd<T, N>; 2], work, i| {
        let (x, y, half) = (u.transpose() * by_u, vt * by_vt.transpose(), T::of(0.5));
        let sizes = Vector(each!(k in N => largest(by_u[k]) + largest(by_vt.transpose()[k])));
        let core = of_pairs(by_s, |a, b| {
            let (left, right) = (x[b][a] - x[a][b], y[b][a] - y[a][b]);
            (
                above_noise(left + right, sizes[a] + sizes[b]) * half * over_gap(s, a, b),
                (left - right) * half * over_sum(s, a, b),
            )
        });
        work.b.set(i, core);
    });
    block.map(|(u, _, vt): Svd<T, N>, work, i| u * work.b.at(i) * vt);
}

fn eigh_derivative<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|((w, v), d): (Eigen<T, N>, Square<T, N>), _, _| {
        let m = v.transpose() * d.symmetric_part() * v;
        (
            diagonal(m),
            v * of_pairs(Vector([T::of(0.0); N]), |a, b| (T::of(0.0), m[a][b] * over_gap(w, a, b))),
        )
    });
}

fn eigh_gradient<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|[(w, v), (by_w, by_v)]: [Eigen<T, N>; 2], _, _| {
        let y = v.transpose() * by_v;
        let core = of_pairs(by_w, |a, b| {
            (
                above_noise(y[b][a] - y[a][b], largest(by_v[a]) + largest(by_v[b]))
                    * T::of(0.5)
                    * over_gap(w, a, b),
                T::of(0.0),
            )
        });
        (v * core * v.transpose()).mirror_lower()
    });
}

#[inline(always)]
fn into_frame<T: Real, const N: usize>(
    Factors { u, vt, .. }: Factors<T, N>,
    d: Square<T, N>,
) -> Square<T, N> {
    u.transpose() * d * vt.transpose()
}

/// `parts` gives the symmetric and the skew part of the entry in a row, and in a column after it.
#[inline(always)]
fn of_pairs<T: Real, const N: usize>(
    diagonal: Vector<T, N>,
    parts: impl Fn(usize, usize) -> (T, T),
) -> Square<T, N> {
    let mut all = Square([diagonal; N]);
    for pair in 0..2 * N - 3 {
        let (row, column) = (pair / 2, 1 + pair.min(1));
        let (symmetric, skew) = parts(row, column);
        (all.0[column].0[row], all.0[row].0[column]) = (symmetric + skew, symmetric - skew);
    }
    all
}

#[inline(always)]
fn diagonal<T: Real, const N: usize>(m: Square<T, N>) -> Vector<T, N> {
    Vector(each!(k in N => m[k][k]))
}

#[inline(always)]
fn largest<T: Real, const N: usize>(v: Vector<T, N>) -> T {
    v[0].abs().max(v[1].abs()).max(v[N - 1].abs())
}

#[inline(always)]
fn above_noise<T: Real>(term: T, size: T) -> T {
    T::choose(size * T::of(8.0 * T::PRECISION.eps()) < term.abs(), term, T::of(0.0))
}

/// One over the difference of two values, or zero for a tie.
#[inline(always)]
fn over_gap<T: Real, const N: usize>(s: Vector<T, N>, first: usize, second: usize) -> T {
    invert_above(s[second] - s[first], largest(s) * T::of(16.0 * T::PRECISION.eps()))
}

#[inline(always)]
fn over_sum<T: Real, const N: usize>(s: Vector<T, N>, first: usize, second: usize) -> T {
    invert_above(s[second] + s[first], largest(s) * T::of(Rcond::Auto.share(T::PRECISION)))
}

#[inline(always)]
fn gap_share<T: Real, const N: usize>(s: Vector<T, N>, first: usize, second: usize) -> T {
    (s[second] - s[first]) * over_sum(s, first, second)
}

#[inline(always)]
fn invert_above<T: Real>(value: T, cutoff: T) -> T {
    T::choose(
        cutoff.max(T::of(T::PRECISION.pick(1e-37, 1e-306))) < value.abs(),
        T::of(1.0) / value,
        T::of(0.0),
    )
}
