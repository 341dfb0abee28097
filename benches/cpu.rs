//! The twins against their peers and against themselves, in turn within one run.
//!
//! `cargo bench -- glamx` runs the rows with that in a name.

mod contest;

/// Each side's best sample counts, since other work on the machine only ever adds time.
const ROUNDS: usize = 25;

/// Ours, the other, and the least that the other's time over ours should be.
const ROWS: [(&str, &str, f64); 9] = [
    ("svd", "nalgebra", 60.0),
    ("svd", "glamx", 18.0),
    ("svd-scalar", "glamx", 1.0),
    ("svd-values", "svd", 1.0),
    ("svd-threads", "svd", 1.7),
    ("svd-10m", "svd-1m", 1.0 / 1.3),
    ("e4m11-encode", "half-encode", 0.9),
    ("e4m11-decode", "half-decode", 0.9),
    ("normalize", "fixed", 10.0),
];

fn main() {
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    println!("ours           ns/item    error   against        ns/item    error    ratio     goal");
    for (ours, other, goal) in ROWS {
        if !ours.contains(&filter) && !other.contains(&filter) {
            continue;
        }
        let mut sides = [ours, other].map(|name| contest::by_name(name).unwrap());
        let rounds = [(); ROUNDS].map(|()| sides.each_mut().map(|side| side.sample()));
        let best = [0, 1].map(|side| rounds.iter().map(|r| r[side]).fold(f64::MAX, f64::min));
        for (side, name) in [ours, other].into_iter().enumerate() {
            print!("{name:13} {:8.2} {:8.2}   ", best[side], sides[side].worst_error());
        }
        let ratio = best[1] / best[0];
        println!("{ratio:6.2} {goal:8.2}{}", if ratio < goal { "  missed" } else { "" });
    }
}
