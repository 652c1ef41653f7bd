//! `sharpscope lsp`: a language server over `core`'s [`Analysis`](sharpscope_core::analysis::Analysis).
//!
//! One thread answers the messages in their order, so a request sees every edit before it, and one that comes during
//! the load waits for it. Nothing depends on a reply of the client: we watch the disk ourselves, and ask for no settings.

mod client;
mod diagnostics;
mod documents;
mod inbox;
mod kinds;
mod requests;
mod translator;

use std::ffi::OsString;
use std::process::ExitCode;

use lsp_server::{ErrorCode as Code, Message, Notification, Request, RequestId, Response};
use lsp_types::MessageType;
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit, LogMessage,
    Notification as _, ShowMessage,
};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sharpscope_core::{Error, ErrorCode};
use sharpscope_hosting::cli::{Flags, start_failure};

use self::client::Client;
use self::diagnostics::Publisher;
use self::documents::Documents;
use self::inbox::{Event, Inbox};
use self::requests::Question;
use self::translator::Translator;
use crate::engine::{Engine, Limit};
use crate::in_process::InProcess;
use crate::machine::ThisMachine;

/// Why a request has no answer.
struct Failure(Code, String);

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(Code::RequestFailed, start_failure(error))
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| Failure(Code::InvalidParams, format!("invalid params: {error}")))
}

/// A client that has gone closes our input too, which ends the server.
fn send(message: impl Into<Message>) {
    message.into().write(&mut std::io::stdout().lock()).ok();
}

fn notify(method: &str, params: Value) {
    send(Notification::new(method.to_owned(), params));
}

fn respond(id: RequestId, answer: Result<Value, Failure>) {
    send(match answer {
        Ok(result) => Response::new_ok(id, result),
        Err(Failure(code, message)) => Response::new_err(id, code as i32, message),
    });
}

/// The exit code is 0 only after `shutdown`, as the protocol says.
pub fn serve(flags: &Flags) -> Result<ExitCode, String> {
    if flags.sandbox {
        return Err(start_failure(Error::new(
            ErrorCode::Unavailable,
            "lsp does not run in the sandbox",
            "drop --sandbox",
        )));
    }
    flags.check().map_err(start_failure)?;
    let inbox = Inbox::open().map_err(|error| format!("cannot start: {error}"))?;
    let mut server: Option<Server> = None;
    let mut is_shut_down = false;
    loop {
        match inbox.next(server.as_ref().and_then(|it| it.publisher.patience(&it.documents))) {
            Event::Closed(None) => break,
            Event::Closed(Some(error)) => return Err(format!("the client does not speak LSP: {error}")),
            Event::Notification(notification) if notification.method == Exit::METHOD => break,
            Event::Notification(notification) => server.iter_mut().for_each(|it| it.take_note(&notification)),
            Event::Idle(limit) => server.iter_mut().for_each(|it| it.publish(&limit)),
            Event::Request(Request { id, method, params }, limit) => match (&mut server, method.as_str()) {
                _ if is_shut_down => respond(id, Err(Failure(Code::InvalidRequest, "the server is shut down".into()))),
                (_, Shutdown::METHOD) => {
                    (server, is_shut_down) = (None, true);
                    respond(id, Ok(Value::Null));
                }
                (None, Initialize::METHOD) => server = Server::start(flags, id, &params),
                (None, _) => respond(id, Err(Failure(Code::ServerNotInitialized, "send initialize first".into()))),
                (Some(_), Initialize::METHOD) => {
                    respond(id, Err(Failure(Code::InvalidRequest, "initialize is sent only once".into())));
                }
                (Some(server), _) => respond(id, server.answer(&method, params, &limit)),
            },
        }
    }
    Ok(if is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Server {
    engine: &'static InProcess,
    client: Client,
    documents: Documents,
    publisher: Publisher,
}

impl Server {
    /// Answers `initialize`, and then loads.
    fn start(flags: &Flags, id: RequestId, params: &Value) -> Option<Server> {
        let client = Client::read(params);
        let roots = Vec::from_iter(client.roots.iter().map(|root| OsString::from(root.real.to_native())));
        let engine = match Engine::new(flags, flags.options(&roots, &ThisMachine), flags.freshness()) {
            // Freeing the index must not delay the exit.
            Ok(engine) => &*Box::leak(Box::new(engine)),
            Err(error) => {
                respond(id, Err(error.into()));
                return None;
            }
        };
        let info = json!({ "name": "sharpscope", "version": env!("CARGO_PKG_VERSION") });
        respond(id, Ok(json!({ "capabilities": client.offer(flags.trust), "serverInfo": info })));
        let say = |method, kind: MessageType, message| notify(method, json!({ "type": kind, "message": message }));
        match engine.analyzer.load(&mut |_| {}) {
            Ok(log) => log.into_iter().for_each(|line| say(LogMessage::METHOD, MessageType::INFO, line)),
            Err(error) => say(ShowMessage::METHOD, MessageType::ERROR, format!("sharpscope: {}", error.cause)),
        }
        let engine = engine.analyzer.in_process()?;
        let documents = Documents::new(engine.session().clone(), client.encoding);
        Some(Server { engine, publisher: Publisher::new(&client), client, documents })
    }

    fn take_note(&mut self, Notification { method, params }: &Notification) {
        let params = params.clone();
        let outcome = match method.as_str() {
            DidOpenTextDocument::METHOD => parse(params).map(|it| self.documents.open(it)),
            DidChangeTextDocument::METHOD => parse(params).map(|it| self.documents.change(it)),
            DidSaveTextDocument::METHOD => parse(params).map(|it| self.documents.save(&it)),
            DidCloseTextDocument::METHOD => parse(params).map(|it| self.documents.close(&it)),
            _ => return,
        };
        match outcome {
            Ok(()) => self.publisher.expect_news(),
            Err(Failure(_, message)) => crate::log(&format!("{method} is ignored: {message}")),
        }
    }

    fn answer(&mut self, method: &str, params: Value, limit: &Limit) -> Result<Value, Failure> {
        let handler = requests::handler(method);
        let handler = handler.ok_or_else(|| Failure(Code::MethodNotFound, format!("{method} is not supported")))?;
        let _span = tracing::info_span!("request", method).entered();
        self.documents.notice_saves();
        let translator = Translator::new(&self.client, &self.documents);
        let typed_at = requests::typed_at(method, &params);
        let answer = self.engine.analyse_lazily(
            limit,
            |analysis| typed_at.is_some_and(|(path, line)| analysis.being_typed(&path, line).is_some()),
            move |analysis| handler(&Question { analysis, translator }, params),
        )?;
        answer.unwrap_or_else(|| Err(Failure(Code::RequestCanceled, "the request was cancelled".to_owned())))
    }

    fn publish(&mut self, limit: &Limit) {
        self.documents.notice_saves();
        let Server { engine, client, documents, publisher } = self;
        let outcome = engine.analyse(limit, |analysis| publisher.publish(analysis, client, documents));
        // A request says why nothing is loaded. Until that is mended, there is no hurry.
        if outcome.is_err() {
            publisher.rest();
        }
    }
}
