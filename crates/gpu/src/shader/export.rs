//! A kernel's whole compute shader, for a host that has no Rust.

use super::entry::Transfer;
use super::interface::Interface;
use super::language::Language;
use super::launch::{Launch, WORKGROUP};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::call::{Lanes, Pass};
use crate::points::Waves;

impl Kernel {
    /// The kernel's whole compute shader, after a comment that says how to bind and dispatch it.
    ///
    /// # Errors
    /// If it computes in `f64`.
    pub fn source(&self, language: Language) -> Result<String> {
        source(self, language, Transfer::Uncoalesced)
    }

    /// The kernel's whole compute shader, in the form that passes packed 3×3 matrices through workgroup memory.
    ///
    /// # Errors
    /// If it computes in `f64`.
    pub fn coalesced_source(&self, language: Language) -> Result<String> {
        source(self, language, Transfer::Coalesced)
    }
}

/// A kernel's passes as JSON, each with its shader and the ports that it binds before its scratch memory.
///
/// # Errors
/// If the language cannot have one.
pub fn passes_json(kernel: &Kernel, language: Language) -> Result<String> {
    let pass = |pass: &Pass| {
        let lanes = match pass.lanes {
            Lanes::Items => "items",
            Lanes::OneWorkgroup => "one",
            Lanes::Workgroups => "many",
        };
        let source = language.write(&Interface::apart(kernel).of_pass(pass).0.pass_shader(pass))?;
        Ok(format!(
            r#"{{"name": {:?}, "lanes": {lanes:?}, "ports": {:?}, "source": {source:?}}}"#,
            pass.name, pass.ports
        ))
    };
    let passes = kernel.program().passes.iter().map(pass).collect::<Result<Vec<_>>>()?.join(", ");
    Ok(format!(
        r#"{{"items": {}, "extras": {}, "order": {:?}, "passes": [{passes}]}}"#,
        Waves::MOST_ITEMS,
        Waves::EXTRAS,
        Waves::ORDER
    ))
}

fn source(kernel: &Kernel, language: Language, transfer: Transfer) -> Result<String> {
    let id = kernel.id();
    kernel.check_suits_a_gpu()?;
    let (program, interface) = (kernel.program().with_data_compiled_in(), Interface::apart(kernel));
    let text = language.write(&interface.shader(&program, transfer))?;

    let place = |binding: usize, register: char| match language {
        Language::Hlsl => format!("register({register}{binding})"),
        Language::Msl => format!("buffer({binding})"),
        _ => format!("binding {binding}"),
    };
    let mut lines = vec![
        format!("sigmapack {}, the kernel {id}. MIT OR Apache-2.0.", env!("CARGO_PKG_VERSION")),
        kernel.signature().to_string(),
        String::new(),
        format!("{}: 64 bytes of uniform u32, all zero but for", place(0, 'b')),
        "  byte 0: the workgroups dispatched along x".into(),
        "  byte 12: the count of items".into(),
    ];
    for (byte, (meaning, usual)) in Launch::PARAMETERS.into_iter().zip(program.parameters) {
        lines.push(format!("  byte {byte}: {meaning}, such as {usual:#x}"));
    }
    for (binding, slot) in (1..).zip(&interface.slots) {
        let (register, verb) = if slot.is_output { ('u', "written") } else { ('t', "read") };
        let (placement, port) = (slot.placement, slot.placement.port);
        let order = match (port.is_matrix(), placement.is_row_major()) {
            (false, _) => String::new(),
            (_, by_rows) => format!(
                ", a {} every {}",
                if by_rows { "row" } else { "column" },
                placement.pitch()
            ),
        };
        let (place, stride) = (place(binding, register), placement.stride);
        let each = if port.is_list { "a member, as many as are bound" } else { "an item" };
        lines.push(format!("{place}: `{}`, {verb}, {stride} bytes {each}{order}", port.name));
    }
    if language == Language::Msl {
        lines.push(format!(
            "buffer({}): a u32 for each buffer after the first, in that order: its length in bytes",
            interface.slots.len() + 1
        ));
    }
    let items = WORKGROUP * interface.items_per_invocation();
    lines.extend([
        "Each buffer is a whole number of 32-bit words, and no byte past those is touched.".into(),
        String::new(),
        format!("Dispatch at least ceil(count / {items}) workgroups of {WORKGROUP} x 1 x 1, along x, or x and y."),
    ]);
    let comment: String =
        lines.iter().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();
    // OpenGL ES wants its version on the very first line.
    let (version, rest) = text.split_at(if text.starts_with("#version") {
        text.find('\n').map_or(0, |end| end + 1)
    } else {
        0
    });
    Ok(format!("{version}{comment}\n{rest}"))
}
