//! Declares an interface with the public members of a class or a struct, and has that type implement it.

use super::draft::Draft;
use super::new_file::{under_conditions, with_its_pragmas};
use super::removal::Declared;
use super::site::Site;
use super::snippet::{Snippet, snippet};
use super::style::Braces;
use super::{Refactoring, compliance, documentation, identifier, spelling, unfit};
use crate::base::{FilePath, Name, Span};
use crate::decl::{Access, AccessorKind, MemberKind, Modifiers, TypeKind};
use crate::error::{Error, ErrorCode};
use crate::ide::edit::{Plan, layout};
use crate::lang::csharp::syntax;
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Model, Place, Role as MemberRole, Symbol, Ty};

/// The attributes that are a part of a member's contract. An implementation has to agree with its interface on them.
const OF_CONTRACT: [&str; 9] = [
    "AllowNull",
    "DisallowNull",
    "DoesNotReturn",
    "MaybeNull",
    "NotNull",
    "NotNullIfNotNull",
    "Obsolete",
    "RequiresDynamicCode",
    "RequiresUnreferencedCode",
];

pub struct Request<'a> {
    /// The part of the type that is to list the interface.
    pub place: Place,
    pub name: &'a str,
    /// By name. If there are none, all that can be in an interface.
    pub members: Vec<&'a str>,
    /// `None` puts it beside the type.
    pub file: Option<FilePath>,
}

pub fn plan<'a>(refactoring: Refactoring<'a>, request: Request) -> Result<Plan, Error> {
    let model = refactoring.solution.model();
    let name = identifier(request.name)?;
    let declared = Declared { model, place: request.place };
    let (id, document) = (model.index.type_of(request.place.part), declared.document());
    let entry = model.index.ty(id);
    let is_fit = entry.kind.is_class() || matches!(entry.kind, TypeKind::Struct | TypeKind::RecordStruct);
    if !is_fit || entry.modifiers.contains(Modifiers::STATIC) {
        return Err(Error::invalid(
            format!("{} cannot implement an interface", entry.name),
            "name a class or a struct",
        ));
    }
    let mut draft = Draft::about(vec![Name::new(name.trim_start_matches('@'))]);
    let header = refactoring.site(&document.path, request.place.name_at)?;
    let outer = layout::conditions_at(header.text(), request.place.name_at);
    let mut members = Vec::new();
    for member in chosen_members(model, id, &request.members)? {
        let Some(place) = model.member_place(member) else { continue };
        let site = refactoring.site(&model.document(place.part.document).path, place.name_at)?;
        let conditions = layout::conditions_at(site.text(), place.name_at);
        let signature = with_its_pragmas(
            signature(&site, member, place)?,
            (site.document, place.name_at),
            Some((document, request.place.name_at)),
        );
        members.push(under_conditions(conditions.strip_prefix(&outer[..]).unwrap_or(&conditions), signature));
    }

    let node = header.declaration();
    let copy = |node: Node| Snippet::of(document, node.span());
    let parameters = node.children_of_kind(NodeKind::TypeParameterList).flat_map(Node::children);
    let parameters = spelling::arguments(&Vec::from_iter(parameters.map(|it| copy(it.part(Role::Name)))));
    let constraints =
        Vec::from_iter(node.children_of_kind(NodeKind::ConstraintClause).map(|it| snippet![" ", copy(it)]));
    let access = match entry.access {
        Access::Public | Access::Protected | Access::ProtectedInternal => "public",
        Access::Private => "private",
        _ => "internal",
    };
    let style = refactoring.style(document);
    let gap = if members.iter().any(|member| member.text().contains('\n')) { "\n\n" } else { "\n" };
    let body = style.block(Braces::Types, &Snippet::join(&members, gap));
    let interface =
        snippet![summary(&header), access, " interface ", name, parameters, Snippet::join(&constraints, ""), body];

    let listed = snippet![name, parameters.text()];
    match node.child_of_kind(NodeKind::BaseList) {
        Some(bases) => draft.insert(document, bases.span().end, snippet![", ", listed]),
        None => {
            let is_before = |it: &Node| {
                it.role() == Role::Name || matches!(it.kind(), NodeKind::TypeParameterList | NodeKind::ParameterList)
            };
            let end =
                node.children().filter(is_before).last().map_or(request.place.extent.header.end, |it| it.span().end);
            draft.insert(document, end, snippet![" : ", listed]);
        }
    }
    match request.file {
        Some(path) => draft.files.push(refactoring.new_file(path, &document.path, declared, interface)),
        None => {
            let fitted = style.fit(&interface, layout::indentation_at(header.text(), request.place.extent.span.start));
            draft.add_edits(document, declared.declaration()?.insert_after(fitted.text()), &fitted);
        }
    }
    refactoring.prove(
        draft,
        format!("extract the interface {name} from {}", entry.name),
        "choose another name or other members",
    )
}

fn chosen_members(model: &Model, id: TypeId, names: &[&str]) -> Result<Vec<MemberId>, Error> {
    let is_fit = |&member: &MemberId| {
        let kind = model.member_kind(member);
        matches!(kind, MemberKind::Method | MemberKind::Property | MemberKind::Indexer | MemberKind::Event)
            && (model.is_authored(member) || model.role(member) == Some(MemberRole::Positional))
            && model.member_access(member) == Access::Public
            && !model.is_static(member)
            && model.canonical(member) == member
            && model.member_decl(member).attribute("Conditional").is_none()
            // An interface with such a member warns (CS3010), and so does a class that lists a marked one (CS3027).
            && !compliance::is_exempt(model, Symbol::Member(member))
    };
    let mut members = Vec::from_iter(model.members_of(id).filter(is_fit));
    if let Some(name) = names.iter().find(|&&name| !members.iter().any(|&it| model.member_name(it) == name)) {
        let cause =
            format!("{} declares no public instance member {name} that an interface can have", model.index.ty(id).name);
        return Err(Error::new(ErrorCode::NotFound, cause, "pass the names of its methods, properties and events"));
    }
    // Every interface has the members of `object`.
    let is_of_object =
        |member| model.override_chain(member).any(|it| model.primitive_of(&Ty::plain(it.owner)).is_some());
    members.retain(
        |&it| if names.is_empty() { !is_of_object(it) } else { names.contains(&model.member_name(it).as_str()) },
    );
    if members.is_empty() {
        return Err(unfit(format!("{} declares no public instance member", model.index.ty(id).name)));
    }
    Ok(members)
}

/// The type's own `summary` element, on its lines.
fn summary<'a>(header: &Site<'a>) -> Snippet<'a> {
    let comments = syntax::documentation_comments(header.document.summary.code(), header.unit.trivia);
    let (Some(first), Some(last)) = (comments.first(), comments.last()) else { return Snippet::default() };
    let all = Span::new(first.start, last.end);
    let start = all.of(header.text()).find("<summary").map(|at| all.start + at as u32);
    match start.and_then(|at| documentation::element_around(header.text(), all, at)) {
        Some(element)
            if !element.span.of(header.text()).contains("paramref name")
                || header.declaration().child_of_kind(NodeKind::ParameterList).is_none() =>
        {
            let text = snippet!["/// ", Snippet::of(header.document, element.span)];
            snippet![
                header.refactoring.style(header.document).unindented(header.document, element.span.start, &text),
                "\n"
            ]
        }
        _ => snippet!["/// <summary></summary>\n"],
    }
}

/// As an interface declares it, with its documentation, at the left margin.
fn signature<'a>(site: &Site<'a>, member: MemberId, place: Place) -> Result<Snippet<'a>, Error> {
    let (document, decl, node) = (site.document, site.model.member_decl(member), site.declaration());
    let style = site.refactoring.style(document);
    let copy = |span: Span| style.unindented(document, span.start, &Snippet::of(document, span));
    let mut lines = Vec::new();
    let declared = site.name_at(place.name_at).and_then(Node::parent).unwrap_or(node);
    if declared.kind() != NodeKind::Parameter {
        lines.extend(syntax::documentation_comments(document.summary.code(), site.unit.trivia).into_iter().map(copy));
        let is_of_contract = |attribute: Node| {
            OF_CONTRACT
                .iter()
                .any(|name| attribute.part(Role::Name).text().trim_end_matches("Attribute").ends_with(name))
        };
        for list in node.children_of_kind(NodeKind::AttributeList) {
            if list.children_of_kind(NodeKind::Attribute).any(is_of_contract) {
                let (own, outer) = (
                    layout::conditions_at(site.text(), list.start()),
                    layout::conditions_at(site.text(), place.name_at),
                );
                lines.push(under_conditions(own.strip_prefix(&outer[..]).unwrap_or(&[]), copy(list.span())));
            }
        }
    }
    let is_unsafe = if decl.is(Modifiers::UNSAFE) { "unsafe " } else { "" };
    let mut header = match declared.kind() {
        NodeKind::Parameter => snippet![copy(declared.part(Role::Type).span()), " ", declared.part(Role::Name).text()],
        NodeKind::Declarator => {
            let ty = declared.parent().unwrap_or(declared).part(Role::Type);
            snippet!["event ", copy(ty.span()), " ", copy(declared.first().span())]
        }
        _ => {
            let start = node.token("event").unwrap_or(node.part(Role::Type)).start();
            let is_in_header = |it: &Node| {
                it.role() == Role::Name || matches!(it.kind(), NodeKind::ParameterList | NodeKind::ConstraintClause)
            };
            let span = Span::new(start, node.children().filter(is_in_header).last().unwrap_or(node).span().end);
            if !layout::has_whole_directives(span.of(site.text())) {
                return Err(unfit(format!("an #if begins or ends within the header at {}", site.place(place.name_at))));
            }
            snippet![is_unsafe, copy(span)]
        }
    };
    if matches!(decl.kind, MemberKind::Property | MemberKind::Indexer) {
        header.push(&" {");
        for (kind, _) in decl.accessors.iter().filter(|(_, modifiers)| modifiers.flags.access().is_none()) {
            header.push(&match kind {
                AccessorKind::Get => " get;",
                AccessorKind::Set => " set;",
                AccessorKind::Init => " init;",
            });
        }
        header.push(&" }");
    } else {
        header.push(&";");
    }
    lines.push(header);
    Ok(Snippet::join(&lines, "\n"))
}
