//! The code that asks the container for a service.

use super::{Registration, is_of_container, types_given};
use crate::base::{HashMap, Name, parallel};
use crate::decl::MemberKind;
use crate::ide::frameworks::type_under_main_framework;
use crate::ide::references::Search;
use crate::ide::structure::calls::Call;
use crate::ide::structure::endpoints::{self, Handler};
use crate::ide::structure::frameworks::attribute_names;
use crate::ide::structure::sites::{Site, sees, sites_with};
use crate::ide::{declared_types, short_name};
use crate::model::index::{AssemblyId, DocumentId, TypeId};
use crate::model::{Model, Symbol, Ty};

const LOOKUPS: [&str; 6] = [
    "GetService",
    "GetServices",
    "GetRequiredService",
    "GetKeyedService",
    "GetKeyedServices",
    "GetRequiredKeyedService",
];

pub struct Consumer {
    pub name: String,
    pub document: DocumentId,
    pub at: u32,
    ty: Ty,
}

/// By the definition of the type that they ask for.
pub struct Consumers(HashMap<Result<TypeId, Name>, Vec<Consumer>>);

fn definition(ty: &Ty) -> Option<Result<TypeId, Name>> {
    if let Ty::Missing(name, _) = ty { Some(Err(*name)) } else { ty.id().map(Ok) }
}

impl Consumers {
    /// Constructors, injected properties, the handlers of endpoints, and calls such as `GetRequiredService`.
    pub fn gather(search: &Search) -> Consumers {
        let model = search.model;
        let mut all: Vec<Consumer> =
            parallel::map(declared_types(model).collect(), |id| injected(model, id)).into_iter().flatten().collect();
        all.extend(parallel::map(sites_with(search, &LOOKUPS), |site| looked_up(model, site)).into_iter().flatten());
        for endpoint in endpoints::find(search).endpoints {
            let name = match endpoint.handler {
                Handler::Member(id) => short_name(model, Symbol::Member(id)),
                Handler::Code(..) | Handler::Page(_) => format!("{} {}", endpoint.verb, endpoint.route),
            };
            let document = endpoint.document;
            let at = endpoint.at;
            all.extend(endpoint.parameters.into_iter().map(|ty| Consumer { name: name.clone(), document, at, ty }));
        }
        all.sort_by_cached_key(|it| (it.document, it.at));
        let mut by_definition: HashMap<_, Vec<Consumer>> = HashMap::default();
        for mut consumer in all {
            consumer.ty = type_under_main_framework(model, &consumer.ty);
            let element = element_of(model, &consumer.ty).cloned();
            let wrapped = element.map(|ty| Consumer { ty, name: consumer.name.clone(), ..consumer });
            for consumer in wrapped.into_iter().chain([consumer]) {
                let Some(key) = definition(&consumer.ty) else { continue };
                by_definition.entry(key).or_default().push(consumer);
            }
        }
        Consumers(by_definition)
    }

    /// Those that can run in one program with the registration.
    pub fn of(&self, model: &Model, registration: &Registration) -> Vec<&Consumer> {
        let service = &registration.service;
        let service_type = type_under_main_framework(model, &service.ty);
        let home = model.document(registration.document).assembly;
        let mut programs: Vec<_> = model.index.compilations().filter(|&id| sees(model, id, home)).collect();
        programs.retain(|&id| id == home || !starts_several_programs(model, id));
        let is_open =
            service.text.contains("<>") || service.text.contains(",>") || service.ty.mentions(&Ty::is_type_parameter);
        let asks = |it: &&Consumer| {
            let user = model.document(it.document).assembly;
            let is_together = sees(model, user, home) || programs.iter().any(|&program| sees(model, program, user));
            is_together && (is_open || it.ty == service_type)
        };
        let mut found: Vec<_> =
            definition(&service_type).and_then(|key| self.0.get(&key)).into_iter().flatten().filter(asks).collect();
        found.dedup_by_key(|it| (&model.document(it.document).path, it.at));
        found
    }
}

/// An Aspire host, or a test of a whole system. Each of those programs has a container of its own.
fn starts_several_programs(model: &Model, host: AssemblyId) -> bool {
    let index = &model.index;
    let others = index.compilations().filter(|&id| index.is_main(id) && id != index.main_of(host));
    others.filter(|&id| index.assembly(id).settings.is_program && sees(model, host, id)).count() > 1
}

/// The `T` of `IEnumerable<T>`, `Lazy<T>`, `Func<T>` or a missing type's `T?`.
fn element_of<'t>(model: &Model, ty: &'t Ty) -> Option<&'t Ty> {
    let is_wrapper = |id| ["IEnumerable", "Lazy", "Func"].contains(&model.index.ty(id).name.as_str());
    let is_wrapped = matches!(ty, Ty::MaybeNullable(_)) || ty.id().is_some_and(is_wrapper);
    if let ([element], true) = (ty.parts(), is_wrapped) { Some(element) } else { None }
}

fn injected(model: &Model, id: TypeId) -> Vec<Consumer> {
    let mut consumers = Vec::new();
    for (member, place) in model.members_of(id).filter_map(|it| Some((it, model.member_place(it)?))) {
        let is_injected = || attribute_names(model, place).iter().any(|it| matches!(*it, "Inject" | "FromServices"));
        let types = match model.member_kind(member) {
            MemberKind::Constructor if model.role(member) != Some(crate::model::Role::Implicit) => {
                model.signature(member).parameters.iter().map(|(_, ty)| ty.clone()).collect()
            }
            MemberKind::Property if is_injected() => vec![model.signature(member).ty.clone()],
            _ => Vec::new(),
        };
        let name = model.index.ty(id).name;
        let document = place.part.document;
        consumers.extend(types.into_iter().map(|ty| Consumer {
            name: name.to_string(),
            document,
            at: place.name_at,
            ty,
        }));
    }
    consumers
}

fn looked_up(model: &Model, site: Site) -> Vec<Consumer> {
    let body = site.body(model);
    let name = site.symbol().map_or("(top level)".to_owned(), |symbol| short_name(model, symbol));
    let lookups = body.tree.root().descendants().filter_map(Call::of);
    let consumer = |call: Call| {
        let ty = types_given(&body, &call).into_iter().next()?.ty;
        Some(Consumer { name: name.clone(), document: site.document, at: call.at, ty })
    };
    lookups.filter(|call| LOOKUPS.contains(&call.name) && is_of_container(&body, call)).filter_map(consumer).collect()
}
