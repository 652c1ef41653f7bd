//! `sharpscope index`, checked by decoding what it writes.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use protobuf::Message;
use scip::types::symbol_information::Kind;
use scip::types::{Index, PositionEncoding};

/// Whether it succeeded, and its stderr.
fn run(workspace: &Path, output: &Path, flags: &[&str]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sharpscope"));
    command
        .args(["index", "--format", "scip", "--no-sdk", "--output"])
        .arg(output)
        .arg("-p")
        .arg(workspace)
        .args(flags);
    let result = command.output().unwrap();
    (result.status.success(), String::from_utf8(result.stderr).unwrap())
}

fn decode(workspace: &Path) -> (Index, String) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.scip");
    let (is_success, log) = run(workspace, &output, &[]);
    assert!(is_success, "{log}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left");
    (Index::parse_from_bytes(&fs::read(output).unwrap()).unwrap(), log)
}

#[test]
fn every_symbol_of_the_sample_parses_and_is_described() {
    let (index, _) = decode(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/shop"));
    assert!(index.documents.len() > 10 && index.metadata.project_root.starts_with("file:///"));
    let all = index.documents.iter().flat_map(|document| &document.symbols).chain(&index.external_symbols);
    let global: HashSet<&String> = all.map(|one| &one.symbol).filter(|id| !id.starts_with("local ")).collect();
    for document in &index.documents {
        let related = document.symbols.iter().flat_map(|one| &one.relationships).map(|one| &one.symbol);
        for id in document.occurrences.iter().map(|one| &one.symbol).chain(related) {
            assert_eq!(&scip::symbol::format_symbol(scip::symbol::parse_symbol(id).expect(id)), id);
            assert!(global.contains(id) || document.symbols.iter().any(|one| one.symbol == *id), "{id}");
        }
    }
}

#[test]
fn positions_documentation_and_relationships_survive_decoding() {
    let folder = tempfile::tempdir().unwrap();
    let code = "/// <summary>Ends.</summary>\n/*😀*/ class Café : System.IDisposable { public void Dispose() => ((dynamic)0).Lost(); }";
    fs::write(folder.path().join("A.cs"), code).unwrap();
    let (index, log) = decode(folder.path());
    assert!(log.ends_with("out.scip: 1 file, 4 occurrences, 1 possible use left out\n"), "{log}");
    let document = &index.documents[0];
    assert_eq!(document.position_encoding, PositionEncoding::UTF16CodeUnitOffsetFromLineStart.into());
    assert_eq!((&document.occurrences[0].range[..], document.occurrences[0].symbol_roles), (&[1, 13, 17][..], 1));
    let [class, method] = &document.symbols[..] else { panic!("{:?}", document.symbols) };
    assert_eq!((class.kind, method.kind), (Kind::Class.into(), Kind::Method.into()));
    assert!(class.documentation[0].contains("<summary>Ends.</summary>"));
    assert!(class.relationships[0].is_implementation && class.relationships[0].symbol.ends_with("System/IDisposable#"));
    assert!(index.external_symbols.iter().any(|one| one.symbol == method.relationships[0].symbol));
}

#[test]
fn a_failure_says_why_and_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, output) = (folder.path(), folder.path().join("old.scip"));
    fs::write(&output, "old").unwrap();
    for ((is_success, log), cause) in [
        (run(&folder.join("Gone.sln"), &output, &[]), "Solution file not found"),
        (run(folder, &output, &["--sandbox"]), "drop --sandbox"),
        (run(folder, &folder.join("gone/out.scip"), &[]), "cannot write"),
        (run(folder, folder, &[]), "not a regular file"),
    ] {
        assert!(!is_success && log.contains(cause), "{log}");
    }
    assert_eq!(fs::read_to_string(output).unwrap(), "old");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}
