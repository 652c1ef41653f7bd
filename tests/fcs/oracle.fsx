// What the F# compiler service finds in some projects, as JSON Lines. See README.md.
#load "projects.fsx"

open System
open System.Collections.Generic
open System.IO
open System.Text.Json
open System.Text.RegularExpressions
open FSharp.Compiler.CodeAnalysis
open FSharp.Compiler.Diagnostics
open FSharp.Compiler.Symbols
open FSharp.Compiler.Text

let workspace =
    match fsi.CommandLineArgs with
    | [| _; path |] when File.Exists path -> Path.GetFullPath path
    | _ ->
        eprintfn "usage: run <x.fsproj|x.sln|x.slnx>"
        exit 2

let baseFolder = Path.GetDirectoryName workspace

let projects =
    if workspace.EndsWith ".fsproj" then
        [ workspace ]
    else
        [ for found in Regex.Matches(File.ReadAllText workspace, """[^"]+\.fsproj(?=")""") ->
              Path.GetFullPath(found.Value.Replace('\\', '/'), baseFolder) ]

let print (row: obj) = Console.WriteLine(JsonSerializer.Serialize row)
let relative (path: string) = Path.GetRelativePath(baseFolder, path).Replace('\\', '/')
let texts = Dictionary<string, string[]>()

/// The part of a range that is on its last line, and the column where that starts.
let textOf (range: range) =
    let start = if range.StartLine = range.EndLine then range.StartColumn else 0
    let line = texts[range.FileName] |> Array.tryItem (range.EndLine - 1) |> Option.defaultValue ""
    start, line[start .. range.EndColumn - 1]

/// The ways in which source may spell a symbol.
let spellings (symbol: FSharpSymbol) =
    let ofType (entity: FSharpEntity) = [ entity.DisplayNameCore; Regex.Replace(entity.DisplayNameCore, "(?<=.)Attribute$", "") ]

    match symbol with
    | :? FSharpEntity as entity -> ofType entity
    | :? FSharpMemberOrFunctionOrValue as value when value.IsConstructor ->
        "new" :: (value.DeclaringEntity |> Option.toList |> List.collect ofType)
    | :? FSharpMemberOrFunctionOrValue as value when value.LogicalName.StartsWith "op_" ->
        let operator = value.DisplayName.Trim('(', ')', ' ')
        [ operator; operator.TrimStart '~'; value.LogicalName ]
    | :? FSharpMemberOrFunctionOrValue as value when value.IsMember ->
        let operations = value.Attributes |> Seq.filter (fun it -> it.IsAttribute<CustomOperationAttribute>())
        symbol.DisplayNameCore :: value.LogicalName :: [ for it in operations do for _, name in it.ConstructorArguments -> string name ]
    | _ -> [ symbol.DisplayNameCore ]

/// A range may take in qualifiers and type arguments. This gives the line and column of the name itself, if it is there.
let nameIn (range: range) (symbol: FSharpSymbol) =
    let start, text = textOf range
    let blank (found: Match) = String(' ', found.Length)
    let outer = Regex.Replace(text, @"(?<=\w)<(?>[^<>]+|(?<depth><)|(?<-depth>>))*>", blank)

    spellings symbol
    |> List.filter ((<>) "")
    |> List.tryPick (fun name ->
        let word = if Regex.IsMatch(name, @"^\w") then $@"(?<![\w']){Regex.Escape name}(?![\w'])" else Regex.Escape name
        let found = Regex.Match((if text.Contains "``" then text else outer), $"``{Regex.Escape name}``|{word}", RegexOptions.RightToLeft)
        if found.Success then Some(name, range.EndLine, start + found.Index + 1) else None)

let kindOf (symbol: FSharpSymbol) =
    match symbol with
    | :? FSharpEntity as entity when entity.IsNamespace -> None
    | :? FSharpEntity as entity -> Some(if entity.IsFSharpModule then "module" else "type")
    | :? FSharpUnionCase -> Some "case"
    | :? FSharpActivePatternCase -> Some "active pattern"
    | :? FSharpField as field when field.IsAnonRecordField -> None
    | :? FSharpField as field when field.IsUnionCaseField -> Some "local"
    | :? FSharpField as field -> Some(if field.DeclaringEntity |> Option.exists _.IsFSharpExceptionDeclaration then "local" else "field")
    | :? FSharpMemberOrFunctionOrValue as value when value.IsActivePattern -> None
    | :? FSharpMemberOrFunctionOrValue as value when value.IsMember -> Some "member"
    | :? FSharpMemberOrFunctionOrValue as value -> Some(if value.IsModuleValueOrMember then "value" else "local")
    | _ -> None

let placeOf (range: range) (_, line, col) = $"{relative range.FileName}:{line}:{col}"

let declaredAt (symbol: FSharpSymbol) (range: range option) =
    range
    |> Option.filter (fun range -> texts.ContainsKey range.FileName && (kindOf symbol).IsSome)
    |> Option.bind (fun range -> nameIn range symbol |> Option.map (placeOf range))

/// `abstract M` and its `default` are one virtual member.
let slotOf (symbol: FSharpSymbol) : FSharpSymbol =
    match symbol with
    | :? FSharpMemberOrFunctionOrValue as value when value.IsMember && value.IsOverrideOrExplicitInterfaceImplementation ->
        let shape (it: FSharpMemberOrFunctionOrValue) = it.LogicalName, Seq.sumBy Seq.length it.CurriedParameterGroups
        let isSlot (it: FSharpMemberOrFunctionOrValue) = it.IsDispatchSlot && it.LogicalName = value.LogicalName
        let slots = [ for it in value.DeclaringEntity.Value.MembersFunctionsAndValues do if isSlot it then it ]
        match (if slots.Length > 1 then slots |> List.filter (fun it -> shape it = shape value) else slots) with
        | [ slot ] when not value.IsExplicitInterfaceImplementation -> slot
        | _ -> symbol
    | _ -> symbol

/// Where its name is declared, in the implementation if it has a signature file too.
let idOf (symbol: FSharpSymbol) =
    let symbol = slotOf symbol
    declaredAt symbol (symbol.ImplementationLocation |> Option.orElse symbol.DeclarationLocation)

/// A call of a constructor names its type too, and `IsCircle` is a use of `Circle`.
let targets (symbol: FSharpSymbol) : FSharpSymbol list =
    match symbol with
    | :? FSharpMemberOrFunctionOrValue as value when value.IsConstructor ->
        [ value; yield! value.DeclaringEntity |> Option.toList |> Seq.cast ]
    | :? FSharpMemberOrFunctionOrValue as value when value.IsMember && value.IsUnionCaseTester ->
        [ for case in value.ApparentEnclosingEntity.Value.UnionCases do if $"Is{case.Name}" = value.DisplayName then case ]
    | _ -> [ symbol ]

/// The compiler also calls `type T with` a definition of `T`.
let declares (found: FSharpSymbolUse) name =
    let symbol = found.Symbol
    let own = [ symbol.DeclarationLocation; symbol.SignatureLocation; symbol.ImplementationLocation ]
    found.IsFromDefinition && own |> List.exists (fun range -> declaredAt symbol range = Some(placeOf found.Range name))

/// The names between the bars of `(|Even|Odd|)`.
let casesIn (range: range) =
    let start, text = if texts.ContainsKey range.FileName then textOf range else 0, ""
    [ for case in Regex.Matches(text, @"(?<=\|\s*)\p{Lu}[\w']*") -> case.Value, range.EndLine, start + case.Index + 1 ]

let printUses (uses: FSharpSymbolUse[]) =
    let named = uses |> Array.map (fun found -> found, nameIn found.Range found.Symbol)
    let declared = HashSet [ for found, name in named do if Option.exists (declares found) name then placeOf found.Range name.Value ]

    for found, name in named do
        let path, symbol = relative found.FileName, found.Symbol

        let printDeclaration id kind (name, line, col) =
            print {| t = "decl"; id = id; kind = kind; name = name; path = path; line = line; col = col |}

        let printReference ids (name, line, col) =
            print {| t = "ref"; ids = ids; name = name; path = path; line = line; col = col |}

        match symbol, name, idOf symbol with
        // Its cases stand for the function.
        | :? FSharpMemberOrFunctionOrValue as value, _, _ when value.IsActivePattern ->
            let home = defaultArg symbol.ImplementationLocation value.DeclarationLocation
            let kind = if value.IsModuleValueOrMember then "active pattern" else "local"

            for case, own in Seq.zip (casesIn found.Range) (casesIn home) do
                if found.IsFromDefinition then printDeclaration (placeOf home own) kind case
                else printReference [ placeOf home own ] case
        | :? FSharpActivePatternCase, Some name, _ when declares found name -> ()
        | _, None, Some _ when not found.IsFromDefinition ->
            print {| t = "nameless"; name = symbol.DisplayName; path = path; line = found.Range.EndLine |}
        | _, None, _ -> ()
        | _, Some name, Some id when declares found name -> printDeclaration id (kindOf symbol).Value name
        // An override is not a use of what it overrides.
        | _, Some name, _ when declared.Contains(placeOf found.Range name) -> ()
        | _, Some name, _ -> printReference (targets symbol |> List.choose idOf |> List.distinct) name

let checker = FSharpChecker.Create(projectCacheSize = 50)
let all = projects |> List.collect (Projects.load checker) |> List.distinctBy _.ProjectFileName

for path in all |> Seq.collect _.SourceFiles do
    texts[path] <- File.ReadAllLines path

for options in all do
    let results = checker.ParseAndCheckProject options |> Async.RunSynchronously
    let errors = results.Diagnostics |> Array.filter (fun it -> it.Severity = FSharpDiagnosticSeverity.Error)

    for path in options.SourceFiles do
        let own = errors |> Array.filter (fun error -> error.FileName = path)
        own |> Array.truncate 1 |> Array.iter (fun it -> eprintfn $"{relative path}:{it.StartLine}: {it.Message.Split('\n')[0]}")
        print {| t = "file"; path = relative path; project = relative options.ProjectFileName; errors = own.Length |}

    results.GetAllUsesOfAllSymbols() |> Array.filter (fun found -> texts.ContainsKey found.FileName) |> printUses
