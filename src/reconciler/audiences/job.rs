//! What a ChatUI's reconcile asks of its task.

use std::{collections::BTreeMap, net::SocketAddr};

use k8s_openapi::api::core::v1::{self, Secret};
use kube::ResourceExt;

use super::{
    admin_api::{Credentials, Pod},
    wanted::Wanted,
};
use crate::{
    api::{ChatUi, REQUESTED_AT},
    reconciler::reconcile_context::ReconcileContext,
    render::{Config, deployment::Target},
    rollout::{Override, Workload},
    runtime::stored::Stored,
    text::quoted,
};

const DEFAULT_PORT: u16 = 3080;

#[derive(Clone, PartialEq)]
pub struct Job {
    /// By server name.
    pub wanted: BTreeMap<String, Wanted>,
    pub deployment: String,
    /// The Deployment's own pods that are ready.
    pub pods: Vec<Pod>,
    /// Or why no call can be made.
    pub credentials: Result<Credentials, String>,
    /// The ChatUI's annotation. A new value has everything checked at once.
    pub requested_at: Option<String>,
}

impl Job {
    /// A job that wants no override. `wired` is `None` if the ChatUI wires no Deployment.
    pub async fn new(
        ctx: &ReconcileContext<'_>,
        chat_ui: &Stored<ChatUi>,
        wired: Option<(&Target, &Workload)>,
    ) -> anyhow::Result<Self> {
        let admin_api = chat_ui.spec.as_ref().ok().and_then(|spec| spec.admin_api());
        let mut credentials = Err("the ChatUI has no spec.librechat.adminAPI; set it again".into());
        if let Some(name) = admin_api.map(|it| &it.credentials_secret_ref.name) {
            let secret = ctx.read(|reader| reader.secret(&ctx.key().sibling(name), None)).await?;
            credentials = credentials_in(name, secret.found().as_deref());
        }
        let port = admin_api.and_then(|it| u16::try_from(it.port?).ok()).unwrap_or(DEFAULT_PORT);
        let own = wired.into_iter().flat_map(|(target, workload)| workload.own_pods(target));
        let mut pods = Vec::from_iter(own.filter_map(|(_, pod)| if_ready(pod, port)));
        let guard = &ctx.context.options.probe_guard;
        for refused in pods.extract_if(.., |pod| !guard.allows(pod.address.ip())) {
            credentials =
                Err(format!("pod {} has an address that no pod should have", refused.name));
        }
        Ok(Self {
            wanted: BTreeMap::new(),
            deployment: wired.map(|(target, _)| target.name().into()).unwrap_or_default(),
            pods,
            credentials,
            requested_at: chat_ui.annotations().get(REQUESTED_AT).cloned(),
        })
    }

    /// `allowed` is `None` if the pods' revisions could not be read. Overrides then stay as they
    /// are, unless the plan takes them away.
    pub fn wanting(
        self,
        ctx: &ReconcileContext,
        planned: &Config,
        mut allowed: Option<BTreeMap<String, Override>>,
    ) -> Self {
        let wanted = planned.servers.iter().filter_map(|(name, part)| {
            let wanted = match &mut allowed {
                Some(allowed) => allowed.remove(name)?,
                None => Override { audience: part.audience.clone()?, entry: None },
            };
            Some((name.clone(), Wanted::new(ctx.key(), part.server.clone(), wanted)))
        });
        Self { wanted: wanted.collect(), ..self }
    }
}

fn if_ready(pod: &v1::Pod, port: u16) -> Option<Pod> {
    let status = pod.status.as_ref().filter(|_| pod.metadata.deletion_timestamp.is_none())?;
    status.conditions.iter().flatten().find(|it| it.type_ == "Ready" && it.status == "True")?;
    let address = SocketAddr::new(status.pod_ip.as_ref()?.parse().ok()?, port);
    Some(Pod { name: pod.name_any(), address })
}

fn credentials_in(name: &str, secret: Option<&Secret>) -> Result<Credentials, String> {
    let name = quoted(name);
    let secret = secret
        .ok_or_else(|| format!("there is no Secret {name}; create it, or change adminAPI"))?;
    let text = |key: &str| {
        let value = secret.data.as_ref().and_then(|data| str::from_utf8(&data.get(key)?.0).ok());
        // A value that was read from a file often ends with a newline.
        let value = value.map(|it| it.trim_end_matches(['\r', '\n'])).filter(|it| !it.is_empty());
        value
            .map(str::to_owned)
            .ok_or_else(|| format!("the Secret {name} has no text under the key {key}; add it"))
    };
    Ok(Credentials { email: text("email")?, password: text("password")? })
}
