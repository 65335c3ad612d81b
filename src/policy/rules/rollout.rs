//! A ChatUI's rollout settings.

use crate::{
    api::{ChatUiSpec, parse_duration},
    policy::{
        fault::Faults,
        rule::{Check, Class, Example, Rule},
    },
    text::{printable, quoted},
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

pub const ROLLOUT_WINDOW: Rule = Rule {
    id: "rollout-window",
    class: Class::Spec,
    summary: "A rollout window has a valid schedule, duration and time zone",
    reason: "An invalid window is treated as unset, so the pods could restart at any time.",
    example: Example::chat_ui(
        "{librechat: {rollout: {windows: [{schedule: '0 2 * * *', duration: 2h, timeZone: Warsaw}]}}}",
        "{librechat: {rollout: {windows: [{schedule: '0 2 * * *', duration: 2h, timeZone: Europe/Warsaw}]}}}",
    ),
    checks: &[Check::ChatUi(windows)],
};

fn windows(spec: &ChatUiSpec, faults: &mut Faults) {
    for (index, window) in spec.rollout().windows.iter().enumerate() {
        let field = |name| format!("spec.librechat.rollout.windows[{index}].{name}");
        if let Err(cause) = window.cron() {
            let problem = format!("this is not a valid cron schedule: {}", printable(&cause));
            faults.at(
                field("schedule"),
                problem,
                "write a minute, hour, day, month and weekday, such as `0 2 * * *`",
            );
        }
        if window.duration().is_none() {
            let problem = format!("{} is not a duration of up to a year", quoted(&window.duration));
            faults.at(field("duration"), problem, "write one such as `90m` or `2h`");
        }
        if let Some(zone) = window.time_zone.as_ref().filter(|_| window.zone().is_none()) {
            let problem = format!("{} is not a time zone", quoted(zone));
            faults.at(
                field("timeZone"),
                problem,
                "write a name from the IANA database, such as `Europe/Warsaw`",
            );
        }
    }
}
