//! How each matrix operation is measured, and on what.

use glam::DMat3;
use sigmapack_gpu::linalg::{Operation, Options};

use super::families::*;
use super::subject::Subject;
use super::twist::FREE_TWISTS;
use super::wider::DoubleDouble;
use super::{eigen, gradients, inverse, rotation, strain, svd, tensors, transform, twist};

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

pub(super) fn check_of(operation: Operation) -> Check {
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
    use Operation::*;
    match operation {
        Svd => Check {
            search_starts: &[SEARCH_STARTS, SEARCH_STARTS, SEARCH_STARTS, SCALED_ROWS],
            hashes: [0x90b9_e9e9_4c6b_785e, 0xcfd8_dffc_d51e_27fd],
            ..by(svd::factors, svd::factors)
        },
        SingularValues => {
            Check { search_starts: &[SEARCH_STARTS, SCALED_ROWS], ..by(svd::values, svd::values) }
        }
        Polar => Check {
            hashes: [0xac66_6544_4ac9_0311, 0x0bc7_e7d9_2e12_f7b1],
            ..by(rotation::polar, rotation::polar)
        },
        ClosestRotation => Check {
            hashes: [0x212b_c9a6_1785_8ca3, 0x32f0_1e93_8a46_4132],
            ..by(rotation::closest_rotation, rotation::closest_rotation)
        },
        ClosestQuat => Check {
            hashes: [0x6b8a_2ade_3863_d739, 0x6d6c_18ad_efc8_0b58],
            ..by(rotation::closest_quat, rotation::closest_quat)
        },
        ClosestRotationNear => Check {
            families: FREE_TWISTS,
            ..derived(rotation::closest_rotation, rotation::closest_rotation, twist::item::<false>)
        },
        ClosestQuatNear => Check {
            families: FREE_TWISTS,
            ..derived(rotation::closest_quat, rotation::closest_quat, twist::item::<true>)
        },
        Eigh => Check {
            hashes: [0x4674_03ab_4dce_84a0, 0xa601_e1bc_5c4a_c518],
            ..by(eigen::eigh, eigen::eigh)
        },
        Eigvalsh => by(eigen::eigvalsh, eigen::eigvalsh),
        Pinv => Check {
            families: NEARLY_SINGULAR,
            search_starts: &[SEARCH_STARTS, SCALED_ROWS],
            hashes: [0xee6d_fe40_007b_45f1, 0x1ab9_79c1_ccb5_6143],
            ..by(inverse::judge, inverse::judge)
        },
        Decompose => Check {
            families: TRANSFORMS,
            search_starts: &TRANSFORMS[..2],
            item: transform::item,
            accepts: transform::accepts,
            ..by(transform::judge, transform::judge)
        },
        Ellipsoid => partial(transform::ellipsoid, transform::ellipsoid, tensors::definite),
        FromEllipsoid => partial(transform::covariance, transform::covariance, transform::splat),
        ClampSingularValues => partial(strain::clamp, strain::clamp, plain),
        ClampSingularValuesDerivative => {
            partial(strain::clamp_slope, strain::clamp_slope, rotation::with_a_direction)
        }
        MapSingularValuesDerivative => {
            partial(strain::map_slope, strain::map_slope, strain::material)
        }
        RotationDerivative => Check {
            families: &[MILD_STRETCH],
            search_starts: &[MILD_STRETCH, SEARCH_STARTS],
            item: rotation::with_a_direction,
            ..by(rotation::derivative, rotation::derivative)
        },
        Det => Check {
            families: &[SCALED_ROWS, SCALED_BOTH_WAYS],
            ..derived(inverse::judge_determinant, inverse::judge_determinant, plain)
        },
        Inv => Check {
            families: NEARLY_SINGULAR,
            ..partial(inverse::judge_plain, inverse::judge_plain, plain)
        },
        Sqrtm | InvSqrtm | Logm => partial(tensors::value, tensors::value, tensors::definite),
        Expm | Clamp => partial(tensors::value, tensors::value, plain),
        SqrtmDerivative | InvSqrtmDerivative | LogmDerivative => {
            partial(tensors::derivative, tensors::derivative, tensors::definite_and_direction)
        }
        ExpmDerivative | ClampDerivative => {
            partial(tensors::derivative, tensors::derivative, rotation::with_a_direction)
        }
        LogStrain => partial(strain::value, strain::value, plain),
        LogStrainOfDisplacement => partial(strain::value, strain::value, strain::displacement),
        PolarDerivative => derived(gradients::polar, gradients::polar, gradients::polar_item::<2>),
        PolarGradient => derived(gradients::polar, gradients::polar, gradients::polar_item::<3>),
        SvdDerivative => derived(gradients::svd, gradients::svd, gradients::svd_item::<false>),
        SvdGradient => derived(gradients::svd, gradients::svd, gradients::svd_item::<true>),
        EighDerivative => derived(gradients::eigh, gradients::eigh, gradients::eigh_item::<false>),
        EighGradient => derived(gradients::eigh, gradients::eigh, gradients::eigh_item::<true>),
        LogStrainDerivative | LogStrainGradient => {
            partial(strain::slope, strain::slope, rotation::with_a_direction)
        }
    }
}
