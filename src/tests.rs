//! The catalogue as a whole, and its twins at each instruction set that this CPU has.

use fearless_simd::Level;
use rayon::prelude::*;

use crate::catalogue::{ENTRIES, exhaustive_cases, quick_cases};
use crate::cpu::rounds::Rounds;
use crate::kernel::route::Route;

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
    quick_cases().par_iter().filter(|case| case.route == Route::Buffers).for_each(|case| {
        let mut judged = Vec::new();
        for level in levels() {
            let (mut rounds, mut is_first) = (Rounds::new(case, 0), true);
            while let Some(mut trial) = rounds.next_trial() {
                trial.job().run_at(level).unwrap();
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
            assert!(verdict.passed(), "{} on {level:?}: {verdict}", case.id);
        }
        assert!(judged[0].iter().all(|array| !array.is_empty()), "{} has no items", case.id);
    });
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
fn every_entry_has_kernels_and_cases_for_them_in_records_too() {
    for entry in ENTRIES {
        let (kernels, cases) = ((entry.timed)(), (entry.cases)());
        assert!(!kernels.is_empty(), "{} has no kernel", entry.name);
        for id in kernels.iter().map(|kernel| kernel.id()) {
            assert!(cases.iter().any(|case| case.kernel.id() == id), "{id} has no case");
        }
        for view in ["/strided", "/in-place"] {
            assert!(cases.iter().any(|case| case.id.ends_with(view)), "no {}{view}", entry.name);
        }
    }
}

#[test]
fn imports_point_one_way() {
    const LAYERS: [&[&str]; 12] = [
        &["error", "random"],
        &["lanes"],
        &["kernel"],
        &["linalg", "codec", "fixed"],
        &["catalogue"],
        &["cpu"],
        &["shader", "files"],
        &["raster"],
        &["record"],
        &["batch"],
        &["conformance"],
        &["report"],
    ];
    let layer = |name: &str| LAYERS.iter().position(|names| names.contains(&name));
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut paths, mut imports) = (vec![root.clone()], 0);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let own = path.strip_prefix(&root).unwrap().with_extension("");
        let own = own.iter().next().unwrap().to_str().unwrap();
        // It compiles the parts of the two layers that call wgpu.
        let own = if own == "versions" { "batch" } else { own };
        if layer(own).is_none() || path.ends_with("tests.rs") {
            assert!(
                ["bin", "internal", "lib"].contains(&own) || path.ends_with("tests.rs"),
                "{own} is in no layer"
            );
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for import in text.lines().filter_map(|line| line.strip_prefix("use crate::")) {
            let mut used = import.split("::").next().unwrap().split([',', ' ', '{', '}', ';']);
            let is_below =
                |name: &str| name == own || layer(name).is_some_and(|l| Some(l) < layer(own));
            let is_allowed = used.all(|name| name.is_empty() || is_below(name));
            assert!(
                is_allowed
                    || import.starts_with("shader::library")
                    || (own == "batch" && import.starts_with("versions")),
                "{path:?} uses {import}"
            );
            imports += 1;
        }
    }
    assert!(imports > 100);
}

#[test]
fn a_screen_passes_right_results_and_no_others() {
    let mut random = crate::random::Random::new(0);
    for case in exhaustive_cases().iter().filter(|case| case.is_screened) {
        let (kernel, size) = (&case.kernel, case.kernel.input_sizes()[0]);
        let input: Vec<_> = (0..2000)
            .flat_map(|_| (random.bits() as i16 >> (random.bits() % 16)).to_ne_bytes())
            .collect();
        for item in input.chunks(size) {
            let right = kernel.description.expected(&[item]).unwrap();
            assert!(kernel.description.screen(item, &right), "{}", case.id);
            let [x, y]: [i16; 2] = bytemuck::pod_read_unaligned(&right);
            for wrong in [[x.wrapping_add(1), y], [x, y.wrapping_sub(1)], [x.wrapping_neg(), y]] {
                assert!(
                    wrong == [x, y] || !kernel.description.screen(item, bytemuck::bytes_of(&wrong)),
                    "{}",
                    case.id
                );
            }
        }
    }
}
