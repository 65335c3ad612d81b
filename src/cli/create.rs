//! `kubectl mcp create`: a first server from flags, converted as `import` converts a vendor's JSON.

use anstream::eprintln;
use anyhow::{Context, ensure};
use kube::api::{Api, ApiResource, DynamicObject, PostParams};
use serde_json::{Map, Value, json};

use super::{
    args,
    cluster::{ClusterArgs, cause},
    import::documents,
    output::{Outcome, print},
};
use crate::{
    api::{ChatUiRef, McpServer},
    import::{self, Json, Level, Options},
    librechat::{Environment, holds_variable},
};

/// Create an MCPServer for a URL
///
/// Credentials in the URL or in a header go into Secrets, which are created too.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp create docs --url http://docs.team-a.svc:8080/mcp --chat librechat/chat
  kubectl mcp create crm --url https://crm.example.com/mcp -H \"X-Api-Key: $KEY\" --chat librechat/chat
  kubectl mcp create wiki --url https://wiki.example.com/mcp --oauth --dry-run > wiki.yaml")]
pub struct Command {
    /// The MCPServer's name
    #[arg(value_parser = object_name)]
    name: String,
    /// The MCP endpoint
    #[arg(long)]
    url: String,
    /// The ChatUI to attach the server to
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = args::chat_ui)]
    chat: Option<ChatUiRef>,
    /// The server's namespace [default: the context's]
    #[arg(short, long, value_parser = args::dns_label)]
    namespace: Option<String>,
    /// The transport [default: by the URL]
    #[arg(long = "type", value_name = "TYPE", value_parser = ["streamable-http", "sse", "websocket"])]
    transport: Option<String>,
    /// A header to send. Can be repeated
    #[arg(short = 'H', long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// Have each user sign in with OAuth
    #[arg(long)]
    oauth: bool,
    /// Print the manifests, and create nothing
    #[arg(long, value_name = "client", value_parser = ["client"], num_args = 0..=1, require_equals = true, default_missing_value = "client", hide_possible_values = true)]
    dry_run: Option<String>,
    /// Print the manifests, instead of the names of what was created
    #[arg(short, long, value_name = "FORMAT", value_parser = ["yaml"])]
    output: Option<String>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

fn object_name(text: &str) -> Result<String, &'static str> {
    let remedy = "use up to 48 lower-case letters, digits and single dashes";
    (import::slug(text) == text).then(|| text.to_owned()).ok_or(remedy)
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let has_variable = self.header.iter().chain([&self.url]).any(|text| holds_variable(text));
        ensure!(
            !has_variable,
            "nothing would expand a ${{VAR}}; put it in double quotes, so that your shell does"
        );
        let mut headers = Map::new();
        for header in &self.header {
            // clap's own message would quote the value.
            let (name, value) =
                header.split_once(':').context("write each header as 'NAME: VALUE'")?;
            let earlier = headers.insert(name.trim().into(), value.trim().into());
            ensure!(earlier.is_none(), "a header is given twice; keep one");
        }
        let mut entry = json!({"url": self.url, "type": self.transport});
        if !headers.is_empty() {
            entry["headers"] = headers.into();
        }
        if self.oauth {
            entry["requiresOAuth"] = json!(true);
        }
        let json = Json::Editor { servers: json!({&self.name: entry}), inputs: Value::Null };
        let options = Options {
            name: &self.name,
            namespace: self.namespace.as_deref(),
            chat: self.chat.as_ref(),
            deployment: None,
            environment: &Environment::default(),
        };
        let import = import::import_json(&json, &options)?;
        for note in import.notes.iter().filter(|note| note.level != Level::Note) {
            eprintln!("{}: {}", note.level, note.text);
        }
        if import.servers.is_empty() {
            return Ok(Outcome::Errors);
        }
        let manifests = [import.secrets, import.servers].concat();
        let created = if self.dry_run.is_none() { Some(self.create(&manifests)?) } else { None };
        print(created.filter(|_| self.output.is_none()).unwrap_or_else(|| documents(&manifests)))?;
        Ok(Outcome::Clean)
    }

    /// Returns a line for each object.
    #[tokio::main(flavor = "current_thread")]
    async fn create(&self, manifests: &[Value]) -> anyhow::Result<String> {
        let client = self.cluster.connect().await?;
        let namespace = self.namespace.as_deref().unwrap_or(client.default_namespace());
        let mut created = String::new();
        // The dry run keeps a refused server from leaving its Secrets behind.
        for dry_run in [true, false] {
            for manifest in manifests {
                let resource = match manifest["kind"] == "Secret" {
                    true => ApiResource::erase::<k8s_openapi::api::core::v1::Secret>(&()),
                    false => ApiResource::erase::<McpServer>(&()),
                };
                let name = manifest["metadata"]["name"].as_str().unwrap_or_default();
                let id = format!("{}/{name}", resource.kind.to_lowercase());
                let api =
                    Api::<DynamicObject>::namespaced_with(client.clone(), namespace, &resource);
                let params = PostParams { dry_run, field_manager: Some("kubectl-mcp".into()) };
                let reply = api.create(&params, &serde_json::from_value(manifest.clone())?).await;
                reply.map_err(cause).with_context(|| format!("cannot create {id}"))?;
                if !dry_run {
                    created += &format!("{id} created\n");
                }
            }
        }
        Ok(created)
    }
}
