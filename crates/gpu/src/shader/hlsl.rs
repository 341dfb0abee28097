//! What HLSL needs beyond naga's text.

use naga::{Function, Handle, Module, Type, TypeInner};

use super::names::{Contracts, is_private, without_shape};

/// naga lays every struct out for a buffer: it pads it, and splits a 2×2 member `m` into `m_0` and
/// `m_1`. It also doubles the parentheses of a condition, of which DXC warns, negates an unsigned
/// number, of which FXC does, and guards a division with `?:` on vectors, which HLSL 2021 refuses.
/// No option stops it.
pub fn mend(line: &str) -> Option<String> {
    let (indent, code) = line.split_at(line.len() - line.trim_start().len());
    let member = code.strip_prefix("float2 ").and_then(|rest| rest.split_once("_0; float2 "));
    let condition = code.strip_prefix("if ((").and_then(|rest| rest.strip_suffix(")) {"));
    let code = match (member, condition) {
        _ if code.starts_with("int _pad") || code.starts_with("int _end_pad") => return None,
        _ if code == "return lhs / (rhs == 0u ? 1u : rhs);" => "return lhs / max(rhs, 1u);".into(),
        _ if code.contains("(-asuint(") => code.replace("(-asuint(", "(0u - asuint("),
        (Some((name, _)), _) => format!("row_major float2x2 {name};"),
        (_, Some(condition)) if is_balanced(condition) => format!("if ({condition}) {{"),
        _ => code
            .split('.')
            .enumerate()
            .map(|(i, piece)| if i == 0 { piece.into() } else { column_of(piece) })
            .collect(),
    };
    Some(format!("{indent}{code}\n"))
}

/// Whether it closes no parenthesis but its own.
fn is_balanced(code: &str) -> bool {
    let step = |depth: usize, c| (depth + usize::from(c == '(')).checked_sub(usize::from(c == ')'));
    code.chars().try_fold(0, step).is_some()
}

/// What follows a dot, with `m_0` as `m[0]`.
fn column_of(piece: &str) -> String {
    let (name, rest) = piece
        .split_at(piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len()));
    match name.rsplit_once('_') {
        Some((member, column @ ("0" | "1"))) => format!(".{member}[{column}]{rest}"),
        _ => format!(".{piece}"),
    }
}

/// Each function of matrices again, for code in which `mul(m, v)` transforms a column vector. What
/// WGSL calls a column is a row to HLSL, so these transpose whatever goes in and comes out.
pub fn column_vector_wrappers(module: &Module, contracts: &Contracts) -> String {
    let mut text = String::new();
    for (handle, ty) in module.types.iter() {
        if let TypeInner::Struct { members, .. } = &ty.inner
            && type_name(module, handle).starts_with("SpMat")
            && has_a_matrix(module, handle)
        {
            let matrices = members.iter().filter(|member| has_a_matrix(module, member.ty));
            let names = matrices.filter_map(|member| member.name.as_deref());
            let lines =
                String::from_iter(names.map(|m| format!("    f.{m} = transpose(f.{m});\n")));
            let name = type_name(module, handle);
            // DXC cannot tell overloads apart whose structs hold equally many numbers.
            text += &format!(
                "{name} sp_impl_transpose_{name}({name} f)\n{{\n{lines}    return f;\n}}\n\n"
            );
        }
    }
    for (_, function) in module.functions.iter() {
        let name = function.name.as_deref().unwrap_or_default();
        if name.starts_with("sp_mat") && !is_private(name) {
            text += &[contracts.of(name), &wrapper(module, function, name)].concat();
        }
    }
    match text.is_empty() {
        true => text,
        false => format!(
            "\n// ---- For Unity, and any code in which mul(m, v) transforms a column vector ----\n//\n\
             // These have no shape in their names. In their matrices m[i] is row i.\n\n{text}"
        ),
    }
}

fn wrapper(module: &Module, function: &Function, name: &str) -> String {
    let transposed = |ty: Handle<Type>, value: &str| match module.types[ty].inner {
        TypeInner::Matrix { .. } => format!("transpose({value})"),
        _ if has_a_matrix(module, ty) => {
            format!("sp_impl_transpose_{}({value})", type_name(module, ty))
        }
        _ => value.into(),
    };
    let each = |text: &dyn Fn(Handle<Type>, &str) -> String| {
        let arguments = function.arguments.iter();
        Vec::from_iter(arguments.map(|it| text(it.ty, it.name.as_deref().unwrap_or_default())))
            .join(", ")
    };
    let result = function.result.as_ref().expect("public functions give a result").ty;
    format!(
        "{} sp_{}({})\n{{\n    return {};\n}}\n\n",
        type_name(module, result),
        without_shape(name),
        each(&|ty, name| format!("{} {name}", type_name(module, ty))),
        transposed(result, &format!("{name}({})", each(&transposed))),
    )
}

fn has_a_matrix(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members.iter().any(|it| has_a_matrix(module, it.ty)),
        inner => matches!(inner, TypeInner::Matrix { .. }),
    }
}

fn type_name(module: &Module, ty: Handle<Type>) -> String {
    match module.types[ty].inner {
        TypeInner::Scalar(naga::Scalar::U32) => "uint".into(),
        TypeInner::Scalar(_) => "float".into(),
        TypeInner::Vector { size, .. } => format!("float{}", size as u8),
        TypeInner::Matrix { rows, .. } => format!("float{0}x{0}", rows as u8),
        _ => module.types[ty].name.clone().unwrap_or_default(),
    }
}
