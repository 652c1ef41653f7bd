//! TypeScript declarations of every tool's arguments and result, made from the registry.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::doctor::DoctorReport;
use super::registry::{TOOLS, Toolset};
use super::schema::Shape;
use crate::{ErrorCode, Progress};

#[derive(Default)]
pub struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl Declarations {
    /// Declares the type and those that it mentions, and returns its name.
    pub fn declare<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only derived types have a path; the others are built into TypeScript.
        if T::output_path().is_some() && !self.by_name.contains_key(&T::ident(&self.config)) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(T::ident(&self.config), declaration);
            T::visit_dependencies(self);
        }
    }
}

fn comment(text: &str) -> String {
    format!("/** {} */", text.replace("*/", "*\\/"))
}

pub fn typescript_declarations() -> String {
    let mut declarations = Declarations::default();
    declarations.declare::<DoctorReport>();
    declarations.declare::<ErrorCode>();
    declarations.declare::<Progress>();
    let mut tools = String::from("/** Each tool's arguments and typed result. */\nexport interface Tools {\n");
    for tool in TOOLS.iter() {
        tools += &format!("  {}\n  {}: {{\n    arguments: {{\n", comment(&tool.signature().description), tool.name);
        for parameter in &tool.signature().parameters {
            let ty = match &parameter.shape {
                Shape::Text => "string",
                Shape::Flag => "boolean",
                Shape::Count => "number",
                Shape::List => "readonly string[]",
                Shape::Map => "Record<string, string>",
                Shape::Table(names) => &format!("Partial<Record<'{}', string>>", names.join("' | '")),
            };
            let optional = if parameter.is_required { "" } else { "?" };
            tools += &format!("      {}\n      {}{optional}: {ty};\n", comment(&parameter.description), parameter.name);
        }
        let snapshot = if tool.toolset == Toolset::NAVIGATE { " & { snapshot?: string }" } else { "" };
        tools += &format!("    }};\n    result: {}{snapshot};\n  }};\n", (tool.declare_result)(&mut declarations));
    }
    declarations.by_name.into_values().chain([tools + "}\n"]).collect::<Vec<_>>().join("\n")
}
