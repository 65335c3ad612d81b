//! Warnings about values that are left over from a desktop setup, an example or a template.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use crate::{
    detector,
    librechat::placeholder,
    policy::{
        facts::Facts,
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Given, Rule},
        sent_texts::{Slot, sent_texts},
        subject::{SECRET_VARS, Subject, UrlField},
    },
    text::{entry, quoted},
};

pub const DESKTOP_HOST: Rule = Rule {
    id: "desktop-host",
    class: Class::Advice,
    summary: "No host, program or path exists only on a developer's machine",
    reason: "Docker Desktop and similar tools resolve these names, and a cluster's DNS does not. \
             LibreChat's pod has no Docker, no Windows shell and none of a laptop's folders.",
    example: Example::server(
        "{mode: external, external: {url: 'http://host.docker.internal:3001/mcp'}}",
        "{mode: external, external: {url: 'http://docs.team-a.svc:3001/mcp'}}",
    ),
    checks: &[Check::Url(desktop_host_in_url), Check::Server(desktop_host_in_process)],
};

fn desktop_host_in_url(url: &UrlField, _: Facts) -> Option<Fault> {
    desktop_host(url.endpoint()?.host().name()?)
}

/// A process is often given the address of a database or of a server that it bridges to.
fn desktop_host_in_process(server: &Subject, faults: &mut Faults) {
    static DESKTOP_PATH: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?-u)(?:^|=)(?:/Users/|[A-Za-z]:[\\/]|~/|\$\{(?:workspace|userHome)|(?i:(?:/absolute|/full)?/path/to/))";
        Regex::new(pattern).expect("a valid regex")
    });
    let Some(stdio) = server.stdio else { return };
    let program = stdio.command.rsplit('/').next().unwrap_or_default();
    if ["docker", "podman", "cmd", "powershell", "wsl"].contains(&program)
        || program.ends_with(".exe")
        || program.ends_with(".cmd")
    {
        let remedy = "run the server in a pod of its own, and use mode external";
        faults.at("spec.stdio.command", "LibreChat's pod cannot run this program", remedy);
    }
    let sent = sent_texts(server).into_iter().map(|(slot, text)| (slot.path(), text));
    let own =
        [("spec.stdio.command", Some(&stdio.command)), ("spec.stdio.cwd", stdio.cwd.as_ref())];
    let own = own.into_iter().filter_map(|(path, text)| Some((path.to_owned(), text?.as_str())));
    for (path, _) in own.chain(sent).filter(|(_, text)| DESKTOP_PATH.is_match(text)) {
        faults.at(
            path,
            "this path is not in LibreChat's pod",
            "use a path in its image or in a volume",
        );
    }
    for (slot, text) in sent_texts(server) {
        let mut words = text.split(|c: char| !(c.is_ascii_alphanumeric() || ".-".contains(c)));
        if let Some(fault) = words.find_map(desktop_host) {
            faults.add(slot.path(), fault);
        }
    }
}

fn desktop_host(name: &str) -> Option<Fault> {
    const DOMAINS: [&str; 8] = [
        ".k3d.internal",
        ".docker.internal",
        ".containers.internal",
        ".lima.internal",
        ".orb.internal",
        ".orb.local",
        ".rancher-desktop.internal",
        ".minikube.internal",
    ];
    (DOMAINS.iter().any(|domain| name.ends_with(domain)) || name.starts_with("docker.for.")).then(
        || {
            Fault::new(
                format!("the host {} exists only on a developer's machine", quoted(name)),
                "use the name of a Service",
            )
        },
    )
}

pub const COMMAND_ARGUMENTS: Rule = Rule {
    id: "command-arguments",
    class: Class::Advice,
    summary: "The command field contains only the program, without arguments",
    reason: "LibreChat does not use a shell, so it treats the whole string as the name of the \
             program.",
    example: Example::server(
        "{mode: stdio, stdio: {command: npx -y docs}}",
        "{mode: stdio, stdio: {command: npx, args: ['-y', docs]}}",
    )
    .given(Given::Settings("{security: {stdioNamespaces: [team-a]}}")),
    checks: &[Check::Server(command_arguments)],
};

fn command_arguments(server: &Subject, faults: &mut Faults) {
    let Some(stdio) = server.stdio else { return };
    let mut words = stdio.command.split_whitespace();
    // A path may have a space in a directory's name, as in `/opt/My Tools/docs`.
    let is_path = words.next().is_some_and(|first| first.contains('/'));
    if words.any(|word| !is_path || word.starts_with(['-', '/', '.']) || !word.contains('/')) {
        faults.at(
            "spec.stdio.command",
            "this seems to include arguments",
            "move them to spec.stdio.args",
        );
    }
}

pub const SAMPLE_VALUE: Rule = Rule {
    id: "sample-value",
    class: Class::Advice,
    summary: "No value is a sample from documentation, or was left empty by a template",
    reason: "LibreChat sends the value unchanged, and the server rejects it.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/<YOUR_KEY>/mcp'}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp'}}",
    ),
    checks: &[Check::Server(sample_value)],
};

fn sample_value(server: &Subject, faults: &mut Faults) {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)<[A-Za-z][\w -]*>").expect("a valid regex"));
    for (slot, text) in sent_texts(server) {
        let is_emptied = match slot {
            Slot::Header { .. } => detector::is_emptied_header(text),
            Slot::Url => text
                .split(['?', '&'])
                .skip(1)
                .any(|pair| pair.strip_suffix('=').is_some_and(detector::is_credential_name)),
            Slot::Variable(name) => text.is_empty() && detector::is_credential_name(name),
            Slot::Argument { .. } => false,
        };
        // In an argument or a variable, a word in angle brackets may be a format string or markup.
        let has_marker = matches!(slot, Slot::Url | Slot::Header { .. })
            && text.contains('<')
            && !text.contains("</")
            && MARKER.is_match(text);
        let problem = match is_emptied {
            true => "a value is missing here, as if a template left it empty",
            false if has_marker || detector::sample_in(text).is_some() => {
                "this looks like a sample value from documentation"
            }
            false => continue,
        };
        faults.at(
            slot.path(),
            problem,
            "set the real value, and use a Secret if it is a credential",
        );
    }
}

pub const PLACEHOLDER_SYNTAX: Rule = Rule {
    id: "placeholder-syntax",
    class: Class::Advice,
    summary: "No value has a placeholder in a syntax that LibreChat does not expand",
    reason: "LibreChat expands only `{{NAME}}`. It sends `{NAME}`, `$NAME` and `$(NAME)` as \
             literal text.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-User: '{LIBRECHAT_USER_ID}'}}}",
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-User: '{{LIBRECHAT_USER_ID}}'}}}",
    ),
    checks: &[Check::Server(placeholder_syntax)],
};

fn placeholder_syntax(server: &Subject, faults: &mut Faults) {
    static NEAR_MISS: LazyLock<Regex> = LazyLock::new(|| {
        let name = "[A-Z][A-Z0-9_]{2,}";
        let built_in = "LIBRECHAT_(?:USER|BODY|OPENID|GRAPH)_";
        let pattern = format!(
            r"(?-u)\{{ ?{name} ?\}}|\B\${name}\b|\$\({name}\)|%7[Bb]%7[Bb]|\b{built_in}|^%{name}%$"
        );
        Regex::new(&pattern).expect("a valid regex")
    });
    // A lower-case name counts only in a URL or a header. A program may take it as a format string.
    static LOWER_CASE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\{ ?[A-Za-z_][\w.-]+ ?\}|\$\(\w+\)").expect("a valid regex")
    });
    // A shell expands its own variables.
    let program = server.stdio.and_then(|stdio| stdio.command.rsplit('/').next());
    let is_shell = matches!(program, Some("sh" | "bash" | "dash" | "zsh"));
    for (slot, text) in sent_texts(server) {
        let may_have_one = |text: &str| {
            text.bytes().any(|b| b"{$%".contains(&b)) || text.contains(placeholder::RESERVED_PREFIX)
        };
        let is_near_miss = |token| {
            let placeholder::Token::Text(text) = token else { return false };
            may_have_one(text)
                && (NEAR_MISS.is_match(text)
                    || (server.external.is_some() && LOWER_CASE.is_match(text)))
        };
        // `${NAME}` is reported by `env-reference`.
        let is_skipped = text.contains("${") || (is_shell && matches!(slot, Slot::Argument { .. }));
        if !is_skipped && placeholder::tokens(text).into_iter().any(is_near_miss) {
            faults.at(
                slot.path(),
                "this looks like a placeholder, but LibreChat sends it as literal text",
                "write it as `{{NAME}}`",
            );
        }
    }
}

pub const VARIABLE_UNUSED: Rule = Rule {
    id: "variable-unused",
    class: Class::Advice,
    summary: "Every variable in customUserVars and secretVars is used",
    reason: "An unused variable never reaches the server. LibreChat also hides a server's tools \
             until the user has entered every variable.",
    example: Example::server(
        "{mode: external, customUserVars: {TOKEN: {title: Token}}, external: {url: 'http://docs/mcp'}}",
        "{mode: external, customUserVars: {TOKEN: {title: Token}}, \
          external: {url: 'http://docs/mcp', headers: {X-Token: '{{TOKEN}}'}}}",
    ),
    checks: &[Check::Server(variable_unused)],
};

fn variable_unused(server: &Subject, faults: &mut Faults) {
    let user_vars = server.spec.custom_user_vars.keys().map(|name| ("spec.customUserVars", name));
    let secret_vars = server.spec.secret_vars.keys().map(|name| (SECRET_VARS, name));
    let own_key = server.has_users_own_key().then_some(placeholder::USER_API_KEY);
    let used: BTreeSet<_> = server.placeholders().chain(own_key).collect();
    for (map, name) in
        user_vars.chain(secret_vars).filter(|(_, name)| !used.contains(name.as_str()))
    {
        let remedy = format!(
            "write {} where the server expects it, or remove it",
            quoted(&format!("{{{{{name}}}}}"))
        );
        faults.at(entry(map, name), "this variable is never used", remedy);
    }
}
