//! The manual against the product: its manifests, its links, and its list of modules.

use std::{collections::BTreeSet, fs, path::Path};

use regex::Regex;

use crate::{
    command::repository,
    plugin::{lint, text_of},
};

/// Ends the line of a mistake that a page makes on purpose, before the id of the rule.
const DENIED: &str = "# denied: ";

/// The names in a folder of the repository.
fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(repository(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn pages() -> Vec<String> {
    let names = names_in("docs").into_iter().filter(|name| name.ends_with(".md"));
    names.map(|name| format!("docs/{name}")).chain(["README.md".into()]).collect()
}

/// What stands between the code blocks.
fn prose(page: &str) -> String {
    text_of(page).split("```").step_by(2).collect()
}

#[test]
fn every_manifest_passes_lint_except_where_it_shows_a_denial() {
    let our_kind = Regex::new(r"(?m)^kind: (MCPServer|ChatUI|PlatformConfig)\b").unwrap();
    let our_version = Regex::new(r"(?m)^apiVersion: core\.navique\.com/").unwrap();
    let (mut manifests, mut denials) = (0, 0);
    for page in pages() {
        let text = text_of(&page);
        for block in text.split("```").skip(1).step_by(2).filter(|it| our_kind.is_match(it)) {
            let yaml = block.strip_prefix("yaml\n");
            let yaml = yaml.unwrap_or_else(|| panic!("{page}: not a yaml block:\n{block}"));
            let count = our_kind.find_iter(yaml).count();
            assert_eq!(our_version.find_iter(yaml).count(), count, "{page}: incomplete:\n{yaml}");

            let marked = yaml.lines().zip(1..);
            let marked = marked.filter_map(|(text, line)| Some((line, text.split_once(DENIED)?.1)));
            let (marked, findings) = (BTreeSet::from_iter(marked), lint(yaml));
            let errors = findings.iter().filter(|finding| finding.is_error());
            let errors = BTreeSet::from_iter(errors.map(|it| (it.line, it.rule.as_str())));
            assert_eq!(errors, marked, "{page}:\n{yaml}\n{findings:#?}");
            manifests += count;
            denials += marked.len();
        }
    }
    assert!(manifests >= 5 && denials >= 1, "found {manifests} manifests and {denials} denials");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let (mut links, mut broken) = (0, Vec::new());
    for page in pages() {
        for found in link.captures_iter(&prose(&page)) {
            let target = match &found[1] {
                "" => page.clone(),
                file => Path::new(&page).with_file_name(file).display().to_string(),
            };
            let is_sound = repository(&target).exists()
                && found.get(2).is_none_or(|it| anchors(&target).contains(it.as_str()));
            broken.extend((!is_sound).then(|| format!("{page}: {}", &found[0])));
            links += 1;
        }
    }
    assert!(links > 50, "found only {links} links");
    assert_eq!(broken, [""; 0]);
}

/// The anchors that GitHub makes of a page's headings.
fn anchors(page: &str) -> BTreeSet<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn the_architecture_page_has_a_row_for_every_module() {
    let page = text_of("docs/architecture.md");
    let mut modules = names_in("src");
    modules.retain(|name| repository("src").join(name).is_dir());
    assert!(modules.iter().any(|name| name == "policy"), "{modules:?}");
    modules.retain(|name| !page.contains(&format!("\n| `{name}` |")));
    assert_eq!(modules, [""; 0]);
}
