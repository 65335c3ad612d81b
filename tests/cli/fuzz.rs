//! Generated input, from fixed seeds. `FUZZ_ROUNDS=200 cargo test --test cli fuzz` looks further.

use std::ops::Range;

use serde_json::{Map, json};

use crate::{
    generate::{Generator, VARIABLES},
    plugin::{Finding, Folder, lint, mcp, parse, platform, text_of},
};

fn seeds() -> Range<u64> {
    0..std::env::var("FUZZ_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap())
}

#[test]
fn lint_finds_an_error_exactly_where_librechats_schema_refuses() {
    for seed in seeds() {
        let (mut generator, folder) = (Generator::new(seed), Folder::new());
        let configs: Vec<_> = (0..1000)
            .map(|index| match index % 4 {
                0 => json!({"version": "1", "mcpSettings": generator.settings()}),
                _ => json!({"version": "1", "mcpServers": {"a": generator.server()}}),
            })
            .collect();
        let names: Vec<_> = (0..configs.len()).map(|index| format!("{index}.yaml")).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        for (name, config) in names.iter().zip(&configs) {
            // Unquoted, it is a date.
            folder.write(name, config.to_string().replace("\"2024-01-31\"", " 2024-01-31"));
        }

        let (findings, verdicts) =
            (folder.lint(&names, ""), folder.ask_librechat(&names, &VARIABLES));

        let accepted = verdicts.iter().filter(|verdict| verdict["ok"] == true).count();
        assert!((250..750).contains(&accepted), "the mix is lopsided: {accepted}");
        for ((name, config), verdict) in names.iter().zip(&configs).zip(&verdicts) {
            let errors: Vec<_> =
                findings.iter().filter(|f| f.file == *name && f.is_error()).collect();
            // Only LibreChat knows what a variable at the start of a URL holds.
            let may_depend = ["\"${HOST}\"", "\"${BASE}/sse\""]
                .iter()
                .any(|url| config.to_string().contains(url));
            let agrees = verdict["ok"] == errors.is_empty() || (may_depend && errors.is_empty());
            assert!(
                agrees,
                "seed {seed}: {config}\nlint: {errors:?}\nLibreChat: {}",
                verdict["errors"]
            );
        }
    }
}

#[test]
fn lint_finds_an_error_in_the_rest_of_a_config_only_where_librechat_refuses_it() {
    let mut sound = parse(&text_of("tests/cli/fixtures/librechat.yaml"));
    sound.as_object_mut().unwrap().retain(|key, _| !key.starts_with("mcp"));
    for seed in seeds() {
        let (mut generator, folder) = (Generator::new(seed), Folder::new());
        let names: Vec<_> = (0..300).map(|index| format!("librechat-{index}.yaml")).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        for name in &names {
            let mut config = sound.clone();
            let section = generator.rng.choice(["interface", "endpoints", "modelSpecs"]).unwrap();
            generator.damage(&mut config[section]);
            folder.write(name, config.to_string());
        }

        let (findings, verdicts) = (folder.lint(&names, ""), folder.ask_librechat(&names, &[]));

        let refused = verdicts.iter().filter(|verdict| verdict["ok"] == false).count();
        assert!((50..250).contains(&refused), "the mix is lopsided: {refused}");
        for (name, verdict) in names.iter().zip(&verdicts) {
            let found: Vec<_> = findings
                .iter()
                .filter(|it| it.file == *name && it.rule != "server-unknown")
                .collect();
            let errors = verdict["errors"].as_array().unwrap();
            // A refinement is code, which no JSON Schema has.
            let is_missed =
                found.is_empty() && errors.iter().any(|error| error["code"] != "custom");
            let is_false = errors.is_empty() && found.iter().any(|finding| finding.is_error());
            assert!(!is_missed && !is_false, "seed {seed}: {found:?}\nLibreChat: {errors:?}");
        }
    }
}

#[test]
fn whatever_is_imported_lints_and_loads_and_the_rest_is_named() {
    let hosts = ["a", "docs", "*.example.com"];
    let lenient = platform(
        &json!({"security": {"allowLoopback": true, "stdioNamespaces": ["default"], "tokenHosts": hosts}}),
    );
    for seed in seeds() {
        let (mut generator, folder) = (Generator::new(seed), Folder::new());
        let servers: Map<_, _> = (0..300)
            .map(|index| {
                (format!("{}{index}", generator.word().replace("hunter2", "")), generator.server())
            })
            .collect();
        let config =
            json!({"version": "1", "mcpServers": servers, "mcpSettings": generator.settings()});
        let variables = VARIABLES.map(|(name, value)| format!("{name}={value}\n")).concat();
        folder.write(".env", variables + "OPENID_ISSUER=https://sso.example.com\n");

        let imported = folder.run(&["import", "-", "--env-file", ".env"], &config.to_string());

        // A title is shown to every user anyway.
        let mut notes = imported.stderr.lines().filter(|note| !note.ends_with("[display-name]"));
        let leak = notes.find(|note| note.contains("hunter2"));
        assert_eq!(leak, None, "seed {seed}");
        let manifests = imported.stdout + &lenient;
        let errors = Vec::from_iter(lint(&manifests).into_iter().filter(Finding::is_error));
        // The settings above name only the common hosts.
        assert!(
            errors.iter().all(|error| error.rule == "token-forwarding"),
            "seed {seed}: {errors:?}"
        );
        let rendered = mcp(&["render", "-"], &manifests);
        let named =
            |notes: &str| notes.lines().filter(|line| line.contains("` is left out")).count();
        let wired = parse(&rendered.stdout)["mcpServers"].as_object().unwrap().len();
        assert!(wired > 50, "seed {seed}: {}", rendered.stderr);
        assert_eq!(
            wired + named(&imported.stderr) + named(&rendered.stderr),
            servers.len(),
            "seed {seed}"
        );

        let proxies = rendered
            .stdout
            .lines()
            .filter_map(|line| line.trim().strip_prefix("proxy: ")?.split(['{', '}']).nth(1));
        let proxies: Vec<_> = proxies.map(|name| (name, "http://proxy")).collect();
        let verdict = &folder.write("out", &rendered.stdout).ask_librechat(&["out"], &proxies)[0];
        assert_eq!(
            (&verdict["errors"], &verdict["dropped"]),
            (&json!([]), &json!([])),
            "seed {seed}"
        );
    }
}

#[test]
fn no_damaged_file_crashes_a_command() {
    let config = text_of("tests/cli/fixtures/librechat.yaml");
    let in_config_map = format!(
        "kind: ConfigMap\ndata:\n  librechat.yaml: |\n    {}",
        config.replace('\n', "\n    ")
    );
    let samples = [text_of("tests/cases/example/input.yaml"), config, in_config_map];
    for seed in seeds() {
        let (mut generator, folder) = (Generator::new(seed), Folder::new());
        for index in 0..150 {
            folder.write(
                &format!("{index}.yaml"),
                generator.mangled(&samples[index % samples.len()]),
            );
        }
        assert_eq!(folder.run(&["lint", "."], "").code, Some(1), "seed {seed}");
        for index in 0..12 {
            let output = folder.run(
                &[if index % 3 == 0 { "render" } else { "import" }, &format!("{index}.yaml")],
                "",
            );
            assert!(
                output.code == Some(0) || output.stderr.contains("error"),
                "seed {seed}: {output:?}"
            );
        }
    }
}
