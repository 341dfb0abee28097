//! One dispatch over a part of its items.

use sigmapack::codec::Direction;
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
fn a_range_keeps_pairs_of_short_items_together() {
    let rig = Rig::new();
    let (vectors, codes) = (rig.buffer(&[[1f32, 0.0, 0.0]; 5]), rig.buffer(&[9u16; 6]));
    let kernel = Kernel::pack_direction(Direction::Oct8);
    let dispatch = rig.pipelines.bind(&kernel, 5, &[at(&vectors, 0)], &[at(&codes, 0)]).unwrap();
    rig.frame(|pass| {
        assert_eq!(dispatch.record_range(pass, 1..4).unwrap_err().kind(), ErrorKind::Offset);
        dispatch.record_range(pass, 2..5).unwrap();
    });
    assert_eq!(rig.read::<u16>(&codes), [9, 9, 127, 127, 127, 9]);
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
