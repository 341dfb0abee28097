//! Transforms and tensors as users hold them, which every device must take.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat3, Mat4, Quat, Vec3, Vec3A, Vec4};
use sigmapack::linalg::{Layout, Shape};
use sigmapack::{Arrangement, Job, Kernel, View};

use crate::promises::Run;

pub fn all(run: Run<'_>) {
    a_pure_transform_agrees_with_glam(run);
    zero_scales_shear_and_last_rows_follow_the_rule(run);
    each_order_gives_the_same_eigenvalues(run);
    the_derivative_is_finite_at_equal_values(run);
}

fn decompose(run: Run<'_>, m: &[Mat4]) -> (Vec<Vec3>, Vec<Quat>, Vec<Vec3>, Vec<f32>) {
    let (mut t, mut q) = (vec![Vec3::NAN; m.len()], vec![Quat::NAN; m.len()]);
    let (mut s, mut shear) = (t.clone(), vec![f32::NAN; m.len()]);
    let kernel = Kernel::decompose(Layout::Mat3, Shape::Homogeneous).unwrap();
    run(&mut Job::new(&kernel).read(m).write(&mut t).write(&mut q).write(&mut s).write(&mut shear));
    (t, q, s, shear)
}

fn a_pure_transform_agrees_with_glam(run: Run<'_>) {
    let noise = |i: usize, j: usize| {
        Vec3::from([0, 1, 2].map(|k| ((9 * i + 3 * j + k + 1) as f32).powi(2).sin()))
    };
    let node = |i| {
        let scale = noise(i, 0).map(|x| x.signum() * 10f32.powf(12.0 * x.abs() - 6.0));
        Mat4::from_scale_rotation_translation(
            scale,
            Quat::from_scaled_axis(3.0 * noise(i, 1)),
            noise(i, 2),
        )
    };
    let nodes: Vec<_> = (0..400).map(node).collect();
    let (t, q, s, shear) = decompose(run, &nodes);
    for (i, node) in nodes.iter().enumerate() {
        let (scale, turn, translation) = node.to_scale_rotation_translation();
        assert!(q[i].abs_diff_eq(turn * turn.dot(q[i]).signum(), 1e-6) && q[i].w >= 0.0, "{node}");
        assert!(
            (s[i] / scale).abs_diff_eq(Vec3::ONE, 1e-6) && t[i] == translation && shear[i] < 1e-6,
            "{node}"
        );
    }

    let padded: Vec<_> = nodes.iter().map(|&node| glam::Affine3A::from_mat4(node)).collect();
    let columns: Vec<_> = padded.iter().map(|a| [a.x_axis, a.y_axis, a.z_axis, a.w_axis]).collect();
    let (mut moves, mut turns, mut lost) = (vec![Vec3A::NAN; 400], q.clone(), shear.clone());
    let (kernel, mut scales) =
        (Kernel::decompose(Layout::Mat3A, Shape::Affine).unwrap(), moves.clone());
    run(&mut Job::new(&kernel)
        .read(&columns)
        .write(&mut moves)
        .write(&mut turns)
        .write(&mut scales)
        .write(&mut lost));
    assert!(
        (0..400)
            .all(|i| moves[i] == t[i].into() && turns[i].abs_diff_eq(q[i], 1e-6) && lost[i] < 1e-6)
    );
}

fn zero_scales_shear_and_last_rows_follow_the_rule(run: Run<'_>) {
    let by_rows = |rows: [[f32; 4]; 3]| {
        Mat4::from_cols_array_2d(&[rows[0], rows[1], rows[2], Vec4::W.into()]).transpose()
    };
    let flat = by_rows([[0.0, 0.0, 0.0, 1.0], [2.0, 0.0, 0.0, 1.0], [0.0, 0.0, 4.0, 1.0]]);
    let sheared = by_rows([[2.0, 1.5, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 1.0, 5.0]]);
    let mirror = Mat4::from_scale(Vec3::new(2.0, -2.0, 2.0));
    let (t, q, s, shear) = decompose(
        run,
        &[flat, sheared, mirror, Mat4::from_scale(Vec3::ZERO), flat * -2.0, flat.transpose()],
    );
    for i in [0, 4] {
        assert!(
            q[i].abs_diff_eq(Quat::from_xyzw(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2), 1e-6),
            "{}",
            q[i]
        );
        assert!(
            s[i].abs_diff_eq(Vec3::new(2.0, 0.0, 4.0), 2e-6)
                && t[i] == Vec3::ONE
                && shear[i] < 1e-6
        );
    }
    // Each of the two columns is half of their 36.87° out of square.
    let half = 0.75f32.atan() / 2.0;
    assert!(q[1].abs_diff_eq(Quat::from_rotation_z(-half), 1e-6));
    assert!((shear[1] - half.sin()).abs() < 1e-6);
    let beside_a_long_column = sheared * Mat4::from_scale(Vec3::new(1.0, 1.0, 1e5));
    assert!((decompose(run, &[beside_a_long_column]).3[0] - half.sin()).abs() < 1e-6);
    assert!(s[2].abs_diff_eq(Vec3::new(-2.0, 2.0, 2.0), 1e-6));
    assert!(q[3].abs_diff_eq(Quat::IDENTITY, 1e-7) && s[3] == Vec3::ZERO && shear[3] == 0.0);
    assert!(t[5].is_nan() && q[5].is_nan() && s[5].is_nan() && shear[5].is_nan());
}

fn each_order_gives_the_same_eigenvalues(run: Run<'_>) {
    for (order, numbers) in [
        ("xx,xy,xz,yy,yz,zz", [6f32, 1.0, 2.0, 5.0, 3.0, 9.0]),
        ("xx,xy,yy,xz,yz,zz", [6.0, 1.0, 5.0, 2.0, 3.0, 9.0]),
        ("xx,yy,zz,xy,xz,yz", [6.0, 5.0, 9.0, 1.0, 2.0, 3.0]),
    ] {
        let view = View::new(0, 24).arranged(Arrangement::Symmetric(order.parse().unwrap()));
        let (kernel, mut w) =
            (Kernel::eigvalsh(Layout::Mat3).view("a", view).unwrap(), [Vec3::NAN; 70]);
        run(&mut Job::new(&kernel).read(&[numbers; 70]).write(&mut w));
        assert!(
            w.iter().all(|w| w.abs_diff_eq(Vec3::new(3.392_438_6, 5.095_525, 11.512_037), 1e-5)),
            "{order}"
        );
    }
}

fn the_derivative_is_finite_at_equal_values(run: Run<'_>) {
    let by_rows = |rows| Mat3::from_cols_array_2d(&rows).transpose();
    let d = by_rows([[1.0, 2.0, 0.0], [0.0; 3], [0.0, 4.0, 0.0]]);
    let quarter_turn = by_rows([[0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    let a =
        [quarter_turn, Mat3::IDENTITY, Mat3::from_diagonal(Vec3::new(3.0, 1.0, -1.0)), Mat3::ZERO];
    let mut found = [Mat3::NAN; 4];
    run(&mut Job::new(&Kernel::rotation_derivative(Layout::Mat3))
        .read(&a)
        .read(&[d; 4])
        .write(&mut found));
    assert!(
        found[0].abs_diff_eq(by_rows([[0.5, 0.0, 2.0], [0.0, 0.5, 0.0], [0.0, 2.0, 0.0]]), 2e-6)
    );
    assert!(found[1].abs_diff_eq((d - d.transpose()) * 0.5, 2e-6));
    // The last two values cancel, and would otherwise make this infinite.
    assert!(
        found[2].is_finite() && found[2].abs_diff_eq(Mat3::ZERO, 2.0) && found[3] == Mat3::ZERO
    );
}
