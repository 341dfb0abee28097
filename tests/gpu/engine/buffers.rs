use sigmapack::conformance::Suite;
use sigmapack::fixed::{Method, Speed};
use sigmapack::linalg::{Layout, Signs};
use sigmapack::{ErrorKind, Job, Kernel, Verify};
use sigmapack_check::conformance::select;

use super::layer::{lend, wgpu};
use super::rig::{Rig, assert_refused, at};

const UNTOUCHED: i16 = 0x7777;

fn normalize() -> Kernel {
    Kernel::normalize_vec3(Method::Nearest, Speed::All(700)).unwrap()
}

/// What `capacity` copies of (2, 3, 6) become when only `count` are processed.
fn normalized(count: usize, capacity: usize) -> Vec<[i16; 3]> {
    (0..capacity).map(|i| if i < count { [200, 300, 600] } else { [UNTOUCHED; 3] }).collect()
}

#[test]
fn arrays_share_one_buffer_at_offsets_and_nothing_else_is_written() {
    let rig = Rig::new();
    for layout in [Layout::Mat3, Layout::Mat3A] {
        let (kernel, count, slot) = (Kernel::svd(layout, Signs::Signed), 70, 1024);
        let before: Vec<_> = (0..5 * slot).map(|word| (word as f32).sin()).collect();
        let buffer = rig.buffer(&before);
        let [a, u, s, vt] = [1, 2, 3, 4].map(|index| at(&buffer, 4 * (index * slot) as u64));
        rig.run(&[&rig.pipelines.bind(&kernel, count as u32, &[a], &[u, s, vt]).unwrap()]);

        let mut after: Vec<f32> = rig.read(&buffer);
        let mut job =
            Job::new(&kernel).read(&before[slot..][..count * kernel.input_sizes()[0] / 4]);
        assert_eq!(after[..2 * slot], before[..2 * slot]);
        let outputs = after.chunks_mut(slot).zip(before.chunks(slot)).skip(2);
        for ((after, before), size) in outputs.zip(kernel.output_sizes()) {
            let (written, rest) = after.split_at_mut(count * size / 4);
            assert_eq!(rest, &before[written.len()..]);
            job = job.write(written);
        }
        assert!(job.verify().unwrap().passed());
    }
}

#[test]
fn counts_of_none_one_and_more_than_a_row_of_workgroups() {
    let narrow = wgpu::Limits {
        max_compute_workgroups_per_dimension: 7,
        ..wgpu::Limits::downlevel_defaults()
    };
    let rig = Rig::with_limits(narrow);
    let vectors = rig.buffer(&[[2i16, 3, 6]; 8000]);
    for count in [0, 1, 897, 6272] {
        let results = rig.buffer(&normalized(0, 8000));
        rig.run(&[&rig
            .pipelines
            .bind(&normalize(), count, &[at(&vectors, 0)], &[at(&results, 0)])
            .unwrap()]);
        assert!(
            rig.read::<[i16; 3]>(&results) == normalized(count as usize, 8000),
            "{count} items"
        );
    }
    let results = rig.buffer(&normalized(0, 8000));
    let too_many = rig.pipelines.bind(&normalize(), 6273, &[at(&vectors, 0)], &[at(&results, 0)]);
    assert_refused(too_many, ErrorKind::Limit, "split the batch");
}

#[test]
fn a_count_on_the_gpu_is_read_on_each_frame_and_clamped() {
    let rig = Rig::new();
    let (vectors, results) = (rig.buffer(&[[2i16, 3, 6]; 1000]), rig.buffer(&normalized(0, 1000)));
    let counts = rig.buffer(&[12345u32; 100]);
    let (inputs, outputs) = ([at(&vectors, 0)], [at(&results, 0)]);
    let bind =
        |offset| rig.pipelines.bind_indirect(&normalize(), 901, &inputs, &outputs, &counts, offset);
    let dispatch = bind(268).unwrap();
    for count in [0, 1, 129, 901, 902, u32::MAX, 3] {
        rig.queue.write_buffer(&counts, 268, &count.to_ne_bytes());
        rig.queue.write_buffer(&results, 0, bytemuck::cast_slice(&normalized(0, 1000)));
        rig.run(&[&dispatch]);
        assert!(
            rig.read::<[i16; 3]>(&results) == normalized(count.min(901) as usize, 1000),
            "{count}"
        );
    }
    assert_refused(bind(2), ErrorKind::Offset, "multiple of 4");
    assert_refused(bind(400), ErrorKind::Length, "the count");
}

#[test]
fn what_wgpu_would_panic_on_is_an_error() {
    let rig = Rig::with_limits(wgpu::Limits {
        max_storage_buffer_binding_size: 1024,
        ..Default::default()
    });
    let kernel = Kernel::closest_rotation(Layout::Mat3);
    let (a, r) = (rig.buffer(&[0f32; 900]), rig.buffer(&[0f32; 90]));
    let vertices = rig.buffer_for(wgpu::BufferUsages::VERTEX, &[0f32; 90]);
    let bind = |count, input, output| rig.pipelines.bind(&kernel, count, &[input], &[output]);
    let short = wgpu::BufferBinding { size: std::num::NonZeroU64::new(36), ..at(&r, 0) };

    assert_refused(
        bind(11, at(&a, 0), at(&r, 0)),
        ErrorKind::Length,
        "`r` (11 items of 36 bytes) needs 396",
    );
    assert_refused(bind(2, at(&a, 0), short), ErrorKind::Length, "has 36");
    assert_refused(bind(1, at(&a, 1 << 40), at(&r, 0)), ErrorKind::Length, "has 0");
    assert_refused(bind(1, at(&vertices, 0), at(&r, 0)), ErrorKind::Usage, "STORAGE");
    assert_refused(bind(1, at(&a, 36), at(&r, 0)), ErrorKind::Offset, "multiple of 256");
    assert_refused(
        bind(8, at(&a, 0), at(&a, 256)),
        ErrorKind::Overlap,
        "`r` (bytes 256..544) overlaps `a`",
    );
    assert_refused(bind(29, at(&a, 0), at(&a, 2048)), ErrorKind::Limit, "at most 1024");
    assert_refused(
        rig.pipelines.bind(&kernel, 1, &[at(&a, 0)], &[]),
        ErrorKind::Argument,
        "writes 1",
    );

    let webgl = Rig::with_limits(wgpu::Limits::downlevel_webgl2_defaults());
    let (a, r) = (webgl.buffer(&[0f32; 9]), webgl.buffer(&[0f32; 9]));
    assert!(
        webgl
            .pipelines
            .bind(&kernel, 1, &[at(&a, 0)], &[at(&r, 0)])
            .is_err_and(|e| e.kind() == ErrorKind::Limit)
    );
}

#[test]
fn a_lent_device_runs_conformance_in_parts_that_fit_its_limits() {
    let rig = Rig::with_limits(wgpu::Limits {
        max_storage_buffer_binding_size: 100_000,
        max_compute_workgroups_per_dimension: 9,
        ..wgpu::Limits::downlevel_defaults()
    });
    let device = lend(&rig.device, &rig.queue);
    let suite = select(Suite::quick(), &["svd/mat3a/", "u16,e4m11/", "vec3/nearest/speeds"], &[]);
    let report = suite.run(&device, |_| {});
    assert!(report.passed(), "{report}");
}

#[test]
fn a_lost_device_fails_its_cases() {
    let rig = Rig::new();
    let device = lend(&rig.device, &rig.queue);
    let suite = Suite::quick().filter("vec2/nearest/speeds");
    let report = suite.run(&device, |_| rig.device.destroy());
    assert!(report.outcomes[0].passed());
    for outcome in suite.run(&device, |_| {}).outcomes {
        assert_eq!(outcome.verdict.unwrap_err().kind(), ErrorKind::Device);
    }
}
