//! The conformance cases and benchmarks that every matrix operation gets.

use super::kernel::with_options;
use super::operation::Operation;
use crate::kernel::Kernel;
use crate::kernel::case::{Case, Search, bytes};
use crate::kernel::route::Route;
use crate::linalg::check::families::{FAMILIES, Family, NON_FINITE, SEARCH_STARTS, generate};
use crate::linalg::options::{Layout, Options, Signs};

/// Whole workgroups. The Gaussian matrix that ends each case starts another.
pub(super) const COUNT: usize = 4096;

const SIZES: [Layout; 2] = [Layout::Mat3, Layout::Mat2];

pub(super) fn case<O: Operation>(
    layout: Layout,
    operation: O,
    name: &str,
    family: Family,
    count: usize,
) -> Case {
    Case::new(&Kernel::matrix(layout, operation), name, move |random| {
        vec![bytes(&generate(family, layout.size(), O::IS_SYMMETRIC, count, random))]
    })
}

/// The operation at each size and in each sign convention that it has.
pub(super) fn variants<O: Operation>() -> impl Iterator<Item = (Layout, O)> {
    SIZES.into_iter().flat_map(|layout| {
        [Signs::Signed, Signs::NonNegative].into_iter().filter_map(move |signs| {
            let operation = O::new(Options { signs, ..Options::new(layout) }).ok()?;
            (operation.signs() == signs).then_some((layout, operation))
        })
    })
}

/// Every variant on every family, and short searches. Layouts and views only move words, so one family shows them.
pub(crate) fn usual<O: Operation>() -> Vec<Case> {
    let of =
        |layout, operation, family: Family| case::<O>(layout, operation, family.0, family, COUNT);
    let mut cases = Vec::new();
    for (layout, operation) in variants::<O>() {
        cases.extend(FAMILIES.iter().map(|&family| of(layout, operation, family)));
        if operation.signs() == Signs::Signed {
            cases.extend(of(layout, operation, NON_FINITE).in_records());
        }
        if operation.signs() == Signs::Signed && layout == Layout::Mat3 {
            cases.extend(of(layout, operation, NON_FINITE).in_planes(COUNT + 3));
            cases.extend(both_forms(layout, operation));
        }
    }
    for layout in [Layout::Mat3A, Layout::Mat3RowMajor, Layout::Mat2RowMajor] {
        cases.extend(
            O::new(Options::new(layout)).map(|operation| of(layout, operation, NON_FINITE)),
        );
    }
    cases.extend(searches::<O>("search", 1, 16));
    cases
}

/// Each way through a GPU's memory, whichever is the device's own.
pub(super) fn both_forms(layout: Layout, operation: impl Operation) -> [Case; 2] {
    [("coalesced", true), ("uncoalesced", false)].map(|(name, coalesced)| {
        case(layout, operation, name, NON_FINITE, COUNT).by(Route::Forced { coalesced })
    })
}

pub(crate) fn long_searches<O: Operation>() -> Vec<Case> {
    searches::<O>("long-search", 8, 128).collect()
}

/// A search for each size and measure, of so many `climbs`. The sign convention rounds nothing.
pub(super) fn searches<O: Operation>(
    name: &str,
    climbs: u32,
    rounds: u32,
) -> impl Iterator<Item = Case> {
    /// With the Gaussian matrix and three variations for each, a round is 2,048.
    const FRESH: usize = 511;
    let signed = variants::<O>().filter(|(_, operation)| operation.signs() == Signs::Signed);
    signed.flat_map(move |(layout, operation)| {
        O::BOUNDS.iter().enumerate().map(move |(measure, bound)| {
            let name = format!("{name}/{}", bound.name.replace(' ', "-"));
            let mut case = case(layout, operation, &name, SEARCH_STARTS, FRESH);
            (case.search, case.batches) = (Some(Search { measure, rounds }), climbs);
            case
        })
    })
}

pub(crate) fn timed<O: Operation>() -> Vec<Kernel> {
    SIZES.into_iter().flat_map(|layout| with_options::<O>(Options::new(layout))).collect()
}
