//! All that one matrix operation must say of itself.

use crate::error::Result;
use crate::kernel::bounds::Bound;
use crate::lanes::{Real, each};
use crate::linalg::check::subject::Subject;
use crate::linalg::math::algebra::{Square, Vector};
use crate::linalg::math::direct::Work;
use crate::linalg::math::method::Method;
use crate::linalg::math::steps::scale_of;
use crate::linalg::options::{Options, Signs};

/// An operation on one square matrix, `a`.
pub(crate) trait Operation: Copy + Send + Sync + 'static {
    /// In the catalogue, and in ids, where the layout goes before any `/method`.
    const NAME: &str;
    const OUTPUTS: &[Output];
    /// In eps.
    const BOUNDS: &[Bound];
    /// Whether it reads the lower triangle alone, as a symmetric matrix.
    const IS_SYMMETRIC: bool = false;

    fn new(options: Options) -> Result<Self>;

    fn signs(self) -> Signs {
        Signs::Signed
    }

    /// WGSL statements that, from `a`, declare each output. The library's functions for this size
    /// start with `sp`, such as `sp_mat3`.
    fn wgsl(self, sp: &str) -> String;

    /// What that WGSL reads as `sp_launch.parameter`: its meaning, and its value.
    fn parameter(self) -> Option<(&'static str, u32)> {
        None
    }

    /// The twin's first step, which scales `a`.
    #[inline(always)]
    fn prepare<T: Real, const N: usize>(self, a: Square<T, N>, work: &mut Work<T, N>) {
        work.scale = scale_of(a);
        work.a = a.scale(work.scale.apply);
    }

    /// Its second step.
    #[inline(always)]
    fn method(self) -> Method {
        Method::Factors
    }

    /// Its last step, which scales back and gives each output in order.
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>);

    /// Sets the relative error for each bound, and tells whether order, signs and symmetry are kept.
    fn judge(self, subject: &Subject<'_>, errors: &mut [f64]) -> bool;
}

/// A port, whose shape follows from the size of `a`.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    Matrix(&'static str),
    /// A number for each column.
    Values(&'static str),
    Quaternion(&'static str),
}

impl Output {
    /// How many numbers `outputs` hold, for matrices of `size`.
    pub const fn numbers(outputs: &[Self], size: usize) -> usize {
        let [first, rest @ ..] = outputs else { return 0 };
        let own = match first {
            Self::Matrix(_) => size * size,
            Self::Values(_) => size,
            Self::Quaternion(_) => 4,
        };
        own + Self::numbers(rest, size)
    }
}

/// Takes a twin's outputs in order, and makes them NaN where the input was not finite.
pub(crate) trait Results<T: Real> {
    fn output<const K: usize>(&mut self, columns: usize, numbers: [T; K]);

    #[inline(always)]
    fn vector<const N: usize>(&mut self, vector: Vector<T, N>) {
        self.output(1, vector.0);
    }

    #[inline(always)]
    fn matrix<const N: usize>(&mut self, matrix: Square<T, N>) {
        match N {
            2 => self.output(N, each!(i in 4 => matrix[i / N][i % N])),
            _ => self.output(N, each!(i in 9 => matrix[i / N][i % N])),
        }
    }
}
