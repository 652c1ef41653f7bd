//! The names expected here are those that the real generators give for the same input.

use serde_json::json;

use super::{errors, project, symbol};
use crate::tests::editing::Editor;
use crate::tests::fixture::Fixture;
use crate::tests::references::uses;
use crate::tests::rename::{refuses, renames};

fn members(fixture: &Fixture, ty: &str) -> String {
    let answer = symbol(fixture, ty);
    let line = answer.lines().find_map(|line| line.strip_prefix("members : ")).unwrap_or_else(|| panic!("{answer}"));
    let mut names: Vec<&str> = line.split(", ").collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn a_json_context_has_a_property_for_each_type_that_it_reaches() {
    let code = r#"using System.Text.Json; using System.Text.Json.Serialization;
        record Parcel(int Size, Kind? Kind, string[] Tags, Dictionary<string, List<Line>> Lines) {
            [JsonIgnore] public Uri Skip { get; set; }
            [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)] public Version V { get; set; }
            public long Field; [JsonInclude] internal short Included; private float Hidden { get; set; }
            public static byte Shared { get; set; } public (int, bool) Pair { get; set; } public byte[] Bytes { get; set; }
            public Box<double> Boxed { get; set; } public int[,] Grid { get; set; } }
        class Box<T> { public T Value { get; set; } }
        class Base { public Guid Id { get; set; } } class Line : Base { } enum Kind { A }
        [JsonDerivedType(typeof(Cat))] class Pet { } class Cat : Pet { }
        [JsonSerializable(typeof(Pet))] [JsonSerializable(typeof(List<Parcel>), TypeInfoPropertyName = "Many")]
        partial class Wire : JsonSerializerContext;
        class Reader { int Read(string json) => JsonSerializer.Deserialize(json, Wire.Default.Many)[0].Size;
            object Own() => new Wire(new JsonSerializerOptions()).GetTypeInfo(typeof(Pet)); }"#;
    let mut fixture = Fixture::new(&format!("{code}\n{}", project("", "")));
    let reached = "Boolean BoxDouble ByteArray Cat DictionaryStringListLine Double Guid Int16 Int32 Int32Array2D Int64 Kind \
        Line ListLine Many NullableKind Parcel Pet String StringArray ValueTupleInt32Boolean Version";
    for name in reached.split(' ') {
        assert!(symbol(&fixture, &format!("Wire.{name}")).contains("JsonTypeInfo<"), "{name}");
    }
    for name in ["Uri", "Single", "Byte", "Base", "ListParcel"] {
        assert!(!symbol(&fixture, &format!("Wire.{name}")).contains("JsonTypeInfo<"), "{name}");
    }
    assert_eq!(errors(&fixture), [""; 0]);
    assert_eq!(uses(&fixture, "Parcel.Size"), ["13 read"]);
    assert_eq!(uses(&fixture, "Wire.Many"), ["13 read"]);
    assert!(symbol(&fixture, "a.cs:13:Many").contains("\ngenerated from : Parcel, at a.cs L2"));

    fixture.set("a.cs", Some(&code.replace("long Field", "decimal Field")));
    assert!(symbol(&fixture, "Wire.Decimal").contains("JsonTypeInfo<decimal>"));
}

#[test]
fn a_json_context_that_reaches_itself_or_an_endless_type_ends() {
    let fixture = Fixture::new(
        "using System.Text.Json.Serialization;
        class Deep<T> { public Deep<Deep<T>> Next { get; set; } public Wire Context { get; set; } }
        [JsonSerializable(typeof(Deep<int>))] partial class Wire : JsonSerializerContext;",
    );
    assert!(symbol(&fixture, "Wire.DeepDeepInt32").contains("JsonTypeInfo<"));
}

#[test]
fn renaming_a_serialized_type_renames_its_properties() {
    let code = "using System.Collections.Generic; using System.Text.Json.Serialization;
        record Parcel(int Size); class Truck { public Parcel Parcel { get; set; } public Parcel[] All { get; set; } }
        [JsonSerializable(typeof(Truck))] [JsonSerializable(typeof(List<Parcel>))] partial class Wire : JsonSerializerContext;
        class User { object[] M(Truck t) => [Wire.Default.Parcel, Wire.Default.ListParcel, Wire.Default.ParcelArray, t.Parcel]; }";
    let editor = Editor::new(code);
    let answer = editor.call("rename_symbol", json!({ "symbol": "T:Parcel", "newName": "Crate" }));
    assert!(
        answer.contains("follows: ListParcel to ListCrate, Parcel to Crate, ParcelArray to CrateArray"),
        "{answer}"
    );
    let expected =
        code.replace("Parcel", "Crate").replace("Crate Crate", "Crate Parcel").replace("t.Crate]", "t.Parcel]");
    assert_eq!(editor.text("a.cs"), expected);

    let refusal = |symbol, name| editor.call("rename_symbol", json!({ "symbol": symbol, "newName": name }));
    assert!(refusal("T:Crate", "Default").contains("a member Default would be generated"));
    assert!(refusal("Wire.Crate", "Other").contains("generated code, which comes from Crate, at a.cs L2"));
    renames(&code.replace("Wire", "$Wire"));
}

#[test]
fn renaming_an_mvvm_member_renames_what_is_generated_from_it() {
    let code =
        "partial class Model { [ObservableProperty] int _size; partial void OnSizeChanged(int value) { Size = value; }
        [RelayCommand(IncludeCancelCommand = true)] System.Threading.Tasks.Task SaveAsync() => null; }
        class View { object[] M(Model m) => [m.Size, m.SaveCommand, m.SaveCancelCommand, nameof(m.Size)]; }";
    let editor = Editor::new(code);
    let rename = |symbol, name| editor.call("rename_symbol", json!({ "symbol": symbol, "newName": name }));
    assert!(rename("Model.Size", "Length").contains("which comes from Model._size, at a.cs L1"));
    assert!(rename("Model.OnSizeChanged", "Changed").contains("is called by a generated property"));
    assert!(rename("Model._size", "Length").contains("would be generated under that name too"));
    assert!(rename("Model._size", "_length").starts_with("staged"));
    assert!(rename("Model.SaveAsync", "StoreAsync").starts_with("staged"));
    assert_eq!(
        editor.text("a.cs"),
        code.replace("_size", "_length").replace("Size", "Length").replace("Save", "Store")
    );

    let field = "partial class Model { [ObservableProperty] int $_size;";
    refuses(
        &format!("{field} }}\n//- V.xaml\n<Label Text='{{Binding Size}}'/>\n{}", project("", "")),
        "_x",
        "V.xaml L1:23?",
    );
    refuses(
        &format!("{field} }} class U {{ object M(dynamic d) => d.Size; }}"),
        "_x",
        "may be generated from this name",
    );
    refuses(
        &format!("{field} [ObservableProperty, NotifyPropertyChangedFor(\"Size\")] int _b; }}"),
        "_x",
        "in a string",
    );
}

#[test]
fn a_partial_method_keeps_the_names_that_its_generator_needs() {
    let log = |parameters: &str| {
        format!("partial class L {{ [LoggerMessage(Message = \"Got {{@Order:N}}\")] partial void Got({parameters}); }}")
    };
    refuses(&log("int $order, int other"), "Fresh", "is named in the message");
    renames(&log("int order, int $other"));
    renames("partial class R { [GeneratedRegex(\"a\")] private partial Regex $Letter(); object M() => $Letter(); }");
    refuses(
        "partial class N { [LibraryImport(\"c\")] private static partial int $getpid(); }",
        "Fresh",
        "a native function",
    );
    refuses(
        "partial class N { [LibraryImport(\"c\")] static partial void f([MarshalUsing(CountElementName = \"n\")] int[] a, int $n); }",
        "Fresh",
        "MarshalUsing",
    );
}

#[test]
fn a_partial_type_that_no_generator_adds_to_has_its_errors_proved() {
    let check = |attribute| {
        let code = format!("[{attribute}] partial class A {{ object M() => this.Nope; }}");
        errors(&Fixture::new(&format!("{code}\nclass OptionsValidator : Attribute {{ }}\n{}", project("", ""))))
    };
    assert_eq!(check("Serializable"), ["CS1061"]);
    assert_eq!(check("OptionsValidator"), [""; 0]);
}

pub const RESX: &str = r#"<root>
  <data name="Welcome"><value>Hello &amp; {0}</value></data>
  <data name="a b.c-d"><value>x</value></data><data name="1st"><value>x</value></data><data name="class"><value>x</value></data>
  <data name="$this.Text"><value>x</value></data><data name="x=y"><value>x</value></data>
  <data name="q.r"><value>x</value></data><data name="q r"><value>x</value></data>
  <data name="Logo" type="System.Resources.ResXFileRef, System.Windows.Forms"><value>a.png;System.Byte[], mscorlib</value></data>
</root>
"#;

#[test]
fn an_extension_call_is_in_doubt_only_on_a_type_that_asks_for_a_generator() {
    let fixture = Fixture::new(&format!(
        "{}//- a.cs
        [Serializable] partial class Plain {{ }}
        [Fluent] partial class Marked {{ }}
        static class Extensions {{
            public static void Touch(this object it) {{ }}
            static void A(Plain plain) => plain.Touch();
            static void B(Marked marked) => marked.Touch();
        }}",
        project("", "<PackageReference Include='Fluent.Generator' Version='1.0.0' />")
    ));
    let uses = fixture.call("find_references", json!({ "symbol": "Extensions.Touch" }));
    let is_possible = |call: &str| uses.lines().find(|line| line.contains(call)).unwrap().contains('?');
    assert_eq!((is_possible("plain.Touch"), is_possible("marked.Touch")), (false, true), "{uses}");
}

#[test]
fn a_resource_class_follows_its_file() {
    let item = "<EmbeddedResource Update='Phrases.resx' StronglyTypedLanguage='CSharp' StronglyTypedNamespace='App' \
        StronglyTypedClassName='Phrases' StronglyTypedFileName='obj/Debug/net10.0/P.Designer.cs'/>";
    let mut fixture = Fixture::new(&format!(
        "namespace App; class Page {{ string Text => Phrases.Welcome; byte[] Logo => Phrases.Logo; }}
        //- obj/Debug/net10.0/P.Designer.cs\nnamespace App {{ class Phrases {{ internal static string Removed; }} }}
        //- Phrases.resx\n{RESX}{}",
        project("", item)
    ));
    assert_eq!(errors(&fixture), [""; 0]);
    assert_eq!(members(&fixture, "App.Phrases"), "Culture Logo ResourceManager Welcome _1st _class a_b_c_d");
    assert_eq!(uses(&fixture, "Phrases.Welcome"), ["1 read"]);
    let shown = symbol(&fixture, "a.cs:1:Welcome");
    assert!(shown.contains("generated from : Phrases.resx L2: <data name=\"Welcome\">"), "{shown}");

    fixture.set("Phrases.resx", Some(&RESX.replace("Welcome", "Hello")));
    assert_eq!(errors(&fixture), ["CS0117"]);
    fixture.set("Phrases.resx", Some("<root>"));
    assert_eq!(errors(&fixture), [""; 0]);
    assert!(
        fixture.doctor().to_string().contains("what a build generates from it is unknown, since it is not valid XML")
    );
}

#[test]
fn a_resource_class_is_named_as_its_tool_names_it() {
    let class = |metadata: &str, code: &str| {
        let item = format!("<EmbeddedResource Update='**/*.resx' {metadata}/>");
        let files = format!("//- Texts/Words.resx\n{RESX}//- Texts/Words.de.resx\n{RESX}");
        errors(&Fixture::new(&format!("class A {{ string M() => {code}; }}\n{files}{}", project("", &item))))
    };
    assert_eq!(class("StronglyTypedLanguage='CSharp'", "P_Texts_Words.Welcome"), [""; 0]);
    assert_eq!(class("GenerateSource='true' EmitFormatMethods='true'", "P.Texts.Words.FormatWelcome(1)"), [""; 0]);
    assert_eq!(class("GenerateSource='true' ClassName='N.SR'", "N.SR.@class + N.SR.Nope"), ["CS0117"]);
    assert_eq!(class("", "P_Texts_Words.Welcome"), ["CS0103"]);
}

pub const PROTO: &str = r#"syntax = "proto3";
package shop.v1; option csharp_namespace = "Shop.Api"; import "google/protobuf/wrappers.proto";
/* message Hidden { } */ enum Color { COLOR_UNSPECIFIED = 0; COLOR_DARK_RED = 1; COLOR_2D = -2 [deprecated = true]; }
message Order {
  option (a.b) = { c: "}" }; reserved 9, 10;
  int64 order_id = 1; // The key.
  repeated Line lines = 2; map<string, Color> colors = 3; optional string order = 4; google.protobuf.Int32Value limit = 5;
  oneof payment { string card = 6; Line gift = 7; }
  message Line { .shop.v1.Color line2b = 1; }
}
service Orders { rpc Get (Order) returns (Order.Line); rpc Watch (stream Order) returns (stream Order) { option deprecated = true; } }
"#;

fn with_proto(code: &str, metadata: &str) -> String {
    let items = format!("<Protobuf Include='shop.proto' {metadata}/><PackageReference Include='Grpc.AspNetCore'/>");
    format!("using Shop.Api; {code}\n//- shop.proto\n{PROTO}{}", project("", &items))
}

#[test]
fn a_proto_file_declares_its_messages_and_services() {
    let code = "class Server : Orders.OrdersBase {
        public override Task<Order.Types.Line> Get(Order request, Grpc.Core.ServerCallContext context) => Take(request.OrderId);
        Task<Order.Types.Line> Take(long id) => null; Task<Order.Types.Line> Take(string id) => null; }";
    let fixture = Fixture::new(&with_proto(code, ""));
    assert_eq!(
        members(&fixture, "Shop.Api.Order"),
        "CalculateSize Card CardFieldNumber ClearCard ClearOrder_ ClearPayment Clone Colors ColorsFieldNumber Descriptor \
         Equals GetHashCode Gift GiftFieldNumber HasCard HasOrder_ Limit LimitFieldNumber Lines LinesFieldNumber MergeFrom \
         OnConstruction OrderId OrderIdFieldNumber Order_ Order_FieldNumber Parser PaymentCase PaymentOneofCase ToString \
         Types WriteTo"
    );
    assert_eq!(members(&fixture, "Shop.Api.Color"), "DarkRed Unspecified _2D");
    assert_eq!(members(&fixture, "Orders.OrdersClient"), "Get GetAsync NewInstance Watch");
    assert!(symbol(&fixture, "Order.Limit").contains("int? Limit"));
    assert!(symbol(&fixture, "Line.Line2B").contains("Shop.Api.Color Line2B"));
    assert!(symbol(&fixture, "a.cs:2:OrderId").contains("generated from : shop.proto L6: int64 order_id = 1;"));
    assert_eq!(uses(&fixture, "Server.Take(long)"), ["2 call"]);
    assert!(!symbol(&Fixture::new(&with_proto("", "GrpcServices='Server'")), "Orders").contains("OrdersClient"));

    refuses(&with_proto(&code.replace("Get(", "$Get("), ""), "Fresh", "which comes from shop.proto L11");
    refuses(&with_proto("namespace Shop.Api; partial class $Order { }", ""), "Fresh", "generated from shop.proto");
    renames(&with_proto(&code.replace("request", "$request"), ""));
}

#[test]
fn a_broken_proto_file_names_its_line() {
    for (text, reason) in
        [("message A {\n int32 = 1; }".to_owned(), "line 2 is not valid"), ("message A {".repeat(99), "nest more")]
    {
        let mut fixture = Fixture::new(&with_proto("", ""));
        fixture.set("shop.proto", Some(&text));
        assert!(fixture.doctor().to_string().contains(reason), "{reason}");
    }
}

#[test]
fn the_program_of_a_web_project_is_public() {
    let web = project("", "").replace("P.csproj", "Web/Web.csproj").replace(".Sdk", ".Sdk.Web");
    let tests =
        project("", "<ProjectReference Include='../Web/Web.csproj'/>").replace("P.csproj", "Tests/Tests.csproj");
    let fixture =
        Fixture::new(&format!("//- Web/a.cs\nreturn;\n//- Tests/a.cs\nclass T {{ Program p; }}\n{web}{tests}"));
    assert_eq!(errors(&fixture), [""; 0]);
}

#[test]
fn a_windows_forms_application_has_its_configuration() {
    let code = "namespace App; class Program { static void Main() => ApplicationConfiguration.Initialize(); }\n";
    let with = |properties| Fixture::new(&format!("{code}{}", project(properties, "")));
    assert_eq!(uses(&with("<UseWindowsForms>true</UseWindowsForms>"), "a.cs:1:Initialize"), ["1 call"]);
    assert_eq!(errors(&with("")), ["CS0103"]);
}
