//! Measures of the singular value decomposition.

use sigmapack_gpu::linalg::Signs;

use super::subject::Subject;
use super::wider::Wider;

pub(super) fn factors<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (u, s, vt) = (it.factor(0), it.values(1), it.factor(2));
    errors[0] = it.residual(u.scale_columns(s) * vt);
    errors[1] = it.orthogonality(u).max(it.orthogonality(vt.transpose()));
    let exact = it.singular_values();
    errors[2] = it.error_in(s, exact);
    if it.is_direct {
        errors[3] = it.error_beside_itself(s, exact.0[0]);
    }
    let is_settled = it.signs == Signs::Signed || it.follows_the_guide(vt.transpose());
    is_settled && it.is_ordered(1) && it.has_right_sign(u) && it.has_right_sign(vt)
}

pub(super) fn values<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let exact = it.singular_values();
    errors[0] = it.error_in(it.values(0), exact);
    errors[1] = it.error_beside_itself(it.values(0), exact.0[0]);
    it.is_ordered(0)
}
