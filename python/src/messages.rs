//! The command's refusals and warnings, in Python's terms.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sigmapack::ErrorKind;
use sigmapack_arrays::messages::{Refusal, Warning};

/// An argument, whose items have these dimensions.
pub struct Argument<'a>(pub &'a str, pub &'a [u64]);

impl Argument<'_> {
    /// Such as `a[1, 2]`.
    fn item(&self, mut index: u64) -> String {
        let mut indices = Vec::new();
        for length in self.1.iter().rev().map(|&length| length.max(1)) {
            indices.insert(0, index % length);
            index /= length;
        }
        if indices.is_empty() { self.0.into() } else { format!("{}{indices:?}", self.0) }
    }

    /// The index of a refused item counts from `first`.
    pub fn raised(&self, first: u64, error: impl Into<anyhow::Error>) -> PyErr {
        raised(match error.into().downcast::<Refusal>() {
            Ok(Refusal { index, cause }) => {
                anyhow::anyhow!("{}: {cause}", self.item(first + index))
            }
            Err(other) => other,
        })
    }

    pub fn warnings(&self, warnings: impl IntoIterator<Item = Warning>) -> Vec<String> {
        let sentence =
            |warning: Warning| with_keywords(&warning.at(&self.item(warning.tally.first)));
        warnings.into_iter().map(sentence).collect()
    }
}

/// Python's own exception, an `OSError` for the system's, a `RuntimeError` for a device's, or else
/// a `ValueError`.
pub fn raised(error: impl Into<anyhow::Error>) -> PyErr {
    let error = match error.into().downcast::<PyErr>() {
        Ok(own) => return own,
        Err(error) => error,
    };
    let system = error.root_cause().downcast_ref().and_then(std::io::Error::raw_os_error);
    match (system, error.downcast_ref().map(sigmapack::Error::kind)) {
        (Some(code), _) => pyo3::exceptions::PyOSError::new_err((code, error.to_string())),
        (_, Some(ErrorKind::Device)) => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(with_keywords(&format!("{error:#}"))),
    }
}

/// Turns each flag in backticks into its keyword.
pub fn with_keywords(text: &str) -> String {
    let part = |(at, part): (usize, &str)| match part.strip_prefix("--") {
        Some(flag) if at % 2 == 1 => keyword(flag),
        _ => part.into(),
    };
    Vec::from_iter(text.split('`').enumerate().map(part)).join("`")
}

fn keyword(flag: &str) -> String {
    let (name, value) = flag.split_once(' ').unwrap_or((flag, ""));
    let value = match (name, value) {
        ("precision", _) => return format!("dtype=np.float{}", value.trim_start_matches('f')),
        (_, "") => String::new(),
        (_, "nan" | "inf") => format!("np.{value}"),
        ("columns", _) => format!("{:?}", Vec::from_iter(value.split(','))),
        ("range" | "step", _) if value.contains([':', ',']) => {
            format!("({})", value.replace([':', ','], ", "))
        }
        _ if value.parse::<f64>().is_ok() => value.into(),
        _ => format!("{value:?}"),
    };
    format!("{}={value}", if name == "round" { "rounding".into() } else { name.replace('-', "_") })
}
