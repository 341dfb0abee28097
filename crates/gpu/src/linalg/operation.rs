//! The list of matrix operations.

use std::ops::Deref;

use super::{Declaration, eigen, gradients, inverse, rotation, strain, svd, tensors, transform};
use crate::error::{ErrorKind, Result};

macro_rules! operations {
    ($($name:ident: $declaration:path,)*) => {
        /// It has the fields of its [`Declaration`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operation {
            $($name,)*
        }

        impl Operation {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }

        impl Deref for Operation {
            type Target = Declaration;

            #[inline]
            fn deref(&self) -> &'static Declaration {
                match self {
                    $(Self::$name => &$declaration,)*
                }
            }
        }
    };
}

operations! {
    Svd: svd::SVD,
    SingularValues: svd::SINGULAR_VALUES,
    Polar: rotation::POLAR,
    ClosestRotation: rotation::CLOSEST_ROTATION,
    ClosestQuat: rotation::CLOSEST_QUAT,
    ClosestRotationNear: rotation::CLOSEST_ROTATION_NEAR,
    ClosestQuatNear: rotation::CLOSEST_QUAT_NEAR,
    RotationDerivative: rotation::ROTATION_DERIVATIVE,
    Eigh: eigen::EIGH,
    Eigvalsh: eigen::EIGVALSH,
    Det: inverse::DET,
    Inv: inverse::INV,
    Pinv: inverse::PINV,
    Decompose: transform::DECOMPOSE,
    Ellipsoid: transform::ELLIPSOID,
    FromEllipsoid: transform::FROM_ELLIPSOID,
    Sqrtm: tensors::SQRTM,
    SqrtmDerivative: tensors::SQRTM_DERIVATIVE,
    InvSqrtm: tensors::INV_SQRTM,
    InvSqrtmDerivative: tensors::INV_SQRTM_DERIVATIVE,
    Logm: tensors::LOGM,
    LogmDerivative: tensors::LOGM_DERIVATIVE,
    Expm: tensors::EXPM,
    ExpmDerivative: tensors::EXPM_DERIVATIVE,
    Clamp: tensors::CLAMP,
    ClampDerivative: tensors::CLAMP_DERIVATIVE,
    LogStrain: strain::LOG_STRAIN,
    LogStrainOfDisplacement: strain::LOG_STRAIN_OF_DISPLACEMENT,
    LogStrainDerivative: strain::LOG_STRAIN_DERIVATIVE,
    LogStrainGradient: strain::LOG_STRAIN_GRADIENT,
    ClampSingularValues: strain::CLAMP_SINGULAR_VALUES,
    ClampSingularValuesDerivative: strain::CLAMP_SINGULAR_VALUES_DERIVATIVE,
    MapSingularValuesDerivative: strain::MAP_SINGULAR_VALUES_DERIVATIVE,
    PolarDerivative: gradients::POLAR_DERIVATIVE,
    PolarGradient: gradients::POLAR_GRADIENT,
    SvdDerivative: gradients::SVD_DERIVATIVE,
    SvdGradient: gradients::SVD_GRADIENT,
    EighDerivative: gradients::EIGH_DERIVATIVE,
    EighGradient: gradients::EIGH_GRADIENT,
}

impl Operation {
    /// For an interface that has only text.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|operation| operation.name == name);
        found.ok_or_else(|| {
            ErrorKind::Argument.because(format!("no matrix operation is called {name:?}"))
        })
    }

    /// The form of it that takes a previous result too, if there is one.
    pub fn near(self) -> Option<Self> {
        let pairs = [
            (Self::ClosestRotation, Self::ClosestRotationNear),
            (Self::ClosestQuat, Self::ClosestQuatNear),
        ];
        pairs.into_iter().find_map(|(plain, near)| (plain == self).then_some(near))
    }
}
