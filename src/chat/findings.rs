//! A plan as findings, for admission, `lint`, `audit` and the policy reports.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    grant::{label_selector, not_allowed},
    members::Member,
    objects::{Lookup, Objects, Server},
    plan::{Input, Plan},
    target::NoTarget,
};
use crate::{
    api::NamespacedName,
    policy::{
        self, BASE_CONFIG, Fault, Finding, Reason, Severity, Unwired,
        tools::cost::crowded_model_specs,
    },
};

impl Member {
    /// Why it is left out, if that calls for a warning. A server that has not been read may exist.
    pub fn fault(&self) -> Option<&Unwired> {
        let is_read = !matches!(self.stored, Lookup::NotRead);
        self.left_out.as_ref().filter(|why| is_read && why.reason != Reason::Disabled)
    }
}

impl Plan {
    /// The findings on the ChatUI's own fields and on its references.
    pub fn chat_ui_findings(&self, Input { chat_ui, spec, platform, .. }: Input) -> Vec<Finding> {
        [policy::check_chat_ui(spec, platform.facts(&chat_ui.namespace)), self.reference_findings()]
            .concat()
    }

    /// The warning on a base config or a CA bundle that cannot be used, or that is required.
    pub fn base_warning(&self, input: Input) -> Option<Finding> {
        let (reason, message) = match (&self.base_fault, &self.target) {
            (Some(fault), _) => (fault.reason(), fault.message(input.spec, &self.base_findings)),
            (_, Err(why @ NoTarget::BaseConfigRequired)) => (why.reason(), why.to_string()),
            _ => return None,
        };
        let fault =
            Fault::new(format!("the config cannot be rolled out as declared ({reason})"), message);
        Some(Finding::new(&BASE_CONFIG, "spec.librechat", fault).with_severity(Severity::Warning))
    }

    /// The warnings on `spec.mcpRefs`.
    pub fn reference_findings(&self) -> Vec<Finding> {
        let listed = self.members.iter().take_while(|member| !member.is_attached()).enumerate();
        let findings = listed.filter_map(|(index, member)| match member.fault() {
            Some(why) => Some(policy::ref_unwired(index, &member.key.name, why)),
            None => member.advice.clone(),
        });
        findings.collect()
    }

    /// A warning for each server that names the ChatUI and is left out, unless the server has
    /// findings of its own.
    pub fn attachment_findings(
        &self,
        input: Input,
        objects: &dyn Objects,
    ) -> Vec<(NamespacedName, Finding)> {
        let members = BTreeMap::from_iter(self.members.iter().map(|member| (&member.key, member)));
        let findings = objects.attaching(input.chat_ui).into_iter().filter_map(|server| {
            let why = match members.get(&server.key()) {
                Some(member) => member.fault()?.clone(),
                None => not_admitted(input, &server, objects),
            };
            input.platform.resolve(&server).ok()?;
            let index = server
                .spec
                .as_ref()
                .ok()?
                .chat_ui_refs
                .iter()
                .position(|it| it.names(input.chat_ui))?;
            Some((server.key(), policy::not_attached(index, why.reason.as_str(), &why.message)))
        });
        findings.collect()
    }

    /// The places where the base config names a server that the ChatUI does not have.
    pub fn unknown_server_findings(&self) -> Vec<Finding> {
        let names = self.members.iter().filter_map(|member| member.server_name.as_deref());
        self.config.base.base.unknown_servers(names)
    }

    /// The model specs that get too many tools. `probed` has counts that are newer than the statuses.
    pub fn model_spec_findings(&self, probed: &BTreeMap<NamespacedName, usize>) -> Vec<Finding> {
        let counts = self.members.iter().filter_map(|member| {
            let stored = || member.stored()?.status.probe.as_ref()?.tool_count.try_into().ok();
            let count = probed.get(&member.key).copied().or_else(stored)?;
            Some((member.wired_name()?.as_str(), count))
        });
        crowded_model_specs(self.config.base.base.model_specs(), &counts.collect())
    }

    /// The servers that the ChatUI's status shows as wired, and that this plan leaves out.
    pub fn newly_left_out(&self, input: Input) -> impl Iterator<Item = (&Member, &Unwired)> {
        let wired = input.status.iter().filter(|entry| entry.wired);
        let wired = BTreeSet::from_iter(wired.map(|entry| entry.key(input.chat_ui)));
        self.members
            .iter()
            .filter(move |it| wired.contains(&it.key))
            .filter_map(|it| Some((it, it.fault()?)))
    }
}

fn not_admitted(input: Input, server: &Server, objects: &dyn Objects) -> Unwired {
    let mut refusal = not_allowed(input.chat_ui);
    let has_labels =
        objects.namespace(&server.key().namespace).is_some_and(|it| it.labels.is_some());
    if !has_labels && label_selector(input.spec).is_some() {
        refusal.message = "the ChatUI selects namespaces by label, and this one's labels are not \
                           known here; add its Namespace manifest"
            .into();
    }
    refusal
}
