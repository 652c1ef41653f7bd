//! Names that are likely not defined, since all that we know by them is out of scope. They are only warnings: a package
//! or a variable that we missed may have the same name.

use std::cell::LazyCell;

use super::cause::Reason;
use super::elsewhere::Declared;
use super::written::{Written, follows_dot};
use crate::base::{HashSet, Name, interrupt};
use crate::decl::{Segment, TypePath};
use crate::lang::fsharp::items::{Form, Opening};
use crate::lang::fsharp::scope::core_names;
use crate::lang::fsharp::scope::{Environment, Wanted};
use crate::lang::fsharp::syntax::{Kind, Tokens};
use crate::model::index::DocumentId;
use crate::model::{Finding, Gaps, Model, Severity, Symbol, Target, Unit, Use};

/// A name after one of these is being declared.
const DECLARING: [&str; 20] = [
    "let",
    "use",
    "rec",
    "and",
    "inline",
    "mutable",
    "private",
    "internal",
    "public",
    "fun",
    "for",
    "as",
    "member",
    "override",
    "default",
    "val",
    "abstract",
    "module",
    "namespace",
    "with",
];

pub fn likely_undefined(declared: &Declared, gaps: &Gaps, unit: &Unit) -> Vec<Finding> {
    interrupt::check();
    let (model, document) = (declared.model, unit.scope.document);
    let summary = &model.document(document).summary;
    let (Some(file), tokens) = (summary.fsharp(), &Tokens::of(summary.code(), unit.span)) else { return Vec::new() };
    let names = || tokens.all().filter(|&at| tokens.kind(at) == Kind::Name);
    let is_declaration = |at| [true, false].into_iter().any(|is_type| file.item(tokens.start(at), is_type).is_some());
    let mut settled: HashSet<Name> =
        names().filter(|&at| may_declare(tokens, at) && !is_declaration(at)).map(|at| tokens.name(at)).collect();
    let (uses, mut findings) = (LazyCell::new(|| unit.uses(model)), Vec::new());
    for first in names().filter(|&at| !follows_dot(tokens, at)) {
        let (name, start) = (tokens.name(first), tokens.start(first));
        let is_qualifier = tokens.operator(first + 1) == ".";
        if settled.contains(&name)
            || is_declaration(first)
            || !is_qualifier && !declared.has(name)
            || core_names::contains(&name)
        {
            continue;
        }
        let here = model.environment(document, start);
        let Some(written) = first_unresolved(here, tokens, first).and_then(|at| Written::at(tokens, at)) else {
            continue;
        };
        let Some(cause) = declared.cause(document, &written) else { continue };
        let is_likely = match cause.reason {
            Reason::Reference | Reason::OpenLibrary => false,
            Reason::OrderInFile | Reason::OrderOfFiles if written.is_opened => gaps.names.is_none(),
            Reason::OrderOfFiles => true,
            _ => written.before.is_empty() && !written.is_opened && knows_all_opened(model, document),
        };
        // Within a union, its cases need no qualifier.
        let is_own_case =
            || {
                let extended = unit.scope.member.and_then(|id| model.signature(id).receiver.as_ref()?.id());
                unit.scope.ty.into_iter().chain(extended).any(|id| {
                    model.members_named(id, name).any(|it| model.form(Symbol::Member(it)) == Some(Form::Case))
                })
            };
        let is_bound = |found: &Use| match found.target {
            Target::Local(_) => found.name == name,
            Target::Unknown | Target::UnknownExtension => false,
            _ => found.at == written.at && !written.is_opened,
        };
        if is_likely && !is_own_case() && !uses.iter().any(is_bound) {
            settled.insert(name);
            let (at, message) = (written.at, format!("{} is likely not defined here", written.name));
            findings.push(Finding {
                document,
                at,
                severity: Severity::Warning,
                id: super::NOT_DEFINED,
                message,
                fix: Some(cause.fix),
                edit: None,
            });
        }
    }
    findings
}

/// Whether it may be a variable, a label or a named argument.
fn may_declare(tokens: &Tokens, at: usize) -> bool {
    let (before, next) = (at.wrapping_sub(1), tokens.operator(at + 1));
    let is_annotation = tokens.operator(before).starts_with(':');
    DECLARING.contains(&tokens.keyword(before))
        || tokens.is(before, b'?')
        || !is_annotation && (matches!(next, ":" | "=") || next.starts_with("=-"))
        || next == "->" && tokens.word(at).starts_with(char::is_lowercase)
}

/// The name at which a dotted name stops making sense, if all before it are namespaces and modules.
fn first_unresolved(here: Environment, tokens: &Tokens, first: usize) -> Option<usize> {
    let mut path = TypePath { qualifier: None, segments: Vec::new() };
    let is_opened = tokens.keyword(first.wrapping_sub(1)) == "open";
    for at in (first..tokens.path_end(first)).step_by(2).take(32) {
        path.segments.push(Segment { name: tokens.name(at), at: tokens.start(at), arguments: Box::default() });
        let meaning = |wanted| here.resolve(&path, wanted).get(path.segments.len() - 1).copied();
        let is_other =
            [Wanted::Value, Wanted::Type, Wanted::Pattern, Wanted::Field].into_iter().any(|it| meaning(it).is_some());
        match meaning(Wanted::Container) {
            _ if is_other && !is_opened => return None,
            Some(Symbol::Namespace(namespace)) if is_opened && !has_begun(here, namespace) => return Some(at),
            Some(_) => {}
            None if here.record_fields(tokens.name(at)).is_empty() && !is_attribute(here, &path) => return Some(at),
            None => return None,
        }
    }
    None
}

fn is_attribute(here: Environment, path: &TypePath) -> bool {
    let mut suffixed = path.clone();
    let name = path.segments.last().and_then(|last| Name::existing(&format!("{}Attribute", last.name)));
    suffixed.segments.last_mut().zip(name).map(|(last, name)| last.name = name).is_some()
        && here.resolve(&suffixed, Wanted::Type).len() == path.segments.len()
}

/// Whether anything but a later file of the project declares it.
fn has_begun(here: Environment, namespace: Name) -> bool {
    let (model, own) = (here.model, here.model.document(here.document));
    let (outer, last) = namespace.rsplit_once('.').unwrap_or(("", &namespace));
    let known = model.index.namespace_member(Name::new(outer), Name::new(last)).and_then(|it| it.namespace.as_ref());
    let order = &model.index.assembly(own.assembly).compile_order;
    let earlier = &order[..order.iter().position(|path| *path == own.path).unwrap_or(order.len())];
    let is_within = |name: &str| name.strip_prefix(&*namespace).is_some_and(|it| it.is_empty() || it.starts_with('.'));
    known.is_none_or(|it| it.1.iter().any(|&assembly| assembly != own.assembly))
        || model.documents.iter().filter(|it| it.assembly == own.assembly).any(|it| {
            it.summary.namespaces.iter().any(|it| is_within(&it.full_name))
                && (it.path == own.path || earlier.contains(&it.path))
        })
}

/// Not if the file opens what a package may have: we do not know the names that an F# library puts in scope.
fn knows_all_opened(model: &Model, document: DocumentId) -> bool {
    let directives = model.document(document).summary.fsharp().into_iter().flat_map(|file| &file.directives);
    directives.into_iter().all(|directive| {
        let (Opening::Open(path) | Opening::OpenType(path)) = &directive.opening else { return true };
        let wanted = if matches!(directive.opening, Opening::Open(_)) { Wanted::Container } else { Wanted::Type };
        match model
            .environment(document, directive.scope.start)
            .resolve(path, wanted)
            .get(path.segments.len().wrapping_sub(1))
        {
            Some(Symbol::Namespace(name)) if name.split('.').next() == Some("System") => true,
            Some(&Symbol::Namespace(name)) => {
                model.documents.iter().flat_map(|it| &it.summary.namespaces).any(|it| it.full_name == name)
            }
            Some(&Symbol::Type(id)) => model.index.ty(id).in_library.is_none(),
            _ => false,
        }
    })
}
