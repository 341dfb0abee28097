//! What `worker.js` calls.

use std::cell::Cell;

use js_sys::Function;
use sigmapack_batch::Device;
use sigmapack_check::conformance::{Progress, Suite};
use sigmapack_check::conformance::{run_until, select};
use sigmapack_check::report::{Run, html, json};
use wasm_bindgen::prelude::*;

/// Runs the cases that fit any of `filters`, and gives the JSON and the HTML report.
///
/// `progress(id, done, total)` is called after each, and returns whether to stop.
#[wasm_bindgen]
pub async fn conform(
    device: String,
    filters: Vec<String>,
    date: String,
    system: String,
    progress: Function,
) -> Result<Vec<String>, JsError> {
    if let Some(filter) =
        filters.iter().find(|filter| Suite::quick().filter(filter).ids().next().is_none())
    {
        return Err(JsError::new(&format!("no case matches `{filter}`")));
    }
    let (device, is_stopped) = (Device::select_async(&device).await?, Cell::new(false));
    let tell = |Progress { id, done, total, .. }: Progress<'_>| {
        let answer = progress.call3(
            &JsValue::NULL,
            &id.into(),
            &(done as f64).into(),
            &(total as f64).into(),
        );
        is_stopped.set(done < total && answer.is_ok_and(|stop| stop.is_truthy()));
    };
    let report =
        run_until(&select(Suite::quick(), &filters, &[]), &device, tell, || is_stopped.get()).await;
    if report.outcomes.is_empty() {
        return Err(JsError::new(
            "the chosen cases are for the other device: f64 is for the CPU, and textures are for the GPU",
        ));
    }
    let run =
        Run { reports: vec![report], date, system, is_stopped: is_stopped.get(), ..Run::default() };
    Ok(vec![json::conformance(&run), html::render(&run)])
}
