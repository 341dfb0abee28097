//! Tells whether a device, a driver or a shader computes the right thing.

#[cfg(not(target_family = "wasm"))]
mod benchmark;
#[cfg(not(target_family = "wasm"))]
mod binding;
#[cfg(not(target_family = "wasm"))]
mod copy;
#[cfg(not(target_family = "wasm"))]
mod entry_point;
#[cfg(test)]
mod foreign;
mod function;
mod gate;
mod harness;
pub(crate) mod pattern;
mod profile;
mod progress;
mod report;
mod runner;
mod steps;
#[cfg(not(target_family = "wasm"))]
mod strays;
pub(crate) mod suite;
#[cfg(not(target_family = "wasm"))]
mod supervise;
#[cfg(test)]
mod tests;
mod tolerance;
pub(crate) mod types;

#[cfg(not(target_family = "wasm"))]
pub use benchmark::{Times, Timing, benchmark};
#[cfg(not(target_family = "wasm"))]
pub use entry_point::{Bindings, EntryPoint};
#[cfg(not(target_family = "wasm"))]
pub use harness::check_shader;
pub use harness::check_shader_async;
pub use pattern::select;
pub use profile::Finding;
pub use progress::Progress;
pub use report::{Outcome, Report};
pub use steps::Steps;
pub use suite::Suite;
pub use tolerance::{Tolerance, Tolerances};
