/// What MSBuild says that an F# project compiles, as options for the compiler service. Nothing is restored.
module Projects

#r "FSharp.Compiler.Service.dll"

open System
open System.Collections.Generic
open System.Diagnostics
open System.IO
open System.Text.Json
open FSharp.Compiler.CodeAnalysis

let private sdkFolder = Path.GetDirectoryName typeof<FSharpChecker>.Assembly.Location
let private dotnetRoot = Path.GetFullPath(Path.Combine(sdkFolder, "../../.."))

let private libraries =
    [ for pack in [ "Microsoft.NETCore.App.Ref"; "Microsoft.AspNetCore.App.Ref" ] do
          let newest = Directory.GetDirectories(Path.Combine(dotnetRoot, "packs", pack)) |> Array.max
          yield! Directory.GetFiles(Path.Combine(newest, "ref"), "*.dll", SearchOption.AllDirectories)
      yield Path.Combine(sdkFolder, "FSharp.Core.dll") ]

let private msbuild (project: string) (arguments: string list) =
    let start = ProcessStartInfo(Path.Combine(dotnetRoot, "dotnet"), "msbuild" :: project :: arguments)
    start.RedirectStandardOutput <- true
    use child = Process.Start start
    let output = child.StandardOutput.ReadToEnd()
    child.WaitForExit()
    if child.ExitCode <> 0 then failwith $"MSBuild cannot evaluate {project}:\n{output}"
    JsonDocument.Parse(output).RootElement

let private property (name: string) (answer: JsonElement) =
    answer.GetProperty("Properties").GetProperty(name).GetString().Split(';', enum 3) |> List.ofArray

let private items (name: string) (answer: JsonElement) =
    [ for item in answer.GetProperty("Items").GetProperty(name).EnumerateArray() -> item.GetProperty("FullPath").GetString() ]

/// .NET, then .NET Standard, then .NET Framework.
let private newness (framework: string) =
    match Version.TryParse(framework.Split('-').[0].TrimStart([| 'a' .. 'z' |])) with
    | true, version -> (if framework.StartsWith "netstandard" then 1 else 2), version
    | _ -> 0, Version()

let private loaded = Dictionary<string, FSharpProjectOptions>()

let private assemblyOf (options: FSharpProjectOptions) = options.OtherOptions[0].Substring "--out:".Length

/// With each project that it refers to, directly or not.
let rec load (checker: FSharpChecker) (project: string) : FSharpProjectOptions list =
    if not (loaded.ContainsKey project) then
        let outer = msbuild project [ "-getProperty:TargetFramework,TargetFrameworks" ]
        let framework = property "TargetFramework" outer @ property "TargetFrameworks" outer |> List.maxBy newness

        let inner =
            msbuild
                project
                [ $"-property:TargetFramework={framework}"
                  "-target:AddImplicitDefineConstants"
                  "-getProperty:DefineConstants,AssemblyName"
                  "-getItem:CompileBefore,Compile,ProjectReference" ]

        let referenced =
            items "ProjectReference" inner
            |> List.filter (fun path -> path.EndsWith ".fsproj")
            |> List.collect (load checker)
            |> List.distinctBy _.ProjectFileName

        let arguments =
            [| $"""--out:{Path.GetDirectoryName project}/{property "AssemblyName" inner |> List.head}.dll"""
               "--noframework"
               "--targetprofile:netcore"
               "--maxerrors:100000"
               "--target:exe"
               for symbol in property "DefineConstants" inner do $"--define:{symbol}"
               for library in libraries @ List.map assemblyOf referenced do $"-r:{library}" |]

        loaded[project] <-
            { checker.GetProjectOptionsFromCommandLineArgs(project, arguments) with
                SourceFiles = items "CompileBefore" inner @ items "Compile" inner |> List.filter File.Exists |> Array.ofList
                ReferencedProjects =
                    [| for other in referenced -> FSharpReferencedProject.FSharpReference(assemblyOf other, other) |] }

    [ for reference in loaded[project].ReferencedProjects do
          match reference with
          | FSharpReferencedProject.FSharpReference(_, other) -> other
          | _ -> ()
      loaded[project] ]
