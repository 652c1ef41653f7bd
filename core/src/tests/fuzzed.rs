//! A quick, seeded run of the fuzz targets: valid inputs with pieces cut, repeated and overwritten.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::tiny_assembly::assembly;
use crate::fuzzing;

const CODE: &[u8] = include_bytes!("../../../tests/fixtures/binder/Shapes.cs");

fn survives(target: fn(&[u8]), cases: u32, seeds: &[&[u8]]) {
    let edits = prop::collection::vec((0..3u8, any::<Index>(), any::<Index>(), 1..12usize, any::<u8>()), 1..6);
    let config = ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&(any::<Index>(), edits), |(seed, edits)| {
        let seed = *seed.get(seeds);
        let mut bytes = seed.to_vec();
        for (kind, at, from, length, byte) in edits {
            let (at, from) = (at.index(bytes.len() + 1), from.index(seed.len()));
            let end = bytes.len().min(at + [length, 0, 1][usize::from(kind)]);
            let inserted = [&[][..], &seed[from..seed.len().min(from + length)], &[byte]][usize::from(kind)].to_vec();
            bytes.splice(at..end, inserted);
        }
        target(&bytes);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn source_and_bodies() {
    let directives = b"#define B\n#if (A && !B) || true\nclass X {\n#elif A == B\nstruct Y {\n#else\n#endif\nstring s = $\"\"\"{1}\"\"\"; }";
    survives(fuzzing::source, 600, &[CODE, directives]);
    survives(fuzzing::bodies, 40, &[CODE]);
}

#[test]
fn rules() {
    let seeds: [&[u8]; 3] = [
        include_bytes!("../../../tests/fixtures/verdicts/Declarations.cs"),
        include_bytes!("../../../tests/fixtures/verdicts/Bodies.cs"),
        include_bytes!("../../../tests/fixtures/verdicts/Warnings.cs"),
    ];
    survives(fuzzing::rules, 40, &seeds);
}

#[test]
fn visual_basic_source_and_bodies() {
    let seeds = super::visual_basic_limits::SAMPLES.map(str::as_bytes);
    survives(fuzzing::source, 300, &seeds);
    survives(|bytes| fuzzing::bodies_in("vb", bytes), 60, &seeds);
}

#[test]
fn fsharp_source_and_bodies() {
    let seeds = super::fsharp_limits::SAMPLES.map(str::as_bytes);
    survives(fuzzing::source, 300, &seeds);
    survives(|bytes| fuzzing::bodies_in("fsharp", bytes), 60, &seeds);
}

#[test]
fn markup() {
    let component = include_bytes!("../../../tests/fixtures/razor/Components/Pages/Yard.razor");
    let view = include_bytes!("../../../tests/fixtures/razor/Views/Dogs/Edit.cshtml");
    survives(fuzzing::markup, 30, &[component, view, "<é @a='@b' @(c)/>@using é\n@{ @:é@\n}@code{ @<é>".as_bytes()]);
    let xaml = r#"<W xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" xmlns:m='using:É' x:Class="É.W" x:DataType="m:W+é">
        <m:W.P><B x:Name="é" m:W.P="{x:Bind é[0].(m:W.P)#é, Source='{x:Static m:W.é}'}" Click="é" /></m:W.P></W>"#;
    let form =
        r#"<%@ Page Inherits="É.W" %><a:é runat=server OnÉ='é' T="<%# Eval("é") %>"><% if (é) { %><%-- é --%><% } %>"#;
    survives(fuzzing::markup, 120, &[xaml.as_bytes(), form.as_bytes()]);
}

#[test]
fn assets() {
    let unity = "--- !u!114 &1\n  m_Script: {guid: aa11}\n  P: é\n  - m_Target: {fileID: 1}\n    m_TargetAssemblyTypeName: é.A, B\n    m_MethodName: M";
    let godot = "[ext_resource path=\"res://A.cs\" id=1]\n[node name=\"é\"]\nscript = ExtResource( 1 )\nP = 1\n[connection from=\".\" to=\".\" method=\"M\"]";
    let settings = "{ /* é */ \"A\": { \"P\": [{ \"é:P\": 1, }] } }";
    survives(fuzzing::assets, 40, &[unity, godot, settings].map(str::as_bytes));
}

#[test]
fn solutions() {
    let sln =
        b"Microsoft Visual Studio Solution File\nProject(\"{9A}\") = \"A\", \"src\\A.csproj\", \"{1}\"\nEndProject";
    let slnx = b"<Solution><Folder Name='/a/'><Project Path='a/A.csproj'/></Folder></Solution>";
    survives(fuzzing::solution, 1000, &[sln, slnx, br#"{"solution": {"path": "b.slnx", "projects": ["A.csproj"]}}"#]);
}

#[test]
fn msbuild() {
    let seeds: [&[u8]; 3] = [
        b"'$(V.Split(';')[0].Substring(1, 2))' == '.2' and !(Exists('a.cs') or $([MSBuild]::Add(1, 2)) >= 3)",
        b"@(Compile->'%(Filename)', ';');**/*.cs;$([System.IO.Path]::Combine('a', '%41'))",
        b"<Project Sdk='Microsoft.NET.Sdk'><Import Project='*.csproj'/><Choose><When Condition='true'/></Choose></Project>",
    ];
    survives(fuzzing::msbuild, 1000, &seeds);
}

#[test]
fn metadata() {
    survives(fuzzing::metadata, 3000, &[&assembly("A", 1, "C")]);
}

#[test]
fn pdbs() {
    let pdb = super::tiny_pdb::pdb(
        &[("/w/a.cs", b"class A { }")],
        &[("/w/obj/G/G.T/a.g.cs", &"class B { } ".repeat(30))],
        "A,B",
    );
    survives(fuzzing::pdb, 3000, &[&pdb, &assembly("A", 1, "C")]);
}

#[test]
fn inputs_of_generators() {
    survives(fuzzing::generator_input, 1000, &[super::generated::PROTO, super::generated::RESX].map(str::as_bytes));
}

#[test]
fn patterns() {
    let seeds = [
        "F($$$a, $é)==>G($é, $$$a) + $\"{$é}\"",
        "if ($c) $s else { $$$b }==>{ $$$b\n$s; } // é",
        "$x==>($x)",
        "$s;==>",
    ];
    survives(fuzzing::pattern, 300, &seeds.map(str::as_bytes));
}

#[test]
fn stack_traces() {
    let seeds = [
        "N.éException: é ---> N.EException: b\n   at N.A`1.<>c.<M>b__4_0() in C:\\é\\a.cs:line 2\n   --- End of inner ---\n at N.A`1..ctor()",
        r#"{"e":"   at N.A`1.\u003CM\u003Eg__L|4_1(é[] é)\r\n   à N.A`1.get_Item(Int32 i) dans /a.cs:ligne 1"}"#,
        "at async void N.A<é>.M(int a, (é, T)[] b)+(é é) => { } x 2\nN.A`1/<M>d__4:MoveNext () (at a.cs:2)\n----- Inner Stack Trace",
        "  at N.A`1+B[é].<é>F1__B.é[é,é] (é.é& a) [0x00001] in <é>:0 \n/a.cs(2,0): at N.A`1.<<M>b__4_0>d.MoveNext()",
    ];
    survives(fuzzing::stack_trace, 4000, &seeds.map(str::as_bytes));
}

#[test]
fn selectors() {
    let seeds: [&[u8]; 5] = [
        b"N.M.A<T>.M(int, T[])",
        b"M:N.M.A`1.M(System.Int32,`0[])",
        b"a.cs:1:30",
        b"a.cs L1-2 N.M: class A<T>",
        b"A.operator +(A<T>, int)",
    ];
    survives(fuzzing::selector, 600, &seeds);
}
