//! What the plugin says about itself: `explain`, `--help` and completions.

use std::process::Command;

use crate::{
    command::run,
    plugin::{assert_holds, lint, mcp},
};

#[test]
fn explains_every_rule_and_the_examples_of_lints_own_hold() {
    let list = mcp(&["explain"], "").ok();
    let rows: Vec<Vec<_>> =
        list.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    assert!(rows.iter().any(|row| row[..2] == ["env-reference", "security"]));
    assert!(rows.iter().any(|row| row[1] == "lint"));
    for row in rows {
        let text = mcp(&["explain", row[0]], "").ok();
        let (failing, passing) =
            text.split_once("Fails:").unwrap().1.split_once("Passes:").unwrap();
        assert_ne!(failing.trim(), passing.trim());
        // The engine's own tests run the examples of its rules.
        if row[1] == "lint" {
            let rules = |example: &str| {
                Vec::from_iter(lint(&example.replace("\n  ", "\n")).into_iter().map(|f| f.rule))
            };
            assert_eq!(rules(failing), [row[0]]);
            assert_eq!(rules(passing), [""; 0], "{}", row[0]);
        }
    }
}

#[test]
fn names_the_rule_nearest_to_an_unknown_one() {
    assert_holds(&mcp(&["explain", "url-schema"], "").failed(), &["`url-scheme`"]);
}

#[test]
fn every_commands_help_has_examples() {
    let commands = [
        "lint",
        "import",
        "create",
        "render",
        "audit",
        "probe",
        "explain",
        "completion",
        "license keygen",
        "license issue",
        "license show",
    ];
    for command in commands {
        let args: Vec<_> = command.split(' ').chain(["--help"]).collect();
        let help = mcp(&args, "").ok();
        assert_holds(help.split_once("Examples:").unwrap().1, &[&format!("kubectl mcp {command}")]);
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = mcp(&["completion", "bash"], "").ok();
    for (words, completed) in [("imp", "import"), ("lint --lic", "--license-features")] {
        let (last, previous) = (words.rsplit(' ').next().unwrap(), words.split(' ').count());
        let press_tab = format!(
            "COMP_WORDS=(kubectl-mcp {words}); COMP_CWORD={previous}
             $(complete -p kubectl-mcp | sed 's/.*-F //; s/ .*//') kubectl-mcp {last} ''
             echo ${{COMPREPLY[@]}}"
        );
        assert_eq!(
            run(&mut Command::new("bash"), &(script.clone() + &press_tab)).ok().trim(),
            completed
        );
    }
}
