//! Each `NAME.objects.yaml` of ../goldens gives its `NAME.results.yaml`. `UPDATE_GOLDENS=1` rewrites
//! the results.

use std::{fs, path::Path};

use serde_json::{Map, json};

use super::Cluster;
use crate::{
    chat::status::{config_rendered, entry, not_rendered},
    policy::Reason,
    yaml,
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn results(objects: &str) -> String {
    let cluster = Cluster::parse(&objects.replace("A_LONG_TEXT", &"x".repeat(260_000)));
    let (input, plan) = (cluster.input(), cluster.plan(&[]));
    let mut servers = Map::new();
    for member in &plan.members {
        let entry = entry(member);
        let name = entry.server_name.map_or(String::new(), |name| format!(" as {name}"));
        let why = member.left_out.clone().or((!plan.has_base).then(not_rendered));
        let result = match (why, entry.message) {
            (Some(why), _) => format!("{}: {}", why.reason.as_str(), why.message),
            (None, note) => note.map_or("wired".into(), |note| format!("wired, but {note}")),
        };
        servers.insert(format!("{}{name}", member.key), result.into());
    }
    for (server, finding) in plan.attachment_findings(input, &cluster) {
        if plan.members.iter().all(|member| member.key != server) {
            servers.insert(server.to_string(), finding.to_string().into());
        }
    }
    let rendered = config_rendered(&plan, input, false);
    let file = plan.file().map(|file| yaml::read_librechat(&file).unwrap()).unwrap_or_default();
    let advice = plan.target.as_ref().map(|target| target.advice(Some(&plan.config)));
    let deployment = match advice {
        Ok(advice) => json!(Vec::from_iter(advice.iter().map(|it| it.reason))),
        Err(why) => json!(why.reason()),
    };
    yaml::write(&json!({
        "configRendered": format!("{}: {}", rendered.reason, rendered.message),
        "deployment": deployment,
        "servers": servers,
        "mcpSettings": file["mcpSettings"],
        "mcpServers": file["mcpServers"],
    }))
}

#[test]
fn the_goldens_are_current_and_with_the_manual_have_every_reason() {
    let mut all = String::new();
    for file in fs::read_dir(Path::new(ROOT).join("src/chat/goldens")).unwrap() {
        let path = file.unwrap().path().display().to_string();
        let Some(stem) = path.strip_suffix(".objects.yaml") else { continue };
        let (golden, results) =
            (format!("{stem}.results.yaml"), results(&fs::read_to_string(&path).unwrap()));
        if std::env::var_os("UPDATE_GOLDENS").is_some() {
            fs::write(&golden, &results).unwrap();
        }
        assert_eq!(results, fs::read_to_string(&golden).unwrap(), "{golden}");
        assert!(!results.contains("hunter2"), "{golden} has a Secret's value");
        all += &results;
    }
    let manual = fs::read_to_string(Path::new(ROOT).join("docs/reasons.md")).unwrap();
    for reason in Reason::ALL.iter().map(|reason| reason.as_str()) {
        assert!(all.contains(reason), "no golden has the reason {reason}");
        let mut cells = manual.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
        assert!(
            cells.any(|cell| cell.contains(&format!("`{reason}`"))),
            "docs/reasons.md lacks {reason}"
        );
    }
}
