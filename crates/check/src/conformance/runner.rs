//! Runs each case on all devices in turn. Its inputs are drawn once, and equal results are judged once.

use std::time::Duration;

use super::profile::{self, Finding};
use super::progress::Progress;
use super::report::{Outcome, Report};
use super::suite::{Suite, applies};
use crate::case::Case;
use crate::rounds::Rounds;
use crate::trial::Trial;
use crate::verdict::Verdict;
use sigmapack_batch::{Device, Info};
use sigmapack_cpu::Route;
use sigmapack_gpu::{Error, Result};

/// A device under test.
pub(super) trait Station {
    fn info(&self) -> &Info;

    /// Gives the trial back with its outputs.
    async fn execute(&mut self, trial: Trial, route: Route) -> Result<Trial>;

    /// Nothing, if that fails.
    async fn probe(&mut self) -> Vec<Finding>;

    /// Why it will never answer again, if that is known.
    fn failure(&self) -> Option<Error> {
        None
    }
}

impl Station for &Device {
    fn info(&self) -> &Info {
        Device::info(self)
    }

    async fn execute(&mut self, mut trial: Trial, route: Route) -> Result<Trial> {
        Device::execute(self, &mut trial.job().by(route), true).await?;
        Ok(trial)
    }

    async fn probe(&mut self) -> Vec<Finding> {
        profile::probe(self).await.unwrap_or_default()
    }
}

/// A report for each station.
pub(super) async fn run(
    suite: &Suite,
    stations: &mut [impl Station],
    mut progress: impl FnMut(Progress<'_>),
) -> Vec<Report> {
    let mut reports = Vec::from_iter(stations.iter().map(|it| Report::new(it.info(), Vec::new())));
    let cases = reports.iter().flat_map(|report| suite.cases_for(&report.device));
    let (mut done, total) = (0, cases.map(|case| u64::from(case.batches)).sum());
    for case in &suite.cases {
        let advance = |device: &Info, batches: u32| {
            done += u64::from(batches);
            progress(Progress { id: &case.id, device, done, total });
        };
        let outcomes = run_case(case, stations, advance, || suite.is_stopped()).await;
        if suite.is_stopped() {
            reports.iter_mut().for_each(|report| report.is_stopped = true);
            return reports;
        }
        reports.iter_mut().zip(outcomes).for_each(|(report, own)| report.outcomes.extend(own));
    }
    for (report, station) in reports.iter_mut().zip(stations) {
        report.profile = station.probe().await;
        report.is_stopped = suite.is_stopped();
    }
    reports
}

/// An outcome for each station that it applies to. A case ends on a device at its first error.
pub(super) async fn run_case(
    case: &Case,
    stations: &mut [impl Station],
    mut advance: impl FnMut(&Info, u32),
    is_stopped: impl Fn() -> bool,
) -> Vec<Option<Outcome>> {
    let mut members =
        Vec::from_iter((0..stations.len()).filter(|&at| applies(case, stations[at].info())));
    let (mut outcomes, mut clock) =
        (vec![None::<Outcome>; stations.len()], Clock::new(stations.len()));
    for batch in (0..case.batches).take_while(|_| !is_stopped()) {
        for (at, verdict) in run_batch(case, batch, stations, &members, &mut clock).await {
            members.retain(|&member| member != at || verdict.is_ok());
            advance(stations[at].info(), if verdict.is_ok() { 1 } else { case.batches - batch });
            let verdict = match outcomes[at].take() {
                Some(Outcome { verdict: Ok(earlier), .. }) => {
                    verdict.map(|next| earlier.then(next))
                }
                _ => verdict,
            };
            outcomes[at] = Some(Outcome { time: clock.spent[at], ..Outcome::of(case, verdict) });
        }
    }
    outcomes
}

/// Stations share their rounds for as long as their results are the same.
async fn run_batch(
    case: &Case,
    batch: u32,
    stations: &mut [impl Station],
    members: &[usize],
    clock: &mut Clock,
) -> Vec<(usize, Result<Verdict>)> {
    let failed = |&at: &usize| Some((at, Err(stations[at].failure()?)));
    let mut verdicts = Vec::from_iter(members.iter().filter_map(failed));
    let living = Vec::from_iter(members.iter().copied().filter(|at| failed(at).is_none()));
    let mut groups =
        Vec::from_iter((!living.is_empty()).then(|| (Rounds::new(case, batch), living)));
    while let Some((mut rounds, members)) = groups.pop() {
        let Some(trial) = rounds.next_trial() else {
            let verdict = rounds.verdict();
            verdicts.extend(members.into_iter().map(|at| (at, Ok(verdict.clone()))));
            continue;
        };
        let mut results: Vec<(Trial, Vec<usize>)> = Vec::new();
        for (trial, at) in std::iter::repeat_n(trial, members.len()).zip(members) {
            match stations[at].execute(trial, case.route).await {
                Ok(result) => match results.iter_mut().find(|(it, _)| it.arrays == result.arrays) {
                    Some((_, alike)) => alike.push(at),
                    None => results.push((result, vec![at])),
                },
                Err(error) => verdicts.push((at, Err(error))),
            }
            clock.charge(at);
        }
        for (mut rounds, (result, alike)) in std::iter::repeat_n(rounds, results.len()).zip(results)
        {
            let judged = rounds.judge(result);
            clock.charge(alike[0]);
            match judged {
                Ok(()) => groups.push((rounds, alike)),
                Err(error) => verdicts.extend(alike.into_iter().map(|at| (at, Err(error.clone())))),
            }
        }
    }
    verdicts
}

/// Shares a case's time among its stations. Work that they share counts for the first.
struct Clock {
    spent: Vec<Duration>,
    /// WebAssembly has none.
    last: Option<std::time::Instant>,
}

impl Clock {
    fn new(stations: usize) -> Self {
        let last = cfg!(not(target_family = "wasm")).then(std::time::Instant::now);
        Self { spent: vec![Duration::ZERO; stations], last }
    }

    fn charge(&mut self, station: usize) {
        if let Some(last) = &mut self.last {
            let lap = last.elapsed();
            self.spent[station] += lap;
            *last += lap;
        }
    }
}
