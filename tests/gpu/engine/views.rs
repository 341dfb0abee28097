use glam::{Mat3, Mat4};
use sigmapack::codec::{Format, Packing};
use sigmapack::linalg::{Layout, Signs};
use sigmapack::{Arrangement, ErrorKind, Job, Kernel, Verify, View};

use super::layer::wgpu;
use super::rig::{Rig, assert_refused, at};

fn noise(words: usize) -> Vec<f32> {
    (0..words).map(|word| (word as f32).powi(2).sin()).collect()
}

#[test]
fn a_count_on_the_gpu_limits_an_update_in_place() {
    let (rig, before) = (Rig::new(), noise(64 + 16 * 100));
    let corner = View::field::<Mat4>(0).arranged(Arrangement::Mat4Corner);
    let kernel = Kernel::closest_rotation(Layout::Mat3).in_place(corner).unwrap();
    let (pool, counts) = (rig.buffer(&before), rig.buffer(&[70u32]));
    let both = [at(&pool, 256)];
    rig.run(&[&rig.pipelines.bind_indirect(&kernel, 100, &both, &both, &counts, 0).unwrap()]);

    let mut after: Vec<f32> = rig.read(&pool);
    let job = Job::new(&kernel).read(&before[64..]).write(&mut after[64..]);
    assert!(job.take(70).verify().unwrap().passed());
    let is_named =
        |word: usize| (64..64 + 16 * 70).contains(&word) && word % 16 < 12 && word % 4 < 3;
    assert!((0..after.len()).all(|word| is_named(word) || after[word] == before[word]));
}

#[test]
fn views_start_where_bindings_cannot() {
    // The three arrays abut, so their bindings would alias if each had its own.
    let (rig, count) = (Rig::new(), 11);
    let view = |array: usize| View::new(4 + 36 * count * array, size_of::<Mat3>());
    let kernel = Kernel::polar(Layout::Mat3, Signs::Signed).view("p", view(0)).unwrap();
    let kernel = kernel.view("a", view(1)).unwrap().view("r", view(2)).unwrap();
    let mut right = noise(2 + 27 * count);
    let pool = rig.buffer(&right);
    let bind = |count, r| rig.pipelines.bind(&kernel, count, &[at(&pool, 0)], &[r, at(&pool, 0)]);
    rig.run(&[&bind(count as u32, at(&pool, 0)).unwrap()]);

    Job::new(&kernel).update(&mut right).take(count).run().unwrap();
    let after: Vec<f32> = rig.read(&pool);
    assert!(after.iter().zip(&right).all(|(got, right)| (got - right).abs() < 1e-3));

    let (other, past) = (rig.buffer(&noise(999)), "`r` (12 items of 36 bytes) needs 1228");
    assert_refused(bind(12, at(&pool, 0)), ErrorKind::Length, past);
    assert_refused(bind(12, at(&other, 0)), ErrorKind::Overlap, "`p` (bytes 4..436) overlaps `a`");
}

#[test]
fn a_field_passes_through_a_texture() {
    let (rig, packing) = (Rig::new(), Packing::new(Format::U16));
    let cells: Vec<_> = (0..12).map(|i| [9.0, i as f32, 100.0 + i as f32]).collect();
    let (from, to) = (rig.buffer(&cells), rig.buffer(&[[5f32; 4]; 12]));
    let texture = rig.device.create_texture(&super::texture_descriptor(4, 3));
    let bind = |kernel: Kernel, view, pairs: &wgpu::Buffer| {
        rig.pipelines
            .bind_texture(&kernel.view("pairs", view).unwrap(), at(pairs, 0), &texture)
            .unwrap()
    };
    let pack = bind(Kernel::pack(packing), View::new(4, 12), &from);
    rig.run(&[&pack, &bind(Kernel::unpack(packing), View::new(8, 16), &to)]);
    let right: Vec<_> = cells.iter().map(|&[_, x, y]| [5.0, 5.0, x, y]).collect();
    assert_eq!(rig.read::<[f32; 4]>(&to), right);

    let no_texels = rig.pipelines.bind_texture(&Kernel::eigh(Layout::Mat2), at(&to, 0), &texture);
    assert_refused(no_texels, ErrorKind::Argument, "has no texels");
}
