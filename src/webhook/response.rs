//! Our answer to a review, shaped so that kubectl, Helm and the audit log each show all of it.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::*;
use json_patch::Patch;
use kube::core::{
    Status,
    response::{StatusCause, StatusDetails},
};
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::request::ResourceKind;
use crate::{
    api::AdmissionMode,
    policy::{Decision, Finding},
};

/// Past 4096 characters in all, the API server truncates every warning and silently drops some.
const MAX_WARNING_BYTES: usize = 4000;
const MAX_AUDIT_BYTES: usize = 16 << 10;
/// Enough for hundreds of findings, which is more than any real spec has.
const MAX_DENIAL_BYTES: usize = 256 << 10;

/// The result of a review, as metrics, logs and audit annotations name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Allowed,
    Denied,
    /// `enforce` would have denied it.
    Warned,
    /// `enforce` would have denied it.
    Audited,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Allowed, Self::Denied, Self::Warned, Self::Audited];

    pub fn of(decision: &Decision, mode: AdmissionMode) -> Self {
        match mode {
            _ if decision.violations.is_empty() => Self::Allowed,
            _ if !decision.denials.is_empty() => Self::Denied,
            AdmissionMode::Audit => Self::Audited,
            _ => Self::Warned,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Denied => "denied",
            Self::Warned => "warned",
            Self::Audited => "audited",
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Response {
    uid: String,
    allowed: bool,
    status: Option<Box<Status>>,
    patch_type: Option<&'static str>,
    patch: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    /// The API server puts the webhook's name and a slash before each key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    audit_annotations: BTreeMap<&'static str, String>,
}

impl Response {
    pub fn allow() -> Self {
        Self { allowed: true, ..Self::default() }
    }

    pub fn patch(patch: &Patch) -> Self {
        let patch = (!patch.is_empty()).then(|| BASE64_STANDARD.encode(patch.to_string()));
        Self { patch_type: patch.as_ref().map(|_| "JSONPatch"), patch, ..Self::allow() }
    }

    pub fn verdict(
        kind: ResourceKind,
        name: &str,
        findings: &[Finding],
        decision: &Decision,
        mode: AdmissionMode,
    ) -> Self {
        if findings.is_empty() {
            return Self::allow();
        }
        let outcome = Outcome::of(decision, mode);
        let mut warnings = decision.warnings.clone();
        warnings.sort_by_key(|finding| !finding.is_error());
        Self {
            allowed: outcome != Outcome::Denied,
            status: (outcome == Outcome::Denied).then(|| denial(kind, name, &decision.denials)),
            warnings: lines(&warnings, MAX_WARNING_BYTES),
            audit_annotations: BTreeMap::from([
                ("decision", outcome.as_str().into()),
                ("mode", mode.as_str().into()),
                ("rules", rule_ids(findings)),
                ("findings", lines(&Vec::from_iter(findings), MAX_AUDIT_BYTES).join("\n")),
            ]),
            ..Self::default()
        }
    }

    /// The AdmissionReview that answers the request with this uid.
    pub fn to(self, uid: String) -> Review {
        let response = Self { uid, ..self };
        Review { api_version: "admission.k8s.io/v1", kind: "AdmissionReview", response }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    api_version: &'static str,
    kind: &'static str,
    response: Response,
}

/// Each id once, sorted and joined by commas.
pub fn rule_ids(findings: &[Finding]) -> String {
    let ids: BTreeSet<_> = findings.iter().map(|finding| finding.rule.id).collect();
    Vec::from_iter(ids).join(",")
}

/// kubectl prints the causes of one failing object. For several it prints the message, as Helm does.
fn denial(kind: ResourceKind, name: &str, denials: &[&Finding]) -> Box<Status> {
    let (kind, lines) = (kind.as_str(), lines(denials, MAX_DENIAL_BYTES));
    let causes = denials.iter().take(lines.len()).map(|finding| StatusCause {
        reason: "FieldValueInvalid".into(),
        message: finding.message(),
        field: finding.field.clone(),
    });
    let details = StatusDetails {
        name: name.into(),
        group: "core.navique.com".into(),
        kind: kind.into(),
        uid: String::new(),
        causes: causes.collect(),
        retry_after_seconds: 0,
    };
    let message = format!("{kind} {name:?} is invalid:\n* {}", lines.join("\n* "));
    Status::failure(&message, "Invalid").with_code(422).with_details(details).boxed()
}

/// As many findings as fit, then how many did not.
fn lines(findings: &[&Finding], limit: usize) -> Vec<String> {
    let mut bytes = 0;
    let fitting = findings.iter().map(ToString::to_string).take_while(|line| {
        bytes += line.len();
        bytes <= limit
    });
    let mut lines: Vec<_> = fitting.collect();
    if lines.len() < findings.len() {
        let more = findings.len() - lines.len();
        lines.push(format!("and {more} more; `kubectl mcp lint` lists them all"));
    }
    lines
}
