//! A function's declaration and statements.

use std::collections::HashSet;

use naga::valid::FunctionInfo;
use naga::{Block, Expression, Function, Handle, Statement};

use super::expression::Scope;
use super::{Dialect, Term, Writer, unwritten};
use crate::error::Result;

pub(super) fn function<D: Dialect>(
    writer: &Writer<'_, D>,
    function: &Function,
    info: &FunctionInfo,
) -> Result<String> {
    let scope = Scope::new(writer, function, info);
    let mut body = Body { scope, taken: HashSet::new(), text: String::new(), depth: 1 };
    let mut parameters = Vec::new();
    for argument in &function.arguments {
        let name = body.new_name(argument.name.as_deref());
        let own = naga::Expression::FunctionArgument(parameters.len() as u32);
        let is_read = function
            .expressions
            .iter()
            .any(|(at, it)| *it == own && body.scope.info[at].ref_count > 0);
        let mark = if is_read { "" } else { D::UNUSED };
        parameters.push(format!("{mark}{} {name}", writer.type_name(argument.ty)?));
        writer.dialect.prologue(&name).inspect(|line| body.line(line));
        body.scope.arguments.push(name);
    }
    for (_, variable) in function.local_variables.iter() {
        let name = body.new_name(variable.name.as_deref());
        let value = match variable.init {
            Some(init) => body.scope.term(init)?,
            None => writer.zero(variable.ty)?,
        };
        body.line(&format!("{} {name} = {};", writer.type_name(variable.ty)?, value.text));
        body.scope.variables.push(name);
    }
    body.block(&function.body)?;
    let result =
        function.result.as_ref().map_or(Ok("void".into()), |it| writer.type_name(it.ty))?;
    let name = writer.dialect.global(function.name.as_deref().unwrap_or_default());
    Ok(format!("{}{result} {name}({}) {{\n{}}}\n", D::FUNCTION, parameters.join(", "), body.text))
}

struct Body<'a, D> {
    scope: Scope<'a, D>,
    taken: HashSet<String>,
    text: String,
    depth: usize,
}

impl<D: Dialect> Body<'_, D> {
    /// No name is used twice in a function, since variables move to its top.
    fn new_name(&mut self, wanted: Option<&str>) -> String {
        let wanted = wanted.unwrap_or("holds");
        let mut name = self.scope.writer.dialect.local(wanted);
        for number in 2.. {
            if self.taken.insert(name.clone()) {
                break;
            }
            name = self.scope.writer.dialect.local(&format!("{wanted}{number}"));
        }
        name
    }

    fn line(&mut self, code: &str) {
        self.text += &format!("{}{code}\n", "    ".repeat(self.depth));
    }

    fn nested(&mut self, head: &str, blocks: &[&Block]) -> Result<()> {
        self.line(head);
        self.depth += 1;
        blocks.iter().try_for_each(|block| self.block(block))?;
        self.depth -= 1;
        Ok(())
    }

    /// Declares the expression, if it is a `let`.
    fn bind(&mut self, handle: Handle<Expression>) -> Result<()> {
        if let Some(wanted) = self.scope.function.named_expressions.get(&handle) {
            let (value, name) = (self.scope.term(handle)?.text, self.new_name(Some(wanted)));
            self.line(&format!("{} {name} = {value};", self.scope.type_name(handle)?));
            self.scope.known.insert(handle, Term::simple(name));
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Result<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Emit(range) => range.clone().try_for_each(|handle| self.bind(handle))?,
            Statement::Block(block) => self.block(block)?,
            Statement::If { condition, accept, reject } => {
                let condition = self.scope.term(*condition)?;
                if accept.is_empty() {
                    self.nested(&format!("if (!{}) {{", condition.operand()), &[reject])?;
                } else {
                    self.nested(&format!("if ({}) {{", condition.text), &[accept])?;
                    if !reject.is_empty() {
                        self.nested("} else {", &[reject])?;
                    }
                }
                self.line("}");
            }
            // With no `continue`, the two blocks are one.
            Statement::Loop { body, continuing, break_if: None } => {
                self.nested("while (true) {", &[body, continuing])?;
                self.line("}");
            }
            Statement::Break => self.line("break;"),
            Statement::Return { value: None } if self.depth == 1 => {}
            Statement::Return { value: Some(value) } => {
                self.line(&format!("return {};", self.scope.term(*value)?.text));
            }
            Statement::Store { pointer, value } => {
                let (place, value) = (self.scope.term(*pointer)?, self.scope.term(*value)?);
                self.line(&format!("{} = {};", place.text, value.text));
            }
            // A function that gives a result has no effect, so its call may stand where it is used.
            Statement::Call { function, arguments, result } => {
                let Writer { dialect, module } = self.scope.writer;
                let name = module.functions[*function].name.as_deref().unwrap_or_default();
                let call = Term::call(&dialect.callee(name), &self.scope.terms(arguments)?);
                match *result {
                    Some(result) => {
                        self.scope.known.insert(result, call);
                        self.bind(result)?;
                    }
                    None => self.line(&format!("{};", call.text)),
                }
            }
            other => return Err(unwritten(other)),
        }
        Ok(())
    }
}
