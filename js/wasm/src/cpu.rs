//! The kernels of matrices and of points, in `f32`, and `move_toward`.

use std::cell::RefCell;

use sigmapack_cpu::twin::Twin;
use sigmapack_cpu::{Job, Level};
use sigmapack_gpu::kernel::call::Call;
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
        let kernel = KERNELS.with_borrow(|kernels| kernels[number].clone());
        let kernel = kernel.with_parameters([first, second]).map_err(|error| error.to_string())?;
        let (inputs, outputs) =
            slots[1..=kernel.placements.len()].split_at_mut(kernel.signature().inputs().len());
        let mut job = Job::on_arrays::<u8>(&kernel, inputs, outputs);
        let mut twin = match *kernel.call() {
            Call::Matrix(call) => Twin::of_singles(call, Level::new()),
            Call::Points(call) => Twin::of_points(call, Level::new()),
            Call::Fixed(call) => Twin::of_moves(call, Level::new()),
            Call::Codec(_) | Call::Shader { .. } => {
                return Err("it has no twin here".into());
            }
        };
        job.run_with_own(&mut twin).map(|()| 0).map_err(|error| error.to_string())
    })
}
