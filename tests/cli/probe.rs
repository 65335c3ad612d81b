//! `probe` against real servers from their makers' packages, beside the official TypeScript client
//! that LibreChat uses. Everything listens on loopback.

#[path = "../mcp/table.rs"]
mod table;

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use serde_json::{Value, json};

use self::table::Table;
use crate::{
    command::{Output, repository, run, tool},
    plugin::{Folder, assert_holds, mcp, parse, platform, resource, server_at},
};

const HTTP: &str = "streamable-http";

static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    tool("mcp-sdk");
    tool("librechat-schema");
    tool("mcp-servers").ancestors().nth(2).unwrap().into()
});

/// A program of tests/mcp. It ends when its standard input closes, however this process ends.
struct Servers {
    process: Child,
    ports: Vec<String>,
}

impl Servers {
    fn start(command: &mut Command, count: usize) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let ports: Vec<_> = lines.take(count).map(Result::unwrap).collect();
        assert_eq!(ports.len(), count, "{command:?} did not start");
        Self { process, ports }
    }

    fn everything(transport: &str) -> Self {
        Self::start(node("everything.mjs").arg(&*TOOLS).arg(transport), 1)
    }

    /// The path /N has the Nth listing.
    fn mock(folder: &Folder, listings: &Value) -> Self {
        folder.write("listings.json", listings.to_string());
        Self::start(node("listings.mjs").arg(folder.path("listings.json")), 1)
    }

    fn url(&self, index: usize, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.ports[index])
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.args(["--experimental-websocket", "--no-warnings"]);
    command.arg(repository("tests/mcp").join(script));
    command
}

fn probe(args: &[&str], manifests: &str) -> Output {
    mcp(&[&["probe", "-", "--allow-loopback"], args].concat(), manifests)
}

/// Our report and the official client's results, for each `{type, url, oauth}`.
fn both_clients(servers: &[Value]) -> (Value, Vec<Value>) {
    let manifests = servers.iter().enumerate().map(|(index, server)| {
        let mut external = json!({"type": server["type"], "url": server["url"]});
        if server["oauth"] == true {
            external["oauth"] = json!({"interactive": {}});
        }
        resource(
            "MCPServer",
            &format!("s{index}"),
            &json!({"mode": "external", "external": external}),
        )
    });
    let ours = probe(&["-o", "json"], &manifests.collect::<String>());
    let theirs = run(node("client.mjs").arg(&*TOOLS).arg(json!(servers).to_string()), "").ok();
    let theirs: Vec<Value> =
        theirs.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(theirs.len(), servers.len());
    (serde_json::from_str(&ours.stdout).expect(&ours.stderr), theirs)
}

/// Each case has a server, our reason, and the number of tools.
fn assert_agreement(cases: &[(Value, &str, usize)]) {
    let (ours, theirs) = both_clients(&Vec::from_iter(cases.iter().map(|case| case.0.clone())));
    assert_eq!(ours["findings"], json!([]));
    for (index, (server, reason, count)) in cases.iter().enumerate() {
        let (ours, theirs) = (&ours["servers"][index], &theirs[index]);
        let context = format!("{server}\nours: {ours}\ntheirs: {theirs}");
        assert_eq!(ours["reason"], *reason, "{context}");
        assert_eq!(ours["reachable"], theirs["error"].is_null(), "{context}");
        assert_eq!(*reason == "UserAuthRequired", theirs["signIn"].is_string(), "{context}");
        let digests = ours["tools"].as_array().unwrap().iter();
        let digests = digests.map(|tool| json!({"name": tool["name"], "digest": tool["digest"]}));
        assert_eq!(
            Value::from_iter(digests),
            *theirs.get("tools").unwrap_or(&json!([])),
            "{context}"
        );
        assert_eq!(ours["tools"].as_array().unwrap().len(), *count, "{context}");
    }
}

fn at(transport: &str, url: String) -> Value {
    let url = if transport == "websocket" { url.replace("http", "ws") } else { url };
    json!({"type": transport, "url": url})
}

#[test]
fn agrees_with_the_official_client_on_the_reference_server() {
    let [http, sse, websocket] = ["streamableHttp", "sse", "websocket"].map(Servers::everything);
    assert_agreement(&[
        (at(HTTP, http.url(0, "/mcp")), "Connected", 13),
        (at("sse", sse.url(0, "/sse")), "Connected", 13),
        (at("websocket", websocket.url(0, "/")), "Connected", 13),
        (at("sse", http.url(0, "/mcp")), "WrongTransport", 0),
        (at("websocket", http.url(0, "/mcp")), "WrongTransport", 0),
        (at(HTTP, sse.url(0, "/sse")), "WrongTransport", 0),
        (at(HTTP, websocket.url(0, "/")), "WrongTransport", 0),
        (at(HTTP, http.url(0, "/")), "NotMCP", 0),
        (at("sse", sse.url(0, "/mcp")), "NotMCP", 0),
        (at(HTTP, http.url(0, "/mcp").replace("http", "https")), "TLSFailed", 0),
    ]);
}

#[test]
fn agrees_with_the_official_client_on_fastmcp_with_paging_and_oauth() {
    let mut python = Command::new("python3");
    python.arg("-S").arg(repository("tests/mcp/fastmcp_servers.py"));
    python.env("PYTHONPATH", TOOLS.join("fastmcp")).env("FASTMCP_CHECK_FOR_UPDATES", "off");
    let servers = Servers::start(&mut python, 2);
    let with_oauth = |url: String| json!({"type": HTTP, "url": url, "oauth": true});
    assert_agreement(&[
        (at(HTTP, servers.url(0, "/mcp")), "Connected", 5),
        (at("sse", servers.url(0, "/mcp")), "WrongTransport", 0),
        (at(HTTP, servers.url(1, "/mcp")), "OAuthRequired", 0),
        (with_oauth(servers.url(1, "/mcp")), "UserAuthRequired", 0),
    ]);
}

#[test]
fn agrees_with_the_official_client_on_the_table_of_servers() {
    let table = Table::start();
    let mut client = node("client.mjs");
    client.arg(&*TOOLS).arg(json!(table.rows).to_string());
    let lines = run(client.env("NODE_EXTRA_CA_CERTS", table.ca_bundle()), "").ok();
    let experiences = lines.lines().map(|line| serde_json::from_str(line).unwrap());
    table.assert_agreement("v0.8.8-rc4", &Vec::from_iter(experiences));
}

fn listing(patch: Value) -> Value {
    let mut tool = json!({"name": "search", "inputSchema": {"type": "object", "properties": {}}});
    tool.as_object_mut().unwrap().extend(patch.as_object().unwrap().clone());
    json!({"tools": [tool]})
}

#[test]
fn says_that_librechat_drops_the_tools_exactly_when_the_official_client_fails() {
    let schema = |properties| json!({"type": "object", "properties": properties});
    let mut listings = Vec::from(
        [
            json!({}),
            json!({"name": 1}),
            json!({"name": "a.b", "unknown": null}),
            json!({"title": null}),
            json!({"description": null}),
            json!({"icons": [{}]}),
            json!({"icons": [{"src": "x"}]}),
            json!({"inputSchema": {}}),
            json!({"inputSchema": schema(json!({"a": true}))}),
            json!({"inputSchema": schema(json!({"a": [], "b": {"$ref": "#/gone"}}))}),
            json!({"inputSchema": {"type": "object", "required": "a"}}),
            json!({"outputSchema": {"type": "array"}}),
            json!({"outputSchema": schema(json!({"a": {"$ref": "#/$defs/gone"}}))}),
            json!({"outputSchema": schema(json!({"a": {"$ref": "#/properties/b"}, "b": {}}))}),
            json!({"annotations": null}),
            json!({"annotations": {"readOnlyHint": 1}}),
            json!({"execution": {"taskSupport": "always"}}),
            json!({"_meta": []}),
        ]
        .map(listing),
    );
    listings.push(json!({"tools": [], "nextCursor": null}));
    let folder = Folder::new();
    let mock = Servers::mock(&folder, &json!(listings));
    let servers = (0..listings.len()).map(|index| at(HTTP, mock.url(0, &format!("/{index}"))));
    let (ours, theirs) = both_clients(&Vec::from_iter(servers));
    for (index, theirs) in theirs.iter().enumerate() {
        let is_dropped = ours["findings"].as_array().unwrap().iter().any(|finding| {
            finding["object"] == format!("MCPServer/default/s{index}")
                && finding["rule"] == "tools-invalid"
                && finding["message"].as_str().unwrap().contains("LibreChat drop all")
        });
        assert_eq!(is_dropped, theirs["error"].is_string(), "{}: {theirs}", listings[index]);
    }
    assert_eq!(theirs.iter().filter(|result| result["error"].is_string()).count(), 14);
}

#[test]
fn prints_the_tools_and_pins_them_until_one_changes() {
    let described = |text: &str| listing(json!({"description": text}));
    let folder = Folder::new();
    let mock = Servers::mock(
        &folder,
        &json!([described("Finds pages."), described("Finds\u{1b}[8m more.")]),
    );
    let manifest = |path, tools: &Value| {
        let spec =
            json!({"mode": "external", "external": {"url": mock.url(0, path)}, "tools": tools});
        resource("MCPServer", "docs", &spec)
    };
    let pinned = &parse(&probe(&["--pin"], &manifest("/0", &json!({}))).ok())["spec"]["tools"];
    let digest = &pinned["approved"]["search"].as_str().unwrap()[..19];
    let expected = format!(
        "MCPServer/default/docs: Connected: it lists 1 tool\n  mock 1, MCP 2025-11-25\n  \
         TOOL     DIGEST                DESCRIPTION\n  search   {digest}   Finds pages.\n"
    );
    assert_eq!(probe(&[], &manifest("/0", pinned)).ok(), expected);

    let changed = probe(&[], &manifest("/1", pinned));
    assert_eq!(changed.code, Some(1));
    let parts = [r"Finds\u{1b}[8m more.", "U+001B", "[tools-invalid]", "(changed `search`)"];
    assert_holds(&changed.stdout, &parts);
}

fn mock_server(mock: &Servers, path: &str, name: &str, tools: Value) -> String {
    let spec = json!({"mode": "external", "external": {"url": mock.url(0, path)}, "tools": tools});
    resource("MCPServer", name, &spec)
}

#[test]
fn shows_a_reviewer_the_whole_definition_and_keeps_a_tool_approved_with_any_digest() {
    let description = format!("{}\nSECOND SENTENCE.\u{e0041}", "Adds. ".repeat(500));
    let schema = json!({"type": "object", "properties": {"a": {"description": "PARAMETER TEXT"}}});
    let long = listing(json!({"description": description, "inputSchema": schema}));
    let folder = Folder::new();
    let mock = Servers::mock(&folder, &json!([long, listing(json!({}))]));
    let manifest = mock_server(&mock, "/0", "docs", json!({}));
    let parts = [r"SECOND SENTENCE.\u{e0041}", "description: PARAMETER TEXT", "# search sha256:"];
    assert_holds(&probe(&["--definitions"], &manifest).stdout, &parts);
    let report = parse(&probe(&["-o", "json"], &manifest).stdout);
    let definition = &report["servers"][0]["tools"][0]["definition"];
    assert_eq!(definition["description"], description.replace('\u{e0041}', r"\u{e0041}"));
    assert_eq!(definition["inputSchema"], schema);

    let tools = json!({"approved": {"search": "any"}});
    let manifest = mock_server(&mock, "/1", "docs", tools.clone());
    assert_eq!(parse(&probe(&["-o", "json"], &manifest).ok())["findings"], json!([]));
    assert_eq!(parse(&probe(&["--pin"], &manifest).ok())["spec"]["tools"], tools);
}

#[test]
fn finds_the_entries_of_deny_and_ask_that_match_no_tool() {
    let folder = Folder::new();
    let mock = Servers::mock(&folder, &json!([listing(json!({"name": "notes_delete_all"}))]));
    // LibreChat matches a name with and without the server's.
    let mut tools = json!({
        "deny": ["notes_delete_all", "delete_all", "delete_al", "delete_.*"],
        "ask": ["*_all", "delete-all"],
    });
    let probed = probe(&["-o", "json"], &mock_server(&mock, "/0", "notes", tools.clone())).ok();
    tools["approved"] = json!({"notes_delete_all": "any"});
    let settings = json!({"security": {"allowLoopback": true}, "probes": {"namespaces": ["*"]}});
    let manifests = mock_server(&mock, "/0", "notes", tools) + &platform(&settings);
    for report in [probed, mcp(&["lint", "-", "-o", "json"], &manifests).ok()] {
        let report = parse(&report);
        let findings = report.get("findings").unwrap_or(&report).as_array().unwrap();
        let expected = [
            ("spec.tools.deny[2]", "the nearest name is `delete_all`"),
            ("spec.tools.deny[3]", "write `delete_*`"),
            ("spec.tools.ask[1]", "the nearest name is `delete_all`"),
        ];
        assert_eq!(findings.len(), expected.len(), "{report}");
        for (field, words) in expected {
            let finding = findings.iter().find(|it| it["field"] == field).expect(field);
            assert_eq!(finding["rule"], "tool-unmatched");
            assert_holds(finding["message"].as_str().unwrap(), &[words]);
        }
    }
}

#[test]
fn warns_of_a_server_without_tools_and_of_a_model_spec_with_too_many() {
    let tool = |number| listing(json!({"name": format!("t{number}")}))["tools"][0].take();
    let many = |count: usize| json!({"tools": Value::from_iter((0..count).map(tool))});
    let folder = Folder::new();
    let mock = Servers::mock(&folder, &json!([many(0), many(98), many(79)]));
    let spec = |name, servers| json!({"name": name, "label": name, "preset": {"endpoint": "openAI"}, "mcpServers": servers});
    let specs = [spec("ops", ["a", "b"]), spec("small", ["a", "none"])];
    let base = json!({"version": "1.3.5", "modelSpecs": {"list": specs}});
    let base = json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "base"},
        "data": {"librechat.yaml": base.to_string()},
    });
    let chat = json!({
        "mcpRefs": [{"name": "none"}, {"name": "a"}, {"name": "b"}],
        "librechat": {"baseConfigRef": {"name": "base"}},
    });
    let servers = [("/0", "none"), ("/1", "a"), ("/2", "b")];
    let servers = servers.map(|(path, name)| mock_server(&mock, path, name, json!({}))).concat();
    let manifests = format!("{servers}{}---\n{base}\n", resource("ChatUI", "chat", &chat));

    let report = parse(&probe(&["-o", "json"], &manifests).ok());
    let findings = report["findings"].as_array().unwrap().iter();
    let text =
        |it: &Value| ["object", "rule", "field"].map(|key| it[key].as_str().unwrap()).join(" ");
    let mut found = Vec::from_iter(findings.map(text));
    found.sort();
    let expected = [
        "ChatUI/default/chat model-spec-tools spec.librechat.baseConfigRef",
        "MCPServer/default/none tools-empty spec.external.url",
    ];
    assert_eq!(found, expected);
    let output = probe(&[], &manifests);
    assert_holds(&output.stderr, &["`ops` has 177 tools (98 from `a`, 79 from `b`)"]);
    assert_holds(&output.ok(), &["warning: it has no tools"]);
}

#[test]
fn says_why_a_server_is_not_probed_and_fails_only_if_that_can_be_fixed() {
    let local = server_at("docs", "http://127.0.0.1:1/mcp");
    let output = mcp(&["probe", "-"], &local);
    assert_holds(&output.stdout, &["NotProbed: its URL points at localhost; add --allow-loopback"]);
    assert_holds(&output.failed(), &["host-forbidden", "spec.external.url"]);

    let external = json!({"url": "http://127.0.0.1:1/mcp", "headersSecretRef": {"name": "auth"}});
    let spec = json!({"mode": "external", "external": external});
    let output = probe(&[], &resource("MCPServer", "docs", &spec));
    assert_eq!(output.code, Some(1));
    assert_holds(&output.stdout, &["NotProbed: there is no Secret `auth`"]);

    let stdio = resource("MCPServer", "docs", &json!({"mode": "stdio", "stdio": {"command": "x"}}));
    let stdio = stdio + &platform(&json!({"security": {"stdioNamespaces": ["default"]}}));
    let report = parse(&probe(&["-o", "json"], &stdio).ok());
    let server = &report["servers"][0];
    assert_eq!((&server["reachable"], &server["reason"]), (&json!(null), &json!("NotProbed")));
    assert_holds(&probe(&["--pin"], &stdio).failed(), &["no tools to pin"]);
    assert_holds(&probe(&[], &platform(&json!({}))).failed(), &["found no MCPServer"]);
}
