//! The static class of each gRPC service, with the base for its server and with its client.

use super::Writer;
use super::names::unwrapped;
use super::schema::{Method, Payload, Service};

const CORE: &str = "global::Grpc.Core";
const TASK: &str = "global::System.Threading.Tasks.Task";

impl Writer<'_> {
    pub(super) fn service(&mut self, service: &Service) {
        let (has_server, has_client) = match &*self.input.metadata("GrpcServices").to_ascii_lowercase() {
            "none" => return,
            "server" => (true, false),
            "client" => (false, true),
            _ => (true, true),
        };
        let line = service.name.line;
        self.out.line(line, format!("{} static partial class {} {{", self.access, service.name.text));
        let full_name = format!("{}.{}", self.schema.package, service.name.text);
        self.out
            .line(line, format!("static readonly string __ServiceName = \"{}\";", full_name.trim_start_matches('.')));
        self.out.line(line, "public static global::Google.Protobuf.Reflection.ServiceDescriptor Descriptor { get; }");
        if has_server {
            self.server(service);
        }
        if has_client {
            self.client(service);
        }
        self.out.line(line, "}");
    }

    fn payload(&self, payload: &Payload) -> String {
        unwrapped(payload.ty).unwrap_or_else(|| self.resolve(payload.ty, self.schema.package).name)
    }

    fn server(&mut self, service: &Service) {
        let base = format!("{}Base", service.name.text);
        let line = service.name.line;
        self.out.line(line, format!("public abstract partial class {base} {{"));
        for method in &service.methods {
            let request = self.payload(&method.request);
            let response = self.payload(&method.response);
            let mut parameters = if method.request.is_stream {
                format!("{CORE}.IAsyncStreamReader<{request}> requestStream")
            } else {
                format!("{request} request")
            };
            let mut returns = TASK.to_owned();
            if method.response.is_stream {
                parameters += &format!(", {CORE}.IServerStreamWriter<{response}> responseStream");
            } else {
                returns += &format!("<{response}>");
            }
            let signature = format!("{returns} {}({parameters}, {CORE}.ServerCallContext context)", method.name.text);
            self.out.line(method.name.line, format!("public virtual {signature} => default;"));
        }
        self.out.line(line, "}");
        let served = format!("{base} serviceImpl");
        self.out.line(line, format!("public static {CORE}.ServerServiceDefinition BindService({served}) => default;"));
        self.out.line(
            line,
            format!("public static void BindService({CORE}.ServiceBinderBase serviceBinder, {served}) {{ }}"),
        );
    }

    fn client(&mut self, service: &Service) {
        let client = format!("{}Client", service.name.text);
        for declaration in [
            format!("public partial class {client} : {CORE}.ClientBase<{client}> {{"),
            format!("public {client}({CORE}.ChannelBase channel) {{ }}"),
            format!("public {client}({CORE}.CallInvoker callInvoker) {{ }}"),
            format!("protected {client}() {{ }}"),
            format!("protected {client}(ClientBaseConfiguration configuration) {{ }}"),
            format!("protected override {client} NewInstance(ClientBaseConfiguration configuration) => default;"),
        ] {
            self.out.line(service.name.line, declaration);
        }
        for method in &service.methods {
            let request = self.payload(&method.request);
            let response = self.payload(&method.response);
            let returns = match (method.request.is_stream, method.response.is_stream) {
                (false, false) => {
                    self.call(method, &format!("{CORE}.AsyncUnaryCall<{response}>"), "Async");
                    response
                }
                (false, true) => format!("{CORE}.AsyncServerStreamingCall<{response}>"),
                (true, false) => format!("{CORE}.AsyncClientStreamingCall<{request}, {response}>"),
                (true, true) => format!("{CORE}.AsyncDuplexStreamingCall<{request}, {response}>"),
            };
            self.call(method, &returns, "");
        }
        self.out.line(service.name.line, "}");
    }

    /// Both overloads of one of a client's methods.
    fn call(&mut self, method: &Method, returns: &str, suffix: &str) {
        let request = if method.request.is_stream {
            String::new()
        } else {
            format!("{} request, ", self.payload(&method.request))
        };
        let separate = format!(
            "{CORE}.Metadata headers = null, global::System.DateTime? deadline = null, \
             global::System.Threading.CancellationToken cancellationToken = default"
        );
        for options in [separate, format!("{CORE}.CallOptions options")] {
            let signature = format!("{returns} {}{suffix}({request}{options})", method.name.text);
            self.out.line(method.name.line, format!("public virtual {signature} => default;"));
        }
    }
}
