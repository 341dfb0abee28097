//! The twins of the determinant and of the functions of tensors. `shaders/linalg_tensors.wgsl` says why
//! each step is as it is.

use sigmapack_gpu::linalg::Side;

use super::gradients;
use super::math::algebra::{Square, Vector};
use super::math::block::Block;
use super::math::cofactors::{Cofactors, lift};
use super::math::powers::{exp, exponent_of, highest_power, least, log, times_two_to};
use super::math::steps::{Scale, largest_power, nan_bits_if, quotient, root, scale_for, scale_of};
use crate::lanes::{Lanes, Real, each};

#[derive(Clone, Copy, PartialEq)]
enum Function {
    Sqrt,
    InvSqrt,
    Log,
    Exp,
    Clamp,
}

pub(super) fn run<T: Real, const N: usize>(
    name: &str,
    block: &mut Block<'_, impl Lanes<Real = T>>,
) {
    let (stem, is_derivative) =
        name.strip_suffix("_derivative").map_or((name, false), |stem| (stem, true));
    let function = match stem {
        "det" => return det::<T, N>(block),
        "inv" => return inv::<T, N>(block),
        "log_strain" => return log_strain::<T, N>(block, false),
        "log_strain_of_displacement" => return log_strain::<T, N>(block, true),
        "sqrtm" => Function::Sqrt,
        "inv_sqrtm" => Function::InvSqrt,
        "logm" => Function::Log,
        "expm" => Function::Exp,
        "clamp" => Function::Clamp,
        _ => return gradients::run::<T, N>(name, block),
    };
    find_the_spectrum::<T, N>(block, function);
    match function {
        _ if is_derivative => derivative::<T, N>(block, function),
        Function::Clamp => clamp::<T, N>(block),
        _ => of_the_spectrum::<T, N>(block, function),
    }
}

fn det<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    /// Gives the transpose, and the power of two that the columns have lost.
    #[inline(always)]
    fn balance<T: Real, const N: usize>(a: Square<T, N>) -> (Square<T, N>, T) {
        let apply = Vector(each!(k in N => scale_for(largest_power(a[k])).apply));
        (
            a.scale_columns(apply).transpose(),
            Vector(each!(k in N => exponent_of(apply[k]))).dot(Vector([T::of(-1.0); N])),
        )
    }
    block.map(|a: Square<T, N>, work, i| {
        let (balanced, exponent) = balance(a.transpose());
        (work.nan_bits[i], work.mark[i]) = (scale_of(a).nan_bits, exponent);
        work.a.set(i, balanced);
    });
    block.map(|(), work, i| {
        let (balanced, exponent) = balance(work.a.at::<N>(i));
        let lifted = exponent_of(T::of(lift::<T>())) * T::of(N as f64);
        times_two_to(Cofactors::new(balanced).determinant, work.mark[i] + exponent - lifted)
    });
}

fn inv<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.scale::<N>();
    block.map(|(), work, i| {
        let cofactors = Cofactors::new(work.a.at::<N>(i));
        work.nan_bits[i] = work.nan_bits[i].or_bits(nan_bits_if(!cofactors.is_regular(0.0)));
        cofactors.inverse().scale(work.apply[i])
    });
}

/// Leaves the vectors as U, and the values in `s`, descending. Near a multiple of the identity, the
/// mark is positive, the shift is aside, and so are the values' offsets from it.
fn find_the_spectrum<T: Real, const N: usize>(
    block: &mut Block<'_, impl Lanes<Real = T>>,
    function: Function,
) {
    let [share, reach] = match function {
        Function::Exp => [0.0, 0.125],
        Function::Clamp => [0.0; 2],
        _ => [0.125, 0.0],
    }
    .map(T::of);
    block.map(move |given: Square<T, N>, work, i| {
        let a = given.symmetric_part();
        work.mark[i] = a[0][0].mul_add(share, reach) - a.plus_identity(-a[0][0]).largest();
        let shift = T::choose(T::of(0.0) < work.mark[i], a[0][0], T::of(0.0));
        let (rest, nan_bits) = (a.plus_identity(-shift), scale_of(given).nan_bits);
        work.set_scaled(i, Scale { nan_bits, ..scale_of(rest) }, rest.scale(scale_of(rest).apply));
        work.aside.0[1].0[0][i] = shift;
    });
    find_the_vectors::<T, N>(block);
    // The least value must be at least the floor, and this share of the largest.
    let [share, floor] = match function {
        Function::Sqrt => [T::of(-8.0 * T::PRECISION.eps()), T::of(0.0)],
        Function::InvSqrt | Function::Log => [T::of(0.0), least()],
        _ => [T::of(0.0), T::of(f64::NEG_INFINITY)],
    };
    block.each(move |work, i| {
        let offsets = work.s.at::<N>(i) * work.undo[i];
        let values = Vector(each!(k in N => offsets[k] + work.aside.0[1].0[0][i]));
        work.nan_bits[i] =
            work.nan_bits[i].or_bits(nan_bits_if(values[N - 1] < values[0].mul_add(share, floor)));
        work.aside.0[0].set(i, offsets);
        work.s.set(i, values);
    });
}

fn find_the_vectors<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.diagonalize::<N>();
    block.each(|work, i| work.set_turn(i, work.turn.at(i)));
    block.each(|work, i| work.set_u(i, 0, work.eigenvectors::<N>(i).0));
}

fn of_the_spectrum<T: Real, const N: usize>(
    block: &mut Block<'_, impl Lanes<Real = T>>,
    function: Function,
) {
    let has_shifts = block.any(|work, i| T::of(0.0) < work.mark[i]);
    for k in 0..N {
        block.work.b.0[0].0[k] = value(block, function, block.work.s.0[k]);
        if has_shifts {
            let [offsets, shift] = [block.work.aside.0[0].0[k], block.work.aside.0[1].0[0]];
            block.work.b.0[1].0[k] = slope(block, function, [block.work.s.0[k], shift, offsets]);
        }
    }
    if has_shifts {
        value(block, function, block.work.aside.0[1].0[0]);
    }
    let highest = highest_value::<T>(function);
    block.map(move |(), work, i| {
        let is_shifted = T::of(0.0) < work.mark[i];
        let rest = work.u::<N>(i).with_values(Vector::choose(
            is_shifted,
            work.b.0[1].at::<N>(i),
            work.b.0[0].at(i),
        ));
        unless_infinite(
            highest < work.s.0[0][i],
            rest.plus_identity(T::choose(is_shifted, work.factor[i], T::of(0.0))),
        )
    });
}

fn clamp<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    let [low, high] = block.options.limits.map(T::of);
    block.map(move |a: Square<T, N>, work, i| {
        let values = work.s.at::<N>(i);
        let held =
            work.u::<N>(i).with_values(Vector(each!(k in N => values[k].max(low).min(high))));
        Square::choose((values[N - 1] < low) | (high < values[0]), held, a.symmetric_part())
    });
}

fn derivative<T: Real, const N: usize>(
    block: &mut Block<'_, impl Lanes<Real = T>>,
    function: Function,
) {
    block.heed_inputs(N * N);
    block.map(|[_, d]: [Square<T, N>; 2], work, i| {
        work.b.set(i, (work.u::<N>(i).transpose() * d.symmetric_part() * work.u(i)).mirror_lower());
    });
    for (column, row) in (0..N).flat_map(|column| (column..N).map(move |row| (column, row))) {
        let planes = [block.work.s.0[column], block.work.s.0[row], block.work.b.0[column].0[row]];
        block.work.b.0[column].0[row] = slope(block, function, planes);
    }
    let highest = highest_value::<T>(function);
    block.map(move |(), work, i| {
        let change = work.u::<N>(i) * work.b.at::<N>(i).mirror_lower() * work.u(i).transpose();
        unless_infinite(highest < work.s.0[0][i], change.mirror_lower())
    });
}

fn highest_value<T: Real>(function: Function) -> T {
    if function == Function::Exp { highest_power() } else { T::of(f64::INFINITY) }
}

#[inline(always)]
fn unless_infinite<T: Real, const N: usize>(overflows: bool, result: Square<T, N>) -> Square<T, N> {
    Square::choose(overflows, Square([Vector([T::of(f64::INFINITY); N]); N]), result)
}

/// Of one plane. It is left as the factor too.
fn value<T: Real, L: Lanes<Real = T>>(
    block: &mut Block<'_, L>,
    function: Function,
    plane: L::Plane,
) -> L::Plane {
    block.work.factor = plane;
    match function {
        Function::Sqrt => block.each(|work, i| work.factor[i] = any_root(work.factor[i])),
        Function::InvSqrt => block.each(|work, i| {
            work.factor[i] = quotient(T::of(1.0), any_root(work.factor[i].max(least())))
        }),
        Function::Log => block.each(|work, i| work.factor[i] = log(work.factor[i])[0]),
        _ => block.each(|work, i| work.factor[i] = exp(work.factor[i])[0]),
    }
    block.work.factor
}

/// The function's slope between two planes of values, times a third plane.
fn slope<T: Real, L: Lanes<Real = T>>(
    block: &mut Block<'_, L>,
    function: Function,
    planes: [L::Plane; 3],
) -> L::Plane {
    /// `between` takes the higher value first.
    fn by<T: Real>(block: &mut Block<'_, impl Lanes<Real = T>>, between: impl Fn(T, T, T) -> T) {
        block.each(move |work, i| {
            let [a, b, times] = work.turn.at(i).0;
            work.factor[i] = between(a.max(b), a.min(b), times);
        });
    }
    let ([low, high], zero, one) = (block.options.limits.map(T::of), T::of(0.0), T::of(1.0));
    block.work.turn.0 = planes;
    match function {
        Function::Sqrt => by(block, move |a, b, times| {
            T::choose(zero < any_root(a), times / (any_root(a) + any_root(b)), zero)
        }),
        Function::InvSqrt => by(block, |a, b, times| {
            -(times / (any_root(a) + any_root(b))) / (any_root(a) * any_root(b)).max(least())
        }),
        Function::Log => by(block, |a, b, times| {
            let ratio = (a / b.max(least())).min(T::of(T::PRECISION.pick(1e37, 1e300)));
            times * log(ratio)[1] / b.max(least())
        }),
        Function::Exp => by(block, |a, b, times| times * (exp(b - a)[1] * exp(a)[0])),
        Function::Clamp => by(block, move |a, b, times| {
            let rise = a.max(low).min(high) - b.max(low).min(high);
            times * T::choose((b < low) | (high < a), (rise / (a - b).max(least())).min(one), one)
        }),
    }
    block.work.factor
}

/// That of a negative number is zero.
#[inline(always)]
fn any_root<T: Real>(x: T) -> T {
    if T::ROUNDS_CORRECTLY {
        return x.max(T::of(0.0)).sqrt();
    }
    let lift = T::choose(x < T::of(1e-18), T::of(4_294_967_296.0), T::of(1.0));
    root(x.max(T::of(0.0)) * (lift * lift)) * T::of_bits(254 << 23).sub_bits(lift)
}

/// A small displacement's strain waits aside, with a positive mark.
fn log_strain<T: Real, const N: usize>(
    block: &mut Block<'_, impl Lanes<Real = T>>,
    is_displacement: bool,
) {
    let (is_left, one) = (block.options.side == Side::Left, T::of(1.0));
    let [identity, reach] = if is_displacement { [one, T::of(0.0625)] } else { [T::of(0.0); 2] };
    let on_the_right = move |a: Square<T, N>| Square::choose(is_left, a.transpose(), a);
    block.map(move |g: Square<T, N>, work, i| work.mark[i] = reach - g.largest());
    if block.any(|work, i| T::of(0.0) < work.mark[i]) {
        block.map(move |g: Square<T, N>, work, i| {
            let g = on_the_right(g);
            let (sum, square) = (g.symmetric_part(), g.transpose() * g);
            let stretch =
                Square(each!(k in N => sum[k].mul_add(T::of(2.0), square[k]))).mirror_lower();
            work.set_scaled(i, scale_of(stretch), stretch.scale(scale_of(stretch).apply));
        });
        find_the_vectors::<T, N>(block);
        block.each(move |work, i| {
            let w = work.s.at::<N>(i) * work.undo[i];
            work.aside.set(
                i,
                work.u(i)
                    .with_values(Vector(each!(k in N => w[k] * T::of(0.5) * log(one + w[k])[1]))),
            );
        });
    }
    block.map(move |g, work, i| {
        let f = on_the_right(g).plus_identity(identity);
        work.set_scaled(i, scale_of(f), f.scale(scale_of(f).apply));
    });
    block.factorize::<N>();
    block.mend::<N>(true);
    block.each(|work, i| {
        let sizes = (work.s.at::<N>(i) * work.undo[i]).abs();
        work.nan_bits[i] = work.nan_bits[i].or_bits(nan_bits_if(sizes[N - 1] < least()));
        work.s.set(i, sizes);
    });
    for k in 0..N {
        block.work.s.0[k] = value(block, Function::Log, block.work.s.0[k]);
    }
    block.map(|(), work, i| {
        let large = work.factors::<N>(i).vt.transpose().with_values(work.s.at(i));
        Square::choose(T::of(0.0) < work.mark[i], work.aside.at(i), large)
    });
}
