//! `spec.tools`: the patterns that LibreChat is given, and the digests that probes compare.

use crate::{
    api::{McpServerSpec, Mode, OnChange},
    librechat::TOOL_DELIMITER,
    policy::{
        fault::Faults,
        finding::Finding,
        rule::{Check, Class, Example, Given, Rule},
        subject::Subject,
        tools::{ANY_DIGEST, Naming, Tool, entries, is_digest, unmatched},
    },
    text::entry,
};

/// LibreChat compiles each pattern to a regular expression, and each `*` multiplies its cost.
const MAX_WILDCARDS: usize = 2;

pub const TOOL_PATTERN: Rule = Rule {
    id: "tool-pattern",
    class: Class::Spec,
    summary: "Each entry of `tools.deny` and `tools.ask` is a tool's name, with at most two `*`",
    reason: "`*` is the only wildcard that LibreChat supports, and the operator adds the server's \
             name. Any other pattern would match nothing, and the tool would run unchecked.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp'}, tools: {deny: ['mcp:docs:delete']}}",
        "{mode: external, external: {url: 'http://docs/mcp'}, tools: {deny: ['delete_*']}}",
    ),
    checks: &[Check::Server(patterns)],
};

fn patterns(server: &Subject, faults: &mut Faults) {
    let Some(tools) = &server.spec.tools else { return };
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-./*".contains(c);
    let has_suffix = |pattern: &str| {
        pattern
            .strip_suffix(&*server.server_name)
            .is_some_and(|start| start.ends_with(TOOL_DELIMITER))
    };
    for (field, pattern) in entries(tools) {
        let (problem, remedy) = if pattern.is_empty() || !pattern.chars().all(is_allowed) {
            (
                "this is not a valid tool name or pattern",
                "use letters, digits, `_-./`, and `*` for any text",
            )
        } else if pattern.matches('*').count() > MAX_WILDCARDS {
            ("it has more than two `*`", "use several simpler patterns")
        } else if has_suffix(pattern) {
            (
                "it ends in the server's name, which the operator adds by itself",
                "write only the tool's name",
            )
        } else {
            continue;
        };
        faults.at(field(), problem, remedy);
    }
}

pub const TOOL_UNMATCHED: Rule = Rule {
    id: "tool-unmatched",
    class: Class::Advice,
    summary: "Each entry of `tools.deny` and `tools.ask` matches a tool",
    reason: "An entry with a typo matches nothing, and the tool runs unchecked. The names come from \
             `tools.approved`, or from a probe. Without either, only `.*` is noticed, which is a \
             regular expression and not a wildcard.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp'}, \
         tools: {deny: [delete_note], approved: {delete_notes: any}}}",
        "{mode: external, external: {url: 'http://docs/mcp'}, \
         tools: {deny: [delete_notes], approved: {delete_notes: any}}}",
    )
    .given(Given::Settings("{probes: {namespaces: [team-a]}}")),
    checks: &[Check::Server(unmatched_by_approved)],
};

fn unmatched_by_approved(server: &Subject, faults: &mut Faults) {
    let Some(tools) = &server.spec.tools else { return };
    let Some(approved) = &tools.approved else {
        for (field, _) in entries(tools).filter(|(_, pattern)| pattern.contains(".*")) {
            let problem = "this is not a regular expression, so `.*` matches only after a dot";
            faults.at(field(), problem, "write `*` for any text");
        }
        return;
    };
    let names = approved.keys().map(String::as_str).collect();
    let shortened = Naming { server_name: &server.server_name, version: None }.shortened(&names);
    let names = Vec::from_iter(names.into_iter().chain(shortened.into_values()));
    faults.0.extend(unmatched(tools, &names, "the approved tools"));
}

/// The findings of `tool-unmatched` for the tools that a probe has listed.
pub fn unmatched_by_listed(spec: &McpServerSpec, listed: &[Tool]) -> Vec<Finding> {
    let Some(tools) = &spec.tools else { return Vec::new() };
    let short_names = listed.iter().filter_map(|tool| tool.short_name.as_deref());
    let names = Vec::from_iter(listed.iter().map(|tool| tool.name.as_str()).chain(short_names));
    let faults = unmatched(tools, &names, "the server's tools").into_iter();
    faults.map(|(field, fault)| Finding::new(&TOOL_UNMATCHED, field, fault)).collect()
}

pub const TOOL_DIGEST: Rule = Rule {
    id: "tool-digest",
    class: Class::Spec,
    summary: "`tools.approved` contains valid digests or `any`, and `tools.onChange` is set only \
              together with it",
    reason: "A tool matches only the digest that a probe computes for it. Without \
             `tools.approved`, there is nothing to compare with, so `onChange` would never take \
             effect.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp'}, tools: {approved: {search: 'yes'}}}",
        "{mode: external, external: {url: 'http://docs/mcp'}, tools: {approved: {search: \
         'sha256:6f1ed002ab5595859014ebf0951522d96f1ed002ab5595859014ebf0951522d9'}}}",
    )
    .given(Given::Settings("{probes: {namespaces: [team-a]}}")),
    checks: &[Check::Server(digests)],
};

fn digests(server: &Subject, faults: &mut Faults) {
    const PIN: &str = "copy the block that `kubectl mcp probe --pin` prints";
    let Some(tools) = &server.spec.tools else { return };
    let is_valid = |digest: &str| is_digest(digest) || digest == ANY_DIGEST;
    for (name, _) in tools.approved.iter().flatten().filter(|(_, digest)| !is_valid(digest)) {
        let problem = "this is not a valid `sha256:` digest, or `any`";
        faults.at(entry("spec.tools.approved", name), problem, PIN);
    }
    if tools.on_change == Some(OnChange::Unwire) && tools.approved.is_none() {
        faults.at("spec.tools.onChange", "there is no spec.tools.approved to compare with", PIN);
    }
}

pub const TOOLS_UNPROBED: Rule = Rule {
    id: "tools-unprobed",
    class: Class::Advice,
    summary: "A server with `tools.approved` is probed",
    reason: "Only a probe compares a server's tools with the approved ones. Without probes a change \
             goes unnoticed, even with `onChange: Unwire`.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp'}, tools: {approved: {}}}",
        "{mode: external, external: {url: 'http://docs/mcp'}}",
    ),
    checks: &[Check::Server(unprobed)],
};

fn unprobed(server: &Subject, faults: &mut Faults) {
    const FIELD: &str = "spec.tools.approved";
    if server.spec.tools.as_ref().is_none_or(|tools| tools.approved.is_none()) {
        return;
    }
    if server.spec.mode != Mode::External {
        faults.at(FIELD, "only servers of mode external are probed", "remove it");
    } else if !server.facts.settings.probes.covers(server.facts.namespace) {
        let remedy = "ask a cluster admin to add the namespace to the PlatformConfig's \
             spec.mcp.probes.namespaces";
        faults.at(
            FIELD,
            "probes are off for this namespace, so nothing checks the digests",
            remedy,
        );
    }
}
