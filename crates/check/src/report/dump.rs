//! A case as files, so that a driver's author can run it with nothing of ours.
//!
//! | file | holds |
//! |---|---|
//! | `replay.html` | A page that runs the case on WebGPU. Of over half a million items, it has the first 65,536. |
//! | `shader.wgsl` | The functions that the case reaches, with the entry point `sp_main`. A fit has a shader for each pass. |
//! | `shader.spv`, `.glsl`, `.hlsl`, `.metal` | The back end's form. The SPIR-V and GLSL have wgpu's own options, and on Mesa are the bytes that the driver gets. The HLSL and MSL have simpler bindings than wgpu's. |
//! | `case.json` | The result, the `passes` to dispatch, and each binding: its files, where each port's numbers lie, and any texture's format and region. |
//! | `launch.bin`, `*.input.bin` | Each binding's bytes before the run. |
//! | `*.output.bin`, `*.expected.bin` | The written ones after it, on the device and on the CPU. |
//! | `*.leeway.bin` | For a kernel that rounds, how far the page lets each `f32` lie from the CPU's. It follows from how the results move when the inputs do, so the bounds in `case.json` are tighter. |

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::leeway::leeway;
use super::{Run, json, native, replay};
use crate::case::Case;
use crate::conformance::{Outcome, Report, Suite};
use crate::rounds::Rounds;
use crate::trial::Trial;
use sigmapack_batch::{Device, Info, Kind};
use sigmapack_cpu::Route;
use sigmapack_gpu::Scalar;
use sigmapack_gpu::shader::entry::{FRAGMENT_WGSL, Transfer};
use sigmapack_gpu::shader::interface::{Interface, Resource, Slot};
use sigmapack_gpu::shader::launch::Launch;
use sigmapack_gpu::shader::reach::reached;
use sigmapack_gpu::shader::texels::Texels;

/// Each one's contents, by its path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// WebGPU's default.
const GRID_LIMIT: u32 = 65_535;

/// A replay's page holds all of its data, so it takes only the first so many items.
const MOST_IN_A_PAGE: usize = 1 << 19;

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
    let dump =
        Dump { device: device.filter(|_| outcome.verdict.is_ok()), info: &report.device, about };
    let (inputs, worst) = dump.worst_round(case, outcome)?;
    let count = inputs[0].len() / case.kernel.placements[0].port.bytes();
    let mut files = dump.files(&part(case, &inputs, 0..count))?;
    if !case.kernel.is_for_the_cpu_alone() {
        let fewer = (count > MOST_IN_A_PAGE)
            .then(|| dump.files(&part(case, &inputs, 0..MOST_IN_A_PAGE / 8)));
        let page = replay::page(&case.id, fewer.transpose()?.as_ref().unwrap_or(&files));
        files.insert("replay.html".into(), page.into());
    }
    if let Some(index) = worst {
        let mut alone = dump.files(&part(case, &inputs, index..index + 1))?;
        let page = files.contains_key("replay.html").then(|| replay::page(&case.id, &alone).into());
        alone.extend(page.map(|page| ("replay.html".into(), page)));
        files.extend(alone.into_iter().map(|(name, bytes)| (format!("worst/{name}"), bytes)));
    }
    Ok(files)
}

/// The case on some `items` of these inputs. Lists stay whole, and each item keeps its noise.
fn part(case: &Case, inputs: &[Vec<u8>], items: Range<usize>) -> Case {
    let own = inputs.iter().zip(case.kernel.signature().inputs()).map(|(all, port)| {
        match port.is_list() {
            true => all.clone(),
            false => all[items.start * port.bytes()..items.end * port.bytes()].into(),
        }
    });
    let mut part = case.on(own.collect());
    part.kernel = part.kernel.after(items.start as u64);
    part
}

struct Dump<'a> {
    device: Option<&'a Device>,
    info: &'a Info,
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
            self.add_shader(
                "shader",
                reached(&(kernel.program().source + FRAGMENT_WGSL), &[]),
                &mut files,
            )?;
            about["passes"] = json!([{"shader": "shader.wgsl", "bindings": [0]}]);
        } else if !kernel.is_for_the_cpu_alone() {
            bindings.insert(0, json!({"binding": 0, "is_uniform": true, "input": "launch.bin"}));
            about["passes"] =
                self.passes(case, &interface, count as u32, &mut bindings, &mut files)?.into();
            if kernel.program().passes.is_empty() {
                about["workgroups"] = about["passes"][0]["workgroups"].clone();
            }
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
        let leeway =
            if case.kernel.is_for_the_cpu_alone() { None } else { leeway(case, &states[1].1)? };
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
            if let Some(leeway) = leeway.as_ref().filter(|_| is_written) {
                binding["leeway"] = format!("{name}.leeway.bin").into();
                files.insert(
                    format!("{name}.leeway.bin"),
                    bytemuck::cast_slice(&leeway[array]).into(),
                );
            }
            binding["ports"] = slots.iter().map(|(_, slot)| port(slot)).collect();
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

    /// Describes each dispatch, and adds its shader in the form that the device got.
    fn passes(
        &self,
        case: &Case,
        interface: &Interface,
        count: u32,
        bindings: &mut Vec<Value>,
        files: &mut Files,
    ) -> Result<Vec<Value>> {
        let (program, (width, margin)) =
            (case.kernel.program(), case.route.fold().unwrap_or_default());
        let launch = Launch {
            count,
            origin: [margin; 2],
            width,
            grid_limit: GRID_LIMIT,
            ..Launch::default()
        };
        let launch = launch.of(&program, interface);
        files.insert("launch.bin".into(), launch.contents(&program));
        if program.passes.is_empty() {
            let is_coalesced = match case.route {
                Route::Forced { coalesced } => coalesced,
                _ => self.info.kind != Kind::Software,
            };
            let transfer = if is_coalesced { Transfer::Coalesced } else { Transfer::Uncoalesced };
            self.add_shader("shader", interface.shader(&program, transfer), files)?;
            let ([columns, rows], all) = (launch.grid(), Vec::from_iter(0..bindings.len()));
            return Ok(vec![
                json!({"shader": "shader.wgsl", "workgroups": [columns, rows, 1], "bindings": all}),
            ]);
        }
        let (waves, scratch, mut passes) = (launch.waves(), bindings.len(), Vec::new());
        bindings.push(json!({"binding": scratch, "scratch_bytes": waves.scratch_bytes()}));
        for pass in &program.passes {
            let (own, used) = interface.of_pass(pass);
            let name = pass.name.replace(' ', "-");
            self.add_shader(&name, own.pass_shader(pass), files)?;
            let used = Vec::from_iter(
                [0].into_iter().chain(used.iter().map(|at| at + 1)).chain([scratch]),
            );
            let (shader, workgroups) =
                (format!("{name}.wgsl"), [waves.workgroups(pass.lanes), 1, 1]);
            passes.push(json!({"shader": shader, "workgroups": workgroups, "bindings": used}));
        }
        Ok(waves.order(count).map(|at| passes[at].clone()).collect())
    }

    fn add_shader(&self, name: &str, wgsl: String, files: &mut Files) -> Result<()> {
        let translations = native::translations(&wgsl, self.info)?.into_iter();
        let all = translations.chain([("wgsl".into(), wgsl.into())]);
        files.extend(all.map(|(extension, contents)| (format!("{name}.{extension}"), contents)));
        Ok(())
    }
}

/// Where a port's numbers lie in its resource.
fn port(Slot { placement, is_output, .. }: &Slot) -> Value {
    let (port, scalar) = (placement.port, placement.port.scalar());
    let offsets =
        (0..port.bytes()).step_by(scalar.bytes()).map(|at| placement.offset + placement.place(at));
    json!({
        "name": port.name(),
        "type": scalar.name(),
        "is_output": is_output,
        "is_list": port.is_list(),
        "stride": placement.stride,
        "offsets": Vec::from_iter(offsets),
    })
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
