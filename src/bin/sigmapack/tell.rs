//! Progress and warnings, on standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sigmapack::internal::loss::Tally;

/// It draws only on a terminal, and clears itself when dropped.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%, {eta} left  {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

/// Tells of a loss, if there was one. `what` follows the count, for one item and for several, and
/// `place` says where an item is.
pub fn warn(tally: Tally, what: [&str; 2], place: impl Fn(u64) -> String, consequence: &str) {
    match tally.count {
        0 => {}
        1 => note!("warning: 1 {}, at {}: {consequence}", what[0], place(tally.first)),
        count => note!(
            "warning: {count} {}, the first at {}: {consequence}",
            what[1],
            place(tally.first)
        ),
    }
}
