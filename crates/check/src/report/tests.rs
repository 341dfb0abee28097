//! A failure on a device with a hostile name, in each format.

use serde_json::Value;

use super::{Earlier, Expected, Run, dump, html, json, junit, terminal};
use crate::Verify;
use crate::conformance::Suite;
use sigmapack_batch::{Device, Kind};
use sigmapack_cpu::Job;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::codec::Packing;

const NAME: &str = "<script>\"Ann's\" & ]]></script>\x1b[2J";

/// `rank2` fails, and `rank1` and `rank0` pass.
fn run() -> Run {
    let mut report = Suite::quick().filter("svd/mat2/direct/rank").run(&Device::cpu(), |_| {});
    (report.device.name, report.device.kind) = (NAME.into(), Kind::DiscreteGpu);
    let kernel = Kernel::pack(Packing::default());
    let mut wrong = [0u8; 4];
    report.outcomes[0].verdict = Job::new(&kernel).read(&[1f32; 2]).write(&mut wrong).verify();
    Run { reports: vec![report], seed: 7, ..Run::default() }
}

#[test]
fn the_terminal_shows_the_failure_and_a_command_that_is_safe_to_paste() {
    let text = terminal::render(&run());
    let rerun =
        r#"sigmapack conform --device='<script>"Ann'\''s" & ]]></script>' --filter svd/mat2/"#;
    for part in ["FAIL", "3f800000", "the reference gives", rerun, "rank2 --seed 7"] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert!(!text.contains('\x1b'));
}

#[test]
fn the_page_escapes_it() {
    let page = html::render(&run());
    assert!(
        !page.contains("<script") && page.contains("&lt;script&gt;") && page.contains("failures")
    );
}

#[test]
fn json_and_junit_parse_back() {
    let report: Value = serde_json::from_str(&json::conformance(&run())).unwrap();
    let device = &report["devices"][0];
    assert!(
        report["passed"] == false
            && device["name"] == NAME
            && device["cases"][0]["failure"]["index"] == 0
    );

    let xml = junit::render(&run());
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert!(suite.attribute("name").unwrap().starts_with("<script>\"Ann's\" & ]]></script>"));
    assert_eq!(suite.attribute("failures"), Some("1"));
}

#[test]
fn junit_has_only_what_the_xunit_schema_allows() {
    let xml = junit::render(&Run {
        expected: Expected::parse("svd/mat2/*/rank2\nrank1").unwrap(),
        ..run()
    });
    let document = roxmltree::Document::parse(&xml).unwrap();
    for element in document.descendants().filter(|node| node.is_element()) {
        let (parent, allowed) = match element.tag_name().name() {
            "testsuites" => ("", "name tests failures errors time"),
            "testsuite" => ("testsuites", "name tests failures errors skipped timestamp time"),
            "properties" => ("testsuite", ""),
            "property" => ("properties", "name value"),
            "testcase" => ("testsuite", "name classname time"),
            "failure" | "error" => ("testcase", "message"),
            "skipped" => ("testcase", ""),
            other => panic!("{other}"),
        };
        assert_eq!(element.parent().unwrap().tag_name().name(), parent);
        assert!(
            element.attributes().all(|own| allowed.split(' ').any(|name| name == own.name())),
            "{element:?}"
        );
    }
    assert!(xml.contains(r#"failures="1" errors="0" skipped="1""#), "{xml}");
}

#[test]
fn a_known_failure_is_shown_and_accepted_on_its_own_adapter() {
    let with = |text: &str| Run { expected: Expected::parse(text).unwrap(), ..run() };
    let known = with("# filed\r\n\n  */rank2 @ ANN'S  # since Tuesday\r\n");
    assert!(known.is_accepted() && !known.passed());
    assert!(terminal::render(&known).contains("known failure: svd/mat2/direct/rank2"));
    assert!(!with("*/rank2 @ Bob").is_accepted() && !with("rank").is_accepted());
    assert!(terminal::render(&with("rank")).contains("unexpected pass: svd/mat2/direct/rank0"));
    let mut on_cpu = with("*/rank2 @ gpu");
    assert!(on_cpu.is_accepted());
    on_cpu.reports[0].device.kind = Kind::Cpu;
    assert!(!on_cpu.is_accepted());
    for (text, cause) in [
        ("\nrank9", "line 2: no case"),
        ("rank2 llvmpipe", "one pattern"),
        ("rank2 @", "one pattern"),
    ] {
        assert!(
            Expected::parse(text).is_err_and(|error| error.to_string().contains(cause)),
            "{text}"
        );
    }
}

#[test]
fn only_a_new_failure_fails_a_comparison() {
    let since = |edit: fn(&mut Value)| {
        let mut old: Value = serde_json::from_str(&json::conformance(&run())).unwrap();
        edit(&mut old["devices"][0]);
        let run = Run { earlier: Some(Earlier::parse(&old.to_string()).unwrap()), ..run() };
        (run.is_accepted(), terminal::render(&run))
    };
    for (accepted, said, edit) in [
        (true, "nothing changed", (|_| {}) as fn(&mut Value)),
        (true, "the device was older", |old| old["name"] = "older".into()),
        (false, "new failure: svd/mat2/direct/rank2", |old| {
            old["cases"][0]["passed"] = true.into()
        }),
        (false, "new failure: svd/mat2/direct/rank2", |old| old["cases"][0]["id"] = "gone".into()),
        (true, "new pass: svd/mat2/direct/rank1", |old| old["cases"][1]["passed"] = false.into()),
        (true, "error grew: svd/mat2/direct/rank1, residual", |old| {
            old["cases"][1]["measures"][0]["worst"] = 0.into()
        }),
    ] {
        let (is_accepted, text) = since(edit);
        assert!(is_accepted == accepted && text.contains(said), "{text}");
    }
}

#[test]
fn a_dump_of_a_failure_has_its_worst_item_alone() {
    let (mut suite, cpu) =
        (Suite::quick().filter("svd/mat2/direct/search/residual"), Device::cpu());
    suite.cases[0].bounds[0].limit = 0.5;
    let run = Run { reports: vec![suite.run(&cpu, |_| {})], ..Run::default() };
    let (report, outcome) = (&run.reports[0], &run.reports[0].outcomes[0]);
    let files = dump::files(&suite, Some(&cpu), (&run, report, outcome)).unwrap();
    let failure = outcome.verdict.as_ref().unwrap().failure.as_ref().unwrap();
    assert_eq!(
        suite.cases[0].kernel.signature().inputs()[0].show(&files["worst/a.input.bin"]),
        failure.input
    );
    assert!(files["a.input.bin"].chunks(16).any(|item| item == files["worst/a.input.bin"]));
    assert_eq!(files["worst/s.output.bin"].len(), 8);
}
