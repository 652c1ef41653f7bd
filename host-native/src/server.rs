//! The MCP server. The handshake never waits for the load; a call does.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler, ServiceExt};
use sharpscope_core::host_tools::hosting_of;
use sharpscope_core::{Error, ErrorCode, Progress};
use sharpscope_hosting::cli::{Flags, Notice, start_failure};
use sharpscope_hosting::watch::Freshness;
use tokio::sync::{Mutex, Notify, watch};

use crate::engine::{Catalogue, Engine, Limit};
use crate::machine::ThisMachine;
use crate::roots;
use crate::running::Running;
use crate::transport::Stdio;
use crate::workers::STACK_BYTES;

/// How long calls in flight may still answer after standard input has closed.
const GRACE: Duration = Duration::from_secs(2);

struct Server {
    flags: Flags,
    catalogue: Catalogue,
    /// With the roots that it searched. Without `--workspace`, nothing starts until the client can be asked for them.
    running: Mutex<Option<(Running, Vec<OsString>)>>,
}

pub fn serve(flags: &Flags) -> Result<(), String> {
    let freshness = if flags.workspace.is_some() { flags.freshness() } else { Freshness::Fixed };
    let options = flags.options(&[], &ThisMachine);
    let workspace = options.workspace.clone();
    let engine = Engine::new(flags, options, freshness).map_err(start_failure)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(STACK_BYTES).build();
    let runtime = runtime.map_err(|error| format!("cannot start: {error}"))?;
    let result = runtime.block_on(async {
        let catalogue = engine.catalogue.clone();
        let running = flags.workspace.as_ref().map(|_| Running::start(engine));
        // Searching a folder for its solution can take long, and a failure there is told to each call instead.
        if let Some(running) = &running
            && !Path::new(&workspace).is_dir()
        {
            running.solution_is_read().await.map_err(start_failure)?;
        }
        let running = Mutex::new(running.map(|running| (running, Vec::new())));
        let server = Arc::new(Server { flags: flags.clone(), catalogue, running });
        // Freeing the index must not delay the exit.
        std::mem::forget(server.clone());
        let closed = Arc::new(Notify::new());
        let Ok(serving) = server.clone().serve(Stdio::new(closed.clone())).await else { return Ok(()) };
        tokio::select! {
            _ = serving.waiting() => {}
            () = async { closed.notified().await; tokio::time::sleep(GRACE).await } => {}
        }
        server.running.try_lock().iter().flat_map(|slot| slot.as_ref()).for_each(|(running, _)| running.close());
        Ok(())
    });
    // Nor may a load that is still running.
    runtime.shutdown_background();
    result
}

impl Server {
    /// Starts over if `roots_may_differ` and they do.
    async fn running(&self, client: &Peer<RoleServer>, roots_may_differ: bool) -> Result<Running, Error> {
        let mut slot = self.running.lock().await;
        let roots = match &*slot {
            Some((_, roots)) if !roots_may_differ || self.flags.workspace.is_some() => roots.clone(),
            _ => roots::ask(client).await.into_iter().map(OsString::from).collect(),
        };
        if let Some((running, _)) = slot.as_ref().filter(|(_, searched)| *searched == roots) {
            return Ok(running.clone());
        }
        let engine = Engine::new(&self.flags, self.flags.options(&roots, &ThisMachine), self.flags.freshness())?;
        Ok(slot.insert((Running::start(engine), roots)).0.clone())
    }
}

/// Tells the client how far a load has come, for as long as the call waits for one.
async fn relay_progress(mut loading: watch::Receiver<Option<Progress>>, context: &RequestContext<RoleServer>) -> Error {
    let mut reported = None;
    while let Some(token) = context.meta.get_progress_token()
        && loading.changed().await.is_ok()
    {
        // The protocol wants each notification to show more progress than the last.
        let Some(progress) = loading.borrow_and_update().filter(|it| Some(it.percent()) > reported) else { continue };
        reported = Some(progress.percent());
        let message = Notice::of(progress).message;
        let notification = ProgressNotificationParam::new(token, progress.percent().into());
        context.peer.notify_progress(notification.with_total(100.0).with_message(message)).await.ok();
    }
    std::future::pending().await
}

fn gave_up(limit: &Limit) -> Error {
    match *limit.loading.borrow() {
        Some(progress) => {
            let cause = format!("the workspace is still loading ({}%)", progress.percent());
            Error::new(ErrorCode::NotReady, cause, "call again in a moment")
        }
        None => limit.timed_out(),
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("sharpscope", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.catalogue.instructions())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.running(&context.peer, false).await.ok();
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.running(&context.peer, true).await.ok();
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = serde_json::to_value(self.catalogue.tools()).and_then(serde_json::from_value);
        Ok(ListToolsResult::with_all_items(tools.map_err(|error| ErrorData::internal_error(error.to_string(), None))?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // Once a commit has begun it runs to its end, so its caller has to hear how that went.
        let timeout = if hosting_of(&request.name).commits { None } else { self.flags.timeout() };
        let limit = Limit { timeout, ..Limit::default() };
        let answer = async {
            let running = self.running(&context.peer, false).await?;
            running.call(request.name.into(), request.arguments.unwrap_or_default().into(), &limit).await
        };
        let result = tokio::select! {
            biased;
            never = relay_progress(limit.loading.subscribe(), &context) => Err(never),
            result = answer => result,
            () = tokio::time::sleep(limit.timeout.unwrap_or(Duration::MAX)) => {
                tracing::warn!("a call has run out of time");
                Err(gave_up(&limit))
            }
            () = context.ct.cancelled() => {
                tracing::info!("the client has cancelled a call");
                Err(Error::new(ErrorCode::Unavailable, "the call was cancelled", "call again"))
            }
        };
        limit.is_cancelled.store(true, Ordering::Relaxed);
        Ok(match result {
            Ok(blocks) => CallToolResult::success(blocks.into_iter().map(ContentBlock::text).collect()),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
        .into())
    }
}
