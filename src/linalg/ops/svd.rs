//! The singular value decomposition, by the direct method.

use super::cases;
use super::prelude::*;
use super::single::square;
use crate::kernel::case::Case;
use crate::linalg::check::families::{
    Family, GAUSSIAN, INTEGERS, SCALED_ROTATION, SCALED_ROWS, SEARCH_STARTS,
};
use crate::linalg::math::algebra::Vector;
use crate::linalg::math::method::Method;
use crate::linalg::math::steps::Factors;

/// A singular value decomposition: the matrix is `u * diag(s) * vt`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Svd<M: Matrix> {
    /// The left singular vectors, as columns.
    pub u: M,
    /// The singular values, largest in size first.
    pub s: M::Values,
    /// The right singular vectors, as rows.
    pub vt: M,
}

/// The signed SVD: `u` and `vt` are rotations, and the last value has the determinant's sign.
pub fn svd<M: Matrix>(a: M) -> Svd<M> {
    Svd::from_words(one(M::SIZE, a.floats()))
}

fn one(size: usize, a: &[f32]) -> Words {
    Words::of(Op(Signs::Signed), size, a)
}

impl<M: Matrix> Svd<M> {
    pub(crate) fn from_words(mut words: Words) -> Self {
        Self { u: words.matrix(), s: words.values::<M>(), vt: words.matrix() }
    }

    /// Multiplies the factors back together, after any edit of `s`.
    pub fn recompose(&self) -> M {
        match M::SIZE {
            2 => M::matrix(self.factors::<2>().recompose().0.map(|column| column.0).as_flattened()),
            _ => M::matrix(self.factors::<3>().recompose().0.map(|column| column.0).as_flattened()),
        }
    }

    /// The same decomposition in NumPy's convention: see [`Signs::NonNegative`].
    #[must_use]
    pub fn non_negative(&self) -> Self {
        match M::SIZE {
            2 => self.flipped::<2>(),
            _ => self.flipped::<3>(),
        }
    }

    fn factors<const N: usize>(&self) -> Factors<f32, N> {
        let s = Vector(std::array::from_fn(|i| M::floats_of(&self.s)[i]));
        Factors { u: square(self.u.floats()), s, vt: square(self.vt.floats()) }
    }

    fn flipped<const N: usize>(&self) -> Self {
        let Factors { u, s, vt } = self.factors::<N>().non_negative();
        Self {
            u: M::matrix(u.0.map(|column| column.0).as_flattened()),
            s: M::values(&s.0),
            vt: M::matrix(vt.0.map(|column| column.0).as_flattened()),
        }
    }
}

/// Each matrix kernel reads one port, `a`. See [`linalg`](crate::linalg) for their range and their
/// treatment of NaN.
impl Kernel {
    /// The singular value decomposition by the direct method. Writes `u`, `s` and `vt`, where
    /// `a = u * diag(s) * vt` and the values descend in size.
    pub fn svd(layout: Layout, signs: Signs) -> Self {
        Self::matrix(layout, Op(signs))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op(pub Signs);

impl Op {
    /// The statements that follow a `call` which gives the signed SVD.
    pub(super) fn wgsl_around(self, sp: &str, call: String) -> String {
        let svd = if self.0 == Signs::Signed { call } else { format!("{sp}_non_negative({call})") };
        format!("let svd = {svd}; let u = svd.u; let s = svd.s; let vt = svd.vt;")
    }
}

impl Operation for Op {
    const NAME: &str = "svd/direct";
    const OUTPUTS: &[Output] = &[Output::Matrix("u"), Output::Values("s"), Output::Matrix("vt")];
    const BOUNDS: &[Bound] = &[
        Bound::eps("residual", 6.0),
        Bound::eps("orthogonality", 8.0),
        Bound::eps("values", 4.0),
        Bound::eps("small values", 8.0),
    ];

    fn new(options: Options) -> Result<Self> {
        Ok(Self(options.signs))
    }

    fn signs(self) -> Signs {
        self.0
    }

    fn reproducible(self, layout: Layout) -> Option<Kernel> {
        Some(Kernel::matrix(layout, reproducible::Op(self)))
    }

    fn wgsl(self, sp: &str) -> String {
        self.wgsl_around(sp, format!("{sp}_svd(a)"))
    }

    fn search_starts(measure: usize) -> Family {
        if measure == 3 { SCALED_ROWS } else { SEARCH_STARTS }
    }

    #[inline(always)]
    fn method(self) -> Method {
        Method::Svd
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let Factors { u, s, vt } = match self.0 {
            Signs::Signed => work.factors,
            _ if T::IS_PINNED => Factors {
                u: work.factors.left(self.0),
                s: work.factors.values(self.0),
                ..work.factors
            },
            _ => work.factors.non_negative(),
        };
        results.matrix(&u);
        results.vector(s.unscale(work.scale.undo));
        results.matrix(&vt);
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        let (u, s, vt) = (it.factor(0), it.values(1), it.factor(2));
        errors[0] = it.residual(u.scale_columns(s) * vt);
        errors[1] = it.orthogonality(u).max(it.orthogonality(vt.transpose()));
        errors[2] = it.error_in(s, it.singular_values());
        if it.is_direct {
            errors[3] = it.error_beside_itself(s);
        }
        let is_settled = it.signs == Signs::Signed || it.follows_the_guide(vt.transpose());
        is_settled && it.is_ordered(1) && it.has_right_sign(u) && it.has_right_sign(vt)
    }
}

impl Pinnable for Op {
    const HASHES: [u64; 2] = [0x90b9_e9e9_4c6b_785e, 0xcfd8_dffc_d51e_27fd];
    const PINNED_BOUNDS: &[Bound] = Self::BOUNDS.split_at(3).0;

    fn pinned_wgsl(self, sp: &str) -> String {
        let form = if self.0 == Signs::Signed { "svd" } else { "svd_non_negative" };
        Self(Signs::Signed).wgsl_around(sp, format!("{sp}_{form}_reproducible(a, sp_launch.zero)"))
    }
}

/// The usual cases, and some larger ones.
pub(crate) fn cases() -> Vec<Case> {
    let case =
        |layout, name, family, count| cases::case(layout, Op(Signs::Signed), name, family, count);
    let mut all = cases::usual::<Op>();
    all.push(case(Layout::Mat3, "all-integers", INTEGERS, 5usize.pow(9)));
    // Equal values are where errors run closest to their bounds, and only a large sample shows it.
    all.push(case(Layout::Mat3, "many-rotations", SCALED_ROTATION, 1 << 20));
    all.push(case(Layout::Mat3, "one", GAUSSIAN, 0));
    for layout in [Layout::Mat3A, Layout::Mat2] {
        all.extend(cases::both_forms(layout, Op(Signs::Signed)));
    }
    all
}

/// The padded layout too, which has entry points of its own.
pub(crate) fn timed() -> Vec<Kernel> {
    [Layout::Mat3, Layout::Mat3A, Layout::Mat2, Layout::DMat3, Layout::DMat2]
        .map(|layout| Kernel::svd(layout, Signs::Signed))
        .into()
}
