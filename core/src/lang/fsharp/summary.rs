//! An F# file in the shared shape.

use std::sync::Arc;

use super::FSharp;
use super::items::{File, Form};
use super::syntax::{Kind, Skimmed, SkimmedType, Tokens, inactive_spans, skim};
use crate::base::{Code, FilePath, Name, SourceText, Span};
use crate::lang::directives;
use crate::model::NamespaceOutline;
use crate::model::summary::{MemberSummary, NamespaceSummary, Summary, TypeSummary};

pub fn summarize(path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
    let inactive = inactive_spans(text.as_str(), defines);
    let code = Code { text: text.as_str(), inactive: &inactive };
    let Skimmed { namespaces, types, global_attributes, file, is_too_deep } =
        skim(code, path.stem(), path.has_extension(&["fsi"]));
    Summary {
        frontend: &FSharp,
        namespaces: namespaces.into_iter().map(summarize_namespace).collect(),
        types: types.into_iter().map(|ty| summarize_type(&file, ty)).collect(),
        friends: global_attributes.iter().filter_map(|&list| friend_in(code, list)).collect(),
        global_attributes: Box::default(),
        statements: None,
        is_unbalanced: false,
        is_too_deep,
        is_signature: file.is_signature,
        details: Some(Box::new(file)),
        has_conditionals: directives::has_conditionals(text.as_str()),
        inactive: inactive.into(),
        text,
    }
}

/// It has no `using` directives. An `open` holds from its line on, so those are among the file's own directives.
fn summarize_namespace(outline: NamespaceOutline) -> NamespaceSummary {
    let NamespaceOutline { parent, full_name, name_at, body, .. } = outline;
    NamespaceSummary { parent, full_name, name_at, body, usings: Box::default() }
}

fn summarize_type(file: &File, ty: SkimmedType) -> TypeSummary {
    let item = file.item(ty.name_at, true);
    let is_derived = item.is_some_and(|item| item.form == Form::CaseClass);
    TypeSummary {
        decl: ty.decl,
        compiled_name: if is_derived { None } else { item.and_then(|item| item.compiled_name) },
        is_derived,
        name_at: ty.name_at,
        extent: ty.extent,
        namespace: ty.namespace,
        parent: ty.parent,
        members: ty.members.into_iter().map(|(outline, decl)| MemberSummary::parsed(outline, decl)).collect(),
        extensions: Box::default(),
    }
}

fn friend_in(code: Code, attributes: Span) -> Option<Name> {
    let tokens = Tokens::of(code, attributes);
    let name = tokens
        .all()
        .skip_while(|&at| !tokens.word(at).starts_with("InternalsVisibleTo"))
        .find(|&at| tokens.kind(at) == Kind::Text)?;
    tokens.word(name).trim_matches('"').split(',').next().map(|name| Name::new(name.trim()))
}
