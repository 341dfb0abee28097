//! The twins against the references, at each instruction set that this CPU has.

use fearless_simd::Level;

use crate::case::{self, Case};
use crate::job::run_twin;
use crate::route::Route;
use crate::{Bounds, Verdict, codec, fixed};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [None];
    let mut levels: Vec<_> =
        [Some(best)].into_iter().chain(lower).flatten().chain([Level::baseline()]).collect();
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

fn run(case: &Case, batch: u32, level: Level) -> Verdict {
    let mut arrays = case.arrays(batch);
    let mut job = arrays.job(&case.kernel);
    job.parts(usize::MAX).unwrap().into_iter().for_each(|part| run_twin(level, &case.kernel, part));
    job.verify_within(&case.bounds, Bounds::Tight).unwrap()
}

#[test]
fn every_twin_passes_every_case_at_every_level() {
    for case in case::quick().iter().filter(|case| case.route == Route::Buffers) {
        for level in levels() {
            let verdict = run(case, 0, level);
            assert!(verdict.count > 0 && verdict.passed(), "{} on {level:?}: {verdict}", case.id);
        }
    }
}

#[test]
fn exhaustive_cases_run_from_the_first_word_to_the_last() {
    for case in [codec::cases::exhaustive(), fixed::cases::exhaustive()].concat() {
        let last = case.arrays(case.batches - 1).inputs.remove(0);
        assert_eq!(last.len() as u64 * u64::from(case.batches), 4 << 32, "{}", case.id);
        assert!(last.ends_with(&[0xff; 4]) && case.arrays(0).inputs[0].starts_with(&[0; 4]));
    }
}

#[test]
fn ids_are_unique() {
    let mut ids: Vec<_> = case::quick().into_iter().map(|case| case.id).collect();
    ids.sort();
    assert_eq!(ids.windows(2).find(|pair| pair[0] == pair[1]), None);
}
