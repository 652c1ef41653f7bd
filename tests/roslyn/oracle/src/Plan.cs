using System.Text.Json;
using Microsoft.CodeAnalysis.Text;

/// <summary>What `score/run plan` wrote, so that both sides of a benchmark do the same work.</summary>
/// <param name="Name">The type's simple name.</param>
/// <param name="File">The file that declares it, and that all edits change.</param>
/// <param name="Frameworks">By project, those that sharpscope loads.</param>
sealed record Plan(string Name, string NewName, string File, int Repeats, List<Insertion> Edits, Dictionary<string, List<string>> Frameworks)
{
    public static Plan Read(string path)
    {
        try
        {
            var options = new JsonSerializerOptions(JsonSerializerDefaults.Web) { RespectRequiredConstructorParameters = true };
            return JsonSerializer.Deserialize<Plan>(System.IO.File.ReadAllText(path), options) ?? throw new JsonException("it is null");
        }
        catch (Exception e) when (e is IOException or JsonException)
        {
            throw new InputException($"cannot read the plan {path}: {e.Message}");
        }
    }

    /// <summary>Leaves out each compilation that sharpscope does not load, and counts the differences both ways.</summary>
    public (Solution Solution, int Surplus, int Lacking) Align(Approximation input)
    {
        var solution = input.Solution;
        // A directory is one compilation, whatever project files it holds.
        if (solution.Projects.Any(project => project.FilePath == null)) return (solution, 0, 0);

        var lacking = Frameworks.SelectMany(project => project.Value.Select(framework => (Path: project.Key, Framework: framework))).ToList();
        var surplus = 0;
        foreach (var project in input.Solution.Projects)
        {
            var (path, framework) = (Path.GetRelativePath(input.Root, project.FilePath!), global::Frameworks.Of(project));
            // Roslyn names the framework of a project that has several, and not always that of another.
            var isOnlyOne = input.Solution.Projects.Count(other => other.FilePath == project.FilePath) == 1;
            var index = lacking.FindIndex(it => it.Path == path && (it.Framework == framework || isOnlyOne && Frameworks[path].Count == 1));
            if (index >= 0)
            {
                lacking.RemoveAt(index);
                continue;
            }
            Console.Error.WriteLine($"oracle: left out, since sharpscope does not load it: {path} ({framework})");
            solution = solution.RemoveProject(project.Id);
            surplus++;
        }
        foreach (var (path, framework) in lacking) Console.Error.WriteLine($"oracle: only sharpscope loads {path} ({framework})");
        return (solution, surplus, lacking.Count);
    }
}

/// <param name="Figure">The one that it counts towards.</param>
/// <param name="Line">From 0.</param>
/// <param name="Column">From 0, in UTF-16 units.</param>
sealed record Insertion(string Figure, int Line, int Column, string Text)
{
    public SourceText ApplyTo(SourceText text) => text.Replace(text.Lines[Line].Start + Column, 0, Text);
}
