using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.MSBuild;
using Microsoft.CodeAnalysis.Text;
using Microsoft.Extensions.FileSystemGlobbing;

/// <summary>
/// Code loaded into a Roslyn workspace without a build, and so against the SDK's own class library: a directory, a
/// solution under `--approximate`, and whatever `time` measures.
/// </summary>
sealed record Approximation(Solution Solution, string Root, string Loader, int LoadFailures)
{
    static readonly string[] ImplicitUsings =
        ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http", "System.Threading", "System.Threading.Tasks"];

    public static async Task<Approximation> Load(Options o) => Directory.Exists(o.Target) ? FromDirectory(o) : await FromMSBuild(o);

    public async Task<List<Compiled>> Compile()
    {
        var compiled = new Dictionary<ProjectId, Compiled>();
        foreach (var id in Solution.GetProjectDependencyGraph().GetTopologicallySortedProjects())
        {
            var project = Solution.GetProject(id)!;
            var compilation = (await project.GetCompilationAsync())!;
            compiled[id] = new(Frameworks.BareName(project), project.FilePath ?? Root, Frameworks.Of(project), (CSharpParseOptions)project.ParseOptions!, compilation)
            {
                References = [.. project.ProjectReferences.Select(reference => compiled[reference.ProjectId])],
            };
        }
        return [.. compiled.Values.OrderBy(project => project.Path, StringComparer.Ordinal)];
    }

    static Approximation FromDirectory(Options o)
    {
        var matcher = new Matcher(StringComparison.Ordinal).AddInclude("**/*.cs");
        matcher.AddExcludePatterns(["**/bin/**", "**/obj/**"], o.Excludes);
        var id = ProjectId.CreateNewId();
        var documents = matcher.GetResultsInFullPath(o.Target).Order(StringComparer.Ordinal)
            .Select(path => DocumentInfo.Create(DocumentId.CreateNewId(id), Path.GetFileName(path), loader: new FileTextLoader(path, null), filePath: path))
            .ToList();
        if (documents.Count == 0) throw new InputException($"no .cs files under {o.Target}");

        var name = Path.GetFileName(o.Target);
        var solution = new AdhocWorkspace().CurrentSolution.AddProject(ProjectInfo.Create(
            id, VersionStamp.Default, name, name, LanguageNames.CSharp, documents: documents, metadataReferences: RefPacks.All,
            compilationOptions: new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true),
            parseOptions: new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: o.Defines)));
        if (o.ImplicitUsings)
            solution = solution.AddDocument(DocumentId.CreateNewId(id), "<implicit usings>",
                SourceText.From(string.Concat(ImplicitUsings.Select(u => $"global using global::{u};\n"))));
        return new(solution, o.Target, "ad hoc", 0);
    }

    static async Task<Approximation> FromMSBuild(Options o)
    {
        var workspace = MSBuildWorkspace.Create();
        try
        {
            if (o.Target.EndsWith(".csproj")) await workspace.OpenProjectAsync(o.Target);
            else await workspace.OpenSolutionAsync(o.Target);
        }
        catch (Exception e)
        {
            throw new InputException($"MSBuild could not open {o.Target} (does a global.json pin another SDK?): {e.Message}");
        }
        var failures = workspace.Diagnostics.Where(d => d.Kind == WorkspaceDiagnosticKind.Failure).ToList();
        foreach (var message in failures.Select(d => d.Message).Distinct().Take(10)) Console.Error.WriteLine($"oracle: {message}");

        var solution = workspace.CurrentSolution;
        foreach (var other in solution.Projects.Where(p => p.Language != LanguageNames.CSharp)) solution = solution.RemoveProject(other.Id);
        // An analyzer project that was never built leaves a reference on which SymbolFinder throws.
        foreach (var project in solution.Projects)
            solution = solution.WithProjectAnalyzerReferences(project.Id, project.AnalyzerReferences.Where(r => r is not UnresolvedAnalyzerReference));
        if (!solution.Projects.Any(p => p.HasDocuments)) throw new InputException("MSBuild found no C# files; try the directory instead");
        // sharpscope loads every target framework, so `time` keeps them all unless told otherwise.
        if (o.Command != "time" || o.Framework != null) solution = Frameworks.KeepOne(solution, o.Framework);
        foreach (var id in solution.ProjectIds) solution = WithDefines(StandInForRestore(solution.GetProject(id)!), o.Defines).Solution;
        return new(solution, Path.GetDirectoryName(o.Target)!, "MSBuildWorkspace", failures.Count);
    }

    static Project WithDefines(Project project, List<string> defines) =>
        defines.Count > 0 && project.ParseOptions is CSharpParseOptions parse
            ? project.WithParseOptions(parse.WithPreprocessorSymbols(parse.PreprocessorSymbolNames.Union(defines)))
            : project;

    /// <summary>
    /// Without a NuGet restore a project has no transitive project references, no packages and, unless it targets the
    /// SDK's own framework, no class library at all. Supplies the first, and the SDK's reference packs for the others.
    /// </summary>
    static Project StandInForRestore(Project project)
    {
        if (File.Exists(Path.Combine(Path.GetDirectoryName(project.FilePath)!, "obj", "project.assets.json"))) return project;
        var indirect = project.Solution.GetProjectDependencyGraph().GetProjectsThatThisProjectTransitivelyDependsOn(project.Id)
            .Except(project.ProjectReferences.Select(r => r.ProjectId));
        var present = project.MetadataReferences.Select(r => Path.GetFileName(r.Display)).ToHashSet();
        return project.AddProjectReferences([.. indirect.Select(id => new ProjectReference(id))])
            .AddMetadataReferences(RefPacks.All.Where(r => !present.Contains(Path.GetFileName(r.Display))));
    }
}
