//! The uses in a file: its elements, their attributes, and the handlers that those name.
//!
//! The framework's own types are often missing, since only Windows or a workload has them. What an attribute of such an
//! element sets is then no member of the solution, and its value is judged by its form.

mod bindings;
mod extensions;

use roxmltree::{Attribute, Node};

use super::searching::PROPERTY;
use super::summary::is_in_template;
use super::types::{self, code_namespace};
use super::values::Value;
use super::xml::{Xml, is_directive, split};
use crate::base::{Name, Span};
use crate::decl::{MemberKind, TypeKind};
use crate::lang::markup::{self, is_identifier};
use crate::model::{MemberId, Model, Scope, Symbol, Target, Ty, Use, UseKind};

/// How the names of the frameworks' events end.
const EVENT_ENDINGS: &str = "Click Down Drop ed Enter Exception Execute Exit Focus Handler ing Input Leave Move Over \
    Scroll Startup Tick Up Wheel";
/// These end like events.
const TEXT_PROPERTIES: [&str; 3] = ["Heading", "Greeting", "Warning"];
/// Each says what the bindings around it start from.
const DATA_PROPERTIES: [&str; 2] = ["DataContext", "BindingContext"];
/// What stands in an element or a property with such a name is applied to other data.
const DETACHED_ENDINGS: [&str; 7] = ["Template", "Style", "Styles", "Theme", "Columns", "Resources", ".View"];

pub fn uses(model: &Model, scope: Scope) -> Vec<Use> {
    let text = model.document(scope.document).summary.text.as_str();
    let Ok(xml) = Xml::parse(text) else { return markup::possible_uses(text, Span::new(0, text.len() as u32)) };
    let mut binder = Binder { model, scope, xml: &xml, text, uses: Vec::new() };
    let page = scope.ty.map(|class| model.self_type(class)).unwrap_or_default();
    binder.element(xml.document.root_element(), &Context { data: Ty::Unknown, styled: Ty::Unknown, page });
    binder.uses
}

/// What an element takes from those around it.
#[derive(Clone)]
struct Context {
    /// Where a `{Binding}` starts.
    data: Ty,
    /// The `TargetType` of the style or the template.
    styled: Ty,
    /// Where an `{x:Bind}` starts.
    page: Ty,
}

struct Binder<'a> {
    model: &'a Model,
    scope: Scope,
    xml: &'a Xml<'a>,
    text: &'a str,
    uses: Vec<Use>,
}

/// A member as one type has it.
struct Found {
    members: Vec<MemberId>,
    ty: Ty,
}

impl Binder<'_> {
    fn note(&mut self, at: Span, target: Target, kind: UseKind) {
        let name = match target {
            Target::Symbol(Symbol::Type(id)) => self.model.index.ty(id).name,
            Target::Symbol(Symbol::Member(id)) => self.model.member_name(id),
            _ => Name::new(at.of(self.text)),
        };
        self.uses.push(Use { at: at.start, name, target, kind, is_proved: target != Target::Unknown, ty: None });
    }

    fn note_members(&mut self, at: Span, members: &[MemberId], kind: UseKind, is_proved: bool) {
        for &id in members {
            let (name, target) = (self.model.member_name(id), Target::Symbol(Symbol::Member(id)));
            self.uses.push(Use {
                at: at.start,
                name,
                target,
                kind,
                is_proved: is_proved && members.len() == 1,
                ty: None,
            });
        }
    }

    fn note_unknown(&mut self, span: Span) {
        self.uses.extend(markup::possible_uses(self.text, span));
    }

    fn find(&self, ty: &Ty, name: &str) -> Option<Found> {
        let (model, name) = (self.model, Name::new(name));
        let ty = if let Ty::MaybeNullable(inner) = ty { inner } else { ty };
        [ty.clone()].into_iter().chain(model.member_sources(ty)).find_map(|owner| {
            let members: Vec<MemberId> = model.members_named(owner.id()?, name).map(|id| model.canonical(id)).collect();
            let ty = model.signature(*members.first()?).ty.seen_through(&owner);
            Some(Found { members, ty })
        })
    }

    /// The type that `prefix:Name` means at an element, and the place of `Name`.
    fn resolve(&self, element: Node, written: Span, suffix: &str) -> (Ty, Span) {
        let (prefix, name) = match split(self.text, written, ':') {
            Some((prefix, name)) => (Some(prefix.of(self.text)), name),
            None => (None, written),
        };
        let xml_namespace = element.lookup_namespace_uri(prefix).unwrap_or("");
        let user = self.model.assembly_of(self.scope);
        (types::resolve(self.model, user, xml_namespace, &format!("{}{suffix}", name.of(self.text))), name)
    }

    /// `prefix:Outer+Inner` is a nested type.
    fn written_type(&mut self, element: Node, written: Span) -> Ty {
        let (outer, nested) = split(self.text, written, '+').unwrap_or((written, Span::default()));
        let (mut ty, name) = self.resolve(element, outer, "");
        self.note_type(name, &ty);
        for name in markup::words(self.text, nested) {
            ty = self.model.nested_type(self.scope, &ty, Name::new(name.of(self.text)), &[]).unwrap_or_default();
            self.note_type(name, &ty);
        }
        ty
    }

    fn note_type(&mut self, name: Span, ty: &Ty) {
        match ty {
            Ty::Named(id, _) => self.note(name, Target::Symbol(Symbol::Type(*id)), UseKind::Type),
            Ty::Unknown => self.note(name, Target::Unknown, UseKind::Type),
            _ => {}
        }
    }

    fn note_namespace(&mut self, written: Span) {
        for word in markup::words(self.text, written) {
            let so_far = Name::new(Span::new(written.start, word.end).of(self.text));
            self.note(word, Target::Symbol(Symbol::Namespace(so_far)), UseKind::Other);
        }
    }

    fn namespace_declarations(&mut self, element: Node) {
        let tag = self.xml.start_tag(element);
        for (at, quote) in tag.of(self.text).match_indices(['"', '\'']) {
            let rest = Span::new(tag.start + at as u32 + 1, tag.end);
            if let Some((value, _)) = split(self.text, rest, if quote == "'" { '\'' } else { '"' })
                && let Some(namespace) = code_namespace(value.of(self.text))
                && let Some((_, after_scheme)) = split(self.text, value, ':')
            {
                let start = super::xml::trimmed(self.text, after_scheme).start;
                self.note_namespace(Span::new(start, start + namespace.len() as u32));
            }
        }
    }

    fn element(&mut self, element: Node, outer: &Context) {
        self.namespace_declarations(element);
        let name = self.xml.name(element);
        let mut context = outer.clone();
        if DETACHED_ENDINGS.iter().any(|ending| name.of(self.text).ends_with(ending)) {
            context.data = Ty::Unknown;
        }
        if name.of(self.text).contains('.') {
            self.property(element, &Ty::Unknown, name, UseKind::Write);
        } else {
            let mut ty = self.written_type(element, name);
            if element.parent_element().is_none() && self.scope.ty.is_some() {
                ty = outer.page.clone();
            } else if let Some(id) = ty.id() {
                let takes_nothing = |&it: &MemberId| self.model.member_decl(it).parameters.is_empty();
                let constructors: Vec<_> =
                    self.model.members_named(id, Name::new(".ctor")).filter(takes_nothing).collect();
                self.note_members(self.resolve(element, name, "").1, &constructors, UseKind::New, true);
            }
            self.declare_data(element, &mut context);
            self.attributes(element, &ty, &context);
        }
        for child in element.children().filter(Node::is_element) {
            self.element(child, &context);
        }
    }

    /// Takes in what the element says of the data for its own bindings, and for those within it.
    fn declare_data(&mut self, element: Node, context: &mut Context) {
        let inherited = context.clone();
        let is_template = element.tag_name().name().ends_with("DataTemplate");
        for attribute in element.attributes().filter(|it| DATA_PROPERTIES.contains(&it.name())) {
            let value = Value::parse(self.text, self.xml.value(&attribute));
            context.data = self.value(element, &value, &inherited);
        }
        for child in element.children().filter(Node::is_element) {
            if child.tag_name().name().rsplit_once('.').is_some_and(|(_, name)| DATA_PROPERTIES.contains(&name)) {
                let made = child.first_element_child().filter(|made| !made.tag_name().name().ends_with("Binding"));
                context.data = made.map(|made| self.resolve(made, self.xml.name(made), "").0).unwrap_or_default();
            }
        }
        let declared = self.xml.directive(element, "DataType");
        if let Some(written) = declared.or(self.xml.property(element, "DataType").filter(|_| is_template)) {
            context.data = self.type_value(element, &Value::parse(self.text, written));
        }
        if is_template {
            context.page = context.data.clone();
        }
        if let Some(written) = self.xml.property(element, "TargetType") {
            context.styled = self.type_value(element, &Value::parse(self.text, written));
        } else if self.xml.property(element, "Selector").is_some() {
            context.styled = Ty::Unknown;
        }
    }

    fn attributes(&mut self, element: Node, ty: &Ty, context: &Context) {
        for attribute in element.attributes() {
            if is_directive(&attribute) {
                self.directive(element, &attribute, context);
            } else if DATA_PROPERTIES.contains(&attribute.name()) {
                self.property(element, ty, self.xml.attribute_name(&attribute), UseKind::Write);
            } else if attribute.namespace().is_none() || attribute.name().contains('.') {
                self.attribute(element, ty, &attribute, context);
            }
        }
    }

    fn directive(&mut self, element: Node, attribute: &Attribute, context: &Context) {
        let value = self.xml.value(attribute);
        match (attribute.name(), self.scope.ty) {
            ("Class", Some(class)) => {
                let Some(&name) = markup::words(self.text, value).last() else { return };
                self.note_namespace(Span::new(value.start, name.start));
                self.note(name, Target::Symbol(Symbol::Type(class)), UseKind::Type);
            }
            ("FactoryMethod", _) => self.note_unknown(value),
            ("Name" | "DataType", _) => {}
            _ => _ = self.value(element, &Value::parse(self.text, value), context),
        }
    }

    fn attribute(&mut self, element: Node, owner: &Ty, attribute: &Attribute, context: &Context) {
        let name = attribute.name();
        let found = self.property(element, owner, self.xml.attribute_name(attribute), UseKind::Write);
        let value = Value::parse(self.text, self.xml.value(attribute));
        let Some(text) = value.text() else {
            // A column's `Binding` and a list's `ItemDisplayBinding` are applied to each item.
            let data = if name.ends_with("Binding") && !element.tag_name().name().ends_with("Trigger") {
                Ty::Unknown
            } else {
                context.data.clone()
            };
            self.value(element, &value, &Context { data, ..context.clone() });
            return;
        };
        let word = text.of(self.text);
        if let Some(found) = &found
            && found.ty.id().is_some_and(|id| self.model.index.ty(id).kind == TypeKind::Enum)
        {
            for word in markup::words(self.text, text) {
                let members = self.find(&found.ty, word.of(self.text)).map(|it| it.members).unwrap_or_default();
                self.note_members(word, &members, UseKind::Read, true);
            }
            return;
        }
        match name {
            "Property" => _ = self.property(element, &context.styled, text, UseKind::Other),
            "Path" if element.tag_name().name() == "Binding" => self.binding_element(element, text, context),
            "Selector" | "MethodName" => self.note_unknown(text),
            _ if name.ends_with("Path") || name.ends_with("MappingName") => self.note_unknown(text),
            _ if name.ends_with("TargetName") || name.ends_with("ElementName") || name == "SourceName" => {
                self.named_element(element, text);
            }
            _ if is_identifier(word) => self.handler(name, found, text),
            _ => _ = self.value(element, &value, context),
        }
    }

    /// `Title`, or `prefix:Grid.Row` with a type of its own.
    fn property(&mut self, element: Node, owner: &Ty, written: Span, kind: UseKind) -> Option<Found> {
        let (owner, name) = match split(self.text, written, '.') {
            Some((ty, name)) => (self.written_type(element, ty), name),
            None => (owner.clone(), written),
        };
        let word = name.of(self.text);
        let mut found = self.find(&owner, word);
        match &found {
            Some(found) => self.note_members(name, &found.members, kind, true),
            None if owner == Ty::Unknown => self.note(name, Target::Unknown, kind),
            None => {}
        }
        // The framework finds these by the property's name.
        let mut others = vec![format!("{word}{PROPERTY}")];
        if found.is_none() {
            others.extend([format!("Set{word}"), format!("Get{word}")]);
        }
        for other in others {
            if let Some(other) = self.find(&owner, &other).filter(|it| self.model.is_static(it.members[0])) {
                self.note_members(name, &other.members, UseKind::Implicit, true);
                if self.model.member_name(other.members[0]).starts_with("Get") {
                    found = Some(other);
                }
            }
        }
        found
    }

    /// A value that is one word may name a method of the class.
    fn handler(&mut self, attribute: &str, property: Option<Found>, word: Span) {
        let model = self.model;
        let Some(class) = self.scope.ty else { return };
        let Some(mut found) = self.find(&model.self_type(class), word.of(self.text)) else { return };
        found.members.retain(|&id| model.member_kind(id) == MemberKind::Method);
        let takes_event = |&id: &MemberId| model.member_decl(id).parameters.len() == 2;
        if found.members.len() > 1 && found.members.iter().any(takes_event) {
            found.members.retain(takes_event);
        }
        let is_proved = match property {
            Some(property) if property.ty.is_opaque() => model.member_kind(property.members[0]) == MemberKind::Event,
            Some(property) if property.ty.id().is_some_and(|id| model.index.ty(id).kind == TypeKind::Delegate) => true,
            Some(_) => return,
            None if !found.members.iter().any(takes_event) || attribute == "Name" => return,
            None => EVENT_ENDINGS.split(' ').any(|it| attribute.ends_with(it)) && !TEXT_PROPERTIES.contains(&attribute),
        };
        self.note_members(word, &found.members, UseKind::Other, is_proved);
    }

    /// Gives the type of the element that has this name. Only one outside all templates is a field.
    fn named_element(&mut self, from: Node, name: Span) -> Ty {
        let xml = self.xml;
        let has_name =
            |element: &Node| xml.instance_name(*element).is_some_and(|own| own.of(xml.text) == name.of(xml.text));
        let templates = from.ancestors().filter(|outer| outer.tag_name().name().ends_with("Template"));
        let nearest = templates.flat_map(|template| template.descendants()).find(has_name);
        let Some(element) = nearest.or_else(|| xml.elements().filter(has_name).find(|it| !is_in_template(*it))) else {
            return Ty::Unknown;
        };
        let class = self.scope.ty.map(|class| self.model.self_type(class));
        if nearest.is_none()
            && let Some(field) = class.as_ref().and_then(|class| self.find(class, name.of(self.text)))
        {
            self.note_members(name, &field.members, UseKind::Read, true);
        }
        match class {
            Some(class) if element.parent_element().is_none() => class,
            _ => self.resolve(element, xml.name(element), "").0,
        }
    }
}
