//! `conform`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, stderr};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use indicatif::HumanDuration;
use sigmapack::batch::{Adapter, Device};
use sigmapack::conformance::{Progress, Report, Suite};
use sigmapack_arrays::messages::counted;
use sigmapack_check::conformance::select;
use sigmapack_check::report::{
    Earlier, Expected, Run, dump, html, json, junit, printable, terminal,
};

use super::devices::{circumstances, targets};
use super::print;
use crate::args::Conform;
use crate::run::progress_bar;
use crate::write::{PendingOutput, is_standard_output};
use crate::{CheckFailed, is_closed_pipe, signals};

/// Without a terminal, a long run says how far it is this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

type Render = fn(&Run) -> String;

pub fn run(args: &Conform) -> Result<()> {
    let all = if args.exhaustive { Suite::exhaustive() } else { Suite::quick() };
    let suite = chosen(args, if args.quick { Suite::gate() } else { all.clone() })?;
    if args.list {
        return print(suite.ids().flat_map(|id| [id, "\n"]).collect::<String>());
    }
    let expected = read(&args.expect, Expected::parse)?.unwrap_or_default();

    let every = ["auto".to_owned()];
    let targets = targets(if args.device.is_empty() { &every } else { &args.device })?;
    // Opened first, so that a bad path does not waste a long run.
    let files: [(&Option<PathBuf>, Render); 3] =
        [(&args.json, json::conformance), (&args.junit, junit::render), (&args.html, html::render)];
    let outputs = files
        .iter()
        .filter_map(|(path, render)| {
            Some(PendingOutput::file(path.as_ref()?).map(|output| (output, render)))
        })
        .collect::<Result<Vec<_>>>()?;

    check_paths(args, outputs.iter().map(|(output, _)| output))?;

    let is_renewed =
        |output: &PendingOutput| args.compare.as_ref().is_some_and(|old| output.clashes_with(old));
    let earlier = match &args.compare {
        Some(path) if !path.exists() && outputs.iter().any(|(output, _)| is_renewed(output)) => {
            note!("note: {} is not there yet, so this run is compared with none", path.display());
            None
        }
        path => read(path, Earlier::parse)?,
    };

    if let Some(folder) = &args.dump {
        let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
        let is_empty =
            entries.with_context(|| format!("cannot write {}", folder.display()))?.next().is_none();
        ensure!(
            is_empty,
            "{} is not empty, and a dump must not be mixed with other files",
            folder.display()
        );
    }

    let [date, system] = circumstances();
    let names = targets.iter().map(|target| {
        target.as_ref().map_or("the CPU".into(), |adapter| printable(adapter.info()))
    });
    note!("checking {}", Vec::from_iter(names).join("; "));
    let checked = targets.iter().zip(check(&suite, &targets));
    let (targets, reports): (Vec<_>, Vec<_>) =
        checked.filter(|(_, report)| suite.count_for(&report.device) > 0).unzip();
    ensure!(
        !reports.is_empty(),
        "the chosen cases are for another device: f64 needs --device cpu, and textures and forms are for adapters, not the CPU"
    );
    for filter in &args.filter {
        let own = select(suite.clone(), std::slice::from_ref(filter), &[]);
        ensure!(
            own.ids().next().is_none()
                || reports.iter().any(|report| own.count_for(&report.device) > 0),
            "no case of `{filter}` was run, as all are for another device: f64 needs --device cpu, and textures and forms are for adapters"
        );
    }
    let earlier = earlier.map(|earlier| earlier.among(&args.device));
    let whole = Vec::from_iter(reports.iter().map(|report| all.count_for(&report.device)));
    let run = Run { reports, whole, date, system, seed: args.seed, expected, earlier };
    let vanished = run.vanished();
    for (output, render) in outputs {
        match &args.compare {
            // The earlier report must outlast a run that lacks some of its devices or cases.
            Some(old) if is_renewed(&output) && run.earlier.is_some() && run.is_stopped() => {
                let beside = old.with_extension("stopped.json");
                PendingOutput::file(&beside)?.save(render(&run).as_bytes())?;
                note!("note: {} is kept, and this run is in {}", old.display(), beside.display());
            }
            _ if is_renewed(&output) && !vanished.is_empty() => {}
            _ => output.save(render(&run).as_bytes())?,
        }
    }
    // A reader that left early must not turn a failure into a success.
    if files.iter().any(|(path, _)| path.as_deref().is_some_and(is_standard_output)) {
        note!("{}", terminal::render(&run).trim_end());
    } else {
        print(terminal::render(&run))
            .or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    }
    signals::end_if_received();
    if let Some(folder) = &args.dump {
        for (number, (target, report)) in (1..).zip(targets.iter().zip(&run.reports)) {
            save_dump(
                &folder.join(format!("device{number}")),
                &suite,
                target.as_ref(),
                &run,
                report,
            )?;
        }
    }
    ensure!(
        vanished.is_empty(),
        CheckFailed(
            "a device of the earlier report is gone. To go on without it, name the others with --device"
        )
    );
    let cause = if run.passed() {
        "some known failures now pass"
    } else {
        "some cases failed, or known failures now pass"
    };
    ensure!(
        run.is_accepted(),
        CheckFailed(if args.expect.is_some() { cause } else { "some cases failed" })
    );
    Ok(())
}

/// Refuses reports that would replace each other, or an input. Only JSON may renew the earlier report.
fn check_paths<'a>(args: &Conform, outputs: impl Iterator<Item = &'a PendingOutput>) -> Result<()> {
    let all = [
        ("--json", &args.json),
        ("--junit", &args.junit),
        ("--html", &args.html),
        ("--expect", &args.expect),
        ("--compare", &args.compare),
    ];
    let given =
        Vec::from_iter(all.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?))));
    for (at, output) in outputs.enumerate() {
        for &(other, path) in &given[at + 1..] {
            let (own, is_renewed) = (given[at].0, (given[at].0, other) == ("--json", "--compare"));
            ensure!(
                is_renewed || !output.clashes_with(path),
                "{own} and {other} both name {}: give each a file of its own",
                path.display()
            );
        }
    }
    Ok(())
}

fn chosen(args: &Conform, all: Suite) -> Result<Suite> {
    let picks_none = |pattern: &&String| all.clone().filter(pattern).ids().next().is_none();
    if let Some(filter) = args.filter.iter().find(picks_none) {
        anyhow::bail!(
            "no case{} matches `{filter}`; --list shows their ids",
            if args.quick { " of --quick" } else { "" }
        );
    }
    args.skip
        .iter()
        .filter(picks_none)
        .for_each(|skip| note!("note: no case matches --skip `{skip}`"));
    let suite = select(all, &args.filter, &args.skip).seed(args.seed);
    ensure!(suite.ids().next().is_some(), "--skip leaves no case");
    Ok(suite.time_limit(Duration::from_secs(args.time_limit.into())))
}

fn read<T>(path: &Option<PathBuf>, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
    let parsed =
        |path: &PathBuf| parse(&io::read_to_string(DecodeReaderBytes::new(File::open(path)?))?);
    path.as_ref()
        .map(|path| parsed(path).with_context(|| format!("cannot read {}", path.display())))
        .transpose()
}

fn save_dump(
    folder: &Path,
    suite: &Suite,
    adapter: Option<&Adapter>,
    run: &Run,
    report: &Report,
) -> Result<()> {
    // A device that hung once would hang this thread.
    let answered = report.outcomes.iter().all(|outcome| outcome.verdict.is_ok());
    let device = answered.then(|| adapter.map_or(Ok(Device::cpu()), Adapter::open)).transpose()?;
    let bar = progress_bar(report.outcomes.len() as u64).with_message("dumping");
    for outcome in bar.wrap_iter(report.outcomes.iter()) {
        signals::end_if_received();
        let case = folder.join(outcome.id.replace(['/', ':'], "_"));
        for (name, bytes) in dump::files(suite, device.as_ref(), (run, report, outcome))? {
            let path = case.join(name);
            let written = fs::create_dir_all(path.parent().unwrap_or(&case))
                .and_then(|()| fs::write(&path, bytes));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    note!(
        "dumped {} to {}{}",
        counted(report.outcomes.len() as u64, ["case", "cases"]),
        folder.display(),
        if answered { "" } else { ", with no outputs, as the device failed" }
    );
    Ok(())
}

fn check(suite: &Suite, targets: &[Option<Adapter>]) -> Vec<Report> {
    let (bar, mut logged) = (progress_bar(1), Instant::now());
    suite.clone().stop_on(signals::put_off()).open_and_run_all(
        targets,
        |Progress { id, device, done, total, .. }| {
            let place = printable(format!("{id} on {}, {}", device.name, device.backend));
            bar.set_length(total);
            bar.set_position(done);
            if !stderr().is_terminal() && logged.elapsed() > LOG_INTERVAL {
                logged = Instant::now();
                note!("{}%, about {} left: {place}", 100 * done / total, HumanDuration(bar.eta()));
            }
            bar.set_message(place);
        },
    )
}
