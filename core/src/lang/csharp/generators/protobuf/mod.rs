//! The messages, clients and service bases that Grpc.Tools has protoc make of each `Protobuf` item.

mod messages;
mod names;
mod schema;
mod services;

use self::names::{CSharpType, TypeTable, pascal_case};
use self::schema::Schema;
use super::{Declarations, Generator, Input};

pub struct Protobuf;

impl Generator for Protobuf {
    fn item_type(&self) -> Option<&'static str> {
        Some("Protobuf")
    }

    fn declare(&self, inputs: &[Input]) -> Vec<Result<Declarations, String>> {
        let schemas: Vec<_> = inputs.iter().map(|input| schema::parse(input.text)).collect();
        let mut table = TypeTable::default();
        for (input, schema) in inputs.iter().zip(&schemas) {
            if let Ok(schema) = schema {
                table.add(schema, input.project);
            }
        }
        inputs.iter().zip(schemas).map(|(input, schema)| Ok(declare_file(input, &schema?, &table))).collect()
    }
}

struct Writer<'a> {
    input: &'a Input<'a>,
    schema: &'a Schema<'a>,
    table: &'a TypeTable,
    /// Of the outermost types.
    access: &'static str,
    out: Declarations,
}

impl Writer<'_> {
    fn resolve(&self, written: &str, scope: &str) -> CSharpType {
        self.table.resolve(written, scope, self.input.project)
    }
}

fn declare_file(input: &Input, schema: &Schema, table: &TypeTable) -> Declarations {
    // Such a file is only there to be imported, or its output is kept among the sources.
    if ["ProtoCompile", "CompileOutputs"].iter().any(|name| input.metadata(name).eq_ignore_ascii_case("false")) {
        return Declarations::default();
    }
    let access = if input.metadata("Access").eq_ignore_ascii_case("internal") { "internal" } else { "public" };
    let mut writer = Writer { input, schema, table, access, out: Declarations::default() };
    let stem = pascal_case(input.path.stem());
    writer.out.replaced_files = vec![format!("{stem}.cs"), format!("{stem}Grpc.cs")];
    let namespace = names::namespace(schema);
    if !namespace.is_empty() {
        writer.out.line(1, format!("namespace {namespace};"));
    }
    writer.out.line(1, format!("{access} static partial class {stem}Reflection {{"));
    writer.out.line(1, "public static global::Google.Protobuf.Reflection.FileDescriptor Descriptor { get; } }");
    writer.types(&schema.types, schema.package);
    schema.services.iter().for_each(|service| writer.service(service));
    writer.out
}
