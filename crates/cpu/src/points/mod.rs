//! The twins of `fit` and `fit_plane`. They sum each set by itself, and solve a block of sets at a time.
//!
//! All is done in `f64`. So for points of `f32`, one sum about any point of the set nearly always has the digits
//! that a shader needs three for.

mod dense;
mod lists;
mod solver;
mod sums;

use bytemuck::{bytes_of, cast, cast_slice};
pub use dense::Dense;
use fearless_simd::Level;
pub(crate) use lists::check;
use lists::{Lists, Set};
use sigmapack_gpu::points::{PointsCall, Viewpoint};
use solver::{CENTRES, LANES, LAST, SWEEP, Solver, Step};
pub use sums::Join;
use sums::{Adder, Measure, SQUARES, Sums, Sweep, WEIGHT};

use crate::part::{Column, Part};

pub struct Fitter {
    call: PointsCall,
    level: Level,
    /// If it may hand halves of a long set to other threads.
    pub(crate) join: Option<Join>,
    /// One for each [`Step`].
    solvers: [Option<Solver>; 3],
}

/// A set that needs a sum along its own axes, with its sums so far.
struct Unclear {
    item: usize,
    sums: Sums,
    sweep: Sweep,
}

impl Fitter {
    pub(crate) fn new(call: PointsCall, level: Level) -> Self {
        Self { call, level, join: None, solvers: [const { None }; 3] }
    }

    fn solver(&mut self, step: Step) -> &mut Solver {
        self.solvers[step as usize].get_or_insert_with(|| Solver::new(step, self.call, self.level))
    }

    pub(crate) fn run(&mut self, part: &mut Part<'_>) {
        let adder =
            Adder { lists: Lists::new(part, self.call), level: self.level, join: self.join };
        let (ports, mut unclear) = (Ports::new(part, self.call), Vec::new());
        for first in (0..part.count).step_by(LANES) {
            let items = first..part.count.min(first + LANES);
            if adder.lists.number_bytes == 4 {
                let solver = self.solver(Step::About);
                for (lane, item) in items.clone().enumerate() {
                    let (centres, sums) = centred(&adder, &adder.lists.set(part, item));
                    solver.give(
                        lane,
                        [
                            (0, &sums),
                            (CENTRES[0], &centres[0]),
                            (CENTRES[1], &centres[1]),
                            (LAST, &ports.last_input(&adder.lists, part, item)),
                        ],
                    );
                }
                solver.run(items.len());
                for (lane, item) in items.enumerate() {
                    if solver.is_clear(lane) {
                        ports.write(part, item, solver, lane);
                    } else {
                        unclear.push(Unclear {
                            item,
                            sums: solver.input(0, lane),
                            sweep: Sweep::about(CENTRES.map(|first| solver.input(first, lane))),
                        });
                    }
                }
            } else {
                unclear
                    .extend(items.map(|item| in_range(&adder, &adder.lists.set(part, item), item)));
            }
            self.settle(&adder, &ports, part, &unclear);
            unclear.clear();
        }
    }

    fn settle(&mut self, adder: &Adder<'_>, ports: &Ports, part: &mut Part<'_>, sets: &[Unclear]) {
        if sets.is_empty() {
            return;
        }
        let solver = self.solver(Step::Axes);
        sets.iter().enumerate().for_each(|(lane, set)| {
            solver.give(lane, [(0, &set.sums), (SWEEP, cast_slice(&[set.sweep]))])
        });
        solver.run(sets.len());
        for (lane, &Unclear { item, .. }) in sets.iter().enumerate() {
            let sweep: Sweep =
                cast(self.solver(Step::Axes).output::<{ size_of::<Sweep>() / 8 }>(lane));
            let sums = checked_sums(adder, &adder.lists.set(part, item), Measure::Along(&sweep));
            self.solver(Step::Along).give(
                lane,
                [
                    (0, &sums),
                    (SWEEP, cast_slice(&[sweep])),
                    (LAST, &ports.last_input(&adder.lists, part, item)),
                ],
            );
        }
        let solver = self.solver(Step::Along);
        solver.run(sets.len());
        sets.iter().enumerate().for_each(|(lane, set)| ports.write(part, set.item, solver, lane));
    }
}

#[inline]
fn checked_sums(adder: &Adder<'_>, set: &Set, measure: Measure<'_>) -> Sums {
    if adder.lists.holds(set) { adder.sums(set, measure) } else { [f64::NAN; 24] }
}

/// The sums about the first point that has weight, or about the true centres if that point is far from them.
#[inline(always)]
fn centred(adder: &Adder<'_>, set: &Set) -> ([[f64; 3]; 2], Sums) {
    if !adder.lists.holds(set) {
        return ([[0.0; 3]; 2], [f64::NAN; 24]);
    }
    let mut centres = adder.lists.first(set);
    let sums = adder.sums(set, Measure::About(&centres));
    let totals = [[sums[3], sums[7], sums[11]], [sums[12], sums[13], sums[14]]];
    let is_far = |side: usize| {
        totals[side].iter().map(|total| total * total).sum::<f64>()
            > 0.95 * sums[WEIGHT] * sums[SQUARES + 2 * side + 1]
    };
    if !is_far(0) && !is_far(1) {
        return (centres, sums);
    }
    centres
        .as_flattened_mut()
        .iter_mut()
        .zip(totals.as_flattened())
        .for_each(|(centre, total)| *centre += total / sums[WEIGHT]);
    (centres, adder.sums(set, Measure::About(&centres)))
}

/// The squares of points of `f64` may leave its range. Such a set is summed again, in units of its own.
fn in_range(adder: &Adder<'_>, set: &Set, item: usize) -> Unclear {
    let (centres, sums) = centred(adder, set);
    let are_in_range =
        [WEIGHT, SQUARES + 1, SQUARES + 3].iter().all(|&at| (1e-60..1e60).contains(&sums[at]));
    if are_in_range || !adder.lists.holds(set) {
        return Unclear { item, sums, sweep: Sweep::about(centres) };
    }
    // A ratio of two units must be finite.
    let unit_for =
        |size: f64| f64::from_bits((2046 - (size.abs().to_bits() >> 52).clamp(523, 1523)) << 52);
    let points = || adder.lists.each(set).filter(|&(_, weight)| weight != 0.0);
    let total: f64 = points().map(|(_, weight)| weight).sum();
    let mut sweep = Sweep { weight_unit: unit_for(total), ..Sweep::about([[0.0; 3]; 2]) };
    for (side, frame) in sweep.frames.iter_mut().enumerate() {
        let mean = |of: &dyn Fn([f64; 3]) -> f64| {
            points().map(|(pair, weight)| of(pair[side]) * (weight / total)).sum::<f64>() + 0.0
        };
        frame.centre = [0, 1, 2]
            .map(|axis| centres[side][axis] + mean(&|point| point[axis] - centres[side][axis]));
        frame.unit = unit_for(mean(&|[x, y, z]| x.abs().max(y.abs()).max(z.abs())));
    }
    Unclear { item, sums: adder.sums(set, Measure::Along(&sweep)), sweep }
}

/// Where each number lies, of the last input and of the output.
struct Ports {
    call: PointsCall,
    last_input: Vec<Column>,
    output: Vec<Column>,
}

impl Ports {
    fn new(part: &Part<'_>, call: PointsCall) -> Self {
        let columns = |port: usize| {
            Vec::from_iter(
                part.kernel.placements[port].numbers().map(|place| part.column(port, place)),
            )
        };
        let output = part.kernel.signature().inputs().len();
        let has_one = call.fit.previous || call.viewpoint != Viewpoint::None;
        let is_planar = part.kernel.placements[output].plane_pitch.is_some();
        let outputs = if is_planar { columns(output) } else { vec![part.column(output, (0, 0))] };
        Self {
            call,
            last_input: if has_one { columns(output - 1) } else { Vec::new() },
            output: outputs,
        }
    }

    /// The previous rotation in space, or the viewpoint with a w of one. A solver passes over what is left.
    #[inline]
    fn last_input(&self, lists: &Lists<'_>, part: &Part<'_>, item: usize) -> [f64; 9] {
        let mut numbers = [0.0; 9];
        let (item, size) =
            (if self.call.viewpoint == Viewpoint::One { 0 } else { item }, lists.size);
        for (at, &column) in self.last_input.iter().enumerate() {
            numbers[if size == 2 { at + at / 2 } else { at }] =
                lists.number(part.at(column, item), 0);
        }
        match self.call.viewpoint {
            Viewpoint::One | Viewpoint::Each => numbers[3] = 1.0,
            Viewpoint::None if size == 2 && numbers != [0.0; 9] => numbers[8] = 1.0,
            Viewpoint::None => {}
        }
        numbers
    }

    #[inline]
    fn write(&self, part: &mut Part<'_>, item: usize, solver: &Solver, lane: usize) {
        match (self.call.is_plane, self.call.point.scalar().bytes()) {
            (true, 4) => self.store(
                part,
                item,
                bytes_of(&solver.output::<12>(lane).map(|number| number as f32)),
            ),
            (false, 4) => self.store(
                part,
                item,
                bytes_of(&solver.output::<28>(lane).map(|number| number as f32)),
            ),
            (true, _) => self.store(part, item, bytes_of(&solver.output::<12>(lane))),
            (false, _) => self.store(part, item, bytes_of(&solver.output::<28>(lane))),
        }
    }

    #[inline(always)]
    fn store(&self, part: &mut Part<'_>, item: usize, record: &[u8]) {
        if let [whole] = self.output[..] {
            return part.at_mut(whole, item)[..record.len()].copy_from_slice(record);
        }
        for (&column, number) in
            self.output.iter().zip(record.chunks(record.len() / self.output.len()))
        {
            part.at_mut(column, item)[..number.len()].copy_from_slice(number);
        }
    }
}
