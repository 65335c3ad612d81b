//! Completion of `kubectl-mcp` by a shell, and of `kubectl mcp` by kubectl.

use clap::Command;

/// kubectl runs a program of this name to complete the plugin's arguments.
pub const KUBECTL_HELPER: &str = "kubectl_complete-mcp";

pub fn script(shell: clap_complete::Shell, mut cli: Command) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "kubectl-mcp", &mut script);
    // For bash, clap_complete 4.6 takes the dash in the program's name for a subcommand's, in some
    // places only, and then completes no flag.
    String::from_utf8_lossy(&script).replace("kubectl__subcmd__mcp", "kubectl__mcp")
}

/// The candidates for the last word, one on each line, and then kubectl's directive.
pub fn for_kubectl(words: &[String], mut cli: Command) -> String {
    cli.build();
    let (typed, before) = words.split_last().map_or(("", words), |(last, before)| (last, before));
    let command =
        before.iter().fold(&cli, |command, word| command.find_subcommand(word).unwrap_or(command));
    let flags = |arg: &clap::Arg| {
        [arg.get_long().map(|it| format!("--{it}")), arg.get_short().map(|it| format!("-{it}"))]
    };
    let awaits_value = |arg: &&clap::Arg| {
        arg.get_action().takes_values()
            && !arg.is_require_equals_set()
            && flags(arg).iter().flatten().any(|flag| Some(flag) == before.last())
    };
    let values = |arg: &clap::Arg| {
        Vec::from_iter(arg.get_possible_values().iter().map(|it| it.get_name().to_owned()))
    };
    let mut candidates = match command.get_arguments().find(awaits_value) {
        Some(arg) => values(arg),
        None if typed.starts_with('-') => {
            command.get_arguments().flat_map(flags).flatten().collect()
        }
        None => {
            let names = command
                .get_subcommands()
                .filter(|it| !it.is_hide_set())
                .map(|it| it.get_name().to_owned());
            names.chain(command.get_positionals().flat_map(values)).collect()
        }
    };
    // 0 lets the shell complete file names, and 4 does not.
    let directive = if candidates.is_empty() { 0 } else { 4 };
    candidates.retain(|candidate| candidate.starts_with(typed) && !candidate.is_empty());
    candidates.push(format!(":{directive}\n"));
    candidates.join("\n")
}
