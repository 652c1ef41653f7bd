//! The classes and enums of a `.proto` file.

use super::Writer;
use super::names::{enum_value, joined, pascal_case};
use super::schema::{Enum, Field, Message, Shape, Types};
use crate::base::HashSet;

const RUNTIME: &str = "global::Google.Protobuf";

/// A property that would have one of these names, or that of its class, gets `_` after it.
const RESERVED: [&str; 11] = [
    "CalculateSize",
    "Clone",
    "Descriptor",
    "Equals",
    "GetHashCode",
    "MergeFrom",
    "OnConstruction",
    "Parser",
    "ToString",
    "Types",
    "WriteTo",
];

fn property_name(message: &Message, field: &Field) -> String {
    let name = pascal_case(field.name.text);
    if name == message.name.text || RESERVED.contains(&&*name) { name + "_" } else { name }
}

impl Writer<'_> {
    /// `scope` is the full name of the package or the message that holds them.
    pub(super) fn types(&mut self, types: &Types, scope: &str) {
        types.enums.iter().for_each(|declared| self.enumeration(declared));
        types.messages.iter().for_each(|message| self.message(message, &joined(scope, message.name.text)));
    }

    fn enumeration(&mut self, declared: &Enum) {
        self.out.line(declared.name.line, format!("{} enum {} {{", self.access, declared.name.text));
        let mut taken = HashSet::default();
        for value in &declared.values {
            let mut name = enum_value(declared.name.text, value.name.text);
            if !taken.insert(name.clone()) {
                name.push('_');
            }
            self.out.line(value.name.line, format!("{name} = {},", value.number));
        }
        self.out.line(declared.name.line, "}");
    }

    fn message(&mut self, message: &Message, full_name: &str) {
        let name = message.name.text;
        let line = message.name.line;
        for declaration in [
            format!("{} sealed partial class {name} : {RUNTIME}.IMessage<{name}> {{", self.access),
            format!("public static {RUNTIME}.MessageParser<{name}> Parser {{ get; }}"),
            format!("public static {RUNTIME}.Reflection.MessageDescriptor Descriptor {{ get; }}"),
            format!("{RUNTIME}.Reflection.MessageDescriptor {RUNTIME}.IMessage.Descriptor {{ get; }}"),
            format!("public {name}() {{ }}"),
            format!("public {name}({name} other) {{ }}"),
            "partial void OnConstruction();".to_owned(),
            format!("public {name} Clone() => default;"),
            "public override bool Equals(object other) => default;".to_owned(),
            format!("public bool Equals({name} other) => default;"),
            "public override int GetHashCode() => default;".to_owned(),
            "public override string ToString() => default;".to_owned(),
            format!("public void WriteTo({RUNTIME}.CodedOutputStream output) {{ }}"),
            "public int CalculateSize() => default;".to_owned(),
            format!("public void MergeFrom({name} other) {{ }}"),
            format!("public void MergeFrom({RUNTIME}.CodedInputStream input) {{ }}"),
        ] {
            self.out.line(line, declaration);
        }
        message.fields.iter().for_each(|field| self.field(message, field, full_name));
        (0..message.oneofs.len()).for_each(|position| self.oneof(message, position));
        if !message.nested.messages.is_empty() || !message.nested.enums.is_empty() {
            self.out.line(line, "public static partial class Types {");
            self.types(&message.nested, full_name);
            self.out.line(line, "}");
        }
        self.out.line(line, "}");
    }

    fn field(&mut self, message: &Message, field: &Field, scope: &str) {
        let name = property_name(message, field);
        let line = field.name.line;
        let ty = self.resolve(field.ty, scope);
        self.out.line(line, format!("public const int {name}FieldNumber = {};", field.number));
        let (declared, accessors) = match field.shape {
            Shape::Repeated => (format!("{RUNTIME}.Collections.RepeatedField<{}>", ty.name), "get;"),
            Shape::Map { key } => {
                (format!("{RUNTIME}.Collections.MapField<{}, {}>", self.resolve(key, scope).name, ty.name), "get;")
            }
            _ => (ty.name, "get; set;"),
        };
        self.out.line(line, format!("public {declared} {name} {{ {accessors} }}"));
        let knows_presence = match field.shape {
            Shape::Optional | Shape::InOneof(_) => true,
            Shape::Plain => !self.schema.is_proto3,
            Shape::Repeated | Shape::Map { .. } => false,
        };
        // An absent message is null instead.
        if knows_presence && !ty.is_message {
            self.out.line(line, format!("public bool Has{name} {{ get; }}"));
            self.out.line(line, format!("public void Clear{name}() {{ }}"));
        }
    }

    fn oneof(&mut self, message: &Message, position: usize) {
        let name = pascal_case(message.oneofs[position].text);
        let line = message.oneofs[position].line;
        self.out.line(line, format!("public enum {name}OneofCase {{ None = 0,"));
        for field in message.fields.iter().filter(|field| field.shape == Shape::InOneof(position)) {
            let case = property_name(message, field);
            let mark = if case == "None" { "_" } else { "" };
            self.out.line(field.name.line, format!("{case}{mark} = {},", field.number));
        }
        self.out.line(line, "}");
        self.out.line(line, format!("public {name}OneofCase {name}Case {{ get; }}"));
        self.out.line(line, format!("public void Clear{name}() {{ }}"));
    }
}
