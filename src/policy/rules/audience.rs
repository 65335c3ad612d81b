//! `spec.audience`: who may use a server.

use crate::{
    api::Mode,
    policy::{
        fault::Faults,
        rule::{Check, Class, Example, Rule},
        subject::Subject,
    },
};

pub const AUDIENCE: Rule = Rule {
    id: "audience",
    class: Class::Spec,
    summary: "An audience names at least one group or role, and its server is not a stdio server",
    reason: "An empty audience could mean nobody or everybody, so it must not be guessed at. \
             LibreChat refuses a stdio server in the config override that limits a server.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp'}, audience: {groups: []}}",
        "{mode: external, external: {url: 'http://docs/mcp'}, audience: {groups: [finance]}}",
    ),
    checks: &[Check::Server(audience)],
};

fn audience(server: &Subject, faults: &mut Faults) {
    let Some(audience) = &server.spec.audience else { return };
    if server.spec.mode == Mode::Stdio {
        faults.at(
            "spec.audience",
            "a stdio server cannot have an audience",
            "run it as a Service, and use mode external",
        );
    } else if audience.groups.is_empty() && audience.roles.is_empty() {
        let remedy = "name a group or a role, or remove it to give the server to everybody";
        faults.at("spec.audience", "it is empty", remedy);
    }
    for (list, names) in [("groups", &audience.groups), ("roles", &audience.roles)] {
        // A role's name becomes a segment of a URL's path.
        let is_invalid = |name: &str| {
            name.trim_matches('.').is_empty()
                || name.trim() != name
                || name.contains(char::is_control)
        };
        for (index, _) in names.iter().enumerate().filter(|(_, name)| is_invalid(name)) {
            faults.at(
                format!("spec.audience.{list}[{index}]"),
                "this is not a valid name",
                "write it as LibreChat shows it",
            );
        }
    }
}
