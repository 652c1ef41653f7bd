using System.Text.Json.Nodes;
using Microsoft.CodeAnalysis.Text;

/// <summary>The `refactorings` command: as it is told on stdin, picks a seeded refactoring, or compiles an edited solution.</summary>
static class Refactorings
{
    public static async Task Run(Input input, Options options, Action<object> emit)
    {
        var builds = await Build.All(input, options);
        var projects = builds.Select(build => build.Project).ToList();
        var known = new Dictionary<string, Dictionary<string, int>>();
        var random = new Random(options.Seed);
        var candidates = new Candidates(input, builds, random);
        emit(new { builds = builds.Select(build => build.Name) });
        while (Console.ReadLine() is { } line)
        {
            var request = JsonNode.Parse(line)!;
            if ((string?)request["pick"] is { } kind)
            {
                emit(new { pick = candidates.Next(kind) });
                continue;
            }
            var files = request["files"]!.AsObject().ToDictionary(file => file.Key, file => (string?)file.Value);
            var done = new Dictionary<Compilation, Compiled>();
            if ((bool?)request["keep"] == true)
            {
                projects = [.. projects.Select(project => Apply(project, files, done))];
                builds = [.. projects.Zip(builds, (project, build) => build.With(project, input.IsAuthored))];
                candidates = new Candidates(input, builds, random);
                emit(new { });
                continue;
            }
            var only = request["only"]?.AsArray().Select(path => (string)path!).ToList();
            var errors = new List<object>();
            foreach (var build in builds.Where(build => (string?)request["build"] is not { } name || name == build.Name))
            {
                var found = Failures(Apply(build.Project, files, done), only);
                if (found.Count == 0) continue;
                if (!known.ContainsKey(build.Name)) known[build.Name] = Failures(build.Project, null).CountBy(Key).ToDictionary();
                var added = found.GroupBy(Key).Where(alike => alike.Count() > known[build.Name].GetValueOrDefault(alike.Key)).SelectMany(alike => alike);
                errors.AddRange(added.Select(error => new { build = build.Name, path = error.Location.SourceTree?.FilePath, text = $"{error}{Line(error)}" }));
                if (errors.Count > 0) break;
            }
            emit(new { errors });
        }
    }

    static string Key(Diagnostic error) => $"{error.Id} {error.GetMessage()}";

    static string Line(Diagnostic error) =>
        error.Location.SourceTree?.GetText().Lines.GetLineFromPosition(error.Location.SourceSpan.Start) is { } line ? $"\n{line.ToString().Trim()}" : "";

    /// <summary>With the warnings that the project makes errors of.</summary>
    static List<Diagnostic> Failures(Compiled project, List<string>? only)
    {
        var compilation = project.Compilation.WithOptions(project.OwnOptions ?? project.Compilation.Options);
        var all = only is null
            ? compilation.GetDiagnostics()
            : compilation.SyntaxTrees.Where(tree => only.Contains(tree.FilePath)).SelectMany(tree => compilation.GetSemanticModel(tree).GetDiagnostics());
        return [.. all.Where(diagnostic => diagnostic.Severity == DiagnosticSeverity.Error)];
    }

    /// <summary>A null text deletes its file. A new file joins the project in whose folder it lies.</summary>
    static Compiled Apply(Compiled project, Dictionary<string, string?> files, Dictionary<Compilation, Compiled> done)
    {
        if (done.TryGetValue(project.Compilation, out var known)) return known;
        var written = project.Written;
        foreach (var (path, text) in files)
        {
            var old = written.SyntaxTrees.FirstOrDefault(tree => tree.FilePath == path);
            if (old != null) written = written.RemoveSyntaxTrees(old);
            if (text != null && (old != null || path.StartsWith(Path.GetDirectoryName(project.Path) + Path.DirectorySeparatorChar)))
                written = written.AddSyntaxTrees(CSharpSyntaxTree.ParseText(SourceText.From(text, System.Text.Encoding.UTF8), project.ParseOptions, path));
        }
        var references = project.References.Select(reference => Apply(reference, files, done)).ToList();
        foreach (var old in project.Written.References.OfType<CompilationReference>())
            if (done.GetValueOrDefault(old.Compilation)?.Compilation is { } now && now != old.Compilation)
                written = written.ReplaceReference(old, now.ToMetadataReference(old.Properties.Aliases, old.Properties.EmbedInteropTypes));
        return done[project.Compilation] = written == project.Written ? project : project.With(written) with { References = references };
    }
}
