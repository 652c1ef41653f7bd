//! The built-in tier of `check`: the errors that are certain. What a missing package or a generator could explain is
//! left unsaid.

pub mod fsharp;
pub mod suggest;

use super::{Finding, Severity};
use crate::base::{Span, parallel};
use crate::decl::{Language, Modifiers};
use crate::lang::csharp::bind::Fault;
use crate::lang::csharp::syntax::errors::{self, SyntaxError};
use crate::model::index::{DocumentId, TypeId};
use crate::model::{Bindings, Model, Symbol, Ty, Unit};

/// What we may not see of one project.
#[derive(Clone, Default)]
pub struct Gaps {
    /// Why it may have types and extension members that we do not know.
    pub names: Option<&'static str>,
    /// A generator may add to its partial types.
    pub members: bool,
    /// We may have given it files that it does not compile.
    pub files: bool,
    /// Ours has types that its class library lacks.
    pub has_older_library: bool,
    /// Its F# may be indented too little.
    pub has_loose_layout: bool,
}

#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    /// Where the parser failed without a certain reason.
    pub unread: Vec<(DocumentId, u32)>,
    /// Errors that one of the gaps could explain, as warnings.
    pub withheld: Vec<Finding>,
}

pub struct Checker<'a> {
    pub model: &'a Model,
    pub bindings: &'a Bindings,
    /// By project.
    pub gaps: &'a [Gaps],
}

impl Checker<'_> {
    pub fn check(&self, documents: &[DocumentId]) -> Checked {
        self.check_with(documents, Vec::new())
    }

    /// With single units of other documents.
    pub fn check_with<'u>(&'u self, documents: &[DocumentId], units: Vec<(DocumentId, &'u Unit)>) -> Checked {
        let is_csharp = |id: DocumentId| self.model.document(id).summary.language() == Language::CSharp;
        let (documents, other_documents): (Vec<_>, Vec<_>) = documents.iter().partition(|&&id| is_csharp(id));
        let (units, other_units): (Vec<_>, Vec<_>) = units.into_iter().partition(|unit| is_csharp(unit.0));
        let mut all = self.check_csharp(documents, units);
        if !(other_documents.is_empty() && other_units.is_empty()) {
            all.findings.extend(self.check_fsharp(other_documents, other_units));
        }
        all
    }

    fn check_csharp<'u>(&'u self, documents: Vec<DocumentId>, mut units: Vec<(DocumentId, &'u Unit)>) -> Checked {
        let model = self.model;
        let broken = parallel::map(documents, |id| (id, errors::first_token_error(model.document(id).summary.code())));
        let mut all = Checked::default();
        for (id, error) in broken {
            match error {
                Some(error) => all.findings.push(of_syntax(id, error)),
                None => units.extend(self.bindings.units(model, id).iter().map(|unit| (id, unit))),
            }
        }
        for one in parallel::map(units, |(id, unit)| self.check_unit(id, unit)) {
            all.findings.extend(one.findings);
            all.unread.extend(one.unread);
            all.withheld.extend(one.withheld);
        }
        all
    }

    fn check_unit(&self, document: DocumentId, unit: &Unit) -> Checked {
        let faults = match unit.faults(self.model) {
            Ok(faults) => faults,
            Err(doubtful) => return self.explain(document, unit, doubtful),
        };
        let (certain, withheld): (Vec<_>, Vec<_>) = faults.into_iter().partition(|fault| {
            self.is_certain(document, fault) && !fsharp::interop::may_explain(self.model, unit, fault)
        });
        let finding = |fault: Fault, severity| {
            let missing = fault.missing.as_ref().filter(|_| severity == Severity::Error);
            let fix = missing.and_then(|missing| suggest::fix(self.model, unit.scope, missing));
            Finding { document, at: fault.at, severity, id: fault.id, message: fault.message, fix }
        };
        let all = |faults: Vec<Fault>, severity| faults.into_iter().map(|fault| finding(fault, severity)).collect();
        Checked {
            findings: all(certain, Severity::Error),
            unread: Vec::new(),
            withheld: all(withheld, Severity::Warning),
        }
    }

    fn explain(&self, document: DocumentId, unit: &Unit, doubtful: Span) -> Checked {
        match errors::missing_semicolon(self.model.document(document).summary.code(), unit.shape, unit.span, doubtful) {
            Some(error) => Checked { findings: vec![of_syntax(document, error)], ..Checked::default() },
            None => Checked { unread: vec![(document, doubtful.start)], ..Checked::default() },
        }
    }

    fn is_certain(&self, document: DocumentId, fault: &Fault) -> bool {
        let (model, gaps) = (self.model, &self.gaps[self.model.document(document).assembly.index()]);
        let is_whole = |id: TypeId| match model.index.ty(id).in_library {
            Some(_) => gaps.names.is_none() || model.primitive(crate::decl::Primitive::Object).id() == Some(id),
            None => !self.may_gain_members(id) && model.form(Symbol::Type(id)).is_none(),
        };
        let with_ancestors = |id: TypeId| {
            let ancestry = model.ancestry(id);
            let of_source = |&above: &TypeId| model.index.ty(above).in_library.is_none();
            let interfaces =
                ancestry.interfaces.iter().filter_map(Ty::id).filter(move |it| fault.id == "CS0535" || of_source(it));
            std::iter::once(id).chain(ancestry.classes.iter().filter_map(Ty::id)).chain(interfaces)
        };
        let is_of_library = |ty: &Ty| ty.id().is_some_and(|id| model.index.ty(id).in_library.is_some());
        let is_doubtful = match fault.id {
            "CS0101" | "CS0102" | "CS0111" | "CS0260" => gaps.files,
            // Every project is shown all of the newest class library, ASP.NET Core's too.
            "CS0104" => fault
                .rests_on
                .iter()
                .filter(|ty| is_of_library(ty))
                .filter_map(Ty::id)
                .any(|id| gaps.has_older_library || !model.index.ty(id).namespace.starts_with("System")),
            _ => fault.needs_all_names && gaps.names.is_some(),
        };
        !is_doubtful
            && !fault
                .rests_on
                .iter()
                .any(|ty| ty.mentions(&|ty| ty.id().is_some_and(|id| !with_ancestors(id).all(is_whole))))
    }

    /// The SDK's own generators go by an attribute on the type.
    fn may_gain_members(&self, id: TypeId) -> bool {
        let (model, entry) = (self.model, self.model.index.ty(id));
        let has_attribute =
            || entry.parts.iter().map(|&part| model.part(part).extent).any(|it| it.after_attributes > it.span.start);
        entry.modifiers.contains(Modifiers::PARTIAL) && (self.gaps[entry.assembly.index()].members || has_attribute())
    }
}

fn of_syntax(document: DocumentId, SyntaxError { at, id, message }: SyntaxError) -> Finding {
    Finding { document, at, severity: Severity::Error, id, message, fix: None }
}
