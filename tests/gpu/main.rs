//! The library on every adapter that this machine has. With none, these fail and say what to do.

mod batch;
mod conformance;
mod downlevel;
mod engine;
mod harness;
mod libraries;
mod ports;
#[path = "../support/promises.rs"]
mod promises;
mod steering;
mod stored;
mod strays;
#[path = "../support/transforms.rs"]
mod transforms;
#[path = "../support/views.rs"]
mod views;

use std::sync::LazyLock;

use sigmapack::batch::{Adapter, Device};

static DEVICES: LazyLock<sigmapack::Result<Vec<Device>>> =
    LazyLock::new(|| Adapter::find("gpu")?.iter().map(Adapter::open).collect());

fn devices() -> &'static [Device] {
    DEVICES.as_ref().unwrap_or_else(|error| panic!("{error}. scripts/test does that for you"))
}
