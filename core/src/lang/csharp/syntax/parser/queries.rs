//! Query expressions (C# specification 12.20).

use super::Parser;
use super::types::Place;
use crate::model::tree::{NodeKind, Role};

impl Parser<'_> {
    pub(super) fn starts_query(&self) -> bool {
        let is_before_in = |end| self.text(end) == "in" || self.is_name(end) && self.text(end + 1) == "in";
        self.now() == "from" && self.scan_type(self.at + 1, Place::Declaration).is_some_and(is_before_in)
    }

    pub(super) fn query(&mut self) {
        let start = self.at;
        let outer = std::mem::replace(&mut self.in_query, true);
        loop {
            let clause = self.at;
            let keyword = self.now();
            let kind = match keyword {
                "from" => NodeKind::From,
                "join" => NodeKind::Join,
                "let" => NodeKind::Let,
                "where" => NodeKind::Where,
                "orderby" => NodeKind::OrderBy,
                "select" => NodeKind::Select,
                "group" => NodeKind::Group,
                _ => {
                    self.missing("CS0742", "a query must end in select or group");
                    break;
                }
            };
            self.bump();
            self.clause(keyword);
            let into = self.at;
            if kind == NodeKind::Join && self.eat("into") {
                self.name_as(Role::Name);
                self.node(into, NodeKind::JoinInto);
            }
            self.node(clause, kind);
            if matches!(kind, NodeKind::Select | NodeKind::Group) {
                if !self.eat("into") {
                    break;
                }
                self.name_as(Role::Name);
            }
        }
        self.in_query = outer;
        self.node(start, NodeKind::Query);
    }

    /// From after its keyword.
    fn clause(&mut self, keyword: &str) {
        match keyword {
            "from" | "join" => {
                if self.next() != "in" {
                    self.type_as(Role::Type, Place::Declaration);
                }
                self.name_as(Role::Name);
                self.expect("in");
            }
            "let" => {
                self.name_as(Role::Name);
                self.expect("=");
            }
            _ => {}
        }
        self.expression();
        let further: &[(&str, &'static str)] = match keyword {
            "join" => &[("on", "CS0743"), ("equals", "CS0744")],
            "group" => &[("by", "CS0745")],
            _ => &[],
        };
        for (word, id) in further {
            if !self.eat(word) {
                self.missing(id, &format!("the word {word} is missing"));
            }
            self.expression();
        }
        if keyword != "orderby" {
            return;
        }
        loop {
            if !self.eat("ascending") {
                self.eat("descending");
            }
            if !self.eat(",") {
                return;
            }
            self.expression();
        }
    }
}
