//! A fit of a user's arrays of points: how they fall into sets, and where each result lies.

use anyhow::{Result, bail, ensure};
use sigmapack_cpu::Job;
use sigmapack_gpu::linalg::Method;
use sigmapack_gpu::points::{FitOptions, PlaneOptions, Point, equal_sets};
use sigmapack_gpu::{Arrangement, Kernel, View};

use crate::matrices::{Float, chose_single};
use crate::messages::{Refusal, Tally, Warning, show_number, show_shape};

/// They take no room in a file, and each takes some in memory.
const MOST_EMPTY_SETS: u64 = 1 << 20;

/// The names of the results.
pub const FIT_FIELDS: [&str; 5] = ["rotation", "translation", "scale", "rms", "values"];
pub const PLANE_FIELDS: [&str; 3] = ["normal", "centre", "variances"];

/// What the user asked for.
pub struct Request<'a> {
    pub is_plane: bool,
    pub scale: bool,
    /// The shapes of the points, and of any indices into them.
    pub points: &'a [u64],
    pub indices: Option<&'a [u64]>,
    /// Those of sets that follow each other in the indices, or else in the points.
    pub lengths: Option<&'a [u32]>,
    pub is_double: Option<bool>,
    pub device: &'a str,
}

/// A request, settled for one input.
pub struct Plan {
    /// The dimensions that count the sets.
    pub leading: Vec<u64>,
    pub is_double: bool,
    is_plane: bool,
    scale: bool,
    size: usize,
    sets: Vec<[u32; 2]>,
}

/// A plane has its points as the sources. Matrices are row-major.
#[derive(Default)]
pub struct Arrays<'a, T> {
    pub indices: Option<&'a [u32]>,
    pub sources: &'a [T],
    pub targets: Option<&'a [T]>,
    pub weights: Option<&'a [T]>,
    pub previous: Option<&'a [T]>,
    pub viewpoint: Option<&'a [T]>,
}

/// An output's name and shape, its first number in a set's record, and the steps along its dimensions.
pub type Field = (&'static str, Vec<usize>, usize, Vec<usize>);

impl Request<'_> {
    /// Precision follows the input, which `is_single` if `f32` holds its type, unless the user chose.
    pub fn plan(&self, is_single: bool) -> Result<Plan> {
        let &[ref each @ .., size @ (2 | 3)] = self.points else {
            bail!(
                "points are rows of 2 or 3 numbers, and these have shape {}",
                show_shape(self.points)
            );
        };
        let is_listed = self.indices.is_some() || self.lengths.is_some();
        ensure!(
            each.len() == 1 || (each.len() > 1 && !is_listed),
            "the points have shape {}, but must be {}",
            show_shape(self.points),
            if is_listed {
                "one list, (m, 3) or (m, 2)"
            } else {
                "sets, (..., n, 3) or (..., n, 2)"
            }
        );
        let members = self.indices.unwrap_or(each);
        let Ok(total) = u32::try_from(members.iter().product::<u64>()) else {
            bail!("there are 2^32 points or more: split them");
        };
        let (leading, sets) = match (self.lengths, members) {
            (Some(lengths), _) => {
                let sum: u64 = lengths.iter().map(|&length| u64::from(length)).sum();
                ensure!(
                    sum == u64::from(total),
                    "the lengths add up to {sum}, but the sets have {total} members"
                );
                let mut end = 0;
                let range = |&length: &u32| {
                    end += length;
                    [end - length, length]
                };
                (vec![lengths.len() as u64], lengths.iter().map(range).collect())
            }
            (None, [leading @ .., length]) => {
                let count = leading.iter().product::<u64>();
                ensure!(
                    *length > 0 || count <= MOST_EMPTY_SETS,
                    "shape {} is {count} sets with no points, which is past the limit of 2^20",
                    show_shape(self.indices.unwrap_or(self.points))
                );
                (leading.into(), equal_sets(count as u32, *length as u32))
            }
            (None, []) => bail!("the indices are one number, but must have shape (..., k)"),
        };
        let is_single = chose_single(Method::Direct, self.device, self.is_double)? || is_single;
        let (is_double, &Self { is_plane, scale, .. }) =
            (self.is_double.unwrap_or(!is_single), self);
        Ok(Plan { leading, is_double, is_plane, scale, size: size as usize, sets })
    }
}

impl Plan {
    pub fn count(&self) -> usize {
        self.sets.len()
    }

    /// The numbers in a set's record.
    pub fn numbers(&self) -> usize {
        if self.is_plane { 12 } else { 28 }
    }

    pub fn fields(&self) -> Vec<Field> {
        let vector = |name, first| (name, vec![self.size], first, vec![1]);
        let number = |name, first| (name, Vec::new(), first, Vec::new());
        if self.is_plane {
            let [normal, centre, variances] = PLANE_FIELDS;
            return vec![vector(normal, 0), vector(centre, 4), vector(variances, 8)];
        }
        let [rotation, translation, scale, rms, values] = FIT_FIELDS;
        let rotation = (rotation, vec![self.size; 2], 0, vec![1, 4]);
        vec![
            rotation,
            vector(translation, 12),
            number(scale, 15),
            number(rms, 19),
            vector(values, 16),
        ]
    }

    pub fn kernel<T>(&self, arrays: &Arrays<'_, T>) -> Result<Kernel> {
        let point = Point::ALL[2 * usize::from(self.is_double) + 3 - self.size];
        let [indices, weights, previous, viewpoint] = [
            arrays.indices.is_some(),
            arrays.weights.is_some(),
            arrays.previous.is_some(),
            arrays.viewpoint.is_some(),
        ];
        if self.is_plane {
            return Ok(Kernel::fit_plane(point, PlaneOptions { indices, viewpoint }));
        }
        let kernel =
            Kernel::fit(point, FitOptions { indices, weights, scale: self.scale, previous });
        let rows = View::new(0, self.size.pow(2) * size_of::<T>()).arranged(Arrangement::RowMajor);
        Ok(if previous { kernel.view("previous", rows)? } else { kernel })
    }

    /// Fills the `records`, by a job that `run` runs. Warns of the sets that have no result.
    pub fn run<T: Float>(
        &self,
        arrays: &Arrays<'_, T>,
        records: &mut [T],
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<Option<Warning>> {
        if let Some(&weight) =
            arrays.weights.unwrap_or_default().iter().find(|&&weight| weight.into() < 0.0)
        {
            bail!("a weight is {}, and none may be negative", show_number(weight.into()));
        }
        if let Some(viewpoint) = arrays.viewpoint {
            let is_finite = viewpoint.iter().all(|&number| number.into().is_finite());
            ensure!(
                viewpoint.len() == self.size && is_finite,
                "the viewpoint must be {} finite numbers",
                self.size
            );
        }
        // A list must hold something, even if every set is empty.
        let (kernel, zeros) = (self.kernel(arrays)?, [T::zeroed(); 3]);
        let is_empty = self.sets.iter().all(|&[_, length]| length == 0);
        let job = Job::new(&kernel).read(&self.sets);
        let job = arrays
            .indices
            .into_iter()
            .fold(job, |job, list| job.read(if is_empty { &[0] } else { list }));
        let lists =
            [(Some(arrays.sources), self.size), (arrays.targets, self.size), (arrays.weights, 1)];
        let lists = lists.map(|(list, numbers)| {
            list.map(|list| if is_empty { &zeros[..numbers] } else { list })
        });
        let job = lists
            .into_iter()
            .chain([arrays.previous, arrays.viewpoint])
            .flatten()
            .fold(job, Job::read);
        run(job.write(records))?;

        let (mut undefined, largest) =
            (Tally::default(), if self.is_plane { 7 + self.size } else { 16 });
        for (index, record) in (0..).zip(records.chunks_exact(self.numbers())) {
            if record[largest].into().is_finite() {
                continue;
            }
            undefined.add(index, record[largest].into().is_nan());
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
        let cause = "it is empty, or holds NaN or infinity, so its results are all NaN";
        Ok(undefined.warning(["set has no fit", "sets have no fit"], cause))
    }
}

/// Indices or lengths, which a message calls `name`.
pub fn whole_numbers(name: &str, numbers: impl Iterator<Item = f64> + Clone) -> Result<Vec<u32>> {
    let is_whole = |number: &f64| f64::from(*number as u32) == *number;
    if let Some(bad) = numbers.clone().find(|number| !is_whole(number)) {
        bail!(
            "{name} holds {bad}, and must hold whole numbers from 0. Sets of unequal lengths need `--lengths`"
        );
    }
    Ok(numbers.map(|number| number as u32).collect())
}
