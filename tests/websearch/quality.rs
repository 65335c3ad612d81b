//! Ranking and redaction on small model-labelled sets. The figures must be the documented ones.

use std::collections::BTreeMap;

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::json;

use crate::harness::{Server, Site, assert_contains, result_fields};

const DOCS: &str = include_str!("../../docs/websearch.md");

/// A gain in precision must not cost recall below these.
const MIN_RECALL: [(&str, f64); 5] =
    [("card", 0.9), ("email", 0.91), ("iban", 0.9), ("name", 0.84), ("phone", 0.8)];

/// A grade from 0 to 2, a title and a text.
type Page = (u8, String, String);

fn ndcg(grades: &[u8]) -> f64 {
    let gain = |grades: &[u8]| -> f64 {
        let at =
            |(rank, grade): (u8, &u8)| f64::from((1 << grade) - 1) / f64::from(rank + 1).log2();
        (1..).zip(grades).take(5).map(at).sum()
    };
    let mut ideal = grades.to_vec();
    ideal.sort_by(|a, b| b.cmp(a));
    gain(grades) / gain(&ideal)
}

/// Imitates a simple engine: the more of the query's words in the title, the higher. A hash breaks ties.
fn in_engine_order(query: &str, mut pages: Vec<Page>) -> Vec<Page> {
    pages.sort_by_cached_key(|(_, title, _)| {
        let lower = title.to_lowercase();
        let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).collect();
        let missing = query.split(' ').filter(|word| !words.contains(word)).count();
        (missing, digest(&SHA256, title.as_bytes()).as_ref().to_vec())
    });
    pages
}

#[test]
fn ranking_quality_is_as_documented() {
    let set: BTreeMap<String, Vec<Page>> =
        serde_saphyr::from_str(include_str!("labelled/ranking.yaml")).unwrap();
    let site = Site::new();
    let servers = [Server::start(&site.url(""), ""), Server::start_full(&site.url(""), "")];
    let mut sums = [0.0; 3];
    for (query, pages) in &set {
        let pages = in_engine_order(query, pages.clone());
        site.set_results((0..).zip(&pages).map(|(n, it)| site.hit(&format!("/{n}"), &it.1, &it.2)));
        sums[0] += ndcg(&pages.iter().map(|page| page.0).collect::<Vec<_>>());
        for (server, sum) in servers.iter().zip(&mut sums[1..]) {
            let reply = server.ok("search", json!({"query": query, "count": pages.len()}));
            let grade = |title: &str| pages.iter().find(|page| page.1 == title).unwrap().0;
            let titles = result_fields(&reply, "title");
            assert_eq!(titles.len(), pages.len());
            *sum += ndcg(&titles.iter().map(|it| grade(it.as_str().unwrap())).collect::<Vec<_>>());
        }
    }
    let [engine, bm25, model] = sums.map(|sum| sum / set.len() as f64);
    let row = format!("| {} | {engine:.2} | {bm25:.2} | {model:.2} |", set.len());
    println!("{row}");
    assert_contains(DOCS, &row);
}

#[test]
fn redaction_quality_is_as_documented() {
    let set: BTreeMap<String, Vec<String>> =
        serde_saphyr::from_str(include_str!("labelled/pii.yaml")).unwrap();
    let site = Site::new();
    site.set_results([]);
    let servers =
        [Server::start(&site.url(""), ""), Server::start_full(&site.url(""), "--redact-names")];
    // For each kind: found whole, wrongly found, and missed.
    let mut counts = BTreeMap::<String, [u32; 3]>::new();
    for (label, query) in set.iter().flat_map(|(label, it)| it.iter().map(move |it| (label, it))) {
        let [by_pattern, with_names] =
            servers.each_ref().map(|server| server.search(&query.replace(['«', '»'], "")));
        for kind in ["email", "phone", "card", "iban", "name"] {
            let reply = if kind == "name" { &with_names } else { &by_pattern };
            let removed = reply["removed_from_query"].as_array().unwrap().contains(&json!(kind));
            let sent = reply["query"].as_str().unwrap();
            let personal = query.split(['«', '»']).nth(1).unwrap_or_default();
            let is_gone = personal.split(' ').all(|word| !sent.contains(word));
            let outcome = match (label == kind, removed) {
                (true, true) if is_gone => 0,
                (false, true) => 1,
                (true, _) => 2,
                (false, false) => continue,
            };
            counts.entry(kind.into()).or_default()[outcome] += 1;
            if outcome > 0 {
                println!("{kind}: {query} -> {sent}");
            }
        }
    }
    for (kind, floor) in MIN_RECALL {
        let [found, _, missed] = counts[kind].map(f64::from);
        assert!(found / (found + missed) >= floor, "{kind}: {counts:?}");
    }
    let row = |(kind, [found, wrong, missed]): (String, [u32; 3])| {
        let share = |others| f64::from(found) / f64::from(found + others);
        format!("| `{kind}` | {} | {:.2} | {:.2} |\n", found + missed, share(wrong), share(missed))
    };
    let table: String = counts.into_iter().map(row).collect();
    println!("{table}");
    assert_contains(DOCS, &table);
}
