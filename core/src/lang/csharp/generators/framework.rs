//! The other generators that come with the shared frameworks. The few types that they declare are known beforehand
//! (`workspace/generated/implied.rs`), so no project has a gap for having them.

use super::Generator;

/// They intercept calls or implement partial methods.
pub struct Implementers;

impl Generator for Implementers {
    fn assemblies(&self) -> &'static [&'static str] {
        &[
            "Microsoft.AspNetCore.Http.RequestDelegateGenerator",
            "Microsoft.AspNetCore.OpenApi.SourceGenerators",
            "Microsoft.Extensions.Configuration.Binder.SourceGeneration",
            "Microsoft.Extensions.Validation.ValidationsGenerator",
            "Microsoft.Interop.JavaScript.JSImportGenerator",
        ]
    }

    fn only_implements(&self) -> bool {
        true
    }
}

/// They add to a partial type: one that has their attribute, `Program` or `ApplicationConfiguration`.
pub struct Extenders;

impl Generator for Extenders {
    fn assemblies(&self) -> &'static [&'static str] {
        &[
            "Microsoft.AspNetCore.App.SourceGenerators",
            "Microsoft.Extensions.Options.SourceGeneration",
            "Microsoft.Interop.ComInterfaceGenerator",
            "System.Windows.Forms.Analyzers.CSharp",
        ]
    }

    fn open_attributes(&self) -> &'static [&'static str] {
        &["GeneratedComClass", "GeneratedComInterface", "OptionsValidator"]
    }
}
