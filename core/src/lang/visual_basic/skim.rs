//! Finds what a file declares. Headers are parsed; a body is only scanned for its `End`.

use std::sync::Arc;

use super::items::{File, Item, Piece};
use super::syntax::tree::{Attribute, Header, Identifier, Variable};
use super::syntax::{Kind, Lexed, Parser, lex_file};
use super::{VisualBasic, shapes};
use crate::base::{Code, Name, SourceText, Span, limits};
use crate::decl::{MemberKind, Using};
use crate::model::summary::{MemberSummary, NamespaceSummary, Summary, TypeSummary};
use crate::model::{Body, Extent, MemberOutline, SyntaxError};

/// The blocks that hold declarations come first. Each has the error for its missing `End`.
const BLOCKS: [(&str, &str); 11] = [
    ("Namespace", "BC30626"),
    ("Class", "BC30481"),
    ("Module", "BC30625"),
    ("Structure", "BC30624"),
    ("Interface", "BC30253"),
    ("Enum", "BC30185"),
    ("Sub", "BC30026"),
    ("Function", "BC30027"),
    ("Property", "BC30025"),
    ("Operator", "BC33005"),
    ("Event", "BC31114"),
];

fn holds_declarations(keyword: &str) -> bool {
    BLOCKS[..6].iter().any(|block| block.0 == keyword)
}

/// A namespace or a type whose `End` is yet to come.
struct Open {
    keyword: &'static str,
    at: u32,
    namespace: u32,
    ty: Option<u32>,
    members: Vec<MemberSummary>,
}

struct Skim<'a> {
    parser: Parser<'a>,
    file: File,
    namespaces: Vec<NamespaceSummary>,
    types: Vec<TypeSummary>,
    imports: Vec<Using>,
    friends: Vec<Name>,
    open: Vec<Open>,
    is_too_deep: bool,
}

/// Besides symbols, `defines` has the compiler's options that change what a file means, such as `/rootnamespace:Shop`.
pub fn summarize(text: Arc<SourceText>, defines: &[String]) -> Summary {
    let Lexed { tokens, inactive, open_string } = lex_file(text.as_str(), defines);
    let mut skim = Skim {
        parser: Parser::new(text.as_str(), tokens),
        file: File::default(),
        namespaces: vec![NamespaceSummary::file_level()],
        types: Vec::new(),
        imports: Vec::new(),
        friends: Vec::new(),
        open: Vec::new(),
        is_too_deep: false,
    };
    defines.iter().for_each(|option| skim.obey(option));
    skim.file.error =
        open_string.map(|at| SyntaxError { at, id: "BC30648", message: "this string has no end".to_owned() });
    skim.run();
    let Skim { file, mut namespaces, types, imports, friends, is_too_deep, .. } = skim;
    namespaces[0].usings = imports.into();
    Summary {
        // It depends on its project's options, whether or not it has an `#If`.
        has_conditionals: true,
        inactive: inactive.into(),
        namespaces: namespaces.into(),
        types: types.into(),
        friends: friends.into(),
        is_unbalanced: file.error.is_some(),
        is_too_deep,
        details: Some(Box::new(file)),
        ..Summary::empty(&VisualBasic, text)
    }
}

impl Skim<'_> {
    fn obey(&mut self, option: &str) {
        if let Some(root) = option.strip_prefix("/rootnamespace:") {
            for part in root.split('.').map(|part| part.trim_matches(['[', ']', ' '])).filter(|it| !it.is_empty()) {
                let name = Identifier { name: Name::new(part), at: NamespaceSummary::NOT_WRITTEN };
                self.file.root = self.add_namespace(self.file.root, name);
            }
        } else if let Some(import) = option.strip_prefix("/imports:") {
            let imports = Parser::of(Code::plain(import), Span::new(0, import.len() as u32)).imports();
            self.imports.extend(imports.into_iter().map(|using| Using { span: Span::default(), ..using }));
        }
        self.file.infers_types |= option == "/optioninfer+";
    }

    fn add_namespace(&mut self, parent: u32, name: Identifier) -> u32 {
        let inner = NamespaceSummary::within(&self.namespaces[..=parent as usize], name.name, name.at);
        self.namespaces.push(inner);
        self.namespaces.len() as u32 - 1
    }

    fn namespace(&self) -> u32 {
        self.open.last().map_or(self.file.root, |open| open.namespace)
    }

    fn run(&mut self) {
        loop {
            self.parser.skip_separators();
            self.is_too_deep = self.open.len() > limits::NESTING;
            if self.parser.is_over() || self.is_too_deep {
                break;
            }
            let (lead, start) = (self.parser.end(), self.parser.at());
            if self.parser.eat("Option") {
                if self.parser.eat("Infer") {
                    self.file.infers_types = self.parser.word() != "Off";
                }
            } else if self.parser.eat("Imports") {
                self.imports.extend(self.parser.imports());
                self.add_piece(lead, start, None, None);
            } else if self.parser.eat("Namespace") {
                self.namespace_statement(start);
            } else if self.parser.eat("End") {
                self.end_statement();
            } else {
                self.declaration(lead, start);
                // A body that lacks its `End` stops at the start of the next declaration.
                if self.parser.at() > start && self.starts_statement() {
                    continue;
                }
            }
            self.parser.finish_statement();
        }
        self.close_unended(0);
    }

    fn starts_statement(&self) -> bool {
        matches!(self.parser.tokens[self.parser.next.max(1) - 1].word, "\n" | ":")
    }

    fn add_piece(&mut self, lead: u32, start: u32, ty: Option<u32>, member: Option<u32>) {
        self.file.pieces.push(Piece { lead, span: self.parser.span_from(start), ty, member });
    }

    fn namespace_statement(&mut self, at: u32) {
        let path = self.parser.path();
        let mut namespace = if path.qualifier.is_some() { 0 } else { self.namespace() };
        for segment in path.segments.iter().take(limits::NESTING) {
            namespace = self.add_namespace(namespace, Identifier { name: segment.name, at: segment.at });
        }
        if !path.segments.is_empty() {
            self.namespaces[namespace as usize].body =
                Some(Span::new(self.parser.end(), self.parser.text.len() as u32));
        }
        self.open.push(Open { keyword: "Namespace", at, namespace, ty: None, members: Vec::new() });
    }

    fn end_statement(&mut self) {
        let keyword = self.parser.word();
        if let Some(depth) = self.open.iter().rposition(|open| open.keyword == keyword) {
            self.parser.advance();
            self.close_unended(depth + 1);
            self.close();
        }
    }

    fn close_unended(&mut self, kept: usize) {
        while let Some(&Open { keyword, at, .. }) = self.open[kept..].last() {
            self.lacks_end(keyword, at);
            self.close();
        }
    }

    fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        let end = self.parser.end();
        if let Some(index) = open.ty {
            let ty = &mut self.types[index as usize];
            ty.extent.span.end = end;
            ty.members = open.members.into();
        } else if let Some(body) = &mut self.namespaces[open.namespace as usize].body {
            body.end = end.max(body.start);
        }
    }

    fn lacks_end(&mut self, keyword: &str, at: u32) {
        if let Some(&(_, id)) = BLOCKS.iter().find(|block| block.0 == keyword && !self.is_too_deep) {
            self.file.error.get_or_insert(SyntaxError {
                at,
                id,
                message: format!("this {keyword} has no End {keyword}"),
            });
        }
    }

    fn declaration(&mut self, lead: u32, start: u32) {
        let first = self.parser.next;
        let header = self.parser.header();
        self.friends.extend(header.attributes.iter().filter_map(|it| friend_in(self.parser.text, it)));
        let span = self.parser.span_from(start);
        let after_attributes = header.after_attributes.min(span.end);
        let extent = Extent { lead, span, after_attributes, header: Span::new(after_attributes, span.end) };
        let container = self.open.last().and_then(|open| open.ty);
        if header.variables.first().is_none_or(|first| first.name.name.is_empty()) {
            self.parser.finish_statement();
        } else if holds_declarations(header.keyword) || header.is("Delegate") {
            return self.type_declaration(&header, extent, first);
        } else if container.is_some() {
            return self.member_declaration(&header, extent, first);
        }
        // Attributes of the assembly, or what declares nothing here. Its names may still be uses.
        self.add_piece(lead, start, container, None);
    }

    /// The tokens from the index `first` on that lie in `span`, on one line.
    fn one_line(&self, first: usize, span: Span) -> String {
        let mut line = String::new();
        let mut end = span.start;
        let tokens = self.parser.tokens[first..].iter().skip_while(|token| token.span.start < span.start);
        for token in tokens.take_while(|token| token.span.start < span.end) {
            let gap = Span::new(end.min(token.span.start), token.span.start).of(self.parser.text);
            if token.word == "\n" {
                line += " :";
                continue;
            }
            if gap.len() == 1 || !gap.is_empty() && !line.ends_with('(') && token.word != ")" {
                line += if gap.len() == 1 && !gap.contains(char::is_whitespace) { gap } else { " " };
            }
            line += token.span.of(self.parser.text);
            end = token.span.end;
        }
        line
    }

    fn add_type(&mut self, header: &Header, name: Identifier, extent: Extent) -> u32 {
        let parent = self.open.last().and_then(|open| open.ty);
        self.types.push(TypeSummary {
            decl: shapes::type_decl(self.parser.text, header, name.name, parent.is_some()),
            compiled_name: None,
            is_derived: header.keyword == "Event",
            name_at: name.at,
            extent,
            namespace: self.namespace(),
            parent,
            members: Box::default(),
            extensions: Box::default(),
        });
        self.types.len() as u32 - 1
    }

    fn type_declaration(&mut self, header: &Header, extent: Extent, first: usize) {
        let name = header.variables[0].name;
        let ty = self.add_type(header, name, extent);
        let kind = if header.keyword == "Module" { "module" } else { self.types[ty as usize].decl.kind.keyword() };
        let signature = self.one_line(first, extent.header).into();
        self.file.items.push(Item { name_at: name.at, kind, signature, ..Item::default() });
        self.parser.finish_statement();
        self.add_piece(extent.lead, extent.span.start, Some(ty), None);
        if holds_declarations(header.keyword) {
            let (at, namespace) = (extent.span.start, self.namespace());
            self.open.push(Open { keyword: header.keyword, at, namespace, ty: Some(ty), members: Vec::new() });
        }
    }

    fn member_declaration(&mut self, header: &Header, mut extent: Extent, first: usize) {
        let Some(&Open { keyword: container, ty, .. }) = self.open.last() else { return };
        let is_abstract = container == "Interface" || header.is("MustOverride") || header.is("Declare");
        self.parser.finish_statement();
        let has_body = match header.keyword {
            "Sub" | "Function" | "Operator" => !is_abstract,
            "Property" => !is_abstract && self.is_accessor_next(),
            _ => header.keyword == "Event" && header.is("Custom"),
        };
        let after_header = self.parser.next;
        if has_body && !self.skip_body(header.keyword) {
            self.lacks_end(header.keyword, extent.span.start);
        }
        extent.span = self.parser.span_from(extent.span.start);
        let statements = if has_body { self.statements_from(after_header) } else { None };
        let first_member = self.open.last().map(|open| open.members.len() as u32);
        self.add_piece(extent.lead, extent.span.start, ty, first_member);
        let written = extent.header;
        for variable in header.variables.iter().filter(|variable| !variable.name.name.is_empty()) {
            let decl = shapes::member_decl(self.parser.text, header, variable, container);
            let mut body = statements.map_or(Body::None, Body::Expression);
            let mut shown = written;
            if variable.value.is_some() {
                body = Body::Expression(variable.value_span);
                shown.end =
                    if decl.value.is_some() { variable.value_span.end } else { self.end_of_head(variable.value_span) };
            }
            if decl.kind == MemberKind::Event && variable.ty.is_none() {
                self.add_type(header, Identifier { name: shapes::handler_name(decl.name), ..variable.name }, extent);
            }
            let signature = match header.variables.len() {
                1 => self.one_line(first, shown),
                _ => self.field_signature(header, variable),
            };
            self.file.items.push(Item {
                name_at: variable.name.at,
                kind: kind_name(decl.kind),
                signature: signature.into(),
                hides_by_name: !header.is("Overloads") && !header.is("Overrides"),
                is_default: header.is("Default"),
                is_automatic: decl.kind == MemberKind::Property && !has_body && !is_abstract,
                implements: header.implements.clone(),
            });
            let extent = Extent { header: shown, ..extent };
            let (kind, name, modifiers) = (decl.kind, decl.name, decl.modifiers);
            let outline =
                MemberOutline { kind, name, name_at: variable.name.at, modifiers, extent, body, extension: None };
            if let Some(open) = self.open.last_mut() {
                open.members.push(MemberSummary::parsed(outline, decl));
            }
        }
    }

    /// What stands between a header, which ends at that index, and the `End` that was just read. No braces hold it.
    fn statements_from(&self, first: usize) -> Option<Span> {
        let mut tokens = &self.parser.tokens[first..self.parser.next];
        if let [inside @ .., end, _] = tokens
            && end.word == "End"
        {
            tokens = inside;
        }
        let last = tokens.iter().rfind(|token| !matches!(token.word, "\n" | ":"))?;
        Some(Span::new(tokens[0].span.end, last.span.end))
    }

    /// Of one among the fields of a statement.
    fn field_signature(&self, header: &Header, field: &Variable) -> String {
        let part =
            |span: Span| self.one_line(self.parser.tokens.partition_point(|it| it.span.start < span.start), span);
        let keyword = if field.type_span.len() > 0 { " As " } else { "" };
        let name = field.name_span.of(self.parser.text);
        format!("{} {name}{keyword}{}", header.modifiers.join(" "), part(field.type_span))
    }

    /// Where a signature ends that has this initializer: before its `=`, or after the type in `As New T`.
    fn end_of_head(&self, value: Span) -> u32 {
        let tokens = &self.parser.tokens;
        let first = tokens.partition_point(|token| token.span.start < value.start).max(2);
        if tokens[first - 1].word == "=" {
            return tokens[first - 2].span.end;
        }
        let within = tokens[first..].iter().take_while(|token| token.span.end <= value.end);
        let head = within.take_while(|token| !matches!(token.word, "With" | "From" | "Sub" | "Function"));
        head.last().map_or(value.end, |last| last.span.end)
    }

    fn is_accessor_next(&mut self) -> bool {
        let here = self.parser.next;
        self.parser.skip_separators();
        self.parser.attributes();
        while self.parser.is_modifier() {
            self.parser.advance();
        }
        let is_accessor = matches!(self.parser.word(), "Get" | "Set");
        self.parser.next = here;
        is_accessor
    }

    /// Goes past `End` and the keyword. False if something comes first that no body can hold; it then stops there.
    fn skip_body(&mut self, keyword: &str) -> bool {
        let mut lambdas = 0usize;
        while !self.parser.is_over() {
            let (word, next) = (self.parser.word(), self.parser.peek(1));
            if self.starts_statement() && self.is_declaration_next() {
                return false;
            }
            match word {
                "End" if matches!(next.word, "Sub" | "Function") && lambdas > 0 => lambdas -= 1,
                "End" if next.word == keyword => {
                    self.parser.next += 2;
                    return true;
                }
                "Sub" | "Function" if self.has_block_after_parameters() => lambdas += 1,
                _ => {}
            }
            self.parser.advance();
            if matches!(word, "End" | "Exit") && next.kind == Kind::Keyword {
                self.parser.advance();
            }
        }
        false
    }

    fn is_declaration_next(&self) -> bool {
        let is_access = |ahead| matches!(self.parser.peek(ahead).word, "Public" | "Private" | "Protected" | "Friend");
        let after_access = (0..3).find(|&ahead| !is_access(ahead)).unwrap_or(3);
        let (word, next) = (self.parser.peek(after_access).word, self.parser.peek(after_access + 1));
        match word {
            "Get" | "Set" | "Iterator" => false,
            "End" => holds_declarations(next.word),
            "Sub" | "Function" | "Property" => next.word != "(",
            _ => after_access > 0 || holds_declarations(word),
        }
    }

    /// At the keyword of a lambda: whether its body starts on the next line.
    fn has_block_after_parameters(&self) -> bool {
        /// In tokens.
        const LONGEST_LIST: usize = 2048;
        let mut open = 0usize;
        for ahead in 1..LONGEST_LIST {
            match self.parser.peek(ahead).word {
                "(" => open += 1,
                ")" if open == 1 => return matches!(self.parser.peek(ahead + 1).word, "\n" | "As"),
                ")" if open > 1 => open -= 1,
                word if open == 0 || word == "\n" => return open == 0 && word == "\n",
                _ => {}
            }
        }
        false
    }
}

fn kind_name(kind: MemberKind) -> &'static str {
    match kind {
        MemberKind::EnumMember => "enum member",
        MemberKind::Field => "field",
        MemberKind::Property => "property",
        MemberKind::Constructor => "constructor",
        MemberKind::Operator | MemberKind::Conversion => "operator",
        MemberKind::Event => "event",
        _ => "method",
    }
}

fn friend_in(text: &str, attribute: &Attribute) -> Option<Name> {
    if !attribute.is_global || !attribute.is("InternalsVisibleTo") {
        return None;
    }
    let name = attribute.span.of(text).split(['"', ',']).nth(1)?;
    Some(Name::new(name.trim()))
}
