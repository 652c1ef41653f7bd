//! Reads as much of a `.proto` file as decides the names and types of the generated code. The rest is skipped.

use crate::base::{SourceText, limits};

#[derive(Default)]
pub struct Schema<'a> {
    pub package: &'a str,
    pub csharp_namespace: Option<&'a str>,
    /// There, only a field that is marked `optional` knows whether it is set.
    pub is_proto3: bool,
    pub types: Types<'a>,
    pub services: Vec<Service<'a>>,
}

#[derive(Default)]
pub struct Types<'a> {
    pub messages: Vec<Message<'a>>,
    pub enums: Vec<Enum<'a>>,
}

/// A token, with its line.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub line: u32,
}

pub struct Message<'a> {
    pub name: Word<'a>,
    pub fields: Vec<Field<'a>>,
    pub oneofs: Vec<Word<'a>>,
    pub nested: Types<'a>,
}

pub struct Field<'a> {
    pub name: Word<'a>,
    pub ty: &'a str,
    pub number: &'a str,
    pub shape: Shape<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape<'a> {
    Plain,
    Optional,
    Repeated,
    Map {
        key: &'a str,
    },
    /// By its position among the message's.
    InOneof(usize),
}

pub struct Enum<'a> {
    pub name: Word<'a>,
    pub values: Vec<EnumValue<'a>>,
}

pub struct EnumValue<'a> {
    pub name: Word<'a>,
    pub number: &'a str,
}

pub struct Service<'a> {
    pub name: Word<'a>,
    pub methods: Vec<Method<'a>>,
}

pub struct Method<'a> {
    pub name: Word<'a>,
    pub request: Payload<'a>,
    pub response: Payload<'a>,
}

pub struct Payload<'a> {
    pub ty: &'a str,
    pub is_stream: bool,
}

/// The error names the line that cannot be read.
pub fn parse(source: &SourceText) -> Result<Schema<'_>, String> {
    let mut parser = Parser { source, rest: source.as_str() };
    let mut schema = Schema::default();
    while !parser.peek().is_empty() {
        match parser.bump().text {
            "message" => schema.types.messages.push(parser.message(0)?),
            "enum" => schema.types.enums.push(parser.enumeration()?),
            "service" => schema.services.push(parser.service()?),
            ";" => {}
            keyword => {
                match keyword {
                    "package" => schema.package = parser.name()?.text,
                    "syntax" => schema.is_proto3 = parser.value()? == "proto3",
                    "option" if parser.eat("csharp_namespace") => schema.csharp_namespace = Some(parser.value()?),
                    _ => {}
                }
                parser.skip_statement()?;
            }
        }
    }
    Ok(schema)
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    source: &'a SourceText,
    rest: &'a str,
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '-')
}

impl<'a> Parser<'a> {
    /// Empty at the end of the file.
    fn bump(&mut self) -> Word<'a> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with("//") {
                self.rest = self.rest.split_once(['\n', '\r']).map_or("", |(_, after)| after);
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest = comment.split_once("*/").map_or("", |(_, after)| after);
            } else {
                break;
            }
        }
        let length = match self.rest.chars().next() {
            Some(quote @ ('"' | '\'')) => string_length(self.rest, quote),
            Some(first) if is_in_name(first) => self.rest.find(|c| !is_in_name(c)).unwrap_or(self.rest.len()),
            first => first.map_or(0, char::len_utf8),
        };
        let line = self.source.line_of((self.source.as_str().len() - self.rest.len()) as u32);
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Word { text, line }
    }

    fn peek(&self) -> &'a str {
        { *self }.bump().text
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.bump();
        }
        is_next
    }

    fn expected<T>(&mut self, what: &str) -> Result<T, String> {
        Err(format!("line {} is not valid: {what} is expected", self.bump().line))
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { self.expected(token) }
    }

    fn name(&mut self) -> Result<Word<'a>, String> {
        if self.peek().starts_with(is_in_name) { Ok(self.bump()) } else { self.expected("a name or a number") }
    }

    /// What follows `=`, without quotes.
    fn value(&mut self) -> Result<&'a str, String> {
        self.expect("=")?;
        Ok(self.bump().text.trim_matches(['"', '\'']))
    }

    /// Up to a semicolon, or to the end of a block.
    fn skip_statement(&mut self) -> Result<(), String> {
        let mut depth = 0usize;
        loop {
            match self.bump().text {
                "" => return self.expected(";"),
                "{" | "[" => depth += 1,
                "]" => depth = depth.saturating_sub(1),
                "}" if depth > 1 => depth -= 1,
                "}" => return Ok(()),
                ";" if depth == 0 => return Ok(()),
                _ => {}
            }
        }
    }

    /// Skips what declares nothing. False at the end of the block.
    fn has_declaration(&mut self) -> Result<bool, String> {
        loop {
            match self.peek() {
                ";" | "option" | "reserved" | "extensions" | "extend" => self.skip_statement()?,
                _ => return Ok(!self.eat("}")),
            }
        }
    }

    fn message(&mut self, depth: usize) -> Result<Message<'a>, String> {
        let name = self.name()?;
        self.message_body(name, depth)
    }

    fn message_body(&mut self, name: Word<'a>, depth: usize) -> Result<Message<'a>, String> {
        // Each level becomes two in C#.
        if 2 * depth >= limits::NESTING {
            return Err(format!("its messages nest more than {} deep", limits::NESTING / 2));
        }
        let mut message = Message { name, fields: Vec::new(), oneofs: Vec::new(), nested: Types::default() };
        self.expect("{")?;
        while self.has_declaration()? {
            if self.eat("message") {
                message.nested.messages.push(self.message(depth + 1)?);
            } else if self.eat("enum") {
                message.nested.enums.push(self.enumeration()?);
            } else if self.eat("oneof") {
                let shape = Shape::InOneof(message.oneofs.len());
                message.oneofs.push(self.name()?);
                self.expect("{")?;
                while self.has_declaration()? {
                    self.field(&mut message, shape, depth)?;
                }
            } else if self.eat("repeated") {
                self.field(&mut message, Shape::Repeated, depth)?;
            } else if self.eat("optional") || self.eat("required") {
                self.field(&mut message, Shape::Optional, depth)?;
            } else {
                self.field(&mut message, Shape::Plain, depth)?;
            }
        }
        Ok(message)
    }

    fn field(&mut self, message: &mut Message<'a>, mut shape: Shape<'a>, depth: usize) -> Result<(), String> {
        let mut ty = self.name()?.text;
        if ty == "map" && self.eat("<") {
            shape = Shape::Map { key: self.name()?.text };
            self.expect(",")?;
            ty = self.name()?.text;
            self.expect(">")?;
        }
        let name = self.name()?;
        self.expect("=")?;
        let number = self.name()?.text;
        // A group declares a message and a field of that type at once.
        if ty == "group" && self.peek() == "{" {
            ty = name.text;
            message.nested.messages.push(self.message_body(name, depth + 1)?);
        } else {
            self.skip_statement()?;
        }
        message.fields.push(Field { name, ty, number, shape });
        Ok(())
    }

    fn enumeration(&mut self) -> Result<Enum<'a>, String> {
        let mut declared = Enum { name: self.name()?, values: Vec::new() };
        self.expect("{")?;
        while self.has_declaration()? {
            let name = self.name()?;
            self.expect("=")?;
            declared.values.push(EnumValue { name, number: self.name()?.text });
            self.skip_statement()?;
        }
        Ok(declared)
    }

    fn service(&mut self) -> Result<Service<'a>, String> {
        let mut service = Service { name: self.name()?, methods: Vec::new() };
        self.expect("{")?;
        while self.has_declaration()? {
            self.expect("rpc")?;
            let name = self.name()?;
            let request = self.payload()?;
            self.expect("returns")?;
            service.methods.push(Method { name, request, response: self.payload()? });
            self.skip_statement()?;
        }
        Ok(service)
    }

    fn payload(&mut self) -> Result<Payload<'a>, String> {
        self.expect("(")?;
        let is_stream = self.eat("stream");
        let ty = self.name()?.text;
        self.expect(")")?;
        Ok(Payload { ty, is_stream })
    }
}

/// With both quotes.
fn string_length(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == quote {
            return at + 1;
        }
        if letter == '\\' {
            letters.next();
        }
    }
    text.len()
}
