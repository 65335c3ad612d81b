use proptest::prelude::*;

use super::*;
use crate::policy::arbitrary::seeded;

fn templated(header: &str, url: &str) -> McpServerSpec {
    let external = json!({"url": url, "headers": {"X-A": header}});
    serde_json::from_value(json!({"mode": "external", "external": external})).unwrap()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn defaulting_twice_equals_once_and_changes_no_verdict(spec in arbitrary::spec()) {
        let mut object = json!({"spec": spec});
        json_patch::patch(&mut object, &defaults_patch(&spec)).unwrap();
        let stored: McpServerSpec = serde_json::from_value(object["spec"].take()).unwrap();
        prop_assert!(is_unchanged(&spec, &stored));
        prop_assert_eq!(defaults_patch(&stored).0, []);
        let judge = |spec| verdict(Given::Nothing, spec);
        prop_assert_eq!(judge(&spec), judge(&stored));
    }

    #[test]
    fn a_spec_resolves_unless_it_has_an_error_and_findings_stay_on_one_line(
        spec in prop_oneof![
            arbitrary::spec(),
            (arbitrary::text(), any::<String>()).prop_map(|(header, url)| templated(&header, &url)),
        ],
    ) {
        let (findings, resolved) = verdict(Given::Nothing, &spec);
        prop_assert_eq!(resolved.is_err(), findings.iter().any(Finding::is_error));
        for finding in findings {
            prop_assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        }
    }

    /// Or a change to the settings would revoke a version that the rules accept.
    #[test]
    fn a_spec_is_accepted_exactly_while_its_permits_are_granted(spec in arbitrary::spec()) {
        const OPEN: &str = "{security: {allowLoopback: true, stdioNamespaces: [team-a], tokenHosts: ['*.example.com']}}";
        let resolved = with_facts(Given::Settings(OPEN), |facts| resolve("docs", &spec, facts));
        let Ok(resolved) = resolved else { return Ok(()) };
        let permits = Permit::needed_by(&resolved, None, false);
        for given in [Given::Settings(OPEN), Given::Nothing, Given::NoLicense] {
            let (is_accepted, is_granted) = with_facts(given, |facts| {
                (resolve("docs", &spec, facts).is_ok(), permits.iter().all(|it| it.is_granted(facts)))
            });
            prop_assert_eq!(is_accepted, is_granted, "{:?} {:?}", given, permits);
        }
    }

    /// LibreChat expands user fields before tokens, and a field may be empty.
    #[test]
    fn an_admitted_template_cannot_expand_to_a_token_or_a_variable(text in arbitrary::split_reference()) {
        let expanded = text.replace(arbitrary::EMPTY_PLACEHOLDER, "");
        prop_assert!(expanded.contains("{{LIBRECHAT_OPENID_TOKEN}}") || text.contains("${"), "{text}");
        for spec in [templated(&text, "http://a/"), templated("", &format!("http://a/{text}"))] {
            prop_assert!(verdict(Given::Nothing, &spec).1.is_err());
        }
    }
}
