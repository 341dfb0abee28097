//! The pseudo-inverse.

use super::cases::{self, COUNT};
use super::prelude::*;
use crate::error::ErrorKind;
use crate::kernel::case::Case;
use crate::linalg::check::families::GAUSSIAN;
use crate::linalg::check::reference::Reference;

/// The pseudo-inverse. Singular values of at most `rcond` times the largest count as zero;
/// [`DEFAULT_RCOND`](crate::linalg::DEFAULT_RCOND) is the usual choice.
pub fn pinv<M: Matrix>(a: M, rcond: f32) -> M {
    one(M::SIZE, a.floats(), rcond).matrix()
}

fn one(size: usize, a: &[f32], rcond: f32) -> Words {
    Words::of(Op { rcond: rcond.into() }, size, a)
}

impl Kernel {
    /// The pseudo-inverse. Writes `pinv`. Singular values of at most `rcond` times the largest
    /// count as zero; [`DEFAULT_RCOND`](crate::linalg::DEFAULT_RCOND) is the usual choice, or
    /// [`DEFAULT_RCOND_F64`](crate::linalg::DEFAULT_RCOND_F64).
    ///
    /// # Errors
    /// If `rcond` is negative or not finite.
    pub fn pinv(layout: Layout, rcond: f32) -> Result<Self> {
        Ok(Self::matrix(layout, Op::new(Options { rcond: rcond.into(), ..Options::new(layout) })?))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op {
    rcond: f64,
}

impl Op {
    /// With a cut-off whose product with a value can neither overflow nor be subnormal.
    pub fn pinned(rcond: f64) -> reproducible::Op<Self> {
        reproducible::Op(Self { rcond: if rcond as f32 >= 1e-30 { rcond.min(1.0) } else { 0.0 } })
    }
}

impl Operation for Op {
    const NAME: &str = "pinv";
    const OUTPUTS: &[Output] = &[Output::Matrix("pinv")];
    const BOUNDS: &[Bound] = &[Bound::eps("error over condition", 16.0)];

    fn new(Options { layout, rcond, .. }: Options) -> Result<Self> {
        if !(0.0..f64::INFINITY).contains(&layout.precision().round(rcond)) {
            return Err(ErrorKind::Argument
                .because(format!("rcond must be finite and not negative, not {rcond}")));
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
        Some(("the bits of rcond as an f32", (self.rcond as f32).to_bits()))
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let inverse = work.factors.invert_values(self.rcond).recompose().transpose();
        results.matrix(&inverse.unscale(work.scale.apply));
    }

    /// The relative error, over the condition number of what is kept.
    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        let (pinv, reference) = (it.matrix(0, it.unit.recip()), Reference::new(it.a, it.size));
        let (eps, [least, most], slack) = (F::THAN.eps(), F::THAN.normal_range(), it.slack());
        let [x, y, z] = reference.signed_values.rough();
        let s = [x, y.abs(), z.abs(), 0.0];
        // A value within its own error bound of the cut-off may fall on either side.
        let (cutoff, doubt) = (self.rcond * s[0], 4.0 * eps * s[0] + slack);
        let rank_at = |cutoff: f64| (0..it.size).filter(|&i| s[i] > cutoff.max(0.0)).count();
        let error_at = |rank: usize| {
            if rank == 0 {
                return if pinv.norm() == 0.0 { 0.0 } else { f64::INFINITY };
            }
            // A cut between two close values leaves their vectors as uncertain as the gap is small.
            let condition = s[0] / s[rank - 1].min(2.0 * (s[rank - 1] - s[rank]));
            let exact = reference.pinv(rank);
            // Each of nine entries may be flushed to zero if it is subnormal.
            let error = (pinv - exact).norm() - 3.0 * least / it.unit;
            let is_huge = exact.norm() * it.unit > 0.999 * most || condition * eps > 0.25;
            let is_flushed = 4.0 * condition * slack > s[0];
            match pinv.norm().is_finite() {
                _ if is_flushed => 0.0,
                true => (error / exact.norm() / condition - slack / s[0]).max(0.0),
                false if is_huge && (self.rcond < 4.0 * eps || slack > 0.0) => 0.0,
                false => f64::INFINITY,
            }
        };
        errors[0] = (rank_at(cutoff + doubt)..=rank_at(cutoff - doubt))
            .map(error_at)
            .fold(f64::INFINITY, f64::min);
        true
    }
}

impl Pinnable for Op {
    const HASHES: [u64; 2] = [0xee6d_fe40_007b_45f1, 0x1ab9_79c1_ccb5_6143];

    fn pinned_wgsl(self, sp: &str) -> String {
        format!(
            "let pinv = {sp}_pinv_reproducible(a, bitcast<f32>(sp_launch.parameter), sp_launch.zero);"
        )
    }
}

/// The usual cases, and a cut-off that most matrices meet.
pub(crate) fn cases() -> Vec<Case> {
    let cut = |layout| cases::case(layout, Op { rcond: 0.25 }, "cut-off", GAUSSIAN, COUNT);
    [cases::usual::<Op>(), [Layout::Mat3, Layout::Mat2, Layout::DMat3].map(cut).into()].concat()
}
