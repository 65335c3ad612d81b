//! Decides what to remove and what to write, from what is wanted, recorded and found.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{
    overrides::{Lookup, Overrides, Principal, Term},
    record::{Problem, Reason, Record, Written},
    wanted::{OWNER_KEY, Wanted},
};
use crate::{api::NamespacedName, text::quoted};

pub struct Input<'a> {
    pub chat_ui: &'a NamespacedName,
    pub wanted: &'a BTreeMap<String, Wanted>,
    pub record: &'a Record,
    pub found: &'a Overrides,
    /// For every term of the wanted audiences.
    pub lookups: &'a BTreeMap<Term, Lookup>,
}

/// What is to be done for one server name.
///
/// LibreChat merges the overrides of a user's groups key by key, so two versions of an entry must
/// never exist together. Nothing is written until all of `remove` has succeeded.
#[derive(Debug, PartialEq)]
pub struct Step {
    pub name: String,
    pub remove: BTreeSet<Principal>,
    pub write: BTreeSet<Principal>,
    pub entry: Value,
    /// The record from before the first call until after the last.
    pub during: Written,
    pub after: Option<Written>,
}

impl Step {
    pub fn has_calls(&self) -> bool {
        !self.remove.is_empty() || !self.write.is_empty()
    }
}

/// One for each name that is wanted or ours. Those that take a server away come first.
pub fn steps(input: &Input) -> Vec<Step> {
    let found = input.found.by_server.iter();
    let marked = found.filter(|(_, values)| values.values().any(|value| input.has_marked(value)));
    let names = input.wanted.keys().chain(input.record.servers.keys()).chain(marked.map(|it| it.0));
    let mut steps =
        Vec::from_iter(BTreeSet::from_iter(names).into_iter().map(|name| input.step(name)));
    steps.sort_by_key(|step| step.remove.is_subset(&step.write));
    steps
}

impl Input<'_> {
    fn has_marked(&self, value: &Value) -> bool {
        value[OWNER_KEY] == self.chat_ui.to_string()
    }

    fn step(&self, name: &str) -> Step {
        let (wanted, none) = (self.wanted.get(name), BTreeMap::new());
        let found = self.found.by_server.get(name).unwrap_or(&none);
        let recorded = self.record.servers.get(name).cloned().unwrap_or_else(|| Written {
            server: wanted.map(|wanted| wanted.server.clone()).unwrap_or_default(),
            ..Written::default()
        });
        let marked = found.iter().filter(|(_, value)| self.has_marked(value)).map(|it| it.0);
        let ours = BTreeSet::from_iter(marked.chain(&recorded.principals).cloned());
        let during =
            Written { principals: ours.clone(), version: None, problem: None, ..recorded.clone() };
        let mut step = Step {
            name: name.into(),
            remove: ours.clone(),
            write: BTreeSet::new(),
            entry: Value::Null,
            during,
            after: None,
        };
        let Some(wanted) = wanted else { return step };

        let foreign = found.keys().find(|principal| !ours.contains(principal));
        let (members, problem) = match obstacle(name, wanted, foreign) {
            Some(message) => (BTreeSet::new(), Some(Problem::failed(message))),
            None => self.members(wanted, &recorded),
        };
        step.remove = &ours - &members;
        let Some((entry, version)) = wanted.entry.as_ref().zip(wanted.version()) else {
            let unchanged = if step.has_calls() { &step.during } else { &recorded };
            step.after = Some(Written { principals: &ours & &members, ..unchanged.clone() });
            return step;
        };

        let differs = |principal: &&Principal| found.get(*principal).is_some_and(|it| it != entry);
        step.remove.extend(ours.iter().filter(differs).cloned());
        // The database does not show whether each pod has emptied its cache. Only the record does.
        let is_on_all_pods = |principal: &Principal| {
            found.get(principal) == Some(entry)
                && recorded.principals.contains(principal)
                && recorded.version.as_ref().is_some_and(|it| it.entry == version.entry)
        };
        step.write =
            members.iter().filter(|principal| !is_on_all_pods(principal)).cloned().collect();
        step.entry = entry.clone();
        step.during.principals.extend(step.write.iter().cloned());
        let server = wanted.server.clone();
        step.after = Some(Written { server, principals: members, version: Some(version), problem });
        step
    }

    /// Who gets the server, and the first reason why somebody does not.
    fn members(
        &self,
        wanted: &Wanted,
        recorded: &Written,
    ) -> (BTreeSet<Principal>, Option<Problem>) {
        let (mut members, mut problems) = (BTreeSet::new(), Vec::new());
        for term in Term::all(&wanted.audience) {
            problems.push(match self.lookups.get(&term).unwrap_or(&Lookup::NotFound) {
                Lookup::Found(principal) => {
                    members.insert(principal.clone());
                    if !self.found.inactive.contains(principal) {
                        continue;
                    }
                    Problem::failed(format!(
                        "LibreChat's config for the {term} is not active; activate it"
                    ))
                }
                Lookup::NotFound => Problem {
                    reason: Reason::AudienceNotFound,
                    message: format!(
                        "LibreChat has no {term}; create it, or correct spec.audience"
                    ),
                },
                Lookup::Ambiguous => Problem {
                    reason: Reason::AudienceAmbiguous,
                    message: format!(
                        "LibreChat has more than one match for the {term}; use its id"
                    ),
                },
                Lookup::Failed(message) => {
                    // It is not known which key the term stands for, so keep all of this audience's.
                    if recorded
                        .version
                        .as_ref()
                        .is_some_and(|it| it.audience == wanted.audience_digest())
                    {
                        members.extend(recorded.principals.iter().cloned());
                    }
                    Problem::failed(message)
                }
            });
        }
        (members, problems.into_iter().next())
    }
}

/// Why nobody can have the server.
fn obstacle(name: &str, wanted: &Wanted, foreign: Option<&Principal>) -> Option<String> {
    if let Some(principal) = foreign {
        return Some(format!(
            "somebody else has written a server {} into LibreChat's config for {principal}, and \
             LibreChat would mix it with this one; remove it there, or change the server name",
            quoted(name)
        ));
    }
    let key = dropped_key(wanted.entry.as_ref()?)?;
    Some(format!(
        "LibreChat's admin API drops the name {}, since it has a dot or starts with `$`; use another",
        quoted(key)
    ))
}

fn dropped_key(value: &Value) -> Option<&str> {
    value.as_object()?.iter().find_map(|(key, value)| {
        if key.contains('.') || key.starts_with('$') {
            Some(key.as_str())
        } else {
            dropped_key(value)
        }
    })
}
