//! What is needed even though no code names it.

use crate::base::Name;
use crate::decl::{Access, AccessorKind, MemberKind, Modifiers, TypeKind};
use crate::ide::structure::frameworks::{attribute_names, foreign_lineage, is_within, type_attribute_names};
use crate::model::index::TypeId;
use crate::model::{Body, MemberId, Model, Role, Ty};

/// Attributes that only inform the compiler, the debugger or a reader. Any other may be how a framework finds its way.
const INERT_ATTRIBUTES: &str = "AllowNull AttributeUsage CLSCompliant Conditional DebuggerDisplay DebuggerHidden \
    DebuggerNonUserCode DebuggerStepThrough DebuggerTypeProxy DisallowNull DoesNotReturn DynamicallyAccessedMembers \
    EditorBrowsable ExcludeFromCodeCoverage Flags MaybeNull MemberNotNull MemberNotNullWhen MethodImpl NotNull \
    NotNullIfNotNull Obsolete Pure RequiresDynamicCode RequiresUnreferencedCode SkipLocalsInit SupportedOSPlatform \
    ThreadStatic UnconditionalSuppressMessage UnsupportedOSPlatform";

/// What `foreach`, `await`, `using`, `fixed`, initializers, ranges, queries and interpolation look for.
const LANGUAGE_PATTERNS: &str = "Add AppendFormatted AppendLiteral Cast Count Current Deconstruct Dispose DisposeAsync \
    GetAsyncEnumerator GetAwaiter GetEnumerator GetPinnableReference GetResult GroupBy GroupJoin IsCompleted Join \
    Length MoveNext MoveNextAsync OrderBy OrderByDescending Select SelectMany Slice ThenBy ThenByDescending Where";

/// What ASP.NET Core looks for in middleware, start-up classes and parameter types.
const WEB_CONVENTIONS: &str = "BindAsync Configure ConfigureContainer ConfigureServices CreateHostBuilder \
    CreateWebHostBuilder Invoke InvokeAsync TryParse";

/// The other messages of Unity begin with `On`.
const UNITY_MESSAGES: &str = "Awake CreateGUI FixedUpdate LateUpdate Reset ShowButton Start Update";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub fn is_inert(attribute: &str) -> bool {
    lists(INERT_ATTRIBUTES, attribute)
}

fn has_active(attributes: Vec<&str>) -> bool {
    !attributes.into_iter().all(is_inert)
}

fn is_marked(model: &Model, id: MemberId) -> bool {
    model.member_place(id).is_some_and(|place| has_active(attribute_names(model, place)))
}

/// The compiler looks for such types by their full names.
fn is_polyfill(model: &Model, id: TypeId) -> bool {
    let namespace = model.index.ty(id).namespace;
    is_within(&namespace, "System") || namespace == "Microsoft.CodeAnalysis"
}

/// Whether some base is missing, or is a class of a framework, which may call what it finds by reflection.
fn extends_framework(model: &Model, id: TypeId) -> bool {
    let ancestry = model.ancestry(id);
    let mut classes = ancestry.classes.iter().filter_map(Ty::id).map(|id| model.index.ty(id));
    ancestry.is_incomplete || classes.any(|it| it.in_library.is_some() && !is_within(&it.namespace, "System"))
}

fn is_named_by_convention(model: &Model, id: TypeId) -> bool {
    let name = model.index.ty(id).name;
    name.ends_with("Controller") || name.starts_with("Startup")
}

pub fn is_spared_type(model: &Model, id: TypeId) -> bool {
    let entry = model.index.ty(id);
    let ancestry = model.ancestry(id);
    // Plug-ins and handlers are found by a scan for what they implement.
    let mut ancestors = ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id);
    let implements = ancestors.any(|id| !is_within(&model.index.ty(id).namespace, "System"));
    implements
        || ancestry.is_incomplete
        || entry.name == "Program"
        || is_named_by_convention(model, id)
        || is_polyfill(model, id)
        || entry.parts.iter().any(|part| model.document(part.document).is_generated)
        || has_active(type_attribute_names(model, id))
}

/// An entry point, a test, or whatever else an attribute hands to a framework.
pub fn is_called_from_outside(model: &Model, id: MemberId) -> bool {
    let is_method = model.member_kind(id) == MemberKind::Method;
    is_method && model.member_name(id) == "Main" && model.is_static(id) || is_marked(model, id)
}

pub fn is_spared_member(model: &Model, id: MemberId) -> bool {
    let decl = model.member_decl(id);
    let by_kind = match decl.kind {
        MemberKind::Method => is_called_by_name(model, id),
        MemberKind::Field | MemberKind::Property => is_called_by_name(model, id) || is_data(model, id),
        MemberKind::Constructor => is_activated(model, id),
        MemberKind::Event => false,
        // Numbers are cast to enums; the rest have no name by which to find a possible use.
        MemberKind::EnumMember
        | MemberKind::Indexer
        | MemberKind::Operator
        | MemberKind::Conversion
        | MemberKind::Finalizer => true,
    };
    by_kind || is_called_from_outside(model, id) || is_polyfill(model, id.owner) || is_in_contract(model, id)
}

/// It overrides or implements something, or may, or the reverse.
fn is_in_contract(model: &Model, id: MemberId) -> bool {
    let decl = model.member_decl(id);
    if decl.is(Modifiers::OVERRIDE | Modifiers::PARTIAL | Modifiers::REQUIRED) || decl.explicit_interface.is_some() {
        return true;
    }
    if model.member_access(id) == Access::Private {
        return false;
    }
    let is_public = model.member_access(id) == Access::Public;
    let heirs = model.descendants(id.owner);
    // A signature with a missing type in it can hide that one member overrides another.
    let is_redeclared = || heirs.iter().any(|&heir| model.members_named(heir, decl.name).next().is_some());
    let is_open =
        decl.is(Modifiers::VIRTUAL | Modifiers::ABSTRACT) || model.index.ty(id.owner).kind == TypeKind::Interface;
    is_open && (is_redeclared() || !model.overriders(id).is_empty())
        || is_public && std::iter::once(&id.owner).chain(&heirs).any(|&ty| extends_framework(model, ty))
        || is_public && !model.implemented(id).is_empty()
}

/// By the language, a serializer, ASP.NET Core or Unity.
fn is_called_by_name(model: &Model, id: MemberId) -> bool {
    let name = model.member_name(id);
    let access = model.member_access(id);
    let has = |name: &str| model.members_named(id.owner, Name::new(name)).next().is_some();
    let serialized =
        name.strip_prefix("ShouldSerialize").or(name.strip_prefix("Reset")).or(name.strip_suffix("Specified"));
    let is_record = matches!(model.index.ty(id.owner).kind, TypeKind::Record | TypeKind::RecordStruct);
    let is_async_builder = has("AwaitUnsafeOnCompleted");
    let is_by_convention = lists(WEB_CONVENTIONS, &name) || is_named_by_convention(model, id.owner);
    access != Access::Private && (lists(LANGUAGE_PATTERNS, &name) || is_async_builder)
        || access == Access::Public && is_by_convention
        || is_record && (name == "PrintMembers" || name == "Equals" || name == "EqualityContract")
        || serialized.is_some_and(has)
        || is_unity_message(model, id)
}

fn is_unity_message(model: &Model, id: MemberId) -> bool {
    let name = model.member_name(id);
    let may_be_unity = |ty| {
        let lineage = foreign_lineage(model, &model.self_type(ty));
        lineage.iter().any(|(namespace, _)| namespace.is_none_or(|it| it.starts_with("Unity")))
    };
    model.member_kind(id) == MemberKind::Method
        && (lists(UNITY_MESSAGES, &name) || name.starts_with("On"))
        && may_be_unity(id.owner)
}

/// State that a serializer, a mapper, a generator or native code may read.
fn is_data(model: &Model, id: MemberId) -> bool {
    if model.is_static(id) {
        return false;
    }
    let instance_members = || model.members_of(id.owner).filter(|&member| !model.is_static(member));
    let is_field = model.member_kind(id) == MemberKind::Field;
    let has_layout = || {
        let is_plain = |field| {
            let ty = &model.signature(field).ty;
            ty.id().map_or(!matches!(ty, Ty::Array(..)), |id| model.index.ty(id).kind.is_value_type())
        };
        model.index.ty(id.owner).kind.is_value_type()
            && instance_members().filter(|&member| model.member_kind(member) == MemberKind::Field).all(is_plain)
    };
    let is_generated_from = |member| model.member_decl(member).is(Modifiers::PARTIAL) && is_marked(model, member);
    let is_public = model.member_access(id) == Access::Public;
    has_active(type_attribute_names(model, id.owner))
        || is_public && (is_field || instance_members().any(|member| is_public_state(model, member)))
        || is_field && (has_layout() || instance_members().any(is_generated_from))
}

/// A public property that holds a value of its own.
fn is_public_state(model: &Model, id: MemberId) -> bool {
    let is_property = model.member_kind(id) == MemberKind::Property && model.member_access(id) == Access::Public;
    let is_automatic = || {
        model.member_place(id).is_some_and(|place| {
            let Body::Block(block) = place.body else { return false };
            let mut tokens = model.document(place.part.document).summary.code().lexer_in(block);
            tokens.nth(2).is_some_and(|token| token.is(b';'))
        })
    };
    let has_setter = || model.member_decl(id).accessors.iter().any(|(kind, _)| *kind != AccessorKind::Get);
    is_property && (model.role(id) == Some(Role::Positional) || has_setter() || is_automatic())
}

/// A constructor that the runtime, a container, a serializer, `with` or `new T()` may call.
fn is_activated(model: &Model, id: MemberId) -> bool {
    let parameters = &model.member_decl(id).parameters;
    let is_for_serializer = |ty: &crate::decl::TypeRef| ty.last_name().is_some_and(|it| it == "SerializationInfo");
    parameters.first().is_none_or(|first| is_for_serializer(&first.ty))
        || model.member_access(id) == Access::Public
        || model.index.ty(id.owner).kind == TypeKind::Record
        || model.has_attribute(id.owner, "InterpolatedStringHandler")
}
