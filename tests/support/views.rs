//! Views as users write them, which every device must honour. Packed data on the same device gives
//! the right bits.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{Mat3, Mat3A, Mat4, Quat, Vec3};
use sigmapack::codec::{Format, Packing};
use sigmapack::fixed::{Fix16, Method, Speed};
use sigmapack::linalg::{Layout, Signs};
use sigmapack::{Arrangement, Job, Kernel, View};

use crate::promises::Run;

/// No vector, some, a block and more, and enough for several threads.
const COUNTS: [usize; 6] = [0, 1, 5, 64, 131, 20_001];

pub fn all(run: Run<'_>) {
    for count in COUNTS {
        four_arrangements_in_one_struct(run, count);
        one_port_after_another_in_one_slice(run, count);
        a_quaternion_replaces_the_start_of_its_matrix(run, count);
        short_integers_keep_their_neighbours(run, count);
        texels_lie_beside_their_pairs(run, count);
        each_number_has_a_plane(run, count);
    }
    records_longer_than_a_part_of_a_job(run);
    each_number_has_a_plane(run, 240_001);
}

fn matrices(count: usize) -> Vec<Mat3> {
    let entry = |at: usize| (at as f32 * at as f32).sin();
    (0..count)
        .map(|i| Mat3::from_cols_array(&std::array::from_fn(|j| entry(9 * i + j + 1))))
        .collect()
}

fn rotations(run: Run<'_>, a: &[Mat3]) -> Vec<Mat3> {
    let mut r = a.to_vec();
    run(&mut Job::new(&Kernel::closest_rotation(Layout::Mat3)).read(a).write(&mut r));
    r
}

fn four_arrangements_in_one_struct(run: Run<'_>, count: usize) {
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C)]
    struct Body {
        u: Mat4,
        a: Mat3A,
        s: Vec3,
        mass: f32,
        vt_by_rows: Mat3,
        velocity: Vec3,
    }
    let (a, kernel) = (matrices(count), Kernel::svd(Layout::Mat3, Signs::Signed));
    let (mut u, mut s, mut vt) = (a.clone(), vec![Vec3::NAN; count], a.clone());
    run(&mut Job::new(&kernel).read(&a).write(&mut u).write(&mut s).write(&mut vt));

    let blank: Body = bytemuck::cast([7f32; 44]);
    let mut bodies: Vec<_> = a.iter().map(|&a| Body { a: a.into(), ..blank }).collect();
    let before = bodies.clone();
    let field = View::field::<Body>;
    let kernel = kernel
        .view("a", field(offset_of!(Body, a)).arranged(Arrangement::Padded))
        .and_then(|k| k.view("u", field(offset_of!(Body, u)).arranged(Arrangement::Mat4Corner)))
        .and_then(|k| k.view("s", field(offset_of!(Body, s))))
        .and_then(|k| {
            k.view("vt", field(offset_of!(Body, vt_by_rows)).arranged(Arrangement::RowMajor))
        });
    run(&mut Job::new(&kernel.unwrap()).update(&mut bodies));
    for (i, body) in bodies.iter().enumerate() {
        let [x, y, z] = [0, 1, 2].map(|column| u[i].col(column).extend(7.0));
        let u = Mat4::from_cols(x, y, z, blank.u.w_axis);
        let right = Body { u, s: s[i], vt_by_rows: vt[i].transpose(), ..before[i] };
        assert_eq!(bytes_of(body), bytes_of(&right), "body {i} of {count}");
    }
}

fn one_port_after_another_in_one_slice(run: Run<'_>, count: usize) {
    let a = matrices(count);
    let mut pool = [&a[..], &[Mat3::ZERO], &a, &[Mat3::ZERO]].concat();
    let kernel = Kernel::closest_rotation(Layout::Mat3).view("a", View::new(36 * (count + 1), 36));
    run(&mut Job::new(&kernel.unwrap()).update(&mut pool).take(count));
    assert!(pool == [&rotations(run, &a)[..], &[Mat3::ZERO], &a, &[Mat3::ZERO]].concat());

    let mut packed = a.clone();
    run(&mut Job::new(&Kernel::closest_rotation(Layout::Mat3)).update(&mut packed));
    assert!(packed == pool[..count]);
}

fn a_quaternion_replaces_the_start_of_its_matrix(run: Run<'_>, count: usize) {
    let (a, kernel) = (matrices(count), Kernel::closest_quat(Layout::Mat3RowMajor));
    let (mut q, mut items) = (vec![Quat::NAN; count], a.clone());
    run(&mut Job::new(&kernel).read(&a).write(&mut q));
    run(&mut Job::new(&kernel.in_place(View::field::<Mat3>(0)).unwrap()).update(&mut items));
    for ((item, a), q) in items.iter().zip(a).zip(q) {
        assert_eq!(item.to_cols_array()[..], [&q.to_array()[..], &a.to_cols_array()[4..]].concat());
    }
}

/// Strided vectors beside packed speeds, which end inside a word, and the other way about.
fn short_integers_keep_their_neighbours(run: Run<'_>, count: usize) {
    let kernel = Kernel::normalize_vec3(Method::Nearest, Speed::Each).unwrap();
    let speeds: Vec<_> = (0..count).map(|i| Fix16::from_bits(7 * (i % 999) as i16)).collect();
    let right = |i: usize| [2, -3, 6].map(|c| c * (speeds[i].to_bits() / 7));

    let mut units: Vec<_> = (0..count).map(|i| [20, -30, 60, i as i16]).collect();
    let in_place = kernel.clone().in_place(View::field::<[i16; 4]>(0)).unwrap();
    run(&mut Job::new(&in_place).share(&["vectors", "normalized"], &mut units).read(&speeds));
    assert!(units.iter().enumerate().all(|(i, unit)| unit[..3] == right(i) && unit[3] == i as i16));

    let mut vectors = vec![[2i16, -3, 6]; count];
    let spaced: Vec<_> = speeds.iter().map(|&speed| [speed, Fix16::MAX]).collect();
    let kernel = kernel.view("speeds", View::new(0, 4)).unwrap();
    run(&mut Job::new(&kernel).read(&spaced).share(&["normalized", "vectors"], &mut vectors));
    assert!(vectors.iter().enumerate().all(|(i, vector)| *vector == right(i)));
}

fn texels_lie_beside_their_pairs(run: Run<'_>, count: usize) {
    let packing = Packing::new(Format::F16);
    let mut cells: Vec<_> = (0..count).map(|i| [i as f32, -0.5, 9.0, 9.0]).collect();
    let kernel = Kernel::pack(packing).view("pairs", View::new(0, 16)).unwrap();
    run(&mut Job::new(&kernel.view("texels", View::new(12, 16)).unwrap()).update(&mut cells));
    for (i, cell) in cells.iter().enumerate() {
        assert_eq!(cell[..3], [i as f32, -0.5, 9.0]);
        assert_eq!(cast_slice::<_, u8>(&cell[3..]), packing.encode([i as f32, -0.5]));
    }
}

fn each_number_has_a_plane(run: Run<'_>, count: usize) {
    let (a, pitch) = (matrices(count), count + 3);
    let in_planes = |all: &[Mat3]| {
        let plane = |entry: usize| all.iter().map(move |m| m.as_ref()[entry]).chain([7.0; 3]);
        (0..9).flat_map(plane).collect::<Vec<_>>()
    };
    let (right, view) = (rotations(run, &a), View::planar(0, 4 * pitch));
    let (mut planes, mut apart, mut packed) = (in_planes(&a), vec![7.0; 9 * pitch], a.clone());
    let kernel = Kernel::closest_rotation(Layout::Mat3).view("a", view).unwrap();
    run(&mut Job::new(&kernel).read(&planes).write(&mut packed).take(count));
    let kernel = kernel.view("r", view).unwrap();
    run(&mut Job::new(&kernel).read(&planes).write(&mut apart).take(count));
    run(&mut Job::new(&kernel).update(&mut planes).take(count));
    assert!(packed == right && apart == in_planes(&right) && planes == apart, "{count} items");
}

fn records_longer_than_a_part_of_a_job(run: Run<'_>) {
    const WORDS: usize = 50_000;
    let a = matrices(300);
    let mut records = vec![3f32; a.len() * WORDS];
    let fill = |records: &mut [f32], with: &[Mat3]| {
        records
            .chunks_mut(WORDS)
            .zip(with)
            .for_each(|(record, m)| m.write_cols_to_slice(&mut record[5..14]));
    };
    let mut right = records.clone();
    fill(&mut records, &a);
    fill(&mut right, &rotations(run, &a));
    let kernel = Kernel::closest_rotation(Layout::Mat3).in_place(View::new(20, 4 * WORDS));
    run(&mut Job::new(&kernel.unwrap()).update(&mut records));
    assert!(records == right);
}
