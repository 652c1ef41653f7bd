//! Chooses the .NET installation and the package folder for one workspace. The host says what the machine has, and the
//! repository's `global.json` and `nuget.config` have the last word.

use super::Config;
use crate::base::FilePath;
use crate::project::{FileCache, Files, Settings, choose_sdk, package_folder};
use crate::vfs::{Poll, Reach, Vfs, all_ready};

#[derive(Default)]
pub struct Chooser {
    cache: FileCache,
    /// Kept while a later step waits, since the files behind it are not.
    with_package_folder: Option<Settings>,
}

impl Chooser {
    /// The settings for the workspace in `folder`. `reach` grows by the folders that they name.
    pub fn run(&mut self, config: &Config, folder: &FilePath, reach: &mut Reach, vfs: &mut Vfs) -> Poll<Settings> {
        let mut settings = match &self.with_package_folder {
            Some(settings) => settings.clone(),
            None => self.with_package_folder.insert(with_package_folder(config, folder, reach, vfs)?).clone(),
        };
        let mut files = Files { vfs, reach, code_page: config.code_page, cache: &mut self.cache };
        if let Some(sdk) = choose_sdk(&mut files, folder, &config.settings)? {
            settings.dotnet_root = Some(sdk.root);
            settings.sdk_version = sdk.version;
        }
        let packs = settings.dotnet_root.as_ref().map(|root| root.child("packs"));
        let chosen = all_ready(packs.iter().chain(&settings.package_cache).map(|path| vfs.find_folder(path)))?;
        reach.add_named_libraries(chosen.into_iter().flatten().map(|folder| folder.real));
        Ok(settings)
    }
}

fn with_package_folder(config: &Config, folder: &FilePath, reach: &Reach, vfs: &mut Vfs) -> Poll<Settings> {
    let mut settings = config.settings.clone();
    if settings.follows_nuget_config
        && let Some(named) = package_folder(vfs, reach, folder, config.home.as_ref())?
        // A repository must not be able to open a folder to the sandbox.
        && (!config.is_confined || reach.holds(&named))
    {
        settings.package_cache = Some(named);
    }
    Ok(settings)
}
