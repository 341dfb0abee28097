//! The pseudo-inverse.

use super::cases::{self, COUNT};
use super::prelude::*;
use super::single::square;
use crate::error::ErrorKind;
use crate::kernel::case::Case;
use crate::lanes::Precision;
use crate::linalg::check::families::{
    Family, GAUSSIAN, NEARLY_SINGULAR, SCALED_ROWS, SEARCH_STARTS,
};
use crate::linalg::check::inverse;
use crate::linalg::math::algebra::Square;
use crate::linalg::math::cofactors::Cofactors;
use crate::linalg::math::method::Method;
use crate::linalg::math::steps::scale_of;
use crate::linalg::options::Rcond;

/// The pseudo-inverse. With [`DEFAULT_RCOND`](crate::linalg::DEFAULT_RCOND) it is the true inverse
/// wherever there clearly is one. With a number, singular values of at most that share of the
/// largest count as zero.
///
/// ```
/// use sigmapack::linalg::{DEFAULT_RCOND, pinv};
///
/// let shift = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1920.0, 1080.0, 1.0];
/// assert_eq!(pinv(shift, DEFAULT_RCOND)[6..], [-1920.0, -1080.0, 1.0]);
/// ```
pub fn pinv<M: Matrix>(a: M, rcond: impl Into<Rcond>) -> M {
    one(M::SIZE, a.floats(), rcond.into()).matrix()
}

fn one(size: usize, a: &[f32], rcond: Rcond) -> Words {
    Words::of(Op { rcond }, size, a)
}

/// Whether `a` is clearly not singular, so that its default pseudo-inverse is its inverse.
pub fn is_invertible<M: Matrix>(a: M) -> bool {
    fn sized<const N: usize>(a: &[f32]) -> bool {
        let (a, scale) = (square::<N>(a), scale_of(square::<N>(a)));
        !scale.poison.is_nan()
            && Cofactors::new(a.scale(scale.apply)).is_clearly_regular(scale.undo) != 0
    }
    if M::SIZE == 2 { sized::<2>(a.floats()) } else { sized::<3>(a.floats()) }
}

impl Kernel {
    /// The pseudo-inverse, as [`pinv`]. Writes `pinv`.
    ///
    /// # Errors
    /// If `rcond` is negative or not finite.
    pub fn pinv(layout: Layout, rcond: impl Into<Rcond>) -> Result<Self> {
        Ok(Self::matrix(layout, Op::new(Options { rcond: rcond.into(), ..Options::new(layout) })?))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op {
    rcond: Rcond,
}

impl Op {
    /// With a cut-off whose product with a value can neither overflow nor be subnormal.
    pub fn pinned(rcond: Rcond) -> reproducible::Op<Self> {
        let share = rcond.share(Precision::Single);
        let share = if share as f32 >= 1e-30 { share.min(1.0) } else { 0.0 };
        reproducible::Op(Self { rcond: share.into() })
    }
}

impl Operation for Op {
    const NAME: &str = "pinv";
    const OUTPUTS: &[Output] = &[Output::Matrix("pinv")];
    const BOUNDS: &[Bound] =
        &[Bound::eps("error over condition", 16.0), Bound::eps("entries", 8.0)];
    const FAMILIES: &[Family] = NEARLY_SINGULAR;

    fn new(Options { layout, rcond, .. }: Options) -> Result<Self> {
        let share = rcond.share(layout.precision());
        if !(0.0..f64::INFINITY).contains(&layout.precision().round(share)) {
            return Err(ErrorKind::Argument
                .because(format!("rcond must be finite and not negative, not {share}")));
        }
        Ok(Self { rcond })
    }

    fn reproducible(self, layout: Layout) -> Option<Kernel> {
        Some(Kernel::matrix(layout, Self::pinned(self.rcond)))
    }

    fn wgsl(self, sp: &str) -> String {
        format!("let pinv = {sp}_pinv(a, bitcast<f32>(sp_launch.parameter));")
    }

    fn parameter(self) -> Option<(&'static str, u32)> {
        Some(match self.rcond {
            Rcond::Auto => {
                ("the bits of rcond as an f32, or of -1 for the default", (-1f32).to_bits())
            }
            Rcond::Relative(share) => {
                ("the bits of rcond as an f32", (share as f32).abs().to_bits())
            }
        })
    }

    fn search_starts(measure: usize) -> Family {
        [SEARCH_STARTS, SCALED_ROWS][measure]
    }

    #[inline(always)]
    fn method(self) -> Method {
        Method::Svd
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let inverted = work.factors.invert_values(self.rcond.share(T::PRECISION));
        let mut inverse = inverted.recompose().transpose();
        if const { !T::IS_PINNED } {
            let (cofactors, last) = (Cofactors::new(work.a), inverted.s[N - 1]);
            let is_inverse = match self.rcond {
                Rcond::Auto => cofactors.is_clearly_regular(work.scale.undo),
                _ => T::both(cofactors.is_regular(0.0), last.constant(0.0).less_than(last.abs())),
            };
            inverse = Square::choose(is_inverse, cofactors.inverse(), inverse);
        }
        results.matrix(&inverse.unscale(work.scale.apply));
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        inverse::judge(it, self.rcond, errors);
        true
    }
}

impl Pinnable for Op {
    const HASHES: [u64; 2] = [0xee6d_fe40_007b_45f1, 0x1ab9_79c1_ccb5_6143];
    const PINNED_BOUNDS: &[Bound] = Self::BOUNDS.split_at(1).0;

    fn pinned_wgsl(self, sp: &str) -> String {
        format!(
            "let pinv = {sp}_pinv_reproducible(a, bitcast<f32>(sp_launch.parameter), sp_launch.zero);"
        )
    }
}

/// The usual cases; a cut-off that most matrices meet; and none, on rows that the SVD cannot invert.
pub(crate) fn cases() -> Vec<Case> {
    let mut all = cases::usual::<Op>();
    for layout in [Layout::Mat3, Layout::Mat2, Layout::DMat3] {
        for (name, share, family) in [("cut-off", 0.25, GAUSSIAN), ("no-cut-off", 0.0, SCALED_ROWS)]
        {
            all.push(cases::case(
                layout,
                Op { rcond: Rcond::Relative(share) },
                name,
                family,
                COUNT,
            ));
        }
    }
    all
}
