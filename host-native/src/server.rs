//! The MCP server. The handshake never waits for the load; a call does.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use sharpscope_core::{Error, ErrorCode, INSTRUCTIONS, Phase, Progress};
use tokio::sync::{Notify, watch};

use crate::cli::Flags;
use crate::commands::{describe, start_failure};
use crate::engine::{Engine, Format, Limit, STACK_BYTES};
use crate::transport::Stdio;

/// How long calls in flight may still answer after standard input has closed.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone)]
enum Load {
    Running(Option<Progress>),
    Done(Result<(), Error>),
}

struct Server {
    engine: Arc<Engine>,
    load: watch::Receiver<Load>,
    timeout: Option<Duration>,
}

pub fn serve(flags: &Flags) -> Result<(), String> {
    let engine = Arc::new(Engine::new(flags).map_err(start_failure)?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(STACK_BYTES).build();
    let runtime = runtime.map_err(|error| format!("cannot start: {error}"))?;
    let (sender, load) = watch::channel(Load::Running(None));
    let loading = engine.clone();
    runtime.spawn_blocking(move || {
        let result = loading.analyzer.load(&mut |progress| drop(sender.send(Load::Running(Some(progress)))));
        sender.send(Load::Done(result.as_ref().map(drop).map_err(Error::clone))).ok();
        // After the answer is out, since a client that never reads stderr can block this thread.
        result.iter().flatten().for_each(|line| crate::log(line));
    });
    // Searching a folder for its solution can take long, and a failure there is told to each call instead.
    let is_folder = flags.workspace.as_deref().is_none_or(Path::is_dir);
    let server = Server { engine: engine.clone(), load, timeout: flags.timeout() };
    let result = runtime.block_on(async {
        if !is_folder {
            server.solution_is_read().await.map_err(start_failure)?;
        }
        let closed = Arc::new(Notify::new());
        let Ok(running) = server.serve(Stdio::new(closed.clone())).await else { return Ok(()) };
        tokio::select! {
            _ = running.waiting() => {}
            () = async { closed.notified().await; tokio::time::sleep(GRACE).await } => {}
        }
        Ok(())
    });
    // Neither a running load nor the freeing of its index may delay the exit.
    runtime.shutdown_background();
    std::mem::forget(engine);
    result
}

impl Server {
    async fn solution_is_read(&self) -> Result<(), Error> {
        let is_past = |load: &Load| !matches!(load, Load::Running(progress) if progress.is_none_or(|p| p.phase == Phase::Solution));
        match self.load.clone().wait_for(is_past).await.as_deref() {
            Ok(Load::Done(result)) => result.clone(),
            _ => Ok(()),
        }
    }

    async fn wait_for_load(&self, context: &RequestContext<RoleServer>) -> Result<(), Error> {
        let mut load = self.load.clone();
        let mut reported = -1.0;
        loop {
            let progress = match &*load.borrow_and_update() {
                Load::Done(result) => return result.clone(),
                Load::Running(progress) => *progress,
            };
            let (percent, message) = progress.map_or((0.0, describe(Phase::Solution).to_owned()), |progress| {
                (percent(progress), format!("{} ({} of {})", describe(progress.phase), progress.done, progress.total))
            });
            // The protocol wants each notification to show more progress than the last.
            if let Some(token) = context.meta.get_progress_token().filter(|_| percent > reported) {
                reported = percent;
                let notification =
                    ProgressNotificationParam::new(token, percent).with_total(100.0).with_message(message);
                context.peer.notify_progress(notification).await.ok();
            }
            load.changed()
                .await
                .map_err(|_| Error::new(ErrorCode::Unavailable, "loading has stopped", "restart the server"))?;
        }
    }

    async fn answer(
        &self,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
        limit: Limit,
    ) -> Result<Vec<String>, Error> {
        self.wait_for_load(context).await?;
        let (engine, arguments) = (self.engine.clone(), Value::from(request.arguments.unwrap_or_default()));
        let call =
            tokio::task::spawn_blocking(move || engine.analyzer.call(&request.name, &arguments, Format::Text, &limit));
        call.await.map_err(|error| Error::new(ErrorCode::Unavailable, error.to_string(), "call again"))?
    }

    fn gave_up(&self, limit: &Limit) -> Error {
        match &*self.load.borrow() {
            Load::Running(progress) => {
                let cause = format!("the workspace is still loading ({:.0}%)", progress.map_or(0.0, percent));
                Error::new(ErrorCode::NotReady, cause, "call again in a moment")
            }
            Load::Done(_) => limit.timed_out(),
        }
    }
}

fn percent(progress: Progress) -> f64 {
    let (from, to) = match progress.phase {
        Phase::Solution => (0.0, 1.0),
        Phase::Projects => (1.0, 20.0),
        _ => (20.0, 100.0),
    };
    (from + (to - from) * progress.done as f64 / progress.total.max(1) as f64).floor()
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("sharpscope", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = serde_json::to_value(&self.engine.tools).and_then(serde_json::from_value);
        Ok(ListToolsResult::with_all_items(tools.map_err(|error| ErrorData::internal_error(error.to_string(), None))?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let limit = Limit { timeout: self.timeout, ..Limit::default() };
        let result = tokio::select! {
            result = self.answer(request, &context, limit.clone()) => result,
            () = tokio::time::sleep(self.timeout.unwrap_or(Duration::MAX)) => Err(self.gave_up(&limit)),
            () = context.ct.cancelled() => Err(Error::new(ErrorCode::Unavailable, "the call was cancelled", "call again")),
        };
        limit.is_cancelled.store(true, Ordering::Relaxed);
        Ok(match result {
            Ok(blocks) => CallToolResult::success(blocks.into_iter().map(ContentBlock::text).collect()),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
        .into())
    }
}
