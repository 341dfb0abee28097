use std::iter::{once, repeat};

use sigmapack::batch::{Adapter, Kind};
use sigmapack::conformance::{Report, Suite};
use sigmapack_check::conformance::select;

use crate::{devices, promises};

fn finding<'a>(report: &'a Report, id: &str) -> &'a str {
    &report.profile.iter().find(|finding| finding.id == id).expect(id).value
}

/// Shaders are slow to compile. So the first adapter leaves out most of the reproducible method,
/// and the others run the integer kernels and a few of the rest. `scripts/test-all stacks` runs all.
#[test]
fn every_adapter_passes_the_suite() {
    let all = Suite::quick();
    let is_left = |id: &&str| {
        id.contains("/reproducible/") && !id.ends_with("/frozen") && !id.ends_with("/any-bits")
    };
    let most = select(all.clone(), &[], &Vec::from_iter(all.ids().filter(is_left)));
    let few =
        ["*pack*", "fragment/*", "normalize*", "length*", "svd/*", "*/mat3/gaussian", "fit*/long"];
    let few = select(most.clone(), &few, &[]);
    for (device, suite) in devices().iter().zip(once(&most).chain(repeat(&few))) {
        let cases = suite.ids().filter(|id| !id.contains("/dmat") && !id.contains("/dvec")).count();
        let report = suite.run(device, |_| {});
        assert!(report.passed() && report.outcomes.len() == cases, "{report}");
        assert_eq!(finding(&report, "unorm8-survives"), "yes");
        if device.info().kind == Kind::Software {
            let form = if finding(&report, "fma-fused") == "yes" { "fused" } else { "unfused" };
            assert_eq!(finding(&report, "jacobi-equals-twin"), format!("yes, {form}"), "{device}");
        }
    }
}

#[test]
fn every_adapter_keeps_the_promises() {
    for device in devices() {
        println!("{device}");
        promises::all(&|job| device.run(job).unwrap());
        crate::transforms::all(&|job| device.run(job).unwrap());
    }
}

/// CI names the stacks that it installed, so that losing one cannot go unseen.
#[test]
fn the_required_adapters_are_there() {
    let required = std::env::var("SIGMAPACK_REQUIRED_ADAPTERS").unwrap_or("gpu".into());
    for query in required.split(',') {
        let found = Adapter::find(query).unwrap_or_else(|error| panic!("{error}"));
        assert!(devices().iter().any(|device| device.info() == found[0].info()));
    }
}
