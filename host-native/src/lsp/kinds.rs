//! The protocol's numbers for `core`'s kinds of declaration.

use lsp_types::{CompletionItemKind, SymbolKind};

fn kinds(kind: &str) -> (SymbolKind, CompletionItemKind) {
    match kind {
        "namespace" => (SymbolKind::NAMESPACE, CompletionItemKind::MODULE),
        "module" => (SymbolKind::MODULE, CompletionItemKind::MODULE),
        "interface" => (SymbolKind::INTERFACE, CompletionItemKind::INTERFACE),
        "struct" | "record struct" => (SymbolKind::STRUCT, CompletionItemKind::STRUCT),
        "enum" | "union" => (SymbolKind::ENUM, CompletionItemKind::ENUM),
        "enum member" | "union case" => (SymbolKind::ENUM_MEMBER, CompletionItemKind::ENUM_MEMBER),
        "constructor" => (SymbolKind::CONSTRUCTOR, CompletionItemKind::CONSTRUCTOR),
        "method" => (SymbolKind::METHOD, CompletionItemKind::METHOD),
        "function" | "local function" | "active pattern" => (SymbolKind::FUNCTION, CompletionItemKind::FUNCTION),
        "operator" => (SymbolKind::OPERATOR, CompletionItemKind::OPERATOR),
        "property" | "indexer" => (SymbolKind::PROPERTY, CompletionItemKind::PROPERTY),
        "field" => (SymbolKind::FIELD, CompletionItemKind::FIELD),
        "event" => (SymbolKind::EVENT, CompletionItemKind::EVENT),
        "variable" | "value" => (SymbolKind::VARIABLE, CompletionItemKind::VARIABLE),
        "type parameter" => (SymbolKind::TYPE_PARAMETER, CompletionItemKind::TYPE_PARAMETER),
        "keyword" => (SymbolKind::KEY, CompletionItemKind::KEYWORD),
        _ => (SymbolKind::CLASS, CompletionItemKind::CLASS),
    }
}

pub fn of_symbol(kind: &str) -> SymbolKind {
    kinds(kind).0
}

pub fn of_completion(kind: &str) -> CompletionItemKind {
    kinds(kind).1
}
