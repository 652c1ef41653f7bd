//! What a rule or a check has to say about one place, and the check that needs no compiler.

use serde::Serialize;

use super::index::DocumentId;
use super::tree::Limit;
use super::{Bindings, Model, Shape, Unit};
use crate::base::{TextEdit, parallel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [(&str, Severity); 3] =
        [("info", Severity::Info), ("warning", Severity::Warning), ("error", Severity::Error)];

    pub fn name(self) -> &'static str {
        Severity::ALL[self as usize].0
    }
}

#[derive(Clone)]
pub struct Finding {
    pub document: DocumentId,
    pub at: u32,
    pub severity: Severity,
    pub id: &'static str,
    pub message: String,
    pub fix: Option<String>,
    /// What makes that fix, in the same document.
    pub edit: Option<TextEdit>,
}

#[derive(Clone)]
pub struct SyntaxError {
    pub at: u32,
    pub id: &'static str,
    pub message: String,
}

impl SyntaxError {
    pub fn in_document(self, document: DocumentId) -> Finding {
        Finding {
            document,
            at: self.at,
            severity: Severity::Error,
            id: self.id,
            message: self.message,
            fix: None,
            edit: None,
        }
    }
}

/// What we may not see of one project.
#[derive(Clone, Default)]
pub struct Gaps {
    /// Why it may have types and extension members that we do not know.
    pub names: Option<&'static str>,
    /// It sees declarations that we have read only in part, so that any error beyond syntax could be ours.
    pub is_past_limit: bool,
    /// A generator may add to its partial types.
    pub members: bool,
    /// We have all that its last build generated, and nothing has changed since.
    pub is_all_generated: bool,
    /// We may have given it files that it does not compile.
    pub files: bool,
    /// We may have given it library types and members that its compiler does not see.
    pub has_other_library: bool,
    /// Its compiler only warns of code that is indented too little.
    pub has_loose_layout: bool,
}

impl Gaps {
    /// Why finding no error in the project does not prove that it has none.
    pub fn reason(&self) -> Option<&'static str> {
        match self.names {
            Some(reason) => Some(reason),
            None if self.members => Some("generators may add members"),
            None if self.files => Some("we may not have all of its files and options"),
            None if self.has_other_library => Some("its class library is not the one at hand"),
            None => None,
        }
    }
}

/// Code that was not checked, and may well be valid.
pub struct Unread {
    pub document: DocumentId,
    pub at: u32,
    /// `None` where the parser failed without a certain reason.
    pub limit: Option<Limit>,
}

/// Something that the compiler may reject, and that we have no rule for. It keeps a verdict from being clean.
pub struct Doubt {
    pub document: DocumentId,
    pub at: u32,
    /// Such as "a function pointer".
    pub construct: &'static str,
}

#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub unread: Vec<Unread>,
    /// Errors that one of the gaps could explain, as warnings.
    pub withheld: Vec<Finding>,
    /// Likewise, those that rest on a type with a missing base. They are of use only beside those of an older revision.
    pub guesses: Vec<Finding>,
    /// The compiler's warnings that the source does not switch off, whatever the project makes of them.
    pub warnings: Vec<Finding>,
    pub doubts: Vec<Doubt>,
}

impl Checked {
    /// For a file of a language that we judge only in part, which `construct` names.
    pub fn in_part(document: DocumentId, error: Option<SyntaxError>, construct: &'static str) -> Checked {
        Checked {
            findings: Vec::from_iter(error.map(|error| error.in_document(document))),
            doubts: vec![Doubt { document, at: 0, construct }],
            ..Checked::default()
        }
    }

    pub fn add(&mut self, other: Checked) {
        self.findings.extend(other.findings);
        self.unread.extend(other.unread);
        self.withheld.extend(other.withheld);
        self.guesses.extend(other.guesses);
        self.warnings.extend(other.warnings);
        self.doubts.extend(other.doubts);
    }
}

/// Has each front end find the errors that are certain. What a missing package or a generator could explain is withheld.
pub struct Checker<'a> {
    pub model: &'a Model,
    pub bindings: &'a Bindings,
    /// By project.
    pub gaps: &'a [Gaps],
    pub wants_warnings: bool,
}

impl Checker<'_> {
    pub fn check(&self, documents: &[DocumentId]) -> Checked {
        self.check_with(documents, Vec::new())
    }

    /// With single units of other documents.
    pub fn check_with<'u>(&'u self, documents: &[DocumentId], units: Vec<(DocumentId, &'u Unit)>) -> Checked {
        let model = self.model;
        let mut all = Checked::default();
        let mut units: Vec<&Unit> = units.into_iter().map(|(_, unit)| unit).collect();
        let of_files = parallel::map(documents.to_vec(), |id| model.frontend(id).check_file(self, id));
        for (&id, of_file) in documents.iter().zip(of_files) {
            let all_units = self.bindings.units(model, id);
            // What is missing at the end of a member is reported just after it.
            let lies_in = |error: &Finding, unit: &Unit| (unit.span.start..=unit.span.end).contains(&error.at);
            let is_broken = |unit: &Unit| of_file.findings.iter().any(|error| lies_in(error, unit));
            let is_in_member = |error: &Finding| {
                all_units
                    .iter()
                    .any(|unit| matches!(unit.shape, Shape::Member | Shape::Statements) && lies_in(error, unit))
            };
            // After any other syntax error, what the file declares is in doubt.
            let summary = &model.document(id).summary;
            let is_intact = !summary.language().proves_only_syntax
                && !summary.is_unbalanced
                && of_file.findings.iter().all(is_in_member);
            if of_file.findings.is_empty() || is_intact {
                units.extend(all_units.iter().filter(|unit| !is_broken(unit)));
            }
            all.add(of_file);
        }
        for frontend in model.frontends() {
            let is_own = |unit: &&Unit| model.frontend(unit.scope.document).language() == frontend.language();
            let own: Vec<&Unit> = units.iter().copied().filter(is_own).collect();
            if !own.is_empty() {
                let mut checked = frontend.check_units(self, own);
                let doubtful = checked.findings.extract_if(.., |found| self.gaps_of(found.document).is_past_limit);
                checked.withheld.extend(doubtful.map(|found| Finding { severity: Severity::Warning, ..found }));
                all.add(checked);
            }
        }
        all
    }

    /// Of the project that compiles the document.
    pub fn gaps_of(&self, document: DocumentId) -> &Gaps {
        &self.gaps[self.model.document(document).assembly.index()]
    }
}
