//! A ChatUI's rollout settings.

use crate::{
    api::{ChatUiSpec, parse_duration},
    policy::{
        fault::Faults,
        rule::{Check, Class, Example, Rule},
    },
    text::quoted,
};

pub const ROLLOUT_DURATION: Rule = Rule {
    id: "rollout-duration",
    class: Class::Spec,
    summary: "A rollout's minInterval and timeout are durations",
    reason: "A value that is not understood counts as unset, so the pods would restart more often, \
             or roll back sooner, than was meant.",
    example: Example::chat_ui(
        "{librechat: {rollout: {minInterval: '10'}}}",
        "{librechat: {rollout: {minInterval: 10m}}}",
    ),
    checks: &[Check::ChatUi(durations)],
};

fn durations(spec: &ChatUiSpec, faults: &mut Faults) {
    let rollout = spec.rollout();
    for (name, text) in [("minInterval", rollout.min_interval), ("timeout", rollout.timeout)] {
        let Some(text) = text else { continue };
        let problem = match parse_duration(&text) {
            None => "is not a duration of at most a year",
            Some(zero) if zero.is_zero() && name == "timeout" => "would fail every rollout",
            Some(_) => continue,
        };
        faults.at(
            format!("spec.librechat.rollout.{name}"),
            format!("{} {problem}", quoted(&text)),
            "write a time such as `90s`, `10m` or `1h30m`",
        );
    }
}
