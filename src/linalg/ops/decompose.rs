//! A transform as a translation, a rotation and a scale.

use glam::DMat3;

use super::cases::{self, COUNT};
use super::prelude::*;
use crate::error::ErrorKind;
use crate::kernel::case::Case;
use crate::lanes::each;
use crate::linalg::check::families::{Family, Source, TRANSFORMS};
use crate::linalg::check::matrix::largest;
use crate::linalg::check::transform;
use crate::linalg::math::algebra::Vector;
use crate::linalg::math::steps::{largest_power, quotient, scale_for};
use crate::linalg::math::transform::{Parts, unit_columns};
use crate::linalg::options::Shape;

/// In an affine matrix's last row, the most that the others may be of w.
const STRAY: f64 = 1e-6;

/// The sizes that w may have.
const W_RANGE: [f64; 2] = [1e-30, 1e30];

/// A transform that scales, then rotates, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// The last column.
    pub translation: [f32; 3],
    /// A unit quaternion (x, y, z, w), with w ≥ 0.
    pub rotation: [f32; 4],
    /// Along each axis. For a mirror, x is negative.
    pub scale: [f32; 3],
    /// What those fail to rebuild of the worst column of the 3×3 part, over that column's length.
    pub shear: f32,
}

/// Takes a column-major 4×4 transform apart.
///
/// The rotation is the closest to the columns brought to unit length, so it is a unit quaternion
/// under shear and at zero scales too. A last row of (0, 0, 0, w) is divided out. With any other,
/// the matrix is projective or transposed, and all results are NaN.
///
/// ```
/// use glam::{Mat4, Quat, Vec3};
///
/// let (scale, turn) = (Vec3::new(-2.0, 1e-6, 0.5), Quat::from_rotation_y(1.0));
/// let m = Mat4::from_scale_rotation_translation(scale, turn, Vec3::X);
/// let parts = sigmapack::linalg::decompose(m.to_cols_array());
/// assert!(Quat::from_array(parts.rotation).abs_diff_eq(turn, 1e-6));
/// assert!((Vec3::from(parts.scale) / scale).abs_diff_eq(Vec3::ONE, 1e-6) && parts.shear < 1e-6);
/// ```
pub fn decompose(m: [f32; 16]) -> Transform {
    let [x, y, z, qx, qy, qz, qw, sx, sy, sz, shear, ..] =
        Words::of(Op(Shape::Homogeneous), 3, &m).floats;
    Transform { translation: [x, y, z], rotation: [qx, qy, qz, qw], scale: [sx, sy, sz], shear }
}

impl Kernel {
    /// As [`decompose`]. Writes `translation`, `rotation`, `scale` and `shear`, so on a GPU it
    /// needs five storage buffers, or ports that share one.
    ///
    /// # Errors
    /// If the layout is 2×2.
    pub fn decompose(layout: Layout, shape: Shape) -> Result<Self> {
        Ok(Self::matrix(layout, Op::new(Options { shape, ..Options::new(layout) })?))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Op(Shape);

impl Op {
    #[inline(always)]
    fn translation<T: Real>(self, given: impl Given<T>) -> Vector<T, 3> {
        let [rows, columns] = self.0.extent();
        Vector(
            each!(i in 3 => if columns == 4 { given.number(3 * rows + i) } else { given.number(0).constant(0.0) }),
        )
    }

    #[inline(always)]
    fn w<T: Real>(self, given: impl Given<T>) -> T {
        if self.0 == Shape::Homogeneous { given.number(15) } else { given.number(0).constant(1.0) }
    }
}

impl Operation for Op {
    const NAME: &str = "decompose";
    const OUTPUTS: &[Output] = &[
        Output::Values("translation"),
        Output::Quaternion("rotation"),
        Output::Values("scale"),
        Output::Number("shear"),
    ];
    const BOUNDS: &[Bound] = transform::BOUNDS;
    const HAS_2X2: bool = false;
    const IS_FUSED: bool = false;
    const FAMILIES: &[Family] = TRANSFORMS;

    fn new(options: Options) -> Result<Self> {
        if options.layout.size() != 3 {
            return Err(ErrorKind::Argument
                .because("decompose is for transforms of space, and not for 2×2 matrices"));
        }
        Ok(Self(options.shape))
    }

    fn variant(self) -> &'static str {
        match self.0 {
            Shape::Linear => "/3x3",
            Shape::Affine => "/3x4",
            Shape::Homogeneous => "/4x4",
        }
    }

    fn inputs(self, _: usize) -> Vec<(&'static str, [usize; 2])> {
        vec![("a", self.0.extent())]
    }

    fn accepts(self, a: &[f64]) -> bool {
        let [_, _, _, x, _, _, _, y, _, _, _, z, _, _, _, w] = *a else { return true };
        largest(&[x, y, z]) <= STRAY * w.abs() && (W_RANGE[0]..W_RANGE[1]).contains(&w.abs())
    }

    fn test_item(self, a: DMat3, source: &mut Source<'_>) -> Vec<f64> {
        let last_row = match source.index % 37 {
            31 => [0.0, 3e-7, -6e-8, 0.999_999_94],
            32 => [0.0, 0.0, 0.0, source.random.sign() * source.random.uniform(0.5, 2.0)],
            33 => [0.0, 0.0, -1.0, 0.0],
            34 => [2e-6, 0.0, 0.0, 1.0],
            35 => [0.0, f64::NAN, 0.0, 1.0],
            _ => [0.0, 0.0, 0.0, 1.0],
        };
        let mut translation = source.gaussian().x_axis;
        if source.index % 37 == 36 {
            translation.y = f64::INFINITY;
        }
        let ([rows, columns], all) = (self.0.extent(), [a.x_axis, a.y_axis, a.z_axis, translation]);
        (0..rows * columns)
            .map(|at| all[at / rows].extend(last_row[at / rows])[at % rows])
            .collect()
    }

    fn search_starts(measure: usize) -> Family {
        TRANSFORMS[measure.min(1)]
    }

    fn wgsl(self, _: &str) -> String {
        let parts = match self.0 {
            Shape::Linear => "sp_mat3_decompose(a)",
            Shape::Affine => {
                "sp_mat4_decompose(mat4x4f(vec4f(a[0], 0), vec4f(a[1], 0), vec4f(a[2], 0), vec4f(a[3], 1)))"
            }
            Shape::Homogeneous => "sp_mat4_decompose(a)",
        };
        format!(
            "let parts = {parts}; let translation = parts.translation; let rotation = parts.rotation; \
             let scale = parts.scale; let shear = parts.shear;"
        )
    }

    #[inline(always)]
    fn prepare<T: Real, const N: usize>(self, given: impl Given<T>, work: &mut Work<T, N>) {
        let (mut a, w) = (given.square::<3>(0, self.0.extent()[0]), self.w(given));
        let mut power = largest_power(self.translation(given));
        if self.0 == Shape::Homogeneous {
            let (size, infinity) = (w.abs(), w.constant(f64::INFINITY));
            let in_range = T::choose(size.less_than(w.constant(W_RANGE[0])), infinity, size);
            let allowed = T::choose(
                in_range.less_than(w.constant(W_RANGE[1])),
                size * w.constant(STRAY),
                -infinity,
            );
            for i in 0..3 {
                a.0[i] = a[i].times_sign(w);
                power =
                    T::choose(given.number(4 * i + 3).abs().less_than(allowed), power, infinity);
            }
        }
        let (b, poison);
        (b, work.columns, poison) = unit_columns(a);
        work.scale.poison = poison.or_bits(scale_for(power).poison);
        // The method takes its matrices at this scale.
        work.a = b.resized().scale(w.constant((2u64 << T::PRECISION.mantissa_bits()) as f64));
    }

    #[inline(always)]
    fn is_settled<T: Real, const N: usize>(self, work: &Work<T, N>) -> bool {
        T::all(work.columns.is_rigid)
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let (translation, w) = (self.translation(results.given()), self.w(results.given()));
        let b =
            work.a.resized().scale(w.constant(1.0 / (2u64 << T::PRECISION.mantissa_bits()) as f64));
        let Parts { rotation, scale, shear } = match self.is_settled(work) {
            true => work.columns.parts(b, None),
            false => work.columns.parts(b, Some((work.factors.u * work.factors.vt).resized())),
        };
        let inverse = quotient(w.constant(1.0), w);
        results.vector(translation * inverse);
        results.vector(rotation);
        results.vector(scale * inverse.abs());
        results.output(1, [shear]);
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        transform::judge(it, self.0.extent(), errors)
    }
}

/// The usual cases, which are 4×4, and the other shapes.
pub(crate) fn cases() -> Vec<Case> {
    let mut all = cases::usual::<Op>();
    for shape in [Shape::Linear, Shape::Affine] {
        for layout in [Layout::Mat3, Layout::Mat3A, Layout::Mat3RowMajor, Layout::DMat3] {
            all.push(cases::case(layout, Op(shape), TRANSFORMS[1].0, TRANSFORMS[1], COUNT));
        }
    }
    all
}
