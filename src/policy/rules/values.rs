//! Single values that LibreChat or Kubernetes would refuse, and that no other rule covers.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::{
    api::{ChatUiSpec, is_dns_name, is_secret_key},
    librechat::{Transport, Version, config::PROTOTYPE_KEY, config_schema::check},
    policy::{
        fault::Faults,
        rule::{Check, Class, Example, Rule},
        secrets::uses::secret_uses,
        subject::{OAUTH, PERSISTENCE_WAIT, Subject},
    },
    text::entry,
    yaml::Place,
};

/// With 0 every call times out, and Node.js fires a longer timer at once.
pub const TIMEOUTS_MS: RangeInclusive<i64> = 1..=i32::MAX as i64;

/// The maximum in LibreChat's schema.
const MAX_PERSISTENCE_WAIT_MS: i64 = 840_000;

pub const VALUE_INVALID: Rule = Rule {
    id: "value-invalid",
    class: Class::Spec,
    summary: "Timeouts, names and options have values that work",
    reason: "LibreChat exits at startup if its schema rejects a value, such as a negative timeout. \
             It accepts a timeout of 0 or above 2147483647, but then every call fails.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 0}}",
        "{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 120000}}",
    ),
    checks: &[
        Check::Server(timeouts),
        Check::Server(options),
        Check::Server(secret_references),
        Check::Server(process),
        Check::Server(tool_catalog),
        Check::ChatUi(librechat_version),
    ],
};

fn timeouts(server: &Subject, faults: &mut Faults) {
    for (field, ms) in server.timeouts() {
        let max =
            if field == PERSISTENCE_WAIT { MAX_PERSISTENCE_WAIT_MS } else { *TIMEOUTS_MS.end() };
        if !(1..=max).contains(&ms) {
            faults.at(
                field,
                format!("{ms} is out of range"),
                format!("use 1 to {max} milliseconds"),
            );
        }
    }
}

fn options(server: &Subject, faults: &mut Faults) {
    if !matches!(server.spec.server_instructions, None | Some(Value::String(_) | Value::Bool(_))) {
        faults.at(
            "spec.serverInstructions",
            "this is neither a string nor a boolean",
            "write a string, true or false",
        );
    }
    for name in server.spec.custom_user_vars.keys() {
        if name.is_empty() || name == PROTOTYPE_KEY || name.contains(['{', '}']) {
            let remedy = "use letters, digits and underscores";
            faults.at(
                entry("spec.customUserVars", name),
                "this is not a valid variable name",
                remedy,
            );
        }
    }
    if server.interactive().is_some_and(|flow| flow.audience.as_deref() == Some("")) {
        faults.at(
            format!("{OAUTH}.interactive.audience"),
            "it is empty",
            "fill it in or remove it",
        );
    }
}

fn tool_catalog(server: &Subject, faults: &mut Faults) {
    let Some(flow) = server.interactive().filter(|flow| !flow.tool_catalog.is_empty()) else {
        return;
    };
    let schema = &Transport::Sse.schema()["properties"]["oauthToolCatalog"];
    let at = Place { field: format!("{OAUTH}.interactive.toolCatalog"), span: 0..0 };
    if let Some(wrong) = check(schema, &(&json!(flow.tool_catalog)).into(), &at).into_iter().next()
    {
        faults.at(wrong.path, "LibreChat would exit on this", wrong.remedy);
    }
}

fn secret_references(server: &Subject, faults: &mut Faults) {
    for secret in secret_uses(server.spec) {
        if !is_dns_name(secret.name) {
            let remedy = "use lower-case letters, digits, dashes and dots";
            faults.at(secret.field() + ".name", "this is not a valid Secret name", remedy);
        }
        if secret.key.is_some_and(|key| !is_secret_key(key)) {
            let remedy = "use letters, digits, dashes, underscores and dots";
            faults.at(secret.field() + ".key", "this is not a valid Secret key", remedy);
        }
    }
}

fn process(server: &Subject, faults: &mut Faults) {
    const NUL: (&str, &str) = ("a process cannot be given a NUL character", "remove it");
    let Some(stdio) = server.stdio else { return };
    if stdio.command.trim().is_empty() {
        faults.at("spec.stdio.command", "it is empty", "name the program to run");
    } else if stdio.command.contains('\0') {
        faults.at("spec.stdio.command", NUL.0, NUL.1);
    }
    if stdio.cwd.as_ref().is_some_and(|cwd| cwd.is_empty() || cwd.contains('\0')) {
        faults.at("spec.stdio.cwd", "this is not a valid path", "name a directory, or remove it");
    }
    for (index, _) in stdio.args.iter().enumerate().filter(|(_, arg)| arg.contains('\0')) {
        faults.at(format!("spec.stdio.args[{index}]"), NUL.0, NUL.1);
    }
    for (name, value) in &stdio.env {
        if !is_env_name(name) {
            let remedy = "use letters, digits and underscores";
            faults.at(entry("spec.stdio.env", name), "this is not a valid variable name", remedy);
        } else if value.contains('\0') {
            faults.at(entry("spec.stdio.env", name), NUL.0, NUL.1);
        }
    }
    let is_stream = |stderr: &Value| {
        matches!(stderr.as_str(), Some("inherit" | "pipe" | "ignore"))
            || stderr
                .as_i64()
                .is_some_and(|descriptor| i32::try_from(descriptor).is_ok_and(|d| d >= 0))
    };
    if stdio.stderr.as_ref().is_some_and(|stderr| !is_stream(stderr)) {
        let remedy = "use inherit, pipe, ignore or a file descriptor's number";
        faults.at("spec.stdio.stderr", "this is not a valid destination for error output", remedy);
    }
}

fn librechat_version(spec: &ChatUiSpec, faults: &mut Faults) {
    if spec.version().is_some_and(|text| Version::parse(text).is_none()) {
        faults.at(
            "spec.librechat.version",
            "this is not a valid version",
            "write it like v0.8.8 or v0.8.8-rc4",
        );
    }
}

pub fn is_env_name(name: &str) -> bool {
    !name.is_empty()
        && name != PROTOTYPE_KEY
        && !name.contains(|c: char| c == '=' || c.is_control())
}
