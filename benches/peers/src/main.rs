//! Reads a contender's name from each line of input, and answers with its time and worst error.

mod contest;
#[cfg(feature = "gpu")]
mod gpu;
mod lanes;
#[cfg(feature = "unreleased")]
mod unreleased;

use std::collections::HashMap;

fn main() {
    let mut contenders = HashMap::new();
    for name in std::io::stdin().lines() {
        let (contender, error) = contenders.entry(name.unwrap()).or_insert_with_key(|name| {
            let found = contest::by_name(name).or_else(|| lanes::by_name(name));
            #[cfg(feature = "gpu")]
            let found = found.or_else(|| gpu::by_name(name));
            #[cfg(feature = "unreleased")]
            let found = found.or_else(|| unreleased::by_name(name));
            (found.unwrap_or_else(|| panic!("no contender is called {name}")), None)
        });
        let time = contender.sample();
        println!("{time} {}", error.get_or_insert_with(|| contender.worst_error()));
    }
}
