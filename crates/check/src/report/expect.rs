//! The list of known failures.

use anyhow::{Result, ensure};

use crate::conformance::Suite;
use crate::conformance::pattern::Pattern;
use sigmapack_batch::Info;

/// Patterns of cases, each with the part of a device's name that it is for.
#[derive(Default)]
pub struct Expected(Vec<(Pattern, String)>);

impl Expected {
    /// A line is a pattern, then any `@ ADAPTER`, then any `# comment`.
    ///
    /// # Errors
    /// If a line is not that, or its pattern fits no case at all, as after a slip of the pen.
    pub fn parse(text: &str) -> Result<Self> {
        let (suite, mut lines) = (Suite::exhaustive(), Vec::new());
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default().trim();
            if line.is_empty() {
                continue;
            }
            let (cases, adapter) = line
                .split_once('@')
                .map_or((line, None), |(cases, adapter)| (cases.trim(), Some(adapter.trim())));
            ensure!(
                cases.split_whitespace().count() == 1 && adapter != Some(""),
                "line {number} must be one pattern, or a pattern, `@` and part of an adapter's name"
            );
            let pattern = Pattern::new(cases, suite.ids());
            ensure!(
                suite.ids().any(|id| pattern.matches(id)),
                "line {number}: no case matches `{cases}`"
            );
            lines.push((pattern, adapter.unwrap_or_default().into()));
        }
        Ok(Self(lines))
    }

    pub(super) fn lists(&self, device: &Info, id: &str) -> bool {
        self.0.iter().any(|(pattern, adapter)| pattern.matches(id) && device.matches(adapter))
    }
}
