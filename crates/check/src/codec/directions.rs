//! The reference for directions, in wide integers, and their cases.

use std::f64::consts::SQRT_2;

use bytemuck::pod_collect_to_vec;
use glam::DVec4;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::codec::Direction;

use crate::case::{Case, bytes};
use crate::random::Random;

/// Not a whole number of pairs, nor of workgroups.
const COUNT: usize = 20_001;

/// A field's width, and its value for one.
fn field(format: Direction) -> (usize, i128) {
    let width = match format {
        Direction::Oct8 => 8,
        Direction::Quat10 => 10,
        Direction::Oct16 | Direction::Quat16 => 16,
    };
    (width, (1 << (width - 1)) - 1)
}

/// What the input counts as, with the largest number from 2^23 to 2^24 in size.
fn scaled(input: &[u8]) -> Vec<f64> {
    let given: Vec<f32> = pod_collect_to_vec(input);
    let largest = given.iter().filter(|x| x.is_normal()).fold(0f32, |most, x| most.max(x.abs()));
    if largest == 0.0 || given.iter().any(|x| !x.is_finite()) {
        return Vec::from_iter(
            (1..=given.len()).map(|at| f64::from(at == given.len()) * 8_388_608.0),
        );
    }
    let unit = 2f64.powi(150 - (largest.to_bits() >> 23) as i32);
    given
        .iter()
        .map(|&x| if x.is_normal() { f64::from(x) * unit } else { 0f64.copysign(x.into()) })
        .collect()
}

pub(super) fn code(format: Direction, input: &[u8]) -> Vec<u8> {
    let (given, (width, one)) = (scaled(input), field(format));
    let n = Vec::from_iter(given.iter().map(|x| x.abs() as i128));
    let sign = |at: usize| if given[at].is_sign_negative() { -1 } else { 1 };
    let corners = |first: Vec<i128>| {
        (0..1 << first.len()).map(move |corner| {
            Vec::from_iter(
                (0..).zip(&first).map(|(at, low)| low.min(&(one - 1)) + (corner >> at & 1)),
            )
        })
    };
    let fields = if let [x, y, z] = n[..] {
        let (sum, z) = (x + y + z, z * sign(2));
        let parts = if sign(2) < 0 { [sum - y, sum - x] } else { [x, y] };
        let vector = |c: &[i128]| {
            if c[0] + c[1] > one {
                [one - c[1], one - c[0], one - c[0] - c[1]]
            } else {
                [c[0], c[1], one - c[0] - c[1]]
            }
        };
        let miss = |[a, b, c]: [i128; 3]| {
            let across =
                [b * z - c * y, c * x - a * z, a * y - b * x].map(|term| (term.abs() >> 11).pow(2));
            (across.iter().sum::<i128>() << 64) / (a * a + b * b + c * c)
        };
        let best = corners(parts.map(|part| part * one / sum).into())
            .min_by_key(|c| miss(vector(c)))
            .unwrap_or_default();
        Vec::from_iter(
            (0..2).map(|at| best[at] * if vector(&best)[at] == 0 { 1 } else { sign(at) }),
        )
    } else {
        let largest = (0..4).rev().max_by_key(|&at| n[at]).unwrap_or(0);
        let (others, length) =
            ([1, 2, 3].map(|at| (largest + at) % 4), n.iter().map(|x| x * x).sum::<i128>().isqrt());
        let exact =
            others.map(|at| n[at] * (4096.0 * SQRT_2 * one as f64).round() as i128 / length);
        let miss = |c: &Vec<i128>| {
            let errors = [0, 1, 2].map(|at| (c[at] << 12) - exact[at]);
            let along: i128 = (0..3)
                .map(|at| errors[at] * ((n[others[at]] >> 4 << 12) / (n[largest] >> 4)))
                .sum();
            errors.iter().map(|e| e * e).sum::<i128>() + (along.abs() >> 12).pow(2)
        };
        let best = corners(exact.map(|t| t >> 12).into()).min_by_key(miss).unwrap_or_default();
        let last = largest as i128 + if width == 16 { one - 3 } else { 0 };
        (0..3).map(|at| best[at] * sign(others[at]) * sign(largest)).chain([last]).collect()
    };
    let code = fields.iter().rev().fold(0, |code, field| code << width | field & (2 * one + 1));
    code.to_le_bytes()[..format.bytes()].into()
}

/// With the number that was rebuilt from the others, if there is one.
fn value(format: Direction, code: &[u8]) -> (DVec4, Option<usize>) {
    let ((width, one), code) =
        (field(format), code.iter().rev().fold(0i128, |code, &byte| code << 8 | i128::from(byte)));
    let [a, b, c, last] = [1, 2, 3, 4].map(|end| code << (128 - end * width) >> (128 - width));
    if format.numbers() == 3 {
        let [x, y] = [a, b].map(|field| (field as f64 / one as f64).max(-1.0));
        let z = 1.0 - x.abs() - y.abs();
        let [x, y] = if z < 0.0 {
            [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y)]
        } else {
            [x, y]
        };
        return (DVec4::new(x, y, z, 0.0).normalize(), None);
    }
    let (one, largest) = (if width == 16 { last | 3 } else { one }, (last & 3) as usize);
    let mut q = [0, a, b, c].map(|field| field as f64 / (one as f64 * SQRT_2));
    q[0] = (1.0 - DVec4::from(q).length_squared()).max(0.0).sqrt();
    q.rotate_right(largest);
    (q.into(), Some(largest))
}

fn padded(numbers: impl IntoIterator<Item = f64>) -> DVec4 {
    DVec4::from_slice(&Vec::from_iter(numbers.into_iter().chain([0.0])))
}

/// Between the input and what its code stands for.
pub(super) fn degrees(format: Direction, input: &[u8], code: &[u8]) -> f64 {
    let (given, (stored, largest)) = (padded(scaled(input)).normalize(), value(format, code));
    let chord =
        given.distance(stored).min(if largest.is_some() { given.distance(-stored) } else { 2.0 });
    (chord / 2.0).asin().to_degrees() * if largest.is_some() { 4.0 } else { 2.0 }
}

/// In eps. A rebuilt number is judged by its square, since no encoder makes it small.
pub(super) fn error(format: Direction, code: &[u8], output: &[u8]) -> f64 {
    let (found, (right, rebuilt)) = (
        padded(pod_collect_to_vec::<_, f32>(output).into_iter().map(f64::from)),
        value(format, code),
    );
    let error = |at: usize| {
        (found[at] - right[at]).abs()
            * if rebuilt == Some(at) { (found[at] + right[at]).abs().min(1.0) } else { 1.0 }
    };
    let worst = (0..4).map(error).fold(0.0, f64::max) / f64::from(f32::EPSILON);
    if found.is_finite() && rebuilt.is_none_or(|at| found[at] >= 0.0) {
        worst
    } else {
        f64::INFINITY
    }
}

pub(crate) fn timed() -> Vec<Kernel> {
    Direction::ALL
        .iter()
        .flat_map(|&format| [Kernel::pack_direction(format), Kernel::unpack_direction(format)])
        .collect()
}

pub(crate) fn quick() -> Vec<Case> {
    type Family = (&'static str, fn(&mut Random) -> f32);
    const FAMILIES: [Family; 4] = [
        ("gaussian", |random| random.gaussian() as f32),
        ("graded", |random| (random.gaussian() * random.decades(-8.0, 0.0)) as f32),
        ("ties", |random| (random.bits() % 3) as f32 * random.sign() as f32),
        ("any-bits", |random| {
            f32::from_bits(
                random.bits() as u32 & [!0, 0x807f_ffff, 0x80ff_ffff][random.bits() as usize % 3],
            )
        }),
    ];
    let mut cases = Vec::new();
    for &format in Direction::ALL {
        let packs = FAMILIES.map(|(name, number)| {
            Case::new(&Kernel::pack_direction(format), name, move |random| {
                vec![bytes(&Vec::from_iter((0..COUNT * format.numbers()).map(|_| number(random))))]
            })
        });
        // A quaternion of glTF has 4 to 16 bits.
        let unpack = Case::new(&Kernel::unpack_direction(format), "codes", move |random| {
            let code = |_| match (format, random.bits(), 4 + random.bits() % 13) {
                (Direction::Quat16, bits, width) => {
                    let fields = [0, 16, 32].map(|at| (bits >> at) as i16 >> (16 - width));
                    bytes(&[
                        fields[0],
                        fields[1],
                        fields[2],
                        ((1 << (width - 1)) - 4 + (bits >> 62)) as i16,
                    ])
                }
                (_, bits, _) => bits.to_le_bytes()[..format.bytes()].into(),
            };
            vec![(0..COUNT).flat_map(code).collect()]
        });
        cases.extend([&packs[3], &unpack].map(|case| case.in_records()[0].clone()));
        cases.extend(packs.into_iter().chain([unpack]));
    }
    cases
}
