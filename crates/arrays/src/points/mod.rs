//! A fit of a user's arrays of points: how they fall into sets, and where each result lies.
//!
//! The sources, the targets and the weights each have rows, of one length, and are broadcast together as in NumPy.
//! Each combination of their rows is a cell. A cell is one set, unless indices or lengths select several from it.

mod narrow;
mod nearest;
mod run;
mod selection;

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use sigmapack_gpu::linalg::Method;

use crate::matrices::chose_single;
use crate::messages::show_shape;
pub use nearest::nearest;
pub use run::{Arrays, Numbers};
pub use selection::{Selection, whole_numbers};

/// They take no room in a file, and each takes some in memory.
const MOST_EMPTY_SETS: u64 = 1 << 20;

/// The names of the results.
pub const FIT_FIELDS: [&str; 5] = ["rotation", "translation", "scale", "rms", "values"];
pub const PLANE_FIELDS: [&str; 3] = ["normal", "centre", "variances"];

/// An output's name and shape, and its first number in a set's record. A matrix has columns of four numbers.
pub type Field = (&'static str, Vec<usize>, usize);

pub fn fields(is_plane: bool, size: usize) -> Vec<Field> {
    let (names, places): (&[_], &[_]) = match is_plane {
        true => (&PLANE_FIELDS, &[(1, 0), (1, 4), (1, 8)]),
        false => (&FIT_FIELDS, &[(2, 0), (1, 12), (0, 15), (0, 19), (1, 16)]),
    };
    names
        .iter()
        .zip(places)
        .map(|(&name, &(rank, first))| (name, vec![size; rank], first))
        .collect()
}

/// What the user asked for. A plane has no targets.
pub struct Request<'a> {
    /// The names and shapes of the sources, the targets and the weights.
    pub lists: [Option<(&'a str, &'a [u64])>; 3],
    pub selection: Selection,
    pub scale: bool,
    pub is_double: Option<bool>,
    pub device: &'a str,
}

/// A request, settled for one input.
pub struct Plan {
    /// The dimensions that count the sets.
    pub leading: Vec<u64>,
    pub is_double: bool,
    pub is_plane: bool,
    /// The coordinates of a point.
    pub size: usize,
    /// The points in a row.
    pub points: usize,
    scale: bool,
    /// Of each dimension of the cells: its length, and the rows of each list that a step along it passes.
    axes: Vec<(usize, [usize; 3])>,
    /// The start and the length of each set of a cell.
    subsets: Vec<[u32; 2]>,
    indices: Option<Vec<u32>>,
}

/// Some sets, and the rows of each list that they need.
pub struct Piece {
    pub sets: Range<usize>,
    pub rows: [Range<usize>; 3],
}

/// As NumPy broadcasts two shapes, if it does.
pub fn broadcast(first: &[u64], second: &[u64]) -> Option<Vec<u64>> {
    let from_the_end =
        |shape: &[u64], at: usize| shape.len().checked_sub(at + 1).map_or(1, |at| shape[at]);
    let both = |at| match (from_the_end(first, at), from_the_end(second, at)) {
        (1, length) | (length, 1) => Some(length),
        (one, other) => (one == other).then_some(one),
    };
    (0..first.len().max(second.len())).rev().map(both).collect()
}

/// The dimensions of the cells, the points in a row, and their coordinates.
pub fn cells(
    (name, shape): (&str, &[u64]),
    targets: Option<(&str, &[u64])>,
) -> Result<(Vec<u64>, u64, u64)> {
    let &[ref own @ .., points, size @ (2 | 3)] = shape else {
        bail!(
            "points are rows of 2 or 3 numbers, in sets (..., n, 3) or (..., n, 2), and {name} has shape {}",
            show_shape(shape)
        );
    };
    let Some((other, theirs)) = targets else { return Ok((own.into(), points, size)) };
    match theirs.strip_suffix(&[points, size]).map(|theirs| broadcast(own, theirs)) {
        Some(Some(cells)) => Ok((cells, points, size)),
        found => bail!(
            "{name} has shape {}, but {other} has {}: {}",
            show_shape(shape),
            show_shape(theirs),
            if found.is_some() {
                "their sets cannot be broadcast together"
            } else {
                "points are paired row by row, so the sets must have one shape"
            }
        ),
    }
}

impl Request<'_> {
    /// Precision follows the points, which are `is_single` if `f32` holds their type, unless the user chose.
    pub fn plan(self, is_single: bool) -> Result<Plan> {
        let [sources, targets, weights] = self.lists;
        let (cells, points, size) = cells(sources.unwrap_or_default(), targets)?;
        if let Some((name, shape)) = weights {
            let fits = shape
                .strip_suffix(&[points])
                .and_then(|own| broadcast(own, &cells))
                .is_some_and(|both| both == cells);
            ensure!(
                fits,
                "{name} has shape {}, but must have {}",
                show_shape(shape),
                show_shape(&[&cells[..], &[points]].concat())
            );
        }
        let mut axes = Vec::from_iter(cells.iter().map(|&length| (length as usize, [0; 3])));
        for (list, (given, rank)) in self.lists.iter().zip([2, 2, 1]).enumerate() {
            let Some((name, shape)) = given else { continue };
            let mut rows = 1_u64;
            for (&length, (_, steps)) in shape.iter().rev().skip(rank).zip(axes.iter_mut().rev()) {
                steps[list] = if length == 1 { 0 } else { rows as usize };
                rows = rows.saturating_mul(length);
            }
            ensure!(
                rows.max(1).saturating_mul(points) < u32::MAX.into(),
                "{name} has 2^32 points or more: split them"
            );
        }
        let is_plane = targets.is_none();
        let (each, subsets, indices) = self.selection.settle(points as u32, is_plane)?;
        let leading = [cells, each].concat();
        let count = leading.iter().fold(1, |count: u64, &length| count.saturating_mul(length));
        ensure!(count <= u32::MAX.into(), "there are 2^32 sets or more: split them");
        ensure!(
            points > 0 || count <= MOST_EMPTY_SETS,
            "there are {count} sets with no points, which is past the limit of 2^20"
        );
        let is_single = chose_single(Method::Direct, self.device, self.is_double)? || is_single;
        let (is_double, size, points) =
            (self.is_double.unwrap_or(!is_single), size as usize, points as usize);
        Ok(Plan {
            leading,
            is_double,
            is_plane,
            size,
            points,
            scale: self.scale,
            axes,
            subsets,
            indices,
        })
    }
}

impl Plan {
    pub fn count(&self) -> usize {
        self.leading.iter().product::<u64>() as usize
    }

    /// The numbers in a set's record.
    pub fn numbers(&self) -> usize {
        if self.is_plane { 12 } else { 28 }
    }

    /// The numbers in a row of each list.
    pub fn row_lengths(&self) -> [usize; 3] {
        [self.size, self.size, 1].map(|numbers| numbers * self.points)
    }

    /// The points that a set has, on average.
    pub fn members(&self) -> usize {
        self.indices.as_ref().map_or(self.points, Vec::len) / self.subsets.len().max(1)
    }

    /// All the sets in order, in pieces of at most so many sets, and of about so many points.
    pub fn pieces(&self, most_sets: usize, most_points: usize) -> impl Iterator<Item = Piece> {
        let cells = (most_points / self.points.max(1)).max(1);
        let (step, count) =
            (cells.saturating_mul(self.subsets.len()).clamp(1, most_sets), self.count());
        (0..count).step_by(step).map(move |first| {
            let sets = first..count.min(first + step);
            let (mut lowest, mut highest) = ([usize::MAX; 3], [0; 3]);
            self.for_each_set(sets.clone(), |_, rows| {
                for list in 0..3 {
                    (lowest[list], highest[list]) =
                        (lowest[list].min(rows[list]), highest[list].max(rows[list]));
                }
            });
            Piece { sets, rows: [0, 1, 2].map(|list| lowest[list]..highest[list] + 1) }
        })
    }

    /// Gives each set's members, and its row in each list.
    #[inline]
    fn for_each_set(&self, sets: Range<usize>, mut take: impl FnMut([u32; 2], [usize; 3])) {
        let (last, steps) = self.axes.last().copied().unwrap_or((1, [0; 3]));
        let (mut cell, mut subset) =
            (sets.start / self.subsets.len(), sets.start % self.subsets.len());
        let (mut rows, mut left) = (self.rows_of(cell), last - cell % last);
        for _ in sets {
            take(self.subsets[subset], rows);
            subset += 1;
            if subset == self.subsets.len() {
                (subset, cell, left) = (0, cell + 1, left - 1);
                rows = [0, 1, 2].map(|list| rows[list] + steps[list]);
                if left == 0 {
                    (rows, left) = (self.rows_of(cell), last);
                }
            }
        }
    }

    fn rows_of(&self, mut cell: usize) -> [usize; 3] {
        self.axes.iter().rev().fold([0; 3], |rows, &(length, steps)| {
            let along = cell % length;
            cell /= length;
            [0, 1, 2].map(|list| rows[list] + along * steps[list])
        })
    }
}
