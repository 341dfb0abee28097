//! A WGSL library, with other definitions laid over some of its own.

use naga::{Constant, Function, Module, Span};

use crate::{Error, Result};

pub struct Source {
    /// The library comes last.
    pub(crate) layers: Vec<Layer>,
}

pub(crate) struct Layer {
    pub module: Module,
    text: String,
}

impl Source {
    /// Each function and constant of an overlay takes the place of the library's that has its name. The
    /// first overlay to have one counts. Its numbers may be of any width.
    ///
    /// # Errors
    /// If one does not parse, or an overlay has a name that the library lacks.
    pub fn new(library: &str, overlays: &[&str]) -> Result<Self> {
        let mut layers =
            overlays.iter().map(|&text| Layer::new(text.into())).collect::<Result<Vec<_>>>()?;
        let mut text = library.to_owned();
        for Layer { module, .. } in &layers {
            let constants = module
                .constants
                .iter()
                .flat_map(|(_, it)| &it.name)
                .map(|it| format!("const {it}:"));
            let functions =
                module.functions.iter().flat_map(|(_, it)| &it.name).map(|it| format!("fn {it}("));
            for start in constants.chain(functions) {
                if !library.contains(&start) {
                    return Err(Error(format!(
                        "an overlay has `{start}`, and the library does not"
                    )));
                }
                // naga would fold a constant into all that uses it.
                text = text.replace(&start, &start.replace("const ", "var<private> "));
            }
        }
        layers.push(Layer::new(text)?);
        Ok(Self { layers })
    }

    pub(crate) fn function(&self, name: &str) -> Option<(&Layer, &Function)> {
        self.layers.iter().find_map(|layer| {
            let mut all = layer.module.functions.iter().map(|(_, function)| function);
            Some((layer, all.find(|function| function.name.as_deref() == Some(name))?))
        })
    }

    pub(crate) fn constant(&self, name: &str) -> Option<(&Layer, &Constant)> {
        self.layers.iter().find_map(|layer| {
            let mut all = layer.module.constants.iter().map(|(_, constant)| constant);
            Some((layer, all.find(|constant| constant.name.as_deref() == Some(name))?))
        })
    }
}

impl Layer {
    fn new(text: String) -> Result<Self> {
        match naga::front::wgsl::parse_str(&text) {
            Ok(module) => Ok(Self { module, text }),
            Err(error) => Err(Error(error.emit_to_string(&text))),
        }
    }

    /// That `what` has no form on the CPU.
    pub fn refusal(&self, what: &str, span: Span) -> Error {
        let number = span.location(&self.text).line_number as usize;
        let line = self.text.lines().nth(number - 1).unwrap_or_default().trim();
        Error(format!("the twins' generator does not take {what}, on line {number}: {line}"))
    }
}
