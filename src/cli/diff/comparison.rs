//! One ChatUI before and after, and how that is shown.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use similar::TextDiff;

use crate::{
    api::NamespacedName,
    chat::{NoTarget, Removal},
    cli::{
        id::Id,
        snapshot::{Planned, Snapshot},
    },
    policy::Unwired,
    render::Config,
};

pub struct Comparison {
    id: Id,
    before: Side,
    after: Side,
}

/// The default stands for a ChatUI that does not exist.
#[derive(Default)]
struct Side {
    config: Config,
    file: String,
    left_out: BTreeMap<NamespacedName, Unwired>,
    /// The servers that the ChatUI's status shows as wired, and that this release leaves out.
    newly_left_out: Vec<(String, NamespacedName)>,
    warnings: BTreeSet<String>,
    /// The Deployment, if it has consented.
    deployment: Option<Id>,
    /// The names of the servers that an admin takes away.
    revoked: Vec<String>,
    /// When other changes start, unless that is at the usual pace.
    delay: Option<&'static str>,
}

fn server_id(key: &NamespacedName) -> Id {
    Id::new("MCPServer", key.clone())
}

impl Side {
    fn new(id: &Id, snapshot: &Snapshot, deployed: &Config) -> Option<Self> {
        let Planned { input, plan, .. } = snapshot.plan(&id.key(), Some(deployed))?;
        let mut warnings = BTreeSet::from_iter(plan.base_fault.as_ref().map(|fault| {
            format!(
                "{id}: {}. The operator keeps its last good base",
                fault.message(input.spec, &plan.base_findings)
            )
        }));
        let left_out =
            plan.members.iter().filter_map(|it| Some((it.key.clone(), it.left_out.clone()?)));
        let left_out = BTreeMap::from_iter(left_out);
        warnings.extend(left_out.iter().map(|(key, why)| {
            format!("{id} leaves out {} ({}): {}", server_id(key), why.reason.as_str(), why.message)
        }));
        let strangers = plan
            .attachment_findings(input, &snapshot.objects)
            .into_iter()
            .filter(|(key, _)| !left_out.contains_key(key));
        warnings.extend(strangers.map(|(key, finding)| format!("{}: {finding}", server_id(&key))));
        if let Err(why @ NoTarget::BaseConfigRequired) = &plan.target {
            warnings.insert(format!("{id}: {why}"));
        }
        let newly_left_out = plan
            .newly_left_out(input)
            .filter_map(|(it, _)| Some((it.server_name.clone()?, it.key.clone())));
        let revoked = plan.removals.iter().filter(|(_, why)| **why == Removal::Revoked);
        let rollout = input.spec.rollout();
        let paused = rollout.is_paused().then_some("once the rollout is no longer paused");
        Some(Self {
            revoked: revoked.map(|(name, _)| name.clone()).collect(),
            delay: paused.or((!rollout.windows.is_empty()).then_some("in a rollout window")),
            newly_left_out: newly_left_out.collect(),
            file: plan.file().unwrap_or_default(),
            deployment: plan.target.ok().map(|target| id.sibling("Deployment", target.name())),
            config: plan.config,
            left_out,
            warnings,
        })
    }
}

impl Comparison {
    pub fn new(chat_ui: &NamespacedName, before: &Snapshot, after: &Snapshot) -> Self {
        let id = Id::new("ChatUI", chat_ui.clone());
        let before = Side::new(&id, before, &Config::default()).unwrap_or_default();
        Self { after: Side::new(&id, after, &before.config).unwrap_or_default(), before, id }
    }

    /// Only those that the manifests bring about.
    pub fn warnings(&self) -> Vec<&String> {
        self.after.warnings.difference(&self.before.warnings).collect()
    }

    pub fn differs(&self) -> bool {
        let (before, after) = (&self.before, &self.after);
        before.file != after.file
            || before.deployment != after.deployment
            || !self.changes().is_empty()
    }

    fn changes(&self) -> Vec<String> {
        let (before, after, mut lines) = (&self.before, &self.after, Vec::new());
        for (name, part) in &after.config.servers {
            let (old, new) = (before.config.servers.get(name), part.fingerprint(""));
            let verbs = match old.map(|old| old.fingerprint("")) {
                None => vec!["gained"],
                Some(old) => {
                    let changed = (old.config != new.config).then_some("changed");
                    changed
                        .into_iter()
                        .chain((old.credentials != new.credentials).then_some("new credential"))
                        .collect()
                }
            };
            lines.extend(
                verbs.iter().map(|verb| format!("{verb}: {name} ({})", server_id(&part.server))),
            );
            if old.and_then(|old| old.audience.as_ref()) != part.audience.as_ref() {
                let audience =
                    part.audience.as_ref().map_or("everybody".into(), ToString::to_string);
                lines.push(format!("audience: {name} is for {audience}"));
            }
        }
        let wired = before.config.servers.iter().map(|(name, part)| (name, &part.server));
        for (name, server) in
            wired.chain(before.newly_left_out.iter().map(|(name, key)| (name, key)))
        {
            if !after.config.servers.contains_key(name) {
                let why = after.left_out.get(server).map(|it| format!(": {}", it.reason.as_str()));
                lines.push(format!(
                    "lost: {name} ({}){}",
                    server_id(server),
                    why.unwrap_or_default()
                ));
            }
        }
        if before.config.base.base.ca_bundle != after.config.base.base.ca_bundle {
            lines.push("changed: the CA bundle".into());
        }
        let (before, after) = (before.config.settings(), after.config.settings());
        let names = BTreeSet::from_iter(before.keys().chain(after.keys()));
        let changed = names.into_iter().filter(|it| before.get(*it) != after.get(*it));
        lines.extend(changed.map(|name| format!("changed: the variable {name}")));
        lines
    }

    fn restarts(&self) -> Vec<String> {
        let (before, after) = (&self.before.deployment, &self.after.deployment);
        let unwired = before.iter().filter(|_| before != after);
        let mut lines: Vec<_> =
            unwired.map(|it| format!("{it} is unwired, and its pods restart")).collect();
        let is_audience_only = self.before.file == self.after.file
            && self.changes().iter().all(|it| it.starts_with("audience:"));
        match after {
            Some(_) if lines.is_empty() && before == after && is_audience_only => {
                lines.push("no pod restarts".into())
            }
            Some(it) if !self.after.revoked.is_empty() => {
                let names = self.after.revoked.join(", ");
                lines.push(format!("the pods of {it} restart at once, to remove {names}"));
                lines
                    .extend(self.after.delay.map(|when| format!("any other change starts {when}")));
            }
            Some(it) => {
                let when = self.after.delay.map_or(String::new(), |when| format!(" {when}"));
                lines.push(format!("the pods of {it} restart{when}"));
            }
            None if lines.is_empty() => {
                lines.push("no pod restarts, since no Deployment is wired".into())
            }
            None => {}
        }
        lines
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.id)?;
        for line in self.changes().iter().chain(&self.restarts()) {
            writeln!(f, "  {line}")?;
        }
        let diff = TextDiff::from_lines(&self.before.file, &self.after.file);
        write!(
            f,
            "{}",
            diff.unified_diff().header("cluster/librechat.yaml", "applied/librechat.yaml")
        )
    }
}
