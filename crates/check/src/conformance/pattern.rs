//! The one syntax that picks cases.

use super::Suite;

/// Keeps the cases that fit any of `filters`, or all if there is none, less those that fit any of `skips`.
pub fn select<T: AsRef<str>>(mut suite: Suite, filters: &[T], skips: &[T]) -> Suite {
    let [filters, skips] = [filters, skips].map(|texts| {
        Vec::from_iter(texts.iter().map(|text| Pattern::new(text.as_ref(), suite.ids())))
    });
    let any = |patterns: &[Pattern], id: &str| patterns.iter().any(|pattern| pattern.matches(id));
    suite
        .cases
        .retain(|case| (filters.is_empty() || any(&filters, &case.id)) && !any(&skips, &case.id));
    suite
}

/// Picks ids. With a `*` in it, which stands for any text, it must fit a whole id.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(String);

impl Pattern {
    /// A plain `text` picks the one of `ids` that it is, or else all that contain it.
    pub fn new<'a>(text: &str, mut ids: impl Iterator<Item = &'a str>) -> Self {
        let is_whole = text.contains('*') || ids.any(|id| id == text);
        Self(if is_whole { text.into() } else { format!("*{text}*") })
    }

    pub fn matches(&self, id: &str) -> bool {
        let mut parts = self.0.split('*');
        let rest = parts.next().and_then(|first| id.strip_prefix(first));
        match parts.next_back() {
            None => rest == Some(""),
            Some(last) => rest
                .and_then(|rest| rest.strip_suffix(last))
                .and_then(|middle| {
                    parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))
                })
                .is_some(),
        }
    }
}
