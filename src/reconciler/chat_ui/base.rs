//! Chooses the base config to render over, and says how that went.

use super::{members::Server, output::Outputs};
use crate::{
    api::{BaseConfigRef, ChatUiSpec},
    policy::{self, Chat, Finding, attachment::needs_labels},
    reconciler::{kube::status::DesiredCondition, reconcile_context::ReconcileContext},
    render::{Base, ca_bundle, deployment::config_map_name},
    text::quoted,
};

const RENDERED: &str = "Rendered";

pub struct ChosenBase {
    pub base: Base,
    /// False for the empty base of a ChatUI that names none.
    pub is_users: bool,
    /// The condition ConfigRendered, if the output can be written.
    pub condition: DesiredCondition,
}

impl ChosenBase {
    /// Adds to the condition what LibreChat may object to. It is only reported, since the user's
    /// LibreChat may know better.
    pub fn with_findings(mut self, chat: &Chat, servers: &[Server]) -> Self {
        if !self.is_users || !self.condition.is_met {
            return self;
        }
        let mut findings = self.base.schema_findings(chat.allows_native_tools);
        findings.retain(|finding| self.base.unknown_keys().all(|key| key != finding.field));
        findings.extend(
            self.base
                .unknown_servers(servers.iter().filter_map(|it| it.member.server_name.as_deref())),
        );
        if findings.is_empty() {
            return self;
        }
        findings.sort_by_key(|finding| !finding.is_error());
        let summary = Finding::summarize(&Vec::from_iter(&findings));
        let message = format!("LibreChat may refuse or ignore parts of the base config. {summary}");
        if self.condition.reason == RENDERED {
            self.condition = DesiredCondition::met("BaseConfigMismatch", message).with_warning();
        } else {
            self.condition.message += &format!(". {message}");
        }
        self
    }
}

/// The base that the spec names, or else the last good one. Fails with the condition ConfigRendered
/// if there is neither.
pub async fn choose(
    ctx: &ReconcileContext<'_>,
    spec: &ChatUiSpec,
    outputs: &Outputs,
) -> anyhow::Result<Result<ChosenBase, DesiredCondition>> {
    let mut condition = match read(ctx, spec).await? {
        Ok(base) => {
            let (condition, is_users) =
                (rendered_over(ctx, &base, spec), spec.base_config_ref().is_some());
            return Ok(Ok(ChosenBase { base, is_users, condition }));
        }
        Err(condition) => condition,
    };
    let Some((base, is_users)) = outputs.last_good_base() else {
        condition.message += ". Until then nothing is written, since there is no last good base";
        return Ok(Err(condition));
    };
    condition.message += ". Until then the servers are rendered over the last good base";
    Ok(Ok(ChosenBase { base, is_users, condition }))
}

async fn read(
    ctx: &ReconcileContext<'_>,
    spec: &ChatUiSpec,
) -> anyhow::Result<Result<Base, DesiredCondition>> {
    let base = read_config(ctx, spec.base_config_ref()).await?;
    let Some(reference) = spec.ca_bundle_ref() else { return Ok(base) };
    let config_map = ctx.config_map(&ctx.key().sibling(&reference.name)).await?;
    let bundle = ca_bundle::in_config_map(reference, config_map.as_ref())
        .map_err(|error| DesiredCondition::unmet(error.reason, error.to_string()));
    Ok(base.and_then(|base| Ok(base.with_ca_bundle(Some(bundle?)))))
}

async fn read_config(
    ctx: &ReconcileContext<'_>,
    reference: Option<&BaseConfigRef>,
) -> anyhow::Result<Result<Base, DesiredCondition>> {
    let Some(reference) = reference else { return Ok(Ok(Base::default())) };
    let place = format!("key {} of ConfigMap {}", quoted(reference.key()), quoted(&reference.name));
    let config_map = ctx.config_map(&ctx.key().sibling(&reference.name)).await?;
    let Some(text) = config_map.and_then(|found| found.data?.remove(reference.key())) else {
        let message = format!("there is no {place}; create it, or change baseConfigRef");
        return Ok(Err(DesiredCondition::unmet("BaseConfigNotFound", message)));
    };
    let invalid = |error| DesiredCondition::unmet("BaseConfigInvalid", format!("{place}: {error}"));
    Ok(Base::parse(&text).map_err(invalid))
}

fn rendered_over(ctx: &ReconcileContext, base: &Base, spec: &ChatUiSpec) -> DesiredCondition {
    let unknown: Vec<_> = base.unknown_keys().map(quoted).collect();
    let findings = policy::check_chat_ui(spec, ctx.config.facts(&ctx.key().namespace));
    let errors: Vec<_> = findings.iter().filter(|finding| finding.is_error()).collect();
    let mut selectors = spec.allowed_servers.iter().map(|entry| &entry.namespace_selector);
    let ignored = selectors.position(|selector| selector.as_ref().is_some_and(needs_labels));
    if !unknown.is_empty() {
        let message = format!(
            "LibreChat exits on a top-level key that it does not know, so check these keys of the \
             base config, which were kept: {}",
            unknown.join(", ")
        );
        DesiredCondition::met("UnknownBaseKeys", message).with_warning()
    } else if !errors.is_empty() {
        let message = format!("these fields count as unset. {}", Finding::summarize(&errors));
        DesiredCondition::met("FieldsIgnored", message).with_warning()
    } else if let Some(index) = ignored.filter(|_| ctx.context.options.is_confined()) {
        let message = format!(
            "spec.allowedServers[{index}].namespaceSelector admits nobody, because a reconciler \
             with --watch-namespaces may not read namespaces' labels; name each namespace instead"
        );
        DesiredCondition::met("SelectorIgnored", message).with_warning()
    } else {
        let name = config_map_name(&ctx.key().name);
        DesiredCondition::met(RENDERED, format!("the config is in ConfigMap {name}"))
    }
}
