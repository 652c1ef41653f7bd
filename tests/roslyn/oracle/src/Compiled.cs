/// <summary>One project under one framework, as the compiler sees it.</summary>
sealed record Compiled(string Name, string Path, string? Framework, CSharpParseOptions ParseOptions, Compilation Written)
{
    /// <summary>`Written` with what the generators add to it.</summary>
    public Compilation Compilation { get; init; } = Written;
    /// <summary>Null where no generator adds anything, or where they cannot run again.</summary>
    public GeneratorDriver? Generators { get; init; }
    public IReadOnlyList<AdditionalText> AdditionalFiles { get; init; } = [];
    public IReadOnlyList<Diagnostic> GeneratorDiagnostics { get; init; } = [];
    public IReadOnlyList<Compiled> References { get; init; } = [];
    /// <summary>With what the project says of warnings, if `Written` goes without that.</summary>
    public CompilationOptions? OwnOptions { get; init; }
    public string[] MissingPackages { get; init; } = [];
    /// <summary>Whether this is the project's newest framework.</summary>
    public bool IsMain { get; init; } = true;

    public string Title => Framework is null ? Name : $"{Name} ({Framework})";

    public List<Diagnostic> Errors() => knownErrors.GetValue(Compilation, compilation =>
        // Top-level statements are no error in a directory that is loaded as a library.
        [.. Input.Errors(GeneratorDiagnostics.Concat(compilation.GetDiagnostics())).Where(error => error.Id != "CS8805")]);

    static readonly System.Runtime.CompilerServices.ConditionalWeakTable<Compilation, List<Diagnostic>> knownErrors = [];

    /// <summary>With other sources or references, from which the generators start again.</summary>
    public Compiled With(Compilation written)
    {
        if (Generators is null) return this with { Written = written, Compilation = written };
        var generators = Generators.RunGeneratorsAndUpdateCompilation(written, out var compilation, out var diagnostics);
        return this with { Written = written, Compilation = compilation, Generators = generators, GeneratorDiagnostics = diagnostics };
    }

    /// <summary>After `edit` has changed each file, here and in the projects referred to. `done` keeps those.</summary>
    public Compiled Edited(Func<SyntaxTree, SyntaxTree> edit, Dictionary<Compilation, Compiled> done)
    {
        if (done.TryGetValue(Compilation, out var known)) return known;
        var written = Written;
        foreach (var tree in Written.SyntaxTrees)
            if (edit(tree) is var edited && edited != tree) written = written.ReplaceSyntaxTree(tree, edited);
        var references = References.Select(reference => reference.Edited(edit, done)).ToList();
        foreach (var old in Written.References.OfType<CompilationReference>())
            if (done.GetValueOrDefault(old.Compilation)?.Compilation is { } now && now != old.Compilation)
                written = written.ReplaceReference(old, now.ToMetadataReference(old.Properties.Aliases, old.Properties.EmbedInteropTypes));
        return done[Compilation] = written == Written ? this : With(written) with { References = references };
    }
}
