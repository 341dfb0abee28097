//! Judges a caller's whole compute shader by a Rust closure.

use std::collections::BTreeMap;

use bytemuck::{NoUninit, Pod, cast_slice, pod_collect_to_vec};
use naga::valid::GlobalUse;
use naga::{GlobalVariable, ImageClass, Module, TypeInner};
use sigmapack_batch::executor::{Bound, Shader, TEXEL_FORMATS};
use sigmapack_batch::{Adapter, Device};
use sigmapack_cpu::Element;
use sigmapack_gpu::{ErrorKind, Result};

use super::harness::check_runs_shaders;
use super::report::{Outcome, Report};
use super::tolerance::Tolerances;
use super::types::{Field, check_layout, fields, validate};
use crate::verdict::{Failure, Measure, Verdict};

/// An output is filled with each in turn. What keeps both was never written.
const FILLS: [u8; 2] = [0x7f, 0x3c];

/// A group, and a binding in it.
type Place = (u32, u32);

/// A compute entry point, with what to bind to it and its workgroups.
///
/// Data lies as WGSL has it, padding included. A texture is 2D, and its format is named as in WGSL: one of
/// `rgba8unorm`, `rgba8uint`, or `r32`, `rg32` or `rgba32` with `float`, `uint` or `sint`.
pub struct EntryPoint<'a> {
    wgsl: &'a str,
    name: &'a str,
    workgroups: [u32; 3],
    given: BTreeMap<Place, Given>,
}

struct Given {
    bound: Bound,
    bytes: Vec<u8>,
    element: Element,
    is_output: bool,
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
        Self { wgsl, name, workgroups, given: BTreeMap::new() }
    }

    /// A uniform or storage buffer that starts with these `items`, at a group and a binding.
    #[must_use]
    pub fn buffer<T: NoUninit>(self, place: Place, items: &[T]) -> Self {
        self.with::<T>(place, Bound::Buffer, cast_slice(items).into(), false)
    }

    /// A storage buffer of `count` items, every field of which the shader must write.
    #[must_use]
    pub fn output<T: Pod>(self, place: Place, count: usize) -> Self {
        self.with::<T>(place, Bound::Buffer, vec![0; count * size_of::<T>()], true)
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
            false,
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
        self.with::<T>(place, Bound::Texture { format, size, is_storage: true }, bytes, true)
    }

    /// A sampler that clamps to the edges, and blends if it `is_linear`.
    #[must_use]
    pub fn sampler(self, place: Place, is_linear: bool) -> Self {
        self.with::<u8>(place, Bound::Sampler { is_linear }, Vec::new(), false)
    }

    fn with<T>(mut self, place: Place, bound: Bound, bytes: Vec<u8>, is_output: bool) -> Self {
        self.given.insert(place, Given { bound, bytes, element: Element::of::<T>(), is_output });
        self
    }

    /// Runs it on every adapter, and compares all that it can write with what `reference` leaves. Each
    /// report has a case for each such binding.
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
        let (used, tolerances) = (self.used()?, tolerance.into());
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
            let runs = FILLS.map(|fill| self.run(device, &used, fill));
            let outcome = |(at, it): (usize, &Used<'_>)| {
                let verdict = match &runs {
                    [Ok(first), Ok(second)] => {
                        Ok(it.judge([&first[at], &second[at]], &right.0[&it.place], &tolerances))
                    }
                    [Err(error), _] | [_, Err(error)] => Err(error.clone()),
                };
                Outcome { id: format!("{}/{}", self.name, it.name), seed: 0, verdict }
            };
            Ok(Report {
                device: device.info().clone(),
                outcomes: written().map(outcome).collect(),
                profile: Vec::new(),
            })
        };
        devices.iter().map(report).collect()
    }

    fn run(&self, device: &Device, used: &[Used<'_>], fill: u8) -> Result<Vec<Vec<u8>>> {
        let contents = |given: &Given| {
            if given.is_output { vec![fill; given.bytes.len()] } else { given.bytes.clone() }
        };
        let bindings = used.iter().map(|it| (it.place, it.bound, contents(it.given))).collect();
        let shader = Shader {
            wgsl: self.wgsl,
            entry_point: self.name,
            workgroups: self.workgroups,
            bindings,
        };
        device.executor.as_ref().map_or(Ok(Vec::new()), |gpu| gpu.run_shader(&shader))
    }

    /// The bindings that the entry point uses, once they are found to fit.
    fn used(&self) -> Result<Vec<Used<'_>>> {
        let (module, info) = validate(self.wgsl)?;
        let refusal =
            |cause: String| ErrorKind::Argument.because(format!("`{}` {cause}", self.name));
        let entry = module
            .entry_points
            .iter()
            .position(|it| it.name == self.name && it.stage == naga::ShaderStage::Compute);
        let uses = info.get_entry_point(
            entry.ok_or_else(|| refusal("is no compute entry point of the shader".into()))?,
        );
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
            let is_written =
                given.is_output || uses[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC);
            used.push(Used { place, is_written, ..Used::new(&module, variable, name, given)? });
        }
        if let Some((place, _)) = self
            .given
            .iter()
            .find(|&(place, it)| it.is_output && used.iter().all(|own| own.place != *place))
        {
            return Err(refusal(format!("never writes the output at {place:?}")));
        }
        if !used.iter().any(|it| it.is_written) {
            return Err(refusal("writes nothing, so nothing could fail".into()));
        }
        Ok(used)
    }
}

struct Used<'a> {
    place: Place,
    name: String,
    given: &'a Given,
    bound: Bound,
    is_written: bool,
    /// Of one item, and the bytes to the next.
    fields: Vec<Field>,
    stride: usize,
}

impl<'a> Used<'a> {
    fn new(
        module: &Module,
        variable: &GlobalVariable,
        name: String,
        given: &'a Given,
    ) -> Result<Self> {
        let (length, mut bound, inner) =
            (given.bytes.len(), given.bound, &module.types[variable.ty].inner);
        let refusal = |cause: &str| ErrorKind::Argument.because(format!("`{name}` {cause}"));
        let (fields, stride, fits) = match (inner, &mut bound) {
            (TypeInner::Sampler { .. }, Bound::Sampler { .. }) => (Vec::new(), 1, true),
            (TypeInner::Image { class, .. }, Bound::Texture { format, size, is_storage }) => {
                *is_storage = matches!(class, ImageClass::Storage { .. });
                let known = TEXEL_FORMATS.iter().find(|known| known.0 == *format);
                let &(_, scalar, channels) =
                    known.ok_or_else(|| refusal("has a format that cannot be checked"))?;
                let is_unorm = format.ends_with("unorm");
                let channel = |at| Field {
                    path: format!("{name}[{at}]"),
                    offset: at * scalar.bytes(),
                    scalar,
                    is_unorm,
                };
                let stride = channels * scalar.bytes();
                (
                    (0..channels).map(channel).collect(),
                    stride,
                    length == size[0] as usize * size[1] as usize * stride,
                )
            }
            (TypeInner::Image { .. } | TypeInner::Sampler { .. }, _)
            | (_, Bound::Texture { .. } | Bound::Sampler { .. }) => {
                return Err(refusal("is another kind of binding than was given"));
            }
            _ => {
                let (item, stride) = match *inner {
                    TypeInner::Array { base, stride, .. } => (base, stride as usize),
                    _ => (variable.ty, length.max(inner.size(module.to_ctx()) as usize)),
                };
                let fields = fields(module, item, &name, 0..stride)
                    .ok_or_else(|| refusal("may hold only f32, i32 and u32"))?;
                let is_whole =
                    length >= inner.size(module.to_ctx()) as usize && length.is_multiple_of(stride);
                (fields, stride, is_whole && stride.is_multiple_of(given.element.bytes))
            }
        };
        check_layout(
            &format!("`{name}` was given {length} bytes, and an item of it is"),
            &fields,
            stride,
            given.element,
            fits,
        )?;
        Ok(Self { place: (0, 0), name, given, bound, is_written: false, fields, stride })
    }

    /// On the results of a run with each of the fills.
    fn judge(&self, runs: [&[u8]; 2], right: &[u8], tolerances: &Tolerances) -> Verdict {
        let items = runs[0].chunks(self.stride).zip(right.chunks(self.stride)).map(<[_; 2]>::from);
        let mut verdict =
            tolerances.compare(&self.fields, items, |_| "the bindings that were given".into());
        let is_kept = |item: usize, field: &Field| {
            let bytes = |run: usize| {
                &runs[run][item * self.stride + field.offset..][..field.scalar.bytes()]
            };
            self.given.is_output
                && (0..2).all(|run| bytes(run).iter().all(|&byte| byte == FILLS[run]))
        };
        let unwritten = (0..verdict.count as usize)
            .find_map(|item| Some((item, self.fields.iter().find(|it| is_kept(item, it))?)));
        verdict.measures.push(Measure {
            name: "unwritten output",
            unit: "",
            worst: unwritten.is_some().into(),
            bound: 0.0,
        });
        if let Some((item, field)) = unwritten {
            verdict.failed = verdict.failed.max(1);
            verdict.failure = Some(Failure {
                index: item as u64,
                input: "the bindings that were given".into(),
                output: format!("nothing: {} was never written", field.path),
                allowed: "an output whose every field is written".into(),
                excess: f64::INFINITY,
            });
        }
        verdict
    }
}
