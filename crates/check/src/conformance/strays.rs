//! Finds reads and writes out of bounds, which WGSL hides and another back end may not.
//!
//! A copy of the shader compares each index with its length, and records in one more buffer those that stray.

use naga::proc::IndexableLength;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, ArraySize, AtomicFunction, BinaryOperator, Block, Expression, Function,
    GlobalVariable, Handle, ImageQuery, Literal, Module, ResourceBinding, Scalar, ScalarKind, Span,
    Statement, StorageAccess, Type, TypeInner,
};
use sigmapack_gpu::{ErrorKind, Result};

use super::binding::Place;
use super::types::{validate, validate_module};
use crate::verdict::{Failure, Measure, Verdict};

/// For each site: how often it strayed, the complement of its least stray index, and its length.
const WORDS: u32 = 3;

/// The copy, whose one entry point is [`Self::ENTRY`].
pub(super) struct Watched {
    pub wgsl: String,
    /// Those that it uses, which may be fewer than the shader names.
    pub places: Vec<Place>,
    sites: Vec<Site>,
}

/// An index in the source.
struct Site {
    name: String,
    /// `reads`, `writes` or `passes`.
    verb: &'static str,
    /// `index`, or a texture's `x` or `y`.
    axis: &'static str,
    is_signed: bool,
    span: Span,
}

impl Watched {
    pub const ENTRY: &str = "sp_watched";

    /// `module` has one entry point, no overrides and nothing unused. None if it has no index that could stray.
    pub fn new(
        mut module: Module,
        info: &ModuleInfo,
        place: ResourceBinding,
        source: &str,
    ) -> Result<Option<Self>> {
        let (original, record) = (module.clone(), add_record(&mut module, place));
        let mut sites = Vec::new();
        let functions = module.functions.iter_mut().map(|(handle, it)| (it, &info[handle]));
        let entry =
            module.entry_points.iter_mut().map(|it| (&mut it.function, info.get_entry_point(0)));
        for (function, info) in functions.chain(entry) {
            let body = std::mem::take(&mut function.body);
            let mut watcher =
                Watcher { module: &original, info, function, record, sites: &mut sites };
            function.body = watcher.block(body);
        }
        if sites.is_empty() {
            return Ok(None);
        }
        module.entry_points[0].name = Self::ENTRY.into();
        settle_lengths(&mut module);
        let flags = naga::back::wgsl::WriterFlags::empty();
        let wgsl =
            naga::back::wgsl::write_string(&module, &validate_module(&module, source)?, flags)
                .map_err(|error| {
                    ErrorKind::Shader.because(format!("cannot watch its indices: {error}"))
                })?;
        let (module, info) = validate(&wgsl)?;
        let used = module
            .global_variables
            .iter()
            .filter(|&(handle, _)| !info.get_entry_point(0)[handle].is_empty());
        let places =
            used.filter_map(|(_, it)| it.binding).map(|it| (it.group, it.binding)).collect();
        Ok(Some(Self { wgsl, places, sites }))
    }

    /// The buffer's contents before the run.
    pub fn record(&self) -> Vec<u8> {
        vec![0; 4 * WORDS as usize * self.sites.len()]
    }

    /// For each site that strayed, a name and a failure. `source` is the caller's text.
    pub fn verdicts(&self, record: &[u8], source: &str) -> Vec<(String, Verdict)> {
        let words: Vec<[u32; WORDS as usize]> = bytemuck::pod_collect_to_vec(record);
        let strayed = self.sites.iter().zip(words).filter(|(_, [count, ..])| *count > 0);
        let verdict = |(site, [count, complement, length]): (&Site, [u32; 3])| {
            let Site { name, verb, axis, .. } = site;
            let index =
                if site.is_signed { i64::from(!complement as i32) } else { i64::from(!complement) };
            let line = site.span.location(source).line_number;
            let text = source.lines().nth(line as usize - 1).unwrap_or_default().trim();
            let failure = Failure {
                index: (!complement).into(),
                input: format!("line {line}: {text}"),
                output: format!("it {verb} `{name}` at {axis} {index}, which is out of bounds"),
                allowed: format!("an {axis} from 0 to {}", length.saturating_sub(1)),
                excess: f64::INFINITY,
            };
            let measures =
                vec![Measure { name: "out of bounds", unit: "", worst: 1.0, bound: 0.0 }];
            let verdict = Verdict {
                count: count.into(),
                failed: count.into(),
                measures,
                failure: Some(failure),
            };
            (format!("{name}/line-{line}"), verdict)
        };
        strayed.map(verdict).collect()
    }
}

/// naga 31 writes an array whose length is an override as invalid WGSL.
fn settle_lengths(module: &mut Module) {
    let settled = |(handle, ty): (Handle<Type>, &Type)| {
        let TypeInner::Array { base, size: size @ ArraySize::Pending(_), stride } = ty.inner else {
            return None;
        };
        let Ok(IndexableLength::Known(length)) = size.resolve(module.to_ctx()) else { return None };
        let size = ArraySize::Constant(length.try_into().ok()?);
        // The name keeps it apart from an equal type, and is not written.
        Some((
            handle,
            Type {
                name: Some(format!("{handle:?}")),
                inner: TypeInner::Array { base, size, stride },
            },
        ))
    };
    for (handle, ty) in Vec::from_iter(module.types.iter().filter_map(settled)) {
        module.types.replace(handle, ty);
    }
}

fn add_record(module: &mut Module, place: ResourceBinding) -> Handle<GlobalVariable> {
    let mut add = |inner| module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
    let base = add(TypeInner::Atomic(Scalar::U32));
    let variable = GlobalVariable {
        name: Some("sp_strays".into()),
        space: AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
        binding: Some(place),
        ty: add(TypeInner::Array { base, size: ArraySize::Dynamic, stride: 4 }),
        init: None,
        memory_decorations: Default::default(),
    };
    module.global_variables.append(variable, Span::UNDEFINED)
}

/// Adds statements to one function. Its expressions stay as they are, so `info` stays true of them.
struct Watcher<'a> {
    module: &'a Module,
    info: &'a FunctionInfo,
    function: &'a mut Function,
    record: Handle<GlobalVariable>,
    sites: &'a mut Vec<Site>,
}

impl Watcher<'_> {
    fn block(&mut self, block: Block) -> Block {
        let mut out = Block::new();
        for (mut statement, span) in block.span_into_iter() {
            let mut emitted = Vec::new();
            match &mut statement {
                Statement::Emit(range) => emitted.extend(range.clone()),
                Statement::Block(inner) => self.enter([inner]),
                Statement::If { accept, reject, .. } => self.enter([accept, reject]),
                Statement::Loop { body, continuing, .. } => self.enter([body, continuing]),
                Statement::Switch { cases, .. } => {
                    self.enter(cases.iter_mut().map(|it| &mut it.body))
                }
                Statement::Store { pointer, .. } | Statement::Atomic { pointer, .. } => {
                    self.path(*pointer, "writes", span, &mut out)
                }
                Statement::WorkGroupUniformLoad { pointer, .. } => {
                    self.path(*pointer, "reads", span, &mut out)
                }
                Statement::ImageStore { image, coordinate, .. } => {
                    self.texel([*image, *coordinate], None, "writes", span, &mut out)
                }
                Statement::Call { arguments, .. } => {
                    for &argument in arguments.iter() {
                        if self.type_of(argument).pointer_space().is_some() {
                            self.path(argument, "passes", span, &mut out);
                        }
                    }
                }
                _ => {}
            }
            out.push(statement, span);
            for handle in emitted {
                let own = self.function.expressions.get_span(handle);
                let span = if own.is_defined() { own } else { span };
                match self.function.expressions[handle] {
                    Expression::Load { pointer } => self.path(pointer, "reads", span, &mut out),
                    Expression::ImageLoad { image, coordinate, level, .. } => {
                        self.texel([image, coordinate], level, "reads", span, &mut out)
                    }
                    // A pointer that is formed and never used does no harm.
                    Expression::Access { base, .. }
                        if self.type_of(base).pointer_space().is_none() =>
                    {
                        self.step(handle, "reads", span, &mut out);
                    }
                    _ => {}
                }
            }
        }
        out
    }

    fn enter<'b>(&mut self, blocks: impl IntoIterator<Item = &'b mut Block>) {
        blocks.into_iter().for_each(|block| *block = self.block(std::mem::take(block)));
    }

    /// Watches every index on the way to what `pointer` points at.
    fn path(
        &mut self,
        mut pointer: Handle<Expression>,
        verb: &'static str,
        span: Span,
        out: &mut Block,
    ) {
        while let Some(base) = self.step(pointer, verb, span, out) {
            pointer = base;
        }
    }

    /// Watches the index of `access`, and gives what it is an index into.
    fn step(
        &mut self,
        access: Handle<Expression>,
        verb: &'static str,
        span: Span,
        out: &mut Block,
    ) -> Option<Handle<Expression>> {
        let (base, index) = match self.function.expressions[access] {
            Expression::Access { base, index } => (base, Ok(index)),
            Expression::AccessIndex { base, index } => (base, Err(index)),
            _ => return None,
        };
        let length = match (self.type_of(base).indexable_length_resolved(self.module), index) {
            (Ok(IndexableLength::Dynamic), _) => Expression::ArrayLength(base),
            (Ok(IndexableLength::Known(length)), Ok(_)) => {
                Expression::Literal(Literal::U32(length))
            }
            // A member, or a constant that naga has checked.
            _ => return Some(base),
        };
        let is_signed = index.is_ok_and(|index| self.is_signed(index));
        let index = index
            .unwrap_or_else(|constant| self.add(Expression::Literal(Literal::U32(constant)), out));
        let length = self.add(length, out);
        self.watch(
            [index, length],
            Site { name: self.name(base), verb, axis: "index", is_signed, span },
            out,
        );
        Some(base)
    }

    fn texel(
        &mut self,
        [image, coordinate]: [Handle<Expression>; 2],
        level: Option<Handle<Expression>>,
        verb: &'static str,
        span: Span,
        out: &mut Block,
    ) {
        let size =
            self.add(Expression::ImageQuery { image, query: ImageQuery::Size { level } }, out);
        for (index, axis) in (0..).zip(["x", "y"]) {
            let both = [coordinate, size]
                .map(|base| self.add(Expression::AccessIndex { base, index }, out));
            let is_signed = self.is_signed(coordinate);
            self.watch(both, Site { name: self.name(image), verb, axis, is_signed, span }, out);
        }
    }

    /// Adds `if u32(index) >= length { … }`.
    fn watch(&mut self, [index, length]: [Handle<Expression>; 2], site: Site, out: &mut Block) {
        let index = self.add(Expression::As { expr: index, target: Scalar::U32 }, out);
        let condition = self.add(
            Expression::Binary { op: BinaryOperator::GreaterEqual, left: index, right: length },
            out,
        );
        let mut accept = Block::new();
        let base = self.add(Expression::GlobalVariable(self.record), &mut accept);
        let one = self.add(Expression::Literal(Literal::U32(1)), &mut accept);
        let complement = self.add(
            Expression::Unary { op: naga::UnaryOperator::BitwiseNot, expr: index },
            &mut accept,
        );
        let changes = [
            (AtomicFunction::Add, one),
            (AtomicFunction::Max, complement),
            (AtomicFunction::Max, length),
        ];
        for (index, (fun, value)) in (WORDS * self.sites.len() as u32..).zip(changes) {
            let pointer = self.add(Expression::AccessIndex { base, index }, &mut accept);
            accept.push(Statement::Atomic { pointer, fun, value, result: None }, Span::UNDEFINED);
        }
        out.push(Statement::If { condition, accept, reject: Block::new() }, Span::UNDEFINED);
        self.sites.push(site);
    }

    fn add(&mut self, expression: Expression, out: &mut Block) -> Handle<Expression> {
        let (all, is_emitted) = (&mut self.function.expressions, !expression.needs_pre_emit());
        let (before, handle) = (all.len(), all.append(expression, Span::UNDEFINED));
        if is_emitted {
            out.push(Statement::Emit(all.range_from(before)), Span::UNDEFINED);
        }
        handle
    }

    fn type_of(&self, expression: Handle<Expression>) -> &TypeInner {
        self.info[expression].ty.inner_with(&self.module.types)
    }

    fn is_signed(&self, expression: Handle<Expression>) -> bool {
        self.type_of(expression).scalar_kind() == Some(ScalarKind::Sint)
    }

    /// That of the variable which an expression is part of.
    fn name(&self, expression: Handle<Expression>) -> String {
        let name = match self.function.expressions[expression] {
            Expression::Access { base, .. }
            | Expression::AccessIndex { base, .. }
            | Expression::Load { pointer: base } => {
                return self.name(base);
            }
            Expression::GlobalVariable(it) => self.module.global_variables[it].name.as_ref(),
            Expression::Constant(it) => self.module.constants[it].name.as_ref(),
            Expression::LocalVariable(it) => self.function.local_variables[it].name.as_ref(),
            Expression::FunctionArgument(at) => self.function.arguments[at as usize].name.as_ref(),
            _ => self.function.named_expressions.get(&expression),
        };
        name.cloned().unwrap_or_else(|| "a value".into())
    }
}
