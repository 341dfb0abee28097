//! A matrix call as WGSL: the body of its shader, and the function from which its twins are generated.

use super::{MatrixCall, Method, Options, Rcond, Setting, Side, Signs};
use crate::kernel::call::Program;
use crate::kernel::signature::{Port, Signature};
use crate::shader::Library;

/// A number that is the same for every item. It may change with no new pipeline.
#[derive(Clone, Copy)]
pub struct Parameter {
    /// As the operation's expression knows it.
    pub name: &'static str,
    pub is_whole: bool,
    pub value: f64,
    help: &'static str,
}

impl Parameter {
    /// As a kernel of `f32` takes it.
    #[inline]
    pub fn word(self) -> u32 {
        if self.is_whole { self.value as u32 } else { (self.value as f32).to_bits() }
    }
}

impl MatrixCall {
    /// There are at most two.
    #[inline]
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        let options = self.options;
        let float = |name, value, help| Parameter { name, is_whole: false, value, help };
        let most = options.layout.precision().normal_range()[1];
        let of_setting = move |setting: &Setting| match (setting, options.rcond) {
            (Setting::Rcond, Rcond::Relative(share)) if options.method == Method::Reproducible => {
                Some(float(
                    "rcond",
                    share.abs(),
                    "the bits of rcond as an f32, at which it always cuts",
                ))
            }
            (Setting::Rcond, rcond) => {
                let value = if let Rcond::Relative(share) = rcond { share.abs() } else { -1.0 };
                Some(float("rcond", value, "the bits of rcond as an f32, or of -1 for the default"))
            }
            (Setting::Min, _) => Some(float(
                "low",
                options.limits[0].clamp(-most, most),
                "the bits of the lower limit as an f32",
            )),
            (Setting::Max, _) => Some(float(
                "high",
                options.limits[1].clamp(-most, most),
                "those of the upper limit",
            )),
            (Setting::Method | Setting::Signed | Setting::Side, _) => None,
        };
        let sweeps = Parameter {
            is_whole: true,
            ..float("sweeps", options.sweeps.into(), "the number of sweeps")
        };
        self.operation
            .settings
            .iter()
            .filter_map(of_setting)
            .chain((options.method == Method::Jacobi).then_some(sweeps))
    }

    /// The operation's expression, between conversions from and to the ports' words.
    pub(crate) fn program(&self, signature: &Signature) -> Program {
        let (stores, calls): (String, String) = signature.outputs().iter().map(store).unzip();
        let parameter = |(it, word): (Parameter, &str)| match it.is_whole {
            true => format!("let {} = sp_launch.{word};\n", it.name),
            false => format!("let {} = bitcast<f32>(sp_launch.{word});\n", it.name),
        };
        let source = format!(
            "{}\n{stores}fn sp_process() {{\n{}{}let zero = sp_launch.zero;\n{}{calls}}}\n",
            Library::Linalg.wgsl(),
            String::from_iter(signature.inputs().iter().map(load)),
            String::from_iter(
                self.parameters().zip(["parameter", "second_parameter"]).map(parameter)
            ),
            self.statements(),
        );
        Program {
            parameters: self.parameters().map(|it| (it.help, it.word())).collect(),
            ..Program::new(source)
        }
    }

    /// A function of the inputs and then the parameters, which returns all the outputs. It needs `linalg`.
    pub fn function(&self, name: &str) -> String {
        let signature = self.signature();
        let typed = |port: &Port| format!("{}: {}, ", port.name, wgsl_type(port));
        let parameter =
            |it: Parameter| format!("{}: {}, ", it.name, if it.is_whole { "u32" } else { "f32" });
        format!(
            "struct {name}_results {{ {} }}\nfn {name}({}{}) -> {name}_results {{\nlet zero = 0u;\n{}return {name}_results({});\n}}\n",
            String::from_iter(signature.outputs().iter().map(typed)),
            String::from_iter(signature.inputs().iter().map(typed)),
            String::from_iter(self.parameters().map(parameter)),
            self.statements(),
            Vec::from_iter(signature.outputs().iter().map(|port| port.name)).join(", "),
        )
    }

    /// They declare each output, from the inputs, the parameters and `zero`.
    fn statements(&self) -> String {
        let (outputs, members) = (self.operation.outputs, self.operation.members);
        let member = |(at, (name, _)): (usize, &(&str, _))| match outputs {
            [_] => format!("let {name} = sp_result;\n"),
            _ => format!("let {name} = sp_result.{};\n", members.get(at).unwrap_or(name)),
        };
        format!("let sp_result = {};\n", (self.operation.wgsl)(self))
            + &String::from_iter(outputs.iter().enumerate().map(member))
    }

    /// A call of the library function that has the operation's name and these options.
    pub(super) fn library_call(&self) -> String {
        let Self { operation, options } = self;
        let signs = if options.signs == Signs::Signed { "" } else { "_non_negative" };
        let (method, zero) = match options.method {
            Method::Direct => ("", ""),
            Method::Reproducible => ("_reproducible", ", zero"),
            Method::Jacobi => ("_jacobi", ", zero"),
        };
        let inputs = Vec::from_iter(operation.inputs.iter().map(|(name, _)| *name)).join(", ");
        let inputs =
            if options.side == Side::Left { format!("transpose({inputs})") } else { inputs };
        let parameters = String::from_iter(self.parameters().map(|it| format!(", {}", it.name)));
        format!(
            "sp_mat{}_{}{signs}{method}({inputs}{parameters}{zero})",
            options.layout.size(),
            operation.name
        )
    }

    /// `expression`, with each N as the size.
    pub(super) fn at_size(&self, expression: &str) -> String {
        expression.replace('N', &self.options.layout.size().to_string())
    }

    /// The signed call, which goes through the function `unsign` for the other convention.
    pub(super) fn signed_or(&self, unsign: &str) -> String {
        let signed = Self { options: Options { signs: Signs::Signed, ..self.options }, ..*self }
            .library_call();
        if self.options.signs == Signs::Signed { signed } else { format!("{unsign}({signed})") }
    }
}

fn wgsl_type(port: &Port) -> String {
    match port.shape() {
        [rows, columns] => format!("mat{columns}x{rows}f"),
        [length] => format!("vec{length}f"),
        _ => "f32".into(),
    }
}

/// Declares an input from its port's words, which it hides.
fn load(port: &Port) -> String {
    let numbers = (0..port.bytes() / 4).map(|at| format!("bitcast<f32>({}[{at}])", port.name));
    format!("let {} = {}({});\n", port.name, wgsl_type(port), Vec::from_iter(numbers).join(", "))
}

/// A function that turns an output into its port's words, which the output's name hides where it
/// is declared, and the call of it.
fn store(port: &Port) -> (String, String) {
    let word = |at: usize| match port.shape() {
        [rows, _] => format!("bitcast<u32>(value[{}][{}])", at / rows, at % rows),
        [_] => format!("bitcast<u32>(value[{at}])"),
        _ => "bitcast<u32>(value)".into(),
    };
    let (name, words) = (port.name, Vec::from_iter((0..port.bytes() / 4).map(word)).join(", "));
    (
        format!("fn sp_set_{name}(value: {}) {{ {name} = array({words}); }}\n", wgsl_type(port)),
        format!("sp_set_{name}({name});\n"),
    )
}
