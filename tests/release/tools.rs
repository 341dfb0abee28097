use std::time::Duration;

use sigmapack::batch::{Adapter, Device, Info, Kind};
use sigmapack::conformance::{Progress, Suite, Tolerance, benchmark, check_shader};
use sigmapack::linalg::Layout;
use sigmapack::shader::{Language, Library};
use sigmapack::{ErrorKind, Kernel};

#[test]
fn devices_are_found_and_described() {
    let adapter = &Adapter::find("gpu").unwrap()[0];
    let Info { name, backend, kind, .. } = adapter.info();
    assert!(!backend.is_empty() && *kind <= Kind::Software);
    assert_eq!(adapter.open().unwrap().info(), adapter.info());
    assert_eq!(&pollster::block_on(Device::select_async(name)).unwrap().info().name, name);
    assert_eq!(Device::auto(&Kernel::eigh(Layout::Mat3), 10).info().kind, Kind::Cpu);
    assert_eq!(Device::select("abacus").unwrap_err().kind(), ErrorKind::NoAdapter);
}

#[test]
fn a_case_runs_by_its_id_with_its_seed() {
    let id = "svd/mat3/direct/rank1";
    let suite = Suite::quick().filter(id).time_limit(Duration::from_secs(300));
    assert_eq!(suite.ids().collect::<Vec<_>>(), [id]);
    let mut last = (0, 0);
    let adapter = &Adapter::find("gpu").unwrap()[0];
    let report = suite.open_and_run(adapter, |Progress { done, total, .. }| last = (done, total));
    assert!(report.passed() && last == (1, 1) && report.device == *adapter.info());
    assert_eq!(report.outcomes[0].seed, 3_970_510_640);
    assert!(
        report.profile.iter().any(|finding| finding.id == "fma-fused" && !finding.value.is_empty())
    );
    assert!(suite.run(&Device::cpu(), |_| {}).outcomes[0].passed());
    assert!(Suite::exhaustive().ids().any(|id| id == "pack/f16/nearest/exhaustive"));
}

#[test]
fn a_kernel_is_timed_by_its_id() {
    let timing = benchmark(&Device::cpu(), "closest-quat/mat2").next().unwrap().unwrap();
    assert_eq!((&timing.id[..], timing.item_bytes), ("closest-quat/mat2", 32));
    assert!(timing.verdict.passed() && timing.round_trip.is_none() && timing.items > 0);
    assert!(timing.resident.kernel.is_finite() && timing.resident.copy.is_finite());
}

#[test]
fn a_shader_calls_the_libraries() {
    let own = "
        fn own(x: f32) -> vec4f {
            let svd: SpMat3Svd = sp_mat3_non_negative(sp_mat3_svd(mat3x3f(x, 0, 0, 0, -5, 0, 0, 0, 1)));
            let polar: SpMat2Polar = sp_mat2_polar(mat2x2f(0, x, -x, 0));
            let code = sp_encode(x, SP_U16_FORMAT, SP_ROUND_NEAREST);
            let step = sp_vec2_normalize_nearest(vec2i(3, 4), i32(x));
            return vec4f(sp_mat3_recompose(svd)[1].y, polar.r[0].y, f32(code), f32(step.y));
        }";
    let wgsl = [Library::Linalg.wgsl(), Library::Codec.wgsl(), Library::Fixed.wgsl(), own].concat();
    let (device, right) = (Device::select("gpu").unwrap(), |_| [-5f32, 1.0, 10.0, 8.0]);
    let verdict = check_shader(&device, &wgsl, "own", &[10f32], right, Tolerance::Absolute(1e-4));
    assert!(verdict.unwrap().passed());

    let library: Library = "codec".parse().unwrap();
    for name in ["wgsl", "glsl-es", "glsl", "hlsl", "msl"] {
        assert!(
            library
                .translate(name.parse::<Language>().unwrap())
                .unwrap()
                .contains("sp_e4m11_decode(")
        );
    }
}
