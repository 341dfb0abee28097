//! The function libraries, as other people's shaders use them.

use std::process::Command;

use sigmapack::conformance::{Tolerance, check_shader};
use sigmapack::shader::{Language, Library};

use crate::devices;

/// Calls one function of each library. `$` stands for a module path.
const USER: &str = "
    fn user(x: f32) -> vec3f {
        let factors = $linalg$sp_mat3_svd(mat3x3f(x, 0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 1.0));
        let code = $codec$sp_encode(x, $codec$SP_U16_FORMAT, $codec$SP_ROUND_NEAREST);
        let step = $fixed$sp_vec2_normalize_nearest(vec2i(3, 4), i32(x));
        return vec3f(factors.s.y, f32(code), f32(step.y));
    }";

fn user(path: impl Fn(Library) -> String) -> String {
    Library::ALL.iter().fold(USER.into(), |text, &l| text.replace(&format!("${l}$"), &path(l)))
}

fn assert_runs(wgsl: &str) {
    let right = |_| [5f32, 10.0, 8.0];
    let verdict = check_shader(&devices()[0], wgsl, "user", &[10f32], right, Tolerance::Ulp(8));
    assert!(verdict.unwrap_or_else(|error| panic!("{error}")).passed());
}

#[test]
fn they_import_by_concatenation() {
    assert_runs(
        &(Library::ALL.iter().map(|l| l.wgsl()).collect::<String>() + &user(|_| "".into())),
    );
}

#[test]
fn they_import_through_naga_oil() {
    use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor};
    let mut composer = Composer::default();
    for library in Library::ALL {
        let as_name = Some(format!("sigmapack::{library}"));
        let module =
            ComposableModuleDescriptor { source: library.wgsl(), as_name, ..Default::default() };
        composer.add_composable_module(module).unwrap();
    }
    let source =
        &format!("#import sigmapack::{{linalg, codec, fixed}}\n{}", user(|l| format!("{l}::")));
    let module = composer.make_naga_module(NagaModuleDescriptor { source, ..Default::default() });
    let module = module.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&composer)));
    let names: Vec<_> = module.functions.iter().filter_map(|(_, f)| f.name.as_deref()).collect();
    for called in ["sp_mat3_svd", "sp_encode", "sp_vec2_normalize_nearest", "user"] {
        assert!(names.iter().any(|name| name.starts_with(called)), "no {called} in {names:?}");
    }
}

#[test]
fn they_import_through_wesl() {
    let mut resolver = wesl::VirtualResolver::new();
    for library in Library::ALL {
        resolver.add_module(format!("package::{library}").parse().unwrap(), library.wgsl().into());
    }
    let root: wesl::ModulePath = "package::main".parse().unwrap();
    resolver.add_module(root.clone(), user(|library| format!("package::{library}::")).into());
    let mut compiler = wesl::Wesl::new("").set_custom_resolver(resolver);
    compiler.keep_declarations(vec!["user".into()]);
    assert_runs(&compiler.compile(&root).unwrap_or_else(|error| panic!("{error}")).to_string());
}

/// The declarations that users' shaders depend on.
fn public_declarations(library: Library) -> impl Iterator<Item = &'static str> {
    let declares =
        |line: &&str| ["fn ", "struct ", "const "].iter().any(|word| line.starts_with(word));
    let private = |line: &&str| ["sp_impl_", "SpImpl", "SP_IMPL_"].iter().any(|p| line.contains(p));
    library.wgsl().lines().filter(declares).filter(move |line| !private(line))
}

#[test]
fn their_signatures_are_pinned() {
    let lines = Library::ALL.iter().flat_map(|&library| public_declarations(library));
    let mut lines: Vec<_> = lines.map(|line| line.trim_end_matches(" {")).collect();
    lines.sort_unstable();
    assert_eq!(lines, include_str!("../data/wgsl_signatures.txt").lines().collect::<Vec<_>>());
}

/// Within such a branch, fast math would drop the fences that the zero makes.
#[test]
fn no_branch_shows_a_compiler_the_hidden_zero() {
    let tests = [" z == 0u", " z != 0u", "nan_bits == 0u", "nan_bits != 0u"];
    for line in Library::Linalg.wgsl().lines().filter(|line| line.contains(" if ")) {
        assert!(!tests.iter().any(|test| line.contains(test)), "{line}");
    }
}

#[test]
fn the_translations_that_are_checked_in_are_current_and_keep_the_contracts() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/translated");
    let forms = [
        (Language::Hlsl, "hlsl"),
        (Language::Glsl, "glsl"),
        (Language::GlslEs, "es.glsl"),
        (Language::Msl, "metal"),
        (Language::Godot, "gdshaderinc"),
    ];
    for (library, (language, extension)) in
        Library::ALL.iter().flat_map(|l| forms.map(|form| (l, form)))
    {
        let stored = std::fs::read_to_string(format!("{folder}/{library}.{extension}")).unwrap();
        assert!(
            stored == library.translate(language).unwrap(),
            "{library}.{extension}: run scripts/translate"
        );
        for contract in library.wgsl().lines().filter(|line| line.starts_with("///")) {
            assert!(stored.contains(contract), "{library}.{extension} lacks {contract}");
        }
    }
    let header = Library::translate_together(Library::ALL, Language::Cpp).unwrap();
    let stored = std::fs::read_to_string(format!("{folder}/sigmapack.hpp")).unwrap();
    assert!(stored == header, "sigmapack.hpp: run scripts/translate");
    assert!(
        header.contains("from 1/16 up.\nSIGMAPACK_FUNCTION unsigned e4m11_encode(float value)")
    );
}

#[test]
fn every_name_that_a_shader_declares_has_our_prefix() {
    for &language in Language::ALL {
        let text = Library::translate_together(Library::ALL, language).unwrap();
        let heads = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
        let heads = heads.filter_map(|line| Some(&line[..line.find(['(', '{', '=', ':'])?]));
        let names = heads.filter_map(|head| head.split_whitespace().skip(1).last());
        let strays =
            names.filter(|name| !name.to_lowercase().starts_with("sp") && *name != "metal");
        // The header has a namespace instead.
        assert!(
            language == Language::Cpp || strays.clone().count() == 0,
            "{:?}",
            Vec::from_iter(strays)
        );
    }
}

#[test]
fn translations_keep_every_name_and_add_no_entry_point() {
    for (&library, &language) in
        Library::ALL.iter().flat_map(|l| Language::ALL.iter().map(move |to| (l, to)))
    {
        let text = library.translate(language).unwrap();
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for line in public_declarations(library) {
            let name = line.split([' ', '(', ':']).nth(1).unwrap();
            assert!(
                words.contains(&name) || language == Language::Cpp,
                "no {name} in {library} as {language}"
            );
        }
        assert!(!text.contains("#version") && !text.contains("main("), "{library} as {language}");
    }
}

#[test]
fn glslang_compiles_the_three_pasted_together_twice() {
    let glsl = "out vec4 color; uniform float x; uniform sampler2D field;
        void main() {
            color = vec4(sp_mat3_svd(mat3(x)).s.y, sp_vec2_normalize_nearest(ivec2(x), 64).x,
                sp_sample_bilinear(field, vec2(x), uvec2(SP_E4M11_FORMAT)));
        }";
    let hlsl = "Texture2D<float4> field;
        float4 main(float x : X) : SV_Target {
            float2x2 u = sp_mat2_svd((float2x2)x).u;
            return float4(sp_mat3_svd((float3x3)x).s.y + u[1].x, sp_vec2_normalize_nearest((int2)x, 64).x,
                sp_sample_bilinear(field, (float2)x, (uint2)SP_E4M11_FORMAT));
        }";
    let folder = tempfile::tempdir().unwrap();
    for (language, version, main, flags) in [
        (Language::GlslEs, "#version 300 es\n", glsl, &[][..]),
        (Language::Glsl, "#version 330 core\n", glsl, &[]),
        (Language::Glsl, "#version 460 core\n", glsl, &[]),
        // Godot hands on its shaders much as they are, to glslang and to GL's drivers.
        (Language::Godot, "#version 450\n", glsl, &[]),
        (
            Language::Godot,
            "#version 300 es\nprecision highp float; precision highp int;\n",
            glsl,
            &[],
        ),
        (Language::Hlsl, "", hlsl, &["-D", "-V", "-e", "main"]),
    ] {
        let pasted: String =
            Library::ALL.repeat(2).iter().map(|l| l.translate(language).unwrap()).collect();
        std::fs::write(folder.path().join("user.frag"), [version, &pasted, main].concat()).unwrap();
        let output = Command::new("glslangValidator")
            .args(flags)
            .arg("user.frag")
            .current_dir(&folder)
            .output();
        let output =
            output.expect("install glslang (Debian, Ubuntu: glslang-tools), or run scripts/test");
        assert!(output.status.success(), "{language}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn compose_undoes_decompose_and_quaternions_rotate_and_tensors_take_their_entries_by_name() {
    let own = "
        fn rebuilt(x: f32) -> vec4f {
            let m = mat4x4f(0, -x, 0, 0,  0, 0, 3, 0,  0.5, 0, 0, 0,  7, 8, 9, 1);
            return sp_mat4_compose(sp_mat4_decompose(m)) * vec4f(1, 2, 4, 1);
        }
        fn turned(x: f32) -> vec4f {
            return vec4f(sp_quat_rotate(vec4f(0.6, 0, 0, 0.8), vec3f(x, 25, 50)), 0);
        }
        fn tensors(x: f32) -> vec4f {
            return vec4f(sp_mat3_symmetric(x, 1, 2, 5, 3, 9) * vec3f(1, 10, 100), sp_mat2_symmetric(x, 1, 5)[1].x);
        }";
    let wgsl = [Library::Linalg.wgsl(), own].concat();
    for (name, right) in [
        ("rebuilt", [9f32, 2.0, 15.0, 1.0]),
        ("turned", [6.0, -41.0, 38.0, 0.0]),
        ("tensors", [216.0, 351.0, 932.0, 1.0]),
    ] {
        let verdict =
            check_shader(&devices()[0], &wgsl, name, &[6f32], |_| right, Tolerance::Absolute(1e-5));
        assert!(verdict.unwrap_or_else(|error| panic!("{error}")).passed(), "{name}");
    }
}

#[test]
fn glslang_compiles_the_codec_for_webgl_1() {
    let folder = tempfile::tempdir().unwrap();
    let main = "uniform sampler2D field; void main() { gl_FragColor = sp_texel_encode(sp_texel_decode(texture2D(field, vec2(0)))); }";
    let text = ["#version 100\n", include_str!("../../shaders/codec_es100.glsl"), main].concat();
    std::fs::write(folder.path().join("user.frag"), text).unwrap();
    let output =
        Command::new("glslangValidator").arg("user.frag").current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn normalization_takes_any_integers_and_keeps_the_bits_of_short_ones() {
    use sigmapack::fixed::{self, Method};
    let own = "
        fn nearest(v: vec4i) -> vec4i { return vec4i(sp_vec3_normalize_nearest(v.xyz, v.w), 0); }
        fn truncate(v: vec4i) -> vec4i { return vec4i(sp_vec3_normalize_truncate(v.xyz, v.w), 0); }
        fn flat(v: vec4i) -> vec4i { return vec4i(sp_vec2_normalize_nearest(v.xy, v.w), 0, 0); }";
    let sizes = [0, 3, -4, 32767, -32768, 32768, -65535, 3 << 16, 4 << 16, i32::MAX, i32::MIN];
    let pairs = || sizes.into_iter().flat_map(|a| sizes.map(|b| [a, b]));
    let inputs = Vec::from_iter(pairs().flat_map(|[x, y]| pairs().map(move |[z, s]| [x, y, z, s])));
    for (name, method) in
        [("nearest", Method::Nearest), ("truncate", Method::Truncate), ("flat", Method::Nearest)]
    {
        let right = |[x, y, z, speed]: [i32; 4]| {
            let v = [x, y, if name == "flat" { 0 } else { z }];
            let is_short = v.iter().chain([&speed]).all(|&n| i16::try_from(n).is_ok());
            let top = if is_short { i16::MAX.into() } else { i32::MAX };
            let [x, y, z] = fixed::normalize32_vec3(v, speed, method).unwrap().map(|n| n.min(top));
            [x, y, z, 0]
        };
        let wgsl = [Library::Fixed.wgsl(), own].concat();
        for device in devices() {
            let verdict =
                check_shader(device, &wgsl, name, &inputs, right, Tolerance::Exact).unwrap();
            assert!(verdict.passed(), "{name}: {verdict}");
        }
    }
}

#[test]
fn a_part_of_a_library_holds_what_it_reaches_and_no_more() {
    let names =
        [&["sp_mat3_svd"][..], &["sp_encode", "SP_U16_FORMAT"], &["sp_vec2_normalize_nearest"]];
    let parts = String::from_iter(
        Library::ALL.iter().zip(names).map(|(it, names)| it.only(names).unwrap()),
    );
    assert!(
        !parts.contains("fn sp_mat3_eigh")
            && !parts.contains("fn sp_decode")
            && parts.contains("/// The signed SVD")
    );
    assert_runs(&(parts + &user(|_| "".into())));
    assert!(
        Library::Linalg.only(&["sp_encode"]).unwrap_err().to_string().contains("that is in codec")
    );
    let svd =
        sigmapack::Kernel::from_id("svd/mat3/direct").unwrap().source(Language::Wgsl).unwrap();
    assert!(svd.lines().count() < 500, "{}", svd.lines().count());
    // Whatever a part lacked would not compile.
    for &library in Library::ALL {
        for name in
            public_declarations(library).filter_map(|line| line.split([' ', '(', ':']).nth(1))
        {
            library.translate_only(&[name], Language::GlslEs).unwrap();
        }
    }
}
