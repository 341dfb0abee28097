//! The catalogue's matrix operations.

use anyhow::{Result, bail};
use sigmapack::catalogue::{Options, matrix_kernel};
use sigmapack::linalg::{DEFAULT_RCOND, Layout, Signs};
use sigmapack::{Job, Port};

use crate::args::Files;
use crate::read::{Input, show_shape};
use crate::run::Run;
use crate::write::{Array, Element, Writer};

/// The largest entry for which every result is sure to be finite.
const LARGEST_ENTRY: f32 = 1e37;

/// A gap across the diagonal of this share of the largest entry is more than rounding.
const ASYMMETRY: f32 = 1e-4;

/// An operation, with what its flags chose.
pub struct Request {
    pub name: &'static str,
    pub signs: Signs,
    pub rcond: f32,
    /// The one output to save, if not all are wanted.
    pub only: Option<&'static str>,
    pub is_symmetric: bool,
}

impl Request {
    pub fn new(name: &'static str) -> Self {
        Self { name, signs: Signs::Signed, rcond: DEFAULT_RCOND, only: None, is_symmetric: false }
    }

    pub fn run(self, files: &Files) -> Result<()> {
        let mut input = Input::open(&files.input)?;
        let (leading, size) = matrices(&input)?;
        let layout = if size == 3 { Layout::Mat3RowMajor } else { Layout::Mat2RowMajor };
        let kernel =
            matrix_kernel(self.name, Options { layout, signs: self.signs, rcond: self.rcond })?;
        let ports = kernel.signature().outputs();
        let is_wanted = |port: &Port| self.only.is_none_or(|only| only == port.name());
        let arrays = ports.iter().filter(|port| is_wanted(port)).map(Array::of).collect();
        let mut writer = Writer::create(&files.output, &leading, Element::F32, arrays)?;

        let mut run = Run::start(files, &kernel, leading.iter().product())?;
        let mut oddities =
            Oddities { asymmetric: self.is_symmetric.then_some(0), ..Oddities::default() };
        let (mut entries, mut results) = (Vec::new(), vec![Vec::<u8>::new(); ports.len()]);
        for count in run.batches() {
            input.read_floats(count * size * size, Some(size * size), &mut entries)?;
            if size == 3 {
                oddities.count::<9>(&entries)
            } else {
                oddities.count::<4>(&entries)
            }
            let mut job = Job::new(&kernel).read(&entries);
            for (result, bytes) in results.iter_mut().zip(kernel.output_sizes()) {
                result.resize(count * bytes, 0);
                job = job.write(result);
            }
            run.process(job)?;
            let wanted = results.iter().zip(ports).filter(|(_, port)| is_wanted(port));
            writer.append(&wanted.map(|(result, _)| &result[..]).collect::<Vec<_>>())?;
        }
        run.finish("matrices")?;
        oddities.warn();
        writer.commit()
    }
}

/// The input's leading dimensions, and the size of its matrices.
fn matrices(input: &Input) -> Result<(Vec<u64>, usize)> {
    let (name, shape) = (&input.name, show_shape(&input.shape));
    match &input.shape[..] {
        [leading @ .., 3, 3] => Ok((leading.into(), 3)),
        [leading @ .., 2, 2] => Ok((leading.into(), 2)),
        [_, .., 3 | 4, 4] | [_, .., 9, 9] => bail!(
            "{name} has shape {shape}, which could be matrices larger than 3x3. \
             If each row is one small matrix, reshape it to (..., 2, 2) or (..., 3, 3)"
        ),
        [leading @ .., entries @ (4 | 9)] => {
            let size = entries.isqrt() as usize;
            note!("note: each row of {entries} is read as a {size}x{size} matrix, row by row");
            Ok((leading.into(), size))
        }
        _ => bail!(
            "{name} has shape {shape}, but must be (..., 3, 3), (..., 2, 2), or rows of 9 or 4"
        ),
    }
}

/// Counts of the matrices that deserve a warning.
#[derive(Default)]
struct Oddities {
    not_finite: u64,
    huge: u64,
    /// Counted only where symmetry is expected.
    asymmetric: Option<u64>,
}

impl Oddities {
    fn count<const ENTRIES: usize>(&mut self, entries: &[f32]) {
        let size = ENTRIES.isqrt();
        // As integers, magnitudes keep their order and NaN is the greatest.
        let largest = |of: &[f32]| {
            f32::from_bits(of.iter().fold(0, |most, entry| entry.abs().to_bits().max(most)))
        };
        if self.asymmetric.is_none() && largest(entries) <= LARGEST_ENTRY {
            return;
        }
        for a in entries.as_chunks::<ENTRIES>().0 {
            let largest = largest(a);
            self.not_finite += u64::from(!largest.is_finite());
            self.huge += u64::from(largest.is_finite() && largest > LARGEST_ENTRY);
            if let Some(asymmetric) = &mut self.asymmetric {
                let gap = |at: usize| (a[at] - a[at % size * size + at / size]).abs();
                *asymmetric += u64::from((0..ENTRIES).any(|at| gap(at) > ASYMMETRY * largest));
            }
        }
    }

    fn warn(&self) {
        for (count, what) in [
            (self.not_finite, "NaN or infinity, and the results for those are all NaN"),
            (self.huge, "an entry above 1e37, and the results for those may overflow"),
        ] {
            if count > 0 {
                let subject = if count == 1 { "matrix holds" } else { "matrices hold" };
                note!("warning: {count} {subject} {what}");
            }
        }
        if let Some(count @ 1..) = self.asymmetric {
            let subject = if count == 1 { "matrix is" } else { "matrices are" };
            note!("warning: {count} {subject} not symmetric; only the lower triangle is read");
        }
    }
}
