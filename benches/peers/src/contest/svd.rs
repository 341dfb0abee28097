//! 3×3 SVD, from and to slices of glam matrices. The error is the residual, in eps.

use std::sync::LazyLock;

use glam::{DMat3, Mat3, Vec3};
use sigmapack::linalg::{self, Layout, Signs};
use sigmapack::{Job, Kernel};

use super::{Contender, Slices, uniform, worst};

/// 7.9 MB with the factors, which a last-level cache holds.
pub const IN_CACHE: usize = 1 << 16;

pub struct Factors {
    pub u: Vec<Mat3>,
    pub s: Vec<Vec3>,
    pub vt: Vec<Mat3>,
}

/// A name may end in a count, as in `svd*64`.
pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    let (name, count) = name
        .split_once('*')
        .map_or(Some((name, IN_CACHE)), |(name, count)| Some((name, count.parse().ok()?)))?;
    Some(match name {
        "svd" => contender(count, serial),
        "svd-threads" => contender(count, |a, out| with_job(a, out, |job| job.run())),
        "svd-scalar" => contender(count, |a, out| {
            out.fill(a, |a| {
                let svd = linalg::svd(a);
                (svd.u, svd.s, svd.vt)
            });
        }),
        "nalgebra" => contender(count, |a, out| {
            out.fill(a, |a| {
                let svd = nalgebra::Matrix3::from_column_slice(&a).svd(true, true);
                let flat = |m: Option<nalgebra::Matrix3<f32>>| bytemuck::cast(m.unwrap().data.0);
                (flat(svd.u), svd.singular_values.into(), flat(svd.v_t))
            });
        }),
        "glamx" => contender(count, |a, out| {
            out.fill(a, |a| {
                let svd = glamx::MatExt::svd(&glamx::Mat3::from_cols_array(&a));
                (svd.u.to_cols_array(), svd.s.to_array(), svd.vt.to_cols_array())
            });
        }),
        _ => return None,
    })
}

pub fn contender(count: usize, run: fn(&[Mat3], &mut Factors)) -> Box<dyn Contender> {
    let input = matrices(count);
    let output = Factors { u: input.clone(), s: vec![Vec3::ZERO; count], vt: input.clone() };
    Box::new(Slices { input, output, run, worst_error: |a, factors| factors.worst_residual(a) })
}

pub fn matrices(count: usize) -> Vec<Mat3> {
    let mut entry = uniform();
    (0..count).map(|_| Mat3::from_cols_array(&[(); 9].map(|()| entry()))).collect()
}

fn serial(a: &[Mat3], out: &mut Factors) {
    with_job(a, out, |job| job.run_serial());
}

fn with_job(a: &[Mat3], out: &mut Factors, run: fn(&mut Job<'_>) -> sigmapack::Result<()>) {
    static KERNEL: LazyLock<Kernel> = LazyLock::new(|| Kernel::svd(Layout::Mat3, Signs::Signed));
    run(&mut Job::new(&KERNEL).read(a).write(&mut out.u).write(&mut out.s).write(&mut out.vt))
        .unwrap();
}

impl Factors {
    fn fill(&mut self, a: &[Mat3], svd: impl Fn([f32; 9]) -> ([f32; 9], [f32; 3], [f32; 9])) {
        for (((a, u), s), vt) in a.iter().zip(&mut self.u).zip(&mut self.s).zip(&mut self.vt) {
            let factors = svd(a.to_cols_array());
            (*u, *s, *vt) =
                (bytemuck::cast(factors.0), factors.1.into(), bytemuck::cast(factors.2));
        }
    }

    pub fn worst_residual(&self, a: &[Mat3]) -> f64 {
        let norm = |m: DMat3| m.to_cols_array().iter().map(|x| x * x).sum::<f64>().sqrt();
        worst(a.iter().enumerate().map(|(i, a)| {
            let scaled = self.u[i].as_dmat3() * DMat3::from_diagonal(self.s[i].as_dvec3());
            let residual = a.as_dmat3() - scaled * self.vt[i].as_dmat3();
            norm(residual) / norm(a.as_dmat3()) / f64::from(f32::EPSILON)
        }))
    }
}
