//! Prints what the probes found: as tables, as JSON, or as the block that approves the tools.

use anstream::eprintln;
use serde_json::{Map, Value, json};

use super::candidates::Candidate;
use crate::{
    cli::{
        input::InputFile,
        output::{print, table},
        report::{Located, Report},
    },
    policy::{
        Finding,
        tools::{self, ANY_DIGEST, Sanitizer, cost},
        unmatched_by_listed,
    },
    probe::{Listing, Outcome},
    yaml,
};

/// Enough to tell two digests apart by eye.
const SHORT_DIGEST: usize = tools::DIGEST_PREFIX.len() + 12;
const MAX_SUMMARY_LENGTH: usize = 60;

pub struct Probed {
    pub candidate: Candidate,
    pub outcome: Outcome,
}

impl Probed {
    /// With `--pin`, changed tools are not a failure, since pinning is how they get approved. A
    /// missing tool list is.
    pub fn has_failed(&self, is_pinning: bool) -> bool {
        let is_unapproved =
            if is_pinning { self.outcome.listing.is_none() } else { self.change().is_some() };
        self.candidate.is_blocked
            || self.outcome.reason.is_reachable() == Some(false)
            || self.problems().any(|finding| finding.is_error())
            || is_unapproved
    }

    /// All findings but the one on changed tools.
    fn problems(&self) -> impl Iterator<Item = Finding> {
        self.outcome.listing.iter().flat_map(|listing| {
            listing.findings().chain(unmatched_by_listed(&self.candidate.spec, &listing.tools))
        })
    }

    fn change(&self) -> Option<Finding> {
        let offered = self.outcome.listing.as_ref()?.digests();
        let changes = tools::against_approved(&self.candidate.spec, offered)?;
        (!changes.is_empty()).then(|| tools::changed(&changes))
    }

    fn headline(&self) -> String {
        let Outcome { reason, message, .. } = &self.outcome;
        format!("{}: {}: {message}", self.candidate.id, reason.as_str())
    }
}

/// `view` shows a server's tools.
pub fn text(probed: &[Probed], view: fn(&Listing) -> anyhow::Result<String>) -> anyhow::Result<()> {
    let mut sections = Vec::new();
    for server in probed {
        let mut lines = Vec::new();
        if let Some(listing) = &server.outcome.listing {
            let (name, version) = (&listing.server_name, &listing.server_version);
            lines.push(format!("{name} {version}, MCP {}", listing.protocol_version));
            if !listing.tools.is_empty() {
                lines.extend(view(listing)?.lines().map(str::to_owned));
            }
        }
        let findings = server.problems().chain(server.change());
        lines.extend(findings.map(|it| format!("{}: {}", it.severity.as_str(), it.message())));
        let indented = |line| format!("  {line}").trim_end().to_owned() + "\n";
        sections.push(format!(
            "{}\n{}",
            server.headline(),
            String::from_iter(lines.iter().map(indented))
        ));
    }
    print(sections.join("\n"))
}

pub fn summaries(listing: &Listing) -> anyhow::Result<String> {
    let rows = listing.tools.iter().map(|tool| {
        let description = tool.definition["description"].as_str().unwrap_or_default().trim();
        let first_line = description.lines().next().unwrap_or_default();
        let summary = Sanitizer::default().clean(first_line, MAX_SUMMARY_LENGTH);
        format!("{}\t{}\t{summary}", tool.name, &tool.digest[..SHORT_DIGEST])
    });
    table("TOOL\tDIGEST\tDESCRIPTION", rows)
}

pub fn definitions(listing: &Listing) -> anyhow::Result<String> {
    let mut text = String::new();
    if !listing.instructions.is_null() {
        text += "\n# The server's instructions, which no digest covers\n";
        text += &yaml::write(&json!({"instructions": listing.instructions}));
    }
    for tool in &listing.tools {
        text += &format!("\n# {} {}\n{}", tool.name, tool.digest, yaml::write(&tool.definition));
    }
    Ok(text)
}

/// One YAML document for each server.
pub fn pins(probed: &[Probed]) -> anyhow::Result<()> {
    let mut documents = Vec::new();
    for server in probed {
        let id = &server.candidate.id;
        for finding in server.problems() {
            eprintln!("{}: {id}: {}", finding.severity.as_str(), finding.message());
        }
        let Some(listing) = &server.outcome.listing else {
            eprintln!("error: there are no tools to pin for {}", server.headline());
            continue;
        };
        if server.outcome.reason.is_reachable() == Some(false) {
            eprintln!("error: {}", server.headline());
        }
        let approved = server.candidate.spec.tools.as_ref().and_then(|it| it.approved.as_ref());
        let digests = listing.digests().map(|(name, digest)| {
            let kept = approved.and_then(|it| it.get(name)).filter(|it| *it == ANY_DIGEST);
            (name.clone(), json!(kept.unwrap_or(digest)))
        });
        let block = json!({"spec": {"tools": {"approved": Map::from_iter(digests)}}});
        documents.push(format!("# {id}\n{}", yaml::write(&block)));
    }
    print(documents.join("---\n"))
}

pub fn json(probed: &[Probed], report: &mut Report, sources: &[InputFile]) -> anyhow::Result<()> {
    let mut servers = Vec::new();
    for server in probed {
        let (id, Outcome { reason, message, listing, .. }) =
            (&server.candidate.id, &server.outcome);
        let tools = listing.iter().flat_map(|listing| &listing.tools).map(
            |tool| json!({"name": tool.name, "digest": tool.digest, "definition": tool.definition}),
        );
        servers.push(json!({
            "object": id.to_string(),
            "reachable": reason.is_reachable(),
            "reason": reason.as_str(),
            "message": message,
            "tools": Value::from_iter(tools),
            "instructions": listing.as_ref().map(|it| &it.instructions),
            "contextTokens": listing.as_ref().map(|it| cost::tokens(it.context_bytes)),
        }));
        for finding in server.problems().chain(server.change()) {
            report.push(Located { file: None, object: Some(id.clone()), finding });
        }
    }
    print(format_args!(
        "{:#}\n",
        json!({"servers": servers, "findings": report.json_rows(sources)})
    ))
}
