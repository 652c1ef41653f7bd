using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.Loader;
using System.Text;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Text;

/// <summary>Does in this process what csc does with its arguments, short of writing the assembly.</summary>
sealed class Compiler(List<CompilerCall> calls, Options options)
{
    static readonly Dictionary<string, PortableExecutableReference> Assemblies = [];
    static readonly Dictionary<string, ImmutableArray<ISourceGenerator>> GeneratorsByPath = [];
    readonly Dictionary<CompilerCall, Compiled?> compiled = [];

    /// <summary>Null, with the reason on stderr, where the call or one that it rests on is left out.</summary>
    public Compiled? Compile(CompilerCall call)
    {
        if (compiled.TryGetValue(call, out var known)) return known;
        var title = $"{Path.GetFileNameWithoutExtension(call.Project)} ({call.Framework})";
        if (call.MissingPackages.Length > 0) Console.Error.WriteLine($"oracle: {title} goes without {string.Join(", ", call.MissingPackages)}: not in the package cache");
        try
        {
            var result = Create(call);
            if (result.Errors() is [var first, ..] errors)
            {
                var summary = $"{errors.Count} errors, such as {first}";
                if (!options.Partial) throw new LeftOutException($"{summary}; --partial judges the rest");
                Console.Error.WriteLine($"oracle: {title} is judged IN PART: {summary}");
            }
            return compiled[call] = result;
        }
        catch (LeftOutException reason)
        {
            Console.Error.WriteLine($"oracle: {title} is LEFT OUT: {reason.Message}");
            return compiled[call] = null;
        }
    }

    sealed class LeftOutException(string reason) : Exception(reason);

    Compiled Create(CompilerCall call)
    {
        var arguments = call.Arguments ?? throw new LeftOutException("MSBuild fails before it calls the compiler");
        // Documentation is always parsed, since a `cref` is a use whether or not the project writes an XML file.
        var parse = arguments.ParseOptions.WithPreprocessorSymbols(arguments.ParseOptions.PreprocessorSymbolNames.Union(options.Defines))
            .WithDocumentationMode(DocumentationMode.Diagnose);
        var trees = arguments.SourceFiles.Select(file => file.Path).Distinct().AsParallel().AsOrdered()
            .Select(path => CSharpSyntaxTree.ParseText(Rewrite.Read(path), parse, path)).ToList();

        var projects = new List<Compiled>();
        var references = new List<MetadataReference>();
        foreach (var reference in arguments.MetadataReferences)
        {
            var path = Path.GetFullPath(reference.Reference, arguments.BaseDirectory!);
            if (ProjectThatWrites(path) is { } project)
            {
                projects.Add(project);
                references.Add(project.Compilation.ToMetadataReference(reference.Properties.Aliases, reference.Properties.EmbedInteropTypes));
                continue;
            }
            if (!File.Exists(path)) throw new LeftOutException($"it refers to {path}, which does not exist");
            if (!Assemblies.ContainsKey(path)) Assemblies[path] = MetadataReference.CreateFromFile(path);
            references.Add(Assemblies[path].WithProperties(reference.Properties));
        }

        var compilationOptions = arguments.CompilationOptions
            .WithAssemblyIdentityComparer(DesktopAssemblyIdentityComparer.Default)
            .WithStrongNameProvider(new DesktopStrongNameProvider(arguments.KeyFileSearchPaths))
            .WithXmlReferenceResolver(new XmlFileResolver(arguments.BaseDirectory))
            // The project's NoWarn would hide documentation that a rename breaks. No warning changes what a name means.
            .WithSpecificDiagnosticOptions([]).WithGeneralDiagnosticOption(ReportDiagnostic.Default);
        var written = CSharpCompilation.Create(arguments.CompilationName, trees, references, compilationOptions);
        var additional = arguments.AdditionalFiles.Select(file => (AdditionalText)new AdditionalFile(file.Path)).ToList();
        var result = new Compiled(Path.GetFileNameWithoutExtension(call.Project), call.Project, call.Framework, parse, written)
        {
            Generators = Driver(arguments, additional, parse),
            AdditionalFiles = additional,
            References = projects,
            OwnOptions = compilationOptions.WithSpecificDiagnosticOptions(arguments.CompilationOptions.SpecificDiagnosticOptions)
                .WithGeneralDiagnosticOption(arguments.CompilationOptions.GeneralDiagnosticOption),
            MissingPackages = call.MissingPackages,
            IsMain = call == calls.First(other => other.Project == call.Project),
        }.With(written);

        // To the compiler, a generator that throws is only a warning.
        if (result.Generators!.GetRunResult().Results.FirstOrDefault(run => run.Exception != null).Exception is { } thrown)
            throw new LeftOutException($"a generator failed: {thrown.Message}");
        return result.Compilation.SyntaxTrees.Count() > trees.Count ? result : result with { Generators = null };
    }

    Compiled? ProjectThatWrites(string assembly)
    {
        if (calls.FirstOrDefault(call => call.Outputs.Contains(assembly)) is not { } call) return null;
        return Compile(call) ?? throw new LeftOutException($"it needs {Path.GetFileName(call.Project)} ({call.Framework})");
    }

    GeneratorDriver Driver(CSharpCommandLineArguments arguments, List<AdditionalText> additional, CSharpParseOptions parse)
    {
        var analyzers = arguments.AnalyzerReferences.Select(analyzer => Path.GetFullPath(analyzer.FilePath, arguments.BaseDirectory!)).ToList();
        var configs = AnalyzerConfigSet.Create(arguments.AnalyzerConfigPaths.Select(path => AnalyzerConfig.Parse(Rewrite.Read(path), path)).ToList());
        return CSharpGeneratorDriver.Create(
            analyzers.SelectMany(path => GeneratorsIn(path)).ToList(),
            additional,
            parse,
            new ConfigProvider(configs));
    }

    ImmutableArray<ISourceGenerator> GeneratorsIn(string path)
    {
        if (GeneratorsByPath.TryGetValue(path, out var known)) return known;
        // A generator of the same solution has not been built, or not from these sources.
        if (ProjectThatWrites(path) is { } project)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path)!);
            if (!project.Compilation.Emit(path).Success) throw new LeftOutException($"its generator {project.Title} does not compile");
        }
        var failures = new List<string>();
        var reference = new AnalyzerFileReference(path, new AnalyzerLoader());
        reference.AnalyzerLoadFailed += (_, failure) => failures.Add($"{failure.ErrorCode} {failure.Message}");
        var generators = reference.GetGenerators(LanguageNames.CSharp);
        if (failures.Count > 0) throw new LeftOutException($"{path} does not load: {failures[0]}");
        return GeneratorsByPath[path] = generators;
    }

    /// <summary>Each folder has a context of its own, since the packs of two frameworks hold generators of one name.</summary>
    sealed class AnalyzerLoader : IAnalyzerAssemblyLoader
    {
        static readonly Dictionary<string, AssemblyLoadContext> Contexts = [];

        public void AddDependencyLocation(string fullPath) { }

        public Assembly LoadFromPath(string fullPath)
        {
            var folder = Path.GetDirectoryName(fullPath)!;
            if (!Contexts.TryGetValue(folder, out var context))
            {
                Contexts[folder] = context = new AssemblyLoadContext(folder);
                context.Resolving += (_, name) => Path.Combine(folder, $"{name.Name}.dll") is var path && File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
            }
            return context.LoadFromAssemblyPath(fullPath);
        }
    }

    public sealed class AdditionalFile(string path) : AdditionalText
    {
        /// <summary>The path that it had when MSBuild wrote its settings.</summary>
        public string? Origin { get; init; }
        public override string Path => path;
        // A generator compares the text that it had with the new one, so it is not read late.
        readonly SourceText? text = File.Exists(path) ? Rewrite.Read(path) : null;
        public override SourceText? GetText(CancellationToken cancellationToken) => text;
    }

    sealed class ConfigProvider(AnalyzerConfigSet configs) : AnalyzerConfigOptionsProvider
    {
        public override AnalyzerConfigOptions GlobalOptions { get; } = new Config(configs.GlobalConfigOptions);
        public override AnalyzerConfigOptions GetOptions(SyntaxTree tree) => new Config(configs.GetOptionsForSourcePath(tree.FilePath));
        public override AnalyzerConfigOptions GetOptions(AdditionalText file) => file is AdditionalFile { Origin: { } origin }
            ? new Config(configs.GetOptionsForSourcePath(origin), Path.GetFileName(file.Path))
            : new Config(configs.GetOptionsForSourcePath(file.Path));
    }

    sealed class Config(AnalyzerConfigOptionsResult result, string? newName = null) : AnalyzerConfigOptions
    {
        public override IEnumerable<string> Keys => result.AnalyzerOptions.Keys;
        public override bool TryGetValue(string key, [NotNullWhen(true)] out string? value)
        {
            if (!result.AnalyzerOptions.TryGetValue(key, out value)) return false;
            // Razor names a class after this path, which MSBuild would write anew for a file that was renamed.
            if (newName != null && key.EndsWith("AdditionalFiles.TargetPath", StringComparison.OrdinalIgnoreCase))
            {
                var folder = Path.GetDirectoryName(Encoding.UTF8.GetString(Convert.FromBase64String(value)));
                value = Convert.ToBase64String(Encoding.UTF8.GetBytes(Path.Combine(folder ?? "", newName)));
            }
            return true;
        }
    }
}
