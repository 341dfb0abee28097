//! Control flow. A call runs in place, a loop is unrolled, and an `if` runs both its arms.

use naga::{BinaryOperator, Block, Expression, Function, Span, Statement};

use super::{Frame, Lowering, Value};
use crate::Result;
use crate::graph::{Graph, Id};
use crate::op::Op;
use crate::source::Layer;

/// More turns than this are no loop that was meant to be unrolled.
const MOST_TURNS: usize = 256;

/// What is left to run, with the next statement last.
type Agenda<'a> = Vec<(&'a Statement, Span)>;

/// How some statements ended.
enum Flow {
    Done,
    Break,
    Continue,
    Return(Value),
}

fn agenda(block: &Block) -> Agenda<'_> {
    let mut all = Vec::from_iter(block.span_iter().map(|(statement, &span)| (statement, span)));
    all.reverse();
    all
}

fn jumps(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Return { .. } | Statement::Break | Statement::Continue => true,
        Statement::If { accept, reject, .. } => jumps(accept) || jumps(reject),
        Statement::Block(inner) => jumps(inner),
        _ => false,
    })
}

impl<'a> Lowering<'a> {
    /// A function with no result gives an empty list.
    pub(super) fn run(
        &mut self,
        layer: &'a Layer,
        function: &'a Function,
        arguments: Vec<Value>,
    ) -> Result<Value> {
        let (base, values) = (self.memory.len(), vec![None; function.expressions.len()]);
        let mut frame = Frame { layer, function, arguments, base, values };
        for (handle, variable) in function.local_variables.iter() {
            let span = function.local_variables.get_span(handle);
            let first = match variable.init {
                Some(init) => self.value(&frame, init)?,
                None => {
                    self.zero(layer, variable.ty).ok_or_else(|| layer.refusal("this type", span))?
                }
            };
            self.memory.push(first);
        }
        let flow = self.statements(&mut frame, agenda(&function.body))?;
        self.memory.truncate(base);
        Ok(if let Flow::Return(value) = flow { value } else { Value::List(Vec::new()) })
    }

    fn statements(&mut self, frame: &mut Frame<'a>, mut left: Agenda<'a>) -> Result<Flow> {
        while let Some((statement, span)) = left.pop() {
            match *statement {
                Statement::Emit(ref range) => {
                    for handle in range.clone() {
                        frame.values[handle.index()] = None;
                        frame.values[handle.index()] = Some(self.value(frame, handle)?);
                    }
                }
                Statement::Block(ref inner) => left.extend(agenda(inner)),
                Statement::Store { pointer, value } => {
                    let (Value::Pointer(place, path), value) =
                        (self.value(frame, pointer)?, self.value(frame, value)?)
                    else {
                        return Err(frame
                            .layer
                            .refusal("a store to anything but a function's variable", span));
                    };
                    *self.part(place, &path) = value;
                }
                Statement::Call { function, ref arguments, result } => {
                    let arguments =
                        arguments.iter().map(|&it| self.value(frame, it)).collect::<Result<_>>()?;
                    let name =
                        frame.layer.module.functions[function].name.as_deref().unwrap_or_default();
                    let value = self.call(name, arguments)?;
                    result
                        .into_iter()
                        .for_each(|result| frame.values[result.index()] = Some(value.clone()));
                }
                Statement::If { condition, ref accept, ref reject } => {
                    let condition = self.value(frame, condition)?.numbers()[0];
                    if let Some(holds) = self.graph.value(condition) {
                        left.extend(agenda(if holds == 1 { accept } else { reject }));
                        continue;
                    }
                    // Where an arm may return, all that follows belongs to the arms.
                    let rest = if jumps(accept) || jumps(reject) {
                        std::mem::take(&mut left)
                    } else {
                        Vec::new()
                    };
                    let arms = [accept, reject].map(|arm| [rest.clone(), agenda(arm)].concat());
                    match self.both_arms(frame, condition, arms, span)? {
                        Flow::Done => {}
                        flow => return Ok(flow),
                    }
                }
                Statement::Loop { ref body, ref continuing, break_if: None } => {
                    if let Flow::Return(value) = self.unroll(frame, body, continuing, span)? {
                        return Ok(Flow::Return(value));
                    }
                }
                Statement::Return { value: Some(value) } => {
                    return self.value(frame, value).map(Flow::Return);
                }
                Statement::Return { value: None } => {
                    return Ok(Flow::Return(Value::List(Vec::new())));
                }
                Statement::Break => return Ok(Flow::Break),
                Statement::Continue => return Ok(Flow::Continue),
                _ => return Err(frame.layer.refusal("this statement", span)),
            }
        }
        Ok(Flow::Done)
    }

    pub(super) fn part(&mut self, place: usize, path: &[usize]) -> &mut Value {
        path.iter().fold(&mut self.memory[place], |value, &at| match value {
            Value::List(items) => &mut items[at],
            other => other,
        })
    }

    /// Merges whatever the two leave different.
    fn both_arms(
        &mut self,
        frame: &mut Frame<'a>,
        condition: Id,
        [yes, no]: [Agenda<'a>; 2],
        span: Span,
    ) -> Result<Flow> {
        let (before, number) = (self.memory.clone(), self.graph.starts_of_ifs.len());
        self.graph.starts_of_ifs.push(self.graph.nodes.len());
        let first = self.statements(frame, yes)?;
        let after = std::mem::replace(&mut self.memory, before);
        let second = self.statements(frame, no)?;
        let returned = match (first, second) {
            (Flow::Done, Flow::Done) => None,
            (Flow::Return(yes), Flow::Return(no)) => Some((yes, no)),
            _ => {
                return Err(frame
                    .layer
                    .refusal("a loop that items leave at different times", span));
            }
        };
        let pairs =
            after.iter().zip(&self.memory).chain(returned.iter().map(|(yes, no)| (yes, no)));
        let sides = pairs.flat_map(|(yes, no)| {
            let mut others = no.numbers().into_iter();
            yes.numbers().into_iter().map(move |id| [id, others.next().unwrap_or(id)])
        });
        let mut merged = self.graph.merge(number, condition, sides.collect()).into_iter();
        let mut shaped = |like: &Value| like.map(&mut |id| merged.next().unwrap_or(id));
        self.memory = after[..after.len().min(self.memory.len())].iter().map(&mut shaped).collect();
        Ok(returned.map_or(Flow::Done, |(yes, _)| Flow::Return(shaped(&yes))))
    }

    fn unroll(
        &mut self,
        frame: &mut Frame<'a>,
        body: &'a Block,
        continuing: &'a Block,
        span: Span,
    ) -> Result<Flow> {
        if let Some((count, turn)) = self.counted(frame, body, continuing)? {
            return self.repeat(frame, count, turn, span).map(|()| Flow::Done);
        }
        for _ in 0..MOST_TURNS {
            match self.statements(frame, agenda(body))? {
                Flow::Done | Flow::Continue => _ = self.statements(frame, agenda(continuing))?,
                flow => return Ok(flow),
            }
        }
        Err(frame.layer.refusal("a loop of so many turns", span))
    }

    /// The `n` and one turn of `for (var i = 0u; i < n; i++)`, if that is the loop and `n` is an input. All
    /// items must then have the same `n`.
    fn counted(
        &mut self,
        frame: &Frame<'a>,
        body: &'a Block,
        continuing: &'a Block,
    ) -> Result<Option<(Id, Agenda<'a>)>> {
        let (mut turn, expressions) = (agenda(body), &frame.function.expressions);
        while let Some((Statement::Emit(_), _)) = turn.last() {
            turn.pop();
        }
        if let Some((&Statement::If { condition, .. }, _)) = turn.pop()
            && let Expression::Binary { op: BinaryOperator::Less, left, right } =
                expressions[condition]
            && let Expression::Load { pointer: counter } = expressions[left]
            && let Some(&Statement::Store { pointer, value }) = continuing.last()
            && let Expression::Binary { op: BinaryOperator::Add, right: step, .. } =
                expressions[value]
            && pointer == counter
            && !turn.iter().any(|(it, _)| matches!(it, Statement::Block(inner) if jumps(inner)))
        {
            let mut number = |handle| self.value(frame, handle).map(|value| value.numbers()[0]);
            let (start, step, count) = (number(left)?, number(step)?, number(right)?);
            let counts_up = [start, step].map(|id| self.graph.value(id)) == [Some(0), Some(1)];
            if counts_up && matches!(self.graph.op(count), Op::Input(_)) {
                return Ok(Some((count, [agenda(continuing), turn].concat())));
            }
        }
        Ok(None)
    }

    /// Makes a routine of one `turn`, whose first inputs and whose outputs are the variables that it changes.
    fn repeat(&mut self, frame: &Frame<'a>, count: Id, turn: Agenda<'a>, span: Span) -> Result<()> {
        let (memory, outer) = (Value::List(self.memory.clone()), self.graph.clone());
        let mut is_carried = vec![true; memory.numbers().len()];
        // The first try tells what is carried.
        let (_, before, after, _) =
            self.inner().turn(&outer, frame, &memory, &is_carried, turn.clone(), span)?;
        is_carried = before.iter().zip(&after).map(|(before, after)| before != after).collect();
        let (body, _, after, mut inputs) =
            self.inner().turn(&outer, frame, &memory, &is_carried, turn, span)?;
        let outputs = Vec::from_iter(
            after.into_iter().zip(&is_carried).filter_map(|(id, &is)| is.then_some(id)),
        );
        let routine = body.finish("turn", inputs.len(), &outputs);
        // It was offered all that the function has computed, and is passed only what it reads.
        let (turn, zero) = (&self.program.routines[routine], self.graph.bits(0));
        for (node, uses) in turn.graph.nodes.iter().zip(turn.uses()) {
            if let (Op::Input(at), 0) = (node.op, uses)
                && at >= outputs.len()
            {
                inputs[at] = zero;
            }
        }
        let read =
            inputs.iter().rposition(|&id| id != zero).map_or(0, |last| last + 1).max(outputs.len());
        inputs.truncate(read);
        self.program.routines[routine].inputs = read;
        inputs.push(count);
        let (call, mut flags, mut places) =
            (self.call_node(Op::Repeat(routine), &inputs), is_carried.into_iter(), 0..);
        let mut change = |id, kind| match flags.next() {
            Some(true) => self.result(call, places.next().unwrap_or(0), kind),
            _ => id,
        };
        self.memory = memory.map_with_kind(&mut change).items().into();
        Ok(())
    }

    /// Gives the numbers of memory before and after it, and what the caller must pass.
    #[expect(clippy::type_complexity, reason = "it has one caller, which takes them apart")]
    fn turn(
        mut self,
        outer: &Graph,
        frame: &Frame<'a>,
        memory: &Value,
        is_carried: &[bool],
        turn: Agenda<'a>,
        span: Span,
    ) -> Result<(Self, Vec<Id>, Vec<Id>, Vec<Id>)> {
        let carried =
            memory.numbers().into_iter().zip(is_carried).filter_map(|(id, &is)| is.then_some(id));
        let (mut inputs, mut flags, mut places) = (Vec::from_iter(carried), is_carried.iter(), 0..);
        let inside = memory.map_with_kind(&mut |id, kind| match flags.next() {
            Some(true) => {
                let operands = [
                    self.graph.bits(0),
                    self.graph.insert(Op::Input(places.next().unwrap_or(0)), &[]),
                ];
                if kind == naga::ScalarKind::Bool {
                    self.graph.make(Op::Below, &operands)
                } else {
                    operands[1]
                }
            }
            _ => self.import(outer, &Value::Number(id, kind), &mut inputs).numbers()[0],
        });
        self.memory = inside.items().into();
        let mut frame = frame.clone();
        for value in frame.arguments.iter_mut().chain(frame.values.iter_mut().flatten()) {
            *value = self.import(outer, value, &mut inputs);
        }
        let Flow::Done = self.statements(&mut frame, turn)? else {
            return Err(frame.layer.refusal("a jump out of a counted loop", span));
        };
        let after = Value::List(self.memory.clone()).numbers();
        Ok((self, inside.numbers(), after, inputs))
    }
}
