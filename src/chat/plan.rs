//! Puts a ChatUI's config together, and says what became of each server.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    base::{BaseFault, BaseReader},
    hold::Holds,
    judge::{Judge, Preview},
    members::{Member, Selection},
    names::NameHolders,
    objects::{Reader, Server},
    platform::Platform,
    removals::{Removal, Review},
    rivals, server,
    target::{NoTarget, target},
};
use crate::{
    api::{ChatUiSpec, NamespacedName, ServerWiring},
    librechat::Version,
    policy::{self, Finding, Unwired},
    render::{
        Allowlist, Base, BasePart, Chat, Config, Evicted, Part,
        deployment::{Target, TokenReuse},
    },
};

/// Servers that share one large Secret each hold a copy, so a plan drops some early. This is
/// several times what can be rendered.
const MAX_HELD_BYTES: usize = 8_000_000;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub chat_ui: &'a NamespacedName,
    pub spec: &'a ChatUiSpec,
    /// The ChatUI's `status.servers`.
    pub status: &'a [ServerWiring],
    pub platform: Platform<'a>,
}

/// What the reconciler remembers of a ChatUI. The default is that of a new one.
#[derive(Default)]
pub struct State<'a> {
    /// If there is no record, the status shows them.
    pub names: Option<&'a NameHolders>,
    pub holds: Holds,
    /// The last good revision, and the one on trial.
    pub deployed: Vec<&'a Config>,
    /// Called only if the base that the ChatUI names cannot be used.
    pub last_good_base: Option<&'a (dyn Fn() -> Option<Base> + Sync)>,
    pub salt: &'a str,
    /// How many of a namespace's servers past `maxServers` become members. `None` for all.
    pub max_surplus: Option<usize>,
}

pub struct Plan {
    /// One for each of `spec.mcpRefs`, then the attached servers.
    pub members: Vec<Member>,
    /// By namespace, how many servers are missing from `members` because of `max_surplus`.
    pub omitted: BTreeMap<String, usize>,
    pub config: Config,
    /// False if the base cannot be used and there is no earlier one. Nothing is written then.
    pub has_base: bool,
    pub base_fault: Option<BaseFault>,
    /// Where the base that the ChatUI names differs from LibreChat's schema.
    pub base_findings: Vec<Finding>,
    pub target: Result<Target, NoTarget>,
    /// Whether the Deployment and all that supplies its variables have been read.
    pub is_target_certain: bool,
    pub version: Option<Version>,
    pub names: NameHolders,
    pub removals: BTreeMap<String, Removal>,
}

impl Plan {
    /// librechat.yaml.
    pub fn file(&self) -> Option<String> {
        self.has_base.then(|| self.config.file())
    }
}

pub fn plan(input: Input, state: &State, reader: &Reader) -> Plan {
    let Input { chat_ui, spec, status, platform } = input;
    let (target, is_target_certain) = reader.checked(|| target(chat_ui, spec, reader));
    let judge = judge(input, target.as_ref().ok(), is_target_certain, state.salt, reader);
    let (version, allows_native_tools) =
        (judge.chat.version(), platform.settings.security.allow_native_tools);

    let (base, base_findings) =
        BaseReader { chat_ui, spec, reader }.read(version, allows_native_tools);
    let (base, base_fault) = match base {
        Ok(base) => (Some(base), None),
        Err(fault) => (state.last_good_base.and_then(|recover| recover()), Some(fault)),
    };
    let lacks_base = |it: &Target| {
        (it.has_own_config() || it.has_kept_base()) && base.as_ref().is_some_and(|it| !it.is_users)
    };
    let target = target
        .and_then(|it| if lacks_base(&it) { Err(NoTarget::BaseConfigRequired) } else { Ok(it) });
    let has_base = base.is_some();
    let base = BasePart {
        base: base.unwrap_or_default(),
        allows_native_tools,
        is_shared: spec.is_shared(),
        allowlist: extra_origins(input),
    };

    let mut names =
        state.names.cloned().unwrap_or_else(|| NameHolders::from_status(chat_ui, status));
    let (mut members, omitted) = judge.selection.members(&mut names, state.max_surplus);
    let config = Config { base, has_members: !members.is_empty(), servers: BTreeMap::new() };
    let mut draft = Draft { members: &mut members, config, has_rules: BTreeMap::new() };
    draft.add_members(&judge);
    draft.settle_rivals(state);
    draft.fit();
    let config = draft.config;

    let Judge { selection, proxy, .. } = &judge;
    let (holds, proxy) = (&state.holds, proxy.as_ref());
    let review = Review { selection, members: &members, wanted: &config, holds, platform, proxy };
    let removals = review.removals(&state.deployed);
    Plan {
        members,
        omitted,
        config,
        has_base,
        base_fault,
        base_findings,
        target,
        is_target_certain,
        version,
        names,
        removals,
    }
}

/// The plan for one server, at a cost that does not grow with the chat. The ChatUI's status stands
/// in for its other servers. `None` if the server is no member.
pub fn preview(input: Input, server: &Arc<Server>, reader: &Reader) -> Option<Preview> {
    let Input { chat_ui, spec, .. } = input;
    let (target, is_certain) = reader.checked(|| target(chat_ui, spec, reader));
    let judge = judge(input, target.as_ref().ok(), is_certain, "", reader);
    let mut member = judge.selection.member(server.clone())?;
    let part =
        judge.judge(&mut member, |_| {}).map_or_else(|| judge.draft(&mut member, server), Ok);
    let origins = extra_origins(input);
    let listed = origins.addresses.iter().map(|it| rivals::without_final_dot(it)).collect();
    member.left_out = member.left_out.take().or_else(|| rivals::borrowed_address(&member, &listed));
    Some(Preview {
        settings: part.as_ref().map(|part| judge.settings_for(part, origins)).unwrap_or_default(),
        ca_bundle: BaseReader { chat_ui, spec, reader }.ca_bundle(),
        version: judge.chat.version(),
        member,
        part,
    })
}

fn judge<'a>(
    input: Input<'a>,
    target: Option<&Target>,
    is_certain: bool,
    salt: &'a str,
    reader: &'a Reader,
) -> Judge<'a> {
    let Input { chat_ui, spec, status, platform } = input;
    Judge {
        selection: Selection { chat_ui, spec, status, reader },
        platform,
        chat: Chat::new(spec, target.and_then(Target::image_version)),
        token_reuse: is_certain.then(|| target.map_or(TokenReuse::Settable, Target::token_reuse)),
        proxy: is_certain.then(|| target.map(Target::proxy).unwrap_or_default()),
        salt,
    }
}

fn extra_origins(Input { chat_ui, spec, platform, .. }: Input) -> Allowlist {
    let origins = policy::usable_extra_origins(spec, platform.facts(&chat_ui.namespace));
    Allowlist::of_origins(&origins, spec.is_shared())
}

/// A config that is being put together. A member has a part in it unless it is left out.
struct Draft<'a> {
    members: &'a mut [Member],
    config: Config,
    /// For each server that the ChatUI accepts, whether or not it has its Secrets.
    has_rules: BTreeMap<String, bool>,
}

impl Draft<'_> {
    fn add_members(&mut self, judge: &Judge) {
        let (spec, mut evicted, mut bytes) = (judge.selection.spec, Evicted::new(), 0);
        for (index, member) in self.members.iter_mut().enumerate() {
            let mut advice = None;
            let part = judge.judge(member, |server| {
                self.has_rules.insert(server.server_name.clone(), server.tools.has_rules());
                advice = (index < spec.mcp_refs.len())
                    .then(|| policy::unlisted_provider(index, spec, server));
            });
            member.advice = advice.flatten();
            let Some((name, part)) = member.server_name.clone().zip(part) else { continue };
            bytes += part.file_bytes + part.variables.bytes();
            self.config.servers.insert(name, part);
            if bytes > MAX_HELD_BYTES {
                self.config.fit_roughly(&mut evicted);
                bytes = 0;
            }
        }
        self.report(evicted);
    }

    fn settle_rivals(&mut self, state: &State) {
        let has_rules = std::mem::take(&mut self.has_rules);
        self.leave_out(|_, name, _| rivals::overlap(name, &has_rules));
        rivals::drop_taken_titles(self.members, &mut self.config, &state.deployed);
        self.leave_out(|member, name, part| {
            let hold = state.holds.get(name)?;
            let versions = [part.fingerprint(state.salt).text(), server::edit_of(member.stored()?)];
            member.is_held = versions.contains(&hold.version);
            member.is_held.then(|| hold.unwired())
        });
        let listed = rivals::listed_addresses(&self.config);
        self.leave_out(|member, _, _| rivals::borrowed_address(member, &listed));
    }

    fn fit(&mut self) {
        let mut evicted = Evicted::new();
        self.config.fit(&mut evicted);
        self.report(evicted);
    }

    fn leave_out(&mut self, why: impl Fn(&mut Member, &str, &Part) -> Option<Unwired>) {
        for member in self.members.iter_mut() {
            let Some(name) = member.wired_name().cloned() else { continue };
            if let Some(why) =
                self.config.servers.get(&name).and_then(|part| why(member, &name, part))
            {
                member.left_out = Some(why);
                self.config.servers.remove(&name);
            }
        }
    }

    fn report(&mut self, evicted: Evicted) {
        let mut evicted = BTreeMap::from_iter(evicted);
        for member in self.members.iter_mut().filter(|member| member.left_out.is_none()) {
            member.left_out = member.server_name.as_ref().and_then(|name| evicted.remove(name));
        }
    }
}
