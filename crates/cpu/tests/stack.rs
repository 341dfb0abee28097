//! `.ci/run` runs this unoptimized too, as a user's `cargo run` would.

use sigmapack_cpu::{Job, linalg};
use sigmapack_gpu::manifest;

#[test]
fn every_kernel_runs_on_a_small_stack() {
    let all = || {
        for kernel in manifest::entries().into_iter().flat_map(|entry| entry.kernels) {
            let arrays = |sizes: Vec<usize>, byte: u8| {
                Vec::from_iter(sizes.iter().map(|size| vec![byte; 70 * size]))
            };
            // Ones would be sets of points that lie past the end.
            let byte = u8::from(!kernel.id().starts_with("fit"));
            let (inputs, mut outputs) =
                (arrays(kernel.input_sizes(), byte), arrays(kernel.output_sizes(), 2));
            Job::on_arrays::<u8>(&kernel, &inputs, &mut outputs).run_serial().unwrap();
            assert!(outputs.concat().iter().any(|&byte| byte != 2), "{kernel:?}");
        }
        assert_eq!(linalg::svd([0.0, 2.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 1.0]).s, [4.0, 2.0, -1.0]);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(all).unwrap().join().unwrap();
}
