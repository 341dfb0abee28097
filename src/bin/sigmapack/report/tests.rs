//! A failure on a device with a hostile name, in each format.

use serde_json::Value;
use sigmapack::batch::{Device, Kind};
use sigmapack::codec::Packing;
use sigmapack::conformance::{Report, Suite};
use sigmapack::{Bounds, Job, Kernel};

use super::{html, json, junit, terminal};

const NAME: &str = "<script>\"Ann's\" & ]]></script>\x1b[2J";

fn reports() -> [Report; 1] {
    let mut report = Suite::quick().filter("svd/mat2/direct/rank").run(&Device::cpu(), |_| {});
    (report.device.name, report.device.kind) = (NAME.into(), Kind::DiscreteGpu);
    let kernel = Kernel::pack(Packing::default());
    let mut wrong = [0u8; 4];
    report.outcomes[0].verdict =
        Job::new(&kernel).read(&[1f32; 2]).write(&mut wrong).verify(Bounds::Tight);
    [report]
}

#[test]
fn the_terminal_shows_the_failure_and_a_command_that_is_safe_to_paste() {
    let text = terminal::render(&reports());
    let rerun =
        r#"sigmapack conform --device='<script>"Ann'\''s" & ]]></script>' --filter svd/mat2/"#;
    for part in ["FAIL", "3f800000", "the reference gives", rerun] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert!(!text.contains('\x1b'));
}

#[test]
fn the_page_escapes_it() {
    let page = html::render(&reports()).unwrap();
    assert!(
        !page.contains("<script") && page.contains("&lt;script&gt;") && page.contains("failures")
    );
}

#[test]
fn json_and_junit_parse_back() {
    let report: Value = serde_json::from_str(&json::conformance(&reports()).unwrap()).unwrap();
    let device = &report["devices"][0];
    assert!(
        report["passed"] == false
            && device["name"] == NAME
            && device["cases"][0]["failure"]["index"] == 0
    );

    let xml = junit::render(&reports()).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert!(suite.attribute("name").unwrap().starts_with("<script>\"Ann's\" & ]]></script>"));
    assert_eq!(suite.attribute("failures"), Some("1"));
}
