//! Families of test matrices. Random ones miss most bugs, which need singular or equal values.

use glam::{DMat3, DQuat, DVec3};

use super::subject::range;
use crate::random::Random;
use sigmapack_gpu::linalg::Precision;

/// Row-major inputs that have broken other libraries. A 2×2 one is in the top left corner.
#[rustfmt::skip]
const HARD: [[f64; 9]; 28] = {
    const NAN: f64 = f64::NAN;
    const ROOT_HALF: f64 = std::f64::consts::FRAC_1_SQRT_2;
    [
        [1.000026987, 4.0472e-5, -9.0575e-5, 2.08668e-4, 1.000125587, 7.2431e-5, 8.2927e-5, -1.02114e-4, 0.999948771],
        [-45.003811, 0.929553, -0.704581, 0.934495, -44.535431, 0.370609, -0.722628, 0.385308, -44.987701],
        [1.630981, -0.325926, 0.367789, 2.747989, -2.976772, 2.575702, 18.267998, -26.747061, 18.224825],
        [0.398949276892, 0., -0.726869640628, 0.005559220295, ROOT_HALF, 0.432977014482, 0.005559220295, -ROOT_HALF, 0.432977014482],
        [2e-7, 5e-8, 2.5e-8, 5e-8, 1.5e-7, -5e-8, 2.5e-8, -5e-8, 1e-7],
        [1., 0., 0., 0., 0.866025, -0.5, 0., 0.5, 0.866025],
        [1., 0., 0., 0., 1., 0., 0., 0., 1.],
        [1., 0., 0., 0., 1., 0., 0., 0., -1.],
        [0., 0., 0., 0., 0., 0., 0., 0., 1.],
        [0., 0., 0., 0., 3., 0., 0., 0., 2.],
        [2., 0., 0., 0., 0.001, 0., 0., 0., 1.],
        [f64::INFINITY, 1., 1., 1., 1., 1., 1., 1., 1.],
        [2., 0., 0., 0., 2., 0., 0., 0., 0.],
        [2., 0., 0., 0., 1., 0., 0., 0., 0.],
        [0., -1., 0., 1., 0., 0., 0., 0., 0.],
        [1., 1., 0., 1., -1., 0., 0., 0., 0.],
        [-896., -896., 0., -19., -19., 0., 0., 0., 0.],
        [70., 0., 0., 0., 1. / 70., 0., 0., 0., 0.],
        [NAN, 0., 0., 0., 1., 0., 0., 0., 0.],
        // These break the bounds unless unit vectors are polished.
        [-2.012135, 0.1379072, -0.0146443015, 0.1379072, 1.5512614, -0.17788033, -0.0146443015, -0.17788033, -0.98264945],
        [-0.6272841, 0.061007112, -0.13645779, 0.061007112, 1.7234329, 0.6755814, -0.13645779, 0.6755814, -0.2642346],
        [0.10957923, 1.5766722, -0.2349473, 0.20476025, 0.33500573, 1.9756545, -0.5924326, -0.21363668, 0.37029508],
        [0.58213085, -0.5387583, 0.25925872, -0.31194004, 0.5227799, 1.9310467, 0.4251452, 0.85864997, -0.02039386],
        [0.03404247, -1.0008993, -2.6753147, -3.5025086, 0.21740547, -0.676023, 1.4220041, 0.5279142, -1.8504142],
        [0.4834761, -2.079273, -0.0780134, -1.9827825, -0.49321622, 0.39516205, -0.02719207, 0.5125227, -0.23404518],
        [-0.12852831, -0.15785323, 0.2745897, -1.333945, 0.33666548, 1.4524645, 1.2916644, -0.78052944, 1.3419924],
        [-0.057716016, 0.13361529, 2.0414653, -0.78314304, 1.8352374, -0.11394468, -0.31676012, -0.25936803, -0.15340325],
        // Its differences overflow unless they are taken after scaling.
        [1e38, 0., 0., 0., -1e38, 0., 0., 0., -1e38],
    ]
};

/// A name, and how to make the family's next member.
pub(crate) type Family = (&'static str, fn(&mut Source<'_>) -> DMat3);

pub(crate) const GAUSSIAN: Family = ("gaussian", |s| s.gaussian());
pub(crate) const SCALED: Family = ("scaled", |s| {
    let [low, high] = s.precision.pick([-29.0, 30.0], [-289.0, 299.0]);
    s.gaussian() * s.random.decades(low, high)
});
pub(crate) const SCALED_ROTATION: Family =
    ("scaled-rotation", |s| s.rotation() * s.random.uniform(1.0, 2.0));
pub(crate) const SCALED_ROWS: Family = ("scaled-rows", |s| {
    let decades = s.digits() * [0.4, 1.5][s.index % 2];
    DMat3::from_diagonal(s.three(|r| r.decades(-decades, decades))) * s.gaussian()
});
pub(crate) const INTEGERS: Family = ("integers", |s| s.integers());
pub(crate) const NON_FINITE: Family = ("non-finite", |s| s.non_finite());

pub(crate) const ANY_BITS: Family = ("any-bits", |s| {
    DMat3::from_cols_array(&any_bits(s.random).map(|bits| f32::from_bits(bits).into()))
});

/// Where errors run largest: no structure, close or equal values, and a spread of them.
pub(crate) const SEARCH_STARTS: Family = ("search-starts", |s| match (s.index % 6, s.digits()) {
    (0, digits) => s.with_values(|r| [(); 3].map(|()| 1.0 + r.decades(-digits, 0.0))),
    (1, digits) => s.with_values(|r| [1.0, 1.0 + r.decades(-digits, 0.0), r.uniform(0.0, 1.0)]),
    (2, _) => s.with_values(|r| [1.0, r.decades(-3.0, 0.0), r.decades(-3.0, 0.0)]),
    _ => s.gaussian(),
});

/// What `f64` gets beside [`FAMILIES`], since those stop where `f32` does.
pub(crate) const DEEPER: &[Family] = &[
    ("identity-1e-15", |s| DMat3::IDENTITY + s.gaussian() * 1e-15),
    ("condition-1e14", |s| s.with_condition(14.0)),
    ("twenty-decades", |s| s.with_values(|r| [(); 3].map(|()| r.decades(-20.0, 0.0)))),
    ("wild-entries", |s| s.entries(|r| r.gaussian() * r.decades(-140.0, 140.0))),
];

/// Transforms as scenes have them.
pub(crate) const TRANSFORMS: &[Family] = &[
    ("rigid", |s| s.scaled_axes()),
    ("slight-shear", |s| {
        let decades = -s.digits();
        (DMat3::IDENTITY + s.gaussian() * s.random.decades(decades, -1.0)) * s.scaled_axes()
    }),
    ("flattened", |s| {
        let lost = s.three(|r| f64::from(r.bits() % 3 > 0));
        DMat3::from_diagonal(lost) * s.scaled_axes()
    }),
];

/// Matrices that scaling makes look singular, and singular ones that rounding makes look scaled.
pub(crate) const NEARLY_SINGULAR: &[Family] = &[
    ("far-translation", |s| {
        let mut transform = DMat3::from_angle(s.random.uniform(-3.0, 3.0));
        transform.z_axis = (s.gaussian().x_axis * s.random.decades(2.0, 7.0)).with_z(1.0);
        transform
    }),
    ("projector", |s| {
        let digits = s.digits();
        let tilt = s.gaussian().x_axis * s.random.decades(-digits, -1.0);
        let tilt = if s.size == 2 { tilt.with_z(0.0) } else { tilt };
        let n = (DVec3::AXES[s.index % s.size] + tilt).normalize();
        let entry =
            |at: usize| f64::from(at.is_multiple_of(4)) - s.precision.round(n[at / 3] * n[at % 3]);
        DMat3::from_cols_array(&std::array::from_fn(entry))
    }),
];

/// Where an implicit solver works.
pub(crate) const MILD_STRETCH: Family = ("mild-stretch", |s| {
    let values = s.three(|r| [1.0, 0.501, 1.999, r.uniform(0.5, 2.0)][r.bits() as usize % 4]);
    s.rotation() * DMat3::from_diagonal(values) * s.rotation()
});

/// Beside [`ESSENTIAL`], for the functions of tensors.
pub(crate) const TENSORS: &[Family] = &[
    ("small-strain", |s| {
        let digits = s.digits();
        (DMat3::IDENTITY + s.gaussian() * s.random.decades(-digits, -1.0))
            * [1.0, s.random.decades(-3.0, 1.0)][s.index % 2]
    }),
    ("wide-values", |s| s.gaussian() * s.random.uniform(1.0, 40.0)),
];

/// Its rows and its columns are each scaled so far that its entries span much of the range.
pub(crate) const SCALED_BOTH_WAYS: Family = ("scaled-both-ways", |s| {
    let decades = s.precision.pick(9.0, 24.0);
    let [rows, columns] =
        [(); 2].map(|()| DMat3::from_diagonal(s.three(|r| r.decades(-decades, decades))));
    rows * s.gaussian() * columns
});

/// Those of [`FAMILIES`] that an operation needs if its method has met them all.
pub(crate) const ESSENTIAL: [&str; 10] = [
    "gaussian",
    "condition-1e3",
    "rank2",
    "rank0",
    "two-equal",
    "all-equal",
    "clustered",
    "scaled",
    "integers",
    "non-finite",
];

pub(crate) const FAMILIES: &[Family] = &[
    GAUSSIAN,
    ("identity-1e-3", |s| DMat3::IDENTITY + s.gaussian() * 1e-3),
    ("identity-1e-7", |s| DMat3::IDENTITY + s.gaussian() * 1e-7),
    ("rotation", |s| s.rotation()),
    ("reflection", |s| s.rotation() * DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0))),
    ("condition-1e3", |s| s.with_condition(3.0)),
    ("condition-1e6", |s| s.with_condition(6.0)),
    ("rank2", |s| s.with_values(|r| [1.0, r.uniform(0.0, 1.0), 0.0])),
    ("rank1", |s| s.with_values(|_| [1.0, 0.0, 0.0])),
    ("rank0", |s| s.entries(|r| 0.0 * r.sign())),
    ("two-equal", |s| s.with_values(|r| [1.0, 1.0, r.decades(-2.0, 2.0)])),
    ("all-equal", |s| s.with_values(|_| [1.0; 3])),
    ("nine-decades", |s| s.with_values(|r| [(); 3].map(|()| r.decades(-9.0, 0.0)))),
    ("clustered", |s| {
        let digits = s.digits();
        s.with_values(|r| [(); 3].map(|()| 1.0 + r.decades(-digits, 0.0)))
    }),
    ("scaled-columns", |s| {
        s.gaussian() * DMat3::from_diagonal(s.three(|r| r.decades(-12.0, 12.0)))
    }),
    SCALED_ROWS,
    ("scaled-entries", |s| s.entries(|r| r.gaussian() * r.decades(-15.0, 15.0))),
    SCALED,
    ("range-ends", |s| {
        s.with_largest(range(s.precision)[s.index % 2] * [1.000001, 0.999999][s.index % 2])
    }),
    ("out-of-range", |s| {
        let sizes =
            s.precision.pick([1e-44, 1e-38, 1e-33, 3.4e38], [1e-323, 2e-308, 1e-299, 1.79e308]);
        s.with_largest(sizes[s.index % 4])
    }),
    INTEGERS,
    ("deformation", |s| s.deformation()),
    ("hard", |s| DMat3::from_cols_array(&HARD[s.index % HARD.len()]).transpose()),
    NON_FINITE,
];

/// What a family draws from.
pub(crate) struct Source<'a> {
    pub random: &'a mut Random,
    pub size: usize,
    pub precision: Precision,
    /// Whether built matrices should be symmetric, so that their spectrum reaches `eigh`.
    pub symmetric: bool,
    pub index: usize,
}

impl Source<'_> {
    /// The decades after which a difference is lost.
    fn digits(&self) -> f64 {
        self.precision.pick(8.0, 17.0)
    }

    /// A rotation of scales over twelve decades, with mirrors and zeros.
    fn scaled_axes(&mut self) -> DMat3 {
        let scales = self.three(|r| r.sign() * r.decades(-6.0, 6.0) * f64::from(r.bits() % 8 > 0));
        self.rotation() * DMat3::from_diagonal(scales)
    }

    fn entries(&mut self, entry: impl Fn(&mut Random) -> f64) -> DMat3 {
        DMat3::from_cols_array(&[(); 9].map(|()| entry(self.random)))
    }

    fn three(&mut self, entry: impl Fn(&mut Random) -> f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| entry(self.random)))
    }

    pub fn gaussian(&mut self) -> DMat3 {
        self.entries(Random::gaussian)
    }

    fn rotation(&mut self) -> DMat3 {
        let in_space = f64::from(self.size == 3);
        let [x, y, z, w] = [(); 4].map(|()| self.random.gaussian());
        DMat3::from_quat(DQuat::from_xyzw(x * in_space, y * in_space, z, w).normalize())
    }

    /// These singular values, with random signs, overall size and vectors.
    fn with_values(&mut self, values: impl Fn(&mut Random) -> [f64; 3]) -> DMat3 {
        let values = DVec3::from_array(values(self.random)) * self.three(Random::sign);
        let u = self.rotation();
        let v = if self.symmetric { u } else { self.rotation() };
        u * DMat3::from_diagonal(values * self.random.uniform(1.0, 2.0)) * v.transpose()
    }

    fn with_condition(&mut self, decades: f64) -> DMat3 {
        self.with_values(|r| [1.0, 10f64.powf(-decades), r.decades(-decades, 0.0)])
    }

    fn with_largest(&mut self, largest: f64) -> DMat3 {
        let mut matrix = self.entries(|r| r.uniform(-1.0, 1.0));
        matrix.x_axis[self.index / 4 % self.size] = self.random.sign();
        matrix * largest
    }

    /// Matrices over {−2..2}. The stride is coprime to 5, so 5^(n²) in a row are all different.
    fn integers(&mut self) -> DMat3 {
        let mut digits = self.index as u64 * 1_207_093;
        let mut matrix = DMat3::ZERO;
        for entry in 0..self.size * self.size {
            matrix.col_mut(entry / self.size)[entry % self.size] = (digits % 5) as f64 - 2.0;
            digits /= 5;
        }
        matrix
    }

    /// A deformation gradient, as a simulation integrates it: F ← (I + Δt ∇v) F, in a flow that
    /// spins much and strains a little.
    fn deformation(&mut self) -> DMat3 {
        let (spin, strain) = (self.gaussian(), self.gaussian() * self.random.decades(-5.0, -0.5));
        let step = DMat3::IDENTITY + (spin - spin.transpose() + strain) * 0.01;
        (0..self.index % 100).fold(DMat3::IDENTITY, |f, _| step * f)
    }

    /// Every other matrix is finite, to show that it is left alone.
    fn non_finite(&mut self) -> DMat3 {
        let mut matrix = self.gaussian();
        let entry = self.random.bits() as usize % (self.size * self.size);
        let specials = [f64::NAN, 1.0, f64::INFINITY, 1.0, f64::NEG_INFINITY, 1.0, -f64::NAN, 1.0];
        matrix.col_mut(entry / self.size)[entry % self.size] = specials[self.index % 8];
        matrix
    }
}

/// The top left of `matrix`, column by column.
pub(crate) fn corner(matrix: DMat3, size: usize) -> impl Iterator<Item = f64> {
    (0..size * size).map(move |at| matrix.col(at / size)[at % size])
}

/// The bits of a matrix whose entries are spread over anything from one binade to all, anywhere in
/// the range. Some have few digits, and some are zeros, subnormals, infinities and NaN of either sign.
pub(crate) fn any_bits(random: &mut Random) -> [u32; 9] {
    let (top, spread) = (random.bits() % 256, 1 << (random.bits() % 9));
    let (digits, zeros) = ([0x7f_ffff, 0x60_0000][random.bits() as usize % 2], random.bits() % 8);
    [(); 9].map(|()| {
        let exponent = top.saturating_sub(random.bits() % spread) as u32;
        let bits = (random.bits() as u32 & (1 << 31 | digits)) | exponent << 23;
        if random.bits() % 16 < zeros { bits & 1 << 31 } else { bits }
    })
}
