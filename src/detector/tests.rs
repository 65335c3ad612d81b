use super::*;

#[test]
fn masks_credentials() {
    for (text, shown) in [
        ("url: https://me:pw@a.example.com/x", "url: https://*****@a.example.com/x"),
        ("proxy: http://me:p/w@proxy", "proxy: http://******@proxy"),
        ("url: http://a/?n=1&exaApiKey=é1&m=2", "url: http://a/?n=1&exaApiKey=***&m=2"),
        ("{Authorization: Basic abc, X-Team: a}", "{Authorization: *********, X-Team: a}"),
        (r#""PGPASSWORD": "a, b", "n": 1"#, r#""PGPASSWORD": "****", "n": 1"#),
        ("run --api-key abc --port 1", "run --api-key *** --port 1"),
        (r#"["--api-key", "a b", "--port", 1]"#, r#"["--api-key", "***", "--port", 1]"#),
        ("[--password, abc, --token,d]", "[--password, ***, --token,*]"),
        ("- '--password'\r\n  - 1234", "- '--password'\r\n  - ****"),
        ("/s/A1b2C3d4E5f6G7h8/sse", "/s/****************/sse"),
    ] {
        assert_eq!(masked(text), shown);
    }
}

#[test]
fn leaves_what_only_names_a_credential() {
    for text in [
        "Authorization: 'Bearer {{TOKEN}}'",
        "X-Key: ${KEY}",
        "apiKey: {source: user}",
        "X-Token-Budget: 100",
        "http://auth:8080/@scope/server",
        "run --auth none --no-auth --port 1",
        "[--no-auth, --port, 1]",
        "scopes: [token, profile]",
        "description: the key to success",
        "--key=/etc/tls/tls.key",
        "@modelcontextprotocol/server-memory@2025.1.1",
    ] {
        assert_eq!(masked(text), text);
    }
}

/// The text with each credential in brackets.
fn bracketed(context: Context, text: &str) -> String {
    let mut text = text.to_owned();
    for span in find(context, &text).into_iter().rev() {
        text.insert(span.end, '»');
        text.insert(span.start, '«');
    }
    text
}

#[test]
fn finds_a_credential_wherever_it_is_and_leaves_other_values() {
    use Context::{Argument, Named, ServerUrl};
    let after = |previous| Argument { previous };
    for (context, expected) in [
        (ServerUrl, "https://a/mcp/?tavilyApiKey=«abc»&n=1"),
        (ServerUrl, "https://a/«fc-1a2b3c4d5e6f4a7b8c9d0e1f2a3b4c5d»/v2/mcp"),
        (ServerUrl, "https://a/«private_ZkaQmLwbXvaRtcYbxNcaHd»"),
        (ServerUrl, "https://a/s/«Zk3-Q7Lw9_Xv2Rt5-Yb8Nc1Hd4»/sse?k=«k3q7lw9xv2rt5yb8nc1hd4»"),
        (ServerUrl, "https://a/mcp/«123e4567-e89b-12d3-a456-426614174000»/sse"),
        (ServerUrl, "https://a/tenants/123e4567-e89b-12d3-a456-426614174000/mcp"),
        (ServerUrl, "https://a/mcp?project_id=123e4567-e89b-12d3-a456-426614174000"),
        (ServerUrl, "https://a/GetCustomerOrderHistory/kubernetes2024server/2025-06-18-preview"),
        (
            ServerUrl,
            "https://a/mcp_CalendarTools_V2_Preview/{{LIBRECHAT_USER_ID}}?key={{KEY}}&sort_key=name",
        ),
        (ServerUrl, "https://a/mcp?auth=none&token=<YOUR_TOKEN>&max_tokens=1"),
        (ServerUrl, "https://a/mcp?jwt=«abc»&secretkey=«abc»&credentials=«abc»&token={token}"),
        (Named("API_KEY"), "«abc»"),
        (Named("API_KEY"), "«dummy-4711»"),
        (Named("API_KEY"), "«$3cret»"),
        (Named("API_KEY"), "sk-dummy-key"),
        (Named("API_KEY"), "NOT_REQUIRED"),
        (Named("API_KEY"), "$KEY_2"),
        (Named("API_KEY"), "API_KEY_GOES_HERE"),
        (Named("GOOGLE_APPLICATION_CREDENTIALS"), "/etc/keys/account.json"),
        (after("run"), "--url=https://a/«Zk3Q7Lw9Xv2Rt5Yb8Nc1»/mcp"),
        (after("run"), "wss://a/«Zk3Q7Lw9Xv2Rt5Yb8Nc1»"),
        (after("--config"), r#"{"url":"https://a/«Zk3Q7Lw9Xv2Rt5Yb8Nc1»","port":1}"#),
        (Named("X-Other"), "«Zk3Q7Lw9Xv2Rt5Yb8Nc1Hd4Jf6Gs0Ap3»"),
        (Named("X-Key"), "«hunter2»:{{LIBRECHAT_USER_ID}}"),
        (Named("DATABASE_URL"), "postgres://«me:pw»@db/zones"),
        (Named("HUB"), "https://a/«Zk3Q7Lw9Xv2Rt5Yb8Nc1»/mcp"),
        (Named("X-Client-Id"), "Zk3Q7Lw9Xv2Rt5Yb8Nc1Hd4Jf6Gs0Ap3"),
        (Named("X-Partition-Key"), "eu"),
        (Named("SSH_KEY"), "/etc/keys/id"),
        (Named("apiKey"), "ollama"),
        (Named("Authorization"), "Bearer {{TOKEN}}"),
        (after("--api-key"), "«abc»"),
        (after("--header"), "Authorization: «Bearer abc123»"),
        (after("run"), "--token=«abc»"),
        (after("--no-auth"), "serve"),
        (after("--from"), "git+ssh://git@example.com/a.git"),
        (after("run"), "tools/a@sha256:1a2b3c4d5e6f4a7b8c9d0e1f2a3b4c5d"),
    ] {
        assert_eq!(bracketed(context, &expected.replace(['«', '»'], "")), expected);
    }
}

#[test]
fn finds_nearly_every_random_token_in_a_path() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut token = || (0..32).map(|_| rng.alphanumeric()).collect::<String>();
    let found =
        (0..1000).filter(|_| masked_url(&format!("https://a/{}", token())) == "https://a/***");
    let found = found.count();
    assert!(found >= 980, "{found} of 1000");
}

#[test]
fn what_is_found_in_a_named_value_is_masked_in_its_line() {
    for (name, value, secret) in [
        ("X-Api-Key", "k3y9abc1:{{LIBRECHAT_USER_ID}}", "k3y9abc1"),
        ("X-Api-Key", "{{LIBRECHAT_USER_ID}}:k3y9abc1", "k3y9abc1"),
        ("DB_PASSWORD", ".Tr0ub4dor", ".Tr0ub4dor"),
        ("DB_PASSWORD", "~[Tr0ub4dor]", "~[Tr0ub4dor]"),
    ] {
        assert!(!find(Context::Named(name), value).is_empty(), "{value}");
        let line = format!("  {name}: \"{value}\"");
        assert_eq!(masked(&line), line.replace(secret, &"*".repeat(secret.len())));
    }
}
