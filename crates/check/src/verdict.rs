//! Results measured against the reference.

use std::fmt;

use sigmapack_gpu::kernel::bounds::Bound;

/// The worst of one kind of error over a batch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// What was measured, such as `residual`.
    pub name: &'static str,
    /// The unit: `eps` is 2^-23, or 2^-52 for `f64`. Empty for a rule, which is kept (0) or broken (1).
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
    pub(crate) excess: f64,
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
    pub(crate) fn new(bounds: &[Bound]) -> Self {
        let measure =
            |&Bound { name, unit, limit }| Measure { name, unit, worst: 0.0, bound: limit };
        Self { count: 0, failed: 0, measures: bounds.iter().map(measure).collect(), failure: None }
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
        match (self.failed, self.count) {
            (0, 1) => write!(f, "the one item passes")?,
            (0, count) => write!(f, "all {count} items pass")?,
            (_, 1) => write!(f, "the one item FAILS")?,
            (1, count) => write!(f, "1 of {count} items FAILS")?,
            (failed, count) => write!(f, "{failed} of {count} items FAIL")?,
        }
        for (position, measure) in self.measures.iter().enumerate() {
            write!(f, "{} {measure}", if position == 0 { ":" } else { "," })?;
        }
        self.failure.iter().try_for_each(|failure| write!(f, "\n{failure}"))
    }
}
