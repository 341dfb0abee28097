use glam::{Mat2, Mat3, Mat3A, Quat, Vec3, Vec3A};
use sigmapack::linalg::{
    self, DEFAULT_RCOND, DEFAULT_SWEEPS, Eigen, Fma, Layout, Polar, Signs, Svd,
};
use sigmapack::{Bounds, ErrorKind, Job, Kernel};

use crate::{devices, floats};

const COUNT: usize = 301;
const EPS: f32 = f32::EPSILON;

#[test]
fn every_kernel_keeps_its_id_its_sizes_and_its_bounds() {
    for (layout, name, matrix, values) in [
        (Layout::Mat2, "mat2", 16, 8),
        (Layout::Mat3, "mat3", 36, 12),
        (Layout::Mat3A, "mat3a", 48, 16),
        (Layout::Mat2RowMajor, "mat2-rows", 16, 8),
        (Layout::Mat3RowMajor, "mat3-rows", 36, 12),
    ] {
        let (factors, loose) = ([matrix, values, matrix], [12.0; 3]);
        let signed = Signs::Signed;
        let jacobi = Kernel::svd_jacobi(layout, signed, DEFAULT_SWEEPS, Fma::Unfused);
        let kernels: [(_, _, &[usize], &[f64]); 9] = [
            (Ok(Kernel::svd(layout, signed)), "svd/*/direct", &factors, &[6.0, 8.0, 4.0]),
            (jacobi, "svd/*/jacobi", &factors, &[4096.0, 24.0, 4096.0]),
            (Ok(Kernel::singular_values(layout, signed)), "singular-values/*", &[values], &[4.0]),
            (Ok(Kernel::polar(layout, signed)), "polar/*", &[matrix; 2], &loose),
            (
                Ok(Kernel::polar(layout, Signs::NonNegative)),
                "polar-non-negative/*",
                &[matrix; 2],
                &loose,
            ),
            (Ok(Kernel::closest_rotation(layout)), "closest-rotation/*", &[matrix], &loose),
            (Ok(Kernel::closest_quat(layout)), "closest-quat/*", &[16], &loose),
            (Ok(Kernel::eigh(layout)), "eigh/*", &[values, matrix], &[10.0, 8.0, 8.0]),
            (Kernel::pinv(layout, DEFAULT_RCOND), "pinv/*", &[matrix], &[16.0]),
        ];
        let (a, devices) = (floats(COUNT * matrix / 4), devices());
        for (kernel, id, sizes, bounds) in kernels {
            let Ok(kernel) = kernel else {
                assert!(id.ends_with("jacobi") && matrix == 16);
                continue;
            };
            assert_eq!(kernel.id(), id.replace('*', name));
            assert_eq!((kernel.input_sizes(), kernel.output_sizes()), (vec![matrix], sizes.into()));
            for device in &devices {
                let mut outputs: Vec<_> =
                    sizes.iter().map(|size| vec![7u8; size * COUNT]).collect();
                let mut job =
                    outputs.iter_mut().fold(Job::new(&kernel).read(&a), |job, o| job.write(o));
                device.run(&mut job).unwrap();
                let verdict = job.verify(device.bounds()).unwrap();
                assert!(verdict.passed() && verdict.count == COUNT as u64, "{id}: {verdict}");
                let tight = job.verify(Bounds::Tight).unwrap().measures;
                assert!(
                    tight.iter().zip(bounds).all(|(m, bound)| m.unit == "eps" && m.bound <= *bound)
                );
            }
        }
    }
}

#[test]
fn layouts_mean_what_they_did() {
    let a = Mat3::from_cols_slice(&floats(9));
    let close = |rebuilt: Mat3| rebuilt.abs_diff_eq(a, 24.0 * EPS);
    for device in devices() {
        let (mut u, mut s, mut vt) = ([Mat3::NAN], [Vec3::NAN], [Mat3::NAN]);
        for (layout, order) in [
            (Layout::Mat3, Clone::clone as fn(&Mat3) -> Mat3),
            (Layout::Mat3RowMajor, Mat3::transpose),
        ] {
            let (kernel, input) = (Kernel::svd(layout, Signs::NonNegative), [order(&a)]);
            let mut job = Job::new(&kernel).read(&input).write(&mut u).write(&mut s).write(&mut vt);
            device.run(&mut job).unwrap();
            assert!(
                close(order(&u[0]) * Mat3::from_diagonal(s[0]) * order(&vt[0])) && s[0].z >= 0.0
            );
        }

        let (mut u, mut s, mut vt) = ([Mat3A::NAN], [[f32::NAN; 4]], [Mat3A::NAN]);
        let (kernel, input) = (Kernel::svd(Layout::Mat3A, Signs::Signed), [Mat3A::from(a)]);
        let mut job = Job::new(&kernel).read(&input).write(&mut u).write(&mut s).write(&mut vt);
        device.run(&mut job).unwrap();
        let values = Mat3A::from_diagonal(Vec3A::from_slice(&s[0]).into());
        assert!(close((u[0] * values * vt[0]).into()) && s[0][3].to_bits() == 0);
    }
}

#[test]
fn one_matrix_at_a_time() {
    let turn = Quat::from_rotation_y(0.5);
    let (r, p) = (Mat3::from_quat(turn), Mat3::from_diagonal(Vec3::new(3.0, 2.0, 1.0)));
    let a = (r * p).to_cols_array();
    let close =
        |got: &[f32], right: &[f32]| got.iter().zip(right).all(|(a, b)| (a - b).abs() < 1e-5);

    let svd: Svd<[f32; 9]> = linalg::svd(a);
    assert!(close(&svd.s, &[3.0, 2.0, 1.0]) && close(&svd.non_negative().recompose(), &a));
    assert!(close(&linalg::singular_values([0.0, 2.0, 4.0, 0.0]), &[4.0, -2.0]));
    let Polar { r: rotation, p: stretch, .. } = linalg::polar(a, Signs::Signed);
    assert!(close(&rotation, &r.to_cols_array()) && close(&stretch, &p.to_cols_array()));
    assert!(close(&linalg::closest_rotation(a), &rotation));
    assert!(close(&linalg::closest_quat(a), &turn.to_array()));
    let Eigen { w, v, .. } = linalg::eigh([2.0, 1.0, 9.0, 2.0]);
    assert!(close(&w, &[1.0, 3.0]) && close(&[Mat2::from_cols_array(&v).determinant()], &[1.0]));
    assert!(close(&linalg::pinv(a, DEFAULT_RCOND), &(r * p).inverse().to_cols_array()));

    fn generic<M: linalg::Matrix>(a: M) -> M::Values {
        linalg::svd(a).s
    }
    assert!(generic([f32::NAN; 4])[0].is_nan());
}

#[test]
fn jobs_take_users_own_types_and_refuse_misfits() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Own([[f32; 2]; 2]);
    fn shareable<T: Send + Sync + std::fmt::Debug>(value: T) -> T {
        value
    }

    let kernel = shareable(Kernel::closest_rotation(Layout::Mat2)).clone();
    let (a, mut r) = ([Own([[0.0, 2.0], [-3.0, 0.0]]); 3], [Own([[0.0; 2]; 2]); 3]);
    let mut job = shareable(Job::new(&kernel).read(&a).write(&mut r));
    job.run().and(job.run_serial()).unwrap();
    assert!((r[2].0[0][1] - 1.0).abs() < 12.0 * EPS);

    r[1] = a[1];
    let verdict = Job::new(&kernel).read(&a).write(&mut r).verify(Bounds::Hardware).unwrap();
    let twice = verdict.clone().then(verdict);
    assert_eq!((twice.count, twice.failed, twice.failure.unwrap().index), (6, 2, 1));

    let kind = |mut job: Job<'_>| job.run().unwrap_err().kind();
    assert_eq!(kind(Job::new(&kernel).read(&a)), ErrorKind::Argument);
    assert_eq!(kind(Job::new(&kernel).read(&a).write(&mut r[..2])), ErrorKind::Length);
    assert_eq!(Kernel::pinv(Layout::Mat2, -1.0).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(Job::new(&kernel).read(&a[..0]).write(&mut r[..0]).run(), Ok(()));
}
