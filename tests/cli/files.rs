//! Files as people and tools save them, and files that cannot be read.

use std::process::Command;

use serde_json::json;

use crate::{
    command::{run, tool},
    plugin::{Folder, SERVER, assert_holds, brief, lint, mcp, server_at, text_of},
};

const READERS: [&str; 3] = ["lint", "render", "import"];

fn as_people_save(text: &str) -> [(&'static str, Vec<u8>); 6] {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    [
        ("BOM", format!("\u{feff}{text}").into()),
        ("CRLF", crlf.into()),
        ("UTF-16", utf16),
        ("no last newline", text.trim_end().into()),
        ("comments", text.replacen('\n', " # é\n", 2).into()),
        ("empty documents", format!("---\n# nothing\n---\n{text}---\n").into()),
    ]
}

#[test]
fn saved_forms_give_the_clean_files_result() {
    let folder = Folder::new();
    for (command, path) in [
        ("render", "tests/cases/example/input.yaml"),
        ("import", "tests/cli/fixtures/librechat.yaml"),
    ] {
        let text = text_of(path);
        let clean = mcp(&[command, "-"], &text).ok();
        for (form, bytes) in as_people_save(&text) {
            assert_eq!(
                folder.write("f", bytes).run(&[command, "f"], "").ok(),
                clean,
                "{command}: {form}"
            );
        }
    }
    let faulty = format!("{SERVER}metadata: {{name: é}}\nspec: {{mode: external, url: x}}\n");
    for (form, bytes) in as_people_save(&faulty) {
        let line = if form == "empty documents" { 6 } else { 3 };
        let expected = [
            format!("{line} error field-invalid metadata.name"),
            format!("{} error field-unknown spec.url", line + 1),
        ];
        assert_eq!(brief(&folder.write("f", bytes).lint(&["f"], "")), expected, "{form}");
    }
}

#[test]
fn anchors_and_merge_keys_are_written_out() {
    let merged = "version: '1'
x-shared: &shared {type: sse, timeout: 5000, headers: {Authorization: Bearer hunter2}}
mcpServers:
  a: {<<: *shared, url: &url 'https://a.example.com/sse'}
  b: {<<: *shared, url: *url, timeout: 9000}";
    let entry = |timeout| json!({"type": "sse", "timeout": timeout, "headers": {"Authorization": "Bearer hunter2"}, "url": "https://a.example.com/sse"});
    let plain = json!({"version": "1", "mcpServers": {"a": entry(5000), "b": entry(9000)}});
    let imported = mcp(&["import", "-"], merged);
    assert_holds(&imported.stderr, &[":2: warning: x-shared: dropped"]);
    assert_eq!(imported.ok(), mcp(&["import", "-"], &plain.to_string()).ok());

    let manifest = format!(
        "{SERVER}metadata: {{name: a}}\nspec:\n  <<: {{mode: external}}\n  external: {{url: 'ftp://a'}}"
    );
    assert_eq!(brief(&lint(&manifest)), ["6 error url-scheme spec.external.url"]);
}

#[test]
fn a_duplicate_key_a_tab_and_a_template_escape_get_their_line() {
    let start = "version: '1'\nmcpServers:\n  a:\n    url: https://a.example.com/sse\n";
    for (last_line, finding, cause) in [
        ("    url: https://b.example.com/sse", "5 error yaml-invalid", "already set on line 4"),
        ("\ttimeout: 1", "5 error yaml-invalid", "a tab"),
        (
            "    headers: {X: '$${X}'}",
            "5 warning librechat-unexpanded mcpServers.a.headers.X",
            "templating tool's escape",
        ),
    ] {
        let text = format!("{start}{last_line}\n");
        let findings = lint(&text);
        assert_eq!(brief(&findings), [finding]);
        assert_holds(&findings[0].message, &[cause]);
        let complaint = mcp(&["import", "-"], &text).failed();
        assert_holds(&complaint, &["5: ", cause]);
    }
    let holder =
        "kind: ConfigMap\ndata:\n  librechat.yaml: a\n  librechat.yaml: \"version: '1'\"\n";
    assert_eq!(brief(&lint(holder)), ["4 error yaml-invalid"]);
    assert_holds(&mcp(&["import", "-"], holder).failed(), &["line 4: this key is already set"]);
    let twice = format!(
        "{SERVER}metadata: {{name: a}}\nspec: {{}}\nspec: {{}}\n{}",
        server_at("b", "ftp://b")
    );
    assert_eq!(
        brief(&lint(&twice)),
        ["5 error yaml-invalid", "7 error url-scheme spec.external.url"]
    );
}

#[test]
fn refuses_a_file_past_a_limit() {
    let doubling: String =
        (1..60).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}]\n", m = n - 1)).collect();
    let folder = Folder::new();
    folder.write("large", " ".repeat((32 << 20) + 1)).write("deep", "[".repeat(1 << 20));
    folder.write("aliases", format!("a0: &a0 x\n{doubling}"));
    for (file, cause) in [
        ("large", "larger than 32 MiB"),
        ("deep", "more than 64 deep"),
        ("aliases", "aliases expand"),
    ] {
        for command in READERS {
            let output = folder.run(&[command, file], "");
            assert_holds(&format!("{}{}", output.stdout, output.stderr), &[file, cause]);
            output.failed();
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_list_of_30_mb_is_refused_within_200_mb_of_memory() {
    let folder = Folder::new();
    folder.write("list", "- 0\n".repeat(7_500_000));
    let mut limited = Command::new("bash");
    limited.args([
        "-c",
        r#"ulimit -d 200000 && exec "$@""#,
        "-",
        env!("CARGO_BIN_EXE_kubectl-mcp"),
        "lint",
    ]);
    let output = run(limited.arg(folder.path("list")), "");
    assert_eq!(output.code, Some(1), "{}", output.stderr);
    assert_holds(&output.stdout, &["[yaml-invalid]", "more than 1000000 values", "list:1000001"]);
}

#[test]
fn cannot_run_on_what_it_cannot_read() {
    let folder = Folder::new();
    folder.write("latin.yaml", b"a: 1\nb: caf\xe9\n").write("empty/notes.txt", "");
    for command in READERS {
        for (path, cause) in [
            ("absent.yaml", "cannot read"),
            ("latin.yaml", "line 2: this is not UTF-8"),
            ("empty", ""),
        ] {
            let output = folder.run(&[command, path], "");
            assert_eq!((output.code, &*output.stdout), (Some(2), ""), "{command} {path}");
            assert_holds(&output.stderr, &[path, cause]);
        }
    }
    assert_eq!(brief(&lint("name,url\ndocs,http://docs\n")), ["1 error yaml-invalid"]);
    assert_holds(&mcp(&["lint", "-"], "").stderr, &["found no MCPServer"]);
}

#[test]
fn reads_json_lists_and_streams() {
    let object = |name| {
        server_at(name, "ftp://a/\u{1f600}")
            .replace("---\n", "")
            .replace("/\u{1f600}", r"\/\ud83d\ude00")
    };
    let (a, b) = (object("a"), object("b"));
    for text in [
        format!("{a}{b}"),
        format!("{{\"kind\": \"List\",\t\"items\": [{a},{b}]}}"),
        format!("[{a},{b}]"),
    ] {
        let expected =
            ["1 error url-scheme spec.external.url", "2 error url-scheme spec.external.url"];
        assert_eq!(brief(&lint(&text)), expected, "{text}");
    }
}

#[test]
fn searches_a_folder_and_passes_over_what_is_not_ours() {
    let folder = Folder::new();
    let faulty = server_at("docs", "ftp://a");
    folder
        .write("a/b/docs.YML", &faulty)
        .write(".git/docs.yaml", &faulty)
        .write("docs.txt", &faulty)
        .write(
            "other.yaml",
            "apiVersion: kagent.dev/v1\nkind: MCPServer\nspec: {}\n---\nkind: Pod\na: 1\na: 2\n",
        )
        .write("compose.yaml", "version: '3'\nservices: {}\n")
        .write("values.yaml", "replicas: 2\nmcpServers: [{name: docs}]\n")
        .write("librechat.yaml", "cache: true\n")
        .write("mcp.json", r#"{"mcpServers": {"a": {"command": "a"}}}"#)
        .write("template.yaml", "a: 1\n{{- if .Values.b }}\nb: 1\n");
    let findings = folder.lint(&[".", "a/b/docs.YML"], "");
    assert_holds(&findings.last().unwrap().message, &["this is a template", "helm template"]);
    let found: Vec<_> = findings.iter().map(|f| (&*f.file, &*f.severity, &*f.rule)).collect();
    assert_eq!(
        found,
        [
            ("./a/b/docs.YML", "error", "url-scheme"),
            ("./librechat.yaml", "error", "librechat-refused"),
            ("./other.yaml", "warning", "yaml-invalid"),
            ("./template.yaml", "warning", "yaml-invalid")
        ]
    );
}

#[test]
fn reads_the_output_of_kustomize_and_helm() {
    let folder = Folder::new();
    folder
        .write("templates/docs.yaml", server_at("docs", "ftp://a"))
        .write("templates/off.yaml", "{{ if false }}a: 1{{ end }}\n# nothing\n")
        .write("Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n")
        .write("kustomization.yaml", "namespace: default\nresources: [templates/docs.yaml]\nconfigMapGenerator: [{name: a, literals: [b=c]}]\n");
    for (program, action) in [("kubectl", "kustomize"), ("helm", "template")] {
        let built = run(Command::new(tool(program)).arg(action).arg(folder.path(".")), "").ok();
        let findings = lint(&built);
        assert_eq!(Vec::from_iter(findings.iter().map(|f| &*f.rule)), ["url-scheme"], "{program}");
        assert_holds(built.lines().nth(findings[0].line - 1).unwrap(), &["ftp://a"]);
    }
}
