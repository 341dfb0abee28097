//! The one list of operations. Conformance, the benchmarks, the command and Python read it.

use crate::error::{ErrorKind, Result};
use crate::fixed::{Method, Speed, Speed32};
use crate::kernel::Kernel;
use crate::kernel::case::Case;
use crate::linalg::ops;
use crate::linalg::ops::cases::{long_searches, timed, usual};
use crate::linalg::ops::kernel::with_options;
use crate::linalg::ops::operation::Operation;
use crate::linalg::ops::reproducible::{self, Pinnable};
pub use crate::linalg::options::Options;
use crate::{codec, fixed};

pub(crate) const ENTRIES: &[Entry] = &[
    Entry { cases: ops::svd::cases, timed: ops::svd::timed, ..Entry::matrix::<ops::svd::Op>() },
    Entry { cases: ops::svd_jacobi::cases, ..Entry::matrix::<ops::svd_jacobi::Op>() },
    Entry::matrix::<ops::singular_values::Op>(),
    Entry::matrix::<ops::polar::Op>(),
    Entry::matrix::<ops::closest_rotation::Op>(),
    Entry::matrix::<ops::closest_quat::Op>(),
    Entry::matrix::<ops::eigh::Op>(),
    Entry::matrix::<ops::eigvalsh::Op>(),
    Entry { cases: ops::pinv::cases, ..Entry::matrix::<ops::pinv::Op>() },
    Entry { cases: ops::decompose::cases, ..Entry::matrix::<ops::decompose::Op>() },
    Entry::matrix::<ops::rotation_derivative::Op>(),
    Entry::reproducible::<ops::svd::Op>(),
    Entry::reproducible::<ops::polar::Op>(),
    Entry::reproducible::<ops::closest_rotation::Op>(),
    Entry::reproducible::<ops::closest_quat::Op>(),
    Entry::reproducible::<ops::eigh::Op>(),
    Entry::reproducible::<ops::pinv::Op>(),
    Entry {
        name: "pack",
        of_matrices: None,
        timed: codec::cases::formats::timed,
        cases: codec::cases::formats::quick,
        exhaustive: codec::cases::formats::exhaustive,
    },
    Entry {
        name: "pack-fitted",
        of_matrices: None,
        timed: codec::cases::fitted::timed,
        cases: codec::cases::fitted::quick,
        exhaustive: Vec::new,
    },
    Entry {
        name: "normalize",
        of_matrices: None,
        timed: fixed::cases::normalize::timed,
        cases: fixed::cases::normalize::quick,
        exhaustive: fixed::cases::normalize::exhaustive,
    },
    Entry {
        name: "normalize32",
        of_matrices: None,
        timed: fixed::cases::normalize32::timed,
        cases: fixed::cases::normalize32::quick,
        exhaustive: Vec::new,
    },
    Entry {
        name: "length",
        of_matrices: None,
        timed: fixed::cases::length::timed,
        cases: fixed::cases::length::quick,
        exhaustive: Vec::new,
    },
];

/// An operation, together with its inverse if it has one.
pub(crate) struct Entry {
    pub name: &'static str,
    of_matrices: Option<fn(Options) -> Result<Kernel>>,
    /// Its kernels, with the usual options.
    pub timed: fn() -> Vec<Kernel>,
    pub cases: fn() -> Vec<Case>,
    /// Those that take minutes.
    pub exhaustive: fn() -> Vec<Case>,
}

impl Entry {
    const fn matrix<O: Operation>() -> Self {
        let of_matrices = Some(with_options::<O> as _);
        Self {
            name: O::NAME,
            of_matrices,
            timed: timed::<O>,
            cases: usual::<O>,
            exhaustive: long_searches::<O>,
        }
    }

    /// Its kernels are made from those of the direct method, and so not by name.
    const fn reproducible<O: Pinnable>() -> Self {
        Self {
            of_matrices: None,
            cases: reproducible::cases::<O>,
            ..Self::matrix::<reproducible::Op<O>>()
        }
    }
}

/// The kernel of the matrix operation called `name`, such as `polar` or `svd/jacobi`.
///
/// # Errors
/// If there is none, or it refuses the options.
pub fn matrix_kernel(name: &str, options: Options) -> Result<Kernel> {
    let new = ENTRIES.iter().find(|entry| entry.name == name).and_then(|entry| entry.of_matrices);
    new.ok_or_else(|| {
        ErrorKind::Argument.because(format!("no matrix operation is called {name:?}"))
    })?(options)
}

/// The kernel that scales vectors of `size` and so many `bits` to one raw speed, or else each to its own.
///
/// # Errors
/// If the method is not for such vectors.
pub fn normalize_kernel(
    size: usize,
    bits: u8,
    method: Method,
    speed: Option<i32>,
) -> Result<Kernel> {
    let (short, long) = (
        speed.map_or(Speed::Each, |raw| Speed::All(raw as i16)),
        speed.map_or(Speed32::Each, Speed32::All),
    );
    match (size, bits) {
        (2, 16) => Ok(Kernel::normalize_vec2(method, short)),
        (_, 16) => Kernel::normalize_vec3(method, short),
        (2, _) => Kernel::normalize32_vec2(method, long),
        _ => Kernel::normalize32_vec3(method, long),
    }
}

/// The kernel for the lengths of such vectors.
pub fn length_kernel(size: usize, bits: u8) -> Kernel {
    match (size, bits) {
        (2, 16) => Kernel::length_vec2(),
        (_, 16) => Kernel::length_vec3(),
        (2, _) => Kernel::length32_vec2(),
        _ => Kernel::length32_vec3(),
    }
}

/// Every case but the exhaustive ones.
pub(crate) fn quick_cases() -> Vec<Case> {
    ENTRIES.iter().flat_map(|entry| (entry.cases)()).collect()
}

pub(crate) fn exhaustive_cases() -> Vec<Case> {
    ENTRIES.iter().flat_map(|entry| (entry.exhaustive)()).collect()
}

/// The compute kernel whose cases start with `id`.
#[cfg(feature = "translate")]
pub(crate) fn kernel_by_id(id: &str) -> Result<Kernel> {
    use crate::kernel::route::Route;
    let mut cases =
        quick_cases().into_iter().filter(|case| case.route == Route::Buffers && !case.is_shared);
    cases.find(|case| case.kernel.id() == id).map(|case| case.kernel).ok_or_else(|| {
        let hint = "an id, such as svd/mat3/direct, starts each of a kernel's cases in `sigmapack conform --list`";
        ErrorKind::Argument.because(format!("no compute kernel has the id {id:?}: {hint}"))
    })
}
