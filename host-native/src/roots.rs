//! The folders that the client says it works in.
#![expect(deprecated, reason = "clients on the revisions before 2026-07-28 offer roots")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::{Peer, RoleServer};
use sharpscope_core::host_tools::FilePath;

/// A client that offers roots and then says nothing must not keep every call waiting.
const PATIENCE: Duration = Duration::from_secs(3);

/// Empty if it offers none that are folders on this machine.
pub async fn ask(client: &Peer<RoleServer>) -> Vec<PathBuf> {
    if client.peer_info().is_none_or(|info| info.capabilities.roots.is_none()) {
        return Vec::new();
    }
    let Ok(Ok(listed)) = tokio::time::timeout(PATIENCE, client.list_roots()).await else { return Vec::new() };
    listed.roots.iter().filter_map(|root| local_path(&root.uri)).filter(|path| path.is_dir()).collect()
}

fn local_path(uri: &str) -> Option<PathBuf> {
    let path = FilePath::from_uri(uri)?;
    // Elsewhere, `//host/folder` would be taken for `/host/folder`.
    if !cfg!(windows) && path.as_str().starts_with("//") {
        return None;
    }
    Some(path.to_native().into())
}
