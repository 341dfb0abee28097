//! The singular value decomposition, by the Jacobi method.

use super::cases::{self, COUNT};
use super::kernel::RULES;
use super::prelude::*;
use super::svd;
use crate::error::ErrorKind;
use crate::kernel::case::Case;
use crate::lanes::Precision;
use crate::linalg::check::families::{FAMILIES, GAUSSIAN, SCALED};
use crate::linalg::math::method::Method;
use crate::linalg::options::{DEFAULT_SWEEPS, Fma};

/// Far more than converge, and far fewer than would trip a driver's watchdog.
const MAX_SWEEPS: u32 = 64;

/// What it promises for Gaussian input.
const GAUSSIAN_BOUNDS: [Bound; 4] = [
    Bound::eps("residual", 16.0),
    Bound::eps("orthogonality", 24.0),
    Bound::eps("values", 10.0),
    RULES,
];

impl Kernel {
    /// As [`svd`](Self::svd), by the Jacobi method of McAdams et al. It is slower and less
    /// accurate, and its bits depend on whether a device fuses `fma`. For the same bits everywhere,
    /// see [`reproducible`](Self::reproducible).
    ///
    /// # Errors
    /// If the layout is 2×2 or of `f64`, or `sweeps` is not from 1 to 64.
    pub fn svd_jacobi(layout: Layout, signs: Signs, sweeps: u32, fma: Fma) -> Result<Self> {
        let usual = Op::new(Options { signs, ..Options::new(layout) })?;
        if !(1..=MAX_SWEEPS).contains(&sweeps) {
            return Err(ErrorKind::Argument
                .because(format!("sweeps must be from 1 to {MAX_SWEEPS}, not {sweeps}")));
        }
        Ok(Self::matrix(layout, Op { sweeps, fma, ..usual }))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op {
    svd: svd::Op,
    sweeps: u32,
    fma: Fma,
}

impl Operation for Op {
    const NAME: &str = "svd/jacobi";
    const OUTPUTS: &[Output] = svd::Op::OUTPUTS;
    // AᵀA hides whatever is below √eps of the largest value, and 1 / √eps is 2896.
    const BOUNDS: &[Bound] = &[
        Bound::eps("residual", 4096.0),
        Bound::eps("orthogonality", 24.0),
        Bound::eps("values", 4096.0),
    ];
    const IS_DIRECT: bool = false;
    const HAS_2X2: bool = false;
    const HAS_F64: bool = false;
    const IS_FUSED: bool = false;

    /// Unfused, which every CPU computes at full speed.
    fn new(options: Options) -> Result<Self> {
        if options.layout.size() != 3 {
            return Err(ErrorKind::Argument
                .because("the Jacobi method is for 3×3 matrices: use the direct method for 2×2"));
        }
        if options.layout.precision() == Precision::Double {
            return Err(ErrorKind::Argument
                .because("the Jacobi method is for f32: use the direct method for f64"));
        }
        Ok(Self { svd: svd::Op(options.signs), sweeps: DEFAULT_SWEEPS, fma: Fma::Unfused })
    }

    fn signs(self) -> Signs {
        self.svd.signs()
    }

    fn wgsl(self, sp: &str) -> String {
        self.svd.wgsl_around(sp, format!("{sp}_svd_jacobi(a, sp_launch.parameter, sp_launch.zero)"))
    }

    fn parameter(self) -> Option<(&'static str, u32)> {
        Some(("the number of sweeps", self.sweeps))
    }

    #[inline(always)]
    fn method(self) -> Method {
        Method::Jacobi { sweeps: self.sweeps, fma: self.fma }
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        self.svd.finish(work, results);
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        self.svd.judge(it, errors)
    }
}

/// The usual cases, which are unfused, and each family again for the fused twin.
pub(crate) fn cases() -> Vec<Case> {
    let fused = Op { svd: svd::Op(Signs::Signed), sweeps: DEFAULT_SWEEPS, fma: Fma::Fused };
    let mut all = cases::usual::<Op>();
    all.extend(FAMILIES.iter().map(|&family| {
        cases::case(Layout::Mat3, fused, &format!("fused/{}", family.0), family, COUNT)
    }));
    for case in &mut all {
        if [GAUSSIAN.0, SCALED.0].iter().any(|name| case.id.ends_with(&format!("/{name}"))) {
            case.bounds = GAUSSIAN_BOUNDS.into();
        }
    }
    all
}
