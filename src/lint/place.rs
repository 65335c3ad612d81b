//! Findings at a place in a file.

use std::fmt::Display;

pub use crate::yaml::Place;
use crate::{
    policy::{Fault, Finding, Rule, Severity},
    yaml::Node,
};

impl Rule {
    pub fn error(
        &'static self,
        at: &Place,
        problem: impl Display,
        remedy: impl Display,
    ) -> Finding {
        let mut finding = Finding::new(self, &at.field, Fault::new(problem, remedy));
        finding.span = at.span.clone();
        finding.with_severity(Severity::Error)
    }

    pub fn warning(
        &'static self,
        at: &Place,
        problem: impl Display,
        remedy: impl Display,
    ) -> Finding {
        self.error(at, problem, remedy).with_severity(Severity::Warning)
    }
}

impl Place {
    pub fn of(finding: &Finding) -> Self {
        Self { field: finding.field.clone(), span: finding.span.clone() }
    }
}

/// Gives a finding the span of its field in `document`.
pub fn locate(document: &Node, mut finding: Finding) -> Finding {
    finding.span = Place::root(document).below(document, &finding.field).span;
    finding
}
