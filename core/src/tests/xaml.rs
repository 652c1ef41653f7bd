//! XAML and Web Forms.

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;
use super::rename::renames;

const PROJECT: &str = "//- App.csproj
<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>
";
const NAMESPACES: &str = "xmlns=\"http://schemas.microsoft.com/winfx/2006/xaml/presentation\" \
    xmlns:x=\"http://schemas.microsoft.com/winfx/2006/xaml\" xmlns:d=\"urn:design\" xmlns:m=\"clr-namespace:Zoo\"";
const CODE: &str = "//- Zoo.cs
namespace Zoo;
public partial class Gate { public Pen Shown { get; } void Open(object sender, EventArgs e) { } }
public class Pen { public string Name { get; set; } public List<Ape> Apes { get; } public static Pen Largest; }
public class Ape { public string Name { get; set; } public Mood Mood { get; set; } public event EventHandler Fed; }
public enum Mood { Calm, Wild }
public class LoudExtension { public int Times { get; set; } }
";

fn window(content: &str) -> String {
    format!("{PROJECT}{CODE}//- Gate.xaml\n<Window x:Class=\"Zoo.Gate\" {NAMESPACES}>\n{content}\n</Window>\n")
}

/// The lines of the uses in markup, from 1 for the content's first. A possible one has a `?`.
fn lines(editor: &Editor, symbol: &str) -> String {
    let answer = editor.call("find_references", json!({ "symbol": symbol }));
    let in_markup = answer.lines().skip_while(|line| !line.ends_with(".xaml") && !line.ends_with(".aspx")).skip(1);
    let places = in_markup.map_while(|line| line.strip_prefix("  L")?.split(' ').next()?.split_once(':'));
    let line = |(line, column): (&str, &str)| {
        format!("{}{}", line.parse::<u32>().unwrap() - 1, column.trim_matches(char::is_numeric))
    };
    places.map(line).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_binding_is_proved_only_where_its_data_type_is_declared() {
    let editor = Editor::new(&window(
        r#"<Label Text="{Binding Name}" />
<Grid x:DataType="m:Pen"><Label Text="{Binding Path=Name}" Tag="{Binding Apes[0].Name, Mode=OneWay}" />
<DataTemplate><Label Text="{Binding Name}" /></DataTemplate>
<DataTemplate DataType="{x:Type m:Ape}"><Label Text="{Binding Name}" /></DataTemplate>
<Grid DataContext="{Binding Apes[0]}"><Label Text="{Binding Name}" /></Grid>
<Grid.Columns><Column Binding="{Binding Name}" /></Grid.Columns></Grid>
<Label Text="{x:Bind Shown.Name}" Tag="Name" />
<Label Text="{Binding Name, Source={x:Static m:Pen.Largest}}" />
<Grid d:DataContext="{d:DesignInstance m:Ape}"><Label><Label.Text><Binding Path="Name" /></Label.Text></Label></Grid>
<m:Ape x:Name="chimp" Name="Name" /><Label Text="{Binding Name, ElementName=chimp}" />"#,
    ));
    assert_eq!(lines(&editor, "Pen.Name"), "1? 2 3? 6? 7 8");
    assert_eq!(lines(&editor, "Ape.Name"), "1? 2 3? 4 5 6? 9 10 10");
}

#[test]
fn a_word_is_a_handler_only_for_an_event() {
    let editor = Editor::new(&window(
        "<Button Click=\"Open\" />\n<Button Content=\"Open\" />\n<m:Ape Fed=\"Open\" />\n<m:Ape Name=\"Open\" />",
    ));
    assert_eq!(lines(&editor, "Gate.Open"), "1 2? 3");
}

#[test]
fn a_named_element_is_a_field_of_its_type() {
    let code = "//- More.cs\nnamespace Zoo;\npartial class Gate { string Title() { InitializeComponent(); return chimp.Name; } }\n";
    let stale = "//- obj/Debug/net10.0/Gate.g.cs\nnamespace Zoo { partial class Gate { Pen chimp; void InitializeComponent() { } } }\n";
    let editor = Editor::new(&format!("{}{code}{stale}", window("<m:Ape x:Name=\"chimp\" />")));
    assert!(editor.call("find_references", json!({ "symbol": "Ape.Name" })).contains("1 proved, 0 possible"));
    assert!(!editor.fixture.types().contains("Gate.xaml"));
}

#[test]
fn a_rename_edits_xaml() {
    let marked = |old: &str, content: &str| window(content).replacen(old, &old.replace(' ', " $"), 1);
    renames(
        &marked("class Ape", "<m:$Ape><m:$Ape.Name>a</m:$Ape.Name></m:$Ape><Style TargetType=\"m:$Ape\" />")
            .replace("<Ape>", "<$Ape>"),
    );
    renames(&window("<m:Ape Mood=\"$Calm\" Tag=\"{x:Static m:Mood.$Calm}\" />").replace("{ Calm", "{ $Calm"));
    renames(
        &window("<Style TargetType=\"{x:Type m:Ape}\"><Setter Property=\"$Mood\" /></Style>")
            .replace("Mood Mood", "Mood $Mood"),
    );
    renames(&window("<Label Text=\"{m:Loud $Times=2}\" />").replace("int Times", "int $Times"));
    renames(
        &window("<Label x:Name=\"$sign\" /><Label Text=\"{Binding ElementName=$sign}\" />")
            .replace("e) { }", "e) { _ = $sign; }"),
    );
    renames(&window("").replace("class Gate", "class $Gate").replace("Zoo.Gate", "Zoo.$Gate"));
    renames(
        &window("<m:Ape />")
            .replace("namespace Zoo", "namespace $Zoo")
            .replace("\"Zoo.", "\"$Zoo.")
            .replace(":Zoo\"", ":$Zoo\""),
    );

    let editor = Editor::new(&window("<Label Text=\"{m:Loud}\" />"));
    editor.call("rename_symbol", json!({ "symbol": "LoudExtension", "newName": "ShoutExtension" }));
    assert!(editor.text("Gate.xaml").contains("{m:Shout}"));
}

#[test]
fn a_dependency_property_takes_its_field_and_its_registered_name_along() {
    let code = "//- Sign.cs\nnamespace Zoo;\npublic class Sign {
public static readonly DependencyProperty TextProperty = DependencyProperty.Register(\"Text\", typeof(string));
public string Text { get => (string)Get(TextProperty); }
object Get(object key) => key; }\n";
    let editor = Editor::new(&format!("{}{code}", window("<m:Sign Text=\"a\" />")));
    let answer = editor.call("rename_symbol", json!({ "symbol": "Sign.Text", "newName": "Words" }));
    expect![[r#"
        staged : rename Text to Words (4 places)
          modified Gate.xaml
          modified Sign.cs
        note : what markup finds by its name follows: TextProperty to WordsProperty
        note : behaviour is kept: the name that is registered at Sign.cs L3 follows
        namespace Zoo;
        public class Sign {
        public static readonly DependencyProperty WordsProperty = DependencyProperty.Register("Words", typeof(string));
        public string Words { get => (string)Get(WordsProperty); }
        object Get(object key) => key; }
    "#]]
    .assert_eq(&format!("{answer}\n{}", editor.text("Sign.cs")));
    assert!(editor.text("Gate.xaml").contains("<m:Sign Words="));
}

#[test]
fn a_package_may_define_a_namespace_and_so_may_the_solution() {
    let content = "<a:Ape xmlns:a=\"urn:zoo\" />\n<b:Ape xmlns:b=\"urn:other\" />\n<Ape />";
    let editor =
        Editor::new(&format!("{}//- Info.cs\n[assembly: XmlnsDefinition(\"urn:zoo\", \"Zoo\")]\n", window(content)));
    assert_eq!(lines(&editor, "Ape"), "1 2?");
}

#[test]
fn broken_xaml_gives_possible_uses_and_the_reason() {
    let editor = Editor::new(&window("<Button Click=\"Open\" <"));
    assert_eq!(lines(&editor, "Gate.Open"), "1?");
    assert!(editor.call("project_health", json!({})).contains("it is not valid XML"));
}

const PAGE: &str = r#"//- Menu.aspx
<%@ Page Inherits="Canteen.Menu" %>
<asp:Button ID="Order" runat="server" OnClick="Place" Text="Place" />
<%-- <%= Total %> --%><p title="<%: Total %>">Total</p>
<% foreach (var dish in Dishes) { %><%= dish.Price %><% } %>
<%# Eval("Price") %>
//- Menu.aspx.cs
namespace Canteen;
public class Dish { public int Price; }
public partial class Menu { protected object Order; protected int Total; protected Dish[] Dishes;
protected void Page_Load(object s, EventArgs e) { } protected void Place(object s, EventArgs e) { } }
"#;

#[test]
fn a_web_form_uses_its_class() {
    let editor = Editor::new(&format!("{PROJECT}{PAGE}"));
    let found =
        ["Menu", "Menu.Page_Load", "Menu.Place", "Menu.Order", "Menu.Total", "Dish.Price"].map(|it| lines(&editor, it));
    assert_eq!(found, ["0", "0", "1", "1", "2", "3 4?"]);
}

#[test]
fn a_rename_edits_a_web_form_or_says_why_not() {
    renames(&format!(
        "{PROJECT}{}",
        PAGE.replace("Click=\"Place", "Click=\"$Place").replace("void Place", "void $Place")
    ));
    renames(&format!("{PROJECT}{}", PAGE.replace("Dishes", "$Dishes")));
    let editor = Editor::new(&format!("{PROJECT}{PAGE}"));
    let refusal = editor.call("rename_symbol", json!({ "symbol": "Menu.Page_Load", "newName": "Start" }));
    assert!(refusal.contains("Menu.aspx L1:") && refusal.contains("without naming it"), "{refusal}");
}
