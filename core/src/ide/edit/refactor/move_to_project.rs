//! Moves a type to a file of another project. It keeps its namespace, and becomes public where it has to.

use super::draft::{Draft, File};
use super::mentions::{Mention, Mentions, home_of};
use super::move_member::widen;
use super::removal::{Declared, is_emptied};
use super::{Refactoring, compliance, listed, polyfills, refusal, unfit};
use crate::base::words::is_in_word;
use crate::base::{FilePath, Name, Span};
use crate::decl::Access;
use crate::error::Error;
use crate::ide::edit::usings::is_extension;
use crate::ide::edit::{Plan, copies_of, layout};
use crate::ide::name_of;
use crate::ide::selector::qualified_name;
use crate::lang::csharp::syntax::Kind;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Symbol, Target, UseKind};

pub struct Request {
    pub ty: TypeId,
    pub to_file: FilePath,
    pub to_project: AssemblyId,
    /// The preprocessor symbols that only one of the two projects ever defines.
    pub differing_symbols: Vec<String>,
}

pub fn plan<'a>(refactoring: Refactoring<'a>, request: Request) -> Result<Plan, Error> {
    let model = refactoring.solution.model();
    let Request { ty, to_file, to_project, differing_symbols } = request;
    let entry = model.index.ty(ty);
    let homes = Vec::from_iter(home_of(model, Symbol::Type(ty)));
    let ([declared], None) = (&refactoring.declarations(&homes, true)?[..], entry.parent) else {
        return Err(unfit(format!(
            "{} is nested or has several parts, and only a whole type can change its project",
            entry.name
        )));
    };
    let declared = *declared;
    let source = declared.document();
    if copies_of(model, &to_file).next().is_some() {
        return Err(Error::invalid("toFile is a file of another project, and exists", "pass a new file"));
    }
    let like = &refactoring.solution.builds[0].project(to_project).path;
    if !like.has_extension(&["csproj"]) {
        let cause = format!("toFile is in the folder of {}, which is no C# project", like.name());
        return Err(Error::invalid(cause, "pass a file in the folder of one"));
    }

    // A type is compliant only if its assembly says so.
    if entry.access == Access::Public
        && compliance::is_enforced(refactoring.solution.builds[0], entry.assembly)
        && !compliance::is_claimed(model, to_project)
    {
        let cause = format!("{} would no longer be CLS-compliant, which is an error where it is now", entry.name);
        return Err(refusal(cause, "add [assembly: CLSCompliant(true)] to the other project first"));
    }

    let mut draft = Draft::about(vec![entry.name]);
    draft.may_publish = true;
    draft.words.extend(entry.namespace.rsplit('.').next().filter(|last| !last.is_empty()).map(Name::new));
    check_needs(refactoring, declared, to_project)?;
    polyfills::check(refactoring, &homes[0], to_project)?;
    open_to_users(refactoring, &mut draft, declared, to_project)?;

    let text = source.summary.text.as_str();
    let span = declared.declaration()?.with_comments()?;
    let span = Span::new(span.start, layout::end_of_line(text, span.end).unwrap_or(span.end));
    let conditions = [layout::conditions_at(text, span.start), layout::directives(span.of(text))].concat();
    let mut words = conditions
        .iter()
        .filter(|it| it.starts_with("if") || it.starts_with("elif"))
        .flat_map(|it| it.split(|c| !is_in_word(c)));
    if let Some(symbol) = words.find(|word| differing_symbols.iter().any(|it| it == word)) {
        return Err(refusal(
            format!("its code depends on {symbol}, which only one of the two projects defines"),
            "define it in both first",
        ));
    }
    let shown = to_file.relative_to(refactoring.solution.base);
    if is_emptied(source, &|at| !span.holds(at)) {
        draft.files.push(File { like, ..File::at(source, Some(to_file)) });
    } else {
        let code = refactoring.style(source).unindented(source, span.start, &draft.copy(source, span));
        draft.files.push(refactoring.new_file(to_file, like, declared, code));
        refactoring.remove(&mut draft, &[declared])?;
    }
    refactoring.prove(
        draft,
        format!("move {} to {shown}", entry.name),
        "move what it needs first, or choose another project",
    )
}

/// Makes public what the users of the type could no longer see.
fn open_to_users<'a>(
    refactoring: Refactoring<'a>,
    draft: &mut Draft<'a>,
    declared: Declared<'a>,
    to_project: AssemblyId,
) -> Result<(), Error> {
    let model = declared.model;
    let ty = model.index.type_of(declared.place.part);
    let mut symbols = vec![Symbol::Type(ty)];
    symbols.extend(model.members_of(ty).filter(|&id| model.role(id).is_none()).map(Symbol::Member));
    symbols.extend(model.index.ty(ty).nested.iter().copied().map(Symbol::Type));
    for symbol in symbols {
        let Some(place) = model.place(symbol) else { continue };
        let own = Declared { model, place };
        let access = symbol.member().map_or_else(|| type_access(model, symbol), |id| model.member_access(id));
        let accessors = if symbol.member().is_some() { internal_accessors(own) } else { Vec::new() };
        // An extension is used without a word of its type.
        let is_extension = symbol.member().is_some_and(|id| is_extension(model.member_decl(id)));
        if symbol != Symbol::Type(ty) && access != Access::Internal && accessors.is_empty() && !is_extension {
            continue;
        }
        draft.words.push(name_of(model, symbol));
        for user in users_elsewhere(refactoring, draft, declared, symbol, to_project)? {
            widen(draft, own, access, Access::Public);
            widen(draft, declared, model.index.ty(ty).access, Access::Public);
            // Of a word in code that no build compiles, the kind is not known.
            let may_write = matches!(user.kind, UseKind::Write | UseKind::Other);
            for accessor in accessors.iter().filter(|it| !it.is_setter || may_write) {
                draft.remove(own.document(), accessor.modifier);
                let which = if accessor.is_setter { "setter" } else { "getter" };
                draft.note(format!("the {which} of {} becomes public", name_of(model, symbol)));
            }
        }
    }
    Ok(())
}

/// The uses of the type or of a member that will not see the internals of its new project.
fn users_elsewhere<'a>(
    refactoring: Refactoring<'a>,
    draft: &mut Draft<'a>,
    declared: Declared<'a>,
    symbol: Symbol,
    to_project: AssemblyId,
) -> Result<Vec<Mention<'a>>, Error> {
    let project = declared.model.index.assembly(to_project).name;
    let homes = Vec::from_iter(home_of(declared.model, symbol));
    let Mentions { proved, possible } = refactoring.search(&homes, symbol.member().is_none());
    let mut users = Vec::new();
    // The name stays, so a use that is only possible needs no more than one that is proved.
    for (index, user) in proved.iter().chain(&possible).enumerate() {
        let (model, reader) = (user.build.model(), user.document.assembly);
        let is_at_home = model.index.main_of(reader) == to_project;
        if is_at_home || user.kind == UseKind::Doc || declared.holds(user.document, user.at) {
            continue;
        }
        if !can_reach(user, to_project) {
            let (place, own) = (refactoring.quote(user.document, user.at), model.index.assembly(reader).name);
            if index < proved.len() {
                let cause = format!("{place} uses it, and {own} does not reference {project}");
                return Err(refusal(cause, "add that reference first"));
            }
            draft.doubt(format!("{place} may use it, and {own} does not reference {project}"));
        }
        if !model.sees_internals(reader, to_project) {
            users.push(*user);
        }
    }
    Ok(users)
}

/// The `internal set` of `int Count { get; internal set; }`.
struct InternalAccessor {
    /// Up to the accessor's keyword.
    modifier: Span,
    is_setter: bool,
}

fn internal_accessors(member: Declared) -> Vec<InternalAccessor> {
    let code = member.document().summary.code();
    let tokens = Vec::from_iter(code.lexer_in(Span::new(member.place.name_at, member.place.extent.span.end)));
    let mut accessors = Vec::new();
    for [before, modifier, keyword] in tokens.array_windows() {
        let (word, is_alone) = (keyword.span.of(code.text), before.kind != Kind::Word);
        if is_alone && modifier.span.of(code.text) == "internal" && matches!(word, "get" | "set" | "init") {
            let modifier = Span::new(modifier.span.start, keyword.span.start);
            accessors.push(InternalAccessor { modifier, is_setter: word != "get" });
        }
    }
    accessors
}

fn can_reach(user: &Mention, project: AssemblyId) -> bool {
    let index = &user.build.model().index;
    index.frameworks_of(project).any(|framework| index.assembly(user.document.assembly).references(framework))
}

fn type_access(model: &Model, symbol: Symbol) -> Access {
    if let Symbol::Type(id) = symbol { model.index.ty(id).access } else { Access::Public }
}

/// Names all that it uses and could no longer see, which says more than the proof's first fault.
fn check_needs(refactoring: Refactoring, declared: Declared, to_project: AssemblyId) -> Result<(), Error> {
    let (build, model) = (refactoring.solution.builds[0], declared.model);
    let mut needs: Vec<String> = Vec::new();
    for unit in build.bindings().units(model, declared.place.part.document) {
        for found in unit.uses(model).iter().filter(|it| it.is_proved && declared.place.extent.span.holds(it.at)) {
            let Target::Symbol(Symbol::Type(id)) = found.target else { continue };
            let Some(place) = model.place(Symbol::Type(id)).filter(|_| found.kind != UseKind::Doc) else { continue };
            let mut homes = model.index.frameworks_of(model.index.ty(id).assembly);
            let is_seen = homes.any(|home| home == to_project || model.index.assembly(to_project).references(home));
            let name = qualified_name(model, Symbol::Type(id));
            if !is_seen && !declared.holds(model.document(place.part.document), place.name_at) && !needs.contains(&name)
            {
                needs.push(name);
            }
        }
    }
    if needs.is_empty() {
        return Ok(());
    }
    let cause = format!("it uses types that {} cannot see:{}", model.index.assembly(to_project).name, listed(&needs));
    Err(refusal(cause, "move those first, or choose another project"))
}
