//! Measures of eigenvalues and their vectors.

use super::reference::eigenvalues;
use super::subject::Subject;
use super::wider::Wider;

pub(super) fn eigh<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (w, v) = (it.values(0), it.factor(1));
    errors[0] = it.residual(v.scale_columns(w) * v.transpose());
    errors[1] = it.orthogonality(v);
    eigvalsh(it, &mut errors[2..]) && it.has_right_sign(v) && it.follows_the_guide(v)
}

pub(super) fn eigvalsh<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    errors[0] = it.error_in(it.values(0), eigenvalues(it.a, it.size));
    it.outputs[0].is_sorted()
}
