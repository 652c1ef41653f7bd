//! Gives a type the members that its interfaces and its abstract bases ask for.
//!
//! `class Orders : IDisposable { }` gains `public void Dispose() { throw new NotImplementedException(); }`. A member
//! whose name and parameters are taken is implemented explicitly, as `IEnumerable.GetEnumerator` has to be.

use super::spelling::{Speller, identifier};
use super::{Fix, Workbench};
use crate::base::TextEdit;
use crate::decl::{Access, AccessorKind, Constraint, MemberDecl, MemberKind, Modifiers, Parameter, TypeRef};
use crate::ide::edit::member::Declaration;
use crate::ide::rules::Settings;
use crate::model::index::{DocumentId, TypeId};
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, MemberId, Model, Owner, Position, Scope, Ty, Unimplemented, Unit};

/// The version of C# from which `throw` is an expression, and an accessor can be one.
const THROW_EXPRESSIONS: u8 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Override,
    Implicit,
    Explicit,
}

pub fn implement(bench: Workbench, unit: &Unit, body: &BoundBody) -> Option<Fix> {
    let model = bench.model();
    let Owner::Type(id) = unit.owner else { return None };
    let mut places = model.index.ty(id).parts.iter().map(|&part| model.part_place(part));
    let place = places.find(|it| it.part.document == body.document && unit.holds(it.name_at))?;
    // The other errors of the kind are about a member that is there, and only lacks `public` or has `static`.
    let lacking = body.diagnostics.iter().filter(|it| matches!(it.id, "CS0534" | "CS0535" | "CS0738"));
    let mut lacking = Vec::from_iter(lacking.filter_map(|it| it.unimplemented.as_ref()));
    // An override may implement an interface's member too.
    lacking.sort_by_key(|it| model.index.ty(it.member.owner).kind == crate::decl::TypeKind::Interface);

    let scope = Scope { position: Position::Inside, ..unit.scope };
    let speller = Speller::new(model, scope, place.extent.span.end - 1);
    let mut writer = Writer { model, ty: id, speller, settings: bench.settings(body.document) };
    let mut named: Vec<&Unimplemented> = Vec::new();
    let mut members = Vec::new();
    let mut edits = Vec::new();
    let has_documentation = model.index.assembly(model.assembly_of(scope)).settings.checks_documentation;
    for wanted in lacking {
        if let Some(hider) = hiding_member(model, id, wanted) {
            edits.extend(make_override(bench, body.document, hider));
            continue;
        }
        let Some(form) = form_of(model, id, wanted, &named) else { continue };
        if form != Form::Explicit {
            named.push(wanted);
        }
        // Where documentation is generated, a public member without any is a warning.
        let comment = if has_documentation && form != Form::Explicit { "/// <inheritdoc/>\n" } else { "" };
        members.push(format!("{comment}{}", writer.member(wanted, form)));
    }
    if !members.is_empty() {
        edits.extend(Declaration::new(model, place).ok()?.add(&members.join("\n\n"), bench.style(body.document)));
    }
    let title = format!("implement the missing members of {}", model.index.ty(id).name);
    Some(Fix { imports: writer.speller.imports, ..Fix::new(title, edits) })
}

/// The type's own member that has the signature of an abstract one, and only lacks `override`.
fn hiding_member(model: &Model, id: TypeId, wanted: &Unimplemented) -> Option<MemberId> {
    let this = model.self_type(id);
    let is_alike = |&own: &MemberId| {
        model.member_kind(own) == model.member_kind(wanted.member)
            && model.have_same_parameters((own, &this), (wanted.member, &wanted.owner))
    };
    let mut namesakes = model.members_named(id, model.member_name(wanted.member));
    if model.index.ty(wanted.member.owner).kind.is_class() { namesakes.find(is_alike) } else { None }
}

/// `None` if it is in another part of the type.
fn make_override(bench: Workbench, document: DocumentId, member: MemberId) -> Option<TextEdit> {
    let model = bench.model();
    let place = model.member_place(member).filter(|place| place.part.document == document)?;
    let tree = bench.snapshot.bindings.unit_at(model, document, place.name_at)?.tree(model);
    let declaration = tree.root().first();
    if let Some(rival) = ["virtual", "new"].into_iter().find_map(|word| declaration.token(word)) {
        return Some(TextEdit::new(rival.span(), "override"));
    }
    let is_access = |it: &Node| matches!(it.name().as_str(), "public" | "protected" | "internal" | "private");
    let access = declaration.children_of_kind(NodeKind::Modifier).filter(is_access).last()?;
    Some(TextEdit::insert(access.span().end, " override"))
}

/// `named` have been added under their own names. `None` if one of those implements this member too.
fn form_of(model: &Model, id: TypeId, wanted: &Unimplemented, named: &[&Unimplemented]) -> Option<Form> {
    if model.index.ty(wanted.member.owner).kind.is_class() {
        return Some(Form::Override);
    }
    let name = model.member_name(wanted.member);
    let has_parameters =
        |id| !matches!(model.member_kind(id), MemberKind::Field | MemberKind::Property | MemberKind::Event);
    let clashes = |other: MemberId, owner: &Ty| {
        let are_overloads = has_parameters(other) && has_parameters(wanted.member);
        model.member_name(other) == name
            && (!are_overloads || model.have_same_parameters((other, owner), (wanted.member, &wanted.owner)))
    };
    if let Some(earlier) = named.iter().find(|it| clashes(it.member, &it.owner)) {
        let shape = |it: &Unimplemented| {
            let accessors = Vec::from_iter(model.member_decl(it.member).accessors.iter().map(|it| it.0));
            (model.member_kind(it.member), model.signature(it.member).ty.seen_through(&it.owner), accessors)
        };
        return if shape(earlier) == shape(wanted) { None } else { Some(Form::Explicit) };
    }
    let this = model.self_type(id);
    let is_taken = model.index.ty(id).name == name
        || model
            .members_named(id, name)
            .any(|it| model.member_decl(it).explicit_interface.is_none() && clashes(it, &this));
    Some(if is_taken || model.member_access(wanted.member) != Access::Public { Form::Explicit } else { Form::Implicit })
}

struct Writer<'a> {
    model: &'a Model,
    ty: TypeId,
    speller: Speller<'a>,
    settings: Settings<'a>,
}

impl Writer<'_> {
    /// At the left margin, with four spaces to a level.
    fn member(&mut self, wanted: &Unimplemented, form: Form) -> String {
        let model = self.model;
        let (decl, signature) = (model.member_decl(wanted.member), model.signature(wanted.member));
        let mut modifiers = match form {
            Form::Override => format!("{} override ", self.access(model.member_access(wanted.member), wanted)),
            Form::Implicit => "public ".to_owned(),
            Form::Explicit => String::new(),
        };
        if decl.is(Modifiers::STATIC) {
            modifiers += "static ";
        }
        if decl.is(Modifiers::REQUIRED) {
            modifiers += "required ";
        }
        let interface = match form {
            Form::Explicit => self.speller.ty(&wanted.owner, None) + ".",
            _ => String::new(),
        };
        let ty =
            format!("{}{}", decl.passing, self.speller.ty(&signature.ty.seen_through(&wanted.owner), Some(&decl.ty)));
        let mut parameters = Vec::new();
        for (parameter, (_, ty)) in decl.parameters.iter().zip(&signature.parameters) {
            parameters.push(self.parameter(parameter, &ty.seen_through(&wanted.owner), form));
        }
        let (name, parameters) = (identifier(decl.name), parameters.join(", "));
        match decl.kind {
            MemberKind::Event if form == Form::Explicit => self
                .with_accessors(format!("{modifiers}event {ty} {interface}{name}"), &["add".into(), "remove".into()]),
            MemberKind::Event => format!("{modifiers}event {ty} {name};"),
            MemberKind::Property => self.property(format!("{modifiers}{ty} {interface}{name}"), wanted),
            MemberKind::Indexer => self.property(format!("{modifiers}{ty} {interface}this[{parameters}]"), wanted),
            MemberKind::Operator => self.method(format!("{modifiers}{ty} {interface}operator {name}({parameters})")),
            MemberKind::Conversion => {
                self.method(format!("{modifiers}{} {interface}operator {ty}({parameters})", decl.name))
            }
            _ => {
                let names = Vec::from_iter(decl.type_parameters.iter().map(|it| identifier(it.name)));
                let names = if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) };
                let constraints = self.constraints(wanted, form);
                self.method(format!("{modifiers}{ty} {interface}{name}{names}({parameters}){constraints}"))
            }
        }
    }

    /// From another assembly, `protected internal` is overridden as `protected`.
    fn access(&self, access: Access, wanted: &Unimplemented) -> &'static str {
        let is_inside = self.model.sees_internals_of(self.model.index.ty(self.ty).assembly, wanted.member.owner);
        match access {
            Access::Public => "public",
            Access::Internal => "internal",
            Access::ProtectedInternal if is_inside => "protected internal",
            Access::PrivateProtected => "private protected",
            _ => "protected",
        }
    }

    fn parameter(&mut self, parameter: &Parameter, ty: &Ty, form: Form) -> String {
        let params = if parameter.is_params { "params " } else { "" };
        let scoped = if parameter.is_scoped { "scoped " } else { "" };
        let ty = self.speller.ty(ty, Some(&parameter.ty));
        let written = format!("{params}{scoped}{}{ty} {}", parameter.passing, identifier(parameter.name));
        match &parameter.default {
            // No call could use that of an explicit implementation.
            Some(default) if form != Form::Explicit => format!("{written} = {default}"),
            _ => written,
        }
    }

    /// An override and an explicit implementation inherit theirs, and only say what their `T?` means.
    fn constraints(&mut self, wanted: &Unimplemented, form: Form) -> String {
        let model = self.model;
        let decl = model.member_decl(wanted.member);
        let scope = model.member_scope(wanted.member, Position::Inside);
        let mut clauses = String::new();
        for (position, parameter) in decl.type_parameters.iter().enumerate() {
            let mut constraints = Vec::new();
            if form == Form::Implicit {
                for constraint in &parameter.constraints {
                    constraints.push(match constraint {
                        Constraint::Type(ty) => {
                            self.speller.ty(&model.resolve(scope, ty).seen_through(&wanted.owner), Some(ty))
                        }
                        other => other.to_string(),
                    });
                }
            } else if !parameter.is_struct() && is_annotated(decl, &format!("{}?", parameter.name)) {
                let is_class = model.constraints(&Ty::MethodParameter(wanted.member, position)).is_class;
                constraints.push(if is_class { "class" } else { "default" }.to_owned());
            }
            if !constraints.is_empty() {
                clauses += &format!(" where {} : {}", identifier(parameter.name), constraints.join(", "));
            }
        }
        clauses
    }

    fn property(&mut self, header: String, wanted: &Unimplemented) -> String {
        let own_access = self.access(self.model.member_access(wanted.member), wanted);
        let mut accessors = Vec::new();
        for (kind, modifiers) in &self.model.member_decl(wanted.member).accessors {
            // From another assembly, `protected internal` and `protected` are the same.
            let access = modifiers.flags.access().map(|access| self.access(access, wanted));
            let access = access.filter(|&access| access != own_access).map(|access| format!("{access} "));
            let keyword = match kind {
                AccessorKind::Get => "get",
                AccessorKind::Set => "set",
                AccessorKind::Init => "init",
            };
            accessors.push(access.unwrap_or_default() + keyword);
        }
        if accessors == ["get"] && self.prefers_expression("properties", true) {
            return format!("{header} => {};", self.speller.not_implemented());
        }
        self.with_accessors(header, &accessors)
    }

    fn with_accessors(&mut self, header: String, accessors: &[String]) -> String {
        let throw = self.speller.not_implemented();
        let body =
            if self.prefers_expression("accessors", true) { format!("=> {throw};") } else { format!("{{ {throw}; }}") };
        let lines = Vec::from_iter(accessors.iter().map(|accessor| format!("{accessor} {body}")));
        self.block(header, "properties", &lines)
    }

    fn method(&mut self, header: String) -> String {
        let throw = self.speller.not_implemented();
        if self.prefers_expression("methods", false) {
            return format!("{header} => {throw};");
        }
        self.block(header, "methods", &[throw + ";"])
    }

    /// `kind` is the word that `.editorconfig` has for the member.
    fn block(&self, header: String, kind: &str, lines: &[String]) -> String {
        let kinds = self.settings.option("csharp_new_line_before_open_brace").unwrap_or("all");
        let gap = if kinds.split(',').any(|it| it.trim() == "all" || it.trim() == kind) { "\n" } else { " " };
        format!("{header}{gap}{{\n    {}\n}}", lines.join("\n    "))
    }

    fn prefers_expression(&self, kind: &str, by_default: bool) -> bool {
        let option = self.settings.option(&format!("csharp_style_expression_bodied_{kind}"));
        self.speller.language_version() >= THROW_EXPRESSIONS && option.map_or(by_default, |value| value != "false")
    }
}

/// Whether a type in the signature is written with `annotated`, such as `T?`, in it.
fn is_annotated(decl: &MemberDecl, annotated: &str) -> bool {
    let has_it = |ty: &TypeRef| ty.to_string().split(['<', '>', '(', ')', ',', ' ', '[']).any(|part| part == annotated);
    has_it(&decl.ty) || decl.parameters.iter().any(|parameter| has_it(&parameter.ty))
}
