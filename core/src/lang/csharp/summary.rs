//! What a C# file declares. Only the headers of types are parsed at once.

use std::sync::Arc;

use super::CSharp;
use super::syntax::{self, Kind, NamespaceOutline, TypeOutline};
use crate::base::{Code, Name, SourceText, Span};
use crate::decl::{Modifiers, TypeDecl, TypeKind, Written};
use crate::lang::directives;
use crate::model::Extent;
use crate::model::summary::{MemberSummary, NamespaceSummary, Summary, TypeSummary};

pub fn summarize(text: Arc<SourceText>, defines: &[String]) -> Summary {
    let has_conditionals = directives::has_conditionals(text.as_str());
    let inactive = if has_conditionals { syntax::inactive_spans(text.as_str(), defines) } else { Vec::new() };
    let code = Code { text: text.as_str(), inactive: &inactive };
    let outline = syntax::skim(code);
    let mut types = Vec::from_iter(outline.types.into_iter().map(|ty| summarize_type(code, ty)));
    types.extend(outline.statements.map(program_class));
    Summary {
        frontend: &CSharp,
        namespaces: outline.namespaces.into_iter().map(|namespace| summarize_namespace(code, namespace)).collect(),
        types: types.into(),
        friends: outline.global_attributes.iter().flat_map(|&list| friends_in(code, list)).collect(),
        global_attributes: outline.global_attributes.into(),
        statements: outline.statements,
        is_unbalanced: outline.is_unbalanced,
        is_too_deep: outline.is_too_deep,
        is_signature: false,
        details: None,
        has_conditionals,
        inactive: inactive.into(),
        text,
    }
}

fn summarize_namespace(code: Code, outline: NamespaceOutline) -> NamespaceSummary {
    let usings = outline.usings.iter().filter_map(|&span| syntax::parse_using(code, span)).collect();
    let NamespaceOutline { parent, full_name, name_at, body, .. } = outline;
    NamespaceSummary { parent, full_name, name_at, body, usings }
}

pub fn summarize_type(code: Code, outline: TypeOutline) -> TypeSummary {
    let extensions = outline.extensions.iter().map(|extent| (*extent, syntax::parse_extension(code, extent).into()));
    TypeSummary {
        decl: syntax::parse_type(code, &outline),
        compiled_name: None,
        is_derived: false,
        name_at: outline.name_at,
        extent: outline.extent,
        namespace: outline.namespace,
        parent: outline.parent,
        extensions: extensions.collect(),
        members: outline.members.into_iter().map(MemberSummary::unparsed).collect(),
    }
}

/// Top-level statements declare `partial class Program`. It has no text of its own, so it stands where they start.
fn program_class(statements: Span) -> TypeSummary {
    let at = statements.start;
    let nowhere = Span::new(at, at);
    let decl = TypeDecl {
        kind: TypeKind::Class,
        name: Name::new("Program"),
        modifiers: Written { flags: Modifiers::PARTIAL, text: Name::new("partial ") },
        type_parameters: Box::default(),
        bases: Box::default(),
        parameters: None,
        returns: None,
        attributes: Box::default(),
    };
    TypeSummary {
        decl,
        compiled_name: None,
        is_derived: true,
        name_at: at,
        extent: Extent { lead: at, span: nowhere, after_attributes: at, header: nowhere },
        namespace: 0,
        parent: None,
        extensions: Box::default(),
        members: Box::default(),
    }
}

fn friends_in(code: Code, attribute_list: Span) -> Vec<Name> {
    let mut friends = Vec::new();
    let mut is_wanted = false;
    for token in code.lexer_in(attribute_list) {
        let text = token.span.of(code.text);
        if text.starts_with("InternalsVisibleTo") {
            is_wanted = true;
        } else if token.kind == Kind::Quoted && std::mem::take(&mut is_wanted) {
            friends.extend(text.trim_matches(['@', '$', '"']).split(',').next().map(|name| Name::new(name.trim())));
        }
    }
    friends
}
