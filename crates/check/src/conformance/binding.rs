//! One binding of a caller's compute shader: whether what was given fits it, and how it is judged.

use naga::{GlobalVariable, ImageClass, Module, TypeInner};
use sigmapack_batch::executor::{Bound, TEXEL_FORMATS};
use sigmapack_cpu::Element;
use sigmapack_gpu::{ErrorKind, Result};

use super::tolerance::Tolerances;
use super::types::{Field, check_layout, fields};
use crate::verdict::{Failure, Measure, Verdict};

/// An output is filled with each in turn. What keeps both was never written.
pub(super) const FILLS: [u8; 2] = [0x7f, 0x3c];

/// A group, and a binding in it.
pub(super) type Place = (u32, u32);

pub(super) struct Given {
    pub bound: Bound,
    pub bytes: Vec<u8>,
    pub element: Element,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The shader may write to it.
    Data,
    /// It must write all of it.
    Output,
    /// It must write some of it.
    Accumulator,
}

pub(super) struct Used<'a> {
    pub place: Place,
    pub name: String,
    pub given: &'a Given,
    pub bound: Bound,
    pub is_written: bool,
    pub is_read: bool,
    /// Of one item, and the bytes to the next.
    pub fields: Vec<Field>,
    pub stride: usize,
}

impl<'a> Used<'a> {
    pub fn new(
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
        Ok(Self {
            place: (0, 0),
            name,
            given,
            bound,
            is_written: false,
            is_read: false,
            fields,
            stride,
        })
    }

    /// On the results of a run with each of the fills.
    pub fn judge(&self, runs: [&[u8]; 2], right: &[u8], tolerances: &Tolerances) -> Verdict {
        let items = runs[0].chunks(self.stride).zip(right.chunks(self.stride)).map(<[_; 2]>::from);
        let mut verdict =
            tolerances.compare(&self.fields, items, |_| "the bindings that were given".into());
        let is_kept = |item: usize, field: &Field| {
            let bytes = |run: usize| {
                &runs[run][item * self.stride + field.offset..][..field.scalar.bytes()]
            };
            self.given.role == Role::Output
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
        if let (Some(failure), true) =
            (&mut verdict.failure, self.is_read && self.given.role == Role::Output)
        {
            failure.allowed += ". The shader reads this output too: if it adds to it, give its first contents with `output_from`";
        }
        verdict
    }
}
