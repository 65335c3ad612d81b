//! One ChatUI before and after, and how that is shown.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use similar::TextDiff;

use crate::{
    api::ChatUiSpec,
    cli::{evaluator::Evaluator, id::Id},
    policy::Unwired,
    render::{
        Base, Fingerprint,
        deployment::{Refusal, needed_settings},
    },
};

pub struct Comparison<'a> {
    id: &'a Id,
    before: Side,
    after: Side,
}

/// The default stands for a ChatUI that does not exist.
#[derive(Default)]
struct Side {
    base: Base,
    config: String,
    ca_bundle: Option<String>,
    /// The variables that we set in the pods, other than credentials.
    settings: BTreeMap<String, String>,
    /// By server name, with the MCPServer that has it.
    servers: BTreeMap<String, (Id, Fingerprint)>,
    left_out: BTreeMap<Id, Unwired>,
    warnings: BTreeSet<String>,
    /// The Deployment, if it has consented.
    deployment: Option<Id>,
    is_paused: bool,
}

impl Side {
    fn new(id: &Id, evaluator: &Evaluator, spec: &ChatUiSpec, last_good: &Base) -> Self {
        let mut side = Self { is_paused: spec.rollout().is_paused(), ..Self::default() };
        let base = base(id, evaluator, spec).unwrap_or_else(|problem| {
            side.warnings.insert(format!("{id}: {problem}. The operator keeps its last good base"));
            last_good.clone()
        });
        let wiring = evaluator.wire(id, spec);
        let rendered = evaluator.render(&wiring, &base);
        for (member, wired) in wiring.members.iter().zip(&rendered.wiring) {
            let server = Id::new("MCPServer", member.key.clone());
            match wired {
                Ok(wired) => {
                    let fingerprint = Fingerprint::of(wired, &wiring.chat, "");
                    side.servers.insert(wired.server.server_name.clone(), (server, fingerprint));
                }
                Err(why) => {
                    let reason = why.reason.as_str();
                    side.warnings
                        .insert(format!("{id} leaves out {server} ({reason}): {}", why.message));
                    side.left_out.insert(server, why.clone());
                }
            }
        }
        for (server, finding) in evaluator.not_attached(id, spec, &wiring) {
            if !side.left_out.contains_key(&server) {
                side.warnings.insert(format!("{server}: {finding}"));
            }
        }
        let mut target = evaluator.related.target(id, spec);
        if target.take_if(|it| it.has_own_config() && spec.base_config_ref().is_none()).is_some() {
            side.warnings.insert(format!("{id}: {}", Refusal::BaseConfigRequired));
        }
        let deployment = spec.deployment_ref().filter(|_| target.is_some());
        Self {
            base,
            deployment: deployment.map(|it| id.sibling("Deployment", &it.name)),
            settings: needed_settings(
                &wiring.chat,
                rendered.servers(),
                rendered.ca_bundle.is_some(),
            ),
            config: rendered.yaml,
            ca_bundle: rendered.ca_bundle,
            ..side
        }
    }
}

/// Fails with what is wrong with it.
fn base(id: &Id, evaluator: &Evaluator, spec: &ChatUiSpec) -> Result<Base, String> {
    let related = evaluator.related;
    let base = spec.base_config_ref().map_or(Ok(Base::default()), |reference| {
        let holder = id.sibling("ConfigMap", &reference.name);
        let text = related.config_map_value(&holder, reference.key());
        let text = text.ok_or_else(|| format!("there is no base config in {holder}"))?;
        Base::parse(text).map_err(|error| format!("{holder}: {error}"))
    })?;
    let bundle = related.ca_bundle(id, spec).transpose().map_err(|error| error.to_string())?;
    Ok(base.with_ca_bundle(bundle))
}

impl<'a> Comparison<'a> {
    pub fn new(
        id: &'a Id,
        before: Option<(&Evaluator, &ChatUiSpec)>,
        after: Option<(&Evaluator, &ChatUiSpec)>,
    ) -> Self {
        let side = |inputs: Option<_>, last_good: &Base| {
            let side = inputs.map(|(evaluator, spec)| Side::new(id, evaluator, spec, last_good));
            side.unwrap_or_default()
        };
        let before = side(before, &Base::default());
        Self { id, after: side(after, &before.base), before }
    }

    /// Only those that the manifests bring about.
    pub fn warnings(&self) -> Vec<&String> {
        self.after.warnings.difference(&self.before.warnings).collect()
    }

    pub fn differs(&self) -> bool {
        let (before, after) = (&self.before, &self.after);
        before.config != after.config
            || before.deployment != after.deployment
            || !self.changes().is_empty()
    }

    fn changes(&self) -> Vec<String> {
        let (before, after, mut lines) = (&self.before, &self.after, Vec::new());
        for (name, (server, new)) in &after.servers {
            let verbs = match before.servers.get(name) {
                None => vec!["gained"],
                Some((_, old)) => {
                    let changed = (old.config != new.config).then_some("changed");
                    let rotated = (old.credentials != new.credentials).then_some("new credential");
                    changed.into_iter().chain(rotated).collect()
                }
            };
            lines.extend(verbs.iter().map(|verb| format!("{verb}: {name} ({server})")));
        }
        for (name, (server, _)) in &before.servers {
            if !after.servers.contains_key(name) {
                let why = after.left_out.get(server).map(|it| format!(": {}", it.reason.as_str()));
                lines.push(format!("lost: {name} ({server}){}", why.unwrap_or_default()));
            }
        }
        if before.ca_bundle != after.ca_bundle {
            lines.push("changed: the CA bundle".into());
        }
        let names = BTreeSet::from_iter(before.settings.keys().chain(after.settings.keys()));
        let changed =
            names.into_iter().filter(|it| before.settings.get(*it) != after.settings.get(*it));
        lines.extend(changed.map(|name| format!("changed: the variable {name}")));
        lines
    }

    fn restarts(&self) -> Vec<String> {
        let (before, after) = (&self.before.deployment, &self.after.deployment);
        let unwired = before.iter().filter(|_| before != after);
        let mut lines: Vec<_> =
            unwired.map(|it| format!("{it} is unwired, and its pods restart")).collect();
        match after {
            Some(it) if self.after.is_paused => {
                lines
                    .push(format!("the pods of {it} restart once the rollout is no longer paused"));
            }
            Some(it) => lines.push(format!("the pods of {it} restart")),
            None if lines.is_empty() => {
                lines.push("no pod restarts, since no Deployment is wired".into())
            }
            None => {}
        }
        lines
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.id)?;
        for line in self.changes().iter().chain(&self.restarts()) {
            writeln!(f, "  {line}")?;
        }
        let diff = TextDiff::from_lines(&self.before.config, &self.after.config);
        write!(
            f,
            "{}",
            diff.unified_diff().header("cluster/librechat.yaml", "applied/librechat.yaml")
        )
    }
}
