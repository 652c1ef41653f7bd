//! The tests that can run changed code.
//!
//! Following calls is not enough, since much is called where no source shows it: `ToString` by a formatter, a property
//! by a serializer, a constructor by a container, `SetUp` by the test runner, an action by a request. So such a member
//! leads to its *type*, and a type leads to all code that can make an instance of it. Those steps are only possible, and a
//! test that is reached by calls alone comes first.

use indexmap::IndexMap;

use super::declarations::Differences;
use crate::base::{FilePath, HashMap, HashSet, Name, Span, parallel};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::ide::call_graph::Node;
use crate::ide::conventions::Application;
use crate::ide::frameworks::under_main_framework;
use crate::ide::selector::{is_in_source, type_of};
use crate::ide::structure::frameworks::{attribute_names, is_test, type_attribute_names};
use crate::ide::structure::impact;
use crate::ide::structure::sites::{Site, sees, sites_with};
use crate::ide::structure::users::{User, Users, Walk};
use crate::ide::{declared_types, missing_base_above};
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Body, MemberId, Model, Symbol, Ty, copies_of};
use crate::workspace::Snapshot;

/// Code that names one of these starts a whole application, which finds its types by reflection.
const HOSTS: [&str; 5] =
    ["WebApplicationFactory", "TestServer", "UseTestServer", "DistributedApplicationTestingBuilder", "AlbaHost"];
/// What has one of these attributes runs before or after any test.
const FOR_ALL_TESTS: [&str; 5] =
    ["ModuleInitializer", "AssemblyInitialize", "AssemblyCleanup", "SetUpFixture", "CollectionDefinition"];
/// Frameworks and serializers call methods by these names, or by names that start so.
const CALLED_BY_NAME: [&str; 6] = ["Invoke", "Configure", "Main", "On", "ShouldSerialize", "Handle"];

pub struct ChosenTest {
    pub test: MemberId,
    pub is_proved: bool,
    pub reason: Reason,
}

pub enum Reason {
    /// From what the test uses to what has changed. It is empty if the test has changed itself.
    Chain(Vec<Node>),
    /// It changes a whole project.
    File(FilePath),
}

/// Those of each project's main framework.
pub struct Tests {
    all: Vec<MemberId>,
    by_class: HashMap<TypeId, Vec<MemberId>>,
}

impl Tests {
    pub fn of(app: &Application) -> Tests {
        let model = app.model;
        let in_class = |id| {
            let is_method = |&member: &MemberId| model.member_kind(member) == MemberKind::Method;
            (id, model.members_of(id).filter(is_method).filter(|&member| is_test(model, member)).collect::<Vec<_>>())
        };
        let mut classes = parallel::map(declared_types(model).collect(), in_class);
        classes.retain(|(_, tests)| !tests.is_empty());
        Tests { all: classes.iter().flat_map(|it| &it.1).copied().collect(), by_class: classes.into_iter().collect() }
    }

    pub fn all(&self) -> &[MemberId] {
        &self.all
    }

    /// Its own, and those that it inherits.
    fn in_class(&self, model: &Model, id: TypeId) -> Vec<MemberId> {
        let classes = [id].into_iter().chain(model.ancestry(id).classes.iter().filter_map(Ty::id));
        let classes = classes.filter_map(|id| type_of(under_main_framework(model, Symbol::Type(id))));
        classes.filter_map(|id| self.by_class.get(&id)).flatten().copied().collect()
    }

    fn that_see(&self, model: &Model, project: AssemblyId) -> Vec<MemberId> {
        self.all.iter().copied().filter(|test| sees(model, model.index.ty(test.owner).assembly, project)).collect()
    }

    /// Nearest first.
    pub fn reaching(&self, app: &Application, users: &Users, differences: &Differences) -> Vec<ChosenTest> {
        let model = app.model;
        let mut start = impact::start(&app.search, &differences.changed);
        let proved = Walk::proved(model, users, &start);
        start.extend(differences.holders.iter().map(|&id| (Node::Symbol(Symbol::Type(id)), 1)));
        let steps = Steps::new(app, users, self, &differences.changed);
        let possible = Walk::new(&start, |node, depth| steps.after(node, depth == 0));

        let all: HashSet<MemberId> = self.all.iter().copied().collect();
        let mut chosen: IndexMap<MemberId, ChosenTest> = IndexMap::new();
        for (walk, is_proved) in [(&proved, true), (&possible, false)] {
            for &node in walk.depths.keys() {
                let member = node.symbol().and_then(|symbol| under_main_framework(model, symbol).member());
                let Some(test) = member.filter(|member| all.contains(member) && !chosen.contains_key(member)) else {
                    continue;
                };
                let chain = std::iter::successors(Some(node), |node| Some(walk.ways.get(node)?.0)).skip(1);
                chosen.insert(test, ChosenTest { test, is_proved, reason: Reason::Chain(chain.collect()) });
            }
        }
        let mut projects = HashSet::default();
        for (project, path) in differences.whole_projects.iter().filter(|(project, _)| projects.insert(*project)) {
            for test in self.that_see(model, *project) {
                chosen.entry(test).or_insert_with(|| ChosenTest {
                    test,
                    is_proved: false,
                    reason: Reason::File(path.clone()),
                });
            }
        }
        chosen.into_values().collect()
    }

    /// The names of the test projects that see one of the files, and whose tests are not methods with an attribute.
    pub fn unknown_projects(&self, snapshot: &Snapshot, paths: &[&FilePath]) -> Vec<String> {
        let model = &snapshot.model;
        let changed: HashSet<AssemblyId> =
            paths.iter().flat_map(|path| copies_of(model, path)).map(|id| model.document(id).assembly).collect();
        let known: HashSet<AssemblyId> = self.by_class.keys().map(|&id| model.index.ty(id).assembly).collect();
        let is_unknown = |&id: &AssemblyId| {
            snapshot.project(id).test_framework().is_some()
                && !known.contains(&id)
                && changed.iter().any(|&project| sees(model, id, project))
        };
        snapshot.project_ids().filter(is_unknown).map(|id| snapshot.project(id).name.clone()).collect()
    }
}

/// From a node to all that may run it, seen or not.
struct Steps<'a> {
    model: &'a Model,
    users: &'a Users,
    tests: &'a Tests,
    test_projects: HashSet<AssemblyId>,
    hosts: Vec<Site<'a>>,
    /// The code that has the name of a changed member as a string, as reflection needs it.
    quoting: HashMap<Name, Vec<Site<'a>>>,
}

impl<'a> Steps<'a> {
    fn new(app: &'a Application, users: &'a Users, tests: &'a Tests, changed: &[Node]) -> Steps<'a> {
        /// Each costs a search of all the text.
        const MOST_QUOTED: usize = 200;
        let model = app.model;
        let mut quoting = HashMap::default();
        for member in changed.iter().filter_map(|node| node.symbol()?.member()) {
            let name = model.member_name(member);
            if quoting.len() < MOST_QUOTED {
                quoting.entry(name).or_insert_with(|| sites_with(&app.search, &[&format!("\"{name}\"")]));
            }
        }
        let test_projects = tests.by_class.keys().map(|&id| model.index.ty(id).assembly).collect();
        Steps { model, users, tests, test_projects, hosts: sites_with(&app.search, &HOSTS), quoting }
    }

    fn after(&self, node: Node, is_changed: bool) -> Vec<User> {
        let model = self.model;
        let mut users = self.users.of(model, node, is_changed);
        let (document, unseen) = match node {
            Node::TopLevel(document, _) => (document, self.hosts_of(model.document(document).assembly)),
            Node::Symbol(symbol) => {
                let Some(place) = model.place(symbol) else { return users };
                // Where a mocking or a data package is missing, much that a test calls does not bind.
                let is_in_test = |it: &User| self.is_in_test_project(it);
                users.extend(self.users.namesakes(model, symbol).into_iter().filter(is_in_test));
                let unseen = match symbol {
                    Symbol::Member(id) => self.after_member(id, is_changed),
                    Symbol::Type(id) => self.after_type(id),
                    Symbol::Namespace(_) => Vec::new(),
                };
                (place.part.document, unseen)
            }
        };
        users.extend(unseen.into_iter().map(|node| User { node, document, at: 0, is_proved: false, convention: None }));
        users
    }

    fn is_in_test_project(&self, user: &User) -> bool {
        self.test_projects.contains(&self.model.index.main_of(self.model.document(user.document).assembly))
    }

    fn hosts_of(&self, project: AssemblyId) -> Vec<Node> {
        let sees_it = |site: &&Site| sees(self.model, self.model.document(site.document).assembly, project);
        self.hosts.iter().filter(sees_it).filter_map(|site| site.symbol()).map(Node::Symbol).collect()
    }

    fn after_member(&self, id: MemberId, is_changed: bool) -> Vec<Node> {
        let model = self.model;
        let project = model.index.ty(id.owner).assembly;
        let Some(place) = model.member_place(id) else { return Vec::new() };
        let attributes = if model.role(id).is_none() { attribute_names(model, place) } else { Vec::new() };
        if attributes.iter().any(|name| FOR_ALL_TESTS.contains(name)) {
            return nodes(self.tests.that_see(model, project));
        }
        if is_test(model, id) {
            return Vec::new();
        }
        let mut next = Vec::new();
        let kind = model.member_kind(id);
        if kind == MemberKind::Constructor && model.is_static(id) || has_initializer(model, id) && model.is_static(id) {
            // It runs before the first use of any member.
            next.extend(nodes(model.members_of(id.owner)));
        } else if has_initializer(model, id) {
            next.extend(nodes(model.members_named(id.owner, Name::new(".ctor"))));
        }
        if !attributes.is_empty() && kind == MemberKind::Method || self.is_called_unseen(id) {
            next.push(Node::Symbol(Symbol::Type(id.owner)));
        }
        if kind == MemberKind::Method {
            next.extend(self.reflecting_on(id));
        }
        if is_changed || !self.tests.in_class(model, id.owner).is_empty() {
            let quoting = self.quoting.get(&model.member_name(id)).into_iter().flatten();
            let can_see = |site: &&Site| sees(model, model.document(site.document).assembly, project);
            next.extend(quoting.filter(can_see).map(|site| site.node()));
        }
        next
    }

    /// The code that has `typeof` of the method's type, and may go on to call the method.
    fn reflecting_on(&self, method: MemberId) -> Vec<Node> {
        let is_unused = !self.has_users(method);
        let may_call = |user: &User| {
            let (before, after) = self.text_around_name(user);
            // Most `typeof`s only name a category or a service.
            before.ends_with("typeof(") && (is_unused || after.starts_with(").Get") || self.is_in_test_project(user))
        };
        self.users.naming(Symbol::Type(method.owner)).filter(may_call).map(|user| user.node).collect()
    }

    fn has_users(&self, id: MemberId) -> bool {
        !self.users.of(self.model, Node::Symbol(Symbol::Member(id)), false).is_empty()
    }

    /// Before and after the whole of a type's name, with its namespace and any `?` or `[]`.
    fn text_around_name(&self, user: &User) -> (&'a str, &'a str) {
        let text = self.model.document(user.document).summary.text.as_str();
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
        let before = Span::new(0, user.at).of(text).trim_end_matches(is_in_name).trim_end();
        (before, text[user.at as usize..].trim_start_matches(is_in_name).trim_start_matches(['?', '[', ']', ' ']))
    }

    fn is_called_unseen(&self, id: MemberId) -> bool {
        let model = self.model;
        let own = || [id].into_iter().chain(model.override_chain(id));
        let mut above = own().chain(own().flat_map(|member| model.implemented(member)));
        if above.any(|member| !is_in_source(model, member.owner)) || missing_base_above(model, id).is_some() {
            return true;
        }
        let is_public = model.member_access(id) == Access::Public;
        let has_users = self.has_users(id);
        // A string in an attribute may name the source of a test's data.
        let may_give_data = !has_users && !self.tests.in_class(model, id.owner).is_empty();
        match model.member_kind(id) {
            MemberKind::Constructor | MemberKind::Finalizer | MemberKind::EnumMember => true,
            // A record prints and compares them too.
            MemberKind::Property | MemberKind::Field => is_public && !model.is_static(id) || may_give_data,
            MemberKind::Method => {
                let name = model.member_name(id);
                let is_action = is_public && model.index.ty(id.owner).name.ends_with("Controller");
                is_action || may_give_data || !has_users && CALLED_BY_NAME.iter().any(|start| name.starts_with(start))
            }
            _ => false,
        }
    }

    /// To what can make an instance of it.
    fn after_type(&self, id: TypeId) -> Vec<Node> {
        let model = self.model;
        let entry = model.index.ty(id);
        if type_attribute_names(model, id).iter().any(|name| FOR_ALL_TESTS.contains(name)) {
            return nodes(self.tests.that_see(model, entry.assembly));
        }
        let mut next = nodes(model.members_named(id, Name::new(".ctor")));
        next.extend(nodes(self.tests.in_class(model, id)));
        next.extend(model.derived_types(id).into_iter().map(|derived| Node::Symbol(Symbol::Type(derived))));
        // A struct needs no constructor.
        let may_make = |user: &User| entry.kind.is_value_type() || self.may_make_by_reflection(user);
        next.extend(self.users.naming(Symbol::Type(id)).filter(may_make).map(|user| user.node));
        next.extend(self.hosts_of(entry.assembly));
        next
    }

    /// As in `typeof(T)`, `AddScoped<I, T>()`, a property that is deserialized, or the fixture that a test class takes.
    fn may_make_by_reflection(&self, user: &User) -> bool {
        let model = self.model;
        let kind = user.node.symbol().and_then(Symbol::member).map(|member| model.member_kind(member));
        match kind {
            Some(MemberKind::Property | MemberKind::Field) | None if user.node.symbol().is_some() => return true,
            Some(MemberKind::Constructor) if self.is_in_test_project(user) => return true,
            _ => {}
        }
        let (before, after) = self.text_around_name(user);
        before.ends_with("typeof(")
            || before.ends_with('<')
            || before.ends_with(',') && after.starts_with([',', '>', '<'])
    }
}

fn nodes(members: impl IntoIterator<Item = MemberId>) -> Vec<Node> {
    members.into_iter().map(|id| Node::Symbol(Symbol::Member(id))).collect()
}

fn has_initializer(model: &Model, id: MemberId) -> bool {
    let Some(place) = model.member_place(id).filter(|_| model.role(id).is_none()) else { return false };
    match model.member_kind(id) {
        MemberKind::Field | MemberKind::Event => {
            !matches!(place.body, Body::None) && !model.modifiers(id).contains(Modifiers::CONST)
        }
        MemberKind::Property => {
            // `{ get; } = value;`, and not `=> value;`.
            let code = model.document(place.part.document).summary.code();
            let mut lexer = code.lexer_in(Span::new(place.extent.header.end, place.extent.span.end));
            lexer.bump().is(b'{') && lexer.skip_braces() && lexer.bump().is(b'=')
        }
        _ => false,
    }
}
