//! Generates the twins from the WGSL. `src/generated` includes what this writes.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use sigmapack_codegen::{Form, Group, Program, Rules, Source, Width};
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::{Fma, MatrixCall, Method, Operation, Options, Precision, Shape, Signs};
use sigmapack_gpu::manifest;
use sigmapack_gpu::shader::Library;

/// The length of a stage's longest chain. With twice the registers, longer stages spare more stores than they cost.
const STAGES: Form = Form::Blocks { cycles: 36 };
const WASM_STAGES: Form = Form::Blocks { cycles: 72 };
const AVX512_STAGES: Form = Form::Blocks { cycles: 60 };

/// Each is compiled once, for all its callers. In place, they would double the time of a build.
const SHARED: &[&str] = &[
    "sp_mat3_svd",
    "sp_mat2_svd",
    "sp_mat3_eigh",
    "sp_mat3_det",
    "sp_mat3_decompose",
    "sp_mat3_log_strain",
    "sp_mat2_log_strain",
    "sp_mat3_svd_jacobi",
    "sp_impl_mat3_rotation_near",
    "sp_impl_mat3_small_values",
    "sp_impl_balanced",
    "sp_impl_balanced_inverse",
    "sp_impl_least_bound",
    "sp_impl_pinned_factors",
];

/// A page downloads its WebAssembly, so there size counts for more.
const SHARED_IN_WASM: &[&str] = &[
    "sp_impl_mat3_factors",
    "sp_impl_exp",
    "sp_impl_log",
    "sp_impl_quaternion_of",
    "sp_mat2_eigh",
];

fn is_wasm() -> bool {
    env::var("CARGO_CFG_TARGET_FAMILY").as_deref() == Ok("wasm")
}

/// The shared function that a call had better run in place: it is little else, or wants only a part.
fn in_place(MatrixCall { operation, options }: &MatrixCall) -> Option<&'static str> {
    [
        (Operation::Svd, options.signs == Signs::NonNegative, "sp_mat3_svd"),
        (Operation::Svd, options.signs == Signs::NonNegative, "sp_mat2_svd"),
        (Operation::Eigvalsh, true, "sp_mat3_eigh"),
        (Operation::ClosestRotation, true, "sp_impl_mat3_rotation_near"),
        (Operation::Decompose, options.shape == Shape::Homogeneous, "sp_mat3_decompose"),
    ]
    .into_iter()
    .find(|(own, is_so, name)| {
        own == operation && *is_so && name.contains(["mat2", "mat3"][options.layout.size() - 2])
    })
    .map(|(.., name)| name)
}

/// By their variants.
fn calls(precision: Precision) -> BTreeMap<usize, MatrixCall> {
    let mut all = BTreeMap::new();
    for kernel in manifest::entries().into_iter().flat_map(|entry| entry.kernels) {
        let &Call::Matrix(call) = kernel.call() else { continue };
        let fused = MatrixCall { options: Options { fma: Fma::Fused, ..call.options }, ..call };
        let forms =
            [call].into_iter().chain((call.options.method == Method::Jacobi).then_some(fused));
        all.extend(
            forms
                .filter(|it| it.options.layout.precision() == precision)
                .map(|it| (it.variant(), it)),
        );
    }
    all
}

/// Every routine in one precision, for a CPU that `fuses` multiply-adds or for one that does not.
fn compile(precision: Precision, fuses: bool) -> Result<(Program, Vec<Group>), Box<dyn Error>> {
    let (calls, width) = (calls(precision), precision.pick(Width::Single, Width::Double));
    let name = |variant: &usize| format!("{}_{variant}", calls[variant].operation.name);
    let mut library =
        [Library::Linalg.wgsl(), Library::Codec.wgsl(), include_str!("helpers.wgsl")].concat();
    library += sigmapack_gpu::points::SOLVE_WGSL;
    library.extend([2, 3].map(|size| {
        include_str!("points.wgsl")
            .replace("_N(", &format!("_{size}("))
            .replace("FLAT", &(size == 2).to_string())
    }));
    library.extend(calls.iter().map(|(variant, call)| call.function(&name(variant))));
    let overlays = [
        (true, include_str!("cpu.wgsl")),
        (fuses, include_str!("fused.wgsl")),
        (width == Width::Double, include_str!("double.wgsl")),
    ];
    let source = Source::new(
        &library,
        &Vec::from_iter(overlays.into_iter().filter_map(|(is_on, text)| is_on.then_some(text))),
    )?;

    let (mut program, mut members) = (Program::default(), Vec::new());
    for (variant, call) in &calls {
        let rules = match call.options.method {
            Method::Direct => Rules::Fast { fuses },
            Method::Reproducible | Method::Jacobi => {
                Rules::Exact { fuses: call.options.fma == Fma::Fused }
            }
        };
        let copied = in_place(call).filter(|_| !is_wasm());
        program.shared = SHARED.iter().copied().filter(|&it| Some(it) != copied).collect();
        program.shared.extend(SHARED_IN_WASM.iter().filter(|_| is_wasm()));
        members.push((*variant, program.add(&source, &name(variant), width, rules)?));
    }
    // A program that never asks for the Jacobi method can then leave it out.
    let (jacobi, members) = members
        .into_iter()
        .partition(|(variant, _)| calls[variant].options.method == Method::Jacobi);
    let mut groups =
        vec![Group { name: "matrices", members }, Group { name: "jacobi", members: jacobi }];
    groups.retain(|group| !group.members.is_empty());
    program.shared = SHARED.into();
    let others: &[(&str, &[(usize, &str)])] = precision.pick(
        &[
            ("recompose", &[(2, "sp_mat2_recompose"), (3, "sp_mat3_recompose")]),
            ("non_negative", &[(2, "sp_mat2_non_negative"), (3, "sp_mat3_non_negative")]),
            ("is_invertible", &[(2, "mat2_is_invertible"), (3, "mat3_is_invertible")]),
            ("octahedral", &[(2, "sp_oct8_encode"), (4, "sp_oct16_encode")]),
        ],
        &[(
            "points",
            &[
                (0, "fit_axes_2"),
                (1, "fit_2"),
                (2, "plane_axes_2"),
                (3, "plane_2"),
                (4, "fit_axes_3"),
                (5, "fit_3"),
                (6, "plane_axes_3"),
                (7, "plane_3"),
            ],
        )],
    );
    for &(name, functions) in others {
        let add = |&(key, function): &(usize, &str)| {
            program.add(&source, function, width, Rules::Fast { fuses }).map(|at| (key, at))
        };
        groups.push(Group { name, members: functions.iter().map(add).collect::<Result<_, _>>()? });
    }
    Ok((program, groups))
}

fn write_all() -> Result<(), Box<dyn Error>> {
    let (folder, architecture) = (env::var("OUT_DIR")?, env::var("CARGO_CFG_TARGET_ARCH")?);
    let write =
        |name: &str, text: String| fs::write(Path::new(&folder).join(format!("{name}.rs")), text);
    for (precision, name) in [(Precision::Single, "single"), (Precision::Double, "double")] {
        let (mut program, mut groups) = compile(precision, architecture == "aarch64")?;
        write(
            &format!("portable_{name}"),
            program.print(&groups, if is_wasm() { WASM_STAGES } else { STAGES }, ""),
        )?;
        let mut attributes = "";
        if architecture == "x86_64" {
            (program, groups) = compile(precision, true)?;
            attributes = r#"#[target_feature(enable = "avx2,bmi1,fma")]"#;
            write(&format!("avx2_{name}"), program.print(&groups, STAGES, attributes))?;
            let wider = r#"#[target_feature(enable = "avx512f,avx512dq,bmi1")]"#;
            write(&format!("avx512_{name}"), program.print(&groups, AVX512_STAGES, wider))?;
        }
        if precision == Precision::Single {
            groups.retain(|group| !["octahedral", "jacobi"].contains(&group.name));
            write("alone", program.print(&groups, Form::Alone, attributes))?;
        }
    }
    Ok(())
}

fn main() {
    println!("cargo::rerun-if-changed=build");
    if let Err(error) = write_all() {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}
