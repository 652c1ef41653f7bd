//! Tells from the tree what kind of name a cursor stands at, and which call it stands in.

use super::CSharp;
use super::bind::{Access, Binder, LookupResult, Wanted};
use super::syntax::ast::{self, Ident};
use super::syntax::{Code, Kind};
use crate::base::Name;
use crate::decl::{AccessorKind, MemberKind, Modifiers, TypeKind};
use crate::model::frontend::completing::{Callee, Completing, Nearness, OpenCall, Suggested, Suggestion};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, MemberId, Model, Symbol, Target, Ty, Unit, UseKind};

const TYPE_KEYWORDS: &str =
    "bool byte char decimal double dynamic float int long object sbyte short string uint ulong ushort var void";
const MEMBER_KEYWORDS: &str = "abstract async class const delegate enum event interface internal override partial \
    private protected public readonly record required sealed static struct virtual";
const CODE_KEYWORDS: &str = "await base break case catch const continue default do else false finally for foreach if \
    lock nameof new null out ref return sizeof stackalloc switch this throw true try typeof using while yield";

type IsWanted<'a> = &'a dyn Fn(&str) -> bool;

impl Completing for CSharp {
    fn endings(&self, before: &str, after: &str) -> Vec<String> {
        let closers = unclosed_brackets(before, after);
        // `order.X;` is no statement, and without a semicolon it may parse as one declaration with the next line.
        let ends: &[&str] = if after.trim().is_empty() {
            &[";", " = default;", "", ",", " name;"]
        } else {
            &["", " = default", ";", " = default;", ",", " name;"]
        };
        let mut endings: Vec<String> = ends.iter().map(|end| format!("{closers}{end}{after}")).collect();
        if !closers.is_empty() {
            // The brackets may be closed on a later line.
            endings.insert(1, after.to_owned());
        }
        // An editor closes a bracket as it is opened, but adds no semicolon.
        if after.trim_end().ends_with([')', ']', '}']) {
            endings.insert(1, format!("{closers}{after};"));
        }
        endings
    }

    fn suggest(&self, body: &BoundBody, unit: &Unit, at: u32, is_wanted: IsWanted) -> Vec<Suggestion> {
        let is_placeholder = |node: &Node| node.kind() == NodeKind::Identifier && node.start() == at;
        let Some(mut name) = body.tree.root().descendants().rfind(is_placeholder) else { return Vec::new() };
        if let Some(generic) = name.parent().filter(|parent| parent.kind() == NodeKind::GenericName) {
            name = generic;
        }
        let cursor = Cursor { body, binder: Binder::for_questions(body, unit.scope), is_wanted };
        cursor.suggest(name)
    }

    fn call_around(&self, body: &BoundBody, unit: &Unit, at: u32) -> Option<OpenCall> {
        let holds_cursor = |list: &Node| {
            let is_closed = list.text().ends_with([')', ']']);
            list.kind() == NodeKind::ArgumentList && list.start() < at && (at < list.span().end || !is_closed)
        };
        let cursor = Cursor { body, binder: Binder::for_questions(body, unit.scope), is_wanted: &|_| true };
        for list in body.tree.root().descendants().rev().filter(holds_cursor) {
            let call = list.parent()?;
            let overloads = cursor.overloads(call);
            if overloads.is_empty() {
                continue;
            }
            let is_earlier_comma = |token: &Node| token.name() == "," && token.start() < at;
            let argument = list.children_of_kind(NodeKind::Token).filter(is_earlier_comma).count();
            let argument_name = ast::arguments(call).nth(argument).and_then(|it| Some(it.name?.name));
            return Some(OpenCall { overloads, candidates: body.candidates(call), argument, argument_name });
        }
        None
    }
}

/// What closes the brackets that the line opens before the cursor, and does not close itself.
fn unclosed_brackets(before: &str, after: &str) -> String {
    fn follow(open: &mut Vec<char>, kind: Kind) {
        match kind {
            Kind::Mark(b'(') => open.push(')'),
            Kind::Mark(b'[') => open.push(']'),
            Kind::Mark(b'{') => open.push('}'),
            Kind::Mark(mark) if open.last() == Some(&char::from(mark)) => _ = open.pop(),
            _ => {}
        }
    }
    let mut open = Vec::new();
    for token in Code::plain(before).lexer() {
        follow(&mut open, token.kind);
    }
    // The closers after the cursor may belong to outer brackets, as in `{ Add(order. }`.
    let mut closers = String::new();
    let mut opened_after = Vec::new();
    for token in Code::plain(after).lexer() {
        match token.kind {
            Kind::Mark(mark @ (b')' | b']' | b'}')) if opened_after.is_empty() => {
                let Some(position) = open.iter().rposition(|&closer| closer == char::from(mark)) else { break };
                closers.extend(open.drain(position..).skip(1).rev());
                return closers;
            }
            kind => follow(&mut opened_after, kind),
        }
    }
    open.into_iter().rev().collect()
}

struct Cursor<'a> {
    body: &'a BoundBody<'a>,
    binder: Binder<'a>,
    is_wanted: IsWanted<'a>,
}

/// What stands before a dot.
enum Subject {
    Namespace(Name),
    Members(Ty, Access),
}

impl Cursor<'_> {
    fn suggest(&self, name: Node) -> Vec<Suggestion> {
        let Some(parent) = name.parent() else { return Vec::new() };
        if name.role() == Role::Name && matches!(parent.kind(), NodeKind::Member | NodeKind::MemberBinding) {
            let mut suggestions = Vec::new();
            for subject in self.subjects(parent) {
                suggestions.extend(match subject {
                    Subject::Namespace(namespace) => self.binder.suggest_in_namespace(namespace, self.is_wanted),
                    Subject::Members(ty, access) => self.binder.suggest_members(&ty, access, self.is_wanted),
                });
            }
            return suggestions;
        }
        if let Some(suggestions) = self.members_to_set_or_match(name) {
            return suggestions;
        }
        let is_declared = self.body.uses_at(name.start()).iter().any(|found| found.kind == UseKind::Declaration);
        if is_declared || ast::refers_to_nothing(name) {
            return Vec::new();
        }
        let mut suggestions = self.binder.suggest_containers(self.is_wanted);
        suggestions.extend(self.keywords(TYPE_KEYWORDS));
        let is_type = name.role() == Role::Type
            || matches!(parent.kind(), NodeKind::TypeArguments | NodeKind::BaseList | NodeKind::Attribute);
        let mut members = self.members_in_scope();
        if is_type {
            members.retain(|it| matches!(it.meaning, Suggested::Symbol(Symbol::Type(_), _)));
            let starts_member = name.ancestors().take(2).any(|outer| outer.kind() == NodeKind::MemberDeclaration);
            suggestions.extend(self.keywords(if starts_member { MEMBER_KEYWORDS } else { "" }));
        } else {
            suggestions.extend(self.locals());
            suggestions.extend(self.keywords(CODE_KEYWORDS));
        }
        suggestions.extend(members);
        suggestions
    }

    /// There are two for the `Color` of `Color.`, where that is a property and its type.
    fn subjects(&self, access: Node) -> Vec<Subject> {
        let body = self.body;
        if access.kind() == NodeKind::MemberBinding {
            let is_after_mark =
                |outer: &Node| outer.kind() == NodeKind::IfNotNull && outer.last().start() <= access.start();
            let Some(condition) = access.ancestors().find(is_after_mark).map(Node::first) else { return Vec::new() };
            return vec![Subject::Members(self.binder.underlying(&body.type_of(condition)).clone(), Access::Instance)];
        }
        let subject = access.part(Role::Subject);
        let ty = body.type_of(subject);
        let named = body.uses_of(subject).find(|found| found.kind != UseKind::Implicit);
        let is_name = !matches!(subject.unwrapped().kind(), NodeKind::New | NodeKind::Call | NodeKind::Element);
        match (subject.kind(), named.filter(|_| is_name).map(|found| (found.target, found.kind))) {
            (NodeKind::This | NodeKind::Base, _) => vec![Subject::Members(ty, Access::This)],
            (_, Some((Target::Symbol(Symbol::Namespace(name)), _))) => vec![Subject::Namespace(name)],
            (NodeKind::PredefinedType, _) | (_, Some((_, UseKind::Type))) => vec![Subject::Members(ty, Access::Static)],
            _ if subject.name() == body.model.last_name(&ty) && subject.kind() == NodeKind::Identifier => {
                vec![Subject::Members(ty.clone(), Access::Instance), Subject::Members(ty, Access::Static)]
            }
            _ => vec![Subject::Members(ty, Access::Instance)],
        }
    }

    /// In `new Order { | }` or `is Order { | }`, those that are not there yet. `None` anywhere else.
    fn members_to_set_or_match(&self, name: Node) -> Option<Vec<Suggestion>> {
        let (body, model) = (self.body, self.body.model);
        // The name is all of its element, or the start of it.
        let list = name.ancestors().find(|outer| outer.start() < name.start())?;
        let owner = list.parent()?;
        let (ty, must_be_settable) = match (list.kind(), owner.kind()) {
            (NodeKind::Initializer, NodeKind::New) => (body.type_of(owner), true),
            (NodeKind::PropertyClause, _) => match owner.child(Role::Type) {
                Some(written) => (body.type_of(written), false),
                None => (body.type_of(owner.parent().filter(|it| it.kind() == NodeKind::Is)?.first()), false),
            },
            _ => return None,
        };
        let is_collection = !self.binder.members_by_name(&ty, Name::new("GetEnumerator"), Access::Instance).is_empty();
        if must_be_settable && is_collection {
            return None;
        }
        let first_name =
            |element: Node| Some(element.descendants().find(|it| it.kind() == NodeKind::Identifier)?.name());
        let present: Vec<Name> = list.children().filter_map(first_name).collect();
        let mut suggestions =
            self.binder.suggest_members(self.binder.underlying(&ty), Access::Instance, self.is_wanted);
        suggestions.retain(|it| {
            let Suggested::Symbol(Symbol::Member(id), _) = it.meaning else { return false };
            let is_value = matches!(model.member_kind(id), MemberKind::Field | MemberKind::Property);
            is_value && !present.contains(&it.name) && (!must_be_settable || is_settable(model, id))
        });
        Some(suggestions)
    }

    fn members_in_scope(&self) -> Vec<Suggestion> {
        let model = self.body.model;
        let mut has_this = self.body.in_scope.as_ref().is_some_and(|scope| scope.has_this);
        let mut suggestions = Vec::new();
        for id in self.binder.enclosing_types() {
            let mut members = self.binder.suggest_members(&model.self_type(id), Access::Implied, self.is_wanted);
            members.retain(|it| match it.meaning {
                Suggested::Symbol(Symbol::Member(member), _) => has_this || model.is_static(member),
                _ => true,
            });
            suggestions.extend(members);
            has_this = false;
        }
        for ty in self.binder.static_imports() {
            let members = self.binder.suggest_members(&ty, Access::Static, self.is_wanted);
            suggestions.extend(members.into_iter().filter(|it| it.nearness == Nearness::Member));
        }
        suggestions
    }

    fn locals(&self) -> Vec<Suggestion> {
        let (body, model) = (self.body, self.body.model);
        let mut locals = Vec::new();
        for local in body.in_scope.iter().flat_map(|scope| &scope.locals) {
            // The scope was noted on the first trial of a lambda, whose parameters may have other types in the end.
            let declared = local.at.and_then(|at| body.uses_at(at).iter().find_map(|found| found.ty.as_deref()));
            let variable = Suggested::Variable(declared.unwrap_or(&local.ty).clone());
            locals.push((local.name, if local.is_function { Suggested::LocalFunction } else { variable }));
        }
        let constructors =
            self.binder.enclosing_types().take(1).flat_map(|id| model.members_named(id, Name::new(".ctor")));
        for primary in constructors.filter(|&id| model.role(id) == Some(crate::model::Role::PrimaryConstructor)) {
            let is_record = matches!(model.index.ty(primary.owner).kind, TypeKind::Record | TypeKind::RecordStruct);
            let parameters = model.member_decl(primary).parameters.iter().zip(&model.signature(primary).parameters);
            if !is_record {
                locals.extend(parameters.map(|(declared, (_, ty))| (declared.name, Suggested::Variable(ty.clone()))));
            }
        }
        locals.retain(|(name, _)| (self.is_wanted)(name));
        locals.into_iter().map(|(name, meaning)| Suggestion { name, meaning, nearness: Nearness::Local }).collect()
    }

    fn keywords(&self, words: &str) -> Vec<Suggestion> {
        let keyword =
            |word| Suggestion { name: Name::new(word), meaning: Suggested::Keyword, nearness: Nearness::Keyword };
        words.split_whitespace().filter(|word| (self.is_wanted)(word)).map(keyword).collect()
    }

    fn overloads(&self, call: Node) -> Vec<Callee> {
        let (body, model) = (self.body, self.body.model);
        let own_type = || self.binder.enclosing_types().next().map(|id| model.self_type(id)).unwrap_or_default();
        let (ty, name) = match call.kind() {
            NodeKind::Call => return self.methods(call.part(Role::Callee)),
            NodeKind::New => (body.type_of(call), ".ctor"),
            NodeKind::Attribute => match body.candidates(call).first() {
                Some(constructor) => (model.self_type(constructor.owner), ".ctor"),
                None => return Vec::new(),
            },
            NodeKind::ConstructorInitializer if call.has_token("this") => (own_type(), ".ctor"),
            NodeKind::ConstructorInitializer | NodeKind::BaseCall => (self.binder.base_type(), ".ctor"),
            NodeKind::Element => (body.type_of(call.part(Role::Subject)), "this[]"),
            _ => return Vec::new(),
        };
        let members = match self.binder.lookup(&ty, Wanted::named(name)) {
            _ if name == ".ctor" => self.binder.declared_in(&ty, &ty, Wanted::named(name)),
            LookupResult::Methods(indexers) => indexers,
            _ => Vec::new(),
        };
        members.into_iter().map(|it| Callee::Member { id: it.id, owner: it.owner, has_receiver: false }).collect()
    }

    fn methods(&self, callee: Node) -> Vec<Callee> {
        let (body, binder) = (self.body, &self.binder);
        let is_method = |id: &MemberId| body.model.member_kind(*id) == MemberKind::Method;
        if let Some(at) = body.local(callee)
            && body.uses_of(callee).any(|found| found.kind == UseKind::Call)
        {
            return vec![Callee::LocalFunction(at)];
        }
        let mut subjects = Vec::new();
        let mut name = Ident::last_of(callee).unwrap_or(Ident::NONE).name;
        let ty = body.type_of(callee);
        if binder.kind_of(&ty) == Some(TypeKind::Delegate) && !body.candidates(callee).iter().any(is_method) {
            name = Name::new("Invoke");
            subjects.push(Subject::Members(ty, Access::Instance));
        } else if matches!(callee.kind(), NodeKind::Member | NodeKind::MemberBinding) {
            subjects = self.subjects(callee);
        } else {
            let around = binder.enclosing_types().map(|id| body.model.self_type(id)).chain(binder.static_imports());
            let mut with_name = around.filter(|ty| !binder.members_by_name(ty, name, Access::Implied).is_empty());
            subjects.extend(with_name.next().map(|ty| Subject::Members(ty, Access::Implied)));
        }
        let mut overloads = Vec::new();
        for subject in subjects {
            let Subject::Members(ty, access) = subject else { continue };
            let own = binder.members_by_name(&ty, name, access).into_iter().map(|it| (it, false));
            let extensions = binder.extensions_by_name(&ty, name, access).into_iter().map(|it| (it, true));
            for (method, is_extension) in own.chain(extensions).filter(|(it, _)| is_method(&it.id)) {
                let has_receiver = is_extension && body.model.member_decl(method.id).extension.is_none();
                overloads.push(Callee::Member { id: method.id, owner: method.owner, has_receiver });
            }
        }
        overloads
    }
}

fn is_settable(model: &Model, id: MemberId) -> bool {
    let decl = model.member_decl(id);
    if decl.kind == MemberKind::Field {
        return !decl.is(Modifiers::READONLY | Modifiers::CONST);
    }
    decl.accessors.iter().any(|(kind, own)| *kind != AccessorKind::Get && !own.flags.contains(Modifiers::PRIVATE))
}
