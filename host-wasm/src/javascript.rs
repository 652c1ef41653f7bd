//! The bindings under the npm package. `npm/src/engine.ts` is their only user.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sharpscope_core::{Error, ErrorCode, INSTRUCTIONS, Job, Need, Session, StagedFile, Supply, ToolInfo};
use wasm_bindgen::prelude::*;

use crate::reply::Reply;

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

fn to_json(reply: &Reply) -> String {
    serde_json::to_string(reply).unwrap_or_default()
}

#[wasm_bindgen]
pub struct CoreSession(Session);

#[wasm_bindgen]
impl CoreSession {
    /// Throws a plain `{ code, cause, next }`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<CoreSession, JsValue> {
        Session::new(&from_json("the options", options)?).map(CoreSession).map_err(|error| to_js(&error))
    }

    pub fn instructions(&self) -> String {
        INSTRUCTIONS.to_owned()
    }

    pub fn tools(&self) -> JsValue {
        to_js(&self.0.tools())
    }

    pub fn usage(&self) -> Vec<String> {
        self.0.tools().iter().map(ToolInfo::to_string).collect()
    }

    pub fn load(&self) -> CoreJob {
        self.job(self.0.load(), false)
    }

    pub fn invalidate(&self, paths: &str) -> Result<(), JsValue> {
        from_json("the changed paths", paths).map(|paths: Vec<String>| self.0.invalidate(&paths))
    }

    #[wasm_bindgen(js_name = describeHost)]
    pub fn describe_host(&self, facts: &str) -> Result<(), JsValue> {
        from_json("the facts about the host", facts).map(|facts| self.0.describe_host(facts))
    }

    pub fn call(&self, tool: &str, args: &str, is_typed: bool) -> Result<CoreJob, JsValue> {
        Ok(self.job(self.0.call(tool, &from_json("the arguments", args)?), is_typed))
    }

    pub fn doctor(&self, is_typed: bool) -> CoreJob {
        self.job(self.0.doctor(), is_typed)
    }

    /// Each file's path and the one that it was moved from; `null` with no transaction open.
    #[wasm_bindgen(js_name = stagedPaths)]
    pub fn staged_paths(&self) -> String {
        let describe = |file: StagedFile| serde_json::json!({ "path": file.path, "movedFrom": file.moved_from });
        serde_json::Value::from(self.0.staged_files().map(|files| Vec::from_iter(files.into_iter().map(describe))))
            .to_string()
    }

    #[wasm_bindgen(js_name = stagedBytes)]
    pub fn staged_bytes(&self, index: usize, is_after: bool) -> Option<Vec<u8>> {
        let file = self.0.staged_files()?.into_iter().nth(index)?;
        if is_after { file.after } else { file.before }.map(|bytes| bytes.to_vec())
    }

    fn job(&self, job: Job, is_typed: bool) -> CoreJob {
        CoreJob { session: self.0.clone(), job, is_typed, needs: Vec::new() }
    }
}

#[wasm_bindgen]
pub struct CoreJob {
    session: Session,
    job: Job,
    is_typed: bool,
    needs: Vec<Need>,
}

#[wasm_bindgen]
impl CoreJob {
    pub fn step(&mut self, elapsed_ms: f64) -> String {
        let reply = Reply::step(&self.session, &mut self.job, elapsed_ms as u64, self.is_typed);
        self.needs = reply.needs();
        to_json(&reply)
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
        if let Some(need) = self.needs.get(index) {
            self.job.supply(need, supply);
        }
    }
}

#[wasm_bindgen(js_name = maxFileBytes)]
pub fn max_file_bytes() -> f64 {
    sharpscope_core::MAX_FILE_BYTES as f64
}
