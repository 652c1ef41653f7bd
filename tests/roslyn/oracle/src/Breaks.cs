using Microsoft.CodeAnalysis.Text;

/// <summary>The `break` command: seeded edits that are likely to break a project, each with Roslyn's verdict.</summary>
static class Breaks
{
    sealed record Edit(string Kind, SyntaxTree Tree, TextSpan Span, string Text);

    public static void Run(Input input, int count, Action<object> emit)
    {
        var frameworks = input.LargestProject();
        var compilation = frameworks[0].Compilation;
        var trees = compilation.SyntaxTrees.Where(t => input.IsAuthored(t.FilePath)).OrderBy(t => t.FilePath, StringComparer.Ordinal);
        var kinds = trees.SelectMany(t => t.GetRoot().DescendantNodes()).SelectMany(Candidates).GroupBy(e => e.Kind)
            .OrderBy(g => g.Key, StringComparer.Ordinal).Select(g => g.ToList()).ToList();
        var random = new Random(1);
        for (var i = 0; i < count; i++)
        {
            var edits = kinds[i % kinds.Count];
            var (kind, tree, span, text) = edits[random.Next(edits.Count)];
            var source = tree.GetText().Replace(span, text);
            // The first framework that rejects the edit gives the verdict.
            var errors = frameworks.Select(project => ErrorsWith(project, tree.FilePath, source)).FirstOrDefault(found => found.Count > 0) ?? [];
            var line = tree.GetText().Lines.GetLinePosition(span.Start).Line + 1;
            emit(new { kind, path = input.Relative(tree.FilePath), line, text = source.ToString(), errors = errors.Select(d => d.Id).Distinct() });
        }
    }

    static List<Diagnostic> ErrorsWith(Compiled project, string path, SourceText source)
    {
        if (project.Written.SyntaxTrees.FirstOrDefault(t => t.FilePath == path) is not { } tree) return [];
        var edited = tree.WithChangedText(source);
        var changed = project.With(project.Written.ReplaceSyntaxTree(tree, edited));
        // The whole project is compiled only if the file alone does not settle it.
        var errors = Input.Errors(changed.Compilation.GetSemanticModel(edited).GetDiagnostics()).ToList();
        return errors.Count > 0 ? errors : changed.Errors();
    }

    static IEnumerable<Edit> Candidates(SyntaxNode node)
    {
        Edit Replace(string kind, TextSpan span, string text = "") => new(kind, node.SyntaxTree, span, text);
        switch (node)
        {
            case SimpleNameSyntax { IsVar: false } name:
                yield return Replace("rename a use", name.Identifier.Span, name.Identifier.Text + "Zq");
                break;
            case ArgumentListSyntax { Arguments: [.., var last] arguments }:
                var start = arguments.Count > 1 ? arguments[^2].Span.End : last.SpanStart;
                yield return Replace("drop an argument", TextSpan.FromBounds(start, last.Span.End));
                break;
            case UsingDirectiveSyntax:
                yield return Replace("remove a using", node.Span);
                break;
            case MemberDeclarationSyntax { Parent: TypeDeclarationSyntax, ContainsDirectives: false } and not BaseTypeDeclarationSyntax:
                yield return Replace("remove a member", node.Span);
                break;
        }
        var type = node switch
        {
            VariableDeclarationSyntax variables => variables.Type,
            ParameterSyntax parameter => parameter.Type,
            PropertyDeclarationSyntax property => property.Type,
            MethodDeclarationSyntax method => method.ReturnType,
            _ => null,
        };
        if (type is { IsVar: false }) yield return Replace("change a type", type.Span, type.ToString().StartsWith("string") ? "int" : "string");
    }
}
