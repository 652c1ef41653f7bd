//! Decides what the guest may see. It is worked out here, because nothing that the guest says is trusted.

use std::path::{Path, PathBuf};

use sharpscope_core::host_tools::is_library_file;
use sharpscope_core::{Entry, EntryKind, Need, Options, Supply};

use crate::disk;
use crate::watch::{self, Watcher};

pub struct Gate {
    folders: Vec<PathBuf>,
    /// Of the installed packs and packages.
    libraries: Vec<PathBuf>,
    /// Only their names are shown, for `global.json` to choose from.
    installed_sdks: Vec<PathBuf>,
}

impl Gate {
    pub fn new(options: &Options) -> Gate {
        let roots = disk::workspace_roots(options);
        let installations = || options.dotnet_root.iter().chain(&options.other_dotnet_roots).map(Path::new);
        let others = [&options.package_cache, &options.framework_assemblies, &options.app_artifacts];
        let packs = installations().map(|root| root.join("packs"));
        let libraries = packs.chain(others.into_iter().flatten().map(PathBuf::from));
        Gate {
            libraries: libraries.map(|folder| disk::real_path(&folder).unwrap_or(folder)).collect(),
            folders: options.allow_paths.iter().map(PathBuf::from).chain(roots).collect(),
            installed_sdks: installations().map(|root| root.join("sdk")).collect(),
        }
    }

    pub fn supply(&self, need: &Need) -> Supply {
        self.supply_from(need, disk::supply)
    }

    pub fn supply_watched(&self, need: &Need, watcher: &Watcher) -> Supply {
        self.supply_from(need, |need| watch::supply(watcher, need))
    }

    fn supply_from(&self, need: &Need, source: impl FnOnce(&Need) -> Supply) -> Supply {
        let (Need::Read(path) | Need::List(path)) = need;
        let path = Path::new(path);
        let is_listing = matches!(need, Need::List(_));
        if is_listing && let Some(entry) = self.link_inwards(need, path) {
            return Supply::Entries(vec![entry]);
        }
        let is_sdk_listing = is_listing && self.installed_sdks.iter().any(|folder| folder == path);
        if !is_sdk_listing && !self.allows(need, path) {
            return Supply::Failed("it lies outside the workspace; pass --allow-path to read it".to_owned());
        }
        match need {
            // Opening a pipe would block for good.
            Need::Read(_) if path.metadata().is_ok_and(|found| !found.is_file()) => Supply::Absent,
            _ => source(need),
        }
    }

    /// The nearest path that exists decides, so that a refusal tells nothing about what is outside.
    fn allows(&self, need: &Need, path: &Path) -> bool {
        let real = path.ancestors().find_map(|path| disk::real_path(path).ok());
        real.is_some_and(|real| {
            self.folders.iter().any(|folder| real.starts_with(folder)) || self.is_library(need, &real)
        })
    }

    /// A link outside the reach that leads into it, or to a folder above it. The guest cannot list the link's folder,
    /// so the link tells its own target, which is a path that the guest may know.
    fn link_inwards(&self, need: &Need, path: &Path) -> Option<Entry> {
        if !path.is_symlink() || self.allows(need, path.parent()?) {
            return None;
        }
        let target = disk::real_path(path).ok()?;
        self.folders.iter().find(|folder| target.starts_with(folder) || folder.starts_with(&target))?;
        let kind = match target.metadata().ok()? {
            metadata if metadata.is_dir() => EntryKind::Folder,
            metadata if metadata.is_file() => EntryKind::File,
            _ => EntryKind::Other,
        };
        Some(Entry { name: ".".to_owned(), kind, link: Some(target.to_string_lossy().into_owned()) })
    }

    fn is_library(&self, need: &Need, real: &Path) -> bool {
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        self.libraries.iter().any(|folder| real.starts_with(folder))
            && (matches!(need, Need::List(_)) || is_library_file(&name))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_guest_that_asks_for_anything_gets_only_the_workspace() {
        let scratch = tempfile::tempdir().unwrap();
        let top = disk::real_path(scratch.path()).unwrap();
        for folder in ["repo/.git", "repo/src", "repo-other", "allowed"] {
            std::fs::create_dir_all(top.join(folder)).unwrap();
        }
        for file in ["repo/a.cs", "repo/src/App.sln", "repo-other/secret.cs", "allowed/b.cs"] {
            std::fs::write(top.join(file), "text").unwrap();
        }
        std::os::unix::fs::symlink(top.join("repo-other"), top.join("repo/link")).unwrap();
        std::os::unix::fs::symlink(top.join("repo/src"), top.join("inwards")).unwrap();
        std::os::unix::fs::symlink(top.join("repo-other"), top.join("elsewhere")).unwrap();
        let at = |path: &str| top.join(path).to_string_lossy().into_owned();
        let mut options = Options::default();
        (options.workspace, options.allow_paths) = (at("repo/src/App.sln"), vec![at("allowed")]);
        let gate = Gate::new(&options);

        for path in ["repo/a.cs", "allowed/b.cs"] {
            assert!(matches!(gate.supply(&Need::Read(at(path))), Supply::Bytes(_)), "{path}");
        }
        assert!(matches!(gate.supply(&Need::Read(at("repo/none.cs"))), Supply::Absent));
        for path in ["repo-other/secret.cs", "repo/../repo-other/secret.cs", "repo/link/secret.cs", "repo/link/none.cs"]
        {
            assert!(matches!(gate.supply(&Need::Read(at(path))), Supply::Failed(_)), "{path}");
        }
        let itself = Entry { name: ".".to_owned(), kind: EntryKind::Folder, link: Some(at("repo/src")) };
        assert!(matches!(gate.supply(&Need::List(at("inwards"))), Supply::Entries(entries) if entries == [itself]));
        for path in ["", "repo/link", "repo/..", "elsewhere"] {
            assert!(matches!(gate.supply(&Need::List(at(path))), Supply::Failed(_)), "{path}");
        }
    }

    #[test]
    fn of_packs_and_packages_a_guest_reads_only_library_files() {
        let scratch = tempfile::tempdir().unwrap();
        let top = disk::real_path(scratch.path()).unwrap();
        let readable = ["dotnet/packs/p/a.dll", "cache/p/a.XML", "cache/p/p.nuspec", "cache/p/p.props", "cache/p/a.cs"];
        let refused =
            ["dotnet/other.dll", "cache/p/notes.txt", "cache/p/keys.json", "cache/p/p.nupkg", "private/a.xml"];
        for file in readable.iter().chain(&refused).chain(&["repo/a.cs"]).map(|file| top.join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "text").unwrap();
        }
        std::os::unix::fs::symlink(top.join("private/a.xml"), top.join("cache/p/link.xml")).unwrap();
        let at = |path: &str| top.join(path).to_string_lossy().into_owned();
        let mut options = Options::default();
        (options.workspace, options.dotnet_root, options.package_cache) =
            (at("repo"), Some(at("dotnet")), Some(at("cache")));
        let gate = Gate::new(&options);

        for path in readable {
            assert!(matches!(gate.supply(&Need::Read(at(path))), Supply::Bytes(_)), "{path}");
        }
        for path in refused.into_iter().chain(["cache/p/link.xml", "cache/../private/a.xml"]) {
            assert!(matches!(gate.supply(&Need::Read(at(path))), Supply::Failed(_)), "{path}");
        }
        assert!(matches!(gate.supply(&Need::List(at("cache/p"))), Supply::Entries(_)));
        assert!(matches!(gate.supply(&Need::List(at("dotnet"))), Supply::Failed(_)));
    }
}
