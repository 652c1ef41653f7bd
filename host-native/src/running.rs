//! An engine whose first load has begun, for the server's asynchronous calls.

use std::sync::Arc;

use serde_json::Value;
use sharpscope_core::{Error, ErrorCode, Phase, Progress};
use tokio::sync::watch;

use crate::engine::{Engine, Format, Limit};

enum Load {
    Running(Option<Progress>),
    Done(Result<(), Error>),
}

#[derive(Clone)]
pub struct Running {
    engine: Arc<Engine>,
    load: watch::Receiver<Load>,
}

impl Running {
    pub fn start(engine: Engine) -> Running {
        engine.store.announce(engine.catalogue.can_commit());
        let (engine, (sender, load)) = (Arc::new(engine), watch::channel(Load::Running(None)));
        let loading = engine.clone();
        tokio::task::spawn_blocking(move || {
            let result = loading.analyzer.load(&mut |progress| drop(sender.send(Load::Running(Some(progress)))));
            sender.send(Load::Done(result.as_ref().map(drop).map_err(Error::clone))).ok();
            // After the answer is out, since a client that never reads stderr can block this thread.
            result.iter().flatten().for_each(|line| crate::log(line));
        });
        Running { engine, load }
    }

    pub fn close(&self) {
        self.engine.analyzer.close();
    }

    pub async fn solution_is_read(&self) -> Result<(), Error> {
        let is_past = |load: &Load| !matches!(load, Load::Running(progress) if progress.is_none_or(|p| p.phase == Phase::Solution));
        match self.load.clone().wait_for(is_past).await.as_deref() {
            Ok(Load::Done(result)) => result.clone(),
            _ => Ok(()),
        }
    }

    async fn first_load(&self, limit: &Limit) -> Result<(), Error> {
        let mut load = self.load.clone();
        loop {
            match &*load.borrow_and_update() {
                Load::Running(progress) => limit.loading.send_replace(Some(progress.unwrap_or_default())),
                Load::Done(result) => {
                    limit.loading.send_replace(None);
                    return result.clone();
                }
            };
            let stopped = |_| Error::new(ErrorCode::Unavailable, "loading has stopped", "restart the server");
            load.changed().await.map_err(stopped)?;
        }
    }

    pub async fn call(&self, tool: String, arguments: Value, limit: &Limit) -> Result<Vec<String>, Error> {
        let attempt = async || {
            let (engine, tool, arguments, limit) =
                (self.engine.clone(), tool.clone(), arguments.clone(), limit.clone());
            let call =
                tokio::task::spawn_blocking(move || engine.analyzer.call(&tool, &arguments, Format::Text, &limit));
            call.await.map_err(|error| Error::new(ErrorCode::Unavailable, error.to_string(), "call again"))?
        };
        if self.engine.analyzer.answers_while_loading() {
            match attempt().await {
                Err(error) if error.code == ErrorCode::NotReady => {}
                result => return result,
            }
        }
        let loaded = self.first_load(limit).await;
        match (attempt().await, loaded) {
            // The load broke off, and its own error says why.
            (Err(error), Err(failure)) if error.code == ErrorCode::NotReady => Err(failure),
            (result, _) => result,
        }
    }
}
