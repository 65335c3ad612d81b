//! The findings on a server's list of tools.

use super::changes::Changes;
use crate::{
    api::{McpServerSpec, OnChange, ProbeStatus},
    policy::{
        fault::Fault,
        finding::Finding,
        rules::probed::{TOOLS_CHANGED, TOOLS_INVALID},
        unwired::{Reason, Unwired},
    },
};

const FIX_TOOLS: &str = "fix that on the server";
const APPROVE_TOOLS: &str = "review them with `kubectl mcp probe --definitions`, and approve them with the block that \
     `--pin` prints, or with `any` in place of a digest that keeps changing";

pub fn invalid(problem: &str) -> Finding {
    Finding::new(&TOOLS_INVALID, "spec.external.url", Fault::new(problem, FIX_TOOLS))
}

/// How the offered tools differ from the approved ones, if the spec approves any.
pub fn against_approved<'a>(
    spec: &'a McpServerSpec,
    offered: impl IntoIterator<Item = (&'a String, &'a String)>,
) -> Option<Changes<'a>> {
    Some(Changes::between(spec.tools.as_ref()?.approved.as_ref()?, offered))
}

pub fn changed(changes: &Changes) -> Finding {
    let problem = format!("the server's tools differ from the approved ones ({changes})");
    Finding::new(&TOOLS_CHANGED, "spec.tools.approved", Fault::new(problem, APPROVE_TOOLS))
}

/// The refusal that `onChange: Unwire` calls for, given the tools that a probe last saw.
pub fn refusal(spec: &McpServerSpec, probed: Option<&ProbeStatus>) -> Option<Unwired> {
    spec.tools.as_ref().filter(|tools| tools.on_change == Some(OnChange::Unwire))?;
    let changes = against_approved(spec, probed?.digests())?;
    let message = || changed(&changes).to_string();
    changes.has_new_definitions().then(|| Unwired::new(Reason::ToolsChanged, message()))
}
