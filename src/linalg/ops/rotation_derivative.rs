//! The derivative of the closest rotation.

use glam::DMat3;

use super::prelude::*;
use crate::linalg::check::families::{Family, MILD_STRETCH, SEARCH_STARTS, Source, corner};
use crate::linalg::check::matrix::{self, Triple};
use crate::linalg::check::reference::Reference;
use crate::linalg::check::subject::{range, unit_for};
use crate::linalg::math::steps::scale_of;
use crate::linalg::options::Rcond;

/// How fast [`closest_rotation`](crate::linalg::closest_rotation) changes as `a` moves along `d`.
///
/// It is finite at equal singular values, the identity included. The map is its own adjoint: with
/// a loss's gradient by the rotation as `d`, this is its gradient by `a`. Where two signed values
/// sum to at most 1e-6 of the largest, the rotation jumps, and that part counts as zero.
pub fn rotation_derivative<M: Matrix>(a: M, d: M) -> M {
    let mut both = [0.0; 18];
    both.iter_mut().zip(a.floats().iter().chain(d.floats())).for_each(|(to, from)| *to = *from);
    one(M::SIZE, &both).matrix()
}

fn one(size: usize, both: &[f32]) -> Words {
    Words::of(Op, size, both)
}

impl Kernel {
    /// The [`rotation_derivative`]. Reads `a` and `d`, and writes `derivative`.
    pub fn rotation_derivative(layout: Layout) -> Self {
        Self::matrix(layout, Op)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op;

impl Operation for Op {
    const NAME: &str = "rotation-derivative";
    const OUTPUTS: &[Output] = &[Output::Matrix("derivative")];
    const BOUNDS: &[Bound] =
        &[Bound::eps("mild error", 32.0), Bound::eps("error over condition", 32.0)];
    const IS_FUSED: bool = false;
    const FAMILIES: &[Family] = &[MILD_STRETCH];

    fn new(_: Options) -> Result<Self> {
        Ok(Self)
    }

    fn inputs(self, size: usize) -> Vec<(&'static str, [usize; 2])> {
        vec![("a", [size; 2]), ("d", [size; 2])]
    }

    fn test_item(self, a: DMat3, source: &mut Source<'_>) -> Vec<f64> {
        let mut d = source.gaussian();
        if source.index % 61 == 60 {
            d.y_axis.x = f64::INFINITY;
        }
        corner(a, source.size).chain(corner(d, source.size)).collect()
    }

    fn search_starts(measure: usize) -> Family {
        [MILD_STRETCH, SEARCH_STARTS][measure]
    }

    fn wgsl(self, sp: &str) -> String {
        format!("let derivative = {sp}_rotation_derivative(a, d);")
    }

    #[inline(always)]
    fn prepare<T: Real, const N: usize>(self, given: impl Given<T>, work: &mut Work<T, N>) {
        work.scale_and_set(given.square(0, N));
        work.scale.poison = work.scale.poison.or_bits(scale_of(given.square::<N>(N * N, N)).poison);
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let (d, largest) = (results.given().square(N * N, N), work.factors.s[0]);
        let rcond = largest.constant(Rcond::Auto.share(T::PRECISION));
        // The values are near this, and dividing by them must not take a small `d` out of range.
        let top = (2u64 << T::PRECISION.mantissa_bits()) as f64;
        let turn = work.factors.turn_along(
            d,
            largest.constant(top),
            (largest * rcond).max(largest.tiny()),
        );
        results.matrix(&turn.scale(work.scale.apply * largest.constant(1.0 / top)));
    }

    /// RᵀA stays symmetric, which fixes the spin ω of R: (tr(P) I − P) ω is the axis of RᵀD − DᵀR.
    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        let (size, reference) = (it.size, Reference::new(it.a, it.size));
        let (s, [low, high]) = (reference.signed_values.rough(), range(F::THAN));
        let gap = s[size - 2] + s[size - 1];
        if !(low..=high).contains(&it.magnitude()) || gap <= 64.0 * F::THAN.eps() * s[0] {
            return true;
        }
        let d_unit = unit_for(&it.inputs[size * size..]);
        let (d, r) = (
            matrix::Matrix::of(&it.inputs[size * size..], size, size, d_unit),
            reference.rotation(size),
        );
        let (p, m) = (r.transpose() * it.a, r.transpose() * d);
        let axis =
            Triple::new(|i| m.entry((i + 1) % 3, (i + 2) % 3) - m.entry((i + 2) % 3, (i + 1) % 3));
        let (identity, trace) =
            (matrix::Matrix::identity(), p.diagonal().dot(Triple::of(&[1.0; 3], 1.0)));
        let stiffness = if size == 2 { identity.scale(trace) } else { identity.scale(trace) - p };
        let [x, y, z] = stiffness.0;
        let spin = Triple(
            [y.cross(z), z.cross(x), x.cross(y)].map(|row| row.dot(axis) / stiffness.determinant()),
        );
        let exact = r * matrix::Matrix(identity.0.map(|v| spin.cross(v)));

        let scale = d_unit / it.unit;
        // Each of nine entries may be flushed to zero if it is subnormal.
        let error = (it.matrix(0, scale) - exact).norm() - 3.0 * F::THAN.normal_range()[0] * scale;
        if error > 0.0 || error.is_nan() {
            let is_mild = s[..size].iter().all(|value| (0.5..=2.0).contains(&(value / it.unit)));
            errors[0] = if is_mild { error / d.norm() * it.unit } else { 0.0 };
            errors[1] = error / d.norm() * gap * gap / (2.0 * s[0]);
        }
        true
    }
}
