//! Findings as a SARIF 2.1.0 log.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::base::{FilePath, HashSet};
use crate::ide::{Severity, rules};
use crate::tools::findings::FindingLine;
use crate::tools::paging::Page;
use crate::workspace::View;

/// The `blocks` of the text answer that are no findings, such as a verdict or what was skipped, become notifications.
pub fn log(findings: &Page<FindingLine>, blocks: &[String], view: &View) -> Value {
    let ids: BTreeSet<&str> = findings.entries.iter().map(|finding| finding.id.as_str()).collect();
    let lines: HashSet<String> = findings.entries.iter().map(FindingLine::to_string).collect();
    let remarks = blocks.iter().filter(|block| !lines.contains(*block) && *block != "(no match)");
    let notifications: Vec<Value> = remarks.map(|text| json!({ "level": "note", "message": message(text) })).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "sharpscope",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": ids.into_iter().map(descriptor).collect::<Vec<_>>(),
            } },
            "columnKind": "utf16CodeUnits",
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications }],
            "results": findings.entries.iter().map(|finding| result(finding, view)).collect::<Vec<_>>(),
        }],
    })
}

/// A single brace would start a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

fn descriptor(id: &str) -> Value {
    let Some(about) = rules::all().map(|rule| rule.about()).find(|about| about.id == id) else {
        return json!({ "id": id });
    };
    json!({
        "id": id,
        "name": about.name,
        "shortDescription": message(about.summary),
        "help": message(&format!("Fix: {}.\n\nInstead of:\n{}\n\nWrite:\n{}", about.fix, about.bad, about.good)),
        "defaultConfiguration": { "level": level(about.severity) },
    })
}

fn result(finding: &FindingLine, view: &View) -> Value {
    let FindingLine { path, line, column, severity, id, message: text, fix, .. } = finding;
    let mut place = json!({ "artifactLocation": artifact(&view.base.join(path), view.snapshot.site.reach.root()) });
    if *line > 0 {
        place["region"] = json!({ "startLine": line, "startColumn": column.max(&1) });
    }
    json!({
        "ruleId": id,
        "level": level(*severity),
        "message": message(&fix.iter().fold(text.clone(), |text, fix| format!("{text}\nfix: {fix}"))),
        "locations": [{ "physicalLocation": place }],
    })
}

/// Code scanning services want paths from the repository's root.
fn artifact(file: &FilePath, root: &FilePath) -> Value {
    let escape = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    json!({ "uri": file.relative_to(root).bytes().map(escape).collect::<String>(), "uriBaseId": "SRCROOT" })
}
