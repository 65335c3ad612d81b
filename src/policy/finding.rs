//! The one type for everything that admission, the reconciler and `lint` report.
//!
//! A finding never quotes a URL or a header's value, since either may hold a credential.

use std::fmt;

use super::{
    fault::Fault,
    rule::{Rule, Severity},
};
use crate::yaml::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Such as `spec.external.headers[X-Team]` or `spec.stdio.args[0]`.
    pub field: String,
    /// Where the field is in its file. Empty if the object was not read from a file.
    pub span: Span,
    pub problem: String,
    /// Empty if the problem already says what to do.
    pub remedy: String,
    /// The name of the Secret that the finding is about.
    pub secret: Option<String>,
    /// The offending value, which tells a new violation from one that the stored object has too.
    offender: String,
}

impl Finding {
    pub fn new(rule: &'static Rule, field: impl Into<String>, fault: Fault) -> Self {
        let Fault { problem, remedy, offender } = fault;
        let (severity, field) = (rule.severity(), field.into());
        Self { rule, severity, field, span: 0..0, problem, remedy, secret: None, offender }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn with_secret(self, name: &str) -> Self {
        Self { secret: Some(name.to_owned()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The problem and its remedy, on one line.
    pub fn text(&self) -> String {
        let separator = if self.remedy.is_empty() { "" } else { "; " };
        format!("{}{separator}{}", self.problem, self.remedy)
    }

    /// The finding without its field, ending in `[rule-id]`.
    pub fn message(&self) -> String {
        format!("{} [{}]", self.text(), self.rule.id)
    }

    /// The first few findings as one text, short enough for a condition or an Event.
    pub fn summarize(findings: &[&Self]) -> String {
        const SHOWN: usize = 5;
        let mut lines: Vec<_> = findings.iter().take(SHOWN).map(ToString::to_string).collect();
        if findings.len() > SHOWN {
            lines.push(format!("`kubectl mcp audit` lists {} more", findings.len() - SHOWN));
        }
        lines.join(". ")
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        (self.rule, &self.field, &self.offender) == (other.rule, &other.field, &other.offender)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.message())
    }
}
