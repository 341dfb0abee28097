use serde_json::Value;

use crate::shell::Shell;

/// Whether `new` has every key of `old`, with a value of the same type.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => old.is_empty() || extends(&new[0], &old[0]),
        _ => std::mem::discriminant(new) == std::mem::discriminant(old),
    }
}

#[test]
fn reports_are_written_and_the_json_extends_version_1() {
    let shell = Shell::new();
    let ran = shell.ok("conform --device gpu --filter svd/mat3/direct/rank1 --json r.json --junit r.xml --html r.html");
    assert!(ran.out.contains("1 of 1 case passes") && ran.out.contains("fma-fused"), "{}", ran.out);
    let new: Value = serde_json::from_slice(&shell.read("r.json")).unwrap();
    let old: Value =
        serde_json::from_str(include_str!("../data/conformance_version1.json")).unwrap();
    assert!(extends(&new, &old), "{new:#}");
    let released = include_str!("../data/stored_0.2.0/conformance.json");
    assert!(extends(&new, &serde_json::from_str(released).unwrap()), "{new:#}");
    shell.write("released.json", released);
    shell.ok("conform --device gpu --filter svd/mat3/direct/rank1 --compare released.json");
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
    // The copy that it is timed beside must have its padding too.
    assert!(shell.ok("bench --device cpu --filter svd/mat3a").out.contains("right"));
}

#[test]
fn patterns_choose_and_skip_cases() {
    let shell = Shell::new();
    let list = |flags: &str| shell.ok(&format!("conform --list {flags}")).out.replace('\n', " ");
    assert_eq!(
        list("--filter svd/*2/direct/rank* --filter eigh/mat3/hard --skip dmat --skip *0"),
        "svd/mat2/direct/rank2 svd/mat2/direct/rank1 eigh/mat3/hard "
    );
    assert_eq!(
        list("--filter polar/mat3/planar* --skip polar/mat3/planar"),
        "polar/mat3/planar-in-place "
    );
    shell.fails(2, "conform --filter rank1 --filter mat3/*").says("no case matches `mat3/*`");
    shell.fails(2, "conform --filter rank1 --skip *").says("leaves no case");
}

#[test]
fn a_nightly_run_has_seeds_known_failures_and_yesterdays_report() {
    let shell = Shell::new();
    let conform =
        |flags: &str| format!("conform --device gpu --filter svd/mat3/direct/rank1 {flags}");
    let report = |flags: &str| -> Value {
        shell.ok(&conform(&format!("--json r.json {flags}")));
        serde_json::from_slice(&shell.read("r.json")).unwrap()
    };
    let [usual, fresh, again] = ["", "--seed 5", "--seed 5 --compare r.json"].map(report);
    let measures = |report: &Value| report["devices"][0]["cases"][0]["measures"].clone();
    assert!(measures(&usual) != measures(&fresh) && measures(&fresh) == measures(&again));
    assert!(
        fresh["seed"] == 5
            && fresh["wgpu"] == "31"
            && fresh["date"].as_str().unwrap().ends_with('Z')
    );
    assert_eq!(again["devices"][0]["changes"][0], "nothing changed");

    shell.write(
        "released.json",
        include_str!("../data/conformance_version1.json")
            .replace(r#"survives": "yes"#, r#"survives": "no"#),
    );
    assert!(
        shell
            .ok(&conform("--compare released.json"))
            .out
            .contains("unorm8-survives is yes, and was no")
    );
    shell.write("known.txt", "\u{feff}rank1 @ another card\r\n");
    shell.ok(&conform("--expect known.txt"));
    shell.fails(2, &conform("--compare known.txt")).says("known.txt: it is no JSON");
    shell.write("known.txt", "*/rank1");
    assert!(
        shell
            .fails(1, &conform("--expect known.txt"))
            .out
            .contains("unexpected pass: svd/mat3/direct/rank1")
    );
}

#[test]
fn a_device_that_vanished_fails_the_comparison() {
    let (shell, conform) = (Shell::new(), "conform --filter svd/mat2/direct/rank1");
    shell.ok(&format!("{conform} --device gpu --json old.json"));
    let mut report: Value = serde_json::from_slice(&shell.read("old.json")).unwrap();
    let device = &mut report["devices"][0];
    (device["name"], device["kind"], device["driver"]) =
        ("Card X".into(), "discrete-gpu".into(), "x".into());
    shell.write("old.json", report.to_string());
    for flags in ["", "--device gpu", "--json old.json"] {
        let ran = shell.fails(1, &format!("{conform} --compare old.json {flags}"));
        assert!((ran.out + &ran.err).contains("Card X"), "{flags}");
    }
    assert!(String::from_utf8_lossy(&shell.read("old.json")).contains("Card X"));
}

#[test]
fn reports_spare_the_inputs_and_each_other() {
    let (shell, conform) = (Shell::new(), "conform --device cpu --filter svd/mat2/direct/rank1");
    shell.write("known.txt", "# none\n");
    let ran = shell.ok(&format!("{conform} --json -"));
    assert!(serde_json::from_str::<Value>(&ran.out).is_ok() && ran.err.contains("pass"));
    shell.write("old.json", ran.out);
    for flags in [
        "--expect known.txt --json known.txt",
        "--compare old.json --html ./old.json",
        "--json r --junit ./r",
    ] {
        shell.fails(2, &format!("{conform} {flags}"));
    }
    assert_eq!(shell.read("known.txt"), b"# none\n");
    let ran = shell.ok("conform --device cpu --filter svd/mat2/direct/rank2 --compare old.json");
    assert!(!ran.out.contains("nothing changed"), "{}", ran.out);
    let ran = crate::shell::Ran::of(
        &mut shell.command(&format!("{conform} --filter pack/f16/nearest/uint-texture")),
    );
    ran.says("uint-texture");
}

#[test]
fn the_gate_passes_and_the_first_night_has_nothing_to_compare_with() {
    let shell = Shell::new();
    let night = "conform --quick --device cpu --device gpu --filter eigvalsh --json r.json --junit r.xml --compare r.json";
    shell.ok(night).says("r.json is not there yet");
    assert!(shell.ok(night).never_says("not there").out.contains("nothing changed"));
    shell.fails(2, "conform --quick --compare absent.json --json r.json").says("absent.json");
    shell.fails(2, "conform --quick --filter all-integers").says("no case of --quick");

    let report: Value = serde_json::from_slice(&shell.read("r.json")).unwrap();
    let gpu = &report["devices"][1];
    assert!(
        report["partial"] == true && gpu["cases"][0]["seconds"].as_f64().unwrap() > 0.0,
        "{gpu}"
    );
    assert!(gpu["vendor_id"].as_u64().unwrap() > 0 && gpu["device_id"].is_u64());
    assert!(gpu["backend"] != "vulkan" || gpu["api_version"].as_str().unwrap().starts_with("1."));
    let locked = format!("name = \"wgpu\"\nversion = {}\n", gpu["wgpu_version"]);
    assert!(include_str!("../../Cargo.lock").contains(&locked) && locked.contains("\"31."));
    let xml = String::from_utf8(shell.read("r.xml")).unwrap();
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let cases = xml.descendants().filter(|node| node.has_tag_name("testcase"));
    assert!(
        cases.map(|case| case.attribute("time").unwrap().parse::<f64>().unwrap()).sum::<f64>()
            > 0.0
    );
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_whole_reports_that_are_stopped_and_spares_the_earlier_one() {
    use std::io::Read;
    use std::process::Stdio;

    let shell = Shell::new();
    shell.ok("conform --device cpu --filter det/mat2/gaussian --json old.json");
    let earlier = shell.read("old.json");
    for (flags, written) in
        [("--json r.json", "r.json"), ("--json old.json --compare old.json", "old.stopped.json")]
    {
        let mut long = shell.sh(&format!("exec env --default-signal $S conform --device cpu --exhaustive --junit r.xml --html r.html {flags}"));
        let mut child = long.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        // Twice, as `timeout` does.
        shell.script(&format!("sleep 1; kill {0}; kill {0}; true", child.id())).exited(0);
        assert_eq!(child.wait().unwrap().code(), Some(143));
        let report: Value = serde_json::from_slice(&shell.read(written)).unwrap();
        assert!(
            report["stopped"] == true && report["passed"] == false && report["accepted"] == false
        );
        assert!(
            report["devices"][0]["cases"]
                .as_array()
                .unwrap()
                .iter()
                .all(|case| case["passed"] == true)
        );
        let xml = String::from_utf8(shell.read("r.xml")).unwrap();
        assert_eq!(
            roxmltree::Document::parse(&xml).unwrap().root_element().attribute("errors"),
            Some("1")
        );
        assert!(String::from_utf8(shell.read("r.html")).unwrap().contains("stopped early"));
    }
    assert!(
        shell.read("old.json") == earlier
            && shell.listing().iter().all(|name| !name.starts_with('.'))
    );
}

#[test]
fn a_dump_has_what_the_case_reaches_and_what_the_driver_saw() {
    let shell = Shell::new();
    shell.ok(
        "conform --filter svd/mat3/direct/rank1 --filter fit-plane/vec2/few --dump d --json r.json",
    );
    let report: Value = serde_json::from_slice(&shell.read("r.json")).unwrap();
    for (number, device) in (1..).zip(report["devices"].as_array().unwrap()) {
        let svd =
            |name: &str| shell.read(&format!("d/device{number}/svd_mat3_direct_rank1/{name}"));
        assert!(svd("shader.wgsl").split(|&byte| byte == b'\n').count() < 500);
        match device["backend"].as_str().unwrap() {
            "vulkan" => assert!(svd("shader.spv").starts_with(&0x0723_0203u32.to_ne_bytes())),
            "gl" => assert!(svd("shader.glsl").starts_with(b"#version")),
            "dx12" => assert!(!svd("shader.hlsl").is_empty()),
            _ => assert!(!svd("shader.metal").is_empty()),
        }
        let fit = |name: &str| shell.read(&format!("d/device{number}/fit-plane_vec2_few/{name}"));
        let about: Value = serde_json::from_slice(&fit("case.json")).unwrap();
        let passes = about["passes"].as_array().unwrap();
        assert!(
            passes.len() > 1
                && passes.iter().all(|pass| !fit(pass["shader"].as_str().unwrap()).is_empty())
        );
    }
}
