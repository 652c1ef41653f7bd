//! Dependency injection: a call on a service runs the implementation that is registered for it.

use super::{Application, Convention};
use crate::ide::frameworks::{type_under_main_framework, under_main_framework};
use crate::ide::selector::is_in_source;
use crate::ide::structure::services::registrations_naming;
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Symbol};

pub struct Injection;

impl Convention for Injection {
    fn name(&self) -> &'static str {
        "injection"
    }

    fn implementations(&self, app: &Application, member: MemberId) -> Vec<MemberId> {
        let model = app.model;
        let Symbol::Member(member) = under_main_framework(model, Symbol::Member(member)) else { return Vec::new() };
        if !is_in_source(model, member.owner) {
            return Vec::new();
        }
        // `IRepository.Add` is also called on an `IOrderRepository`.
        let mut services = vec![member.owner];
        services.extend(model.descendants(member.owner).into_iter().filter(|&id| !model.index.ty(id).kind.is_class()));
        let names: Vec<&str> = services.iter().map(|&id| model.index.ty(id).name.as_str()).collect();

        let mut found = Vec::new();
        for registration in registrations_naming(&app.search, &names) {
            // A test's stand-in is not what the application runs.
            let project = app.snapshot.project(model.document(registration.document).assembly);
            let service = type_under_main_framework(model, &registration.service.ty).id();
            if project.test_framework().is_some() || service.is_none_or(|id| !services.contains(&id)) {
                continue;
            }
            let class = registration.implementation.and_then(|it| type_under_main_framework(model, &it.ty).id());
            // One factory whose result is not known leaves every implementation possible.
            let Some(runs) = class.and_then(|class| implementation_in(model, class, member)) else { return Vec::new() };
            if !found.contains(&runs) {
                found.push(runs);
            }
        }
        found
    }
}

/// The nearest one, from the class upward.
fn implementation_in(model: &Model, class: TypeId, member: MemberId) -> Option<MemberId> {
    let below = crate::ide::override_tree(model, &[member]);
    let in_class = |owner| below.iter().map(|line| line.item).find(|id| id.owner == owner);
    super::support::with_bases(model, class).filter(|&id| model.index.ty(id).kind.is_class()).find_map(in_class)
}
