using System.Diagnostics;

/// <summary>One call of the compiler, as MSBuild would make it for one project and framework.</summary>
/// <param name="Outputs">The paths by which other projects refer to its assembly.</param>
/// <param name="Arguments">Null where the build fails before it reaches the compiler.</param>
sealed record CompilerCall(string Project, string Framework, string[] Outputs, string[] MissingPackages, CSharpCommandLineArguments? Arguments)
{
    /// <summary>Of a Visual Basic project, which only `mixed` records.</summary>
    public CommandLineArguments? BasicArguments { get; init; }
}

/// <summary>Restores and builds with the real MSBuild, up to the compiler, whose arguments Record.targets writes down.</summary>
static class Recording
{
    public static List<CompilerCall> Of(Options options, string? configuration)
    {
        var folder = Directory.CreateTempSubdirectory("oracle").FullName;
        try
        {
            var targets = Path.Combine(AppContext.BaseDirectory, "Record.targets");
            List<string> common =
            [
                options.Target, $"-p:OracleFolder={folder}",
                $"-p:CustomAfterMicrosoftCommonTargets={targets}", $"-p:CustomAfterMicrosoftCommonCrossTargetingTargets={targets}",
            ];
            if (configuration != null) common.Add($"-p:Configuration={configuration}");
            if (options.Command == "mixed") common.Add("-p:OracleMixed=true");
            if (options.Restore) common.AddRange(Restore(common, folder));
            // A file that never exists keeps MSBuild from skipping the compiler as up to date.
            MSBuild([
                .. common, "-t:OracleRecord", "-p:ProvideCommandLineArgs=true", "-p:SkipCompilerExecution=true",
                "-p:BuildProjectReferences=false", $"-p:NonExistentFile={Path.Combine(folder, "never")}",
            ]);
            return [.. Directory.GetFiles(folder, "*.project").Select(Read).OrderBy(call => call.Project, StringComparer.Ordinal).ThenByDescending(call => Frameworks.Rank(call.Framework))];
        }
        finally
        {
            Directory.Delete(folder, recursive: true);
        }
    }

    public static string PackageCache => Path.GetFullPath(
        Environment.GetEnvironmentVariable("NUGET_PACKAGES") is { Length: > 0 } chosen ? chosen
        : Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.UserProfile), ".nuget", "packages"));

    /// <summary>The package cache is the only source, so nothing is downloaded. Returns what the build must be told too.</summary>
    static string[] Restore(List<string> common, string folder)
    {
        var config = Path.Combine(folder, "nuget.config");
        File.WriteAllText(config, "<configuration><packageSources><clear/></packageSources></configuration>");
        Directory.CreateDirectory(PackageCache);
        string[] properties = [$"-p:OracleCache={PackageCache}", $"-p:RestoreSources={PackageCache}", $"-p:RestoreConfigFile={config}", "-p:NuGetAudit=false"];
        if (!MSBuild([.. common, .. properties, "-t:Restore"]))
            throw new InputException($"the restore from {PackageCache} failed (does a global.json pin another SDK?); --approximate needs none");
        return properties;
    }

    static bool MSBuild(List<string> arguments)
    {
        var dotnet = Path.Combine(Environment.GetEnvironmentVariable("DOTNET_ROOT")!, "dotnet");
        var start = new ProcessStartInfo(dotnet, ["msbuild", "-nologo", "-nodeReuse:false", "-tl:off", "-v:q", "-clp:ErrorsOnly", .. arguments])
        {
            // Our own standard streams carry the dialogue of `renames`.
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            WorkingDirectory = Path.GetDirectoryName(arguments[0]),
        };
        using var process = Process.Start(start)!;
        var errors = process.StandardOutput.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);
        process.WaitForExit();
        foreach (var error in errors.Distinct().Take(20)) Console.Error.WriteLine($"oracle: {error}");
        return process.ExitCode == 0;
    }

    /// <summary>MSBuild takes each argument for a path, and turns the backslash before a quote into a slash.</summary>
    static string Unslashed(string argument) => argument.StartsWith("/define:") ? argument.Replace("/\"", "\\\"") : argument;

    static CompilerCall Read(string note)
    {
        string[]? Lines(string extension) => File.Exists(Path.ChangeExtension(note, extension)) ? File.ReadAllLines(Path.ChangeExtension(note, extension)) : null;
        var facts = File.ReadAllLines(note).Select(line => line.Split('=', 2)).ToLookup(pair => pair[0], pair => pair[1]);
        var project = facts["path"].Single();
        var folder = Path.GetDirectoryName(project)!;
        CommandLineParser parser = Path.GetExtension(project) == ".vbproj" ? Microsoft.CodeAnalysis.VisualBasic.VisualBasicCommandLineParser.Default : CSharpCommandLineParser.Default;
        var arguments = Lines(".arguments") is { Length: > 0 } lines ? parser.Parse(lines.Select(Unslashed), folder, sdkDirectory: null, additionalReferenceDirectories: null) : null;
        if (Input.Errors(arguments?.Errors ?? []).FirstOrDefault() is { } error) throw new InputException($"{project}: the compiler rejects its arguments: {error}");
        string[] outputs = [.. facts["output"].Where(path => path != "").Select(path => Path.GetFullPath(path, folder))];
        return new(project, facts["framework"].Single(), outputs, [.. (Lines(".missing") ?? []).Distinct().Order()], arguments as CSharpCommandLineArguments)
        {
            BasicArguments = arguments is CSharpCommandLineArguments ? null : arguments,
        };
    }
}
