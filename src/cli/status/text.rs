//! An [`Overview`] for a terminal. All text from the cluster is escaped.

use serde_json::json;

use super::overview::{Overview, Row};
use crate::{
    cli::{output::table, report::counted},
    policy::Reason,
    text::escaped,
    yaml,
};

const WAITING: [&str; 3] = ["Waiting", "RollingOut", "Removing"];
const MAX_NAMED_NAMESPACES: usize = 5;

pub fn screen(overview: &Overview) -> anyhow::Result<String> {
    let has_own_section = |row: &Row| {
        WAITING.contains(&&*row.status) || row.status == Reason::ApprovalRequired.as_str()
    };
    let rows = || overview.servers.iter();
    let sections = [
        headline(overview),
        servers(overview)?,
        messages("Waiting", rows().filter(|row| WAITING.contains(&&*row.status))),
        messages("Details", rows().filter(|row| row.message.is_some() && !has_own_section(row))),
        approvals(overview),
        history(overview)?,
        notes(overview),
    ];
    Ok(Vec::from_iter(sections.into_iter().filter(|section| !section.is_empty())).join("\n"))
}

fn cells<const N: usize>(cells: [&str; N]) -> String {
    cells.map(escaped).join("\t")
}

/// Empty if there are no lines.
fn section(title: &str, lines: impl Iterator<Item = impl AsRef<str>>) -> String {
    let lines = String::from_iter(lines.map(|line| format!("  {}\n", escaped(line.as_ref()))));
    if lines.is_empty() { lines } else { format!("{title}:\n{lines}") }
}

fn headline(Overview { namespace, name, conditions, .. }: &Overview) -> String {
    let shown = ["Ready", "RolledOut"].map(|type_| conditions.iter().find(|it| it.type_ == type_));
    let lines = shown.into_iter().flatten().map(|it| {
        let line = format!("{}={} ({}): {}", it.type_, it.status, it.reason, it.message);
        format!("  {}\n", escaped(&line))
    });
    format!("ChatUI {namespace}/{name}\n{}", String::from_iter(lines))
}

fn servers(overview: &Overview) -> anyhow::Result<String> {
    if overview.servers.is_empty() {
        return Ok("It has no servers.\n".into());
    }
    let rows = overview.servers.iter().map(|row| {
        let tools = row.tools.map_or("-".into(), |count| count.to_string());
        let audience = row.audience.as_deref().unwrap_or("-");
        cells([&row.namespace, &row.name, &row.status, audience, &tools])
    });
    table("NAMESPACE\tNAME\tSTATUS\tAUDIENCE\tTOOLS", rows)
}

fn messages<'a>(title: &str, rows: impl Iterator<Item = &'a Row>) -> String {
    let line = |Row { namespace, name, status, message, .. }: &Row| {
        let message = message.as_ref().map_or(String::new(), |text| format!(": {text}"));
        format!("{namespace}/{name} ({status}){message}")
    };
    section(title, rows.map(line))
}

fn approvals(Overview { approval_requests, .. }: &Overview) -> String {
    if approval_requests.is_empty() {
        return String::new();
    }
    let title =
        "Asking for approval. Add to spec.approvedServers; an entry without a url approves any";
    section(title, yaml::write(&json!(approval_requests)).lines())
}

fn history(overview: &Overview) -> anyhow::Result<String> {
    if overview.history.is_empty() {
        return Ok(String::new());
    }
    let rows = overview.history.iter().map(|it| {
        let (time, result) = (format!("{:.0}", it.time.0), format!("{:?}", it.result));
        cells([&time, &it.revision, &result, &it.changes])
    });
    Ok(section("Rollouts", table("STARTED\tREVISION\tRESULT\tCHANGES", rows)?.lines()))
}

fn notes(
    Overview { current, omitted_servers, unread_namespaces: unread, .. }: &Overview,
) -> String {
    let stale = (!current).then(|| "the reconciler has not seen the ChatUI's last edit yet".into());
    let omitted = (*omitted_servers > 0).then(|| {
        format!(
            "the ChatUI's status has no room for {}; `kubectl get mcp -A` shows them all",
            counted(*omitted_servers, "more server")
        )
    });
    let unread = (!unread.is_empty()).then(|| {
        let places = match unread.len() {
            ..=MAX_NAMED_NAMESPACES => unread.join(", "),
            count => counted(count, "namespace"),
        };
        format!(
            "you may not list the MCPServers in {places}, so their tools, URLs and reachability \
             are not shown"
        )
    });
    section("Notes", [stale, omitted, unread].into_iter().flatten())
}
