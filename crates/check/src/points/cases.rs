//! Sets of points to test on.

use glam::{DMat3, DVec3};
use sigmapack_gpu::points::{FitOptions, PlaneOptions, Point};
use sigmapack_gpu::{Arrangement, Kernel, Scalar, View};

use crate::case::{Case, bytes};
use crate::linalg::twist::any_turn;
use crate::random::Random;

/// How one set is drawn.
#[derive(Clone, Copy)]
struct Cloud {
    length: usize,
    /// Along its three axes.
    widths: DVec3,
    /// From the origin, and of the noise in its target, both over its size.
    distance: f64,
    noise: f64,
    size: f64,
    is_mirrored: bool,
    /// Whether it may hold a bad index, weight or point.
    is_spoilt: bool,
    /// The weight of its first point, beside the others.
    anchor: f64,
}

/// It changes the usual cloud, given the set's index.
type Family = (&'static str, fn(&mut Cloud, &mut Random, usize));

const FAMILIES: &[Family] = &[
    ("ball", |_, _, _| {}),
    ("exact", |it, _, _| it.noise = 0.0),
    ("unrelated", |it, _, _| it.noise = 10.0),
    ("mirrored", |it, _, _| it.is_mirrored = true),
    ("flat", |it, _, _| it.widths.z = 0.0),
    ("rod", |it, random, _| {
        let width = random.decades(-3.0, -0.5);
        (it.widths, it.noise) =
            (DVec3::new(1.0, width, width * random.uniform(0.0, 1.0)), it.noise * width);
    }),
    ("line", |it, random, _| {
        (it.widths, it.noise, it.distance) = (DVec3::X, 0.0, random.decades(-1.0, 5.0))
    }),
    ("far", |it, random, _| (it.distance, it.size) = (random.decades(4.0, 6.0), 1.0)),
    ("specks", |it, random, _| it.distance = random.decades(6.0, 8.0)),
    ("any-size", |it, random, _| it.size = random.decades(-15.0, 15.0)),
    ("few", |it, _, at| it.length = at % 4),
    ("spoilt", |it, _, _| it.is_spoilt = true),
    ("long", |it, _, at| {
        it.length = [1024, 1025, 100_000, 0, 3000]
            .get(at / 2)
            .filter(|_| at % 2 == 0)
            .map_or(3, |&long| long);
        (it.distance, it.widths.y, it.widths.z) = (1e6 * (at % 8) as f64 / 4.0, 0.1, 0.1);
        (it.size, it.widths.x) = (1.0, 10.0);
    }),
    ("needle", |it, random, _| {
        let width = random.decades(-5.5, -3.0);
        (it.widths, it.noise) =
            (DVec3::new(1.0, width, width * random.uniform(0.0, 1.0)), it.noise * width);
    }),
    ("anchored", |it, random, _| (it.anchor, it.distance) = (random.decades(8.0, 14.0), 1e3)),
];

/// Three workgroups, and one more set.
const SETS: usize = 193;

const ALL: FitOptions = FitOptions { indices: true, weights: true, scale: true, previous: true };

fn kernels(point: Point) -> [Kernel; 4] {
    [
        Kernel::fit(point, FitOptions::default()),
        Kernel::fit_plane(point, PlaneOptions::default()),
        Kernel::fit(point, ALL),
        Kernel::fit_plane(point, PlaneOptions { indices: true, viewpoint: true }),
    ]
}

pub(crate) fn timed() -> Vec<Kernel> {
    [Point::Vec3, Point::DVec3]
        .into_iter()
        .flat_map(|point| kernels(point).into_iter().take(2))
        .collect()
}

pub(crate) fn quick() -> Vec<Case> {
    let case = |kernel: &Kernel, point: Point, name: &str, family: Family| {
        let own = kernel.clone();
        Case::new(kernel, name, move |random| draw(&own, point, family, random))
    };
    let mut cases = Vec::new();
    for &point in Point::ALL {
        for kernel in kernels(point) {
            cases.extend(FAMILIES.iter().map(|&family| case(&kernel, point, family.0, family)));
        }
    }
    for mut kernel in kernels(Point::Vec3).into_iter().skip(2) {
        for port in kernel.signature().ports.clone() {
            let view = View::new(4, port.bytes() + 12).arranged(Arrangement::RowMajor);
            kernel = kernel.view(port.name(), view).expect("the stride has room");
        }
        cases.push(case(&kernel, Point::Vec3, "strided", FAMILIES[6]));
    }
    for point in [Point::Vec3, Point::DVec2] {
        let [.., fit, plane] = kernels(point);
        for kernel in [Ok(fit), plane.with_weights().and_then(Kernel::with_viewpoints)]
            .into_iter()
            .flatten()
            .flat_map(Kernel::with_starts)
        {
            cases.extend(
                [FAMILIES[0], FAMILIES[11]].map(|family| case(&kernel, point, family.0, family)),
            );
        }
    }
    cases
}

fn draw(kernel: &Kernel, point: Point, (_, family): Family, random: &mut Random) -> Vec<Vec<u8>> {
    let (size, has_indices) = (point.size(), kernel.port_named("indices").is_ok());
    let (mut sets, mut indices, mut previous) = (Vec::new(), Vec::new(), Vec::new());
    let [mut sources, mut targets, mut weights] = [(); 3].map(|()| Vec::new());
    let gaussian =
        |random: &mut Random| DVec3::new(random.gaussian(), random.gaussian(), random.gaussian());
    for at in 0..SETS {
        let mut it = Cloud {
            length: 3 + (random.bits() % 60) as usize,
            widths: DVec3::ONE,
            distance: 1.0,
            noise: random.decades(-6.0, -1.0),
            size: random.decades(-1.0, 1.0),
            is_mirrored: false,
            is_spoilt: false,
            anchor: 1.0,
        };
        family(&mut it, random, at);
        let [before, after, last] = [(); 3].map(|()| DMat3::from_quat(any_turn(random, size)));
        let after = after
            * DMat3::from_diagonal(DVec3::new(if it.is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        let (places, growth) =
            ([(); 2].map(|()| gaussian(random) * it.distance), random.decades(-0.3, 0.3));
        let first = weights.len();
        sets.push([first as u32, it.length as u32]);
        indices.extend((first..first + it.length).rev().map(|index| index as u32));
        for _ in 0..it.length {
            let p = gaussian(random) * it.widths;
            let q = after * p * growth + gaussian(random) * it.noise;
            sources.extend(&((before * p + places[0]) * it.size).to_array()[..size]);
            targets.extend(&((q + places[1]) * it.size).to_array()[..size]);
            weights.push(
                random.decades(-2.0, 0.0)
                    * 10f64.powi(at as i32 % 13 - 6)
                    * if weights.len() == first + 1 {
                        it.anchor
                    } else {
                        f64::from(!random.bits().is_multiple_of(8))
                    },
            );
        }
        previous.extend(last.to_cols_array_2d()[..size].iter().flat_map(|column| &column[..size]));
        match at % 8 * usize::from(it.is_spoilt) {
            1 => sources[first * size] = f64::NAN,
            2 => (targets[first * size + 1], weights[first]) = (f64::INFINITY, 0.0),
            3 => weights[first] = [-1.0, f64::NAN][at / 8 % 2],
            4 => weights[first..].fill(0.0),
            5 if has_indices => indices[first] = u32::MAX >> (at % 3),
            6 => sets[at][at / 8 % 2] = u32::MAX - 1,
            7 => previous[at * size * size..].fill(if at / 8 % 2 == 0 { 0.0 } else { f64::NAN }),
            _ => {}
        }
    }
    let floats = |all: &[f64]| match point.scalar() {
        Scalar::F32 => bytes(&Vec::from_iter(all.iter().map(|&number| number as f32))),
        _ => bytes(all),
    };
    // With starts, each list has some members before its first point.
    let starts = if kernel.signature().inputs()[0].shape() == [5] { [3, 1, 2] } else { [0; 3] };
    for (list, numbers) in [
        (&mut sources, starts[0] * size),
        (&mut targets, starts[1] * size),
        (&mut weights, starts[2]),
    ] {
        list.splice(..0, vec![7.0; numbers]);
    }
    let input = |port: &sigmapack_gpu::Port| match port.name() {
        "sets" if starts[0] > 0 => {
            bytes(&Vec::from_iter(sets.iter().map(|&[first, count]| [first, count, 3, 1, 2])))
        }
        "viewpoints" => floats(&previous[..SETS * size]),
        "sets" => bytes(&sets),
        "indices" => bytes(&indices),
        "targets" => floats(&targets),
        "weights" => floats(&weights),
        "previous" => floats(&previous),
        "viewpoint" => floats(&[3.0, -4.0, 5.0][..size]),
        _ => floats(&sources),
    };
    kernel.signature().inputs().iter().map(input).collect()
}
