use sigmapack::batch::{Adapter, Device, Kind};
use sigmapack::conformance::{Report, Suite};
use sigmapack_check::conformance::select;

use crate::{devices, promises};

fn finding<'a>(report: &'a Report, id: &str) -> &'a str {
    &report.profile.iter().find(|finding| finding.id == id).expect(id).value
}

/// Shaders are slow to compile, and each view is a shader. So the first adapter tries the views of
/// the SVD alone, and the others run the integer kernels and a few of the rest.
/// `scripts/test-all stacks` runs everything.
#[test]
fn every_adapter_passes_the_suite() {
    let all = Suite::quick();
    let is_left = |id: &&str| {
        let ends_in = |names: &[&str]| names.iter().any(|name| id.ends_with(name));
        (id.contains("/reproducible/") && !ends_in(&["/frozen", "/any-bits"]))
            || (!id.starts_with("svd/") && ends_in(&["strided", "in-place", "planar", "coalesced"]))
    };
    let most = select(all.clone(), &[], &Vec::from_iter(all.ids().filter(is_left)));
    let few = ["*pack*", "fragment/*", "normalize*", "length*", "svd/*", "*/mat3/gaussian"];
    let few = select(most.clone(), &few, &[]);
    let check = |device: &Device, suite: &Suite| {
        let cases = suite.ids().filter(|id| !id.contains("/dmat") && !id.contains("/dvec")).count();
        let report = suite.run(device, |_| {});
        assert!(report.passed() && report.outcomes.len() == cases, "{report}");
        assert_eq!(finding(&report, "unorm8-survives"), "yes");
        if device.info().kind == Kind::Software {
            let form = if finding(&report, "fma-fused") == "yes" { "fused" } else { "unfused" };
            assert_eq!(finding(&report, "jacobi-equals-twin"), format!("yes, {form}"), "{device}");
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| devices()[1..].iter().for_each(|device| check(device, &few)));
        check(&devices()[0], &most);
    });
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
