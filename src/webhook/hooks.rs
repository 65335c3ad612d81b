//! The two hooks: gather the facts of one review, call the rule engine, and record the result.

use std::{collections::BTreeMap, sync::Arc};

use futures::future::join_all;
use jiff::Timestamp;
use kube::Client;
use serde::de::DeserializeOwned;

use super::{
    access::AccessReviews,
    caller::Caller,
    chat_uis::ChatUis,
    metrics::{Failure, Metrics},
    references::References,
    request::{Hook, Object, Request, ResourceKind},
    response::{Outcome, Response, rule_ids},
    settings::WatchedSettings,
};
use crate::{
    api::{
        AdmissionMode, ChatUiSpec, McpServerSpec, NamespacedName, ServerWiring, Unreadable, parse,
    },
    chat::{Input, Platform},
    policy::{self, Facts, Finding, SecretAccess, SecretUse, Severity},
};

pub struct Hooks {
    settings: WatchedSettings,
    access: AccessReviews,
    references: References,
    chat_uis: Arc<ChatUis>,
    pub metrics: Metrics,
}

/// The findings on a new spec, and on the one that it replaces.
#[derive(Default)]
struct Checked {
    findings: Vec<Finding>,
    stored: Vec<Finding>,
}

/// The part of a ChatUI's status that shows which server holds each name.
#[derive(Default, serde::Deserialize)]
struct Servers {
    servers: Vec<ServerWiring>,
}

impl Hooks {
    pub fn new(
        client: Client,
        settings: WatchedSettings,
        chat_uis: Arc<ChatUis>,
        metrics: Metrics,
    ) -> Self {
        let (access, references) = (AccessReviews::new(client.clone()), References::new(client));
        Self { settings, access, references, chat_uis, metrics }
    }

    pub async fn review(&self, hook: Hook, caller: Caller, request: &Request<'_>) -> Response {
        let Some(object) = &request.object else { return Response::allow() };
        match (hook, request.kind()) {
            // The schema is checked next, and explains a spec that does not parse better than we can.
            (Hook::Mutate, ResourceKind::McpServer) => parse(object.spec()).map_or_else(
                |_| Response::allow(),
                |spec| Response::patch(&policy::defaults_patch(&spec)),
            ),
            (Hook::Mutate, ResourceKind::ChatUi) => Response::allow(),
            (Hook::Validate, _) => match caller {
                Caller::ApiServer => self.validate(request, object).await,
                Caller::Unknown => self.validate_alone(request, object),
            },
        }
    }

    /// The strictest verdict on the object itself. It is not `async`, so it cannot call the API.
    fn validate_alone(&self, request: &Request<'_>, object: &Object<'_>) -> Response {
        self.metrics.count_failure(Failure::UnknownCaller);
        let (kind, namespace, name) = (request.kind(), &*request.namespace, &*object.metadata.name);
        // Exceptions and modes name other teams' servers and namespaces, so neither applies.
        let (mut settings, mode) =
            ((*self.settings.platform.get()).clone(), AdmissionMode::Enforce);
        settings.policy.exceptions.clear();
        let timeline = self.settings.license.get();
        let facts =
            Facts { namespace, settings: &settings, license: timeline.at(Timestamp::now()) };
        let findings = match kind {
            ResourceKind::McpServer => parse(object.spec()).map(|spec| {
                let secrets = policy::secret_uses(&spec);
                let denied = secrets
                    .iter()
                    .filter_map(|it| policy::secret_access(it, SecretAccess::Unknown));
                policy::check_server(name, &spec, facts).into_iter().chain(denied).collect()
            }),
            ResourceKind::ChatUi => parse(object.spec()).and_then(|spec| {
                let misspelled = policy::misspelled_fields(&parse(object.spec())?);
                Ok([misspelled, policy::check_chat_ui(&spec, facts)].concat())
            }),
        };
        let findings = findings.unwrap_or_else(|unreadable| vec![policy::unreadable(&unreadable)]);
        Response::verdict(kind, name, &findings, &policy::decide(&findings, &[], mode), mode)
    }

    async fn validate(&self, request: &Request<'_>, object: &Object<'_>) -> Response {
        let (kind, namespace, name) = (request.kind(), &*request.namespace, &*object.metadata.name);
        let settings = self.settings.platform.get();
        let (timeline, now) = (self.settings.license.get(), Timestamp::now());
        let settings = settings.at(now);
        let facts = Facts { namespace, settings: &settings, license: timeline.at(now) };
        let mut mode = settings.admission.mode_in(namespace);

        let old_text = request.old_object.as_ref().map(|old| old.spec().get());
        let checked = match kind {
            _ if old_text == Some(object.spec().get()) => Ok(Checked::default()),
            ResourceKind::McpServer => self.check_server(request, object, facts).await,
            // Boxed, so that the far more common review does not pay for this future's size.
            ResourceKind::ChatUi => Box::pin(self.check_chat_ui(request, object, facts)).await,
        };
        let Checked { findings, stored } = checked.unwrap_or_else(|unreadable| {
            if kind == ResourceKind::McpServer {
                // Always deny it: it may name Secrets, and only admission can check access to them.
                mode = AdmissionMode::Enforce;
            }
            Checked { findings: vec![policy::unreadable(&unreadable)], stored: Vec::new() }
        });

        let decision = policy::decide(&findings, &stored, mode);
        let outcome = Outcome::of(&decision, mode);
        self.metrics.count_review(kind, outcome, &findings, mode);
        if outcome != Outcome::Allowed {
            let (kind, decision, rules) = (kind.as_str(), outcome.as_str(), rule_ids(&findings));
            tracing::info!(kind, namespace, name, decision, rules, "a spec breaks the rules");
        }
        Response::verdict(kind, name, &findings, &decision, mode)
    }

    async fn check_server(
        &self,
        request: &Request<'_>,
        object: &Object<'_>,
        facts: Facts<'_>,
    ) -> Result<Checked, Unreadable> {
        let (name, spec) = (&object.metadata.name, parse::<McpServerSpec>(object.spec())?);
        let old = old_spec(request);
        if old.as_ref().is_some_and(|old| policy::is_unchanged(old, &spec)) {
            return Ok(Checked::default());
        }
        let mut findings = policy::check_server(name, &spec, facts);
        let stored = old.as_ref().filter(|_| findings.iter().any(Finding::is_error));
        let stored = stored.map(|old| policy::check_server(name, old, facts));
        let is_sound = !findings.iter().any(Finding::is_error);

        findings.extend(self.check_access(request, &policy::secret_uses(&spec)).await);
        if is_sound {
            findings.extend(self.chat_uis.check(name, spec, old, facts));
        }
        Ok(Checked { findings, stored: stored.unwrap_or_default() })
    }

    async fn check_access(&self, request: &Request<'_>, uses: &[SecretUse<'_>]) -> Vec<Finding> {
        let (user, namespace) = (request.user_info, &*request.namespace);
        let mut names = Vec::from_iter(uses.iter().map(|used| used.name));
        names.sort_unstable();
        names.dedup();
        names.retain(|name| !self.access.was_allowed(user, namespace, name));
        if names.is_empty() {
            return Vec::new();
        }
        let review = async |name| match self.access.may_get(user, namespace, name).await {
            Ok(true) => (name, SecretAccess::Allowed),
            Ok(false) => (name, SecretAccess::Denied),
            Err(error) => {
                tracing::warn!(error = format!("{error:#}"), "cannot review access to a Secret");
                self.metrics.count_failure(Failure::AccessReview);
                (name, SecretAccess::Unknown)
            }
        };
        let answers = BTreeMap::from_iter(join_all(names.into_iter().map(review)).await);
        uses.iter().filter_map(|it| policy::secret_access(it, *answers.get(it.name)?)).collect()
    }

    async fn check_chat_ui(
        &self,
        request: &Request<'_>,
        object: &Object<'_>,
        facts: Facts<'_>,
    ) -> Result<Checked, Unreadable> {
        let spec = parse::<ChatUiSpec>(object.spec())?;
        let mut findings = policy::misspelled_fields(&parse(object.spec())?);
        // A field that is already stored may be another operator's, whose updates must go on.
        let stored = policy::misspelled_fields(&old_spec(request).unwrap_or_default());
        for finding in findings.iter_mut().filter(|finding| stored.contains(finding)) {
            finding.severity = Severity::Warning;
        }
        // The parsed specs are also equal if only another operator's fields have changed.
        let old = old_spec(request);
        if old.as_ref() == Some(&spec) {
            return Ok(Checked { findings, stored: Vec::new() });
        }
        findings.extend(policy::check_chat_ui(&spec, facts));
        let login = policy::login_use(&spec, old.as_ref());
        findings.extend(self.check_access(request, login.as_slice()).await);
        let status = request.old_object.as_ref().and_then(|old| parse::<Servers>(old.status?).ok());
        let (status, key) = (
            status.unwrap_or_default(),
            NamespacedName::new(facts.namespace, &object.metadata.name),
        );
        let platform = Platform::new(facts.settings, facts.license);
        let input = Input { chat_ui: &key, spec: &spec, status: &status.servers, platform };
        let (unwired, outcome) = self.references.check(input).await;
        findings.extend(unwired);
        if let Err(error) = outcome {
            tracing::warn!(error = format!("{error:#}"), "cannot read a ChatUI's servers");
            self.metrics.count_failure(Failure::ServerLookup);
        }
        // Other ChatUI errors always deny an update, even if the stored object has them too.
        Ok(Checked { findings, stored: Vec::new() })
    }
}

/// If the stored spec cannot be parsed, the update is checked like a create.
fn old_spec<T: DeserializeOwned>(request: &Request) -> Option<T> {
    parse(request.old_object.as_ref()?.spec()).ok()
}
