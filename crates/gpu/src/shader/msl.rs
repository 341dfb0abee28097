//! naga's MSL for a kernel, made so that a host needs to know nothing but its bindings.

use naga::Module;

/// naga orders the buffers' lengths as it met their names, and leaves the host to size threadgroup memory.
/// This puts the lengths in the order of the bindings, and declares that memory in the kernel.
pub fn self_contained(text: &str, module: &Module) -> String {
    let mut lines = Vec::from_iter(text.lines().map(String::from));
    let mut bound =
        Vec::from_iter(module.global_variables.iter().filter_map(|(handle, variable)| {
            let line = format!("    uint size{};", handle.index());
            Some((variable.binding?.binding, lines.iter().position(|own| *own == line)?, line))
        }));
    let first = bound.iter().map(|(_, at, _)| *at).min().unwrap_or(0);
    bound.sort();
    lines.splice(first..first + bound.len(), bound.into_iter().map(|(.., line)| line));

    let (mut result, mut shared) = (String::new(), String::new());
    for line in lines {
        match line.strip_prefix(", threadgroup ") {
            Some(parameter) => {
                shared += &format!("    threadgroup {};\n", parameter.replace('&', ""))
            }
            None => result += &format!("{line}\n"),
        }
        if line == ") {" {
            result += &std::mem::take(&mut shared);
        }
    }
    result
}
