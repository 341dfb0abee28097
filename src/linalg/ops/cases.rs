//! The conformance cases and benchmarks that every matrix operation gets.

use super::kernel::with_options;
use super::operation::Operation;
use crate::kernel::Kernel;
use crate::kernel::case::{Case, Search};
use crate::kernel::route::Route;
use crate::lanes::Precision;
use crate::linalg::check::families::{DEEPER, FAMILIES, Family, GAUSSIAN, NON_FINITE, Source};
use crate::linalg::options::{Layout, Options, Signs};

/// Whole workgroups. The Gaussian matrix that ends each case starts another.
pub(super) const COUNT: usize = 4096;

/// The reference for `f64` is slow, so its quick cases do this many times less.
const SLOWER: usize = 8;

const SIZES: [Layout; 4] = [Layout::Mat3, Layout::Mat2, Layout::DMat3, Layout::DMat2];

/// `count` members of a family, and then one Gaussian matrix.
///
/// A family may be its own answer, as rotations are to the closest rotation. The last matrix is
/// not, so that no case passes on a device that returns its input.
pub(super) fn case<O: Operation>(
    layout: Layout,
    operation: O,
    name: &str,
    family: Family,
    count: usize,
) -> Case {
    let (kernel, size, precision) =
        (Kernel::matrix(layout, operation), layout.size(), layout.precision());
    let lengths: Vec<_> =
        operation.inputs(size).iter().map(|(_, [rows, columns])| rows * columns).collect();
    Case::new(&kernel, name, move |random| {
        let mut source = Source { random, size, precision, symmetric: O::IS_SYMMETRIC, index: 0 };
        let mut inputs = vec![Vec::new(); lengths.len()];
        for (_, member) in std::iter::repeat_n(family, count).chain([GAUSSIAN]) {
            let mut numbers = operation.test_item(member(&mut source), &mut source).into_iter();
            for (input, &length) in inputs.iter_mut().zip(&lengths) {
                numbers.by_ref().take(length).for_each(|number| match precision {
                    Precision::Single => input.extend((number as f32).to_ne_bytes()),
                    Precision::Double => input.extend(number.to_ne_bytes()),
                });
            }
            source.index += 1;
        }
        inputs
    })
}

/// All that an operation is tested on.
pub(super) fn families<O: Operation>(layout: Layout) -> impl Iterator<Item = Family> {
    [FAMILIES, O::FAMILIES, layout.precision().pick(&[], DEEPER)].concat().into_iter()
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
    let of = |layout: Layout, operation, family: Family| {
        case::<O>(layout, operation, family.0, family, COUNT / layout.precision().pick(1, SLOWER))
    };
    let mut cases = Vec::new();
    for (layout, operation) in variants::<O>() {
        cases.extend(families::<O>(layout).map(|family| of(layout, operation, family)));
        let moved = of(layout, operation, NON_FINITE);
        if operation.signs() == Signs::Signed {
            cases.extend(moved.in_records());
        }
        if operation.signs() == Signs::Signed && layout.size() == 3 {
            cases.extend(moved.in_planes(COUNT + 3));
        }
        if operation.signs() == Signs::Signed && layout == Layout::Mat3 {
            cases.extend(both_forms(layout, operation));
        }
        if O::IS_SYMMETRIC {
            cases.push(moved.in_tensors(["yy,xy,xx", "zz,xy,yz,xx,xz,yy"][layout.size() - 2]));
        }
    }
    for layout in [
        Layout::Mat3A,
        Layout::Mat3RowMajor,
        Layout::Mat2RowMajor,
        Layout::DMat3RowMajor,
        Layout::DMat2RowMajor,
    ] {
        cases.extend(
            O::new(Options::new(layout)).map(|operation| of(layout, operation, NON_FINITE)),
        );
    }
    cases.extend(quick_searches::<O>());
    cases
}

/// Each way through a GPU's memory, whichever is the device's own.
pub(super) fn both_forms(layout: Layout, operation: impl Operation) -> [Case; 2] {
    [("coalesced", true), ("uncoalesced", false)].map(|(name, coalesced)| {
        case(layout, operation, name, NON_FINITE, COUNT).by(Route::Forced { coalesced })
    })
}

pub(super) fn quick_searches<O: Operation>() -> Vec<Case> {
    searches::<O>("search", 1, |precision| 16 / precision.pick(1, SLOWER as u32)).collect()
}

pub(crate) fn long_searches<O: Operation>() -> Vec<Case> {
    searches::<O>("long-search", 8, |_| 128).collect()
}

/// A search for each size and measure, of so many `climbs`. The sign convention rounds nothing.
fn searches<O: Operation>(
    name: &str,
    climbs: u32,
    rounds: fn(Precision) -> u32,
) -> impl Iterator<Item = Case> {
    /// With the Gaussian matrix and three variations for each, a round is 2,048.
    const FRESH: usize = 511;
    let signed = variants::<O>().filter(|(_, operation)| operation.signs() == Signs::Signed);
    signed.flat_map(move |(layout, operation)| {
        O::BOUNDS.iter().enumerate().map(move |(measure, bound)| {
            let name = format!("{name}/{}", bound.name.replace(' ', "-"));
            let (starts, rounds) = (O::search_starts(measure), rounds(layout.precision()));
            let mut case = case(layout, operation, &name, starts, FRESH);
            (case.search, case.batches) = (Some(Search { measure, rounds }), climbs);
            case
        })
    })
}

pub(crate) fn timed<O: Operation>() -> Vec<Kernel> {
    SIZES.into_iter().flat_map(|layout| with_options::<O>(Options::new(layout))).collect()
}
