//! `conform`.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::HumanDuration;
use sigmapack::batch::{Adapter, Device};
use sigmapack::conformance::{Progress, Report, Suite};

use super::{print, targets};
use crate::args::Conform;
use crate::report::{html, json, junit, printable, terminal};
use crate::run::progress_bar;
use crate::write::Draft;
use crate::{CheckFailed, is_closed_pipe};

/// Without a terminal, a long run says how far it is this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

type Render = fn(&[Report]) -> Result<String>;

pub fn run(args: &Conform) -> Result<()> {
    let filter = args.filter.as_deref().unwrap_or_default();
    let suite = if args.exhaustive { Suite::exhaustive() } else { Suite::quick() };
    let suite = suite.filter(filter).time_limit(Duration::from_secs(args.time_limit.into()));
    ensure!(suite.ids().next().is_some(), "no case matches `{filter}`; --list shows their ids");
    if args.list {
        return print(suite.ids().flat_map(|id| [id, "\n"]).collect::<String>());
    }

    let every = ["auto".to_owned()];
    let targets = targets(if args.device.is_empty() { &every } else { &args.device })?;
    // Opened first, so that a bad path does not waste a long run.
    let files: [(&Option<PathBuf>, Render); 3] =
        [(&args.json, json::conformance), (&args.junit, junit::render), (&args.html, html::render)];
    let drafts = files
        .iter()
        .filter_map(|(path, render)| Some(Draft::file(path.as_ref()?).map(|draft| (draft, render))))
        .collect::<Result<Vec<_>>>()?;

    let mut reports: Vec<_> = targets.iter().map(|target| check(&suite, target.as_ref())).collect();
    reports.retain(|report| !report.outcomes.is_empty());
    ensure!(
        !reports.is_empty(),
        "the cases that match `{filter}` are for another device: f64 needs --device cpu, and textures and forms are for adapters, not the CPU"
    );
    for (draft, render) in drafts {
        draft.save(render(&reports)?.as_bytes())?;
    }
    // A reader that left early must not turn a failure into a success.
    let printed = print(terminal::render(&reports));
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    ensure!(reports.iter().all(Report::passed), CheckFailed("some cases failed"));
    Ok(())
}

fn check(suite: &Suite, adapter: Option<&Adapter>) -> Report {
    let cpu = Device::cpu();
    note!("device: {}", printable(adapter.map_or(cpu.info(), Adapter::info)));
    let (bar, mut logged) = (progress_bar(1), Instant::now());
    let progress = |Progress { id, done, total, .. }: Progress<'_>| {
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(id.to_owned());
        if !stderr().is_terminal() && logged.elapsed() > LOG_INTERVAL {
            logged = Instant::now();
            note!("{}%, about {} left: {id}", 100 * done / total, HumanDuration(bar.eta()));
        }
    };
    match adapter {
        Some(adapter) => suite.open_and_run(adapter, progress),
        None => suite.run(&cpu, progress),
    }
}
