//! All that one matrix operation must say of itself.

use glam::DMat3;

use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::lanes::{Real, each};
use crate::linalg::check::families::{Family, SEARCH_STARTS, Source, corner};
use crate::linalg::check::subject::Subject;
use crate::linalg::check::wider::Wider;
use crate::linalg::math::algebra::{Square, Vector};
use crate::linalg::math::direct::Work;
use crate::linalg::math::method::Method;
use crate::linalg::options::{Layout, Options, Signs};

/// An operation on a matrix, `a`, whose top left 2×2 or 3×3 is decomposed.
pub(crate) trait Operation: Copy + Send + Sync + 'static {
    /// In the catalogue, and in ids, where the layout goes before any `/method`.
    const NAME: &str;
    const OUTPUTS: &[Output];
    /// In eps.
    const BOUNDS: &[Bound];
    /// Whether it reads the lower triangle alone, as a symmetric matrix.
    const IS_SYMMETRIC: bool = false;

    /// Whether its twin is to run in pinned arithmetic.
    const IS_PINNED: bool = false;

    /// Whether it is by the direct method, which alone mends small values and settles signs.
    const IS_DIRECT: bool = !Self::IS_PINNED;

    /// Whether there is code for 2×2 matrices, and for `f64`. If not, `new` must refuse them.
    const HAS_2X2: bool = true;
    const HAS_F64: bool = true;
    /// Whether arrays with no gaps get code of their own. That suits one square input, which only
    /// the first step reads.
    const IS_FUSED: bool = true;
    /// What it is tested on, beside the usual families.
    const FAMILIES: &[Family] = &[];

    fn new(options: Options) -> Result<Self>;

    /// Its kernel by the reproducible method, if it has one.
    fn reproducible(self, _layout: Layout) -> Option<Kernel> {
        None
    }

    /// What ends its ids.
    fn variant(self) -> &'static str {
        ""
    }

    /// Each input's name, rows and columns.
    fn inputs(self, size: usize) -> Vec<(&'static str, [usize; 2])> {
        vec![("a", [size; 2])]
    }

    /// Whether these numbers of all inputs, which are finite, have a result that is not NaN.
    fn accepts(self, _inputs: &[f64]) -> bool {
        true
    }

    /// The numbers of all inputs of a test, around a family's matrix.
    fn test_item(self, a: DMat3, source: &mut Source<'_>) -> Vec<f64> {
        corner(a, source.size).collect()
    }

    fn signs(self) -> Signs {
        Signs::Signed
    }

    /// Where a search for the worst of a measure sets out from.
    fn search_starts(_measure: usize) -> Family {
        SEARCH_STARTS
    }

    /// WGSL statements that, from the inputs, declare each output. The library's functions for this size
    /// start with `sp`, such as `sp_mat3`.
    fn wgsl(self, sp: &str) -> String;

    /// What that WGSL reads as `sp_launch.parameter`: its meaning, and its value.
    fn parameter(self) -> Option<(&'static str, u32)> {
        None
    }

    /// The twin's first step, which scales `a`.
    #[inline(always)]
    fn prepare<T: Real, const N: usize>(self, given: impl Given<T>, work: &mut Work<T, N>) {
        work.scale_and_set(given.square(0, N));
    }

    /// Its second step.
    #[inline(always)]
    fn method(self) -> Method {
        Method::Factors
    }

    /// Whether that can be left out, as nothing will read its results.
    #[inline(always)]
    fn is_settled<T: Real, const N: usize>(self, _work: &Work<T, N>) -> bool {
        false
    }

    /// Its last step, which scales back and gives each output in order.
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>);

    /// Sets the relative error for each bound, and tells whether order, signs and symmetry are kept.
    fn judge<F: Wider>(self, subject: &Subject<'_, F>, errors: &mut [f64]) -> bool;
}

/// A port, whose shape follows from the size of `a`.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    Matrix(&'static str),
    /// A number for each column.
    Values(&'static str),
    Quaternion(&'static str),
    Number(&'static str),
}

impl Output {
    /// How many numbers `outputs` hold, for matrices of `size`.
    pub const fn numbers(outputs: &[Self], size: usize) -> usize {
        let [first, rest @ ..] = outputs else { return 0 };
        let own = match first {
            Self::Matrix(_) => size * size,
            Self::Values(_) => size,
            Self::Quaternion(_) => 4,
            Self::Number(_) => 1,
        };
        own + Self::numbers(rest, size)
    }
}

/// A twin's inputs, as if they were packed one after another.
pub(crate) trait Given<T: Real>: Copy {
    fn number(self, at: usize) -> T;

    /// The top left of a matrix of so many `rows` that starts at number `first`.
    #[inline(always)]
    fn square<const N: usize>(self, first: usize, rows: usize) -> Square<T, N> {
        Square(
            each!(column in N => Vector(each!(row in N => self.number(first + column * rows + row)))),
        )
    }
}

/// Takes a twin's outputs in order. They are made NaN afterwards where the work is poisoned.
pub(crate) trait Results<T: Real> {
    /// The inputs again.
    fn given(&self) -> impl Given<T>;

    /// A whole output, which is a matrix if it has several `columns`.
    fn output<const K: usize>(&mut self, columns: usize, numbers: [T; K]);

    #[inline(always)]
    fn vector<const N: usize>(&mut self, vector: Vector<T, N>) {
        self.output(1, vector.0);
    }

    #[inline(always)]
    fn matrix<const N: usize>(&mut self, matrix: &Square<T, N>) {
        if const { N == 2 } {
            self.output(N, each!(i in 4 => matrix[i / N][i % N]));
        } else {
            self.output(N, each!(i in 9 => matrix[i / N % N][i % N]));
        }
    }
}
