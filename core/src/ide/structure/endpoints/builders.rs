//! The route builders that start-up code makes, as a tree. A convention holds for all below it, whenever it is added.

use super::{Authorization, Endpoint, join};
use crate::model::index::{AssemblyId, TypeId};

#[derive(Clone, Copy)]
pub struct BuilderId(usize);

struct Builder {
    /// It was made earlier, so every walk upward ends.
    parent: Option<BuilderId>,
    pattern: String,
    authorization: Authorization,
}

/// A call that maps endpoints which are declared elsewhere, such as `MapControllers`.
pub struct Mapped {
    pub kind: MappedKind,
    pub host: AssemblyId,
    pub prefix: String,
    /// Of a conventional route.
    pub pattern: Option<String>,
    pub authorization: Authorization,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MappedKind {
    Controllers,
    Pages,
    Components,
    Hub(TypeId),
    /// Of gRPC.
    Service(TypeId),
}

#[derive(Default)]
pub struct Builders {
    builders: Vec<Builder>,
    endpoints: Vec<(BuilderId, Endpoint)>,
    mappings: Vec<(BuilderId, MappedKind, AssemblyId, Option<String>)>,
    pub is_cut_short: bool,
}

impl Builders {
    pub fn add(&mut self, parent: Option<BuilderId>, pattern: String) -> BuilderId {
        self.builders.push(Builder { parent, pattern, authorization: Authorization::default() });
        BuilderId(self.builders.len() - 1)
    }

    pub fn is_root(&self, id: BuilderId) -> bool {
        self.builders[id.0].parent.is_none()
    }

    pub fn authorize(&mut self, id: BuilderId, authorization: &Authorization) {
        self.builders[id.0].authorization.add(authorization);
    }

    /// Its route is that of the builder.
    pub fn add_endpoint(&mut self, id: BuilderId, endpoint: Endpoint) {
        self.endpoints.push((id, endpoint));
    }

    pub fn add_mapping(&mut self, id: BuilderId, kind: MappedKind, host: AssemblyId, pattern: Option<String>) {
        self.mappings.push((id, kind, host, pattern));
    }

    fn resolve(&self, id: BuilderId) -> (String, Authorization) {
        let upward = std::iter::successors(Some(&self.builders[id.0]), |it| Some(&self.builders[it.parent?.0]));
        let mut route = String::new();
        let mut authorization = Authorization::default();
        for builder in upward.collect::<Vec<_>>().into_iter().rev() {
            route = join(&route, &builder.pattern);
            authorization.add(&builder.authorization);
        }
        (route, authorization)
    }

    pub fn endpoints(&self) -> Vec<Endpoint> {
        let complete = |(id, endpoint): &(BuilderId, Endpoint)| {
            let (route, mut authorization) = self.resolve(*id);
            authorization.add(&endpoint.authorization);
            Endpoint { route, authorization, ..endpoint.clone() }
        };
        self.endpoints.iter().map(complete).collect()
    }

    pub fn mappings(&self) -> Vec<Mapped> {
        let mut mappings = Vec::new();
        for (id, kind, host, pattern) in &self.mappings {
            let (prefix, authorization) = self.resolve(*id);
            mappings.push(Mapped { kind: *kind, host: *host, prefix, pattern: pattern.clone(), authorization });
        }
        mappings
    }
}
