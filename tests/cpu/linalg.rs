use proptest::prelude::*;
use sigmapack::linalg::{self, Layout, Signs};
use sigmapack::{Job, Kernel, Verify};

use crate::{promises, seeded};

#[test]
fn the_twin_keeps_the_promises() {
    promises::all(&|job| job.run().unwrap());
    crate::transforms::all(&|job| job.run().unwrap());
}

#[test]
fn doubles_keep_their_digits_through_a_view() {
    use glam::{DMat3, DMat4, DVec2, DVec3};
    use sigmapack::{Arrangement, View};
    let pose = DMat4::from_translation(DVec3::X) * DMat4::from_rotation_y(0.5);
    let mut all = [pose * DMat4::from_scale(DVec3::new(1e200, 2e200, 3e200)); 77];
    let corner = View::field::<DMat4>(0).arranged(Arrangement::Mat4Corner);
    Job::new(&Kernel::closest_rotation(Layout::DMat3).in_place(corner).unwrap())
        .update(&mut all)
        .run()
        .unwrap();
    assert!(all.iter().all(|m| m.abs_diff_eq(pose, 1e-15)));

    let (shift, mut inverse) =
        ([DMat3::from_translation(DVec2::new(1920.0, 1080.0))], [DMat3::NAN]);
    let pinv = Kernel::pinv(Layout::DMat3, linalg::DEFAULT_RCOND).unwrap();
    Job::new(&pinv).read(&shift).write(&mut inverse).run().unwrap();
    assert!(inverse[0].abs_diff_eq(shift[0].inverse(), 1e-5));
    let singles = Job::new(&pinv).read(&[0f32; 18]).write(&mut inverse).run();
    assert!(singles.unwrap_err().to_string().contains("`a` holds f64, but its slice holds f32"));
}

#[test]
fn single_matrices_give_the_textbook_answers() {
    let close = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-6);
    // A quarter turn of diag(3, -2), column by column.
    let a = [0.0, 3.0, 2.0, 0.0];
    let svd = linalg::svd(a);
    assert!(close(&svd.s, &[3.0, -2.0]) && close(&svd.recompose(), &a));
    assert!(
        close(&svd.non_negative().s, &[3.0, 2.0]) && close(&svd.non_negative().recompose(), &a)
    );
    assert!(close(&linalg::singular_values(a), &[3.0, -2.0]));
    assert!(close(&linalg::closest_rotation(a), &[0.0, 1.0, -1.0, 0.0]));
    assert!(close(&linalg::closest_quat(a), &[0.0, 0.0, 0.5f32.sqrt(), 0.5f32.sqrt()]));
    assert!(close(&linalg::polar(a, Signs::NonNegative).p, &[3.0, 0.0, 0.0, 2.0]));
    assert!(close(&linalg::pinv(a, 1e-6), &[0.0, 0.5, 1.0 / 3.0, 0.0]));
    assert!(close(&linalg::eigh(a).w, &[-3.0, 3.0]), "only the lower triangle counts");
    assert!(close(&linalg::eigvalsh(a), &[-3.0, 3.0]));
    assert!(close(&linalg::rotation_derivative([2.0, 0.0, 0.0, 2.0], a), &[0.0, 0.25, -0.25, 0.0]));
    assert_eq!(linalg::closest_rotation([0.0; 9]), glam::Mat3::IDENTITY.to_cols_array());
}

/// Entries of wildly different sizes, with many zeros and repeats.
fn entry() -> impl Strategy<Value = f32> {
    let spread = (-1f32..1.0, -30..30).prop_map(|(digits, power)| digits * 2f32.powi(power));
    prop_oneof![spread, -1f32..1.0, (-2i8..=2).prop_map(f32::from), Just(0.0)]
}

fn check(kernel: &Kernel, a: &[f32]) -> Result<(), TestCaseError> {
    let mut outputs: Vec<_> = kernel.output_sizes().iter().map(|&size| vec![0u8; size]).collect();
    let mut job = outputs.iter_mut().fold(Job::new(kernel).read(a), |job, out| job.write(out));
    job.run()?;
    let verdict = job.verify()?;
    prop_assert!(verdict.passed(), "{kernel:?}: {verdict}");
    Ok(())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_matrix_in_range_keeps_the_bounds(a in prop::array::uniform9(entry()), power in -50..90) {
        let a = a.map(|entry| entry * 2f32.powi(power));
        for (layout, a) in [(Layout::Mat3, &a[..]), (Layout::Mat2, &a[..4])] {
            for signs in [Signs::Signed, Signs::NonNegative] {
                for kernel in [Kernel::svd, Kernel::singular_values, Kernel::polar] {
                    check(&kernel(layout, signs), a)?;
                }
            }
            for kernel in [Kernel::eigh(layout), Kernel::closest_quat(layout), Kernel::pinv(layout, 1e-6)?] {
                check(&kernel, a)?;
            }
        }
    }

    #[test]
    fn a_power_of_two_scales_the_values_and_nothing_else(a in prop::array::uniform9(-1f32..1.0), power in -60..60) {
        let factor = 2f32.powi(power);
        let (plain, scaled) = (linalg::svd(a), linalg::svd(a.map(|entry| entry * factor)));
        prop_assert_eq!((plain.u, plain.s.map(|s| s * factor), plain.vt), (scaled.u, scaled.s, scaled.vt));
    }

    #[test]
    fn any_bits_give_rotations_or_all_nan(bits in any::<[u32; 9]>()) {
        let a = bits.map(f32::from_bits);
        let svd = linalg::svd(a);
        for factor in [svd.u, svd.vt] {
            if a.iter().all(|entry| entry.is_finite()) {
                prop_assert!((glam::Mat3::from_cols_array(&factor).determinant() - 1.0).abs() < 2e-6);
            } else {
                prop_assert!(factor.iter().chain(&svd.s).all(|entry| entry.is_nan()));
            }
        }
    }
}

#[test]
fn whole_number_diagonals_come_out_exact() {
    use glam::{Mat3, Vec3};
    let numbers = [0.0, 1.0, 2.0, 3.0, -7.0, 49.0, 4097.0, -5001.0, 1_000_003.0, 16_777_215.0];
    let diagonals: Vec<_> = (0..1000)
        .map(|i| Vec3::from([i % 10, i / 10 % 10, i / 100].map(|at| numbers[at])))
        .collect();
    let a: Vec<_> = diagonals.iter().copied().map(Mat3::from_diagonal).collect();
    let batches = promises::both_values(&|job| job.run().unwrap(), &a);
    for (i, diagonal) in diagonals.iter().enumerate() {
        let (a, mut right, mut signed) =
            (a[i].to_cols_array(), diagonal.abs().to_array(), diagonal.to_array());
        right.sort_by(|a, b| b.total_cmp(a));
        signed.sort_by(f32::total_cmp);
        for s in [
            batches[0][i],
            batches[1][i],
            linalg::svd(a).s.into(),
            linalg::singular_values(a).into(),
        ] {
            assert_eq!(s.abs().to_array(), right, "{diagonal}");
        }
        assert_eq!(linalg::eigh(a).w, signed);
        if diagonal.min_element() > 0.0 {
            let polar = linalg::polar(a, Signs::Signed);
            assert_eq!((polar.r, polar.p), (Mat3::IDENTITY.to_cols_array(), a));
        }
        let (plane, sizes) = ([diagonal.x, 0.0, 0.0, diagonal.y], diagonal.truncate().abs());
        for s in [linalg::svd(plane).s, linalg::singular_values(plane)] {
            assert_eq!(s.map(f32::abs), [sizes.max_element(), sizes.min_element()]);
        }
    }
}

#[test]
fn one_reproducible_matrix_has_the_bits_of_its_kernel() {
    use sigmapack::linalg::reproducible as one;
    let a = [0.1f32, 2.0, -3.0, 0.4, 5e-9, 6.0, -7.0, -0.8, -9.0];
    let bits = |numbers: &[&[f32]]| Vec::from_iter(numbers.concat().iter().map(|x| x.to_bits()));
    let of = |kernel: Kernel| {
        let kernel = kernel.reproducible().unwrap();
        let mut outputs =
            Vec::from_iter(kernel.output_sizes().iter().map(|size| vec![0f32; size / 4]));
        outputs
            .iter_mut()
            .fold(Job::new(&kernel).read(&a), |job, output| job.write(output))
            .run()
            .unwrap();
        bits(&[&outputs.concat()])
    };
    for signs in [Signs::Signed, Signs::NonNegative] {
        let (svd, polar) = (one::svd(a, signs), one::polar(a, signs));
        assert_eq!(bits(&[&svd.u, &svd.s, &svd.vt]), of(Kernel::svd(Layout::Mat3, signs)));
        assert_eq!(bits(&[&polar.r, &polar.p]), of(Kernel::polar(Layout::Mat3, signs)));
    }
    assert_eq!(bits(&[&one::eigh(a).w, &one::eigh(a).v]), of(Kernel::eigh(Layout::Mat3)));
    assert_eq!(bits(&[&one::closest_quat(a)]), of(Kernel::closest_quat(Layout::Mat3)));
    assert_eq!(bits(&[&one::pinv(a, 0.5)]), of(Kernel::pinv(Layout::Mat3, 0.5).unwrap()));
    let identity = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];
    assert_eq!(one::closest_rotation(identity), identity);
    assert!(Kernel::eigvalsh(Layout::Mat3).reproducible().is_err());
}

#[test]
fn one_matrix_is_nan_for_options_that_a_kernel_refuses() {
    let a = [3f32, 1.0, 1.0, 2.0];
    let refused = [
        linalg::clamp(a, 2.0, 1.0),
        linalg::clamp(a, f32::NAN, 1.0),
        linalg::pinv(a, -1.0),
        linalg::reproducible::pinv(a, f64::NAN),
    ];
    assert!(refused.as_flattened().iter().all(|number| number.is_nan()), "{refused:?}");
    assert_eq!(linalg::clamp(a, f32::NEG_INFINITY, f32::INFINITY), a);
}

#[test]
fn what_the_command_computes_is_in_the_library() {
    let parts = linalg::decompose_2d([0.0, 2.0, 0.0, -3.0, 0.0, 0.0, 5.0, 6.0, 1.0]);
    assert_eq!((parts.translation, parts.scale), ([5.0, 6.0], [2.0, 3.0]));
    assert!((parts.angle - std::f32::consts::FRAC_PI_2).abs() < 1e-6);

    let mut track = linalg::Continuity::default();
    assert_eq!([3.0, -3.0].map(|angle| track.angle(angle)), [3.0, std::f64::consts::TAU - 3.0]);
    let turns = [[1.0, 0.0, 0.0, 0.0], [-0.8, 0.0, 0.0, 0.6]].map(|q| track.quaternion(q));
    assert_eq!(turns[1], [0.8, 0.0, 0.0, -0.6]);

    let nearest = sigmapack::fixed::Method::Nearest;
    assert_eq!(
        sigmapack::fixed::normalize_real([3e-200, -4e-200], 64, nearest).unwrap(),
        [38, -51]
    );
    assert!(sigmapack::fixed::normalize_real([f64::NAN, 1.0], 64, nearest).is_err());
}
