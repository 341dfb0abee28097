//! What the page calls. `worker.js` runs the cases, one at a time, and tells the page of each. The page has
//! a copy of its own that never touches a GPU, and writes the reports with that.

use std::rc::Rc;

use js_sys::Promise;
use sigmapack_batch::{Device, Kind};
use sigmapack_check::conformance::{Steps, Suite, select};
use sigmapack_check::report::{Entry, Record, html, json, operation};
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

/// The JSON and the HTML report of a [`Record`].
#[wasm_bindgen]
pub fn reports(record: &str) -> Result<Vec<String>, JsError> {
    let run = Record::restore(record).map_err(|error| JsError::new(&format!("{error:#}")))?;
    Ok(vec![json::conformance(&run), html::render(&run)])
}

/// All that it gives is JSON.
#[wasm_bindgen]
pub struct Session {
    steps: Rc<Steps>,
    cases_in_suite: usize,
}

#[wasm_bindgen]
impl Session {
    /// For the cases that fit any of `filters`, among all or those of the gate.
    pub async fn open(
        device: String,
        is_quick: bool,
        filters: Vec<String>,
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
        let cases_in_suite = all.count_for(device.info());
        let chosen = select(if is_quick { Suite::gate() } else { all }, &filters, &[]);
        Ok(Self { steps: Rc::new(Steps::new(&chosen, device)), cases_in_suite })
    }

    /// A [`Record`] with no outcomes. wgpu cannot tell the `name` or the kind of a browser's adapter.
    pub fn record(&self, name: String, is_software: bool, date: String, system: String) -> String {
        let info = self.steps.device();
        let record = Record {
            date,
            system,
            name,
            backend: info.backend.clone(),
            is_cpu: info.kind == Kind::Cpu,
            is_software,
            cases_in_suite: self.cases_in_suite,
            plan: self.steps.plan(),
            outcomes: Vec::new(),
            profile: Vec::new(),
        };
        serde_json::json!(record).to_string()
    }

    /// The [`Entry`] of a case of its plan.
    pub fn run(&self, index: usize) -> Promise {
        let steps = self.steps.clone();
        future_to_promise(async move {
            let outcome = steps.run(index).await.ok_or("the plan has no such case")?;
            Ok(serde_json::json!(Entry::from(outcome)).to_string().into())
        })
    }

    /// The record's profile.
    pub fn probe(&self) -> Promise {
        let steps = self.steps.clone();
        future_to_promise(async move {
            let findings = steps.probe().await;
            let rows = Vec::from_iter(findings.iter().map(|it| [it.id, it.question, &it.value]));
            Ok(serde_json::json!(rows).to_string().into())
        })
    }
}
