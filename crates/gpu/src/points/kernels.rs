//! The kernels over sets of points.

use super::{FitOptions, Plane, PlaneOptions, Point, RigidFit};
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::call::Call;
use crate::kernel::signature::{Port, Scalar, Signature};

const FIT: &[Bound] = &[
    Bound::eps("rotation", 4.0),
    Bound::eps("thin rotation", 2.0),
    Bound::eps("free twist", 12.0),
    Bound::eps("orthogonality", 12.0),
    Bound::eps("scale", 8.0),
    Bound::eps("rms", 8.0),
    Bound::eps("values", 8.0),
    Bound::eps("places", 8.0),
    Bound::RULES,
];
const PLANE: &[Bound] = &[
    Bound::eps("normal", 4.0),
    Bound::eps("thin normal", 2.0),
    Bound::eps("length", 4.0),
    Bound::eps("variances", 8.0),
    Bound::eps("centre", 8.0),
    Bound::RULES,
];

/// The [`points`](crate::points) module says what a set is.
impl Kernel {
    /// The rotation and translation that best take each set of `sources` to the same set of `targets`.
    ///
    /// It reads `sets`, any `indices`, `sources`, `targets`, any `weights` and any `previous`, in that order.
    /// It writes `fits`, which are [`RigidFit`]s.
    pub fn fit(point: Point, options: FitOptions) -> Self {
        PointsCall {
            point,
            is_plane: false,
            fit: options,
            viewpoint: Viewpoint::None,
            has_starts: false,
        }
        .kernel()
    }

    /// The plane that is nearest to each set of `points`.
    ///
    /// It reads `sets`, any `indices`, `points` and any `viewpoint`, in that order. It writes `planes`,
    /// which are [`Plane`]s.
    pub fn fit_plane(point: Point, PlaneOptions { indices, viewpoint }: PlaneOptions) -> Self {
        let fit = FitOptions { indices, ..FitOptions::default() };
        let viewpoint = if viewpoint { Viewpoint::One } else { Viewpoint::None };
        PointsCall { point, is_plane: true, fit, viewpoint, has_starts: false }.kernel()
    }

    /// A fit or a plane that reads the list `weights` too, after its points. Give it any views afterwards.
    ///
    /// # Errors
    /// If it is neither.
    pub fn with_weights(self) -> Result<Self> {
        self.of_points(|call| PointsCall { fit: FitOptions { weights: true, ..call.fit }, ..call })
    }

    /// A plane whose last input is `viewpoints`, with one for each set. Give it any views afterwards.
    ///
    /// # Errors
    /// If it is no plane.
    pub fn with_viewpoints(self) -> Result<Self> {
        match self.call() {
            Call::Points(call) if !call.is_plane => {
                Err(ErrorKind::Argument.because("a fit has no viewpoint"))
            }
            _ => self.of_points(|call| PointsCall { viewpoint: Viewpoint::Each, ..call }),
        }
    }

    /// A fit or a plane whose `sets` have three more numbers, which are added to each point's index in the
    /// sources, the targets and the weights. So many sets can share one source, with no copy. A plane takes its
    /// points at the first. Give it any views afterwards.
    ///
    /// # Errors
    /// If it is neither.
    pub fn with_starts(self) -> Result<Self> {
        self.of_points(|call| PointsCall { has_starts: true, ..call })
    }

    fn of_points(self, change: impl Fn(PointsCall) -> PointsCall) -> Result<Self> {
        match *self.call() {
            Call::Points(call) => Ok(change(call).kernel()),
            _ => {
                Err(ErrorKind::Argument
                    .because(format!("{} does not take sets of points", self.id())))
            }
        }
    }
}

/// A plane is summed as a fit is, with its points as both source and target.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq)]
pub struct PointsCall {
    pub point: Point,
    pub is_plane: bool,
    pub fit: FitOptions,
    pub viewpoint: Viewpoint,
    pub has_starts: bool,
}

#[doc(hidden)]
#[derive(Clone, Copy, PartialEq)]
pub enum Viewpoint {
    None,
    One,
    Each,
}

impl Point {
    /// Every type of point.
    pub const ALL: &[Self] = &[Self::Vec3, Self::Vec2, Self::DVec3, Self::DVec2];

    /// The coordinates of a point: 2 or 3.
    pub const fn size(self) -> usize {
        if matches!(self, Self::Vec2 | Self::DVec2) { 2 } else { 3 }
    }

    /// The type of each.
    pub const fn scalar(self) -> Scalar {
        if matches!(self, Self::Vec2 | Self::Vec3) { Scalar::F32 } else { Scalar::F64 }
    }
}

impl PointsCall {
    /// With each choice of options.
    pub(crate) fn every(is_plane: bool) -> Vec<Kernel> {
        let with = |point: Point, choices: u8| {
            let [indices, weights, scale, previous] =
                [0, 1, 2, 3].map(|bit| choices >> bit & 1 == 1);
            let viewpoint = [Viewpoint::None, Viewpoint::One, Viewpoint::Each]
                [usize::from(choices / 4) * usize::from(is_plane)];
            let fit = FitOptions { indices, weights, scale: scale && !is_plane, previous };
            Self {
                point,
                is_plane,
                fit: FitOptions { previous: previous && !is_plane, ..fit },
                viewpoint,
                has_starts: false,
            }
            .kernel()
        };
        let choices = 0..if is_plane { 12 } else { 16 };
        Point::ALL
            .iter()
            .flat_map(|&point| choices.clone().map(move |bits| with(point, bits)))
            .collect()
    }

    pub fn kernel(self) -> Kernel {
        Kernel::new(Call::Points(self), self.signature())
    }

    pub(super) fn signature(self) -> Signature {
        let (Self { is_plane, fit, viewpoint, .. }, size, scalar) =
            (self, self.point.size(), self.point.scalar());
        let points = |name| Port::vector(name, scalar, size).list();
        let inputs = [
            (true, Port::vector("sets", Scalar::U32, if self.has_starts { 5 } else { 2 })),
            (fit.indices, Port::number("indices", Scalar::U32).list()),
            (true, points(if is_plane { "points" } else { "sources" })),
            (!is_plane, points("targets")),
            (fit.weights, Port::number("weights", scalar).list()),
            (fit.previous, Port::matrix("previous", scalar, [size; 2])),
            (viewpoint == Viewpoint::One, points("viewpoint")),
            (viewpoint == Viewpoint::Each, Port::vector("viewpoints", scalar, size)),
        ];
        let output = match is_plane {
            true => Port::vector("planes", scalar, size_of::<Plane>() / 4),
            false => Port::vector("fits", scalar, size_of::<RigidFit>() / 4),
        };
        let inputs = inputs.into_iter().filter_map(|(is_read, port)| is_read.then_some(port));
        Signature::new(inputs, [output])
    }

    pub(crate) fn id(self) -> String {
        let Self { point, is_plane, fit, viewpoint, has_starts } = self;
        let options = [
            (fit.indices, "/indices"),
            (fit.weights, "/weights"),
            (fit.scale, "/scale"),
            (fit.previous, "/previous"),
            (viewpoint == Viewpoint::One, "/viewpoint"),
            (viewpoint == Viewpoint::Each, "/viewpoints"),
            (has_starts, "/starts"),
        ];
        let options =
            String::from_iter(options.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| *name));
        format!("fit{}/{point:?}{options}", if is_plane { "-plane" } else { "" }).to_lowercase()
    }

    pub(crate) fn bounds(self) -> Vec<Bound> {
        if self.is_plane { PLANE } else { FIT }.into()
    }
}
