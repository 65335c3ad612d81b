//! The PlatformConfig's conditions.

use crate::{
    api::{CatalogStatus, DesiredCondition, LicenseState, PlatformConfigSpec},
    catalog::NAMESPACE,
    license::License,
    policy::{Finding, check_settings},
};

pub fn licensed(license: &License) -> DesiredCondition {
    let (reason, note) = (license.state.as_str(), &license.note);
    match license.state {
        LicenseState::Valid => DesiredCondition::met(reason, note),
        LicenseState::Grace => {
            DesiredCondition::met(reason, format!("{note}; renew it")).with_warning()
        }
        LicenseState::Invalid => {
            DesiredCondition::unmet(reason, format!("{note}; install it again"))
        }
        LicenseState::Community => {
            let remedy = if license.lacks_public_key() {
                license.remedy()
            } else {
                "OAuth and the catalog need one"
            };
            let message = format!("{note}; {remedy}");
            let condition = DesiredCondition::unmet(reason, message);
            if license.expires_at.is_some() { condition } else { condition.without_event() }
        }
    }
}

pub fn ready(
    spec: &Result<PlatformConfigSpec, Finding>,
    license: &License,
    catalog: &[CatalogStatus],
) -> DesiredCondition {
    let missing = catalog.iter().find(|entry| entry.references > 0 && !entry.ready);
    let unusable = spec.as_ref().map_or_else(|it| vec![it.clone()], |it| check_settings(&it.mcp));
    if !unusable.is_empty() {
        let faults = unusable.iter().map(|found| format!("{}: {}", found.field, found.text()));
        DesiredCondition::unmet("SettingsUnusable", Vec::from_iter(faults).join(". "))
    } else if license.state == LicenseState::Invalid {
        DesiredCondition::unmet("LicenseInvalid", "see the condition Licensed").without_event()
    } else if let Some(CatalogStatus { key, .. }) = missing {
        let message = format!("{key} is not available; see `kubectl get pods -n {NAMESPACE}`");
        DesiredCondition::unmet("CatalogUnavailable", message)
    } else {
        DesiredCondition::met("Ready", "every bundled server that is in use is available")
    }
}
