//! Judges a caller's whole compute shader by a Rust closure.

use std::collections::BTreeMap;

use bytemuck::{NoUninit, Pod, cast_slice, pod_collect_to_vec};
use naga::back::pipeline_constants::process_overrides;
use naga::valid::{GlobalUse, ModuleInfo};
use naga::{Module, ResourceBinding, ShaderStage};
use sigmapack_batch::executor::{Bound, Shader};
use sigmapack_batch::{Adapter, Device};
use sigmapack_cpu::Element;
use sigmapack_gpu::{Error, ErrorKind, Result};

use super::binding::{FILLS, Given, Place, Role, Used};
use super::harness::check_runs_shaders;
use super::report::{Outcome, Report};
use super::strays::Watched;
use super::tolerance::Tolerances;
use super::types::{validate, validate_module};

/// A compute entry point, with what to bind to it and its workgroups.
///
/// Data lies as WGSL has it, padding included. A texture is 2D, and its format is named as in WGSL: one of
/// `rgba8unorm`, `rgba8uint`, or `r32`, `rg32` or `rgba32` with `float`, `uint` or `sint`.
pub struct EntryPoint<'a> {
    wgsl: &'a str,
    name: &'a str,
    workgroups: [u32; 3],
    given: BTreeMap<Place, Given>,
    constants: BTreeMap<&'a str, f64>,
}

/// The contents of every binding, for a closure to change as the shader should.
pub struct Bindings(BTreeMap<Place, Vec<u8>>);

impl Bindings {
    /// A copy of what is there. An output starts as zeros, and a place with no binding is empty.
    pub fn get<T: Pod>(&self, place: Place) -> Vec<T> {
        self.0.get(&place).map_or_else(Vec::new, |bytes| pod_collect_to_vec(bytes))
    }

    /// Says what should be there after the dispatch.
    pub fn set<T: NoUninit>(&mut self, place: Place, items: &[T]) {
        self.0.insert(place, cast_slice(items).into());
    }
}

impl<'a> EntryPoint<'a> {
    /// The entry point `name` of `wgsl`, to be dispatched with so many `workgroups`.
    pub fn new(wgsl: &'a str, name: &'a str, workgroups: [u32; 3]) -> Self {
        Self { wgsl, name, workgroups, given: BTreeMap::new(), constants: BTreeMap::new() }
    }

    /// A uniform or storage buffer that starts with these `items`, at a group and a binding.
    #[must_use]
    pub fn buffer<T: NoUninit>(self, place: Place, items: &[T]) -> Self {
        self.with::<T>(place, Bound::Buffer, cast_slice(items).into(), Role::Data)
    }

    /// A storage buffer of `count` items, every field of which the shader must write.
    #[must_use]
    pub fn output<T: Pod>(self, place: Place, count: usize) -> Self {
        self.with::<T>(place, Bound::Buffer, vec![0; count * size_of::<T>()], Role::Output)
    }

    /// A storage buffer that the shader adds to, such as a histogram. It starts with these `items`, and
    /// any of them may stay as it is.
    #[must_use]
    pub fn output_from<T: NoUninit>(self, place: Place, items: &[T]) -> Self {
        self.with::<T>(place, Bound::Buffer, cast_slice(items).into(), Role::Accumulator)
    }

    /// Sets the `override` constant that has this name, or this `@id`. A `bool` is 0 or 1.
    #[must_use]
    pub fn constant(mut self, name: &'a str, value: impl Into<f64>) -> Self {
        self.constants.insert(name, value.into());
        self
    }

    /// A texture of `[width, height]` that starts with these `texels`, row by row.
    #[must_use]
    pub fn texture<T: NoUninit>(
        self,
        place: Place,
        format: &'static str,
        size: [u32; 2],
        texels: &[T],
    ) -> Self {
        self.with::<T>(
            place,
            Bound::Texture { format, size, is_storage: false },
            cast_slice(texels).into(),
            Role::Data,
        )
    }

    /// A storage texture, every texel of which the shader must write. `T` is one texel.
    #[must_use]
    pub fn output_texture<T: Pod>(
        self,
        place: Place,
        format: &'static str,
        size: [u32; 2],
    ) -> Self {
        let bytes = vec![0; size[0] as usize * size[1] as usize * size_of::<T>()];
        self.with::<T>(
            place,
            Bound::Texture { format, size, is_storage: true },
            bytes,
            Role::Output,
        )
    }

    /// A sampler that clamps to the edges, and blends if it `is_linear`.
    #[must_use]
    pub fn sampler(self, place: Place, is_linear: bool) -> Self {
        self.with::<u8>(place, Bound::Sampler { is_linear }, Vec::new(), Role::Data)
    }

    fn with<T>(mut self, place: Place, bound: Bound, bytes: Vec<u8>, role: Role) -> Self {
        self.given.insert(place, Given { bound, bytes, element: Element::of::<T>(), role });
        self
    }

    /// Runs it on every adapter, and compares all that it can write with what `reference` leaves. Each
    /// report has a case for each such binding, and a failed one for each index that goes out of bounds.
    ///
    /// # Errors
    /// If there is no adapter, the WGSL is invalid, or the bindings do not fit it.
    pub fn check(
        &self,
        reference: impl FnOnce(&mut Bindings),
        tolerance: impl Into<Tolerances>,
    ) -> Result<Vec<Report>> {
        let devices =
            Adapter::find("gpu")?.iter().map(Adapter::open).collect::<Result<Vec<_>>>()?;
        self.check_on(&devices, reference, tolerance)
    }

    /// The same on these `devices`.
    ///
    /// # Errors
    /// As [`check`](Self::check), and if one is the CPU.
    pub fn check_on(
        &self,
        devices: &[Device],
        reference: impl FnOnce(&mut Bindings),
        tolerance: impl Into<Tolerances>,
    ) -> Result<Vec<Report>> {
        let (module, info) = validate(self.wgsl)?;
        let keys = self.constant_keys(&module)?;
        let constants = &Vec::from_iter(keys.iter().map(|(key, value)| (key.as_str(), *value)));
        let (module, info) = self.alone(&module, &info, keys.clone())?;
        let (used, tolerances) = (self.used(&module, &info)?, tolerance.into());
        let group = used[0].place.0;
        let binding = (0..).find(|&at| used.iter().all(|it| it.place != (group, at))).unwrap_or(0);
        let watched = Watched::new(module, &info, ResourceBinding { group, binding }, self.wgsl)?;
        let written = || used.iter().enumerate().filter(|(_, it)| it.is_written);
        tolerances.check(written().flat_map(|(_, it)| &it.fields))?;
        let mut right = Bindings(
            self.given.iter().map(|(&place, given)| (place, given.bytes.clone())).collect(),
        );
        reference(&mut right);
        if let Some((place, _)) = right.0.iter().find(|(place, bytes)| {
            self.given.get(place).is_none_or(|it| it.bytes.len() != bytes.len())
        }) {
            return Err(ErrorKind::Length.because(format!(
                "the closure set {place:?} to another length than it was given"
            )));
        }
        let report = |device: &Device| {
            check_runs_shaders(device)?;
            let shader = |fill| {
                let contents = |given: &Given| match given.role {
                    Role::Output => vec![fill; given.bytes.len()],
                    _ => given.bytes.clone(),
                };
                let bindings =
                    used.iter().map(|it| (it.place, it.bound, contents(it.given))).collect();
                Shader {
                    wgsl: self.wgsl,
                    entry_point: self.name,
                    workgroups: self.workgroups,
                    constants,
                    bindings,
                }
            };
            let run = |shader| {
                device.executor.as_ref().map_or(Ok(Vec::new()), |gpu| gpu.run_shader(&shader))
            };
            let runs = FILLS.map(|fill| run(shader(fill)));
            let named =
                |name: &str, verdict| Outcome::new(format!("{}/{name}", self.name), verdict);
            let outcome = |(at, it): (usize, &Used<'_>)| {
                let verdict = match &runs {
                    [Ok(first), Ok(second)] => {
                        Ok(it.judge([&first[at], &second[at]], &right.0[&it.place], &tolerances))
                    }
                    [Err(error), _] | [_, Err(error)] => Err(error.clone()),
                };
                named(&it.name, verdict)
            };
            let mut outcomes = Vec::from_iter(written().map(outcome));
            if let (Some(watched), Ok(_)) = (&watched, &runs[0]) {
                let mut copy = Shader {
                    wgsl: &watched.wgsl,
                    entry_point: Watched::ENTRY,
                    constants: &[],
                    ..shader(0)
                };
                copy.bindings.retain(|(place, ..)| watched.places.contains(place));
                copy.bindings.push(((group, binding), Bound::Buffer, watched.record()));
                match run(copy) {
                    Ok(all) => {
                        let strays = watched.verdicts(&all[all.len() - 1], self.wgsl).into_iter();
                        outcomes.extend(strays.map(|(name, verdict)| named(&name, Ok(verdict))));
                    }
                    Err(error) => outcomes.push(named("bounds", Err(error))),
                }
            }
            Ok(Report::new(device.info(), outcomes))
        };
        devices.iter().map(report).collect()
    }

    fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        ErrorKind::Argument.because(format!("`{}` {cause}", self.name))
    }

    /// A constant that has an id is known to WebGPU by that alone.
    fn constant_keys(&self, module: &Module) -> Result<Vec<(String, f64)>> {
        let key = |(&name, &value): (&&str, &f64)| {
            let all = module
                .overrides
                .iter()
                .map(|(_, it)| (it.name.as_deref(), it.id.map(|id| id.to_string())));
            let (_, id) = { all }
                .find(|(own, id)| *own == Some(name) || id.as_deref() == Some(name))
                .ok_or_else(|| self.refusal(format!("has no override constant `{name}`")))?;
            Ok((id.unwrap_or_else(|| name.into()), value))
        };
        self.constants.iter().map(key).collect()
    }

    /// The entry point with its constants set, and only what it uses.
    fn alone(
        &self,
        module: &Module,
        info: &ModuleInfo,
        constants: Vec<(String, f64)>,
    ) -> Result<(Module, ModuleInfo)> {
        let is_it =
            |it: &naga::EntryPoint| it.name == self.name && it.stage == ShaderStage::Compute;
        if !module.entry_points.iter().any(is_it) {
            return Err(self.refusal("is no compute entry point of the shader"));
        }
        let (entry, constants) =
            (Some((ShaderStage::Compute, self.name)), constants.into_iter().collect());
        let (module, _) = process_overrides(module, info, entry, &constants).map_err(|error| {
            self.refusal(format!(
                "cannot have its override constants, which `constant` sets: {error}"
            ))
        })?;
        let mut module = module.into_owned();
        module.entry_points.retain(is_it);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        validate_module(&module, self.wgsl).map(|info| (module, info))
    }

    /// The bindings that the entry point uses, once they are found to fit.
    fn used(&self, module: &Module, info: &ModuleInfo) -> Result<Vec<Used<'_>>> {
        let (uses, refusal) = (info.get_entry_point(0), |cause: String| self.refusal(cause));
        let mut used = Vec::new();
        for (handle, variable) in
            module.global_variables.iter().filter(|&(handle, _)| !uses[handle].is_empty())
        {
            let Some(binding) = variable.binding else { continue };
            let (place, name) =
                ((binding.group, binding.binding), variable.name.clone().unwrap_or_default());
            let given = self
                .given
                .get(&place)
                .ok_or_else(|| refusal(format!("needs `{name}` at {place:?}")))?;
            let is_written = uses[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC);
            let is_written = is_written || given.role != Role::Data;
            let is_read = uses[handle].intersects(GlobalUse::READ | GlobalUse::ATOMIC);
            used.push(Used {
                place,
                is_written,
                is_read,
                ..Used::new(module, variable, name, given)?
            });
        }
        if let Some((place, _)) = self.given.iter().find(|&(place, it)| {
            it.role != Role::Data && used.iter().all(|own| own.place != *place)
        }) {
            return Err(refusal(format!("never writes the output at {place:?}")));
        }
        if !used.iter().any(|it| it.is_written) {
            return Err(refusal("writes nothing, so nothing could fail".into()));
        }
        Ok(used)
    }
}
