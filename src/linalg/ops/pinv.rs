//! The pseudo-inverse.

use super::cases::{self, COUNT};
use super::prelude::*;
use crate::error::ErrorKind;
use crate::kernel::case::Case;
use crate::linalg::check::families::GAUSSIAN;
use crate::linalg::check::reference::{Reference, norm};
use crate::linalg::check::subject::EPS;

/// The pseudo-inverse. Singular values of at most `rcond` times the largest count as zero;
/// [`DEFAULT_RCOND`](crate::linalg::DEFAULT_RCOND) is the usual choice.
pub fn pinv<M: Matrix>(a: M, rcond: f32) -> M {
    one(a.floats(), rcond).matrix()
}

fn one(a: &[f32], rcond: f32) -> Words {
    Words::of(Op { rcond }, a)
}

impl Kernel {
    /// The pseudo-inverse. Writes `pinv`. Singular values of at most `rcond` times the largest
    /// count as zero; [`DEFAULT_RCOND`](crate::linalg::DEFAULT_RCOND) is the usual choice.
    ///
    /// # Errors
    /// If `rcond` is negative or not finite.
    pub fn pinv(layout: Layout, rcond: f32) -> Result<Self> {
        Ok(Self::matrix(layout, Op::new(Options { rcond, ..Options::new(layout) })?))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op {
    rcond: f32,
}

impl Operation for Op {
    const NAME: &str = "pinv";
    const OUTPUTS: &[Output] = &[Output::Matrix("pinv")];
    const BOUNDS: &[Bound] = &[Bound::eps("error over condition", 16.0)];

    fn new(Options { rcond, .. }: Options) -> Result<Self> {
        if !(0.0..f32::INFINITY).contains(&rcond) {
            return Err(ErrorKind::Argument
                .because(format!("rcond must be finite and not negative, not {rcond}")));
        }
        Ok(Self { rcond })
    }

    fn wgsl(self, sp: &str) -> String {
        format!("let pinv = {sp}_pinv(a, bitcast<f32>(sp_launch.parameter));")
    }

    fn parameter(self) -> Option<(&'static str, u32)> {
        Some(("the bits of rcond as an f32", self.rcond.to_bits()))
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let inverse = work.factors.invert_values(self.rcond).recompose().transpose();
        results.matrix(inverse.scale(work.scale.apply));
    }

    /// The relative error, over the condition number of what is kept.
    fn judge(self, it: &Subject<'_>, errors: &mut [f64]) -> bool {
        let (pinv, rcond, reference) =
            (it.matrix(0), f64::from(self.rcond), Reference::new(it.a, it.size));
        let s = reference.signed_values.abs().extend(0.0);
        // A value within its own error bound of the cut-off may fall on either side.
        let (cutoff, doubt) = (rcond * s.x, 4.0 * EPS * s.x + it.slack());
        let rank_at = |cutoff: f64| (0..it.size).filter(|&i| s[i] > cutoff.max(0.0)).count();
        let error_at = |rank: usize| {
            if rank == 0 {
                return if norm(pinv) == 0.0 { 0.0 } else { f64::INFINITY };
            }
            // A cut between two close values leaves their vectors as uncertain as the gap is small.
            let condition = s.x / s[rank - 1].min(2.0 * (s[rank - 1] - s[rank]));
            let exact = reference.pinv(rank);
            // Each of nine entries may be flushed to zero if it is subnormal.
            let error = norm(pinv - exact) - 3.0 * f64::from(f32::MIN_POSITIVE);
            let is_huge = norm(exact) > 0.999 * f64::from(f32::MAX) || condition * EPS > 0.25;
            let is_flushed = 4.0 * condition * it.slack() > s.x;
            match pinv.is_finite() {
                _ if is_flushed => 0.0,
                true => (error / norm(exact) / condition - it.slack() / s.x).max(0.0),
                false if is_huge && (rcond < 4.0 * EPS || it.slack() > 0.0) => 0.0,
                false => f64::INFINITY,
            }
        };
        errors[0] = (rank_at(cutoff + doubt)..=rank_at(cutoff - doubt))
            .map(error_at)
            .fold(f64::INFINITY, f64::min);
        true
    }
}

/// The usual cases, and a cut-off that most matrices meet.
pub(crate) fn cases() -> Vec<Case> {
    let cut = |layout| cases::case(layout, Op { rcond: 0.25 }, "cut-off", GAUSSIAN, COUNT);
    [cases::usual::<Op>(), [Layout::Mat3, Layout::Mat2].map(cut).into()].concat()
}
