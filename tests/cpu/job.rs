use glam::{Mat3, Mat3A, Vec3, Vec3A};
use sigmapack::linalg::{Fma, Layout, Rcond, Signs};
use sigmapack::{ErrorKind, Job, Kernel, Verify};

use crate::load;

#[test]
fn any_length_gives_the_same_results_on_one_thread_or_many() {
    let entries = load::<f32>("examples/data/deformation.npy").repeat(8);
    let kernel = Kernel::closest_rotation(Layout::Mat3);
    let mut whole = vec![0f32; entries.len()];
    Job::new(&kernel).read(&entries).write(&mut whole).run_serial().unwrap();
    for count in [0, 1, 63, 64, 65, 4097, 32_767] {
        let mut part = vec![f32::NAN; 9 * count];
        Job::new(&kernel).read(&entries[..9 * count]).write(&mut part).run().unwrap();
        assert!(part == whole[..9 * count], "{count} items");
    }
}

#[test]
fn glam_types_are_used_in_place() {
    let a = [Mat3A::from_rotation_x(0.3) * Mat3A::from_diagonal(Vec3::new(1.0, 3.0, 2.0))];
    let (mut u, mut s, mut vt) = ([Mat3A::NAN], [Vec3A::NAN], [Mat3A::NAN]);
    let kernel = Kernel::svd(Layout::Mat3A, Signs::Signed);
    Job::new(&kernel).read(&a).write(&mut u).write(&mut s).write(&mut vt).run().unwrap();
    assert!((u[0] * Mat3A::from_diagonal(s[0].into()) * vt[0]).abs_diff_eq(a[0], 2e-6));
}

#[test]
fn misfit_slices_are_errors_that_name_the_array_and_write_nothing() {
    let kernel = Kernel::closest_rotation(Layout::Mat3);
    let (a, mut r) = ([Mat3::IDENTITY; 4], [Mat3::ZERO; 3]);
    let cause = |mut job: Job<'_>| job.run().map_err(|e| (e.kind(), e.to_string())).unwrap_err();
    for ((kind, message), expected_kind, part) in [
        (cause(Job::new(&kernel).read(&a).write(&mut r)), ErrorKind::Length, "`r` holds 3 items"),
        (
            cause(Job::new(&kernel).read(&[0f32; 10]).write(&mut r)),
            ErrorKind::Length,
            "has 40 bytes",
        ),
        (
            cause(Job::new(&kernel).read(&[Mat3A::ZERO; 3]).write(&mut r)),
            ErrorKind::Length,
            "48-byte",
        ),
        (cause(Job::new(&kernel).read(&[(); 3]).write(&mut r)), ErrorKind::Length, "0-byte"),
        (cause(Job::new(&kernel).read(&a)), ErrorKind::Argument, "writes 1 array"),
    ] {
        assert!(kind == expected_kind && message.contains(part), "{kind:?}: {message}");
    }
    assert_eq!(r, [Mat3::ZERO; 3]);
}

#[test]
fn impossible_kernels_are_errors() {
    assert!(Kernel::svd_jacobi(Layout::Mat2, Signs::Signed, 6, Fma::Fused).is_err());
    assert!(Kernel::svd_jacobi(Layout::Mat3, Signs::Signed, 0, Fma::Fused).is_err());
    assert!([-1.0, f32::NAN].iter().all(|&rcond| Kernel::pinv(Layout::Mat3, rcond).is_err()));
    let reproducible = |rcond| Kernel::pinv(Layout::Mat3, rcond).and_then(Kernel::reproducible);
    assert!(reproducible(Rcond::Relative(1e-6)).is_ok());
    for unnamed in [reproducible(Rcond::Auto), Kernel::from_id("pinv/mat3/reproducible")] {
        assert!(unnamed.unwrap_err().to_string().contains("name its cut-off"));
    }
}

#[test]
fn verification_finds_the_one_wrong_item() {
    let kernel = Kernel::closest_rotation(Layout::Mat3);
    let a = vec![Mat3::IDENTITY; 10_000];
    let mut r = a.clone();
    r[7777] = Mat3::from_rotation_z(1e-5);
    let verdict = Job::new(&kernel).read(&a).write(&mut r).verify().unwrap();
    assert_eq!((verdict.failed, verdict.failure.unwrap().index), (1, 7777));
}

#[test]
fn views_give_the_bits_of_packed_data() {
    crate::views::all(&|job| job.run().unwrap());
}
