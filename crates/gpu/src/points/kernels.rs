//! The kernels over sets of points.

use super::{FitOptions, Plane, PlaneOptions, Point, RigidFit};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::call::{Call, Program};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::Library;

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
        PointsCall { point, is_plane: false, fit: options, viewpoint: false }.kernel()
    }

    /// The plane that is nearest to each set of `points`.
    ///
    /// It reads `sets`, any `indices`, `points` and any `viewpoint`, in that order. It writes `planes`,
    /// which are [`Plane`]s.
    pub fn fit_plane(point: Point, PlaneOptions { indices, viewpoint }: PlaneOptions) -> Self {
        let fit = FitOptions { indices, ..FitOptions::default() };
        PointsCall { point, is_plane: true, fit, viewpoint }.kernel()
    }
}

/// A plane takes the first pass of a fit, with its points as both source and target.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct PointsCall {
    pub point: Point,
    pub is_plane: bool,
    pub fit: FitOptions,
    pub viewpoint: bool,
}

impl Point {
    /// Every type of point.
    pub const ALL: &[Self] = &[Self::Vec3, Self::Vec2, Self::DVec3, Self::DVec2];

    /// Its coordinates: 2 or 3.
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
            match is_plane {
                true => Kernel::fit_plane(point, PlaneOptions { indices, viewpoint: weights }),
                false => Kernel::fit(point, FitOptions { indices, weights, scale, previous }),
            }
        };
        let choices = 0..if is_plane { 4 } else { 16 };
        Point::ALL
            .iter()
            .flat_map(|&point| choices.clone().map(move |bits| with(point, bits)))
            .collect()
    }

    fn kernel(self) -> Kernel {
        let (Self { is_plane, fit, viewpoint, .. }, size, scalar) =
            (self, self.point.size(), self.point.scalar());
        let points = |name| Port::vector(name, scalar, size).list();
        let inputs = [
            (true, Port::vector("sets", Scalar::U32, 2)),
            (fit.indices, Port::number("indices", Scalar::U32).list()),
            (true, points(if is_plane { "points" } else { "sources" })),
            (!is_plane, points("targets")),
            (fit.weights, Port::number("weights", scalar).list()),
            (fit.previous, Port::matrix("previous", scalar, [size; 2])),
            (viewpoint, points("viewpoint")),
        ];
        let output = match is_plane {
            true => Port::vector("planes", scalar, size_of::<Plane>() / 4),
            false => Port::vector("fits", scalar, size_of::<RigidFit>() / 4),
        };
        let inputs = inputs.into_iter().filter_map(|(is_read, port)| is_read.then_some(port));
        Kernel::new(Call::Points(self), Signature::new(inputs, [output]))
    }

    pub(crate) fn id(self) -> String {
        let Self { point, is_plane, fit, viewpoint } = self;
        let options = [
            (fit.indices, "/indices"),
            (fit.weights, "/weights"),
            (fit.scale, "/scale"),
            (fit.previous, "/previous"),
            (viewpoint, "/viewpoint"),
        ];
        let options =
            String::from_iter(options.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| *name));
        format!("fit{}/{point:?}{options}", if is_plane { "-plane" } else { "" }).to_lowercase()
    }

    pub(crate) fn bounds(self) -> Vec<Bound> {
        if self.is_plane { PLANE } else { FIT }.into()
    }

    /// The entry files reach the ports through the functions that this writes.
    pub(crate) fn program(self) -> Program {
        let (Self { is_plane, fit, viewpoint, .. }, size) = (self, self.point.size());
        let bits = |list: &str, at: &str| {
            format!("let p = {list}({at}); return vec3u(p[0], p[1], {});", ["0u", "p[2]"][size - 2])
        };
        let [source, target] = if is_plane { ["points"; 2] } else { ["sources", "targets"] };
        let points = format!("min({source}_length(), {target}_length())");
        let points = if fit.weights { format!("min({points}, weights_length())") } else { points };
        let entry = |at: usize| match (at / 3, at % 3) {
            (column, row) if fit.previous && column.max(row) < size => {
                format!("bitcast<f32>(previous[{}])", column * size + row)
            }
            (column, row) => format!("{}.0", u8::from(column == row)),
        };
        let ports = [
            format!("const SP_IS_FLAT = {};", size == 2),
            format!("const SP_SCALES = {};", fit.scale),
            format!("const SP_HAS_VIEWPOINT = {viewpoint};"),
            format!("fn sp_points() -> u32 {{ return {points}; }}"),
            format!(
                "fn sp_members() -> u32 {{ return {}(); }}",
                if fit.indices { "indices_length" } else { "sp_points" }
            ),
            format!(
                "fn sp_member(at: u32) -> u32 {{ return {}; }}",
                if fit.indices { "indices(at)[0]" } else { "at" }
            ),
            format!("fn sp_source(at: u32) -> vec3u {{ {} }}", bits(source, "at")),
            format!("fn sp_target(at: u32) -> vec3u {{ {} }}", bits(target, "at")),
            format!(
                "fn sp_weight(at: u32) -> u32 {{ return {}; }}",
                if fit.weights { "weights(at)[0]" } else { "0x3f800000u" }
            ),
            format!(
                "fn sp_previous() -> mat3x3f {{ return mat3x3f({}); }}",
                Vec::from_iter((0..9).map(entry)).join(", ")
            ),
            format!(
                "fn sp_viewpoint() -> vec3u {{ {} }}",
                if viewpoint { bits("viewpoint", "0u") } else { "return vec3u();".into() }
            ),
        ];
        let own = if is_plane {
            shader_text!("entry/fit_plane.wgsl")
        } else {
            shader_text!("entry/fit.wgsl")
        };
        let source =
            [Library::Linalg.wgsl(), shader_text!("entry/sums.wgsl"), own, &ports.join("\n\n"), ""];
        Program { is_cooperative: true, ..Program::new(source.join("\n")) }
    }
}
