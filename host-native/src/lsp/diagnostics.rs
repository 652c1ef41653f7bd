//! Diagnostics for the open files. A client that pulls them gets none pushed, or it would show each twice.

use std::collections::HashMap;
use std::time::Duration;

use lsp_server::Request;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::request::{Request as _, WorkspaceDiagnosticRefresh};
use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString};
use serde_json::{Value, json};
use sharpscope_core::analysis::{Analysis, Problem, Severity};
use sharpscope_core::host_tools::FilePath;

use super::client::Client;
use super::documents::Documents;
use super::translator::Translator;
use super::{notify, send};

/// So that a burst of keys is checked once.
const AFTER_AN_EDIT: Duration = Duration::from_millis(50);
/// How often we look for what has changed on disk alone.
const AT_REST: Duration = Duration::from_secs(2);

/// A file that no project compiles has none.
pub fn of(analysis: &Analysis, translator: &Translator, path: &FilePath) -> Vec<Diagnostic> {
    let Ok(file) = analysis.file(path.as_str()) else { return Vec::new() };
    let diagnostic = |problem: Problem| Diagnostic {
        range: translator.range(&file, &problem.range),
        severity: Some(match problem.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(problem.id)),
        source: Some("sharpscope".to_owned()),
        message: match problem.fix {
            Some(fix) => format!("{}\nfix: {fix}", problem.message),
            None => problem.message,
        },
        ..Diagnostic::default()
    };
    analysis.problems(&file).unwrap_or_default().into_iter().map(diagnostic).collect()
}

pub struct Publisher {
    /// False for a client that pulls, and cannot be asked to pull again.
    has_work: bool,
    expects_news: bool,
    published: HashMap<FilePath, Published>,
    /// Of the code, when the client last had reason to pull.
    fingerprint: Option<u64>,
    refreshes: i32,
}

struct Published {
    uri: String,
    edition: u64,
    fingerprint: u64,
    diagnostics: Vec<Diagnostic>,
}

impl Publisher {
    pub fn new(client: &Client) -> Publisher {
        let has_work = !client.pulls_diagnostics || client.refreshes_diagnostics;
        Publisher { has_work, expects_news: false, published: HashMap::new(), fingerprint: None, refreshes: 0 }
    }

    pub fn expect_news(&mut self) {
        self.expects_news = true;
    }

    pub fn rest(&mut self) {
        self.expects_news = false;
    }

    /// How long the client has to be quiet before [`Publisher::publish`] is due.
    pub fn patience(&self, documents: &Documents) -> Option<Duration> {
        if !self.has_work {
            None
        } else if self.expects_news {
            Some(AFTER_AN_EDIT)
        } else if documents.all().is_empty() {
            None
        } else {
            Some(AT_REST)
        }
    }

    /// If it is cancelled, the next call goes on where it stopped.
    pub fn publish(&mut self, analysis: &Analysis, client: &Client, documents: &Documents) {
        if client.pulls_diagnostics {
            self.ask_to_pull(analysis.fingerprint());
        } else {
            self.push(analysis, &Translator::new(client, documents));
        }
        self.rest();
    }

    fn ask_to_pull(&mut self, fingerprint: u64) {
        if self.fingerprint.replace(fingerprint).is_some_and(|before| before != fingerprint) {
            self.refreshes += 1;
            send(Request::new(self.refreshes.into(), WorkspaceDiagnosticRefresh::METHOD.to_owned(), Value::Null));
        }
    }

    fn push(&mut self, analysis: &Analysis, translator: &Translator) {
        let documents = translator.documents.all();
        for (_, closed) in self.published.extract_if(|path, _| !documents.contains_key(path)) {
            notify(PublishDiagnostics::METHOD, json!({ "uri": closed.uri, "diagnostics": [] }));
        }
        let fingerprint = analysis.fingerprint();
        let mut newest_first = Vec::from_iter(documents);
        newest_first.sort_by_key(|(_, document)| std::cmp::Reverse(document.edition));
        for (path, document) in newest_first {
            // After each of its edits an agent waits for word, even if that is the same as before.
            let last = self.published.get(path).filter(|last| last.edition == document.edition);
            if last.is_some_and(|last| last.fingerprint == fingerprint) {
                continue;
            }
            let diagnostics = of(analysis, translator, path);
            if last.is_none_or(|last| last.diagnostics != diagnostics) {
                let mut params = json!({ "uri": document.uri, "diagnostics": diagnostics });
                if let Some(version) = document.version {
                    params["version"] = version.into();
                }
                notify(PublishDiagnostics::METHOD, params);
            }
            let published =
                Published { uri: document.uri.clone(), edition: document.edition, fingerprint, diagnostics };
            self.published.insert(path.clone(), published);
        }
    }
}
