//! Reads a contender's name from each line of input, and answers with its time, its worst error, and
//! the pace of the core just before and after.

mod contest;
#[cfg(feature = "gpu")]
mod gpu;
mod lanes;

use std::collections::HashMap;
use std::time::Instant;

fn main() {
    let mut contenders = HashMap::new();
    for name in std::io::stdin().lines() {
        let (contender, error) = contenders.entry(name.unwrap()).or_insert_with_key(|name| {
            let found = contest::by_name(name).or_else(|| lanes::by_name(name));
            #[cfg(feature = "gpu")]
            let found = found.or_else(|| gpu::by_name(name));
            (found.unwrap_or_else(|| panic!("no contender is called {name}")), None)
        });
        let (before, time, after) = (pace(), contender.sample(), pace());
        println!(
            "{time} {} {}",
            error.get_or_insert_with(|| contender.worst_error()),
            before.min(after)
        );
    }
}

/// The instructions that the core issues in a cycle. That halves while its other thread is busy.
fn pace() -> f64 {
    const TURNS: u32 = 20_000;
    let time = |turn: fn(u64) -> u64| {
        let start = Instant::now();
        std::hint::black_box((0..TURNS).fold(3, |number, _| turn(number)));
        start.elapsed().as_secs_f64()
    };
    // Each step waits four cycles for the last, however busy the core is.
    let cycle =
        time(|number| (0..32).fold(std::hint::black_box(number), |n, _| n.wrapping_mul(n) ^ 1))
            / (32.0 * 4.0);
    let no_op = time(|number| {
        // SAFETY: these do nothing.
        unsafe { std::arch::asm!(".rept 500", "nop", ".endr", options(nomem, nostack)) };
        number
    }) / 500.0;
    cycle / no_op
}
