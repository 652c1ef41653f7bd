//! The attributes that the compiler itself reads (C# specification 22.5), each with rules of its own.

use crate::base::Name;
use crate::decl::{Access, MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{function_around, is_iterator, last_name};
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::{self, Function};
use crate::model::index::TypeEntry;
use crate::model::tree::NodeKind::*;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Constant, Known};

/// Those of the compiler's own namespaces that have no rule beyond their usage.
const HARMLESS: [&str; 14] = [
    "ComVisible",
    "CompilerGenerated",
    "DefaultDllImportSearchPaths",
    "InternalsVisibleTo",
    "LibraryImport",
    "MethodImpl",
    "SkipLocalsInit",
    "SuppressUnmanagedCodeSecurity",
    "AllowPartiallyTrustedCallers",
    "TypeForwardedFrom",
    "ClassInterface",
    "DispId",
    "RuntimeCompatibility",
    "InterpolatedStringHandler",
];

fn is_symbol(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A simple name, with at most a public key.
fn is_friend_name(text: &str) -> bool {
    let mut parts = text.split(',').map(str::trim);
    let is_simple = parts.next().is_some_and(|name| !name.is_empty() && !name.contains(['=', '"', '\'', '\\', '/']));
    is_simple && parts.all(|part| part.starts_with("PublicKey=") || part.starts_with("PublicKey ="))
}

/// The members of `UnmanagedType` that need no further argument, and suit fields and parameters alike.
fn is_plain_marshalling(kind: i128) -> bool {
    matches!(kind, 2..=12 | 19..=22 | 25 | 26 | 28 | 31 | 32 | 37 | 38 | 42 | 43 | 45 | 48)
}

impl<'a> Rules<'a> {
    /// For those of the class library.
    pub(super) fn special_attribute(&mut self, node: Node<'a>, entry: &TypeEntry, target: &str) {
        let name = node.part(Role::Name);
        let first = ast::arguments(node).next().map(|it| it.value);
        let constant = first.and_then(|it| self.body.constant(it));
        let text = constant.and_then(Constant::as_text);
        let owner = node.ancestors().nth(1).unwrap_or(node);
        let is_attribute_class =
            !self.types.instances(&self.own_type(), &self.model.known(Known::Attribute, &[])).is_empty()
                || !self.types.is_known_well(&self.own_type());
        let is_guid = |text: &str| {
            text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
        };
        // An accessor has the modifiers of its property.
        let is_marked = |modifier| {
            owner.has_token(modifier) || owner.kind() == Accessor && owner.ancestors().any(|it| it.has_token(modifier))
        };
        let number = match (ast::arguments(node).next(), constant) {
            (Some(first), Some(Constant::Integer(number))) if !first.is_assignment => Some(*number),
            _ => None,
        };
        let lacks_entry_point = ast::arguments(node).any(|it| {
            it.name.is_some_and(|name| name.name == "EntryPoint")
                && self
                    .body
                    .constant(it.value)
                    .is_some_and(|value| *value == Constant::Null || value.as_text() == Some(""))
        });
        match entry.name.strip_suffix("Attribute").unwrap_or("") {
            "AttributeUsage" if !is_attribute_class => self.error(name, "CS0641", "{} is only for attribute classes"),
            "AttributeUsage" if matches!(constant, Some(Constant::Integer(targets)) if targets & 0x7FFF == 0) => {
                self.error(node, "CS0591", "these are no targets")
            }
            "Conditional" if constant == Some(&Constant::Null) || text.is_some_and(|it| !is_symbol(it)) => {
                self.error(first.unwrap_or(node), "CS0633", "{} is no valid symbol")
            }
            "Conditional" if target == "Class" && !is_attribute_class => {
                self.error(name, "CS1689", "{} is only for methods and attribute classes")
            }
            "Conditional" if target == "Method" => self.conditional_method(name, owner),
            "DllImport" if !is_marked("static") || !is_marked("extern") => {
                self.error(name, "CS0601", "{} is only for methods that are static and extern")
            }
            "DllImport" if lacks_entry_point => self.error(name, "CS0599", "the entry point of {} cannot be empty"),
            // The two lowest bits are the kind of code, which has an argument of its own.
            "MethodImpl" if number.is_some_and(|options| options & 3 != 0) => {
                self.error(node, "CS0591", "these are no options of a method")
            }
            "ClassInterface" if number.is_some_and(|kind| !(0..=2).contains(&kind)) => {
                self.error(node, "CS0591", "this is no kind of interface")
            }
            "InternalsVisibleTo" if !text.is_some_and(is_friend_name) => {
                self.doubt(name, "an unusual name of an assembly")
            }
            "DllImport"
                if text.is_some_and(|it| !it.is_empty())
                    && owner.child_of_kind(TypeParameterList).is_none()
                    && self.own_type().parts().is_empty() => {}
            "Guid" if constant == Some(&Constant::Null) || text.is_some_and(|it| !is_guid(it)) => {
                self.error(first.unwrap_or(node), "CS0591", "{} is no GUID")
            }
            "Guid" => {}
            "CallerMemberName" | "CallerFilePath" | "CallerLineNumber" | "CallerArgumentExpression" => {
                self.caller_information(name, entry.name, owner)
            }
            "StructLayout" => self.layout(node, constant),
            "FieldOffset" => self.field_offset(name, constant),
            "MarshalAs"
                if ast::arguments(node).count() == 1
                    && matches!(constant, Some(Constant::Integer(kind)) if is_plain_marshalling(*kind)) => {}
            "Optional" if owner.initial_value().is_none() && !owner.text().contains("DefaultParameterValue") => {}
            "Experimental" if owner.kind() != Root && text.is_some_and(is_symbol) => {}
            "Obsolete"
                if owner.kind() == Accessor && self.own_decl().is_some_and(|it| it.kind == MemberKind::Event) =>
            {
                self.error(name, "CS8423", "{} is not for the accessors of an event")
            }
            "CLSCompliant" if owner.kind() == Accessor && target == "Method" => {
                self.error(name, "CS1667", "{} is not for accessors")
            }
            "SecuritySafeCritical" if !node.source().contains("async") => {}
            "AssemblyCulture" if text == Some("") => {}
            "AssemblyVersion"
                if text.is_some_and(|it| {
                    it.split('.').count() <= 4
                        && it.split('.').all(|part| part.parse::<u16>().is_ok_and(|it| it < u16::MAX))
                }) => {}
            "In" | "Out" if owner.kind() == NodeKind::Parameter => self.direction(owner),
            "UnscopedRef" => self.unscoped_reference(name, owner),
            "ModuleInitializer" => self.module_initializer(name, owner),
            "InlineArray" => self.inline_array(name, constant),
            "OverloadResolutionPriority" => self.overload_priority(name, owner),
            "EnumeratorCancellation" => {
                let function = function_around(owner);
                let marked =
                    Function(function).parameter_nodes().filter(|it| it.text().contains("EnumeratorCancellation"));
                if marked.count() > 1 && is_iterator(function) {
                    self.error(
                        function.part(Role::Name),
                        "CS8426",
                        "only one parameter of {} can cancel its enumerator",
                    );
                }
            }
            "ParamArray" => self.error(name, "CS0674", "write params instead of {}"),
            "Extension" => self.error(name, "CS1112", "write this instead of {}"),
            "MethodImpl" if owner.has_token("async") && node.text().contains("Synchronized") => {
                self.error(name, "CS4015", "an async method cannot be synchronized")
            }
            "AssemblyVersion"
            | "AssemblyCulture"
            | "AssemblyKeyName"
            | "AssemblyKeyFile"
            | "AssemblySignatureKey"
            | "DefaultMember"
            | "SatelliteContractVersion"
            | "Experimental" => self.doubt(name, "an attribute that the compiler reads"),
            known if HARMLESS.contains(&known) => {}
            _ if ["System.Runtime.InteropServices", "System.Runtime.CompilerServices", "System.Security"]
                .iter()
                .any(|it| entry.namespace.starts_with(it)) =>
            {
                self.doubt(name, "an attribute that the compiler reads");
            }
            _ => {}
        }
    }

    /// 22.5.3.2.
    fn conditional_method(&mut self, name: Node, owner: Node) {
        let Some(member) = self.body.own_member() else { return };
        let decl = self.model.member_decl(member);
        let (id, message) = match () {
            () if owner.kind() == Accessor => ("CS1667", "{} is not for accessors"),
            () if owner.kind() == LocalFunction && !owner.has_token("static") => {
                ("CS8783", "a local function with {} must be static")
            }
            () if owner.kind() != MemberDeclaration => return self.doubt(name, "a conditional local function"),
            () if self.types.kind_of(&self.own_type()) == Some(TypeKind::Interface) => {
                ("CS0582", "{} is not for the members of an interface")
            }
            () if decl.is(Modifiers::OVERRIDE) => ("CS0243", "{} is not for overrides"),
            () if decl.kind != MemberKind::Method || decl.explicit_interface.is_some() => {
                ("CS0577", "{} is only for plain methods")
            }
            () if !self.is(&self.model.signature(member).ty, Primitive::Void) => {
                ("CS0578", "{} is only for methods that return void")
            }
            () if decl.parameters.iter().any(|it| it.passing == Passing::Out) => {
                ("CS0685", "{} is not for methods with out parameters")
            }
            () if !self.model.implemented(member).is_empty() => {
                return self.error(
                    owner.part(Role::Name),
                    "CS0629",
                    "{} is conditional, so it cannot implement an interface",
                );
            }
            () => return,
        };
        self.error(name, id, message);
    }

    /// 22.5.5.
    fn caller_information(&mut self, name: Node, attribute: Name, parameter: Node) {
        let (ids, given) = match attribute.as_str() {
            "CallerLineNumberAttribute" => (["CS4017", "CS4020"], Primitive::Int32),
            "CallerFilePathAttribute" => (["CS4018", "CS4021"], Primitive::String),
            "CallerMemberNameAttribute" => (["CS4019", "CS4022"], Primitive::String),
            _ => (["CS8959", "CS8964"], Primitive::String),
        };
        let ty = self.resolve(parameter.part(Role::Type));
        // A line is a positive constant, and only the defining half of a partial member counts.
        let is_unsigned = given == Primitive::Int32
            && matches!(
                self.model.primitive_of(self.types.underlying(&ty)),
                Some(Primitive::UInt32 | Primitive::UInt64)
            );
        let is_ignored = self
            .body
            .own_member()
            .is_some_and(|id| self.model.member_decl(id).is(Modifiers::PARTIAL) && self.is_implementation(id));
        if is_ignored {
            return;
        }
        if self.types.is_known_well(&ty)
            && !is_unsigned
            && self.types.standard(&self.model.primitive(given), &ty) == Fit::No
        {
            self.error(name, ids[0], "{} gives a value that its parameter does not take");
        } else if syntax::parameter(parameter).default.is_none() {
            self.error(name, ids[1], "{} is only for parameters that have a default");
        }
    }

    /// `[In]` and `[Out]`.
    fn direction(&mut self, parameter: Node) {
        let has = |wanted: &str| {
            Function(parameter)
                .attributes()
                .iter()
                .any(|it| last_name(it.part(Role::Name)).text().trim_end_matches("Attribute") == wanted)
        };
        let id = match syntax::parameter(parameter).passing {
            Passing::Out if has("In") => "CS0036",
            Passing::Ref if has("Out") && !has("In") => "CS0662",
            Passing::In if has("Out") => "CS8355",
            Passing::RefReadonly if has("Out") => "CS9199",
            _ => return,
        };
        self.error(parameter.part(Role::Name), id, "the attribute of {} goes against how it is passed");
    }

    fn unscoped_reference(&mut self, name: Node, owner: Node) {
        // The grammar leaves the attributes of a `params` parameter in the list.
        if owner.kind() == ParameterList {
            return;
        }
        if owner.kind() == NodeKind::Parameter {
            let parameter = syntax::parameter(owner);
            if parameter.is_scoped {
                self.error(name, "CS9066", "{} is not for a scoped parameter");
            } else if parameter.passing == Passing::Value && !parameter.is_params {
                self.error(name, "CS9063", "{} is only for references");
            }
            return;
        }
        let is_of_instance =
            self.own_decl().is_some_and(|it| !it.is(Modifiers::STATIC) && it.kind != MemberKind::Constructor);
        let is_in_class = self.types.kind_of(&self.own_type()).is_some_and(TypeKind::is_class);
        if !is_of_instance || is_in_class || owner.kind() == LocalFunction || owner.part(Role::Name).name() == "init" {
            self.error(name, "CS9101", "{} is only for the instance methods and properties of structs and interfaces");
        } else if self.body.own_member().is_some_and(|id| !self.model.implemented(id).is_empty()) {
            self.doubt(name, "an unscoped implementation");
        }
    }

    fn module_initializer(&mut self, name: Node, owner: Node) {
        let model = self.model;
        let Some(id) = self.body.own_member() else { return };
        let decl = model.member_decl(id);
        let types = || model.index.enclosing(id.owner).map(|it| model.index.ty(it));
        let is_visible = |access| matches!(access, Access::Public | Access::Internal | Access::ProtectedInternal);
        if owner.kind() != MemberDeclaration || decl.kind != MemberKind::Method {
            self.error(name, "CS8813", "{} is only for plain methods");
        } else if !is_visible(model.member_access(id)) || !types().all(|it| is_visible(it.access)) {
            self.error(name, "CS8814", "a module initializer must be internal or public");
        } else if !decl.is(Modifiers::STATIC)
            || !decl.parameters.is_empty()
            || !self.is(&model.signature(id).ty, Primitive::Void)
        {
            self.error(name, "CS8815", "a module initializer must be static and void, and have no parameters");
        } else if !decl.type_parameters.is_empty() || types().any(|it| it.arity > 0) {
            self.error(name, "CS8816", "a module initializer cannot be generic, nor in a generic type");
        }
    }

    fn inline_array(&mut self, name: Node, length: Option<&Constant>) {
        let Some(id) = self.scope.ty else { return };
        let unfit = Modifiers::READONLY | Modifiers::VOLATILE | Modifiers::REQUIRED | Modifiers::FIXED;
        let (error, message) = match Vec::from_iter(self.stored_members(id))[..] {
            _ if self.model.index.ty(id).kind == TypeKind::RecordStruct => ("CS9259", "{} is not for records"),
            _ if matches!(length, Some(Constant::Integer(..=0))) => {
                ("CS9167", "an inline array needs a positive length")
            }
            [only] if self.model.member_decl(only).is(unfit) => {
                ("CS9180", "the field of an inline array cannot be readonly, volatile, required or fixed")
            }
            [_] => return,
            _ => ("CS9169", "an inline array has exactly one field"),
        };
        self.error(name, error, message);
    }

    /// `kind` is the `LayoutKind`.
    fn layout(&mut self, attribute: Node<'a>, kind: Option<&Constant>) {
        const EXPLICIT: i128 = 2;
        let is_plain = |it: ast::Argument| {
            let Some(&Constant::Integer(value)) = self.body.constant(it.value) else { return false };
            match it.name.map_or("", |name| name.name.as_str()) {
                "" => matches!(value, 0 | EXPLICIT | 3),
                "CharSet" => matches!(value, 1..=4),
                "Pack" => matches!(value, 0 | 1 | 2 | 4 | 8 | 16 | 32 | 64 | 128),
                "Size" => value >= 0,
                _ => false,
            }
        };
        if !ast::arguments(attribute).all(is_plain) {
            return self.doubt(attribute, "an attribute that the compiler reads");
        }
        let Some(id) = self.scope.ty.filter(|_| kind == Some(&Constant::Integer(EXPLICIT))) else { return };
        for place in self.stored_members(id).filter_map(|it| self.model.member_place(it)) {
            let summary = &self.model.document(place.part.document).summary;
            if !place.extent.span.of(summary.text.as_str()).contains("FieldOffset") {
                let at = if place.part.document == self.scope.document { place.name_at } else { attribute.start() };
                self.error_at(at, "CS0625", "in an explicit layout, each field needs a FieldOffset");
            }
        }
    }

    fn field_offset(&mut self, name: Node, offset: Option<&Constant>) {
        let model = self.model;
        let Some(id) = self.body.own_member() else { return };
        let places = model.authored_parts(id.owner).map(|part| model.part_place(part));
        let mut attributes = places.flat_map(|it| model.document(it.part.document).summary.attributes(&it.extent));
        if model.is_static(id) {
            self.error(name, "CS0637", "{} is not for static fields");
        } else if matches!(offset, Some(Constant::Integer(..0))) {
            self.error(name, "CS0591", "an offset cannot be negative");
        } else if !attributes.any(|it| it.contains("Explicit")) {
            self.doubt(name, "an offset in a layout that may not be explicit");
        }
    }

    fn overload_priority(&mut self, name: Node, owner: Node) {
        let Some(decl) = self.own_decl() else { return };
        let is_overloadable = match decl.kind {
            MemberKind::Method | MemberKind::Indexer | MemberKind::Operator => true,
            MemberKind::Constructor => !decl.is(Modifiers::STATIC),
            _ => decl.extension.is_some(),
        };
        if owner.kind() != MemberDeclaration || !is_overloadable || decl.explicit_interface.is_some() {
            self.error(name, "CS9262", "{} is only for members that can be overloaded");
        } else if decl.is(Modifiers::OVERRIDE) {
            self.error(name, "CS9261", "{} is not for overrides");
        }
    }
}
