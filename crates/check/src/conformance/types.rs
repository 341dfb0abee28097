//! What naga tells of a caller's WGSL: the numbers in a type, and where they lie.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};
use sigmapack_cpu::Element;
use sigmapack_gpu::{Error, ErrorKind, Result, Scalar};

/// One number of a value.
#[derive(Clone)]
pub(super) struct Field {
    /// The expression for it, such as `hit.at[1]`.
    pub path: String,
    pub offset: usize,
    pub scalar: Scalar,
    /// Of a byte that stands for a fraction.
    pub is_unorm: bool,
}

impl Field {
    /// Its members, with no indices: `at` for `hit.at[1]`, or `hit` if that has no members.
    pub fn name(&self) -> String {
        let names = Vec::from_iter(self.path.split('.').filter_map(|part| part.split('[').next()));
        names[usize::from(names.len() > 1)..].join(".")
    }
}

pub(crate) fn validate(wgsl: &str) -> Result<(Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(wgsl)
        .map_err(|error| located(error.location(wgsl), &error.emit_to_string(wgsl)))?;
    validate_module(&module, wgsl).map(|info| (module, info))
}

pub(super) fn validate_module(module: &Module, wgsl: &str) -> Result<ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(module)
        .map_err(|error| located(error.location(wgsl), &error.emit_to_string(wgsl)))
}

fn located(location: Option<naga::SourceLocation>, report: &str) -> Error {
    let place = location.map_or(String::new(), |at| {
        format!(" at line {}, column {}", at.line_number, at.line_position)
    });
    ErrorKind::Shader.because(format!("invalid WGSL{place}\n{}", report.trim_end()))
}

fn word(scalar: naga::Scalar) -> Option<Scalar> {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Float, 4) => Some(Scalar::F32),
        (ScalarKind::Sint, 4) => Some(Scalar::I32),
        (ScalarKind::Uint, 4) => Some(Scalar::U32),
        _ => None,
    }
}

/// A type as WGSL writes it.
pub(super) fn spell(module: &Module, ty: Handle<Type>) -> Option<String> {
    let name = |scalar| word(scalar).map(Scalar::name);
    Some(match module.types[ty].inner {
        TypeInner::Scalar(scalar) => name(scalar)?.into(),
        TypeInner::Vector { size, scalar } => format!("vec{}<{}>", size as u8, name(scalar)?),
        TypeInner::Matrix { columns, rows, .. } => format!("mat{}x{}f", columns as u8, rows as u8),
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            format!("array<{}, {length}>", spell(module, base)?)
        }
        TypeInner::Struct { .. } => module.types[ty].name.clone()?,
        _ => return None,
    })
}

/// Those of the value at `path`, as it lies in the `bytes` of a buffer. None unless all have 32 bits.
pub(super) fn fields(
    module: &Module,
    ty: Handle<Type>,
    path: &str,
    bytes: std::ops::Range<usize>,
) -> Option<Vec<Field>> {
    let number = |path: String, at: usize, scalar| {
        Some(Field { path, offset: bytes.start + 4 * at, scalar: word(scalar)?, is_unorm: false })
    };
    let part = |ty, path: String, offset: usize| {
        fields(module, ty, &path, bytes.start + offset..bytes.end)
    };
    let parts: Option<Vec<_>> = match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => {
            return Some(vec![number(path.into(), 0, scalar)?]);
        }
        TypeInner::Vector { size, scalar } => {
            return (0..size as usize)
                .map(|at| number(format!("{path}[{at}]"), at, scalar))
                .collect();
        }
        TypeInner::Matrix { columns, rows, scalar } => {
            let (rows, pitch) = (rows as usize, (rows as usize).next_power_of_two());
            let entry = |at: usize| {
                number(
                    format!("{path}[{}][{}]", at / rows, at % rows),
                    at / rows * pitch + at % rows,
                    scalar,
                )
            };
            return (0..columns as usize * rows).map(entry).collect();
        }
        TypeInner::Array { base, size, stride } => {
            let length = if let ArraySize::Constant(length) = size {
                length.get() as usize
            } else {
                bytes.len() / stride as usize
            };
            (0..length)
                .map(|at| part(base, format!("{path}[{at}]"), at * stride as usize))
                .collect()
        }
        TypeInner::Struct { ref members, .. } => members
            .iter()
            .map(|it| part(it.ty, format!("{path}.{}", it.name.as_ref()?), it.offset as usize))
            .collect(),
        _ => None,
    };
    Some(parts?.concat())
}

/// Refuses a Rust type that cannot hold `fields`, which take so many `bytes`, and shows both layouts.
///
/// Only its size and its name tell of it. Where the fields differ in type, `u32` may hold their bits.
pub(super) fn check_layout(
    what: &str,
    fields: &[Field],
    bytes: usize,
    rust: Element,
    fits: bool,
) -> Result<()> {
    const SHOWN: usize = 24;
    let is_mixed = fields.iter().any(|field| field.scalar != fields[0].scalar);
    let holds = |number| {
        (is_mixed && number == "u32") || fields.iter().all(|field| rust.suits(field.scalar))
    };
    if fits && rust.number().is_none_or(holds) {
        return Ok(());
    }
    let lines = fields
        .iter()
        .take(SHOWN)
        .map(|it| format!("\n  byte {}: {}: {}", it.offset, it.path, it.scalar));
    let (more, numbers) = (
        if fields.len() > SHOWN { "\n  and so on" } else { "" },
        rust.number().map(|number| format!(", all of {number}")),
    );
    Err(if fits { ErrorKind::Argument } else { ErrorKind::Length }.because(format!(
        "{what} {bytes} bytes in WGSL:{}{more}\nbut Rust's `{}` is {} bytes{}",
        String::from_iter(lines),
        rust.name,
        rust.bytes,
        numbers.unwrap_or_default()
    )))
}
