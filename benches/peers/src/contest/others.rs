//! Peers for all but the `f32` SVD. The error is the residual, in eps.

use glam::{DMat3, Mat3, Mat4, Quat, Vec3};
use nalgebra::{Matrix3, SVD, U3};

use super::svd::{IN_CACHE, matrices};
use super::{Contender, Slices, worst};

/// Times a function of one item, given what rebuilds the item from its result.
macro_rules! of_each {
    ($input:expr, $eps:expr, $compute:expr, $both:expr) => {{
        let input: Vec<_> = $input;
        Box::new(Slices {
            output: input.iter().map($compute).collect::<Vec<_>>(),
            input,
            run: |from, to| from.iter().map($compute).zip(to).for_each(|(result, to)| *to = result),
            worst_error: |from, to| {
                worst(from.iter().zip(to).map($both).map(residual)) / f64::from($eps)
            },
        })
    }};
}

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    Some(match name {
        "glamx-eigh" => of_each!(
            all().map(|a| (a + a.transpose()) * 0.5).collect(),
            f32::EPSILON,
            glamx::MatExt::symmetric_eigen,
            |(a, eigen)| {
                let (v, w) = (eigen.eigenvectors, glamx::Mat3::from_diagonal(eigen.eigenvalues));
                [widened(*a), widened(v) * widened(w) * widened(v).transpose()]
            }
        ),
        // It has no polar decomposition, but this is quicker than nalgebra's.
        "glamx-polar" => of_each!(
            all().collect(),
            f32::EPSILON,
            |a: &glamx::Mat3| {
                let svd = glamx::MatExt::svd(a);
                (svd.u * svd.vt, svd.vt.transpose() * glamx::Mat3::from_diagonal(svd.s) * svd.vt)
            },
            |(a, (r, p))| [widened(*a), widened(*r) * widened(*p)]
        ),
        "nalgebra-polar" => of_each!(
            matrices(IN_CACHE).iter().map(|a| Matrix3::from_column_slice(a.as_ref())).collect(),
            f32::EPSILON,
            |a: &Matrix3<f32>| a.polar(),
            |(a, (p, r))| [a.cast(), p.cast::<f64>() * r.cast::<f64>()].map(in_glam)
        ),
        "nalgebra-f64" => of_each!(
            matrices(IN_CACHE)
                .iter()
                .map(|a| Matrix3::from_column_slice(a.as_ref()).cast())
                .collect(),
            f64::EPSILON,
            |a: &Matrix3<f64>| a.svd(true, true),
            |(a, svd): (_, &SVD<f64, U3, U3>)| [*a, svd.recompose().unwrap()].map(in_glam)
        ),
        "glam-decompose" => of_each!(
            transforms(false),
            f32::EPSILON,
            Mat4::to_scale_rotation_translation,
            |(a, (s, q, _))| {
                [
                    Mat3::from_mat4(*a).as_dmat3(),
                    DMat3::from_quat(q.as_dquat()) * DMat3::from_diagonal(s.as_dvec3()),
                ]
            }
        ),
        _ => return None,
    })
}

/// Rotations of uneven scales, or else matrices with no structure.
pub fn transforms(is_sheared: bool) -> Vec<Mat4> {
    let one = |a: Mat3| match is_sheared {
        true => Mat4::from_mat3(a),
        false => {
            let turn = Quat::from_vec4(a.x_axis.extend(a.z_axis.x)).normalize();
            Mat4::from_scale_rotation_translation(Vec3::splat(2.0) + a.y_axis, turn, a.z_axis)
        }
    };
    matrices(IN_CACHE).into_iter().map(one).collect()
}

fn all() -> impl Iterator<Item = glamx::Mat3> {
    matrices(IN_CACHE).into_iter().map(|a| glamx::Mat3::from_cols_array(&a.to_cols_array()))
}

fn widened(a: glamx::Mat3) -> DMat3 {
    Mat3::from_cols_array(&a.to_cols_array()).as_dmat3()
}

fn in_glam(a: Matrix3<f64>) -> DMat3 {
    DMat3::from_cols_slice(a.as_slice())
}

fn residual([a, rebuilt]: [DMat3; 2]) -> f64 {
    let norm = |m: DMat3| m.to_cols_array().iter().map(|x| x * x).sum::<f64>().sqrt();
    norm(a - rebuilt) / norm(a)
}
