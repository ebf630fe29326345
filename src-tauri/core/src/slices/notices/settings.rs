//! Whether notices go out, from whom and in which language, and how long each stage of arrears takes.

use super::paper::Window;
use crate::{
    domain::{CREDITOR_NAME, Language, Person, country, optional_line, unless_empty},
    slice::MAIL_FROM,
};
use chrono::Datelike;
use engine::{
    Date, Invalid, Result, Setting, Settings,
    Shape::{Number, Switch, Text},
};
pub use keys::*;

#[rustfmt::skip]
mod keys {
    use super::*;

    pub const SEND_NOTICES: Setting = Setting::new("notices", "off", Switch, "Send notices to policyholders");
    pub const LANGUAGE: Setting = Setting::new("notices.language", "en", Text(language), "Language where neither the book nor the country gives one: en, de, fr or nl");
    pub const ADVANCE_DAYS: Setting = Setting::new("notices.advance-days", "14", Number(1, 60), "Days between the advance notice and a SEPA debit, as your mandates agree");
    pub const ADVANCE_BY: Setting = Setting::new("notices.advance-by", "", Text(optional_line), "Who tells payers of SEPA debits while Owed's notices are off");
    pub const WARN_AFTER_DAYS: Setting = Setting::new("notices.warn-after-days", "14", Number(1, 365), "Days that a premium is unpaid before a lapse warning");
    pub const DAYS_TO_PAY: Setting = Setting::new("notices.days-to-pay", "14", Number(1, 365), "Days that a lapse warning gives to pay");
    pub const WARN_BY: Setting = Setting::new("notices.warn-by", "email", Text(channel), "How a lapse warning goes: email or post");
    pub const FORMAL_DAYS: Setting = Setting::new("notices.formal-days", "30", Number(1, 365), "Days that the formal notice gives to pay");
    pub const COUNTRIES: Setting = Setting::new("notices.countries", "", Text(countries), "Where countries differ, as in FR: formal-days=40 warn-by=post; NL: days-to-pay=7");
    pub const WINDOW: Setting = Setting::new("notices.window", "left", Text(side), "The side of your envelopes' window: left or right");
    pub const STATEMENTS_ON: Setting = Setting::new("notices.statements", "off", Switch, "Send annual statements");
    pub const STATEMENT_DAY: Setting = Setting::new("notices.statement-day", "01-15", Text(month_and_day), "Month and day on which last year's statements go, such as 01-15");

    pub const ALL: &[Setting] = &[
        SEND_NOTICES, MAIL_FROM, LANGUAGE, ADVANCE_DAYS, ADVANCE_BY, WARN_AFTER_DAYS, DAYS_TO_PAY, WARN_BY, FORMAL_DAYS,
        COUNTRIES, WINDOW, STATEMENTS_ON, STATEMENT_DAY,
    ];
}

const BY_COUNTRY: [Setting; 4] = [WARN_AFTER_DAYS, DAYS_TO_PAY, WARN_BY, FORMAL_DAYS];

fn language(typed: &str) -> Result<String, String> {
    Ok(Language::named(typed).ok_or("must be en, de, fr or nl")?.to_string())
}

fn either(typed: &str, words: [&str; 2]) -> Result<String, String> {
    let word = words.into_iter().find(|word| word.eq_ignore_ascii_case(typed));
    word.map(Into::into).ok_or(format!("must be {}", words.join(" or ")))
}

fn channel(typed: &str) -> Result<String, String> {
    either(typed, ["email", "post"])
}

fn side(typed: &str) -> Result<String, String> {
    either(typed, ["left", "right"])
}

fn month_and_day(typed: &str) -> Result<String, String> {
    let day =
        format!("2027-{typed}").parse::<Date>().map_err(|_| "must be a month and day, such as 01-15")?;
    Ok(format!("{:02}-{:02}", day.month(), day.day()))
}

fn short_name(setting: &Setting) -> &'static str {
    setting.key.trim_start_matches("notices.")
}

fn countries(typed: &str) -> Result<String, String> {
    unless_empty(typed, |typed| {
        let mut rules: Vec<String> = Vec::new();
        for rule in typed.split(';').filter(|rule| !rule.trim().is_empty()) {
            let (name, values) =
                rule.split_once(':').ok_or("must be like FR: formal-days=40; NL: warn-by=post")?;
            let code = country::code(name.trim()).map_err(|cause| format!("\"{}\" {cause}", name.trim()))?;
            if rules.iter().any(|known| known.starts_with(&code)) {
                return Err(format!("names {code} twice"));
            }
            let values = values.split([' ', ',']).filter(|it| !it.is_empty()).map(country_value);
            rules.push(format!("{code}: {}", values.collect::<Result<Vec<_>, _>>()?.join(" ")));
        }
        Ok(rules.join("; "))
    })
}

fn country_value(typed: &str) -> Result<String, String> {
    let (name, value) = typed.split_once('=').unwrap_or((typed, ""));
    let known = || {
        format!("a country can have {}, and no \"{name}\"", BY_COUNTRY.map(|it| short_name(&it)).join(", "))
    };
    let setting = BY_COUNTRY.iter().find(|it| short_name(it) == name).ok_or_else(known)?;
    Ok(format!("{name}={}", setting.tidy(value).map_err(|cause| cause.to_string())?))
}

fn country_of(person: Option<&Person>) -> Option<&str> {
    person?.address.as_ref()?.country.as_deref()
}

/// A holder with no country on file lives in the insurer's.
pub(super) fn for_holder<'a>(settings: &'a Settings, setting: &Setting, person: Option<&Person>) -> &'a str {
    let country = country_of(person).unwrap_or(home_country(settings));
    let rule =
        settings.text(&COUNTRIES).split("; ").find_map(|rule| rule.strip_prefix(country)?.strip_prefix(':'));
    let own = |values: &'a str| {
        values.split(' ').find_map(|it| it.strip_prefix(short_name(setting))?.strip_prefix('='))
    };
    rule.and_then(own).unwrap_or(settings.text(setting))
}

pub(super) fn days_for_holder(
    settings: &Settings,
    setting: &Setting,
    person: Option<&Person>,
) -> chrono::Days {
    chrono::Days::new(
        for_holder(settings, setting, person).parse().expect("it was checked before it was stored"),
    )
}

/// Empty while the insurer has given neither a country nor an account.
pub(super) fn home_country(settings: &Settings) -> &str {
    match settings.text(&crate::domain::CREDITOR_COUNTRY) {
        "" => settings.text(&crate::domain::CREDITOR_IBAN).get(..2).unwrap_or_default(),
        country => country,
    }
}

pub(super) fn store_language(settings: &Settings) -> Language {
    Language::named(settings.text(&LANGUAGE)).unwrap_or_default()
}

/// The book's, else the country's, else the store's.
pub(super) fn language_of(settings: &Settings, person: &Person) -> Language {
    let store = store_language(settings);
    let by_country =
        || country_of(Some(person)).map_or(store, |country| Language::in_country(country, store));
    person.language.as_deref().and_then(Language::named).unwrap_or_else(by_country)
}

pub(super) fn window(settings: &Settings) -> Window {
    if settings.text(&WINDOW) == "right" { Window::Right } else { Window::Left }
}

/// The day on which a year's statements are due.
pub fn statement_day(settings: &Settings, year: i32) -> Date {
    format!("{}-{}", year + 1, settings.text(&STATEMENT_DAY)).parse().expect("every year has that day")
}

/// Notices cannot be on without saying whom they come from, nor statements without notices.
pub fn check(settings: &Settings) -> Result<(), Invalid> {
    let refuse = |setting: &Setting, cause: &str| {
        Err(Invalid::InvalidSetting { key: setting.key.into(), cause: cause.into() })
    };
    let lacking = [MAIL_FROM, CREDITOR_NAME].into_iter().find(|needed| settings.text(needed).is_empty());
    match (settings.is_on(&SEND_NOTICES), lacking) {
        (true, Some(needed)) => refuse(&needed, "must be set before notices are on"),
        (false, _) if settings.is_on(&STATEMENTS_ON) => {
            refuse(&SEND_NOTICES, "must be on for as long as annual statements are")
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_for_countries_are_tidied_or_refused_with_their_cause() {
        let tidied = COUNTRIES.tidy("France:formal-days=40, warn-by=Post ;nl: days-to-pay=7;").unwrap();
        assert_eq!(tidied, "FR: formal-days=40 warn-by=post; NL: days-to-pay=7");
        for (typed, cause) in [
            ("FR 10 10", "must be like"),
            ("Atlantis: warn-by=post", "Atlantis"),
            ("FR: formal-by=email", "no \"formal-by\""),
            ("FR: formal-days=0", "from 1 to 365"),
            ("FR: warn-by=post; fr: formal-days=9", "twice"),
        ] {
            assert!(COUNTRIES.tidy(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
        assert!(STATEMENT_DAY.tidy("02-29").is_err() && STATEMENT_DAY.tidy("15-01").is_err());
    }
}
