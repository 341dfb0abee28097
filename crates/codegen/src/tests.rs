//! Seeded random WGSL, against the values that it was written to have.

use crate::{Op, Plain, Program, Routine, Rules, Source, Width};

const FAST: Rules = Rules::Fast { fuses: true };

fn compiled(wgsl: &str, rules: Rules, shared: &[&'static str]) -> crate::Result<(Program, usize)> {
    let mut program = Program { shared: shared.into(), ..Program::default() };
    let number = program.add(&Source::new(wgsl, &[])?, "f", Width::Single, rules)?;
    Ok((program, number))
}

/// That of the function `f`.
pub fn routine(wgsl: &str) -> Routine {
    let (program, number) = compiled(wgsl, FAST, &[]).unwrap();
    program.routines[number].clone()
}

/// Of the nodes that it needs.
pub fn count(routine: &Routine, op: Op) -> usize {
    routine
        .graph
        .nodes
        .iter()
        .zip(routine.uses())
        .filter(|(node, uses)| node.op == op && *uses > 0)
        .count()
}

/// An expression of so many nodes.
pub fn long(inner: &str, nodes: usize) -> String {
    format!("{}{inner}{}", "sqrt(".repeat(nodes), ")".repeat(nodes))
}

fn run(wgsl: &str, rules: Rules, shared: &[&'static str], inputs: &[u32]) -> Vec<f32> {
    let (program, number) =
        compiled(wgsl, rules, shared).unwrap_or_else(|error| panic!("{error}\n{wgsl}"));
    let outputs =
        program.interpreter(number)(&Vec::from_iter(inputs.iter().map(|&bits| Plain(bits.into()))));
    outputs.iter().map(|bits| f32::from_bits(bits.0 as u32)).collect()
}

/// Writes an expression, and works out its value in plain Rust as it goes.
struct Author {
    state: u64,
    names: Vec<(String, f32)>,
    /// Whether a product has been rounded, so that fusing it might change the value.
    has_rounded: bool,
}

const HELPERS: &str = "
    fn side(x: f32) -> f32 { return bitcast<f32>((bitcast<u32>(x) & 0x80000000u) | 0x3f800000u); }
    fn larger(a: f32, b: f32) -> f32 { if a < b { return b; } return a; }
    fn lead(a: f32, b: f32) -> f32 { var gap = 0.0; if !(a <= b) { gap = a - b; } return gap; }";

impl Author {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % limit
    }

    fn product(&mut self, a: f32, b: f32) -> f32 {
        self.has_rounded |= f64::from(a * b) != f64::from(a) * f64::from(b);
        a * b
    }

    fn float(&mut self, depth: usize) -> (String, f32) {
        if depth == 0 {
            let at = self.below(self.names.len());
            return self.names[at].clone();
        }
        let [(p, a), (q, b), (r, c)] = [1, 1, depth].map(|less| self.float(depth - less));
        match self.below(17) {
            0 => (format!("({p} + {q})"), a + b),
            1 => (format!("({p} - {q})"), a - b),
            2 | 3 => (format!("({p} * {q})"), self.product(a, b)),
            4 => (format!("(-{p})"), -a),
            5 => (format!("abs({p})"), a.abs()),
            6 => (format!("min({p}, max({q}, {r}))"), a.min(b.max(c))),
            7 => (format!("({p} / (abs({q}) + 1.0))"), a / (b.abs() + 1.0)),
            8 => (format!("floor({p} * 0.5)"), (a * 0.5).floor()),
            9 => (
                format!("select({p}, {q}, {r} < {p} || {q} == {r})"),
                if c < a || b == c { b } else { a },
            ),
            10 => (
                format!("select({p}, {q}, !({r} <= {p}) && {q} != {r})"),
                if c > a && b != c { b } else { a },
            ),
            // The sign of a zero is not kept.
            11 => (format!("({p} * side({q} + 0.25))"), {
                self.has_rounded |= b == -0.25;
                a * 1f32.copysign(b + 0.25)
            }),
            12 => (format!("larger({p}, {q})"), a.max(b)),
            13 => (format!("lead({p}, {q})"), (a - b).max(0.0)),
            14 => (format!("dot(vec2f({p}, {q}), vec2f({r}, 1.0).yx)"), a + self.product(b, c)),
            15 => (
                format!("(mat2x2f({p}, 0.0, {q}, {r}) * vec2f(-1.0, {r})).x"),
                self.product(b, c) - a,
            ),
            _ => (
                format!("f32((i32(clamp({p}, -99.0, 99.0)) * 3 - 7) >> 1u)"),
                ((a.clamp(-99.0, 99.0) as i32 * 3 - 7) >> 1) as f32,
            ),
        }
    }
}

#[test]
fn random_expressions_have_their_values_under_all_rules() {
    let mut compared = 0;
    for seed in 0..400 {
        let mut author = Author { state: seed, names: Vec::new(), has_rounded: false };
        let inputs = [(); 3].map(|()| author.below(19) as f32 * 0.5 - 4.0);
        author.names.extend(["x", "y", "z"].map(String::from).into_iter().zip(inputs));
        let mut body = String::from("let zero = 0.0; let one = 1.0;");
        author.names.extend([("zero".into(), 0.0), ("one".into(), 1.0)]);
        for name in ["a", "b", "c"] {
            let (text, value) = author.float(2);
            body += &format!("let {name} = {text};\n");
            author.names.push((name.into(), value));
        }
        let wgsl = format!(
            "{HELPERS}\nfn f(x: f32, y: f32, z: f32) -> vec3f {{ {body} return vec3f(a, b, c); }}"
        );
        let right = Vec::from_iter(author.names[5..].iter().map(|(_, value)| *value));
        let all =
            [Rules::Literal, Rules::Exact { fuses: false }, Rules::Fast { fuses: false }, FAST];
        for rules in all.into_iter().filter(|&rules| rules != FAST || !author.has_rounded) {
            for shared in [&[][..], &["larger", "lead"]] {
                assert_eq!(
                    run(&wgsl, rules, shared, &inputs.map(f32::to_bits)),
                    right,
                    "{rules:?} {inputs:?}\n{wgsl}"
                );
            }
            compared += usize::from(rules == FAST);
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn a_loop_runs_as_often_as_an_input_says() {
    let wgsl = "fn f(x: f32, n: u32) -> vec2f {
        var pair = vec2f(0.0, 1.0);
        for (var i = 0u; i < n; i++) { pair = vec2f(pair.y, pair.x + pair.y * x); }
        return pair;
    }";
    assert_eq!(run(wgsl, FAST, &[], &[1f32.to_bits(), 10]), [55.0, 89.0]);
    assert_eq!(run(wgsl, FAST, &[], &[2f32.to_bits(), 0]), [0.0, 1.0]);
}

#[test]
fn what_it_does_not_take_is_an_error_with_the_line() {
    for (statement, cause) in [
        ("y = sin(x);", "this expression"),
        ("y = vec2f(x, y)[i32(x)];", "an index that varies"),
        ("while y < x { y += 1.0; }", "a loop that items leave at different times"),
    ] {
        let wgsl = format!("fn f(x: f32) -> f32 {{\nvar y = 0.0;\n{statement}\nreturn y;\n}}");
        let said = compiled(&wgsl, FAST, &[]).err().expect(statement).to_string();
        assert!(said.contains(cause) && said.ends_with(&format!("line 3: {statement}")), "{said}");
    }
}

#[test]
fn an_overlay_replaces_a_constant_before_it_is_folded() {
    let library =
        "const THIRD: f32 = 0.33333334; fn f(x: f32) -> f32 { return x * (THIRD * 2.0); }";
    let source = Source::new(library, &["enable wgpu_f64; const THIRD: f64 = 1.0 / 3.0;"]).unwrap();
    let mut program = Program::default();
    let number = program.add(&source, "f", Width::Double, FAST).unwrap();
    assert_eq!(
        program.interpreter(number)(&[Plain(1f64.to_bits())]),
        [Plain((2f64 / 3.0).to_bits())]
    );
    assert!(Source::new(library, &["const HALF: f32 = 0.5;"]).is_err());
}
