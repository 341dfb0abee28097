//! The suite on code that is not run through wgpu: programs that `tests/compilers/build.py` and
//! `tests/header/build.py` make.

use std::collections::HashMap;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::report::Report;
use super::suite::Suite;
use crate::case::Case;
use crate::verdict::Verdict;
use sigmapack_batch::Device;
use sigmapack_batch::executor::{Executor, Pending, Repeat, Work};
use sigmapack_cpu::Route;
use sigmapack_cpu::part::Part;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::Result;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::Operation;

/// Programs from all the packed inputs of each item to all the outputs: a folder with one for each
/// kernel, or one that is given a kernel's id and parameters.
#[derive(Clone)]
struct Programs(PathBuf);

impl Programs {
    fn of(group: &str) -> Self {
        let folder = std::env::var_os("SIGMAPACK_FOREIGN").expect("run scripts/test-all");
        Self(PathBuf::from(folder).join(group))
    }

    fn command(&self, kernel: &Kernel) -> Command {
        let own = self.0.join(kernel.id().replace('/', "_"));
        let mut command = Command::new(if self.0.is_dir() { &own } else { &self.0 });
        command.arg(kernel.id()).args(kernel.program().parameter_words().map(|n| n.to_string()));
        command
    }

    /// The cases of `suite` that there is a program for. In a folder, each has the usual cut-off built in.
    fn select(&self, mut suite: Suite) -> Suite {
        let mut known = HashMap::new();
        suite.cases.retain(|case| {
            let is_packed =
                case.kernel.placements.iter().all(|it| it.is_packed()) && !case.is_shared;
            let is_built_in = self.0.is_dir() && case.id.ends_with("cut-off");
            let exists = || {
                let ran = self.command(&case.kernel).stdin(Stdio::null()).status();
                assert!(ran.as_ref().is_ok_and(|it| it.code().is_some()) || self.0.is_dir());
                ran.is_ok_and(|status| status.success())
            };
            (case.route == Route::Buffers && is_packed && !is_built_in)
                && case.kernel.check_suits_a_gpu().is_ok()
                && *known.entry(case.kernel.id()).or_insert_with(exists)
        });
        // The work is done by another process, so this one cannot tell that it is only slow.
        suite.time_limit(std::time::Duration::from_secs(600))
    }

    fn run(self, suite: &Suite) -> Report {
        let mut info = Device::cpu().info().clone();
        info.name = self.0.file_name().unwrap().to_string_lossy().into();
        suite.run(&Device::with_executor(info, self), |_| {})
    }
}

impl Executor for Programs {
    fn capacity(&self, _: &Work<'_>) -> usize {
        usize::MAX
    }

    fn start(&self, work: &Work<'_>) -> Pending {
        let (mut input, sizes) = (tempfile::tempfile().unwrap(), work.part.kernel.input_sizes());
        let item = |item| {
            (0..).zip(&sizes).map(move |(port, &size)| {
                &work.part.at(work.part.column(port, (0, 0)), item)[..size]
            })
        };
        input.write_all(&Vec::from_iter((0..work.part.count).flat_map(item)).concat()).unwrap();
        input.rewind().unwrap();
        let ran = self.command(&work.part.kernel).stdin(input).output().unwrap();
        assert!(
            ran.status.success(),
            "{:?}: {}",
            work.part.kernel,
            String::from_utf8_lossy(&ran.stderr)
        );
        let collect = move |part: &mut Part<'_>| {
            let (sizes, mut rest) = (part.kernel.output_sizes(), &ran.stdout[..]);
            for item in 0..part.count {
                for (port, &size) in (part.kernel.input_sizes().len()..).zip(&sizes) {
                    part.at_mut(part.column(port, (0, 0)), item)[..size]
                        .copy_from_slice(rest.split_off(..size).unwrap());
                }
            }
            Ok(())
        };
        Box::pin(async move { Ok(Box::new(collect) as _) })
    }

    fn resident(&self, _: &Work<'_>) -> Result<Repeat<'_>> {
        unreachable!("they are not timed");
    }

    fn resident_copy(&self, _: u64) -> Result<Repeat<'_>> {
        unreachable!("they are not timed");
    }
}

/// The worst of each measure over the cases that start with `id`.
fn worst(report: &Report, id: &str) -> Vec<f64> {
    let outcomes = report.outcomes.iter().filter(|outcome| outcome.id.starts_with(id));
    let verdict =
        outcomes.map(|outcome| outcome.verdict.clone().unwrap()).reduce(Verdict::then).unwrap();
    let errors: Vec<_> =
        verdict.measures.iter().filter(|m| m.unit == "eps").map(|m| m.worst).collect();
    println!("{:6} {id:24} {errors:.2?}", report.device.name);
    errors
}

/// The quick cases, and a long search where a compiler could fold the polishing away.
fn check(group: &str, kernels: usize, searches: bool) {
    let programs = Programs::of(group);
    let mut suite = programs.select(Suite::exhaustive());
    suite
        .cases
        .retain(|case| case.batches == 1 || (searches && case.id.starts_with("svd/mat3/direct")));
    let report = programs.run(&suite);
    let mut ids: Vec<_> = suite.cases.iter().map(|case| case.kernel.id()).collect();
    ids.sort();
    ids.dedup();
    assert!(report.passed(), "{report}");
    println!("{group}: {} cases of {} kernels pass", report.outcomes.len(), ids.len());
    worst(&report, "svd/mat3/direct");
    assert_eq!(ids.len(), kernels);
    // A program declines what it does not offer, so a function that the header lacks would be skipped.
    for operation in Operation::ALL.iter().filter(|_| group.starts_with("header")) {
        let is_run = |case: &Case| matches!(case.kernel.call(), Call::Matrix(it) if it.operation == *operation);
        assert!(suite.cases.iter().any(is_run), "{group} does not offer {}", operation.name);
    }
}

/// Each operation in two sizes, and 74 other methods, conventions, codecs and fixed-point kernels.
fn kernels_of_the_header() -> usize {
    2 * Operation::ALL.len() + 74
}

#[test]
#[ignore = "scripts/test-header runs it"]
fn header_keeps_the_bounds_and_the_bits_under_gcc() {
    for build in ["gcc-fast", "gcc-fused", "gcc-O2", "gcc-O0"] {
        check(&format!("header/{build}"), kernels_of_the_header(), build == "gcc-fast");
    }
}

#[test]
#[ignore = "scripts/test-header runs it"]
fn header_keeps_the_bounds_and_the_bits_under_clang() {
    for build in ["clang-fast", "clang-O2", "clang-ubsan"] {
        check(&format!("header/{build}"), kernels_of_the_header(), build == "clang-fast");
    }
}

#[test]
#[ignore = "scripts/test-compilers runs it"]
fn the_code_that_dxc_optimized_keeps_the_bounds() {
    check("dxc", 31, true);
}

#[test]
#[ignore = "scripts/test-compilers runs it"]
fn the_msl_keeps_the_bounds_under_fast_math() {
    check("metal", 31, true);
}

#[test]
#[ignore = "scripts/test-compilers runs it"]
fn lapack_in_f32_is_less_accurate_under_the_same_search() {
    let lapack = Programs::of("lapack");
    let suite = lapack.select(Suite::exhaustive().filter("long-search"));
    let (ours, theirs) = (suite.run(&Device::cpu(), |_| {}), lapack.run(&suite));
    for id in ["svd/mat3/direct", "eigh/mat3"] {
        let (ours, theirs) = (worst(&ours, id), worst(&theirs, id));
        // A fourth measure is of the small values, for which LAPACK has no bound.
        let mut both = ours.iter().zip(theirs).take(3);
        assert!(both.all(|(&ours, theirs)| ours < theirs && theirs < 100.0), "{id}");
    }
}
