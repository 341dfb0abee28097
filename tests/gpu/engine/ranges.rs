//! One dispatch over a part of its items.

use sigmapack::codec::Direction;
use sigmapack::fixed::{Method, Speed};
use sigmapack::linalg::Layout;
use sigmapack::{ErrorKind, Kernel};

use super::layer::wgpu;
use super::rig::{Rig, assert_refused, at};

#[test]
fn each_range_of_one_pass_touches_its_own_items_alone() {
    let rig = Rig::with_limits(wgpu::Limits {
        max_compute_workgroups_per_dimension: 9,
        ..wgpu::Limits::downlevel_defaults()
    });
    for coalesced in [false, true] {
        let matrices = Vec::from_iter((1..=3000u16).map(|at| glam::Mat3::IDENTITY * f32::from(at)));
        let (a, values) = (rig.buffer(&matrices), rig.buffer(&[[0f32; 3]; 3000]));
        let pipelines = rig.pipelines.clone().coalesced(coalesced);
        let dispatch = pipelines
            .bind(&Kernel::eigvalsh(Layout::Mat3), 3000, &[at(&a, 0)], &[at(&values, 0)])
            .unwrap();
        let ranges = [0..1, 70..70, 77..1500, 2990..3000];
        rig.frame(|pass| {
            ranges.iter().for_each(|range| dispatch.record_range(pass, range.clone()).unwrap());
            assert_eq!(dispatch.record_range(pass, 5..3001).unwrap_err().kind(), ErrorKind::Length);
        });
        for (at, [_, value, _]) in (0..).zip(rig.read::<[f32; 3]>(&values)) {
            assert_eq!(
                value.round() as u32,
                if ranges.iter().any(|range| range.contains(&at)) { at + 1 } else { 0 }
            );
        }
    }
}

#[test]
fn a_range_may_part_two_items_that_share_a_word() {
    let rig = Rig::new();
    for (start, end) in [(1, 4), (2, 5), (3, 4), (1, 129), (127, 257), (0, 1)] {
        let (vectors, codes) = (rig.buffer(&[[1f32, 0.0, 0.0]; 257]), rig.buffer(&[9u16; 258]));
        let kernel = Kernel::pack_direction(Direction::Oct8);
        let packer =
            rig.pipelines.bind(&kernel, 257, &[at(&vectors, 0)], &[at(&codes, 0)]).unwrap();
        let steps = rig.buffer(&[[0i16, -3, 4]; 258]);
        let kernel = Kernel::normalize_vec3(Method::Nearest, Speed::All(10)).unwrap();
        let scaler = rig.pipelines.bind(&kernel, 257, &[at(&steps, 0)], &[at(&steps, 0)]).unwrap();
        rig.frame(|pass| {
            [&packer, &scaler].iter().for_each(|it| it.record_range(pass, start..end).unwrap())
        });
        let found = rig.read::<u16>(&codes).into_iter().zip(rig.read::<[i16; 3]>(&steps));
        for (at, found) in (0..).zip(found) {
            assert_eq!(
                found,
                if (start..end).contains(&at) { (127, [0, -6, 8]) } else { (9, [0, -3, 4]) }
            );
        }
    }
}

#[test]
fn binding_on_a_lost_device_is_an_error() {
    let rig = Rig::new();
    let (a, r) = (rig.buffer(&[0f32; 4]), rig.buffer(&[0f32; 4]));
    rig.device.destroy();
    let bound =
        rig.pipelines.bind(&Kernel::closest_rotation(Layout::Mat2), 1, &[at(&a, 0)], &[at(&r, 0)]);
    assert_refused(bound, ErrorKind::Device, "cannot map");
}
