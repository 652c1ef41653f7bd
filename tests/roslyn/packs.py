#!/usr/bin/env python3
"""Lays out real reference assemblies as the packages that a restore would download, for a machine without a feed.

The folder has the layout of NuGet's package cache, and is a local feed too. `cargo xtask packs` fetches the inputs.
A package that is already there is left alone.
"""

from __future__ import annotations

import argparse
import base64
import hashlib
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

NET_FRAMEWORK = "Microsoft.NETFramework.ReferenceAssemblies"
NET_FRAMEWORK_VERSIONS = [
    "2.0",
    "3.5",
    "4.0",
    "4.5",
    "4.5.1",
    "4.5.2",
    "4.6",
    "4.6.1",
    "4.6.2",
    "4.7",
    "4.7.1",
    "4.7.2",
    "4.8",
]
# Mono's folders also hold libraries of its own, and some that .NET Framework got from packages.
IN_NET_FRAMEWORK = re.compile(r"mscorlib|System|Microsoft\.(CSharp|VisualBasic)|WindowsBase|Accessibility")
FROM_PACKAGES = re.compile(
    r"System\.(Reactive|Json|Numerics\.Vectors|Net\.Http\.Formatting|Threading\.Tasks\.Dataflow"
    r"|Web\.(Http|Mvc|Razor|WebPages))"
)
# Mono keeps what came with 3.0 and 3.5 in its folder for 2.0.
AFTER_2_0 = re.compile(
    r"System\.(Core|Xml\.Linq|Data\.(Linq|DataSetExtensions)|Runtime\.Serialization\.dll|ServiceModel)"
)


@dataclass
class Package:
    id: str
    version: str
    # By path in the package: a file to copy, or a text.
    files: dict[str, Path | str] = field(default_factory=dict)
    # By framework: the version of each package that it depends on.
    dependencies: dict[str, dict[str, str]] = field(default_factory=dict)

    def nuspec(self) -> str:
        groups = ""
        for framework, packages in self.dependencies.items():
            listed = "".join(f'<dependency id="{id}" version="{version}" />' for id, version in packages.items())
            groups += f'      <group targetFramework="{framework}">{listed}</group>\n'
        return f"""<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>{self.id}</id>
    <version>{self.version}</version>
    <authors>unknown</authors>
    <description>Repackaged for tests</description>
    <dependencies>
{groups}    </dependencies>
  </metadata>
</package>
"""

    def install(self, cache: Path) -> None:
        name = self.id.lower()
        folder = cache / name / self.version
        # NuGet, too, writes this file last and takes it as the sign of a whole package.
        marker = folder / ".nupkg.metadata"
        if marker.exists():
            return
        folder.mkdir(parents=True, exist_ok=True)
        archive = folder / f"{name}.{self.version}.nupkg"
        with zipfile.ZipFile(archive, "w") as package:
            for path, source in {f"{name}.nuspec": self.nuspec(), **self.files}.items():
                content = source.read_bytes() if isinstance(source, Path) else source.encode()
                package.writestr(path, content)
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
        digest = base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
        (folder / f"{archive.name}.sha512").write_text(digest)
        marker.write_text(json.dumps({"version": 2, "contentHash": digest, "source": None}))


def files_under(folder: Path) -> dict[str, Path | str]:
    return {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*")) if file.is_file()}


def targeting_packs(sdk: Path, older_root: Path) -> Iterator[Package]:
    """An older SDK's packs, under the patch number that `sdk` asks for: a patch changes no API."""
    known = ElementTree.parse(sdk / "Microsoft.NETCoreSdk.BundledVersions.props").iter("KnownFrameworkReference")
    for reference in known:
        name = reference.attrib["TargetingPackName"]
        for pack in (older_root / "packs" / name).glob(f"*/ref/{reference.attrib['TargetFramework']}"):
            yield Package(name, reference.attrib["TargetingPackVersion"], files_under(pack.parent.parent))


def net_standard_2_0(sdk: Path) -> Package:
    """Of the real package's facades, the SDK has only mscorlib."""
    files: dict[str, Path | str] = {
        f"build/netstandard2.0/ref/{name}": sdk / "ref" / name for name in ("netstandard.dll", "mscorlib.dll")
    }
    files["lib/netstandard1.0/_._"] = ""
    files["build/netstandard2.0/NETStandard.Library.targets"] = """<Project>
  <ItemGroup Condition="'$(TargetFrameworkIdentifier)' == '.NETStandard'">
    <Reference Include="$(MSBuildThisFileDirectory)ref/*.dll" Private="false" />
  </ItemGroup>
</Project>
"""
    return Package("NETStandard.Library", "2.0.3", files)


def net_framework(mono: Path) -> Iterator[Package]:
    umbrella = Package(NET_FRAMEWORK, "1.0.3")
    for version in NET_FRAMEWORK_VERSIONS:
        package = Package(f"{NET_FRAMEWORK}.net{version.replace('.', '')}", umbrella.version)
        source = mono / ("2.0-api" if version == "3.5" else f"{version}-api")
        folder = f"build/.NETFramework/v{version}"
        for file in sorted(source.glob("*.dll")):
            is_too_new = version == "2.0" and AFTER_2_0.match(file.name)
            if IN_NET_FRAMEWORK.match(file.name) and not FROM_PACKAGES.match(file.name) and not is_too_new:
                package.files[f"{folder}/{file.name}"] = file
        for file in sorted(source.glob("Facades/*.dll")):
            package.files[f"{folder}/Facades/{file.name}"] = file
        # MSBuild knows a targeting pack by this file, and finds the assemblies without its help.
        package.files[f"{folder}/RedistList/FrameworkList.xml"] = f'<FileList Name=".NET Framework {version}" />\n'
        package.files[f"build/{package.id}.targets"] = f"""<Project>
  <PropertyGroup Condition="'$(TargetFrameworkMoniker)' == '.NETFramework,Version=v{version}'">
    <TargetFrameworkRootPath>$(MSBuildThisFileDirectory)</TargetFrameworkRootPath>
    <FrameworkPathOverride>$(MSBuildThisFileDirectory).NETFramework/v{version}</FrameworkPathOverride>
  </PropertyGroup>
</Project>
"""
        umbrella.dependencies[f".NETFramework{version}"] = {package.id: package.version}
        yield package
    yield umbrella


def backports(sdk: Path) -> Iterator[Package]:
    """Packages whose assemblies the SDK carries for its own .NET Framework tasks.

    Those are the builds for net462. They serve .NET Standard 2.0 too, through its mscorlib facade.
    """
    tasks = sdk / "Sdks/Microsoft.NET.Sdk.StaticWebAssets/tasks/net472"
    versions = {
        "System.Buffers": "4.6.1",
        "System.Numerics.Vectors": "4.6.1",
        "System.Runtime.CompilerServices.Unsafe": "6.1.2",
        "System.Memory": "4.6.3",
        "System.Threading.Tasks.Extensions": "4.6.3",
        "Microsoft.Bcl.AsyncInterfaces": "10.0.0",
        "System.Diagnostics.DiagnosticSource": "10.0.0",
    }
    needs = {
        "System.Memory": ["System.Buffers", "System.Numerics.Vectors", "System.Runtime.CompilerServices.Unsafe"],
        "System.Threading.Tasks.Extensions": ["System.Runtime.CompilerServices.Unsafe"],
        "Microsoft.Bcl.AsyncInterfaces": ["System.Threading.Tasks.Extensions"],
        "System.Diagnostics.DiagnosticSource": ["System.Memory"],
    }
    for name, version in versions.items():
        package = Package(name, version, {"lib/netcoreapp3.1/_._": ""}, {"netcoreapp3.1": {}})
        for framework in ("net462", "netstandard2.0"):
            package.files[f"lib/{framework}/{name}.dll"] = tasks / f"{name}.dll"
            package.dependencies[framework] = {need: versions[need] for need in needs.get(name, [])}
        yield package
    shims = sdk / "Microsoft/Microsoft.NET.Build.Extensions"
    value_tuple = Package("System.ValueTuple", "4.5.0", {"lib/netstandard2.0/_._": "", "lib/net471/_._": ""})
    for framework in ("net461", "net47"):
        value_tuple.files[f"lib/{framework}/System.ValueTuple.dll"] = shims / framework / "lib/System.ValueTuple.dll"
    yield value_tuple


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="the folder to fill")
    parser.add_argument("--dotnet", type=Path, required=True, help="the root of the SDK that will restore")
    parser.add_argument("--older", type=Path, action="append", default=[], help="the root of an older SDK")
    parser.add_argument("--mono", type=Path, help="the folder that holds Mono's *-api folders")
    args = parser.parse_args()

    sdk = max((args.dotnet / "sdk").glob("[0-9]*"), key=lambda it: [int(n) for n in re.findall(r"\d+", it.name)])
    packages = [net_standard_2_0(sdk), *backports(sdk)]
    for root in args.older:
        packages += targeting_packs(sdk, root)
    if args.mono:
        packages += net_framework(args.mono)
    for package in packages:
        package.install(args.cache)


if __name__ == "__main__":
    main()
