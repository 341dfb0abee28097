pub(super) const PATTERNS: &[&str] = &["*"];
