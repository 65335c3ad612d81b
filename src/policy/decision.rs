//! Turns findings and the admission mode into a decision. No rule ever sees the mode.

use super::{finding::Finding, rule::Class, rules::SECRET_ACCESS};
use crate::api::AdmissionMode;

#[derive(Debug, Default, PartialEq)]
pub struct Decision<'a> {
    /// The findings that `enforce` would deny the request for, whatever the actual mode.
    pub violations: Vec<&'a Finding>,
    /// Why the request is denied. It is admitted if this is empty.
    pub denials: Vec<&'a Finding>,
    /// The findings that are returned as warnings.
    pub warnings: Vec<&'a Finding>,
}

/// For an update, `stored` has the findings on the old spec under the current settings and license.
pub fn decide<'a>(
    findings: &'a [Finding],
    stored: &[Finding],
    mode: AdmissionMode,
) -> Decision<'a> {
    let mut decision = Decision::default();
    for finding in findings {
        // An expired license or a stricter policy must not block updates to objects that already
        // exist.
        let is_inherited = matches!(finding.rule.class, Class::License | Class::Policy)
            && stored.iter().any(|old| old.is_same_as(finding));
        let is_violation = finding.is_error() && !is_inherited;
        if is_violation {
            decision.violations.push(finding);
        }
        // Secret access is enforced in every mode, because only admission knows the requester.
        let is_always_enforced = *finding.rule == SECRET_ACCESS;
        if is_violation && (mode == AdmissionMode::Enforce || is_always_enforced) {
            decision.denials.push(finding);
        } else if mode != AdmissionMode::Audit {
            decision.warnings.push(finding);
        }
    }
    decision
}
