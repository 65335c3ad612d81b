//! What a rule is. The rules themselves are in `rules/`.

use super::{
    facts::Facts,
    fault::{Fault, Faults},
    subject::{Subject, Template, UrlField},
};
use crate::api::ChatUiSpec;

#[derive(Debug)]
pub struct Rule {
    /// Public, and never reused.
    pub id: &'static str,
    pub class: Class,
    /// The condition under which the rule passes.
    pub summary: &'static str,
    /// What would go wrong without the rule.
    pub reason: &'static str,
    pub example: Example,
    /// Empty for a rule that needs other objects or a file. Its caller builds the finding instead.
    pub(super) checks: &'static [Check],
}

impl Rule {
    /// A check that admission does not make. `failing` and `passing` are whole files.
    pub const fn lint(
        id: &'static str,
        summary: &'static str,
        reason: &'static str,
        [failing, passing]: [&'static str; 2],
    ) -> Self {
        let example = Example { kind: ExampleKind::File, given: Given::Nothing, failing, passing };
        Self { id, class: Class::Lint, summary, reason, example, checks: &[] }
    }

    pub fn severity(&self) -> Severity {
        if self.class == Class::Advice { Severity::Warning } else { Severity::Error }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// LibreChat would not load the server, or could not connect to it.
    Spec,
    /// The server could reach or receive what it must not.
    Security,
    License,
    /// The platform team's own limits. They deny new violations, but never remove a stored server
    /// from the config.
    Policy,
    /// Probably a mistake, and never a denial.
    Advice,
    /// About files, or about objects that the webhook never sees. Each finding has its own severity.
    Lint,
    /// Checked by a probe, on the tools that a server lists.
    Probe,
}

impl Class {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Security => "security",
            Self::License => "license",
            Self::Policy => "policy",
            Self::Advice => "advice",
            Self::Lint => "lint",
            Self::Probe => "probe",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Check {
    Server(fn(&Subject, &mut Faults)),
    ChatUi(fn(&ChatUiSpec, &mut Faults)),
    /// Runs on each URL of an MCPServer or a ChatUI.
    Url(fn(&UrlField, Facts) -> Option<Fault>),
    /// Runs on each text in which LibreChat expands `${VAR}` and `{{placeholders}}`.
    Template(fn(&Template, &Subject) -> Option<Fault>),
}

/// Two specs in YAML, for an object `docs` in the namespace `team-a`. The tests run every one.
#[derive(Debug)]
pub struct Example {
    pub kind: ExampleKind,
    pub given: Given,
    pub failing: &'static str,
    pub passing: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExampleKind {
    McpServer,
    ChatUi,
    /// A whole file, and not only a spec.
    File,
}

/// How an example's cluster differs from one with a full license and no PlatformConfig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Nothing,
    /// A PlatformConfig's `spec.mcp`, in YAML.
    Settings(&'static str),
    NoLicense,
    LicenseInGrace,
    /// The ChatUI `chat/main` admits the namespace.
    SharedChatUi,
    /// The same, and the server is wired there with this spec.
    Wired(&'static str),
    /// A ChatUI lists the server, and another of its servers holds this name.
    NameHeld(&'static str),
    /// The one Secret that the requester may get.
    OnlySecret(&'static str),
    /// The one MCPServer that exists.
    OnlyServer(&'static str),
    /// The one MCPServer that exists, which is in the cluster and has `oauth: {interactive: {}}`.
    PrivateOAuthServer(&'static str),
}

impl Example {
    pub(super) const fn server(failing: &'static str, passing: &'static str) -> Self {
        Self { kind: ExampleKind::McpServer, given: Given::Nothing, failing, passing }
    }

    pub(super) const fn chat_ui(failing: &'static str, passing: &'static str) -> Self {
        Self { kind: ExampleKind::ChatUi, given: Given::Nothing, failing, passing }
    }

    pub(super) const fn given(self, given: Given) -> Self {
        Self { given, ..self }
    }
}
