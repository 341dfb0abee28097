//! What `worker.js` calls. It takes the cases one at a time, so that it can stop between any two and
//! give up on one that hangs.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Promise};
use sigmapack_batch::{Device, Kind};
use sigmapack_check::conformance::{Steps, Suite, select};
use sigmapack_check::report::{Run, html, json, operation};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

/// The first part of each case's id, once.
#[wasm_bindgen]
pub fn families() -> Vec<String> {
    let mut names = Vec::from_iter(Suite::quick().ids().map(|id| operation(id).to_owned()));
    names.sort();
    names.dedup();
    names
}

#[wasm_bindgen]
pub struct Session {
    steps: Rc<Steps>,
    run: Rc<RefCell<Run>>,
}

#[wasm_bindgen]
impl Session {
    /// For the cases that fit any of `filters`. wgpu cannot tell the `name` or kind of a browser's adapter.
    pub async fn open(
        device: String,
        name: String,
        is_software: bool,
        filters: Vec<String>,
        date: String,
        system: String,
    ) -> Result<Self, JsError> {
        let (device, all) = (Device::select_async(&device).await?, Suite::quick());
        for filter in &filters {
            let own = all.clone().filter(filter);
            let cause = match (own.ids().next(), device.info().kind) {
                _ if own.count_for(device.info()) > 0 => continue,
                (None, _) => format!("no case matches `{filter}`"),
                (_, Kind::Cpu) => {
                    format!("`{filter}` is about textures or transfers, which need a GPU")
                }
                _ => format!("`{filter}` computes in f64, which needs the CPU"),
            };
            return Err(JsError::new(&cause));
        }
        let whole = vec![all.count_for(device.info())];
        let steps = Steps::new(&select(all, &filters, &[]), device);
        let mut report = steps.empty_report();
        report.device.name = name;
        if is_software {
            report.device.kind = Kind::Software;
        }
        let run =
            Run { reports: vec![report], whole, date, system, is_stopped: true, ..Run::default() };
        Ok(Self { steps: Rc::new(steps), run: Rc::new(run.into()) })
    }

    pub fn total(&self) -> usize {
        self.steps.count()
    }

    /// The id of the case that is to run next.
    pub fn next(&self) -> Option<String> {
        self.steps.id(self.done()).map(Into::into)
    }

    /// Gives that case's entry in the JSON report.
    pub fn run_next(&self) -> Promise {
        let (own, index) = (Self { steps: self.steps.clone(), run: self.run.clone() }, self.done());
        future_to_promise(async move {
            let outcome = own.steps.run(index).await;
            // Its answer may come after it was given up.
            Ok(if own.done() == index { own.record(outcome).into() } else { JsValue::NULL })
        })
    }

    /// Fails that case instead.
    pub fn give_up(&self, seconds: f64) -> String {
        self.record(self.steps.hung(self.done(), std::time::Duration::from_secs_f64(seconds)))
    }

    pub fn probe(&self) -> Promise {
        let (steps, run) = (self.steps.clone(), self.run.clone());
        future_to_promise(async move {
            let profile = steps.probe().await;
            run.borrow_mut().reports[0].profile = profile;
            Ok(JsValue::NULL)
        })
    }

    /// Each finding's question and answer.
    pub fn profile(&self) -> Array {
        let run = self.run.borrow();
        let findings = run.reports[0].profile.iter();
        findings.map(|it| Array::of2(&it.question.into(), &it.value.as_str().into())).collect()
    }

    pub fn json(&self) -> String {
        json::conformance(&self.run.borrow())
    }

    pub fn html(&self) -> String {
        html::render(&self.run.borrow())
    }

    fn done(&self) -> usize {
        self.run.borrow().reports[0].outcomes.len()
    }

    fn record(&self, outcome: sigmapack_check::conformance::Outcome) -> String {
        let is_last = self.done() + 1 == self.total();
        let run = &mut *self.run.borrow_mut();
        let entry = json::case(run, &run.reports[0], &outcome).to_string();
        run.reports[0].outcomes.push(outcome);
        run.is_stopped = !is_last;
        entry
    }
}
