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
    reason: "An invalid value is treated as unset, so the pods would restart more often, or roll \
             back sooner, than you intended.",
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
            None => "is not a valid duration, or is longer than a year",
            Some(zero) if zero.is_zero() && name == "timeout" => "would fail every rollout",
            Some(_) => continue,
        };
        faults.at(
            format!("spec.librechat.rollout.{name}"),
            format!("{} {problem}", quoted(&text)),
            "write a duration such as `90s`, `10m` or `1h30m`",
        );
    }
}
