//! How much error is allowed.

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
