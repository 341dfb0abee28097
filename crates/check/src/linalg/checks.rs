//! How each matrix operation is measured, and on what.

use glam::DMat3;
use sigmapack_gpu::linalg::{Options, Signs};

use super::families::*;
use super::matrix::Matrix;
use super::reference::eigenvalues;
use super::subject::{Subject, excess_square};
use super::twist::FREE_TWISTS;
use super::wider::{DoubleDouble, Wider};
use super::{derivative, gradients, inverse, tensors, transform, twist};

/// Sets the relative error for each bound, and tells whether order, signs and symmetry are kept.
pub(super) type Measures<F> = fn(&Subject<'_, F>, &mut [f64]) -> bool;

#[derive(Clone, Copy)]
pub(super) struct Check {
    /// The same measures, in a float that is wider than `f32`, and than `f64`.
    pub single: Measures<f64>,
    pub double: Measures<DoubleDouble>,
    /// What it is tested on, beside the usual families.
    pub families: &'static [Family],
    /// Where a search for the worst of each measure sets out from. The last serves the rest.
    pub search_starts: &'static [Family],
    /// The numbers of all inputs of a test, around a family's matrix.
    pub item: fn(DMat3, &mut Source<'_>, &Options) -> Vec<f64>,
    /// Whether those numbers, which are finite, have a result that is not NaN.
    pub accepts: fn(&[f64]) -> bool,
    /// Whether rounding may decide that there is none. The measures then see NaN, and judge it.
    pub may_be_undefined: bool,
    /// Whether it only adds a last step to a method that has cases of its own. It then needs few.
    pub is_derived: bool,
    /// Of the reproducible method's signed results on frozen inputs, for 2×2 and 3×3. They never change.
    pub hashes: [u64; 2],
}

pub(super) fn check_of(name: &str) -> Check {
    let by = |single, double| Check {
        single,
        double,
        families: &[],
        search_starts: &[SEARCH_STARTS],
        item: |a, source, _| corner(a, source.size).collect(),
        accepts: |_| true,
        may_be_undefined: false,
        is_derived: false,
        hashes: [0; 2],
    };
    let derived = |single, double, item| Check { item, is_derived: true, ..by(single, double) };
    let partial = |single, double, item| Check {
        may_be_undefined: true,
        families: TENSORS,
        ..derived(single, double, item)
    };
    let plain = by(|_, _| false, |_, _| false).item;
    match name {
        "svd" => Check {
            search_starts: &[SEARCH_STARTS, SEARCH_STARTS, SEARCH_STARTS, SCALED_ROWS],
            hashes: [0x90b9_e9e9_4c6b_785e, 0xcfd8_dffc_d51e_27fd],
            ..by(svd, svd)
        },
        "singular_values" => Check {
            search_starts: &[SEARCH_STARTS, SCALED_ROWS],
            ..by(singular_values, singular_values)
        },
        "polar" => {
            Check { hashes: [0xac66_6544_4ac9_0311, 0x0bc7_e7d9_2e12_f7b1], ..by(polar, polar) }
        }
        "closest_rotation" => Check {
            hashes: [0x212b_c9a6_1785_8ca3, 0x32f0_1e93_8a46_4132],
            ..by(closest_rotation, closest_rotation)
        },
        "closest_quat" => Check {
            hashes: [0x6b8a_2ade_3863_d739, 0x6d6c_18ad_efc8_0b58],
            ..by(closest_quat, closest_quat)
        },
        "closest_rotation_near" => Check {
            families: FREE_TWISTS,
            ..derived(closest_rotation, closest_rotation, twist::item::<false>)
        },
        "closest_quat_near" => Check {
            families: FREE_TWISTS,
            ..derived(closest_quat, closest_quat, twist::item::<true>)
        },
        "eigh" => {
            Check { hashes: [0x4674_03ab_4dce_84a0, 0xa601_e1bc_5c4a_c518], ..by(eigh, eigh) }
        }
        "eigvalsh" => by(eigvalsh, eigvalsh),
        "pinv" => Check {
            families: NEARLY_SINGULAR,
            search_starts: &[SEARCH_STARTS, SCALED_ROWS],
            hashes: [0xee6d_fe40_007b_45f1, 0x1ab9_79c1_ccb5_6143],
            ..by(inverse::judge, inverse::judge)
        },
        "decompose" => Check {
            families: TRANSFORMS,
            search_starts: &TRANSFORMS[..2],
            item: transform::item,
            accepts: transform::accepts,
            ..by(transform::judge, transform::judge)
        },
        "rotation_derivative" => Check {
            families: &[MILD_STRETCH],
            search_starts: &[MILD_STRETCH, SEARCH_STARTS],
            item: derivative::item,
            ..by(derivative::judge, derivative::judge)
        },
        "det" => Check {
            families: &[SCALED_ROWS, SCALED_BOTH_WAYS],
            ..derived(inverse::judge_determinant, inverse::judge_determinant, plain)
        },
        "inv" => Check {
            families: NEARLY_SINGULAR,
            ..partial(inverse::judge_plain, inverse::judge_plain, plain)
        },
        "sqrtm" | "inv_sqrtm" | "logm" => {
            partial(tensors::value, tensors::value, tensors::definite)
        }
        "expm" | "clamp" => partial(tensors::value, tensors::value, plain),
        "sqrtm_derivative" | "inv_sqrtm_derivative" | "logm_derivative" => {
            partial(tensors::derivative, tensors::derivative, tensors::definite_and_direction)
        }
        "expm_derivative" | "clamp_derivative" => {
            partial(tensors::derivative, tensors::derivative, derivative::item)
        }
        "log_strain" => partial(tensors::strain, tensors::strain, plain),
        "log_strain_of_displacement" => {
            partial(tensors::strain, tensors::strain, tensors::displacement)
        }
        "polar_derivative" => {
            derived(gradients::polar, gradients::polar, gradients::polar_item::<2>)
        }
        "polar_gradient" => derived(gradients::polar, gradients::polar, gradients::polar_item::<3>),
        "svd_derivative" => derived(gradients::svd, gradients::svd, gradients::svd_item::<false>),
        "svd_gradient" => derived(gradients::svd, gradients::svd, gradients::svd_item::<true>),
        "eigh_derivative" => {
            derived(gradients::eigh, gradients::eigh, gradients::eigh_item::<false>)
        }
        "eigh_gradient" => derived(gradients::eigh, gradients::eigh, gradients::eigh_item::<true>),
        // An operation with no check of its own fails every case.
        _ => by(|_, _| false, |_, _| false),
    }
}

fn svd<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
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

fn singular_values<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    errors[0] = it.error_in(it.values(0), it.singular_values());
    errors[1] = it.error_beside_itself(it.values(0));
    it.is_ordered(0)
}

fn polar<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (r, p) = (it.factor(0), it.matrix(1, it.unit));
    errors.copy_from_slice(&it.polar(r, p));
    it.has_right_sign(r) && p.rough() == p.transpose().rough()
}

fn closest_rotation<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    errors.copy_from_slice(&it.rotation(it.factor(0)));
    it.has_right_sign(it.factor(0)) && twist::is_least(it, it.factor(0))
}

fn closest_quat<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let q = it.outputs[0];
    errors.copy_from_slice(&it.rotation(Matrix::of_quaternion(q)));
    errors[1] = excess_square::<F>(q).abs();
    q[3] >= 0.0
        && (it.size == 3 || q[..2] == [0.0; 2])
        && twist::is_least(it, Matrix::of_quaternion(q))
}

fn eigh<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (w, v) = (it.values(0), it.factor(1));
    errors[0] = it.residual(v.scale_columns(w) * v.transpose());
    errors[1] = it.orthogonality(v);
    eigvalsh(it, &mut errors[2..]) && it.has_right_sign(v) && it.follows_the_guide(v)
}

fn eigvalsh<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    errors[0] = it.error_in(it.values(0), eigenvalues(it.a, it.size));
    it.outputs[0].is_sorted()
}
