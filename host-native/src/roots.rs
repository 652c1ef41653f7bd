//! The folders that the client says it works in.
#![expect(deprecated, reason = "clients on the revisions before 2026-07-28 offer roots")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::{Peer, RoleServer};

use crate::disk;

/// A client that offers roots and then says nothing must not keep every call waiting.
const PATIENCE: Duration = Duration::from_secs(3);

/// Empty if it offers none that are folders on this machine.
pub async fn ask(client: &Peer<RoleServer>) -> Vec<PathBuf> {
    if client.peer_info().is_none_or(|info| info.capabilities.roots.is_none()) {
        return Vec::new();
    }
    let Ok(Ok(listed)) = tokio::time::timeout(PATIENCE, client.list_roots()).await else { return Vec::new() };
    let paths = listed.roots.iter().filter_map(|root| disk::path_of_uri(&root.uri));
    paths.map(|path| PathBuf::from(path.to_native())).filter(|path| path.is_dir()).collect()
}
