//! How much error is allowed.

/// One thing that a kernel's judge measures, and the most of it that is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// What is measured, such as `residual`. `docs/accuracy.md` defines each.
    pub name: &'static str,
    /// `eps` or `degrees`, or empty for a rule that an item keeps or breaks.
    pub unit: &'static str,
    /// The most that any item may have, on any device.
    pub limit: f64,
}

#[doc(hidden)]
impl Bound {
    pub const EXACT: Self = Self::never("wrong bits");

    /// Order, signs, symmetry, padding and the treatment of NaN. It is a matrix kernel's last measure.
    pub const RULES: Self = Self::never("broken rules");

    /// A rule that an item keeps (0) or breaks (1).
    pub const fn never(name: &'static str) -> Self {
        Self { name, unit: "", limit: 0.0 }
    }

    /// An error in units of 2^-23, or of 2^-52 for `f64`.
    pub const fn eps(name: &'static str, limit: f64) -> Self {
        Self { name, unit: "eps", limit }
    }
}
