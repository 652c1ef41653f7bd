//! Moves a type to a file of another project. It keeps its namespace, and becomes public where it has to.

use super::draft::{Draft, File};
use super::mentions::home_of;
use super::move_member::widen;
use super::removal::{Declared, is_emptied};
use super::{Refactoring, compliance, listed, refusal, unfit};
use crate::base::words::is_in_word;
use crate::base::{FilePath, Name, Span};
use crate::decl::Access;
use crate::error::Error;
use crate::ide::edit::usings::is_extension;
use crate::ide::edit::{Plan, copies_of, layout};
use crate::ide::name_of;
use crate::ide::selector::qualified_name;
use crate::model::index::{AssemblyId, Document, TypeId};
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
    let (entry, project) = (model.index.ty(ty), model.index.assembly(to_project).name);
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
    let is_sibling = |document: &&Document| document.assembly == to_project && document.path.has_extension(&["cs"]);
    let siblings = model.documents.iter().filter(is_sibling);
    let Some(like) = siblings.min_by_key(|it| (copies_of(model, &it.path).count(), it.is_generated)) else {
        return Err(unfit(format!("{project} has no C# file yet, so we cannot tell how it would compile one")));
    };

    // A type is compliant only if its assembly says so.
    if entry.access == Access::Public
        && compliance::is_enforced(refactoring.solution.builds[0], entry.assembly)
        && !compliance::is_claimed(model, to_project)
    {
        let cause = format!("{} would no longer be CLS-compliant, which is an error where it is now", entry.name);
        return Err(refusal(cause, "add [assembly: CLSCompliant(true)] to the other project first"));
    }

    let mut draft = Draft::about(vec![entry.name]);
    draft.words.extend(entry.namespace.rsplit('.').next().filter(|last| !last.is_empty()).map(Name::new));
    check_needs(refactoring, declared, to_project)?;
    let mut symbols = vec![Symbol::Type(ty)];
    symbols.extend(model.members_of(ty).filter(|&id| model.role(id).is_none()).map(Symbol::Member));
    symbols.extend(entry.nested.iter().copied().map(Symbol::Type));
    for symbol in symbols {
        let access = symbol.member().map_or_else(|| type_access(model, symbol), |id| model.member_access(id));
        let is_extension = symbol.member().is_some_and(|id| is_extension(model.member_decl(id)));
        if symbol != Symbol::Type(ty) && access != Access::Internal && !is_extension {
            continue;
        }
        let homes = Vec::from_iter(home_of(model, symbol));
        let is_type = symbol.member().is_none();
        draft.words.push(name_of(model, symbol));
        for user in
            refactoring.mentions_outside(&homes, is_type, &mut draft, &|document, at| declared.holds(document, at))
        {
            let index = &user.build.model().index;
            let (own, reader) = (index.assembly(user.document.assembly), user.document.assembly);
            let mut frameworks = index.frameworks_of(to_project);
            if index.main_of(reader) == to_project || user.kind == UseKind::Doc {
                continue;
            }
            if !frameworks.any(|framework| own.references(framework)) {
                let cause = format!(
                    "{} uses it, and {} does not reference {project}",
                    refactoring.quote(user.document, user.at),
                    own.name
                );
                return Err(refusal(cause, "add that reference first"));
            }
            if !user.build.model().sees_internals(reader, to_project) {
                for (symbol, access) in [(symbol, access), (Symbol::Type(ty), entry.access)] {
                    if let Some(place) = model.place(symbol) {
                        widen(&mut draft, Declared { model, place }, access, Access::Public);
                    }
                }
            }
        }
    }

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
        draft.files.push(File { like: &like.path, ..File::at(source, Some(to_file)) });
    } else {
        let code = refactoring.style(source).unindented(source, span.start, &draft.copy(source, span));
        draft.files.push(refactoring.new_file(to_file, &like.path, declared, code));
        refactoring.remove(&mut draft, &[declared])?;
    }
    refactoring.prove(
        draft,
        format!("move {} to {shown}", entry.name),
        "move what it needs first, or choose another project",
    )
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
