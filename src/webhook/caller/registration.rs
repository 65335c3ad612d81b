//! The two validating webhook configurations, and the next write that they need.
//!
//! The replicas write only fields that the chart leaves out, so a GitOps tool sees no drift. One
//! configuration cannot do that: without a path it would fail on the replicas of 0.2.0, which answer
//! only at `/validate` and still serve when the new chart is applied. So there are two:
//!
//! - The public one has the path `/validate`. It is in use until the private one takes over.
//! - The private one has no path and no rules in the chart, and so matches nothing until the
//!   replicas add both. They then turn the public one off with a match condition.
//!
//! The invariant: no write leaves both off.

use k8s_openapi::api::admissionregistration::v1::{
    RuleWithOperations, ValidatingWebhook, ValidatingWebhookConfiguration as Configuration,
};
use kube::ResourceExt;
use serde_json::{Value, json};

pub const PUBLIC_CONFIGURATION: &str = "mcp-gate";
pub const PRIVATE_CONFIGURATION: &str = "mcp-gate-private";
pub const FIELD_MANAGER: &str = "mcp-webhook-registrar";

const WEBHOOK: &str = "validate.core.navique.com";
const PUBLIC_PATH: &str = "/validate";
/// Announces the next secret path, so that a replica whose watch is stuck still knows it.
const NEXT_PATH: &str = "core.navique.com/next-path";
/// A match condition that only a chart with a private configuration has.
const CHART_CONDITION: &str = "spec-differs";
/// The match condition that turns the public configuration off. The chart of 0.2.0 has a condition
/// of this name, so a rollback overwrites ours and turns it on again, even with no replica running.
const OFF_CONDITION: &str = "spec-changed";
const NEVER: &str = "false";

#[derive(Clone, Debug)]
pub struct Registration {
    pub public: Option<Configuration>,
    pub private: Option<Configuration>,
}

/// What the registrar knows besides the configurations.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    /// Every replica that may be called understands secret paths.
    pub are_replicas_current: bool,
    pub is_path_due: bool,
    /// Two new random texts.
    pub secrets: &'a [String; 2],
}

/// A strategic merge patch, which fails if the configuration has changed since it was read.
#[derive(Debug)]
pub struct Write {
    pub configuration: &'static str,
    pub patch: Value,
    pub purpose: &'static str,
}

impl Registration {
    /// The paths at which an API server may call us.
    pub fn paths(&self) -> Vec<String> {
        let public = webhook(&self.public).filter(|it| !is_off(it)).map(|_| PUBLIC_PATH);
        let paths = [self.secret_path(), self.next_path(), public];
        paths.into_iter().flatten().map(String::from).collect()
    }

    pub fn secret_path(&self) -> Option<&str> {
        let service = webhook(&self.private)?.client_config.service.as_ref()?;
        service.path.as_deref().filter(|path| is_secret(path))
    }

    fn next_path(&self) -> Option<&str> {
        let path = self.private.as_ref()?.annotations().get(NEXT_PATH)?;
        is_secret(path).then_some(path)
    }

    /// Whether the API server calls the private configuration.
    pub fn is_private_on(&self) -> bool {
        webhook(&self.private).is_some_and(|private| !rules(private).is_empty())
    }

    pub fn next_write(&self, conditions: Conditions) -> Option<Write> {
        let public = webhook(&self.public).filter(|it| condition(it, CHART_CONDITION).is_some())?;
        self.write_private(public, conditions)
            .or_else(|| self.switch_public(public))
            .or_else(|| self.disown_public())
    }

    fn write_private(&self, public: &ValidatingWebhook, conditions: Conditions) -> Option<Write> {
        let private = webhook(&self.private)?;
        let has_ca = private.client_config.ca_bundle.as_ref().is_some_and(|it| !it.0.is_empty());
        let may_use = self.is_private_on() || (conditions.are_replicas_current && has_ca);
        let is_right = self.secret_path().is_some() && rules(private) == rules(public);
        if !may_use || (is_right && !conditions.is_path_due) {
            return None;
        }
        let [path, next] = conditions.secrets.each_ref().map(|it| format!("{PUBLIC_PATH}/{it}"));
        let service = json!({"path": self.next_path().unwrap_or(&path)});
        let patch = json!({
            "metadata": {
                "resourceVersion": self.private.as_ref()?.resource_version(),
                "annotations": {NEXT_PATH: next},
            },
            "webhooks": [
                {"name": WEBHOOK, "clientConfig": {"service": service}, "rules": rules(public)},
            ],
        });
        Some(Write { configuration: PRIVATE_CONFIGURATION, patch, purpose: "new secret path" })
    }

    /// An API server reads both configurations from one watch, so it sees our writes in order.
    fn switch_public(&self, public: &ValidatingWebhook) -> Option<Write> {
        let (condition, purpose) = match (self.is_private_on(), is_off(public)) {
            (true, false) => (json!({"name": OFF_CONDITION, "expression": NEVER}), "turn it off"),
            (false, true) => (json!({"name": OFF_CONDITION, "$patch": "delete"}), "turn it on"),
            _ => return None,
        };
        let patch = json!({
            "metadata": {"resourceVersion": self.public.as_ref()?.resource_version()},
            "webhooks": [{"name": WEBHOOK, "matchConditions": [condition]}],
        });
        Some(Write { configuration: PUBLIC_CONFIGURATION, patch, purpose })
    }

    /// A rollback by server-side apply would conflict with a field manager of [`OFF_CONDITION`].
    fn disown_public(&self) -> Option<Write> {
        let public = self.public.as_ref()?;
        let (ours, others): (Vec<_>, Vec<_>) = public
            .managed_fields()
            .iter()
            .partition(|entry| entry.manager.as_deref() == Some(FIELD_MANAGER));
        // The API server ignores an empty list. It takes one empty entry to mean none.
        let others = if others.is_empty() { json!([{}]) } else { json!(others) };
        let metadata =
            json!({"resourceVersion": public.resource_version(), "managedFields": others});
        let (patch, purpose) = (json!({"metadata": metadata}), "give up field ownership");
        (!ours.is_empty()).then_some(Write { configuration: PUBLIC_CONFIGURATION, patch, purpose })
    }
}

fn webhook(configuration: &Option<Configuration>) -> Option<&ValidatingWebhook> {
    configuration.as_ref()?.webhooks.iter().flatten().find(|webhook| webhook.name == WEBHOOK)
}

fn rules(webhook: &ValidatingWebhook) -> &[RuleWithOperations] {
    webhook.rules.as_deref().unwrap_or_default()
}

fn condition<'a>(webhook: &'a ValidatingWebhook, name: &str) -> Option<&'a str> {
    let mut conditions = webhook.match_conditions.iter().flatten();
    conditions.find(|it| it.name == name).map(|it| &*it.expression)
}

fn is_off(webhook: &ValidatingWebhook) -> bool {
    condition(webhook, OFF_CONDITION) == Some(NEVER)
}

fn is_secret(path: &str) -> bool {
    let secret = path.strip_prefix(PUBLIC_PATH).and_then(|rest| rest.strip_prefix('/'));
    secret.is_some_and(|it| it.len() >= 32 && it.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use k8s_openapi::ByteString;

    use super::*;

    /// As the kustomize base installs them, with a CA.
    fn installed() -> Registration {
        let read = |text: &str| {
            let mut objects = serde_saphyr::from_multiple::<Value>(text).unwrap();
            let mut it: Configuration = serde_json::from_value(objects.pop().unwrap()).unwrap();
            it.webhooks.as_mut().unwrap()[0].client_config.ca_bundle = Some(ByteString(vec![1]));
            Some(it)
        };
        Registration {
            public: read(include_str!("../../../manifests/base/webhooks.yaml")),
            private: read(include_str!("../../../manifests/base/private-webhook.yaml")),
        }
    }

    fn entry(configuration: &mut Option<Configuration>) -> &mut ValidatingWebhook {
        &mut configuration.as_mut().unwrap().webhooks.as_mut().unwrap()[0]
    }

    fn turn_public_off(registration: &mut Registration) {
        let off = serde_json::from_value(json!({"name": OFF_CONDITION, "expression": NEVER}));
        entry(&mut registration.public).match_conditions.as_mut().unwrap().push(off.unwrap());
    }

    fn path(digit: &str) -> String {
        format!("/validate/{}", digit.repeat(64))
    }

    fn private_on() -> Registration {
        let mut it = installed();
        entry(&mut it.private).rules = entry(&mut it.public).rules.clone();
        entry(&mut it.private).client_config.service.as_mut().unwrap().path = Some(path("1"));
        it.private.as_mut().unwrap().annotations_mut().insert(NEXT_PATH.into(), path("2"));
        it
    }

    fn next(it: &Registration, are_replicas_current: bool, is_path_due: bool) -> Option<Write> {
        let secrets = &["a", "b"].map(|digit| digit.repeat(64));
        it.next_write(Conditions { are_replicas_current, is_path_due, secrets })
    }

    fn purpose(registration: &Registration) -> Option<&'static str> {
        next(registration, true, false).map(|write| write.purpose)
    }

    #[test]
    fn the_private_configuration_waits_for_current_replicas_and_a_ca() {
        let mut registration = installed();
        assert_eq!(registration.paths(), ["/validate"]);
        assert_eq!(purpose(&registration), Some("new secret path"));
        assert!(next(&registration, false, true).is_none());
        entry(&mut registration.private).client_config.ca_bundle = None;
        assert_eq!(purpose(&registration), None);
    }

    #[test]
    fn the_public_configuration_is_off_exactly_while_the_private_one_is_on() {
        let mut registration = private_on();
        assert_eq!(purpose(&registration), Some("turn it off"));
        turn_public_off(&mut registration);
        assert_eq!(
            (purpose(&registration), registration.paths()),
            (None, vec![path("1"), path("2")])
        );
        registration.private = None;
        assert_eq!(purpose(&registration), Some("turn it on"));
    }

    #[test]
    fn a_due_path_is_replaced_by_the_announced_one() {
        let patch = next(&private_on(), false, true).unwrap().patch;
        assert_eq!(patch["webhooks"][0]["clientConfig"]["service"]["path"], path("2"));
        assert_eq!(patch["metadata"]["annotations"][NEXT_PATH], path("b"));
    }

    #[test]
    fn a_guessable_path_is_replaced_and_never_trusted() {
        for weak in ["/", "/validate", "/validate/1"] {
            let mut registration = private_on();
            turn_public_off(&mut registration);
            let service = &mut entry(&mut registration.private).client_config.service;
            service.as_mut().unwrap().path = Some(weak.into());
            assert_eq!(registration.paths(), [path("2")]);
            assert_eq!(purpose(&registration), Some("new secret path"));
        }
    }

    #[test]
    fn a_configuration_that_was_rolled_back_is_left_alone() {
        let mut registration = private_on();
        entry(&mut registration.public).match_conditions.as_mut().unwrap()[0].name =
            OFF_CONDITION.into();
        assert!(next(&registration, true, true).is_none());
        assert!(registration.paths().contains(&"/validate".into()));
    }
}
