//! A DATEV booking batch: EXTF version 700, category 21 (Buchungsstapel), format 13, in Windows-1252.

use super::{
    accounts::{Chart, LedgerAccount},
    export::{JournalExport, JournalRow},
    totals::DayTotal,
};
use crate::domain::CREDITOR_NAME;
use chrono::Datelike;
use engine::{Context, Currency, Date, Error, Period, Refusal, Result, Setting, Settings, Shape, folder_of};
use std::{
    collections::BTreeSet,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

pub const CONSULTANT: Setting = Setting::new(
    "datev.consultant",
    "",
    Shape::Text(|typed| number(typed, 1001, 9_999_999)),
    "Consultant number (Beraternummer)",
);
pub const CLIENT: Setting = Setting::new(
    "datev.client",
    "",
    Shape::Text(|typed| number(typed, 1, 99_999)),
    "Client number (Mandantennummer)",
);
pub const YEAR_STARTS: Setting =
    Setting::new("datev.year-starts", "1", Shape::Number(1, 12), "Month in which the financial year starts");
pub const ACCOUNT_LENGTH: Setting = Setting::new(
    "datev.account-length",
    "4",
    Shape::Number(4, 8),
    "Digits of a ledger account (Sachkontenlänge)",
);

/// DATEV takes no larger batch, and no amount of more than ten digits before the comma.
const BOOKINGS_MAX: i64 = 99_999;
const CENTS_MAX: i64 = 999_999_999_999;

fn number(typed: &str, least: u32, most: u32) -> Result<String, String> {
    match typed.parse::<u32>() {
        Ok(number) if (least..=most).contains(&number) => Ok(number.to_string()),
        _ if typed.is_empty() => Ok(String::new()),
        _ => Err(format!("must be a whole number from {least} to {most}")),
    }
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum DatevRefusal {
    #[error("DATEV needs these settings first: {0}. An account is a number of at most {1} digits")]
    DatevNotSetUp(String, i64),
    #[error("DATEV takes 99,999 bookings in a batch, and these are {0}. Sum them by day")]
    TooManyBookings(i64),
    #[error("a DATEV batch is in one currency, and these entries are in {0}. Export each by itself")]
    SeveralCurrencies(String),
    #[error("a DATEV batch must lie within one financial year")]
    SeveralYears,
    #[error("DATEV takes amounts of up to ten digits with two decimals, and not {0}")]
    AmountNotForDatev(String),
}

impl Refusal for DatevRefusal {}

/// The columns before and after the numbered pairs. DATEV goes by their places, and all must be there.
const FIRST_COLUMNS: &str = "Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;WKZ Umsatz;Kurs;Basis-Umsatz;\
    WKZ Basis-Umsatz;Konto;Gegenkonto (ohne BU-Schlüssel);BU-Schlüssel;Belegdatum;Belegfeld 1;Belegfeld 2;Skonto;\
    Buchungstext;Postensperre;Diverse Adressnummer;Geschäftspartnerbank;Sachverhalt;Zinssperre;Beleglink";
const MIDDLE_COLUMNS: &str = "KOST1 - Kostenstelle;KOST2 - Kostenstelle;Kost-Menge;EU-Land u. UStID (Bestimmung);\
    EU-Steuersatz (Bestimmung);Abw. Versteuerungsart;Sachverhalt L+L;Funktionsergänzung L+L;BU 49 Hauptfunktionstyp;\
    BU 49 Hauptfunktionsnummer;BU 49 Funktionsergänzung";
const LAST_COLUMNS: &str = "Stück;Gewicht;Zahlweise;Forderungsart;Veranlagungsjahr;Zugeordnete Fälligkeit;Skontotyp;\
    Auftragsnummer;Buchungstyp;USt-Schlüssel (Anzahlungen);EU-Land (Anzahlungen);Sachverhalt L+L (Anzahlungen);\
    EU-Steuersatz (Anzahlungen);Erlöskonto (Anzahlungen);Herkunft-Kz;Buchungs GUID;KOST-Datum;SEPA-Mandatsreferenz;\
    Skontosperre;Gesellschaftername;Beteiligtennummer;Identifikationsnummer;Zeichnernummer;Postensperre bis;\
    Bezeichnung SoBil-Sachverhalt;Kennzeichen SoBil-Buchung;Festschreibung;Leistungsdatum;Datum Zuord. Steuerperiode;\
    Fälligkeit;Generalumkehr (GU);Steuersatz;Land;Abrechnungsreferenz;BVV-Position;EU-Land u. UStID (Ursprung);\
    EU-Steuersatz (Ursprung);Abw. Skontokonto";
const COLUMNS: usize = 125;
/// Counted from 0.
const FIRST_REMARK: usize = 20;
const LOCKED: usize = 113;

fn column_names() -> String {
    let pairs = |name: &str, count| {
        Vec::from_iter((1..=count).map(|nth| format!("{name} - Art {nth};{name} - Inhalt {nth}"))).join(";")
    };
    [FIRST_COLUMNS, &pairs("Beleginfo", 8), MIDDLE_COLUMNS, &pairs("Zusatzinformation", 20), LAST_COLUMNS]
        .join(";")
}

/// Letters that Windows-1252 lacks are spelt out.
fn quoted(text: &str, characters_max: usize) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            ' '..='~' | '\u{a0}'..='\u{ff}' => plain.push(character),
            _ => plain.push_str(deunicode::deunicode_char(character).unwrap_or("?")),
        }
    }
    format!("\"{}\"", String::from_iter(plain.chars().take(characters_max)).replace('"', "\"\""))
}

pub(super) struct Batch {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
    /// An open month's bookings can still be changed in DATEV.
    is_locked: bool,
    bookings: u64,
}

impl Batch {
    /// Refuses beforehand whatever DATEV would.
    pub fn create(
        path: &Path,
        export: &JournalExport,
        days: &[DayTotal],
        context: &Context,
        is_locked: bool,
    ) -> Result<Self> {
        let settings = &context.settings;
        require_settings(settings, days)?;
        let count =
            if export.by_day { days.len() as i64 } else { days.iter().map(|(_, sum)| sum.count).sum() };
        let currencies = BTreeSet::from_iter(days.iter().map(|(key, _)| key.currency));
        let (to, first_day) = (export.filter.to, days.first().map(|(key, _)| key.date));
        let from = export.filter.from.or(first_day).unwrap_or(to);
        if count > BOOKINGS_MAX {
            return Err(DatevRefusal::TooManyBookings(count).into());
        } else if currencies.len() > 1 {
            let codes = Vec::from_iter(currencies.iter().map(Currency::code));
            return Err(DatevRefusal::SeveralCurrencies(codes.join(" and ")).into());
        } else if start_of_year(settings, from) != start_of_year(settings, to) {
            return Err(DatevRefusal::SeveralYears.into());
        }
        let day = |day: Date| day.format("%Y%m%d");
        let header = format!(
            "\"EXTF\";700;21;\"Buchungsstapel\";13;{created};;\"RE\";{by};\"\";{consultant};{client};{year};{length};\
             {from};{to};\"Owed {month}\";\"\";1;0;{locked};\"{currency}\";;\"\";;;\"\";;;\"\";\"\"",
            created = context.now.with_timezone(&settings.zone).format("%Y%m%d%H%M%S000"),
            by = quoted(settings.text(&CREDITOR_NAME), 25),
            consultant = settings.text(&CONSULTANT),
            client = settings.text(&CLIENT),
            year = day(start_of_year(settings, from)),
            length = settings.number(&ACCOUNT_LENGTH),
            month = Period::of(to),
            from = day(from),
            to = day(to),
            locked = u8::from(is_locked),
            currency = currencies.first().copied().or(export.filter.currency).unwrap_or(Currency::EUR),
        );
        let draft = NamedTempFile::new_in(folder_of(path)).map_err(|cause| Error::file(path, cause))?;
        let mut batch = Self { file: BufWriter::new(draft), path: path.into(), is_locked, bookings: 0 };
        batch.line(&header)?;
        batch.line(&column_names()).map(|()| batch)
    }

    /// An entry between two of Owed's accounts that the chart has as one moves nothing, and DATEV would refuse it.
    pub fn booking(&mut self, row: &JournalRow) -> Result<()> {
        if row.debit == row.credit {
            return Ok(());
        }
        let decimals = row.currency.decimals();
        let hundredths = i128::from(row.amount_cents) * 100 / 10i128.pow(decimals);
        if hundredths > CENTS_MAX.into()
            || hundredths * 10i128.pow(decimals) != i128::from(row.amount_cents) * 100
        {
            return Err(DatevRefusal::AmountNotForDatev(row.amount().to_string()).into());
        }
        let mut fields = vec![String::new(); COLUMNS];
        fields[0] = format!("{},{:02}", hundredths / 100, hundredths % 100);
        (fields[1], fields[2]) = (quoted("S", 1), quoted(row.currency.code(), 3));
        (fields[6], fields[7]) = (row.debit.clone(), row.credit.clone());
        (fields[9], fields[10]) = (row.date.format("%d%m").to_string(), quoted(&row.number.to_string(), 36));
        fields[13] = quoted(&row.text, 60);
        let remarks = [
            ("Police", row.policy.clone()),
            ("Leistung vom", row.belongs_on.map(|day| day.format("%d.%m.%Y").to_string())),
            ("Steuerland", row.tax_country.clone()),
            ("Produkt", row.tax_product.clone()),
        ];
        let given = remarks.into_iter().filter_map(|(name, value)| Some((name, value?)));
        for ((name, value), place) in given.zip((FIRST_REMARK..).step_by(2)) {
            (fields[place], fields[place + 1]) = (quoted(name, 20), quoted(&value, 210));
        }
        fields[LOCKED] = u8::from(self.is_locked).to_string();
        self.bookings += 1;
        self.line(&fields.join(";"))
    }

    fn line(&mut self, text: &str) -> Result<()> {
        let bytes = encoding_rs::WINDOWS_1252.encode(text).0;
        self.file.write_all(&[&bytes[..], b"\r\n"].concat()).map_err(|cause| Error::file(&self.path, cause))
    }

    /// The file takes its name only when it is whole. Gives the number of bookings.
    pub fn finish(self) -> Result<u64> {
        let draft = self.file.into_inner().map_err(|cause| Error::file(&self.path, cause.error()))?;
        draft.persist(&self.path).map(|_| self.bookings).map_err(|cause| Error::file(&self.path, cause.error))
    }
}

fn start_of_year(settings: &Settings, day: Date) -> Date {
    let month = settings.number(&YEAR_STARTS) as u32;
    Period::new(day.year() - i32::from(day.month() < month), month).day(1)
}

/// A debtor's account has one digit more than a ledger account.
fn require_settings(settings: &Settings, days: &[DayTotal]) -> Result<(), DatevRefusal> {
    let digits_max = settings.number(&ACCOUNT_LENGTH) + 1;
    let is_a_number =
        |name: &str| name.len() as i64 <= digits_max && name.bytes().all(|c| c.is_ascii_digit());
    let is_unfit = |account: &LedgerAccount| !Chart(settings).mapped(*account).is_some_and(is_a_number);
    let accounts = days.iter().flat_map(|(key, _)| [key.debit, key.credit]).filter(is_unfit);
    let own = [&CONSULTANT, &CLIENT].into_iter().filter(|setting| settings.text(setting).is_empty());
    let lacking =
        BTreeSet::from_iter(own.chain(accounts.map(LedgerAccount::setting)).map(|setting| setting.key));
    match lacking.is_empty() {
        true => Ok(()),
        false => Err(DatevRefusal::DatevNotSetUp(Vec::from_iter(lacking).join(", "), digits_max)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_columns_stand_where_datev_has_them() {
        let names = column_names();
        let names = Vec::from_iter(names.split(';'));
        assert_eq!(
            (names.len(), names[FIRST_REMARK], names[LOCKED]),
            (COLUMNS, "Beleginfo - Art 1", "Festschreibung")
        );
    }

    #[test]
    fn a_text_keeps_to_its_field_and_its_encoding() {
        assert_eq!(quoted("Ä \"Łódź\";x", 9), "\"Ä \"\"Lódz\"\";\"");
    }
}
