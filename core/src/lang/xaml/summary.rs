//! The part of a class that a file declares: its base, which is the root element, and a field for each named element.

use std::sync::Arc;

use roxmltree::Node;

use super::xml::Xml;
use super::{LANGUAGE, Xaml, types};
use crate::base::{Code, HashSet, Name, SourceText, Span};
use crate::decl::{MemberKind, Modifiers, Primitive, Segment, TypeDecl, TypeKind, TypePath, TypeRef, Written};
use crate::lang::markup::{self, is_identifier};
use crate::model::frontend::Declaring;
use crate::model::index::{Document, TypeId};
use crate::model::summary::{Change, MemberSummary, NamespaceSummary, Summary, TypeSummary};
use crate::model::synthesized::{Synthesized, member};
use crate::model::{Body, Extent, MemberOutline, Model, Role, Scope, Ty};

const INITIALIZER: &str = "InitializeComponent";

#[derive(Default)]
pub struct Details {
    /// Why the file could not be read.
    pub fault: Option<String>,
    /// The XML namespace of each type that a declaration names, by its place. They are sorted.
    xml_namespaces: Vec<(u32, Name)>,
}

impl Details {
    pub fn of(summary: &Summary) -> &Details {
        summary.details.as_ref().and_then(|details| details.downcast_ref()).expect("a XAML summary has its details")
    }

    fn type_of(&mut self, xml: &Xml, element: Node) -> TypeRef {
        let at = xml.name(element).start;
        if self.xml_namespaces.last().is_none_or(|(last, _)| *last != at) {
            self.xml_namespaces.push((at, Name::new(element.tag_name().namespace().unwrap_or(""))));
        }
        let segment = Segment { name: Name::new(element.tag_name().name()), at, arguments: Box::default() };
        TypeRef::Path(TypePath { qualifier: None, segments: vec![segment] }.into())
    }
}

pub fn summarize(text: Arc<SourceText>) -> Summary {
    let mut summary = Summary::empty(&Xaml, text.clone());
    let mut details = Details::default();
    match Xml::parse(text.as_str()) {
        Ok(xml) => add_class(&xml, &mut summary, &mut details),
        Err(reason) => details.fault = Some(reason),
    }
    summary.details = Some(Box::new(details));
    summary
}

fn add_class(xml: &Xml, summary: &mut Summary, details: &mut Details) {
    let root = xml.document.root_element();
    let Some(full_name) = xml.directive(root, "Class") else { return };
    let mut words = markup::words(xml.text, full_name);
    let Some(name) = words.pop().filter(|_| words.len() < crate::base::limits::NESTING) else { return };
    let mut namespaces = vec![NamespaceSummary::file_level()];
    for word in words {
        namespaces.push(NamespaceSummary::within(&namespaces, Name::new(word.of(xml.text)), word.start));
    }
    let decl = TypeDecl {
        kind: TypeKind::Class,
        name: Name::new(name.of(xml.text)),
        modifiers: Written { flags: Modifiers::PARTIAL, text: Name::new("partial ") },
        type_parameters: Box::default(),
        bases: [details.type_of(xml, root)].into(),
        parameters: None,
        returns: None,
        attributes: Box::default(),
    };
    let whole = Span::new(0, xml.text.len() as u32);
    summary.types = Box::new([TypeSummary {
        decl,
        compiled_name: None,
        // Listings show the part that is written in C#.
        is_derived: true,
        name_at: name.start,
        extent: Extent { span: whole, header: name, ..Extent::default() },
        namespace: namespaces.len() as u32 - 1,
        parent: None,
        members: xml.elements().filter_map(|element| field(xml, element, details)).collect(),
        extensions: Box::default(),
    }]);
    summary.namespaces = namespaces.into();
}

/// What a template holds is made many times, so its names are no fields.
pub fn is_in_template(element: Node) -> bool {
    element.ancestors().skip(1).any(|outer| outer.tag_name().name().ends_with("Template"))
}

fn field(xml: &Xml, element: Node, details: &mut Details) -> Option<MemberSummary> {
    let name = xml.instance_name(element).filter(|name| is_identifier(name.of(xml.text)))?;
    // A plain `Name` is the element's own in WPF, WinUI and Avalonia, but on another object it is any property.
    let xml_namespace = element.tag_name().namespace().unwrap_or("");
    let is_control = xml_namespace.ends_with("/presentation") || xml_namespace.ends_with("/avaloniaui");
    if is_in_template(element) || xml.directive(element, "Name").is_none() && !is_control {
        return None;
    }
    let access = match xml.directive(element, "FieldModifier").map(|written| written.of(xml.text)) {
        Some(written) if written.eq_ignore_ascii_case("public") => "public",
        _ => "internal",
    };
    let decl = member(MemberKind::Field, access, details.type_of(xml, element), name.of(xml.text), &[]);
    let outline = MemberOutline {
        kind: MemberKind::Field,
        name: decl.name,
        name_at: name.start,
        modifiers: decl.modifiers,
        extent: Extent { lead: name.start, span: name, after_attributes: name.start, header: name },
        body: Body::None,
        extension: None,
    };
    Some(MemberSummary::parsed(outline, decl))
}

impl Declaring for Xaml {
    fn attributes(&self, _: &Summary, _: &Extent) -> Vec<String> {
        Vec::new()
    }

    fn documentation(&self, _: Code, _: Span) -> String {
        String::new()
    }

    fn change(&self, old: &Summary, new: &Summary) -> Change {
        if declarations(old) == declarations(new) { Change::Bodies } else { Change::Types }
    }

    fn resolve_type(&self, model: &Model, scope: Scope, path: &TypePath) -> Option<Ty> {
        let [segment] = &path.segments[..] else { return None };
        let known = &Details::of(&model.document(scope.document).summary).xml_namespaces;
        let (_, xml_namespace) = known[known.binary_search_by_key(&segment.at, |(at, _)| *at).ok()?];
        match types::resolve(model, model.assembly_of(scope), &xml_namespace, &segment.name) {
            Ty::Unknown => Some(Ty::Missing(segment.name, Default::default())),
            ty => Some(ty),
        }
    }

    fn synthesize(&self, _: &Model, _: TypeId, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
        if is_declared(Name::new(INITIALIZER)) {
            return Vec::new();
        }
        let decl = member(MemberKind::Method, "public", TypeRef::Primitive(Primitive::Void), INITIALIZER, &[]);
        vec![Synthesized { decl, role: Role::Implicit, place: None }]
    }
}

/// All that other files can see of it, in an order that has a meaning.
fn declarations(summary: &Summary) -> Vec<Name> {
    let mut names: Vec<Name> = summary.namespaces.iter().map(|namespace| namespace.full_name).collect();
    names.extend(Details::of(summary).xml_namespaces.iter().map(|(_, xml_namespace)| *xml_namespace));
    for class in &summary.types {
        names.push(class.decl.name);
        names.extend(class.decl.bases.iter().filter_map(TypeRef::last_name));
        for field in class.members.iter().map(|member| summary.member_decl(class, member)) {
            names.extend([field.name, field.modifiers.text, field.ty.last_name().unwrap_or_default()]);
        }
    }
    names
}

/// What a build has made of a XAML file would declare its fields a second time, and as they were then.
pub fn drop_generated_parts(documents: &mut Vec<Document>) {
    let key = |document: &Document, ty: &TypeSummary| {
        (document.assembly, document.summary.namespaces[ty.namespace as usize].full_name, ty.decl.name)
    };
    let files = documents.iter().filter(|document| *document.summary.language() == LANGUAGE);
    let classes: HashSet<_> = files.flat_map(|file| file.summary.types.iter().map(|ty| key(file, ty))).collect();
    // WinUI wires the handlers in a second file.
    let loads_markup =
        |ty: &TypeSummary| ty.members.iter().any(|it| matches!(&*it.outline.name, INITIALIZER | "Connect"));
    documents.retain(|document| {
        let is_its_output = |ty| classes.contains(&key(document, ty)) && loads_markup(ty);
        !document.is_generated || !document.summary.types.iter().any(is_its_output)
    });
}
