//! Wraps any WGSL function as a kernel, from its signature.

use sigmapack_gpu::kernel::call::{Call, Program};
use sigmapack_gpu::{ErrorKind, Kernel, Port, Result, Scalar, Signature};

use super::types::{Field, fields, spell, validate};

/// A function whose arguments and result are laid out as consecutive 32-bit words.
pub(super) struct Function {
    pub kernel: Kernel,
    pub arguments: Vec<Field>,
    pub results: Vec<Field>,
}

impl Function {
    pub fn parse(wgsl: &str, name: &str) -> Result<Self> {
        let (module, _) = validate(wgsl)?;
        let named = module.functions.iter().find(|(_, f)| f.name.as_deref() == Some(name));
        let unfit = |why: &str| ErrorKind::Shader.because(format!("the function `{name}` {why}"));
        let (_, function) =
            named.ok_or_else(|| unfit("is not in the shader, or is an entry point"))?;
        let (Some(result), [_, ..]) = (&function.result, &function.arguments[..]) else {
            return Err(unfit("must take at least one argument and return a value"));
        };

        // Each value is a variable whose words are assigned, or read, one by one.
        let (mut body, mut arguments, mut variables) = (String::new(), Vec::new(), Vec::new());
        let plain = || unfit("may take and return only f32, i32 and u32, alone or in composites");
        for argument in &function.arguments {
            let own = argument.name.as_deref().unwrap_or_default();
            body +=
                &format!("var sp_own_{own}: {};\n", spell(&module, argument.ty).ok_or_else(plain)?);
            for field in fields(&module, argument.ty, own, 0..0).ok_or_else(plain)? {
                let word = arguments.len();
                body += &format!(
                    "sp_own_{} = bitcast<{}>(sp_input[{word}]);\n",
                    field.path, field.scalar
                );
                arguments.push(Field { offset: 4 * word, ..field });
            }
            variables.push(format!("sp_own_{own}"));
        }
        body += &format!("let sp_result = {name}({});\n", variables.join(", "));
        let mut results = fields(&module, result.ty, "result", 0..0).ok_or_else(plain)?;
        for (word, field) in results.iter_mut().enumerate() {
            body += &format!("sp_output[{word}] = bitcast<u32>(sp_{});\n", field.path);
            field.offset = 4 * word;
        }
        let program = Program::new(format!("{wgsl}\nfn sp_process() {{\n{body}}}"));
        let port = |name, fields: &[Field]| [Port::vector(name, Scalar::U32, fields.len())];
        let signature = Signature::new(port("sp_input", &arguments), port("sp_output", &results));
        Ok(Self {
            kernel: Kernel::new(Call::Shader { id: name.into(), program }, signature),
            arguments,
            results,
        })
    }
}
