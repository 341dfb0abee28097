//! The kernels of matrices and of points, in `f32`.

use std::cell::RefCell;

use sigmapack_cpu::twin::Twin;
use sigmapack_cpu::{Job, Level};
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::{MatrixCall, Options, Rcond};
use sigmapack_gpu::{Kernel, manifest};

use crate::answer;

thread_local! {
    static KERNELS: RefCell<Vec<Kernel>> = RefCell::default();
}

/// A number for the kernel whose id is in slot 0.
#[unsafe(no_mangle)]
extern "C" fn find() -> isize {
    answer(|slots| {
        let mut all = manifest::entries().into_iter().flat_map(|entry| entry.kernels);
        let kernel =
            all.find(|it| it.id().as_bytes() == slots[0]).ok_or("no kernel has that id")?;
        Ok(KERNELS.with_borrow_mut(|kernels| {
            kernels.push(kernel);
            kernels.len() - 1
        }))
    })
}

/// Runs it on the slots from 1 up, which are its ports. The parameters are those of its shader: a
/// cut-off, which is negative for the default, or two limits.
#[unsafe(no_mangle)]
extern "C" fn run(number: usize, first: f64, second: f64) -> isize {
    answer(|slots| {
        let mut kernel = KERNELS.with_borrow(|kernels| kernels[number].clone());
        if let Call::Matrix(MatrixCall { operation, options }) = *kernel.call() {
            let options = match operation.name {
                "pinv" if first >= 0.0 => Options { rcond: Rcond::Relative(first), ..options },
                name if name.starts_with("clamp") => Options { limits: [first, second], ..options },
                _ => options,
            };
            kernel = operation.kernel(options).map_err(|error| error.to_string())?;
        }
        let (inputs, outputs) = slots[1..].split_at_mut(kernel.signature().inputs().len());
        let job = inputs.iter().fold(Job::new(&kernel), |job, input| job.read(input));
        let outputs = outputs.iter_mut().take(kernel.signature().outputs().len());
        let mut job = outputs.fold(job, |job, output| job.write(output));
        let mut twin = Twin::of(&kernel, Level::new()).ok_or("it has no twin here")?;
        job.run_alone(&mut twin).map(|()| 0).map_err(|error| error.to_string())
    })
}
