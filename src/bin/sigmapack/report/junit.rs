//! JUnit XML: a test suite for each device.

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use sigmapack::conformance::Report;

use super::{explain, printable};

pub fn render(reports: &[Report]) -> Result<String> {
    let mut document = quick_junit::Report::new("sigmapack conformance");
    for report in reports {
        let device = printable(&report.device);
        let mut suite = TestSuite::new(&device);
        suite.add_properties(report.profile.iter().map(|found| (found.id, found.value.as_str())));
        for outcome in &report.outcomes {
            let mut status = match &outcome.verdict {
                Ok(verdict) if verdict.passed() => TestCaseStatus::success(),
                Ok(_) => TestCaseStatus::non_success(NonSuccessKind::Failure),
                Err(_) => TestCaseStatus::non_success(NonSuccessKind::Error),
            };
            let explanation = explain(&report.device, outcome);
            status.set_message(explanation.lines().next().unwrap_or_default());
            status.set_description(explanation);
            let mut case = TestCase::new(&outcome.id, status);
            case.set_classname(&device);
            suite.add_test_case(case);
        }
        document.add_test_suite(suite);
    }
    Ok(document.to_string()?)
}
