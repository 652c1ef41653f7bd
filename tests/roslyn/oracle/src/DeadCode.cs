using System.Text.Json;
using Microsoft.CodeAnalysis.Text;

/// <summary>The `seed` and `remove` commands, which measure `find_dead_code`.</summary>
static class DeadCode
{
    /// <summary>Writes unused members into the project's classes. Some share a name with members that are in use.</summary>
    public static void Seed(Input input, int count, Action<object> emit)
    {
        var compilation = input.LargestProject()[0].Compilation;
        var classes = compilation.SyntaxTrees.Where(t => input.IsAuthored(t.FilePath)).OrderBy(t => t.FilePath, StringComparer.Ordinal)
            .SelectMany(t => t.GetRoot().DescendantNodes().OfType<ClassDeclarationSyntax>()).Where(c => c.CloseBraceToken.Span.Length > 0).ToArray();
        var random = new Random(1);
        random.Shuffle(classes);
        var methods = classes.SelectMany(c => c.Members.OfType<MethodDeclarationSyntax>()).Select(m => m.Identifier.Text).ToArray();
        var seeds = Enumerable.Range(0, count).Select(i => (Class: classes[i % classes.Length], Member: Member(i, classes[i % classes.Length], methods, random)));
        foreach (var file in seeds.GroupBy(seed => seed.Class.SyntaxTree))
        {
            // Each takes no line of its own, so that no other line moves.
            var changes = file.Select(seed => new TextChange(new(seed.Class.CloseBraceToken.SpanStart, 0), seed.Member.Text + " ")).OrderBy(c => c.Span.Start);
            File.WriteAllText(file.Key.FilePath, file.Key.GetText().WithChanges(changes).ToString());
            foreach (var (type, (kind, name, _)) in file)
                emit(new { kind, name, path = input.Relative(file.Key.FilePath), line = Line(type.CloseBraceToken.GetLocation()) });
        }
    }

    static (string Kind, string Name, string Text) Member(int i, ClassDeclarationSyntax type, string[] methods, Random random)
    {
        var head = (random.Next(3) == 0 ? "internal" : "private") + (type.Modifiers.Any(SyntaxKind.StaticKeyword) || random.Next(3) == 0 ? " static" : "");
        var (name, own) = ($"Seeded{i}", type.Members.OfType<MethodDeclarationSyntax>().FirstOrDefault()?.Identifier.Text);
        var parameters = $"(System.Guid seeded{i}, {string.Join(", ", Enumerable.Range(0, 2 + i % 5).Select(n => $"System.Version v{n}"))})";
        var namesake = methods[random.Next(methods.Length)];
        var isTaken = type.Identifier.Text == namesake || type.DescendantTokens().Any(token => token.Text == namesake);
        return (i % 9) switch
        {
            0 => ("field", name, $"{head} int {name};"),
            1 => ("constant", name, $"private const int {name} = {i};"),
            2 => ("property", name, $"{head} string {name} {{ get; set; }}"),
            3 => ("event", name, $"{head} event System.EventHandler {name};"),
            4 => ("nested type", name, $"private sealed class {name} {{ {name} next; }}"),
            5 => ("recursive method", name, $"{head} int {name}(int n) {{ return n > 0 ? {name}(n - 1) : 0; }}"),
            6 when own is not null && own != type.Identifier.Text => ("overload", own, $"{head} void {own}{parameters} {{ }}"),
            7 when !isTaken => ("namesake", namesake, $"{head} void {namesake}{parameters} {{ }}"),
            _ => ("method", name, $"{head} void {name}() {{ }}"),
        };
    }

    /// <summary>Takes the typed result of `find_dead_code` from stdin, drops those declarations in memory, and compiles each framework.</summary>
    public static bool Remove(Input input, Action<object> emit)
    {
        var frameworks = input.LargestProject();
        using var answer = JsonDocument.Parse(Console.OpenStandardInput());
        var reported = answer.RootElement.GetProperty("entries").EnumerateArray().Select(entry => (
            Path: entry.GetProperty("path").GetString()!, Line: entry.GetProperty("startLine").GetInt32(), Name: entry.GetProperty("name").GetString()!)).ToHashSet();
        var located = reported.Take(0).ToHashSet();
        SyntaxTree WithoutDead(SyntaxTree tree)
        {
            var dead = tree.GetRoot().DescendantNodes().Where(node => Key(input, node) is { } key && reported.Contains(key)).ToList();
            if (dead.Count == 0) return tree;
            located.UnionWith(dead.Select(node => Key(input, node)!.Value));
            var whole = dead.Select(node => node.Parent is VariableDeclarationSyntax list && list.Variables.All(dead.Contains) ? list.Parent! : node).Distinct();
            return tree.WithRootAndOptions(tree.GetRoot().RemoveNodes(whole, SyntaxRemoveOptions.KeepUnbalancedDirectives)!, tree.Options);
        }
        var errors = frameworks.SelectMany(project => project.Edited(WithoutDead, []).Errors().Select(error => $"{project.Title}: {error}")).ToList();
        var notLocated = reported.Except(located).Select(key => key.ToString()).ToList();
        emit(new { removed = located.Count, notLocated, errors });
        return errors.Count + notLocated.Count == 0;
    }

    static (string, int, string)? Key(Input input, SyntaxNode node)
    {
        var (declaration, name) = node switch
        {
            VariableDeclaratorSyntax { Parent.Parent: BaseFieldDeclarationSyntax field } variable => (field, variable.Identifier),
            MemberDeclarationSyntax => (node, node.ChildTokens().LastOrDefault(token => token.IsKind(SyntaxKind.IdentifierToken))),
            _ => (node, default),
        };
        return name == default ? null : (input.Relative(node.SyntaxTree.FilePath), Line(declaration.GetLocation()), name.ValueText);
    }

    static int Line(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;
}
