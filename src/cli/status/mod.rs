//! `kubectl mcp status`: one chat on one screen, from the statuses that the reconciler wrote.

mod overview;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeSet;

use anyhow::{Context, bail};
use futures::{StreamExt, stream};
use kube::{Api, Client};

use self::overview::Overview;
use super::{
    cluster::{ClusterArgs, cause, is_forbidden, list},
    output::{Outcome, TextOrJson, print},
};
use crate::{
    api::{ChatUi, McpServer, NamespacedName},
    chat::Server,
    policy::Stored,
    text::quoted,
};

/// For more namespaces than this, one list of the whole cluster is tried first.
const LISTS_AT_ONCE: usize = 16;

/// Show a chat: its servers, what is waiting, and its last rollouts
///
/// It needs to read the ChatUI. It also lists the MCPServers of the chat's namespaces, for their
/// tools, their URLs and whether they are reachable, and does without those that you may not list.
/// The exit status is 0 whatever state the chat is in.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp status -n chat
  kubectl mcp status librechat -n chat -o json")]
pub struct Command {
    /// The ChatUI's name, if its namespace has several
    #[arg(value_name = "CHATUI")]
    name: Option<String>,
    /// The ChatUI's namespace, instead of the context's
    #[arg(short, long, value_parser = super::args::dns_label)]
    namespace: Option<String>,
    #[command(flatten)]
    cluster: ClusterArgs,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: TextOrJson,
}

impl Command {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> anyhow::Result<Outcome> {
        let client = self.cluster.connect().await?;
        let namespace = self.namespace.as_deref().unwrap_or(client.default_namespace());
        let chat_ui = match find(&client, namespace, self.name.as_deref()).await {
            Err(error) if is_forbidden(&error) => {
                bail!("{error:#}; to see your own servers, run `kubectl get mcp` in your namespace")
            }
            found => found?,
        };
        let entries = chat_ui.status.servers.iter();
        let namespaces = entries.map(|it| it.namespace.as_deref().unwrap_or(namespace)).collect();
        let (servers, unread) = read_servers(&client, namespaces).await?;
        let overview = Overview::new(&chat_ui, &servers, unread);
        match self.output {
            TextOrJson::Text => print(text::screen(&overview)?)?,
            TextOrJson::Json => print(serde_json::to_string_pretty(&overview)? + "\n")?,
        }
        Ok(Outcome::Clean)
    }
}

async fn find(
    client: &Client,
    namespace: &str,
    name: Option<&str>,
) -> anyhow::Result<Stored<ChatUi>> {
    if let Some(name) = name {
        let (key, api) =
            (NamespacedName::new(namespace, name), Api::namespaced(client.clone(), namespace));
        let found = if key.could_exist() { api.get_opt(name).await.map_err(cause)? } else { None };
        return found.with_context(|| {
            format!("there is no ChatUI {} in namespace {namespace}; check -n", quoted(name))
        });
    }
    let mut all = list::<ChatUi>(client, Some(namespace)).await?;
    if all.len() > 1 {
        let names = Vec::from_iter(all.iter().map(|it| it.key().name)).join(", ");
        bail!("there are several ChatUIs in namespace {namespace}; name one of {names}");
    }
    all.pop().with_context(|| format!("there is no ChatUI in namespace {namespace}; check -n"))
}

/// Also returns the namespaces in which the user may not list them.
async fn read_servers(
    client: &Client,
    namespaces: BTreeSet<&str>,
) -> anyhow::Result<(Vec<Server>, Vec<String>)> {
    if namespaces.len() > LISTS_AT_ONCE {
        match list::<McpServer>(client, None).await {
            Err(error) if is_forbidden(&error) => {}
            all => return Ok((all?, Vec::new())),
        }
    }
    let (mut servers, mut unread) = (Vec::new(), Vec::new());
    let mut lists = stream::iter(namespaces)
        .map(async |it| (it, list::<McpServer>(client, Some(it)).await))
        .buffered(LISTS_AT_ONCE);
    while let Some((namespace, listed)) = lists.next().await {
        match listed {
            Err(error) if is_forbidden(&error) => unread.push(namespace.into()),
            listed => servers.extend(listed?),
        }
    }
    Ok((servers, unread))
}
