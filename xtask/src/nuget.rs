//! The packages of `dotnet tool`, in the layout of .NET 10: one that names a package for each platform, and those.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::paths;
use crate::platform::Platform;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const README: &str = "# sharpscope

An MCP server that answers questions about .NET solutions, checks them and changes them safely.

```sh
dotnet tool install --global sharpscope
sharpscope config vscode
```

Installing takes the .NET 10 SDK. The solution may target any framework.
";

/// A package is also an Office Open XML container, which has to give each extension a type.
const CONTENT_TYPES: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension="exe" ContentType="application/octet" />
  <Default Extension="json" ContentType="application/octet" />
  <Default Extension="md" ContentType="application/octet" />
  <Default Extension="nuspec" ContentType="application/octet" />
  <Default Extension="xml" ContentType="application/octet" />
</Types>
"#;

fn mcp_manifest() -> Result<Vec<u8>> {
    Ok(fs::read(paths::root().join("host-wasm/npm/server.json"))?)
}

fn id_of(platform: Platform) -> String {
    format!("sharpscope.{}", platform.runtime_identifier())
}

pub fn pack_main(dist: &Path) -> Result<()> {
    let mut packages = String::new();
    for platform in Platform::all() {
        let (rid, id) = (platform.runtime_identifier(), id_of(platform));
        packages += &format!(r#"<RuntimeIdentifierPackage RuntimeIdentifier="{rid}" Id="{id}" />"#);
    }
    let settings = settings("", &format!("<RuntimeIdentifierPackages>{packages}</RuntimeIdentifierPackages>"));
    let manifest = mcp_manifest()?;
    let files = [("tools/any/any/DotnetToolSettings.xml", settings.as_bytes()), (".mcp/server.json", &manifest)];
    pack(dist, "sharpscope", &["DotnetTool", "McpServer"], &files)
}

pub fn pack_platform(dist: &Path, platform: Platform, binary: &Path) -> Result<()> {
    let folder = format!("tools/any/{}", platform.runtime_identifier());
    let settings = settings(&format!(r#"EntryPoint="{}" Runner="executable""#, platform.program()), "");
    let files = [
        (&*format!("{folder}/DotnetToolSettings.xml"), settings.as_bytes()),
        (&format!("{folder}/{}", platform.program()), &fs::read(binary)?),
    ];
    pack(dist, &id_of(platform), &["DotnetToolRidPackage"], &files)
}

fn settings(command: &str, rest: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<DotNetCliTool Version="2"><Commands><Command Name="sharpscope" {command} /></Commands>{rest}</DotNetCliTool>
"#
    )
}

fn pack(dist: &Path, id: &str, types: &[&str], files: &[(&str, &[u8])]) -> Result<()> {
    let server: Value = serde_json::from_slice(&mcp_manifest()?)?;
    let description = server["description"].as_str().context("server.json has no description")?;
    let name = server["name"].as_str().context("server.json has no name")?;
    // The MCP registry takes this line as proof that the package belongs to the server of that name.
    let readme = format!("{README}\n<!-- mcp-name: {name} -->\n");
    let types = String::from_iter(types.iter().map(|name| format!(r#"<packageType name="{name}" />"#)));
    let nuspec = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>{id}</id>
    <version>{VERSION}</version>
    <authors>sharpscope</authors>
    <description>{description}</description>
    <license type="expression">MIT</license>
    <licenseUrl>https://licenses.nuget.org/MIT</licenseUrl>
    <readme>README.md</readme>
    <tags>mcp csharp fsharp</tags>
    <packageTypes>{types}</packageTypes>
  </metadata>
</package>
"#
    );
    let own = [(&*format!("{id}.nuspec"), &*nuspec), ("README.md", &readme), ("[Content_Types].xml", CONTENT_TYPES)];
    let mut package = ZipWriter::new(File::create(dist.join(format!("{id}.{VERSION}.nupkg")))?);
    for (path, bytes) in own.iter().map(|(path, text)| (*path, text.as_bytes())).chain(files.iter().copied()) {
        let mode = if path.ends_with("/sharpscope") { 0o755 } else { 0o644 };
        package.start_file(path, SimpleFileOptions::default().unix_permissions(mode))?;
        package.write_all(bytes)?;
    }
    package.finish()?;
    Ok(())
}
