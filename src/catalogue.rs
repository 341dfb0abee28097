//! The one list of operations. Conformance, the benchmarks, the command and Python read it.
//!
//! It is public only for the last two, and is no part of the API.

use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::case::Case;
use crate::linalg::ops;
use crate::linalg::ops::cases::{long_searches, timed, usual};
use crate::linalg::ops::kernel::with_options;
use crate::linalg::ops::operation::Operation;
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
    Entry {
        name: "pack",
        of_matrices: None,
        timed: codec::cases::timed,
        cases: codec::cases::quick,
        exhaustive: codec::cases::exhaustive,
    },
    Entry {
        name: "normalize",
        of_matrices: None,
        timed: fixed::cases::timed,
        cases: fixed::cases::quick,
        exhaustive: fixed::cases::exhaustive,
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
