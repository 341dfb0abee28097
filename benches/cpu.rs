//! The twins against their peers and against themselves, in turn within one run.
//!
//! `cargo bench -- glamx` runs the rows with that in a name.

mod contest;

const ROUNDS: usize = 15;

/// Ours, the other, and the least that the other's time over ours should be.
const ROWS: [(&str, &str, f64); 8] = [
    ("svd", "nalgebra", 60.0),
    ("svd", "glamx", 18.0),
    ("svd-scalar", "glamx", 1.0),
    ("svd-threads", "svd", 1.7),
    ("svd-10m", "svd-1m", 1.0 / 1.3),
    ("e4m11-encode", "half-encode", 0.9),
    ("e4m11-decode", "half-decode", 0.9),
    ("normalize", "fixed", 10.0),
];

fn median(samples: impl Iterator<Item = f64>) -> f64 {
    let mut samples: Vec<_> = samples.collect();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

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
        for (side, name) in [ours, other].into_iter().enumerate() {
            let time = median(rounds.iter().map(|round| round[side]));
            print!("{name:13} {time:8.2} {:8.2}   ", sides[side].worst_error());
        }
        let ratio = median(rounds.iter().map(|[ours, other]| other / ours));
        println!("{ratio:6.2} {goal:8.2}{}", if ratio < goal { "  missed" } else { "" });
    }
}
