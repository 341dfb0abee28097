//! The polar decomposition.

use super::prelude::*;

/// A polar decomposition: the matrix is `r * p`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polar<M> {
    /// The orthogonal factor.
    pub r: M,
    /// The stretch, which is exactly symmetric.
    pub p: M,
}

/// The polar decomposition. If signed, `r` is the closest rotation; if not, `p` is positive
/// semidefinite.
pub fn polar<M: Matrix>(a: M, signs: Signs) -> Polar<M> {
    let mut words = one(M::SIZE, a.floats(), signs);
    Polar { r: words.matrix(), p: words.matrix() }
}

fn one(size: usize, a: &[f32], signs: Signs) -> Words {
    Words::of(Op(signs), size, a)
}

impl Kernel {
    /// The polar decomposition. Writes `r` and `p`, where `a = r * p`.
    pub fn polar(layout: Layout, signs: Signs) -> Self {
        Self::matrix(layout, Op(signs))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op(pub Signs);

impl Operation for Op {
    const NAME: &str = "polar";
    const OUTPUTS: &[Output] = &[Output::Matrix("r"), Output::Matrix("p")];
    const BOUNDS: &[Bound] = &[
        Bound::eps("residual", 12.0),
        Bound::eps("orthogonality", 12.0),
        Bound::eps("values", 12.0),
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
        let form = if self.0 == Signs::Signed { "polar" } else { "polar_non_negative" };
        format!("let polar = {sp}_{form}(a); let r = polar.r; let p = polar.p;")
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let r = work.factors.orthogonal_part(self.0);
        results.matrix(&r);
        results.matrix(&(r.transpose() * work.a).symmetric_part().unscale(work.scale.undo));
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        let (r, p) = (it.factor(0), it.matrix(1, it.unit));
        errors.copy_from_slice(&it.polar(r, p));
        it.has_right_sign(r) && p.rough() == p.transpose().rough()
    }
}

impl Pinnable for Op {
    const HASHES: [u64; 2] = [0xac66_6544_4ac9_0311, 0x0bc7_e7d9_2e12_f7b1];

    fn pinned_wgsl(self, sp: &str) -> String {
        let form = if self.0 == Signs::Signed { "polar" } else { "polar_non_negative" };
        format!(
            "let polar = {sp}_{form}_reproducible(a, sp_launch.zero); let r = polar.r; let p = polar.p;"
        )
    }
}
