//! Each matrix operation's twin: a first stage that scales, a method, and a last stage that gives the
//! outputs in order. Those of an item that is not finite are made NaN afterwards.

use sigmapack_gpu::linalg::{Fma, Method, Precision, Rcond, Signs};

use super::decompose::decompose;
use super::math::algebra::{Square, Vector};
use super::math::block::Block;
use super::math::cofactors::Cofactors;
use super::math::jacobi::Jacobi;
use super::math::quaternion::{quaternion_of, rotation_of};
use super::math::steps::{Scale, scale_of};
use super::tensors;
use crate::lanes::{Item, Lanes, Real, each};

/// For matrices of `N` columns.
#[inline(always)]
pub(super) fn run<T: Real, const N: usize>(
    name: &str,
    block: &mut Block<'_, impl Lanes<Real = T>>,
) {
    match name {
        "svd" => svd::<T, _, N>(block),
        "singular_values" => singular_values::<T, N>(block),
        "polar" => polar::<T, N>(block),
        "closest_rotation" => closest_rotation::<T, N>(block),
        "closest_quat" => closest_quat::<T, N>(block),
        "closest_rotation_near" | "closest_quat_near" => {
            closest_near::<T, N>(block, name == "closest_quat_near")
        }
        "eigh" => eigh::<T, N>(block),
        "eigvalsh" => eigvalsh::<T, N>(block),
        "pinv" => pinv::<T, N>(block),
        "decompose" if const { N == 3 } => decompose(block),
        "rotation_derivative" => rotation_derivative::<T, N>(block),
        _ => tensors::run::<T, N>(name, block),
    }
}

/// It leaves its outputs in the work.
#[inline(always)]
fn svd<T: Real, L: Lanes<Real = T>, const N: usize>(block: &mut Block<'_, L>) {
    block.scale::<N>();
    if const { N == 3 && matches!(T::PRECISION, Precision::Single) && !L::IS_ONE }
        && !crate::IS_FOR_NPM
        && block.options.method == Method::Jacobi
    {
        if block.options.fma == Fma::Fused {
            Jacobi::<true>::factorize(block)
        } else {
            Jacobi::<false>::factorize(block)
        }
    } else {
        block.factorize::<N>();
        block.mend::<N>(true);
    }
    if block.options.signs != Signs::Signed {
        block.each(|work, i| work.set_factors(i, work.factors::<N>(i).non_negative()));
    }
    block.each(|work, i| (work.s.at::<N>(i) * work.undo[i]).store(&mut work.factors[N * N..], i));
}

#[inline(always)]
fn singular_values<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    let signs = block.options.signs;
    block.scale::<N>();
    block.find_values::<N>();
    block.mend::<N>(false);
    block.map(move |(), work, i| work.factors::<N>(i).values(signs) * work.undo[i]);
}

#[inline(always)]
fn closest_rotation<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.scale::<N>();
    block.find_rotation::<N>(false);
    give_rotation::<T, N>(block);
}

#[inline(always)]
fn give_rotation<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|(), work, i| work.rotation::<N>(i));
}

#[inline(always)]
fn closest_quat<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.scale::<N>();
    block.find_rotation::<N>(false);
    give_quat::<T, N>(block);
}

#[inline(always)]
fn give_quat<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.each(|work, i| work.b.set(i, work.rotation::<N>(i)));
    block.map(|(), work, i| quaternion_of(work.b.at::<N>(i).resized()));
}

/// The previous rotation waits aside. It also stands in for a matrix of zeros.
fn closest_near<T: Real, const N: usize>(
    block: &mut Block<'_, impl Lanes<Real = T>>,
    is_quat: bool,
) {
    if is_quat {
        block.map(|(_, q): (Square<T, N>, _), work, i| work.aside.set(i, rotation_of(q)));
    } else {
        block.map(|[_, previous]: [Square<T, N>; 2], work, i| {
            work.aside.set(i, previous.or_identity())
        });
    }
    block.map(|a: Square<T, N>, work, i| {
        let given = Square::choose(T::of(0.0) < a.largest(), a, work.aside.at(i));
        let scale = Scale { nan_bits: scale_of(a).nan_bits, ..scale_of(given) };
        work.set_scaled(i, scale, given.scale(scale.apply));
    });
    block.heed_inputs(N * N);
    block.find_rotation_near::<N>(false, true);
    if is_quat { give_quat::<T, N>(block) } else { give_rotation::<T, N>(block) }
}

/// P follows from R, and would carry its error, so R takes a Newton step first.
#[inline(always)]
fn polar<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    let may_reflect = block.options.signs != Signs::Signed;
    block.scale::<N>();
    block.find_rotation::<N>(may_reflect);
    block.each(|work, i| work.b.set(i, work.rotation::<N>(i)));
    if may_reflect {
        block.each(|work, i| {
            let signs = each!(k in N => if N == 2 && k == 0 { T::of(1.0) } else { work.mark[i] });
            work.b.set(i, work.b.at::<N>(i).times_signs(Vector(signs)));
        });
    }
    block.map(|(), work, i| {
        let r = if N == 2 { work.b.at::<N>(i) } else { work.b.at(i).reorthogonalize() };
        work.b.set(i, r);
        r
    });
    block.map(|(), work, i| {
        (work.b.at::<N>(i).transpose() * work.a.at(i)).symmetric_part().scale(work.undo[i])
    });
}

#[inline(always)]
fn eigh<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    eigvalsh::<T, N>(block);
    block.each(|work, i| work.set_turn(i, work.turn.at(i)));
    block.map(|(), work, i| {
        work.eigenvectors::<N>(i).times_signs(work.eigenvectors::<N>(i).canonical_signs())
    });
}

/// The method puts the largest first, and the largest of −A is the smallest of A.
#[inline(always)]
fn eigvalsh<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.map(|a: Square<T, N>, work, i| {
        let scale = Scale { nan_bits: scale_of(a).nan_bits, ..scale_of(a.mirror_lower()) };
        work.set_scaled(i, scale, a.mirror_lower().scale(-scale.apply));
    });
    block.diagonalize::<N>();
    block.map(|(), work, i| each!(k in N => (T::of(0.0) - work.s.at::<N>(i)[k]) * work.undo[i]));
}

/// The inverse waits aside, with a negative mark unless it may stand.
#[inline(always)]
fn pinv<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    let (is_default, share) =
        (block.options.rcond == Rcond::Auto, T::of(block.options.rcond.share(T::PRECISION)));
    block.scale::<N>();
    block.each(move |work, i| {
        let cofactors = Cofactors::new(work.a.at::<N>(i));
        let is_regular =
            cofactors.is_regular(0.0) & (!is_default | cofactors.is_clearly_regular(work.undo[i]));
        work.mark[i] = T::choose(is_regular, T::of(1.0), T::of(-1.0));
        work.aside.set(i, cofactors.inverse());
    });
    if !is_default || block.any(|work, i| work.mark[i].is_negative()) {
        block.factorize::<N>();
        block.mend::<N>(true);
        block.each(move |work, i| {
            let inverted = work.factors::<N>(i).invert_values(share);
            let stands =
                !work.mark[i].is_negative() & (is_default | (T::of(0.0) < inverted.s[N - 1].abs()));
            work.aside
                .set(i, Square::choose(stands, work.aside.at(i), inverted.recompose().transpose()));
        });
    }
    block.map(|(), work, i| work.aside.at::<N>(i).scale(work.apply[i]));
}

#[inline(always)]
fn rotation_derivative<T: Real, const N: usize>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    block.scale::<N>();
    block.factorize::<N>();
    block.map(|[_, d]: [Square<T, N>; 2], work, i| {
        work.nan_bits[i] = work.nan_bits[i].or_bits(scale_of(d).nan_bits);
        let factors = work.factors::<N>(i);
        let cutoff = (factors.s[0] * T::of(Rcond::Auto.share(T::PRECISION))).max(T::tiny());
        // The values are near this, and dividing by them must not take a small `d` out of range.
        let top = (2u64 << T::PRECISION.mantissa_bits()) as f64;
        factors.turn_along(d, T::of(top), cutoff).scale(work.apply[i] * T::of(1.0 / top))
    });
}
