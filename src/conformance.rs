//! Tells whether a device, a driver or a shader computes the right thing.
//!
//! ```
//! use sigmapack::batch::Device;
//! use sigmapack::conformance::Suite;
//!
//! let report = Suite::quick().filter("svd/mat3/direct/rank1").run(&Device::select("gpu")?, |_| {});
//! assert!(report.passed(), "{report}");
//! # Ok::<(), sigmapack::Error>(())
//! ```
//!
//! [`check_shader`] gives the same kind of verdict on a WGSL function of your own.
//!
//! ```
//! use sigmapack::batch::Device;
//! use sigmapack::conformance::{Tolerance, check_shader};
//!
//! let wgsl = "fn hypot(v: vec2f) -> f32 { return length(v); }";
//! let inputs = [[3.0f32, 4.0], [5.0, 12.0], [3e-30, 4e-30]];
//! let reference = |[x, y]: [f32; 2]| x.hypot(y);
//! let device = Device::select("gpu")?;
//! let verdict = check_shader(&device, wgsl, "hypot", &inputs, reference, Tolerance::Ulp(4))?;
//! assert_eq!(verdict.failure.map(|failure| failure.index), Some(2)); // Its squares underflow.
//! # Ok::<(), sigmapack::Error>(())
//! ```

#[cfg(not(target_family = "wasm"))]
#[doc(inline)]
pub use sigmapack_check::conformance::{
    Bindings, EntryPoint, Times, Timing, benchmark, check_shader,
};
#[doc(inline)]
pub use sigmapack_check::conformance::{
    Finding, Outcome, Progress, Report, Suite, Tolerance, Tolerances, check_shader_async,
};
