//! The probes' part of a status, and the Events for its changes, from the last status and a result.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;

use super::job::Job;
use crate::{
    api::{
        DesiredCondition, EventKind, McpServerSpec, McpServerStatus, PROBE_CONDITIONS, ProbeStatus,
        REACHABLE, ServerInfo, TOOL_RULES_MATCHED, TOOLS_APPROVED, TOOLS_USABLE, ToolDigest,
    },
    chat::server::SERVICE_REASONS,
    policy::{
        Finding,
        tools::{self, Changes},
        unmatched_by_listed,
    },
    probe::{Listing, Outcome, Reason},
};

const TOOLS_CHANGED: &str = "ToolsChanged";
const NOT_PROBED: &str = Reason::NotProbed.as_str();
/// Leaves room for the remedy within the limit of a condition's message.
const PROBLEM_BYTES: usize = 3500;
const MAX_UNMATCHED_SHOWN: usize = 5;

pub enum News<'a> {
    /// Probes are off for the namespace.
    Off,
    /// The server is not ready, for this reason.
    Waiting(&'a str),
    /// A failure that is not reported yet.
    Blip,
    Probed(&'a Outcome),
}

pub struct Event {
    pub type_: EventKind,
    pub reason: String,
    pub message: String,
}

pub fn has_any(status: &McpServerStatus) -> bool {
    own_part(status) != McpServerStatus::default()
}

/// What the probes' field manager owns, in the order in which [`next`] gives it.
pub fn own_part(status: &McpServerStatus) -> McpServerStatus {
    let conditions = PROBE_CONDITIONS.iter().filter_map(|type_| find(status, type_).cloned());
    let conditions = conditions.filter(|it| !SERVICE_REASONS.contains(&&*it.reason));
    let (conditions, probe) = (conditions.collect(), status.probe.clone());
    McpServerStatus { conditions, probe, ..McpServerStatus::default() }
}

fn find<'a>(status: &'a McpServerStatus, type_: &str) -> Option<&'a Condition> {
    status.conditions.iter().find(|condition| condition.type_ == type_)
}

pub fn next(old: &McpServerStatus, job: &Job, news: &News) -> McpServerStatus {
    let (spec, generation) = (&job.spec, job.generation);
    // The last list is what keeps such a server unwired, so only the spec or a new list may end that.
    let is_unwired = tools::refusal(spec, old.probe.as_ref()).is_some();
    let not_probed = |why: String| Some(DesiredCondition::unknown(NOT_PROBED, why));
    let (reachable, listing, keeps_list) = match news {
        News::Off if !is_unwired => return McpServerStatus::default(),
        News::Off => (not_probed("probes are off for this namespace".into()), None, true),
        News::Waiting(reason) => {
            (not_probed(format!("it is not ready ({reason}); see the Ready condition")), None, true)
        }
        News::Blip => (None, None, true),
        News::Probed(outcome) => {
            let is_temporary =
                !matches!(outcome.reason, Reason::UserAuthRequired | Reason::NotProbed);
            (Some(reachable(outcome)), outcome.listing.as_ref(), is_temporary || is_unwired)
        }
    };
    let mut kept = old.probe.clone().filter(|_| keeps_list);
    // Release 0.2.0 did not record the endpoint.
    if let Some(kept) = kept.as_mut().filter(|kept| kept.endpoint.is_empty()) {
        let is_current =
            find(old, TOOLS_APPROVED).is_some_and(|it| it.observed_generation == generation);
        kept.endpoint = if is_current { job.endpoint.clone() } else { "unknown".into() };
    }
    let probe = listing.map(|listing| probe_status(listing, &job.endpoint)).or(kept);

    let set = |type_, desired: Option<DesiredCondition>| {
        Some(desired?.to_condition(type_, find(old, type_), generation))
    };
    let keep = |type_| {
        find(old, type_).map(|it| Condition { observed_generation: generation, ..it.clone() })
    };
    let is_current = |condition: &&Condition| condition.observed_generation == generation;
    let has_rules = spec.tools.as_ref().is_some_and(|it| !it.deny.is_empty() || !it.ask.is_empty());
    let conditions = [
        set(REACHABLE, reachable).or_else(|| keep(REACHABLE)),
        set(TOOLS_USABLE, listing.map(usable)).or_else(|| probe.as_ref().and(keep(TOOLS_USABLE))),
        set(TOOLS_APPROVED, approved(spec, probe.as_ref())),
        set(TOOL_RULES_MATCHED, listing.map(|listing| rules_matched(spec, listing)))
            .or_else(|| find(old, TOOL_RULES_MATCHED).filter(is_current).cloned())
            .filter(|_| has_rules && probe.is_some()),
    ];
    let conditions = conditions.into_iter().flatten().collect();
    McpServerStatus { conditions, probe, ..McpServerStatus::default() }
}

fn reachable(Outcome { reason, message, .. }: &Outcome) -> DesiredCondition {
    match reason.is_reachable() {
        Some(true) => DesiredCondition::met(reason.as_str(), message),
        Some(false) => DesiredCondition::unmet(reason.as_str(), message),
        None => DesiredCondition::unknown(reason.as_str(), message),
    }
}

fn probe_status(listing: &Listing, endpoint: &str) -> ProbeStatus {
    let (name, version) = (listing.server_name.clone(), listing.server_version.clone());
    let tools = listing.tools.iter();
    ProbeStatus {
        server_info: ServerInfo { name, version },
        protocol_version: listing.protocol_version.clone(),
        endpoint: endpoint.into(),
        tool_count: tools.len() as i64,
        tools: tools
            .map(|it| ToolDigest { name: it.name.clone(), digest: it.digest.clone() })
            .collect(),
    }
}

fn usable(listing: &Listing) -> DesiredCondition {
    if listing.problems.is_empty() {
        return match listing.cost() {
            None => DesiredCondition::met("ToolsValid", "no tool has a known problem"),
            Some(it) if listing.tools.is_empty() => {
                DesiredCondition::unmet("NoTools", it.message())
            }
            Some(it) if it.is_error() => DesiredCondition::unmet("ToolsTooLarge", it.message()),
            Some(it) => DesiredCondition::met("ToolsLarge", it.message()),
        };
    }
    let mut length = 0;
    let fitting = listing.problems.iter().take_while(|problem| {
        length += problem.len() + 2;
        length <= PROBLEM_BYTES
    });
    let mut shown: Vec<_> = fitting.cloned().collect();
    if shown.len() < listing.problems.len() {
        let more = listing.problems.len() - shown.len();
        shown.push(format!("`kubectl mcp probe` lists {more} more"));
    }
    DesiredCondition::unmet("ToolsInvalid", tools::invalid(&shown.join(". ")).message())
}

fn rules_matched(spec: &McpServerSpec, listing: &Listing) -> DesiredCondition {
    let findings = unmatched_by_listed(spec, &listing.tools);
    if findings.is_empty() {
        return DesiredCondition::met("RulesMatched", "each entry of deny and ask matches a tool");
    }
    let shown = findings.iter().take(MAX_UNMATCHED_SHOWN).map(Finding::to_string);
    let more = findings.len().saturating_sub(MAX_UNMATCHED_SHOWN);
    let more = (more > 0).then(|| format!("`kubectl mcp probe` lists {more} more"));
    DesiredCondition::unmet("RuleUnmatched", Vec::from_iter(shown.chain(more)).join(". "))
}

fn approved(spec: &McpServerSpec, probe: Option<&ProbeStatus>) -> Option<DesiredCondition> {
    let changes = tools::against_approved(spec, probe.into_iter().flat_map(ProbeStatus::digests))?;
    Some(match probe {
        None => DesiredCondition::unknown(NOT_PROBED, "no probe has been able to list its tools"),
        Some(_) if changes.is_empty() => {
            DesiredCondition::met("ToolsUnchanged", "its tools are the approved ones")
        }
        Some(_) => DesiredCondition::unmet(TOOLS_CHANGED, tools::changed(&changes).message()),
    })
}

/// One for each fault that is new, each that has cleared, and each change of the tools.
pub fn events(old: &McpServerStatus, new: &McpServerStatus) -> Vec<Event> {
    let mut events = Vec::new();
    for after in &new.conditions {
        let before = find(old, &after.type_);
        let type_ = match after.status.as_str() {
            "False" if before.is_none_or(|it| it.reason != after.reason) => EventKind::Warning,
            "True" if before.is_some_and(|it| it.status == "False") => EventKind::Normal,
            _ => continue,
        };
        events.push(Event { type_, reason: after.reason.clone(), message: after.message.clone() });
    }
    if let (Some(before), Some(after)) = (&old.probe, &new.probe) {
        let changes = Changes::between(before.digests(), after.digests());
        let is_approved = find(new, TOOLS_APPROVED).is_some_and(|it| it.status == "True");
        let is_told = events.iter().any(|event| event.reason == TOOLS_CHANGED);
        if !changes.is_empty() && !is_approved && !is_told {
            let message = format!("its tools have changed ({changes})");
            events.push(Event { type_: EventKind::Warning, reason: TOOLS_CHANGED.into(), message });
        }
    }
    events
}
