//! MVC: an action's `View()` finds the file that has the action's name, and links name actions in strings.

use super::renaming::{inside_quotes, some_of};
use super::support::{has_attribute, with_bases};
use super::{Application, Consequences, Convention, Link, Renamed};
use crate::base::{FilePath, Name, Span, TextEdit};
use crate::decl::{Access, MemberKind};
use crate::ide::structure::Site;
use crate::ide::structure::calls::Call;
use crate::lang::markup::word_at;
use crate::lang::razor::routes::action_links;
use crate::model::index::{AssemblyId, DocumentId, Part, TypeId};
use crate::model::tree::NodeKind;
use crate::model::{BoundBody, Constant, MemberId, Model, Symbol, Ty, Use};

const SUFFIX: &str = "Controller";
const RENDERING: [&str; 2] = ["View", "PartialView"];
/// The first argument of each names an action, and a second string its controller.
const LINKING: [&str; 6] =
    ["RedirectToAction", "RedirectToActionPermanent", "CreatedAtAction", "AcceptedAtAction", "Action", "BeginForm"];

pub struct Views;

impl Convention for Views {
    fn name(&self) -> &'static str {
        "MVC"
    }

    fn signs(&self, app: &Application, symbol: Symbol) -> Vec<&'static str> {
        match symbol {
            Symbol::Member(id) if is_action(app.model, id) => vec![app.model.member_name(id).as_str()],
            Symbol::Type(_) if app.model.place(symbol).is_some_and(|it| is_view(app.model, it.part.document)) => {
                vec!["View("]
            }
            _ => Vec::new(),
        }
    }

    fn may_link(&self, _: &Application, found: &Use) -> bool {
        RENDERING.contains(&&*found.name) || LINKING.contains(&&*found.name)
    }

    fn links_in(&self, app: &Application, body: &BoundBody, _: &Ty) -> Vec<Link> {
        let model = app.model;
        let document = model.document(body.document);
        let class = body.own_member().map(|id| id.owner);
        let in_controller = class.and_then(|id| model.index.ty(id).name.as_str().strip_suffix(SUFFIX));
        let folder = document.path.folder();
        let own = in_controller.or(Some(folder.name()).filter(|_| is_view(model, body.document)));
        let mut links = Vec::new();
        let mut link_action = |name: Span, controller: Option<&str>| {
            let text = document.summary.text.as_str();
            let actions = actions_named(model, document.assembly, controller.or(own).unwrap_or(""), name.of(text));
            let is_proved = actions.iter().all(|id| id.owner == actions[0].owner);
            links.extend(actions.into_iter().map(|id| Link::new(self, name.start, Symbol::Member(id), is_proved)));
        };
        if body.own_member().is_none() {
            action_links(&document.summary).into_iter().for_each(|(name, controller)| link_action(name, controller));
        }
        let calls: Vec<Call> = body.tree.root().descendants().filter_map(Call::of).collect();
        for call in calls.iter().filter(|call| LINKING.contains(&call.name)) {
            // A `nameof` is a use already.
            if let Some(name) =
                call.argument(0, "actionName").filter(|it| it.kind() == NodeKind::String && it.text().starts_with('"'))
            {
                link_action(inside_quotes(name.span()), text_argument(body, call, 1, "controllerName"));
            }
        }
        if let (Some(action), Some(controller)) = (body.own_member(), in_controller) {
            for call in calls.iter().filter(|call| RENDERING.contains(&call.name)) {
                let own_name = model.member_name(action).as_str();
                let name = text_argument(body, call, 0, "viewName")
                    .unwrap_or(own_name.strip_suffix("Async").unwrap_or(own_name));
                let view = view_named(model, body.document, controller, name)
                    .map(|it| model.index.type_of(Part { document: it, index: 0 }));
                links.extend(
                    view.map(|view| Link::new(self, call.at, Symbol::Type(view), is_view_name_known(body, call))),
                );
            }
        }
        links
    }

    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        let model = app.model;
        let Renamed { old, new, .. } = renamed;
        for controller in renamed.types().filter(|_| old.ends_with(SUFFIX)) {
            let name = &old[..old.len() - SUFFIX.len()];
            let mut views =
                views_of(model, model.index.ty(controller).assembly).map(|id| model.document(id).path.folder());
            if let Some(folder) = views.find(|folder| folder.name().eq_ignore_ascii_case(name)) {
                let folder = consequences.path(&folder);
                consequences
                    .warn(format!("MVC finds the views in {folder}, and the links to its actions, by the name {name}"));
            }
        }
        let is_named_by_itself = |&id: &MemberId| is_action(model, id) && !has_attribute(model, id, &["ActionName"]);
        let actions: Vec<MemberId> = renamed.members().filter(is_named_by_itself).collect();
        let Some(first) = actions.first() else { return };
        let is_shared = model.members_named(first.owner, *old).any(|overload| !actions.contains(&overload));

        let mut places = Vec::new();
        for (site, link) in
            app.links_to(&renamed.symbols).into_iter().filter(|(_, link)| link.convention == self.name())
        {
            let place = consequences.place_in_code(model, site.document, link.at);
            if link.is_proved && !is_shared {
                let word = word_at(model.document(site.document).summary.text.as_str(), link.at);
                consequences.edit_code(model, site.document, TextEdit::new(word, new.as_str()));
                places.push(place);
            } else {
                consequences.warn(format!("{place} links to an action {old}, and is left as it is"));
            }
        }
        if !places.is_empty() {
            consequences.kept(format!("the links to the action follow, at {}", some_of(places)));
        }
        for &action in &actions {
            self.move_views(app, action, renamed, is_shared, consequences);
        }
    }
}

impl Views {
    /// Those that the action finds by its own name.
    fn move_views(
        &self,
        app: &Application,
        action: MemberId,
        renamed: &Renamed,
        is_shared: bool,
        consequences: &mut Consequences,
    ) {
        let model = app.model;
        let Some(site) = model.member_place(action).and_then(|place| Site::of(&app.search, place)) else { return };
        let short = |name: Name| name.as_str().strip_suffix("Async").unwrap_or(name.as_str());
        let (old, new) = (short(renamed.old), short(renamed.new));
        for link in self.links_in(app, &site.body(model), &Ty::Unknown) {
            let Some(view) = model.place(link.to).filter(|_| matches!(link.to, Symbol::Type(_))) else { continue };
            let path = &model.document(view.part.document).path;
            let spells_it = site
                .unit
                .span
                .of(model.document(site.document).summary.text.as_str())
                .contains(&format!("View(\"{old}\""));
            if !path.stem().eq_ignore_ascii_case(old) || old == new || spells_it {
                continue;
            }
            let is_own = |(user, _): &(Site, Link)| user.symbol().is_some_and(|it| renamed.symbols.contains(&it));
            let shown = consequences.path(path);
            if is_shared || path.folder().name() == "Shared" || !app.links_to(&[link.to]).iter().all(is_own) {
                consequences.warn(format!(
                    "the action finds {shown} by its name, and others use that view; pass \"{old}\" to View"
                ));
            } else {
                consequences.move_file(path, path.folder().child(&format!("{new}.cshtml")));
                consequences.kept(format!("the action finds {shown} by its name, so that view is renamed too"));
            }
        }
    }
}

fn is_action(model: &Model, id: MemberId) -> bool {
    model.member_kind(id) == MemberKind::Method
        && model.index.ty(id.owner).name.ends_with(SUFFIX)
        && model.member_access(id) == Access::Public
        && !model.is_static(id)
}

fn is_view(model: &Model, id: DocumentId) -> bool {
    let document = model.document(id);
    document.path.has_extension(&["cshtml"]) && !document.summary.types.is_empty()
}

fn views_of(model: &Model, project: AssemblyId) -> impl Iterator<Item = DocumentId> {
    let all = (0..model.documents.len()).map(DocumentId::new);
    all.filter(move |&id| model.document(id).assembly == project && is_view(model, id))
}

fn text_argument<'b>(body: &'b BoundBody, call: &Call, position: usize, name: &str) -> Option<&'b str> {
    if let Constant::Text(text) = body.constant(call.argument(position, name)?)? { Some(text) } else { None }
}

/// A string that is no constant could name any view.
fn is_view_name_known(body: &BoundBody, call: &Call) -> bool {
    let is_text = |node| body.model.last_name(&body.type_of(node)) == "String";
    call.argument(0, "viewName").is_none_or(|first| !is_text(first) || body.constant(first).is_some())
}

fn actions_named(model: &Model, user: AssemblyId, controller: &str, name: &str) -> Vec<MemberId> {
    let is_visible = |&&id: &&TypeId| model.index.sees_type(user, id);
    let controllers = model.index.types_named(Name::new(&format!("{controller}{SUFFIX}"))).iter().filter(is_visible);
    let classes = controllers.flat_map(|&id| with_bases(model, id));
    classes.flat_map(|class| model.members_named(class, Name::new(name))).filter(|&id| is_action(model, id)).collect()
}

/// In the controller's own folder of views, or else in `Shared`. One in the controller's area wins.
fn view_named(model: &Model, user: DocumentId, controller: &str, name: &str) -> Option<DocumentId> {
    let user = model.document(user);
    let name = name.trim_start_matches(['~', '/']).trim_end_matches(".cshtml").to_lowercase();
    let endings =
        [format!("/views/{}/{name}", controller.to_lowercase()), format!("/views/shared/{name}"), format!("/{name}")];
    let area_of = |path: &FilePath| Some(path.as_str().split_once("/Areas/")?.1.split('/').next()?.to_owned());
    let ranked = views_of(model, user.assembly).filter_map(|id| {
        let path = &model.document(id).path;
        let stem = path.as_str().trim_end_matches(".cshtml").to_lowercase();
        let rank =
            endings.iter().position(|ending| stem.ends_with(ending)).filter(|&rank| rank < 2 || name.contains('/'))?;
        Some(((area_of(path) != area_of(&user.path), rank), id))
    });
    ranked.min().map(|(_, id)| id)
}
