// Scores the built-in syntax check against the compiler's parser, on the .fs files of a folder and on seeded edits of them.
//   dotnet fsi --lib:SDK/FSharp breaks.fsx SERVER FOLDER EDITS_OF_EACH_KIND
// It exits with 1 if the server reports an error in a text that the parser accepts.
#r "FSharp.Compiler.Service.dll"

open System
open System.Diagnostics
open System.IO
open System.Text.Json
open FSharp.Compiler.CodeAnalysis
open FSharp.Compiler.Diagnostics
open FSharp.Compiler.Text
open FSharp.Compiler.Tokenization

let server, folder, count =
    match fsi.CommandLineArgs with
    | [| _; server; folder; count |] -> server, folder, int count
    | _ -> failwith "pass the server, a folder, and the number of edits of each kind"

let checker = FSharpChecker.Create()

let parserAccepts (text: string) =
    let options = { FSharpParsingOptions.Default with SourceFiles = [| "Snippet.fs" |]; IsExe = true }
    let parsed = checker.ParseFile("Snippet.fs", SourceText.ofString text, options, cache = false) |> Async.RunSynchronously
    parsed.Diagnostics |> Array.forall (fun it -> it.Severity <> FSharpDiagnosticSeverity.Error)

let workspace = Directory.CreateTempSubdirectory()
File.WriteAllText(Path.Join(workspace.FullName, "Empty.csproj"), "<Project Sdk=\"Microsoft.NET.Sdk\" />")

let child =
    let start = ProcessStartInfo(server, [ "--no-sdk"; "--workspace"; workspace.FullName ])
    start.RedirectStandardInput <- true
    start.RedirectStandardOutput <- true
    Process.Start start

let ask (method: string) (parameters: obj) =
    child.StandardInput.WriteLine(JsonSerializer.Serialize {| jsonrpc = "2.0"; id = 1; method = method; ``params`` = parameters |})
    JsonDocument.Parse(child.StandardOutput.ReadLine()).RootElement.GetProperty "result"

ask "initialize" {| protocolVersion = "2025-06-18"; capabilities = {| |}; clientInfo = {| name = "breaks"; version = "1" |} |}
|> ignore

child.StandardInput.WriteLine """{"jsonrpc":"2.0","method":"notifications/initialized"}"""

/// But for a value in a namespace, which the compiler finds only after parsing.
let reportedError (text: string) =
    let answer = ask "tools/call" {| name = "check"; arguments = {| snippet = text; language = "fsharp" |} |}
    [ for block in answer.GetProperty("content").EnumerateArray() -> block.GetProperty("text").GetString() ]
    |> List.tryFind (fun line -> line.Contains " error FS" && not (line.Contains "FS0201"))

type Token = { Line: int; Column: int; Text: string; Color: FSharpTokenColorKind }

let tokensOf (lines: string[]) =
    let tokenizer = FSharpSourceTokenizer([], Some "Snippet.fs", None, None)
    let mutable state = FSharpTokenizerLexState.Initial
    let found = ResizeArray()

    for number, line in Array.indexed lines do
        let scanner = tokenizer.CreateLineTokenizer line
        let mutable goesOn = true

        while goesOn do
            let token, next = scanner.ScanToken state
            state <- next

            match token with
            | None -> goesOn <- false
            | Some it when it.RightColumn < line.Length && it.LeftColumn <= it.RightColumn ->
                let text = line[it.LeftColumn .. it.RightColumn]
                found.Add { Line = number; Column = it.LeftColumn; Text = text; Color = it.ColorClass }
            | Some _ -> ()

    let isCode it = it.Color <> FSharpTokenColorKind.Comment && it.Color <> FSharpTokenColorKind.InactiveCode
    found |> Seq.filter (fun it -> isCode it && it.Text.Trim() <> "") |> Seq.toArray

let files =
    [| for path in Directory.GetFiles(folder, "*.fs", SearchOption.AllDirectories) |> Array.sort do
           let lines = File.ReadAllLines path
           if lines |> Array.exists (String.IsNullOrWhiteSpace >> not) then path, lines |]

let onLine change token (lines: string[]) = lines |> Array.updateAt token.Line (change lines[token.Line])
let remove token = onLine (fun line -> line.Remove(token.Column, token.Text.Length)) token
let isOutsideStrings token = token.Color <> FSharpTokenColorKind.String
let isOneOf (marks: string) token = isOutsideStrings token && String.exists marks.Contains token.Text

let kinds: (string * (Token -> bool) * (Token -> string[] -> string[])) list =
    [ "remove a bracket", isOneOf "()[]{}", remove
      "remove a quote", (fun it -> it.Text = "\""), remove
      "remove a keyword", (fun it -> it.Color = FSharpTokenColorKind.Keyword && Char.IsLetter it.Text[0]), remove
      "remove = or ->", (fun it -> isOutsideStrings it && (it.Text = "=" || it.Text = "->")), remove
      "remove a name", (fun it -> it.Color = FSharpTokenColorKind.Identifier), remove
      "remove a line", isOutsideStrings, (fun it -> Array.removeAt it.Line)
      "cut a line short", isOutsideStrings, (fun it -> onLine (fun line -> line.Substring(0, it.Column)) it)
      "indent with a tab", isOutsideStrings, onLine (fun line -> "\t" + line.TrimStart())
      "indent a line less", isOutsideStrings, onLine (fun line -> if line.StartsWith "  " then line.Substring 2 else line) ]

let mutable falseErrors = 0

/// Whether the parser rejects the text, and whether the server does.
let judge (label: string) (lines: string[]) =
    let text = String.Join("\n", lines) + "\n"
    let isAccepted, reported = parserAccepts text, reportedError text

    if isAccepted && reported.IsSome then
        falseErrors <- falseErrors + 1
        printfn $"false error: {label}: {reported.Value}"

    not isAccepted, reported.IsSome

let report (name: string) (verdicts: (bool * bool)[]) =
    let rejected = verdicts |> Array.filter fst
    let caught = rejected |> Array.filter snd
    printfn $"{name}: caught {caught.Length} of {rejected.Length} rejected; {verdicts.Length - rejected.Length} accepted"

let whole = files |> Array.map (fun (path, lines) -> judge path lines)
report "unedited" whole

// Long files would only make it slow.
let tokens =
    [| for (path, lines), (isRejected, _) in Array.zip files whole do
           if count > 0 && not isRejected && lines.Length <= 600 then
               for token in tokensOf lines -> path, lines, token |]

let random = Random 1

[| for name, suits, edit in List.filter (fun _ -> count > 0) kinds do
       let places = tokens |> Array.filter (fun (_, _, token) -> suits token)
       let chosen = random.GetItems(places, count)
       let verdicts = [| for path, lines, token in chosen -> judge $"{name} at {path} L{token.Line + 1}" (edit token lines) |]
       report name verdicts
       yield! verdicts |]
|> report "all edits"

child.StandardInput.Close()
child.WaitForExit()
workspace.Delete true
printfn $"false errors: {falseErrors}"
exit (min falseErrors 1)
