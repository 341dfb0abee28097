//! A case as files, so that a driver's author can run it with nothing of ours.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Run, json};
use crate::case::Case;
use crate::conformance::{Outcome, Report, Suite};
use crate::rounds::Rounds;
use crate::trial::Trial;
use sigmapack_batch::{Device, Kind};
use sigmapack_cpu::Route;
use sigmapack_gpu::Scalar;
use sigmapack_gpu::kernel::placement::Placement;
use sigmapack_gpu::shader::entry::{FRAGMENT_WGSL, Transfer};
use sigmapack_gpu::shader::interface::{Interface, Resource};
use sigmapack_gpu::shader::launch::Launch;
use sigmapack_gpu::shader::launch::WORKGROUP;
use sigmapack_gpu::shader::texels::Texels;

/// Each one's contents, by its path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// WebGPU's default.
const GRID_LIMIT: u32 = 65_535;

const DRAW: &str =
    "three vertices of sp_vertex and sp_main, with the written texture as the target";

/// Runs the case of `outcome` again on `device`, and gives its files. For a failure, `worst/` has
/// the same for the worst item alone. A case that got no answer is not run, and has no outputs.
///
/// # Errors
/// If the device fails now.
pub fn files(
    suite: &Suite,
    device: Option<&Device>,
    (run, report, outcome): (&Run, &Report, &Outcome),
) -> Result<Files> {
    let case = suite
        .cases
        .iter()
        .find(|case| case.id == outcome.id)
        .context("it is no case of this suite")?;
    let mut about = json::case(run, report, outcome);
    about["device"] = json::identity(&report.device);
    let dump = Dump {
        device: device.filter(|_| outcome.verdict.is_ok()),
        is_software: report.device.kind == Kind::Software,
        about,
    };
    let (inputs, worst) = dump.worst_round(case, outcome)?;
    let mut files = dump.files(&case.on(inputs.clone()))?;
    if let Some(index) = worst {
        let ports = inputs.iter().zip(case.kernel.signature().inputs());
        let item = ports.map(|(all, port)| all[index * port.bytes()..][..port.bytes()].to_vec());
        files.extend(
            dump.files(&case.on(item.collect()))?
                .into_iter()
                .map(|(name, bytes)| (format!("worst/{name}"), bytes)),
        );
    }
    Ok(files)
}

struct Dump<'a> {
    device: Option<&'a Device>,
    is_software: bool,
    about: Value,
}

impl Dump<'_> {
    fn execute(device: &Device, case: &Case, trial: &mut Trial) -> Result<()> {
        Ok(pollster::block_on(device.execute(&mut trial.job().by(case.route), true))?)
    }

    /// The inputs that had the outcome's failure, and its place among them; or else the first.
    fn worst_round(&self, case: &Case, outcome: &Outcome) -> Result<(Vec<Vec<u8>>, Option<usize>)> {
        let (mut found, wanted) = (
            (case.inputs(0), None),
            outcome.verdict.as_ref().ok().and_then(|verdict| verdict.failure.as_ref()),
        );
        let (Some(device), Some(wanted)) = (self.device, wanted) else { return Ok(found) };
        for batch in 0..case.batches {
            let mut rounds = Rounds::new(case, batch);
            while let Some(mut trial) = rounds.next_trial() {
                Self::execute(device, case, &mut trial)?;
                if let Some(failure) = trial.verdict(case)?.failure {
                    let searched = case
                        .search
                        .map(|_| trial.arrays[..case.kernel.signature().inputs().len()].to_vec());
                    found = (
                        searched.unwrap_or_else(|| case.inputs(batch)),
                        Some(failure.index as usize),
                    );
                    if failure.input == wanted.input {
                        return Ok(found);
                    }
                }
                rounds.judge(trial)?;
            }
        }
        Ok(found)
    }

    /// For a case of one batch.
    fn files(&self, case: &Case) -> Result<Files> {
        let (kernel, inputs) = (&case.kernel, case.inputs(0));
        let count = inputs[0].len() / kernel.placements[0].port.bytes();
        let (interface, mut files) = (interface(case), Files::new());
        let mut bindings = self.bindings(case, &interface, count as u32, &mut files)?;

        let mut about = self.about.clone();
        about["signature"] = kernel.signature().to_string().into();
        about["count"] = count.into();
        if case.route == Route::Fragment {
            about["draw"] = DRAW.into();
            bindings[1]["binding"] = Value::Null;
            let source = kernel.program().source + FRAGMENT_WGSL;
            files.insert("shader.wgsl".into(), source.into());
        } else if !kernel.is_for_the_cpu_alone() {
            let (source, launch) = self.dispatch(case, &interface, count as u32);
            about["workgroups"] = json!([launch.grid()[0], launch.grid()[1], 1]);
            bindings.insert(0, json!({"binding": 0, "is_uniform": true, "input": "launch.bin"}));
            files.insert("launch.bin".into(), bytemuck::bytes_of(&launch.words()).into());
            files.insert("shader.wgsl".into(), source.into());
        }
        about["bindings"] = bindings.into();
        files.insert("case.json".into(), format!("{about:#}\n").into());
        Ok(files)
    }

    /// The arrays before the run, after it on the CPU, and after it on any device.
    fn states(&self, case: &Case) -> Result<Vec<(&'static str, Trial)>> {
        let [before, mut expected, mut returned] = [(); 3].map(|()| Trial::of(case, 0));
        if case.route == Route::Fragment {
            let texels = before.arrays[0].chunks(4);
            let wanted = texels.flat_map(|texel| case.judge.expected(&[texel]));
            expected.arrays[1] = wanted.flatten().collect();
        } else {
            expected.job().run()?;
        }
        let mut states = vec![("input", before), ("expected", expected)];
        if let Some(device) = self.device {
            Self::execute(device, case, &mut returned)?;
            states.push(("output", returned));
        }
        Ok(states)
    }

    /// Describes each resource, and adds its states to `files`.
    fn bindings(
        &self,
        case: &Case,
        interface: &Interface,
        count: u32,
        files: &mut Files,
    ) -> Result<Vec<Value>> {
        let (states, mut bindings) = (self.states(case)?, Vec::new());
        let first_binding = usize::from(case.route != Route::Fragment);
        for (index, resource) in interface.resources.iter().enumerate() {
            let slots = Vec::from_iter(
                interface.slots.iter().enumerate().filter(|(_, slot)| slot.resource == index),
            );
            let (array, is_written) = (slots[0].0, slots.iter().any(|(_, slot)| slot.is_output));
            let name = if case.is_shared { "records" } else { slots[0].1.placement.port.name() };
            let mut binding = json!({"binding": index + first_binding, "is_written": is_written});
            for (state, trial) in if is_written { &states[..] } else { &states[..1] } {
                let mut bytes = trial.arrays[array].clone();
                bytes.resize(bytes.len().next_multiple_of(4), 0);
                binding[state] = format!("{name}.{state}.bin").into();
                files.insert(format!("{name}.{state}.bin"), bytes);
            }
            binding["ports"] = slots.iter().map(|(_, slot)| port(&slot.placement)).collect();
            if let Resource::Texture(texels) = *resource {
                let (width, margin) = case.route.fold().unwrap_or_default();
                binding["texture"] = json!({
                    "format": texels.format(),
                    "size": [width + margin, count.div_ceil(width) + margin],
                    "origin": [margin, margin],
                    "row": width,
                });
            }
            bindings.push(binding);
        }
        Ok(bindings)
    }

    /// The compute shader in the form that the device got, and its uniform.
    fn dispatch(&self, case: &Case, interface: &Interface, count: u32) -> (String, Launch) {
        let program = case.kernel.program();
        let (width, margin) = case.route.fold().unwrap_or_default();
        let launch = Launch {
            count,
            origin: [margin; 2],
            width,
            parameters: program.parameter_words(),
            group_items: (WORKGROUP * interface.items_per_invocation()) as u32,
            grid_limit: GRID_LIMIT,
            count_word: 0,
            ..Launch::default()
        };
        let is_coalesced = match case.route {
            Route::Forced { coalesced } => coalesced,
            _ => !self.is_software,
        };
        let transfer = if is_coalesced { Transfer::Coalesced } else { Transfer::Uncoalesced };
        (interface.shader(&program, transfer), launch)
    }
}

/// Where a port's numbers lie in its resource.
fn port(placement: &Placement) -> Value {
    let numbers = (0..placement.port.bytes()).step_by(placement.port.scalar().bytes());
    let offsets = Vec::from_iter(numbers.map(|at| placement.offset + placement.place(at)));
    json!({"name": placement.port.name(), "stride": placement.stride, "offsets": offsets})
}

/// A resource for each of a trial's arrays.
fn interface(case: &Case) -> Interface {
    let mut interface = Interface::apart(&case.kernel);
    if case.is_shared {
        interface.resources = vec![Resource::Buffer];
        interface.slots.iter_mut().for_each(|slot| slot.resource = 0);
    } else if case.route.fold().is_some() {
        let uint = matches!(case.route, Route::Texture { uint: true, .. });
        for slot in interface.slots.iter().filter(|slot| slot.placement.port.scalar() == Scalar::U8)
        {
            interface.resources[slot.resource] =
                Resource::Texture(Texels::rgba8(uint, slot.is_output));
        }
    }
    interface
}
