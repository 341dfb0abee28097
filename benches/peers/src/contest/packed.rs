//! The other matrix kernels on packed data. The error is each one's first measure, in eps.

use std::hint::black_box;

use sigmapack::linalg::{DEFAULT_RCOND, Layout, Signs};
use sigmapack::{Job, Kernel};

use super::svd::IN_CACHE;
use super::{Contender, first_error, uniform};

struct Packed {
    kernel: Kernel,
    a: Vec<u8>,
    outputs: Vec<Vec<u8>>,
}

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    let kernel = match name {
        "svd-values" => Kernel::singular_values(Layout::Mat3, Signs::Signed),
        "svd-padded" => Kernel::svd(Layout::Mat3A, Signs::Signed),
        "svd-2x2" => Kernel::svd(Layout::Mat2, Signs::Signed),
        "rotation" => Kernel::closest_rotation(Layout::Mat3),
        "polar" => Kernel::polar(Layout::Mat3, Signs::Signed),
        "eigh" => Kernel::eigh(Layout::Mat3),
        "pinv" => Kernel::pinv(Layout::Mat3RowMajor, DEFAULT_RCOND).ok()?,
        _ => return None,
    };
    let a: Vec<_> =
        std::iter::repeat_with(uniform()).take(IN_CACHE * kernel.input_sizes()[0] / 4).collect();
    Some(contender(kernel, bytemuck::cast_slice(&a)))
}

pub fn contender(kernel: Kernel, a: &[u8]) -> Box<dyn Contender> {
    let outputs = kernel.output_sizes().iter().map(|size| vec![1; IN_CACHE * size]).collect();
    Box::new(Packed { kernel, a: a.into(), outputs })
}

fn job<'a>(kernel: &'a Kernel, a: &'a [u8], outputs: &'a mut [Vec<u8>]) -> Job<'a> {
    outputs.iter_mut().fold(Job::new(kernel).read(a), |job, output| job.write(output))
}

impl Contender for Packed {
    fn run(&mut self) -> usize {
        job(&self.kernel, black_box(&self.a), black_box(&mut self.outputs)).run_serial().unwrap();
        IN_CACHE
    }

    fn worst_error(&self) -> f64 {
        first_error(job(&self.kernel, &self.a, &mut self.outputs.clone()))
    }
}
