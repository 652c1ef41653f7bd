//! Code that a build adds: our models of the common generators, and the last build's output.

mod last_build;
mod models;

pub use models::{PROTO, RESX};
use serde_json::json;

use super::fixture::Fixture;

fn project(properties: &str, items: &str) -> String {
    format!(
        "//- P.csproj\n<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework>\
         <ImplicitUsings>enable</ImplicitUsings>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>\n"
    )
}

/// The id of each error.
fn errors(fixture: &Fixture) -> Vec<String> {
    let answer = fixture.call("check", json!({ "limit": 0 }));
    answer.lines().filter_map(|line| Some(line.split_once(" error ")?.1[..6].to_owned())).collect()
}

fn symbol(fixture: &Fixture, selector: &str) -> String {
    fixture.call("get_symbol", json!({ "symbol": [selector] }))
}
