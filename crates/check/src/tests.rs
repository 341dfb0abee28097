//! The catalogue as a whole, and its twins at each instruction set that this CPU has.

use rayon::prelude::*;
use sigmapack_cpu::Level;

use crate::catalogue::{exhaustive_cases, quick_cases, timed_kernels};
use crate::rounds::Rounds;
use sigmapack_cpu::Route;
use sigmapack_cpu::twin::Twin;
use sigmapack_gpu::Kernel;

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

#[test]
fn every_twin_passes_every_case_at_every_level() {
    let failures = quick_cases()
        .into_par_iter()
        .filter(|case| case.route == Route::Buffers)
        .filter_map(|case| {
            let case = &case;
            let mut judged = Vec::new();
            for level in levels() {
                let (mut rounds, mut is_first) = (Rounds::new(case, 0), true);
                while let Some(mut trial) = rounds.next_trial() {
                    trial.job().run_with(level, 1, &|level| Twin::of(&case.kernel, level)).unwrap();
                    // Most levels give the same bits, and the reference is slow.
                    if std::mem::take(&mut is_first) {
                        if judged.contains(&trial.arrays) {
                            break;
                        }
                        judged.push(trial.arrays.clone());
                    }
                    rounds.judge(trial).unwrap();
                }
                let verdict = rounds.verdict();
                if !verdict.passed() {
                    return Some(format!("{} on {level:?}: {verdict}\n", case.id));
                }
            }
            judged[0].iter().any(Vec::is_empty).then(|| format!("{} has no items\n", case.id))
        });
    assert_eq!(failures.collect::<String>(), "");
}

#[test]
fn exhaustive_cases_run_from_the_first_word_to_the_last() {
    for case in exhaustive_cases().iter().filter(|case| case.search.is_none()) {
        let last = case.inputs(case.batches - 1).remove(0);
        assert_eq!(last.len() as u64 * u64::from(case.batches), 4 << 32, "{}", case.id);
        assert!(last.ends_with(&[0xff; 4]) && case.inputs(0)[0].starts_with(&[0; 4]));
    }
}

#[test]
fn ids_are_unique() {
    let mut ids: Vec<_> =
        [quick_cases(), exhaustive_cases()].concat().into_iter().map(|case| case.id).collect();
    ids.sort();
    assert_eq!(ids.windows(2).find(|pair| pair[0] == pair[1]), None);
}

#[test]
fn every_operation_of_the_manifest_is_timed_and_has_cases_in_records_too() {
    let (timed, cases) = (timed_kernels(), quick_cases());
    for entry in sigmapack_gpu::manifest::entries() {
        let is_own = |id: &str| id.starts_with(&format!("{}/", entry.name.replace('_', "-")));
        assert!(timed.iter().any(|kernel| is_own(&kernel.id())), "{} is not timed", entry.name);
        let is_viewed = |id: &str| id.ends_with("/strided") || id.ends_with("/packed-tensors");
        assert!(
            cases.iter().any(|case| is_own(&case.id) && is_viewed(&case.id)),
            "{} has no view",
            entry.name
        );
    }
    for id in timed.iter().map(Kernel::id) {
        assert!(cases.iter().any(|case| case.kernel.id() == id), "{id} has no case");
    }
}

#[test]
fn the_kernel_of_each_case_can_be_made_from_its_id() {
    let mut ids = Vec::from_iter(quick_cases().iter().map(|case| case.kernel.id()));
    ids.retain(|id| !id.starts_with("fragment") && !id.contains("-fitted"));
    ids.sort();
    ids.dedup();
    ids.iter().for_each(|id| assert_eq!(&Kernel::listed(id).unwrap().id(), id));
    assert!(Kernel::listed("normalize/vec2/nearest/speed40000").is_err());
}

#[test]
fn a_screen_passes_right_results_and_no_others() {
    let mut random = crate::random::Random::new(0);
    for case in exhaustive_cases().iter().filter(|case| case.is_screened) {
        let size = case.kernel.input_sizes()[0];
        let input: Vec<_> = (0..2000)
            .flat_map(|_| (random.bits() as i16 >> (random.bits() % 16)).to_ne_bytes())
            .collect();
        for item in input.chunks(size) {
            let right = case.judge.expected(&[item]).unwrap();
            assert!(case.judge.screen(item, &right), "{}", case.id);
            let [x, y]: [i16; 2] = bytemuck::pod_read_unaligned(&right);
            for wrong in [[x.wrapping_add(1), y], [x, y.wrapping_sub(1)], [x.wrapping_neg(), y]] {
                assert!(
                    wrong == [x, y] || !case.judge.screen(item, bytemuck::bytes_of(&wrong)),
                    "{}",
                    case.id
                );
            }
        }
    }
}
