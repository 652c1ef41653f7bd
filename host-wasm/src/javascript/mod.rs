//! The bindings under the npm package, which is their only user.

mod command_line;
mod log;
mod watch;

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sharpscope_core::host_tools::hosting_of;
use sharpscope_core::{Error, ErrorCode, Job, Need, Progress, Session, StagedFile, Supply};
use sharpscope_hosting::cli;
use wasm_bindgen::prelude::*;

use self::watch::{DiskWatch, JsPlatform};
use crate::reply::Reply;
use crate::{allocator, panics};

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

/// Each value that crosses costs a call into JavaScript, so large ones travel as JSON text.
fn from_json<T: DeserializeOwned>(what: &str, json: &str) -> Result<T, JsValue> {
    serde_json::from_str(json).map_err(|error| {
        to_js(&Error::new(
            ErrorCode::InvalidArgs,
            format!("{what} cannot be read: {error}"),
            "see the package's type declarations",
        ))
    })
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[wasm_bindgen]
pub struct CoreSession {
    session: Session,
    /// Only for a workspace on disk.
    watch: Option<Rc<DiskWatch>>,
}

#[wasm_bindgen]
impl CoreSession {
    /// Throws a plain `{ code, cause, next }`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<CoreSession, JsValue> {
        allocator::grow_ahead();
        panics::watch();
        let session = Session::new(&from_json("the options", options)?).map_err(|error| to_js(&error))?;
        Ok(CoreSession { session, watch: None })
    }

    /// From now on, what loads ask for is watched.
    pub fn watch(&mut self, platform: JsPlatform, freshness: &str) -> Result<(), JsValue> {
        self.watch = Some(Rc::new(DiskWatch::new(platform, from_json("the freshness", freshness)?)));
        Ok(())
    }

    /// The paths that have changed on disk since the last time.
    pub fn changes(&self) -> String {
        let changed = self.watch.as_ref().map(|watch| watch.watcher.barrier(|changed| changed));
        to_json(&changed.unwrap_or_default())
    }

    /// For `server_status`.
    pub fn freshness(&self) -> Option<String> {
        self.watch.as_ref().map(|watch| watch.watcher.describe())
    }

    /// The file that is being read has several hard links.
    #[wasm_bindgen(js_name = hasOtherNames)]
    pub fn has_other_names(&self, path: &str) {
        if let Some(watch) = &self.watch {
            watch.has_other_names(path);
        }
    }

    #[wasm_bindgen(js_name = wantsHostFacts)]
    pub fn wants_host_facts(&self, tool: &str) -> bool {
        hosting_of(tool).wants_host_facts
    }

    pub fn instructions(&self) -> String {
        self.session.instructions().to_owned()
    }

    pub fn tools(&self) -> JsValue {
        to_js(&self.session.tools())
    }

    pub fn load(&self) -> CoreJob {
        self.job(self.session.load(), false)
    }

    pub fn invalidate(&self, paths: &str) -> Result<(), JsValue> {
        from_json("the changed paths", paths).map(|paths: Vec<String>| self.session.invalidate(&paths))
    }

    #[wasm_bindgen(js_name = describeHost)]
    pub fn describe_host(&self, facts: &str) -> Result<(), JsValue> {
        from_json("the facts about the host", facts).map(|facts| self.session.describe_host(facts))
    }

    pub fn call(&self, tool: &str, args: &str, is_typed: bool) -> Result<CoreJob, JsValue> {
        Ok(self.job(self.session.call(tool, &from_json("the arguments", args)?), is_typed))
    }

    pub fn doctor(&self, is_typed: bool) -> CoreJob {
        self.job(self.session.doctor(), is_typed)
    }

    /// Each file's path and the one that it was moved from; `null` with no transaction open.
    #[wasm_bindgen(js_name = stagedPaths)]
    pub fn staged_paths(&self) -> String {
        let describe = |file: StagedFile| serde_json::json!({ "path": file.path, "movedFrom": file.moved_from });
        serde_json::Value::from(
            self.session.staged_files().map(|files| Vec::from_iter(files.into_iter().map(describe))),
        )
        .to_string()
    }

    #[wasm_bindgen(js_name = stagedBytes)]
    pub fn staged_bytes(&self, index: usize, is_after: bool) -> Option<Vec<u8>> {
        let file = self.session.staged_files()?.into_iter().nth(index)?;
        if is_after { file.after } else { file.before }.map(|bytes| bytes.to_vec())
    }

    fn job(&self, job: Job, is_typed: bool) -> CoreJob {
        CoreJob {
            session: self.session.clone(),
            watch: self.watch.clone(),
            job,
            is_typed,
            progress: None,
            needs: Vec::new(),
        }
    }
}

#[wasm_bindgen]
pub struct CoreJob {
    session: Session,
    watch: Option<Rc<DiskWatch>>,
    job: Job,
    is_typed: bool,
    /// Those of the last step.
    needs: Vec<Need>,
    progress: Option<Progress>,
}

#[wasm_bindgen]
impl CoreJob {
    pub fn step(&mut self, elapsed_ms: f64) -> String {
        let reply = Reply::step(&self.session, &mut self.job, elapsed_ms as u64, self.is_typed);
        let json = to_json(&reply);
        if let Reply::Waiting { needs, progress } = reply {
            self.needs = needs;
            self.progress = progress;
            if let Some(watch) = &self.watch {
                watch.before(&self.needs, progress.is_some());
            }
        }
        json
    }

    /// How far the load of the last step has come, as an MCP client is told; `null` if none runs.
    pub fn notice(&self) -> String {
        to_json(&self.progress.map(cli::Notice::of))
    }

    /// `index` is that of a need of the last step.
    #[wasm_bindgen(js_name = supplyBytes)]
    pub fn supply_bytes(&mut self, index: usize, bytes: Vec<u8>) {
        self.meet(index, Supply::Bytes(bytes));
    }

    pub fn supply(&mut self, index: usize, supply: &str) -> Result<(), JsValue> {
        self.meet(index, from_json("the file provider's answer", supply)?);
        Ok(())
    }

    fn meet(&mut self, index: usize, supply: Supply) {
        let Some(need) = self.needs.get(index) else { return };
        if let Some(watch) = &self.watch {
            watch.after(need, &supply);
        }
        self.job.supply(need, supply);
    }
}

/// After a trap: the `message` and the `place` of the panic behind it, as JSON.
#[wasm_bindgen(js_name = lastPanic)]
pub fn last_panic() -> Option<String> {
    panics::take()
}

#[wasm_bindgen(js_name = maxFileBytes)]
pub fn max_file_bytes() -> f64 {
    sharpscope_core::MAX_FILE_BYTES as f64
}
