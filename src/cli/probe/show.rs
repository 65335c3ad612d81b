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
    policy::{Finding, tools},
    probe::Outcome,
    yaml,
};

/// Enough to tell two digests apart by eye.
const SHORT_DIGEST: usize = tools::DIGEST_PREFIX.len() + 12;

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
            || self.problems().next().is_some()
            || is_unapproved
    }

    fn problems(&self) -> impl Iterator<Item = Finding> {
        let problems = self.outcome.listing.iter().flat_map(|listing| &listing.problems);
        problems.map(|problem| tools::invalid(problem))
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

pub fn text(probed: &[Probed]) -> anyhow::Result<()> {
    let mut sections = Vec::new();
    for server in probed {
        let mut lines = Vec::new();
        if let Some(listing) = &server.outcome.listing {
            let (name, version) = (&listing.server_name, &listing.server_version);
            lines.push(format!("{name} {version}, MCP {}", listing.protocol_version));
            let rows = listing.tools.iter().map(|tool| {
                format!("{}\t{}\t{}", tool.name, &tool.digest[..SHORT_DIGEST], tool.summary)
            });
            if !listing.tools.is_empty() {
                lines.extend(table("TOOL\tDIGEST\tDESCRIPTION", rows)?.lines().map(str::to_owned));
            }
        }
        let findings = server.problems().chain(server.change());
        lines.extend(findings.map(|finding| format!("error: {}", finding.message())));
        let details: String = lines.iter().map(|line| format!("  {}\n", line.trim_end())).collect();
        sections.push(format!("{}\n{details}", server.headline()));
    }
    print(sections.join("\n"))
}

/// One YAML document for each server.
pub fn pins(probed: &[Probed]) -> anyhow::Result<()> {
    let mut documents = Vec::new();
    for server in probed {
        let id = &server.candidate.id;
        server.problems().for_each(|finding| eprintln!("error: {id}: {}", finding.message()));
        let Some(listing) = &server.outcome.listing else {
            eprintln!("error: there are no tools to pin for {}", server.headline());
            continue;
        };
        let digests = listing.digests().map(|(name, digest)| (name.clone(), json!(digest)));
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
        let digests = listing.iter().flat_map(|listing| listing.digests());
        let tools = digests.map(|(name, digest)| json!({"name": name, "digest": digest}));
        servers.push(json!({
            "object": id.to_string(),
            "reachable": reason.is_reachable(),
            "reason": reason.as_str(),
            "message": message,
            "tools": Value::from_iter(tools),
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
