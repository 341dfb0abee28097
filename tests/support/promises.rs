//! Documented results that every device must give, beside the conformance cases.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use glam::{DQuat, DVec3, Mat3, Quat, Vec3};
use sigmapack::codec::{Format, Packing, Rounding};
use sigmapack::fixed::{Method, Speed};
use sigmapack::linalg::{Layout, Signs};
use sigmapack::{Job, Kernel};

pub type Run<'a> = &'a dyn Fn(&mut Job<'_>);

pub fn all(run: Run<'_>) {
    the_identity_has_identity_factors(run);
    graded_values_keep_their_own_precision(run);
    a_small_column_keeps_its_digits(run);
    rebuilding_does_not_drift(run);
    a_noisy_mesh_fits_its_rotation(run);
    the_original_e4m11_shader_is_reproduced(run);
    the_mega_drive_is_reproduced(run);
}

/// The data of a little-endian .npy, whose header here is always 128 bytes.
fn data<T: Pod>(file: &[u8]) -> Vec<T> {
    pod_collect_to_vec(&file[128..])
}

fn svd(run: Run<'_>, a: &[Mat3]) -> (Vec<Mat3>, Vec<Vec3>, Vec<Mat3>) {
    let (mut u, mut s, mut vt) = (a.to_vec(), vec![Vec3::NAN; a.len()], a.to_vec());
    let kernel = Kernel::svd(Layout::Mat3, Signs::Signed);
    run(&mut Job::new(&kernel).read(a).write(&mut u).write(&mut s).write(&mut vt));
    (u, s, vt)
}

fn the_identity_has_identity_factors(run: Run<'_>) {
    let ((u, s, vt), bound) = (svd(run, &[Mat3::IDENTITY]), 2.0 * f32::EPSILON);
    for factor in [u[0], Mat3::from_diagonal(s[0]), vt[0]] {
        assert!(factor.abs_diff_eq(Mat3::IDENTITY, bound), "{factor}");
    }
}

/// From the SVD, and alone.
pub fn both_values(run: Run<'_>, a: &[Mat3]) -> [Vec<Vec3>; 2] {
    let mut alone = vec![Vec3::NAN; a.len()];
    run(&mut Job::new(&Kernel::singular_values(Layout::Mat3, Signs::Signed))
        .read(a)
        .write(&mut alone));
    [svd(run, a).1, alone]
}

fn graded_values_keep_their_own_precision(run: Run<'_>) {
    let spread = |i: u32| (DVec3::new(2.0, 3.0, 5.0).map(f64::sqrt) * f64::from(i)).fract();
    let mut diagonals: Vec<_> =
        (1..20_000).map(|i| spread(i).map(|x| 10f64.powf(1.0 - 6.0 * x)).as_vec3()).collect();
    diagonals.extend([[1e6, 1e-6, 1.0], [1e-6, 9.0, 1e-3], [3e-7, 9.0, 0.09]].map(Vec3::from));
    let a: Vec<_> = diagonals.iter().copied().map(Mat3::from_diagonal).collect();
    for values in both_values(run, &a) {
        for (s, diagonal) in values.iter().zip(&diagonals) {
            let mut right = diagonal.to_array();
            right.sort_by(|a, b| b.total_cmp(a));
            assert!(
                (s / Vec3::from(right)).abs_diff_eq(Vec3::ONE, 4.0 * f32::EPSILON),
                "{s} for {diagonal}"
            );
        }
    }
}

fn a_small_column_keeps_its_digits(run: Run<'_>) {
    let [x, y, z] = [[1e-5, -2e-5, 0.0], [-3.0, -3.0, -1.0], [1.0, -2.0, -3.0]].map(Vec3::from);
    let a = [Mat3::from_cols(x, y, z), Mat3::from_cols(z, x, y), Mat3::from_cols(y, z, x)];
    for s in both_values(run, &a).concat() {
        let right = a[0].as_dmat3().determinant() / f64::from(s.x) / f64::from(s.y);
        assert!((f64::from(s.z) / right - 1.0).abs() < 1e-5, "{s}");
    }
}

fn rebuilding_does_not_drift(run: Run<'_>) {
    let start: Vec<Mat3> = data(include_bytes!("../../examples/data/deformation.npy"));
    let end = (0..1000).fold(start.clone(), |a, _| {
        let (u, s, vt) = svd(run, &a);
        (0..a.len()).map(|i| u[i] * Mat3::from_diagonal(s[i]) * vt[i]).collect()
    });
    let volume = |a: &Mat3| a.as_dmat3().determinant();
    let moves = start.iter().zip(&end).map(|(a, b)| (volume(b) / volume(a) - 1.0).abs());
    let mean = moves.sum::<f64>() / start.len() as f64;
    println!("determinants moved by {:.5}%", 100.0 * mean);
    assert!(mean < 1e-4, "{mean}");
}

/// Fits a rotation to six edges, as ARAP does, and measures in f64 how far the best one is.
fn a_noisy_mesh_fits_its_rotation(run: Run<'_>) {
    // An equidistributed sequence stands in for random numbers.
    let mut step = 0.0;
    let mut next = || {
        step += 1.0;
        (DVec3::new(2.0, 3.0, 5.0).map(f64::sqrt) * step * step).fract() * 2.0 - 1.0
    };
    let mut covariance = |length: f64| {
        let (pose, turn) =
            (DQuat::from_scaled_axis(next() * 3.0), DQuat::from_scaled_axis(next() * 3.0));
        let edges = (0..6).map(|corner| {
            let (sin, cos) = (f64::from(corner) * std::f64::consts::FRAC_PI_3).sin_cos();
            let rest = pose * (DVec3::new(cos, sin, 0.0) + 0.1 * next()) * length;
            let moved = turn * rest + 0.02 * length * next();
            glam::DMat3::from_cols(moved * rest.x, moved * rest.y, moved * rest.z)
        });
        edges.sum::<glam::DMat3>()
    };
    let exact: Vec<_> = (0..1300).map(|i| covariance(10f64.powi(i % 13 - 6))).collect();
    let a: Vec<_> = exact.iter().map(|a| a.as_mat3()).collect();
    let mut fitted = vec![Quat::NAN; a.len()];
    run(&mut Job::new(&Kernel::closest_quat(Layout::Mat3)).read(&a).write(&mut fitted));

    let errors = exact.iter().zip(fitted).map(|(a, fitted)| {
        let fitted = fitted.as_dquat().normalize();
        // The best rotation makes RᵀA symmetric. Solve for the small turn that is still missing.
        let p = glam::DMat3::from_quat(fitted).transpose() * *a;
        let skew =
            DVec3::new(p.y_axis.z - p.z_axis.y, p.z_axis.x - p.x_axis.z, p.x_axis.y - p.y_axis.x);
        let stiffness = glam::DMat3::IDENTITY * p.diagonal().element_sum() - p;
        assert!(stiffness.diagonal().min_element() > 0.0 && stiffness.determinant() > 0.0);
        (stiffness.inverse() * skew).length().to_degrees()
    });
    let worst = errors.fold(0.0, f64::max);
    println!("the fit is within {worst:.1e} degrees");
    assert!(worst < 0.001, "{worst}");
}

fn the_original_e4m11_shader_is_reproduced(run: Run<'_>) {
    let packing = Packing::new(Format::E4m11).with_rounding(Rounding::Truncate);
    let texels =
        |codes: &[u16]| codes.iter().flat_map(|code| code.to_be_bytes()).collect::<Vec<_>>();

    let (every, mut decoded) = (texels(&Vec::from_iter(0..=u16::MAX)), vec![f32::NAN; 1 << 16]);
    run(&mut Job::new(&Kernel::unpack(packing)).read(&every).write(&mut decoded));
    assert!(decoded == data::<f32>(include_bytes!("../data/e4m11_decode.npy")));

    let values: Vec<f32> = data(include_bytes!("../data/e4m11_truncate_value.npy"));
    let mut encoded = vec![0u8; 2 * values.len()];
    run(&mut Job::new(&Kernel::pack(packing)).read(&values).write(&mut encoded));
    assert!(encoded == texels(&data(include_bytes!("../data/e4m11_truncate_code.npy"))));
}

fn the_mega_drive_is_reproduced(run: Run<'_>) {
    let rows: Vec<[i16; 5]> = data(include_bytes!("../data/sgdk_normalize.npy"));
    let columns = |range: std::ops::Range<usize>| -> Vec<i16> {
        rows.iter().flat_map(|row| &row[range.clone()]).copied().collect()
    };
    let (kernel, mut results) =
        (Kernel::normalize_vec2(Method::Sgdk, Speed::Each), vec![[0i16; 2]; rows.len()]);
    run(&mut Job::new(&kernel).read(&columns(0..2)).read(&columns(2..3)).write(&mut results));
    assert!(rows.len() == 20_000 && cast_slice::<_, i16>(&results) == columns(3..5));
}
