use super::*;

fn with_text(text: &str, url: &str) -> Value {
    json!({"mode": "external", "description": text, "serverInstructions": text, "external": {"url": url}})
}

#[test]
fn a_text_of_short_lines_is_measured_with_its_indentation() {
    let specs = json!({
        "lines": with_text(&"a\n".repeat(131_000), "http://a/mcp"), "small": with_text("a", "http://b/mcp"),
    });
    let rendered = render_all(&Base::default(), json!({}), &servers(specs));
    assert_eq!(rendered.reasons, [Some(Reason::ConfigTooLarge), None]);
}

#[test]
fn adding_a_server_never_removes_a_smaller_one() {
    // A base that leaves 100 KB keeps the servers small, and the test quick.
    let base = Base::parse(&format!("a: {}", "x".repeat(890_000))).unwrap();
    let (mut random, mut removals) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..4 {
        let mut specs = Vec::new();
        let mut before: Vec<Option<Reason>> = Vec::new();
        let mut sizes = Vec::new();
        for index in 0..6 {
            let text =
                random.choice(["x", "a\n", "\"\\", "é "]).unwrap().repeat(random.usize(..9000));
            // A private host turns on the allowlist, which then has every other server too.
            let url = random.choice(["http://a/mcp", "https://a.example.com"]).unwrap();
            let spec = with_text(&text, url);
            sizes.push(yaml::write(&json!({"a": {"b": &spec}})).len());
            specs.extend(servers(json!({format!("s{index}"): spec})));
            let rendered = render_all(&base, json!({}), &specs);
            assert!(rendered.yaml.len() <= 1_000_000);
            let after = rendered.reasons;
            for removed in (0..index).filter(|it| before[*it].is_none() && after[*it].is_some()) {
                assert!(sizes[removed] >= sizes[index], "{sizes:?}: {before:?} became {after:?}");
                removals += 1;
            }
            before = after;
        }
    }
    assert!(removals > 0, "no case reached the limit");
}
