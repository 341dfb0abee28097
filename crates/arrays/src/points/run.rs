//! Running a piece of a plan.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};
use sigmapack_cpu::Job;
use sigmapack_gpu::points::{FitOptions, PlaneOptions, Point};
use sigmapack_gpu::{Arrangement, Kernel, View};

use super::{Piece, Plan, narrow};
use crate::matrices::Float;
use crate::messages::{Refusal, Tally, Warning, show_number};

/// Numbers in the plan's precision, or in more than that.
#[derive(Clone, Copy)]
pub enum Numbers<'a, T> {
    Ready(&'a [T]),
    Wide(&'a [f64]),
}

/// What a piece reads.
pub struct Arrays<'a, T> {
    /// Its rows of the sources, the targets and the weights.
    pub lists: [Option<Numbers<'a, T>>; 3],
    /// For each of its sets: a row-major previous rotation, or a viewpoint.
    pub guides: Option<&'a [f64]>,
}

impl Plan {
    pub fn kernel(&self, has_weights: bool, has_guides: bool) -> Result<Kernel> {
        let (point, indices) =
            (Point::ALL[2 * usize::from(self.is_double) + 3 - self.size], self.indices.is_some());
        if self.is_plane {
            let kernel = Kernel::fit_plane(point, PlaneOptions { indices, viewpoint: false })
                .with_starts()?;
            let kernel = if has_weights { kernel.with_weights()? } else { kernel };
            return Ok(if has_guides { kernel.with_viewpoints()? } else { kernel });
        }
        let options =
            FitOptions { indices, weights: has_weights, scale: self.scale, previous: has_guides };
        let kernel = Kernel::fit(point, options).with_starts()?;
        let rows =
            View::new(0, self.size.pow(2) * point.scalar().bytes()).arranged(Arrangement::RowMajor);
        Ok(if has_guides { kernel.view("previous", rows)? } else { kernel })
    }

    /// Fills the piece's `records`, by a job that `run` runs, and counts the sets that have no result.
    pub fn run<T: Float>(
        &self,
        kernel: &Kernel,
        piece: &Piece,
        arrays: &Arrays<'_, T>,
        (records, undefined): (&mut [T], &mut Tally),
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut lists, mut origins) = ([None, None, None], [Vec::new(), Vec::new()]);
        for (at, given) in arrays.lists.into_iter().enumerate() {
            lists[at] = match given {
                None => None,
                // A list must hold something, even if every set is empty.
                Some(_) if self.points == 0 => {
                    Some(Cow::from(vec![T::zeroed(); if at == 2 { 1 } else { self.size }]))
                }
                Some(Numbers::Ready(numbers)) => Some(numbers.into()),
                Some(Numbers::Wide(weights)) if at == 2 => {
                    Some(narrow::weights(weights, self.points).into())
                }
                Some(Numbers::Wide(points)) => {
                    let moved;
                    (moved, origins[at]) =
                        narrow::points(points, self.points * self.size, self.size)?;
                    Some(moved.into())
                }
            };
        }
        let mut sets = Vec::with_capacity(piece.sets.len());
        self.for_each_set(piece.sets.clone(), |[start, length], rows| {
            let [x, y, w] =
                [0, 1, 2].map(|list| ((rows[list] - piece.rows[list].start) * self.points) as u32);
            sets.push([start, length, x, y, w]);
        });
        let origin = |side: usize, set: &[u32; 5]| {
            origins[side]
                .get(set[2 + side] as usize / self.points.max(1))
                .copied()
                .unwrap_or_default()
        };
        if let (Some(given), Some(weights)) = (arrays.lists[2], &lists[2]) {
            self.check_weights(given, weights, &sets)?;
        }
        let guides = arrays.guides.map(|guides| {
            let guide = |(at, &number): (usize, &f64)| {
                ensure!(
                    !self.is_plane || number.is_finite(),
                    "a viewpoint must be {} finite numbers",
                    self.size
                );
                narrow::held::<T>(if self.is_plane {
                    number - origin(0, &sets[at / self.size])[at % self.size]
                } else {
                    number
                })
            };
            guides.iter().enumerate().map(guide).collect::<Result<Vec<_>>>()
        });
        let guides = guides.transpose()?;

        let job = Job::new(kernel).read(&sets);
        let job = self
            .indices
            .iter()
            .fold(job, |job, list| job.read(if list.is_empty() { &[0] } else { &list[..] }));
        let job = lists
            .iter()
            .flatten()
            .map(|list| &list[..])
            .chain(guides.as_deref())
            .fold(job, Job::read);
        run(job.write(records))?;

        let is_moved = origins.iter().flatten().any(|origin| *origin != [0.0; 3]);
        let largest = if self.is_plane { 7 + self.size } else { 16 };
        for ((index, record), set) in
            (piece.sets.start as u64..).zip(records.chunks_exact_mut(self.numbers())).zip(&sets)
        {
            if is_moved && set[1] > 0 {
                self.move_back(record, [origin(0, set), origin(1, set)]);
            }
            undefined.add(index, record[0].into().is_nan());
            if record[largest].into().is_infinite() {
                let remedy = if self.is_double {
                    "f64: rescale the points"
                } else {
                    "f32: use `--precision f64`"
                };
                bail!(Refusal {
                    index,
                    cause: format!("the set's variance is too large for {remedy}")
                });
            }
        }
        Ok(())
    }

    pub fn warning(&self, undefined: Tally) -> Option<Warning> {
        match self.is_plane {
            true => undefined.warning(["set has no fit", "sets have no fit"], "it is empty, has too few points apart, or holds NaN or infinity, so its normal is NaN"),
            false => undefined.warning(["set has no fit", "sets have no fit"], "it holds NaN or infinity, so its results are all NaN"),
        }
    }

    fn check_weights<T: Float>(
        &self,
        given: Numbers<'_, T>,
        weights: &[T],
        sets: &[[u32; 5]],
    ) -> Result<()> {
        let negative = match given {
            Numbers::Ready(all) => {
                all.iter().map(|&weight| weight.into()).find(|&weight| weight < 0.0)
            }
            Numbers::Wide(all) => all.iter().copied().find(|&weight| weight < 0.0),
        };
        if let Some(weight) = negative {
            bail!("a weight is {}, and none may be negative", show_number(weight));
        }
        // A set that is only a part of its row may have none of the row's large weights.
        if matches!(given, Numbers::Wide(_)) && (self.indices.is_some() || self.subsets.len() > 1) {
            for &[start, length, .., row] in sets {
                let index = |member: u32| {
                    self.indices.as_ref().map_or(member, |list| list[member as usize])
                };
                let largest = (start..start + length)
                    .map(|member| weights[(row + index(member)) as usize].into())
                    .fold(0.0, f64::max);
                ensure!(
                    largest == 0.0 || largest > 1e-30,
                    "a set's weights are too small for f32, beside those of others: use `--precision f64`"
                );
            }
        }
        Ok(())
    }

    /// To where the points were, before they were narrowed.
    fn move_back<T: Float>(&self, record: &mut [T], [source, target]: [[f64; 3]; 2]) {
        // With no weight, a fit has no translation.
        if !self.is_plane && record[23].into() == 0.0 {
            return;
        }
        for axis in 0..self.size {
            let (at, shift) = if self.is_plane {
                (4 + axis, source[axis])
            } else {
                let turned: f64 = (0..self.size)
                    .map(|column| record[4 * column + axis].into() * source[column])
                    .sum();
                (12 + axis, target[axis] - record[15].into() * turned)
            };
            record[at] = T::nearest(record[at].into() + shift);
        }
    }
}
