//! Edges that no compiler sees, because a framework makes them by convention.
//!
//! `mediator.Send(new RentBike())` runs `RentHandler.Handle`, a scene calls a method that it names, and a key in
//! `appsettings.json` sets a property. Each such rule is a [`Convention`] in [`ALL`], in a file of its own. References,
//! callers, impact, dead code and traces ask an [`Application`] for the links, and a rename asks it what has to follow.
//!
//! They go by the names in the source, so they also work where a framework's package is missing.

mod assets;
mod dependency_properties;
mod entity_framework;
mod godot;
mod injection;
mod json;
mod messages;
mod options;
mod renaming;
mod routes;
mod support;
mod unity;
mod views;

use std::sync::OnceLock;

use self::assets::Files;
pub use self::assets::{Asset, AssetReader, Assets};
pub use self::renaming::{Consequences, Renamed};
pub use self::support::with_bases;
use super::references::Search;
use super::structure::Site;
use super::structure::endpoints::{self, Endpoint};
use super::structure::sites::sites_with;
use crate::base::{FilePath, Name, parallel};
use crate::model::{BoundBody, MemberId, Model, Symbol, Ty, Use};
use crate::workspace::Snapshot;

static ALL: &[&dyn Convention] = &[
    &messages::Messages,
    &injection::Injection,
    &views::Views,
    &routes::Routes,
    &options::Options,
    &json::Json,
    &entity_framework::EntityFramework,
    &dependency_properties::DependencyProperties,
    &unity::Unity,
    &godot::Godot,
];

trait Convention: Sync {
    /// As in "by injection".
    fn name(&self) -> &'static str;

    /// Texts of which code has one if it links to the symbol. There are none if no code can.
    fn signs(&self, _app: &Application, _symbol: Symbol) -> Vec<&'static str> {
        Vec::new()
    }

    /// Whether a unit with this use is worth binding in full.
    fn may_link(&self, _app: &Application, _found: &Use) -> bool {
        false
    }

    /// `this` is the type of the object that runs the body, where that is known to be more than its own class.
    fn links_in(&self, _app: &Application, _body: &BoundBody, _this: &Ty) -> Vec<Link> {
        Vec::new()
    }

    /// Which of the members that implement this one a call really runs. None if the convention does not say.
    fn implementations(&self, _app: &Application, _member: MemberId) -> Vec<MemberId> {
        Vec::new()
    }

    /// The files, other than code, that could name these symbols. `None` stands for any symbol.
    fn files(&self, _snapshot: &Snapshot, _symbols: Option<&[Symbol]>) -> Vec<Files> {
        Vec::new()
    }

    fn links_in_assets<'a>(&self, _app: &Application<'a>, _symbols: &[Symbol]) -> Vec<(&'a Asset, Link)> {
        Vec::new()
    }

    /// Mends or names what depends on the old name. By default that is where its assets have it.
    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        consequences.follow_in_assets(renamed, self.links_in_assets(app, &renamed.symbols));
    }
}

/// From a place in code or in an asset to a symbol.
#[derive(Clone)]
pub struct Link {
    pub convention: &'static str,
    pub at: u32,
    pub to: Symbol,
    pub is_proved: bool,
    /// For a message, its name.
    pub message: Option<Name>,
    /// In a generic class: the type of `this` for which the link holds. Otherwise unknown.
    pub sender: Ty,
    /// The type of `this` in the member that it leads to, if that is known.
    pub receiver: Ty,
}

impl Link {
    fn new(convention: &dyn Convention, at: u32, to: Symbol, is_proved: bool) -> Link {
        Link {
            convention: convention.name(),
            at,
            to,
            is_proved,
            message: None,
            sender: Ty::Unknown,
            receiver: Ty::Unknown,
        }
    }
}

/// A solution as its frameworks see it. It lives for one question, and keeps what that has worked out.
pub struct Application<'a> {
    pub snapshot: &'a Snapshot,
    pub model: &'a Model,
    pub search: Search<'a>,
    assets: &'a [Asset],
    handlers: OnceLock<messages::Handlers>,
    endpoints: OnceLock<Vec<Endpoint>>,
}

impl<'a> Application<'a> {
    /// It has no links from assets.
    pub fn of_code(snapshot: &'a Snapshot) -> Application<'a> {
        let (handlers, endpoints) = Default::default();
        Application { snapshot, model: &snapshot.model, search: Search::of(snapshot), assets: &[], handlers, endpoints }
    }

    pub fn new(snapshot: &'a Snapshot, assets: &'a Assets) -> Application<'a> {
        Application { assets: &assets.files, ..Application::of_code(snapshot) }
    }

    /// Do not call it from parallel work, which would wait for itself.
    pub fn endpoints(&self) -> &[Endpoint] {
        self.endpoints.get_or_init(|| endpoints::find(&self.search).endpoints)
    }

    pub fn links_from(&self, site: Site, this: &Ty) -> Vec<Link> {
        self.links_by(ALL, site, this)
    }

    fn links_by(&self, conventions: &[&dyn Convention], site: Site, this: &Ty) -> Vec<Link> {
        let uses = site.unit.uses(self.model);
        let mut body = None;
        let mut links = Vec::new();
        for convention in conventions {
            if uses.iter().any(|found| convention.may_link(self, found)) {
                links.extend(convention.links_in(self, body.get_or_insert_with(|| site.body(self.model)), this));
            }
        }
        links
    }

    /// Those in code, by document and place.
    pub fn links_to(&self, symbols: &[Symbol]) -> Vec<(Site<'a>, Link)> {
        let mut links = Vec::new();
        for &convention in ALL {
            let mut signs: Vec<&str> = symbols.iter().flat_map(|&symbol| convention.signs(self, symbol)).collect();
            signs.sort_unstable();
            signs.dedup();
            if signs.is_empty() {
                continue;
            }
            let of_site = |site| (site, self.links_by(&[convention], site, &Ty::Unknown));
            for (site, found) in parallel::map(sites_with(&self.search, &signs), of_site) {
                links.extend(found.into_iter().filter(|link| symbols.contains(&link.to)).map(|link| (site, link)));
            }
        }
        links.sort_by_key(|(site, link)| (site.document, link.at));
        links
    }

    /// By path and place.
    pub fn asset_links_to(&self, symbols: &[Symbol]) -> Vec<(&'a Asset, Link)> {
        if self.assets.is_empty() {
            return Vec::new();
        }
        let mut links: Vec<_> = ALL.iter().flat_map(|convention| convention.links_in_assets(self, symbols)).collect();
        links.sort_by_key(|(asset, link)| (&asset.path, link.at, !link.is_proved));
        links
    }

    /// What a call of an interface's member or of a virtual one really runs, and the convention that says so.
    pub fn implementations(&self, member: MemberId) -> Option<(&'static str, Vec<MemberId>)> {
        let mut answers = ALL.iter().map(|convention| (convention.name(), convention.implementations(self, member)));
        answers.find(|(_, members)| !members.is_empty())
    }

    /// Whether it handles a message, which may come from outside the solution.
    pub fn is_handler(&self, member: MemberId) -> bool {
        !messages::Messages.signs(self, Symbol::Member(member)).is_empty()
    }

    /// Paths in its notes are relative to `base`.
    pub fn consequences_of(&self, renamed: &Renamed, base: &FilePath) -> Consequences {
        let mut consequences = Consequences::new(base);
        for convention in ALL {
            convention.rename(self, renamed, &mut consequences);
        }
        consequences
    }
}
