//! Follows docs/team.md as it is written, with only the role `edit`.

use std::{fs, thread};

use super::{
    attachment::Team,
    control::{await_summary, open_to_teams, running_chat},
    rollouts::{complete, running_config},
    *,
};
use crate::harness::run;

const PAGE: &str = include_str!("../../../docs/team.md");

fn first_block(language: &str) -> &'static str {
    PAGE.split("```").find_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).unwrap()
}

#[test]
fn three_commands_lead_from_a_vendors_block_to_a_live_server() {
    let chat = running_chat(Cluster::shared(), &[], open_to_teams(json!({})));
    let (team, folder) = (Team::of(&chat), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("mcp.json"), first_block("json")).unwrap();
    fs::write(folder.path().join(".env"), "WIKI_TOKEN=hunter2\n").unwrap();
    let script = first_block("sh").replace("librechat/chat", &format!("{}/chat", chat.name));
    assert_eq!(script.lines().count(), 3);

    thread::scope(|scope| {
        let shell =
            scope.spawn(|| run(team.command("sh").arg("-eu").current_dir(&folder), &script).ok());
        await_summary(&team.namespace, "wiki", "RollingOut");
        assert!(!shell.is_finished(), "no pod has the server yet");
        complete(&chat);
    });
    let servers = running_config(&chat)["mcpServers"].take();
    assert_eq!(servers[format!("{}_wiki", team.name())]["url"], "https://wiki.example.com/mcp");
    assert!(!servers.to_string().contains("hunter2"));
}
