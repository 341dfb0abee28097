//! What measures a kernel's results.

use std::sync::Arc;

use sigmapack_gpu::Kernel;
use sigmapack_gpu::kernel::call::Call;

/// Items are packed and column-major, and their bytes may have any alignment. A list comes whole.
pub trait Judge: Send + Sync {
    /// The right outputs of one item, one after another, where only one answer is right.
    fn expected(&self, _inputs: &[&[u8]]) -> Option<Vec<u8>> {
        None
    }

    /// Measures one item: one error for each of the kernel's bounds, all zero on entry.
    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.expected(inputs).as_deref() != Some(outputs[0]));
    }

    /// The judge of the item at `index`, if that is not this one.
    fn of_item(&self, _index: usize) -> Option<Box<dyn Judge>> {
        None
    }

    /// A quicker way to find that many items are all exact, for the 2^32 of an exhaustive case.
    /// False leaves them to [`Self::judge`].
    fn screen(&self, _input: &[u8], _output: &[u8]) -> bool {
        false
    }
}

/// A kernel that is a shader alone has no reference here, and nothing that it gives is right.
pub fn judge_of(kernel: &Kernel) -> Arc<dyn Judge> {
    struct Unknown;
    impl Judge for Unknown {}
    match *kernel.call() {
        Call::Matrix(call) => Arc::new(crate::linalg::MatrixJudge::new(kernel, call)),
        Call::Codec(call) => Arc::new(call),
        Call::Fixed(call) => Arc::new(call),
        Call::Points(call) => Arc::new(crate::points::PointsJudge::new(kernel, call)),
        Call::Shader { .. } => Arc::new(Unknown),
    }
}
