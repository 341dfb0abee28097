//! Wraps any WGSL function as a kernel's program, from its signature.

use naga::{Handle, Module, ScalarKind, Type, TypeInner};

use sigmapack_gpu::kernel::call::Program;
use sigmapack_gpu::{Error, ErrorKind, Result};
use sigmapack_gpu::{Port, Scalar};

/// A function whose arguments and result are laid out as consecutive 32-bit words.
#[derive(Clone)]
pub(super) struct Function {
    pub name: String,
    pub program: Program,
    pub arguments: Vec<Scalar>,
    pub results: Vec<Scalar>,
}

impl Function {
    pub fn parse(wgsl: &str, name: &str) -> Result<Self> {
        let module = validate(wgsl)?;
        let named = module.functions.iter().find(|(_, f)| f.name.as_deref() == Some(name));
        let unfit = |why: &str| ErrorKind::Shader.because(format!("the function `{name}` {why}"));
        let (_, function) =
            named.ok_or_else(|| unfit("is not in the shader, or is an entry point"))?;
        let (Some(result), [_, ..]) = (&function.result, &function.arguments[..]) else {
            return Err(unfit("must take at least one argument and return a value"));
        };

        // Each value is a variable whose words are assigned, or read, one by one.
        let (mut body, mut arguments, mut names) = (String::new(), Vec::new(), Vec::new());
        let plain = || unfit("may take and return only f32, i32 and u32, alone or in composites");
        for (index, argument) in function.arguments.iter().enumerate() {
            let variable = format!("sp_argument{index}");
            let spelling = spell(&module, argument.ty).ok_or_else(plain)?;
            body += &format!("var {variable}: {spelling};\n");
            for (path, scalar) in words(&module, argument.ty, &variable).ok_or_else(plain)? {
                let (kind, word) = (scalar.name(), arguments.len());
                body += &format!("{path} = bitcast<{kind}>(sp_input[{word}]);\n");
                arguments.push(scalar);
            }
            names.push(variable);
        }
        body += &format!("let sp_result = {name}({});\n", names.join(", "));
        let results = words(&module, result.ty, "sp_result").ok_or_else(plain)?;
        for (word, (path, _)) in results.iter().enumerate() {
            body += &format!("sp_output[{word}] = bitcast<u32>({path});\n");
        }
        Ok(Self {
            name: name.into(),
            program: Program::new(format!("{wgsl}\nfn sp_process() {{\n{body}}}")),
            arguments,
            results: results.into_iter().map(|(_, scalar)| scalar).collect(),
        })
    }

    pub fn input(&self) -> Port {
        port("sp_input", &self.arguments)
    }

    pub fn output(&self) -> Port {
        port("sp_output", &self.results)
    }
}

/// Words of mixed types show as `u32`.
fn port(name: &'static str, words: &[Scalar]) -> Port {
    let uniform = words.iter().all(|word| *word == words[0]);
    Port::vector(name, if uniform { words[0] } else { Scalar::U32 }, words.len())
}

fn validate(wgsl: &str) -> Result<Module> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(wgsl)
        .map_err(|error| located(error.location(wgsl), &error.emit_to_string(wgsl)))?;
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| located(error.location(wgsl), &error.emit_to_string(wgsl)))?;
    Ok(module)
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
fn spell(module: &Module, ty: Handle<Type>) -> Option<String> {
    let name = |scalar| word(scalar).map(Scalar::name);
    Some(match module.types[ty].inner {
        TypeInner::Scalar(scalar) => name(scalar)?.into(),
        TypeInner::Vector { size, scalar } => format!("vec{}<{}>", size as u8, name(scalar)?),
        TypeInner::Matrix { columns, rows, .. } => format!("mat{}x{}f", columns as u8, rows as u8),
        TypeInner::Array { base, size: naga::ArraySize::Constant(length), .. } => {
            format!("array<{}, {length}>", spell(module, base)?)
        }
        TypeInner::Struct { .. } => module.types[ty].name.clone()?,
        _ => return None,
    })
}

/// The expression and the type of each word of the value at `path`, in order.
fn words(module: &Module, ty: Handle<Type>, path: &str) -> Option<Vec<(String, Scalar)>> {
    let at =
        |path: &str, length: u32| (0..length).map(|i| format!("{path}[{i}]")).collect::<Vec<_>>();
    let (paths, scalar) = match &module.types[ty].inner {
        &TypeInner::Scalar(scalar) => (vec![path.into()], scalar),
        &TypeInner::Vector { size, scalar } => (at(path, size as u32), scalar),
        &TypeInner::Matrix { columns, rows, scalar } => {
            (at(path, columns as u32).iter().flat_map(|c| at(c, rows as u32)).collect(), scalar)
        }
        &TypeInner::Array { base, size: naga::ArraySize::Constant(length), .. } => {
            let elements = at(path, length.get()).into_iter().map(|at| words(module, base, &at));
            return Some(elements.collect::<Option<Vec<_>>>()?.concat());
        }
        TypeInner::Struct { members, .. } => {
            let members = members
                .iter()
                .map(|m| words(module, m.ty, &format!("{path}.{}", m.name.as_ref()?)));
            return Some(members.collect::<Option<Vec<_>>>()?.concat());
        }
        _ => return None,
    };
    let scalar = word(scalar)?;
    Some(paths.into_iter().map(|path| (path, scalar)).collect())
}
