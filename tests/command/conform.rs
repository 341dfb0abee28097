use serde_json::Value;

use crate::shell::Shell;

/// Whether `new` has every key of `old`, with a value of the same type.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => extends(&new[0], &old[0]),
        _ => std::mem::discriminant(new) == std::mem::discriminant(old),
    }
}

#[test]
fn reports_are_written_and_the_json_extends_version_1() {
    let shell = Shell::new();
    let ran = shell.ok("conform --device gpu --filter svd/mat3/direct/rank1 --json r.json --junit r.xml --html r.html");
    assert!(ran.out.contains("1 of 1 cases pass") && ran.out.contains("fma-fused"), "{}", ran.out);
    let new: Value = serde_json::from_slice(&shell.read("r.json")).unwrap();
    let old: Value =
        serde_json::from_str(include_str!("../data/conformance_version1.json")).unwrap();
    assert!(extends(&new, &old), "{new:#}");
    for pinned in
        ["/report", "/version", "/passed", "/devices/0/cases/0/id", "/devices/0/cases/0/seed"]
    {
        assert_eq!(new.pointer(pinned).unwrap(), old.pointer(pinned).unwrap());
    }
    let xml = String::from_utf8(shell.read("r.xml")).unwrap();
    assert_eq!(
        roxmltree::Document::parse(&xml).unwrap().root_element().attribute("tests"),
        Some("1")
    );
    assert!(String::from_utf8(shell.read("r.html")).unwrap().contains("<circle"));
}

#[test]
fn running_nothing_is_never_a_pass() {
    let shell = Shell::new();
    shell.fails(2, "conform --filter abacus").says("no case matches");
    shell.fails(2, "conform --device abacus").says("no adapter matches");
    shell.fails(2, "conform --device cpu --filter fragment").says("not the CPU");
    shell.without_drivers("conform").exited(2).says("no GPU adapter");
    shell.fails(2, "bench --device cpu --filter abacus").says("no kernel matches");
}

#[test]
fn released_case_ids_stay() {
    let listed = Shell::new().ok("conform --exhaustive --list").out;
    for id in include_str!("../data/case_ids.txt").lines() {
        assert!(listed.lines().any(|line| line == id), "{id} is gone");
    }
}

#[test]
fn bench_checks_what_it_times() {
    let shell = Shell::new();
    shell.ok("bench --device cpu --device gpu --filter closest-quat/mat2 --json b.json");
    let report: Value = serde_json::from_slice(&shell.read("b.json")).unwrap();
    let [cpu, gpu] = [0, 1].map(|device| &report["devices"][device]["kernels"][0]);
    assert!(report["passed"] == true && cpu["item_bytes"] == 32 && cpu["round_trip"].is_null());
    assert!(gpu["resident"]["share_of_copy"].is_f64() && gpu["round_trip"]["gb_per_s"].is_f64());
}
