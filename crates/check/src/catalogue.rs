//! Every conformance case, and every kernel that is timed.

use sigmapack_gpu::Kernel;

use crate::case::Case;
use crate::codec::{directions, fitted, formats};
use crate::fixed::{length, normalize, normalize32, steering};
use crate::linalg::cases;
use crate::points;

/// All but the exhaustive ones.
pub fn quick_cases() -> Vec<Case> {
    [
        cases::quick,
        points::quick,
        formats::quick,
        fitted::quick,
        directions::quick,
        normalize::quick,
        normalize32::quick,
        length::quick,
        steering::quick,
    ]
    .iter()
    .flat_map(|list| list())
    .collect()
}

/// Those that take minutes.
pub fn exhaustive_cases() -> Vec<Case> {
    [cases::exhaustive, formats::exhaustive, normalize::exhaustive]
        .iter()
        .flat_map(|list| list())
        .collect()
}

/// With the usual options.
pub fn timed_kernels() -> Vec<Kernel> {
    [
        cases::timed,
        points::timed,
        formats::timed,
        fitted::timed,
        directions::timed,
        normalize::timed,
        normalize32::timed,
        length::timed,
        steering::timed,
    ]
    .iter()
    .flat_map(|list| list())
    .collect()
}
