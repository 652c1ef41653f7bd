//! Queries. Their range variables are typed as LINQ would type them. Over a type with methods such as `Select` of its
//! own, the calls are only possible uses, and the result is unknown.

use super::Binder;
use crate::base::Name;
use crate::decl::Primitive;
use crate::lang::visual_basic::syntax::tree::{Clause, Expr, Identifier, Variable};
use crate::model::{Known, Target, Ty, UseKind};

/// Where the range variables of a query start among the locals.
struct Query {
    first: usize,
    /// The same for each `Aggregate` or `Group Join` that lacks its `Into`.
    nests: Vec<usize>,
    /// After `Group By`, the variables that its `Into` sums up, and the keys that stay.
    keys: Option<Vec<(Identifier, Ty)>>,
    source: Option<Ty>,
    is_ordered: bool,
}

impl Binder<'_> {
    pub(super) fn query(&mut self, clauses: &[Clause]) -> Ty {
        self.open_block(u32::MAX);
        let mut query =
            Query { first: self.locals.len(), nests: Vec::new(), keys: None, source: None, is_ordered: false };
        clauses.iter().for_each(|clause| self.clause(&mut query, clause));
        let element = [self.element_from(query.first)];
        self.close_block();
        let source = query.source.unwrap_or_default();
        let linq = |name| {
            let id = self.model.index.external_type(Name::EMPTY, Name::new("System.Linq"), Name::new(name), 1);
            id.map(|id| Ty::Named(id, element.to_vec().into())).unwrap_or_default()
        };
        let is_queryable =
            self.names.supertypes(&source).iter().any(|it| it.id().is_some() && it.id() == linq("IQueryable").id());
        match (is_queryable, query.is_ordered) {
            _ if matches!(clauses.first(), Some(Clause::Nest)) => element[0].clone(),
            _ if !self.follows_linq(&source) => Ty::Unknown,
            (true, true) => linq("IOrderedQueryable"),
            (true, false) => linq("IQueryable"),
            (false, true) => linq("IOrderedEnumerable"),
            (false, false) => self.model.known(Known::Enumerable, &element),
        }
    }

    fn follows_linq(&self, source: &Ty) -> bool {
        let is_sequence =
            self.names.supertypes(source).iter().any(|it| self.model.is_known(it, Known::UntypedEnumerable));
        is_sequence && self.names.members(source, Name::new("Select")).is_empty()
    }

    /// The one variable from that index on, or an anonymous type of them all.
    fn element_from(&self, first: usize) -> Ty {
        match self.locals.get(first..).unwrap_or_default() {
            [only] => only.ty.clone(),
            all => {
                let (types, names) = (all.iter().map(|it| it.ty.clone()), all.iter().map(|it| it.name.name));
                Ty::Anonymous(types.collect(), names.collect()).within_size_limit()
            }
        }
    }

    fn clause(&mut self, query: &mut Query, clause: &Clause) {
        let innermost = query.nests.last().copied().unwrap_or(query.first);
        match clause {
            Clause::Method(method) => {
                query.is_ordered = method.word.starts_with("OrderBy");
                let name = Identifier { name: Name::new(method.word), at: method.at };
                // Even a sequence may have a nearer extension method or a method of its own.
                let source = query.source.clone().unwrap_or_default();
                let is_plain = self.follows_linq(&source) && self.names.members(&source, name.name).is_empty();
                let target = if is_plain { Target::UnknownExtension } else { Target::Unknown };
                self.record(name, target, UseKind::Implicit, false, &Ty::Unknown);
            }
            Clause::Range(variable) => {
                let source = variable.value.as_ref().map(|value| self.value(value)).unwrap_or_default();
                let ty = self.declared_type(variable).or_else(|| self.argument_as(&source, Known::Enumerable));
                self.declare(variable.name, ty.unwrap_or_default());
                query.source.get_or_insert(source);
            }
            Clause::Let(variable) => {
                let (name, ty) = self.range_variable(variable);
                self.add_local(name, ty);
            }
            Clause::Operand(operand) => _ = self.value(operand),
            Clause::Select(variables) => {
                let selected = variables.iter().map(|variable| self.range_variable(variable)).collect();
                self.replace_variables(innermost, selected);
            }
            Clause::Nest => query.nests.push(self.locals.len()),
            Clause::GroupBy { items, keys } => {
                query.keys = Some(keys.iter().map(|key| self.range_variable(key)).collect());
                if !items.is_empty() {
                    let items = items.iter().map(|item| self.range_variable(item)).collect();
                    self.replace_variables(innermost, items);
                }
            }
            Clause::Into(aggregates) => {
                let element = self.element_from(innermost);
                let mut variables = query.keys.take().unwrap_or_else(|| {
                    query.nests.pop();
                    Vec::new()
                });
                variables.extend(aggregates.iter().map(|aggregate| self.aggregate(aggregate, &element)));
                self.replace_variables(innermost, variables);
            }
        }
    }

    fn replace_variables(&mut self, first: usize, variables: Vec<(Identifier, Ty)>) {
        self.locals.truncate(first);
        variables.into_iter().for_each(|(name, ty)| self.add_local(name, ty));
    }

    /// Binds it without bringing it into scope.
    fn range_variable(&mut self, variable: &Variable) -> (Identifier, Ty) {
        let written = self.declared_type(variable);
        let own = variable.value.as_ref().map(|value| self.value(value));
        self.named(variable, written.or(own).unwrap_or_default())
    }

    fn named(&mut self, variable: &Variable, ty: Ty) -> (Identifier, Ty) {
        if !variable.is_name_inferred {
            self.record(variable.name, Target::Local(variable.name.at), UseKind::Declaration, true, &ty);
        } else if let Some(Expr::Name(_)) = &variable.value
            && let Some(same) = self.local(variable.name.name)
        {
            // In `Select order`, it is the variable that it was before.
            return (same.name, ty);
        }
        (variable.name, ty)
    }

    /// `Group`, or a call such as `Count()` or `Max(line.Price)` on the group.
    fn aggregate(&mut self, variable: &Variable, element: &Ty) -> (Identifier, Ty) {
        let (function, arguments) = match &variable.value {
            Some(Expr::Apply(function, _, arguments)) => (Some(&**function), &arguments[..]),
            value => (value.as_ref(), &[][..]),
        };
        let operands: Vec<Ty> = arguments.iter().map(|argument| self.value(&argument.value)).collect();
        let Some(Expr::Name(function)) = function else {
            function.into_iter().for_each(|other| _ = self.value(other));
            return self.named(variable, Ty::Unknown);
        };
        let operand = operands.first().unwrap_or(element).clone();
        let name = function.name.to_ascii_lowercase();
        if name != "group" {
            self.record_unknown(super::identifier(function), UseKind::Call);
        }
        let ty = match name.as_str() {
            "group" => self.model.known(Known::Enumerable, std::slice::from_ref(element)),
            "count" => self.primitive(Primitive::Int32),
            "any" | "all" => self.primitive(Primitive::Boolean),
            "min" | "max" => operand,
            "first" | "last" | "single" | "firstordefault" | "lastordefault" | "singleordefault" => element.clone(),
            _ => Ty::Unknown,
        };
        self.named(variable, ty)
    }
}
