//! Results measured against the reference.

use std::fmt;

use crate::Kernel;
use crate::job::Part;
use crate::kernel::Port;

/// Which of the documented error bounds results are held to. Exact kernels are exact under both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bounds {
    /// For correctly rounded arithmetic: the CPU and software adapters.
    Tight,
    /// For hardware GPUs, whose roots and quotients may be as far off as WGSL allows.
    Hardware,
}

/// One thing that a kernel's judge measures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    pub name: &'static str,
    pub unit: &'static str,
    pub tight: f64,
    pub hardware: f64,
}

impl Bound {
    pub const EXACT: Self = Self::never("wrong bits");

    /// A rule that an item keeps (0) or breaks (1).
    pub const fn never(name: &'static str) -> Self {
        Self { name, unit: "", tight: 0.0, hardware: 0.0 }
    }

    /// An error in units of 2^-23.
    pub const fn eps(name: &'static str, tight: f64, hardware: f64) -> Self {
        Self { name, unit: "eps", tight, hardware }
    }
}

/// The worst of one kind of error over a batch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// What was measured, such as `residual`.
    pub name: &'static str,
    /// The unit: `eps` is 2^-23. Empty for a rule, which is kept (0) or broken (1).
    pub unit: &'static str,
    /// The largest error of any item. Infinite if a result was wrongly NaN.
    pub worst: f64,
    /// The largest error allowed.
    pub bound: f64,
}

/// The item that exceeded a bound by most.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// Its position in the batch.
    pub index: u64,
    /// Its input, in decimal and hexadecimal.
    pub input: String,
    /// What came back, likewise.
    pub output: String,
    /// The bounds that it broke, and the right answer where there is only one.
    pub allowed: String,
    /// Its error over the bound.
    excess: f64,
}

/// How a batch of results compares with the reference. It displays as a short report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of items judged.
    pub count: u64,
    /// The number that exceeded a bound.
    pub failed: u64,
    /// The worst error of each kind.
    pub measures: Vec<Measure>,
    /// The worst item, if any failed.
    pub failure: Option<Failure>,
}

impl Verdict {
    pub(crate) fn new(limits: &[Bound], bounds: Bounds) -> Self {
        let measure = |limit: &Bound| Measure {
            name: limit.name,
            unit: limit.unit,
            worst: 0.0,
            bound: if bounds == Bounds::Tight { limit.tight } else { limit.hardware },
        };
        Self { count: 0, failed: 0, measures: limits.iter().map(measure).collect(), failure: None }
    }

    /// Whether every item is within every bound.
    pub fn passed(&self) -> bool {
        self.failed == 0
    }

    /// The verdict on this batch followed by the `next` one of the same kernel.
    #[must_use]
    pub fn then(mut self, next: Self) -> Self {
        for (measure, other) in self.measures.iter_mut().zip(&next.measures) {
            measure.worst = measure.worst.max(other.worst);
        }
        if let Some(failure) = next.failure
            && self.failure.as_ref().is_none_or(|worst| failure.excess > worst.excess)
        {
            self.failure = Some(Failure { index: self.count + failure.index, ..failure });
        }
        self.count += next.count;
        self.failed += next.failed;
        self
    }

    /// Fills an empty verdict from one part of a job.
    pub(crate) fn judge(mut self, kernel: &Kernel, part: &Part<'_>) -> Self {
        let (input_sizes, output_sizes) = (kernel.input_sizes(), kernel.output_sizes());
        let all_outputs: Vec<&[u8]> = part.outputs.iter().map(|output| &**output).collect();
        let (mut inputs, mut outputs) = (part.inputs.clone(), all_outputs.clone());
        let mut errors = vec![0.0; self.measures.len()];
        for index in 0..part.count {
            select_item(&mut inputs, &part.inputs, &input_sizes, index);
            select_item(&mut outputs, &all_outputs, &output_sizes, index);
            kernel.0.judge(&inputs, &outputs, &mut errors);
            let mut excess = 0.0;
            for (measure, error) in self.measures.iter_mut().zip(&mut errors) {
                if error.is_nan() {
                    *error = f64::INFINITY;
                }
                measure.worst = measure.worst.max(*error);
                if *error > measure.bound {
                    excess = f64::max(excess, *error / measure.bound);
                }
            }
            if excess > 0.0 {
                self.failed += 1;
                if self.failure.as_ref().is_none_or(|worst| excess > worst.excess) {
                    self.failure = Some(Failure {
                        index: index as u64,
                        input: show(&kernel.0.inputs(), &inputs),
                        output: show(&kernel.0.outputs(), &outputs),
                        allowed: self.allowed(kernel, &inputs, &errors),
                        excess,
                    });
                }
            }
            errors.iter_mut().for_each(|error| *error = 0.0);
        }
        self.count = part.count as u64;
        self
    }

    fn allowed(&self, kernel: &Kernel, inputs: &[&[u8]], errors: &[f64]) -> String {
        let broken = self.measures.iter().zip(errors).filter(|(m, error)| **error > m.bound);
        let mut lines: Vec<_> =
            broken.map(|(m, &worst)| Measure { worst, ..m.clone() }.to_string()).collect();
        if let Some(right) = kernel.0.expected(inputs) {
            lines.push(format!("the reference gives {}", kernel.0.outputs()[0].show(&right)));
        }
        lines.join("; ")
    }
}

fn select_item<'a>(item: &mut [&'a [u8]], arrays: &[&'a [u8]], sizes: &[usize], index: usize) {
    for ((item, array), size) in item.iter_mut().zip(arrays).zip(sizes) {
        *item = &array[index * size..][..*size];
    }
}

fn show(ports: &[Port], item: &[&[u8]]) -> String {
    ports.iter().zip(item).map(|(port, bytes)| port.show(bytes)).collect::<Vec<_>>().join("; ")
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, unit, worst, bound } = self;
        if unit.is_empty() {
            write!(f, "{name}: {}", if *worst == 0.0 { "none" } else { "found, none allowed" })
        } else if *worst == 0.0 || (0.01..1e6).contains(worst) {
            write!(f, "{name} {worst:.2} {unit} (bound {bound})")
        } else {
            write!(f, "{name} {worst:.2e} {unit} (bound {bound})")
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "worst item: {}", self.index)?;
        writeln!(f, "  input:    {}", self.input)?;
        writeln!(f, "  returned: {}", self.output)?;
        write!(f, "  allowed:  {}", self.allowed)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.failed {
            0 => write!(f, "all {} items pass", self.count)?,
            failed => write!(f, "{failed} of {} items FAIL", self.count)?,
        }
        for (position, measure) in self.measures.iter().enumerate() {
            write!(f, "{} {measure}", if position == 0 { ":" } else { "," })?;
        }
        self.failure.iter().try_for_each(|failure| write!(f, "\n{failure}"))
    }
}
