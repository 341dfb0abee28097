//! A block's points, laid out so that a vector holds one point from each of several runs.
//!
//! A tile is eight runs side by side, padded with points of no weight. Short sets lie beside their
//! neighbours, with one run in each of a few tiles. A long set fills tiles of its own. Either way, the
//! order in which a set is summed depends on its length alone.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut, pod_read_unaligned as read};
use fearless_simd::Level;
use fearless_simd::prelude::*;
use sigmapack_gpu::points::Point;

use super::Numbers;
use super::lists::Lists;
use super::real::Float;
use super::sums::MOST_SUMS;
use crate::BLOCK;
use crate::prefetch::Stream;
use crate::unrolled::each;

pub(super) const RUNS: usize = 8;

/// A running sum over more points than this would lose digits.
const LONGEST_RUN: usize = 32;

/// A block ends early once it has this many rows, so that they stay in cache.
const BLOCK_ROWS: usize = 512;

/// One point of each run.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row {
    pub weights: [f64; RUNS],
    pub points: [[[f64; RUNS]; 3]; 2],
}

impl Row {
    #[inline(always)]
    pub fn clear(&mut self, run: usize) {
        self.weights[run] = 0.0;
        self.points.as_flattened_mut().iter_mut().for_each(|numbers| numbers[run] = 0.0);
    }

    #[cold]
    pub fn spoil(&mut self, run: usize) {
        self.weights[run] = f64::NAN;
    }

    /// The runs from number `first`, with the sources and the targets from these `sides`.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, sides: [usize; 2], first: usize) -> Pair<S> {
        let runs = first..first + S::f64s::LEN;
        let points = each!(side in 2 => each!(i in 3 => {
            S::f64s::from_slice(simd, &self.points[sides[side]][i][runs.clone()])
        }));
        Pair { weight: S::f64s::from_slice(simd, &self.weights[runs]), points }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, pair: &Pair<S>, sides: [usize; 2], first: usize) {
        for (side, i) in (0..6).map(|at| (at / 3, at % 3)) {
            let numbers = &mut self.points[sides[side]][i][first..first + S::f64s::LEN];
            pair.points[side][i].store_slice(numbers);
        }
    }
}

/// A vector's worth of a row.
pub(super) struct Pair<S: Simd> {
    pub weight: S::f64s,
    pub points: [[S::f64s; 3]; 2],
}

struct Tile {
    rows: Range<usize>,
    /// The first of its short sets, or its one long set.
    set: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Short { is_first: bool },
    Long { is_last: bool },
}

pub(super) struct Tiles {
    pub level: Level,
    /// The side that holds the targets. A plane's are its sources.
    targets: usize,
    /// Those of a long set follow those of its short neighbours, and overwrite the sums in its lane.
    tiles: Vec<Tile>,
    rows: Vec<Row>,
    /// For each sum of a long set, the part that each of its runs gave.
    parts: [Vec<f64>; MOST_SUMS],
    /// The points that the next block is likely to take, and this block's records.
    ahead: [Stream; 3],
}

impl Tiles {
    pub fn new(level: Level, is_plane: bool) -> Self {
        let (tiles, rows, parts, ahead) = Default::default();
        Self { level, targets: usize::from(!is_plane), tiles, rows, parts, ahead }
    }

    /// Lays out the first few `sets`, and tells how many.
    pub fn gather(
        &mut self,
        lists: &Lists<'_>,
        point: Point,
        sets: &[[u8; 8]],
        records: &[u8],
    ) -> usize {
        let count = self.lay_out(lists, point, sets);
        let [sources, targets] = lists.after(read(&sets[count - 1]));
        self.ahead = [sources, targets, records].map(Stream::new);
        count
    }

    fn lay_out(&mut self, lists: &Lists<'_>, point: Point, sets: &[[u8; 8]]) -> usize {
        self.tiles.clear();
        let mut count = 0;
        for neighbours in sets[..sets.len().min(BLOCK)].chunks(RUNS) {
            let members: [Range<usize>; RUNS] = std::array::from_fn(|run| {
                neighbours.get(run).map_or(0..0, |set| lists.members(read(set)))
            });
            let is_long = |set: &Range<usize>| set.len() > RUNS * LONGEST_RUN;
            let short = members.clone().map(|set| if is_long(&set) { 0..0 } else { set });
            self.add_short(lists, point, short, count);
            for set in &members[..neighbours.len()] {
                if is_long(set) {
                    self.add_long(lists, point, set, count);
                }
                count += 1;
                if self.rows_in_use() >= BLOCK_ROWS && (is_long(set) || count % RUNS == 0) {
                    return count;
                }
            }
        }
        count
    }

    fn add_short(
        &mut self,
        lists: &Lists<'_>,
        point: Point,
        mut sets: [Range<usize>; RUNS],
        first: usize,
    ) {
        let mut is_first = true;
        while is_first || sets.iter().any(|rest| !rest.is_empty()) {
            let runs = sets.each_mut().map(|rest| {
                let run = rest.start..rest.start + rest.len().min(LONGEST_RUN);
                rest.start = run.end;
                run
            });
            self.add(lists, point, runs, first, Kind::Short { is_first });
            is_first = false;
        }
    }

    fn add_long(&mut self, lists: &Lists<'_>, point: Point, members: &Range<usize>, set: usize) {
        for start in members.clone().step_by(RUNS * LONGEST_RUN) {
            let count = (members.end - start).min(RUNS * LONGEST_RUN);
            let runs = std::array::from_fn(|run| {
                start + run * count / RUNS..start + (run + 1) * count / RUNS
            });
            self.add(lists, point, runs, set, Kind::Long { is_last: start + count == members.end });
        }
    }

    fn add(
        &mut self,
        lists: &Lists<'_>,
        point: Point,
        runs: [Range<usize>; RUNS],
        set: usize,
        kind: Kind,
    ) {
        let (start, depth) = (self.rows_in_use(), runs.iter().map(Range::len).fold(0, usize::max));
        let rows = start..start + depth;
        self.rows.resize(self.rows.len().max(rows.end), Row::zeroed());
        lists.fill(self.level, point, self.targets + 1, runs, &mut self.rows[rows.clone()]);
        self.tiles.push(Tile { rows, set, kind });
    }

    fn rows_in_use(&self) -> usize {
        self.tiles.last().map_or(0, |tile| tile.rows.end)
    }

    /// Calls `add` on every point of the `wanted` sets. If it `MOVES` them, they stay where it puts them.
    #[inline(always)]
    pub fn sum<S: Simd, const GIVEN: usize, const SUMS: usize, const MOVES: bool>(
        &mut self,
        simd: S,
        wanted: u64,
        given: &[Numbers],
        sums: &mut [Numbers],
        add: impl Fn(&[S::f64s; GIVEN], &mut Pair<S>, &mut [S::f64s; SUMS]),
    ) {
        let (given, sums, width) = (&given[..GIVEN], &mut sums[..SUMS], S::f64s::LEN);
        let (sides, mut ahead) = ([0, self.targets.min(1)], self.ahead);
        for &Tile { ref rows, set, kind } in &self.tiles {
            // Neighbours are summed again together, since short sets clear a long one's lane.
            if wanted.to_le_bytes()[set / RUNS] == 0 {
                continue;
            }
            for first in (0..RUNS).step_by(width) {
                let sets = set + first..set + first + width;
                let given = std::array::from_fn(
                    #[inline(always)]
                    |i| match kind {
                        Kind::Short { .. } => {
                            S::f64s::from_slice(simd, cast_slice(&given[i][sets.clone()]))
                        }
                        Kind::Long { .. } => S::f64s::splat(simd, given[i][set].0),
                    },
                );
                let mut found = [S::f64s::splat(simd, 0.0); SUMS];
                for row in &mut self.rows[rows.clone()] {
                    let mut pair = row.load(simd, sides, first);
                    add(&given, &mut pair, &mut found);
                    if first == 0 {
                        ahead.iter_mut().for_each(Stream::fetch_a_line);
                    }
                    if MOVES {
                        row.store(&pair, sides, first);
                    }
                }
                if let Kind::Short { is_first } = kind {
                    for (&found, sums) in found.iter().zip(&mut *sums) {
                        let sums = cast_slice_mut(&mut sums[sets.clone()]);
                        let all =
                            if is_first { found } else { found + S::f64s::from_slice(simd, sums) };
                        all.store_slice(sums);
                    }
                } else {
                    // A copy, so that the sums themselves need no address, and stay in registers.
                    for (found, parts) in { found }.iter().zip(&mut self.parts) {
                        parts.extend_from_slice(found.as_slice());
                    }
                }
            }
            if kind == (Kind::Long { is_last: true }) {
                for (sums, parts) in sums.iter_mut().zip(&mut self.parts) {
                    sums[set] = Float(sum_in_pairs(parts));
                    parts.clear();
                }
            }
        }
        self.ahead = ahead;
    }
}

fn sum_in_pairs(parts: &[f64]) -> f64 {
    if let [a, b, c, d, e, f, g, h] = *parts {
        return ((a + b) + (c + d)) + ((e + f) + (g + h));
    }
    let (first, second) = parts.split_at(parts.len() / RUNS / 2 * RUNS);
    sum_in_pairs(first) + sum_in_pairs(second)
}
