//! Standard input and output as a transport that a confused client cannot end.

use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientRequest, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{Stdin, Stdout};
use tokio::sync::Notify;

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, Stdin, Stdout>,
    has_started: bool,
    closed: Arc<Notify>,
}

impl Stdio {
    /// `closed` is notified when standard input ends.
    pub fn new(closed: Arc<Notify>) -> Stdio {
        Stdio { inner: AsyncRwTransport::new(tokio::io::stdin(), tokio::io::stdout()), has_started: false, closed }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        self.inner.send(item)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            let Some(message) = self.inner.receive().await else {
                self.closed.notify_one();
                return None;
            };
            match &message {
                JsonRpcMessage::Request(request) => self.has_started |= starts_session(&request.request),
                // Before a session starts, rmcp takes anything but a request for a fatal error.
                _ if !self.has_started => continue,
                _ => {}
            }
            return Some(message);
        }
    }

    async fn close(&mut self) -> std::io::Result<()> {
        self.inner.close().await
    }
}

fn starts_session(request: &ClientRequest) -> bool {
    use rmcp::model::{GetMeta, ProtocolVersion};
    match request {
        ClientRequest::InitializeRequest(_) => true,
        ClientRequest::PingRequest(_) | ClientRequest::DiscoverRequest(_) => false,
        // From the revision that has no handshake on, each request carries what a handshake would.
        _ => {
            let meta = request.get_meta();
            meta.missing_required_keys(&ProtocolVersion::NO_INITIALIZE).is_empty()
                && meta.protocol_version().is_some_and(|version| ProtocolVersion::KNOWN_VERSIONS.contains(&version))
        }
    }
}
