//! Tells whether a device, a driver or a shader computes the right thing.

#[cfg(not(target_family = "wasm"))]
mod benchmark;
#[cfg(not(target_family = "wasm"))]
mod copy;
#[cfg(not(target_family = "wasm"))]
mod entry_point;
#[cfg(test)]
mod foreign;
mod function;
mod harness;
pub(crate) mod pattern;
mod profile;
mod report;
mod steps;
pub(crate) mod suite;
#[cfg(not(target_family = "wasm"))]
mod supervise;
mod tally;
#[cfg(test)]
mod tests;
mod tolerance;
mod types;

#[cfg(not(target_family = "wasm"))]
pub use benchmark::{Times, Timing, benchmark};
#[cfg(not(target_family = "wasm"))]
pub use entry_point::{Bindings, EntryPoint};
#[cfg(not(target_family = "wasm"))]
pub use harness::check_shader;
pub use harness::check_shader_async;
pub use pattern::select;
pub use profile::Finding;
pub use report::{Outcome, Report};
pub use steps::Steps;
pub use suite::Suite;
pub use tally::Progress;
pub use tolerance::{Tolerance, Tolerances};
