//! What the insurer's people do through the year. They do odd things at odd moments, but they never lie: before
//! they state that something was not paid, they ask the provider.

use super::{
    judge::Entry,
    outside::{Fate, HOUR, Happening, Outside},
};
use crate::{
    domain::{Correction, PolicyId},
    payments::{COLLECTING, DISCREPANCIES, PAYOUTS, PREMIUMS, SENT_BEFORE_RESTORE},
    sheets::ImportOptions,
    slice::{Act, Action, Office, Options},
    slices::{
        claims::NewClaim,
        inbox::{INBOX, TRANSLATING},
        notices::NOTICES,
        policies::{PolicyChange, book::NewPolicy},
        receipts::RECEIPTS,
        refunds::{CREDITS, REFUNDS},
        runs::{ARRIVALS, RUNS, STARTING_RUNS},
        screening::HITS,
    },
    views::lists::RowView,
};
use chrono::{Days, TimeDelta};
use engine::{
    Date, Period, RailName, Result, Role, Tag,
    store::{Lane, State, Store},
};
use futures::future::LocalBoxFuture;
use owed_testkit::postgres::{as_login, scratch_login};
use std::path::PathBuf;

const REASON: &str = "The customer called";
const POLICIES_MAX: usize = 7;
const COLUMNS: &str = "policy_id,holder,premium,starts_on,frequency,rail,iban,mandate_id,mandate_signed_on,\
                       stripe_customer,stripe_payment_method,email,product,street,town\n";

pub type Deed = LocalBoxFuture<'static, Result<()>>;

/// Accounts at this bank are the ones that people type. The book lists none of them.
const TYPED_BANK: &str = "50010517";
const BOOK_BANK: &str = "37040044";
/// How the sanctions list writes a name, and how a claim does.
const LISTED: &str = "PRIMEROV Vasily Ivanovich";
pub const LISTED_PAYEE: &str = "Wassili Primerow";
const STAFF: [&str; 3] = ["ada", "ben", "cleo"];

/// Policies with one `mandate` have one payer.
#[derive(Clone)]
struct Payer {
    mandate: String,
    signed_on: &'static str,
    iban: String,
    method: &'static str,
}

struct Listed {
    id: PolicyId,
    euros: u32,
    starts_on: Date,
    frequency: &'static str,
    rail: RailName,
    may_change_rail: bool,
    payer: Payer,
    email: &'static str,
}

/// Around a restore, people leave out what docs/backup.md says only they can put right: pay-backs and stated refunds
/// in the gap, changes of premium or frequency, and a second change of rail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Ordinary,
    BackedUp,
    Recovering,
    Resumed,
}

impl Phase {
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Ordinary | Self::Resumed)
    }
}

pub struct People {
    /// The admin's.
    pub office: Office,
    pub rails: Vec<RailName>,
    pub folder: PathBuf,
    pub phase: Phase,
    has_treaties: bool,
    /// The names of the supervisors, or on PostgreSQL their URLs.
    logins: Vec<String>,
    staff: Vec<Office>,
    book: Vec<Listed>,
    serial: u32,
}

fn iban_at(bank: &str, number: u32) -> String {
    let account = format!("{bank}{number:010}");
    format!("DE{:02}{account}", 98 - format!("{account}131400").parse::<u128>().unwrap() % 97)
}

pub fn is_typed(iban: &str) -> bool {
    iban[4..].starts_with(TYPED_BANK)
}

fn claim(id: &str, policy: &str, iban: &str, cents: i64) -> NewClaim {
    NewClaim {
        claim_id: id.into(),
        policy_id: policy.into(),
        holder: "Ada Example".into(),
        iban: iban.into(),
        amount: format!("{}.00", cents / 100),
        ..NewClaim::default()
    }
}

impl People {
    pub async fn new(office: Office, team: bool, rails: Vec<RailName>, folder: PathBuf) -> Self {
        let mut logins = Vec::new();
        for name in STAFF.into_iter().filter(|_| team) {
            logins.push(match &office.options().database_url {
                None => name.into(),
                Some(url) => {
                    let login = scratch_login(name);
                    let password = office.add_member(&login, &[Role::Supervisor]).await.unwrap();
                    as_login(url, &login, password.as_deref())
                }
            });
        }
        Self {
            office,
            rails,
            folder,
            phase: Phase::Ordinary,
            has_treaties: false,
            logins,
            staff: Vec::new(),
            book: Vec::new(),
            serial: 0,
        }
    }

    pub async fn log_in(&mut self, office: Office) {
        self.staff.clear();
        for login in &self.logins {
            self.staff.push(match office.store().is_team() {
                false => office.as_person(login),
                true => {
                    let options = Options { database_url: Some(login.clone()), ..office.options().clone() };
                    Office::open(options).await.unwrap()
                }
            });
        }
        self.office = office;
    }

    pub fn stores(&self) -> impl Iterator<Item = &Store> {
        let with_their_own = self.staff.iter().map(Office::store).filter(|store| store.is_team());
        with_their_own.chain([self.office.store()])
    }

    fn somebody(&self, outside: &mut Outside) -> Office {
        outside.dice.choice(&self.staff).unwrap_or(&self.office).clone()
    }

    /// Some are sold to a holder who has one already, under the same mandate.
    pub fn sell_a_policy(&mut self, outside: &mut Outside) {
        let (id, ordinary) = (format!("P{}", self.book.len() + 1), self.phase == Phase::Ordinary);
        let days =
            if ordinary { outside.one_of([-200, -40, -10, 0, 10]) } else { 0 } + outside.dice.i64(0..20);
        let shared = outside.dice.choice(&self.book).filter(|_| outside.chance(35));
        let (payer, rail) = match shared {
            Some(other) => (other.payer.clone(), other.rail),
            None => {
                let signed_on = if outside.chance(5) { "2020-01-01" } else { "2026-05-01" };
                let (iban, method) = (
                    iban_at(BOOK_BANK, outside.dice.u32(..)),
                    outside.one_of(["pm_card", "pm_card", "pm_debit"]),
                );
                (Payer { mandate: id.clone(), signed_on, iban, method }, *outside.one_of(&self.rails))
            }
        };
        let rail = if self.has_a_bank() && outside.chance(15) { crate::rails::transfer::NAME } else { rail };
        self.book.push(Listed {
            id: id.parse().unwrap(),
            euros: outside.dice.u32(10..200),
            starts_on: outside.now.date_naive() + TimeDelta::days(days),
            frequency: outside.one_of(["monthly", "monthly", "quarterly"]),
            rail,
            may_change_rail: ordinary,
            payer,
            email: outside.one_of(["ada@example.com", "ada@example.com", "gone@example.com", ""]),
        });
    }

    pub fn import(&mut self) -> Deed {
        let line = |Listed { id, euros, starts_on, frequency, rail, payer, email, .. }: &Listed| {
            let Payer { mandate, signed_on, iban, method } = payer;
            let address = if id.as_str().ends_with(['2', '5']) { "," } else { "1 Sample Street,Exampleton" };
            let product = ["Pet", "Motor", "Home"][id.as_str()[1..].parse::<usize>().unwrap() % 3];
            format!(
                "{id},Ada Example,{euros}.00,{starts_on},{frequency},{rail},{iban},M-{mandate},{signed_on},cus_{mandate},{method}_{mandate},{email},{product},{address}\n"
            )
        };
        self.serial += 1;
        let (office, path) = (self.office.clone(), self.folder.join(format!("book-{}.csv", self.serial)));
        std::fs::write(&path, self.book.iter().map(line).fold(COLUMNS.to_owned(), |all, line| all + &line))
            .unwrap();
        Box::pin(async move {
            let report = office.import_policies(&path, &ImportOptions::default(), &|_, _| ()).await?;
            // The book has not heard of an account that a person put on a mandate.
            let mut faults = report.refused.faults.iter().map(|fault| format!("{fault:?}"));
            assert!(faults.all(|fault| fault.contains("mandate")), "{:?}", report.refused);
            Ok(())
        })
    }

    /// The first treaties know no Pet, and end for Home in June. Later ones change the past, and may map Pet.
    pub fn import_treaties(&mut self) -> Deed {
        self.serial += 1;
        let mut text = "product,reinsurer,share_percent,commission_percent,from,until\n\
            Motor,Example Re,33.3333,20,2027-01-01,\nHome,retained,100,,2027-01-01,2027-06-30\n"
            .to_owned();
        if std::mem::replace(&mut self.has_treaties, true) {
            let (share, product) = (10 + self.serial % 50, ["Pet", "Home"][self.serial as usize % 2]);
            text +=
                &format!("Motor,Sample Re,{share},15,2027-02-15,\n{product},Sample Re,100,,2027-01-02,\n");
        }
        let (office, path) = (self.office.clone(), self.folder.join(format!("treaties-{}.csv", self.serial)));
        std::fs::write(&path, text).unwrap();
        Box::pin(async move {
            assert_eq!(office.import_treaties(&path, &ImportOptions::default()).await?.refused.count, 0);
            Ok(())
        })
    }

    /// From the list of what people had done in a restore's gap. Holds and corrections are forgotten.
    pub async fn enter_again(&mut self, lost: &[Entry]) {
        self.import().await.unwrap();
        let office = self.staff.first().unwrap_or(&self.office);
        for Entry { id, name, data, person, .. } in lost {
            let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
            let change = async |change| office.change_policy(&id.parse()?, None, &change, REASON).await;
            let entered = match name.as_str() {
                "PolicyCancelledInCoolingOff" => {
                    office
                        .cancel_policy(&id.parse().unwrap(), text(&data["receivedOn"]).parse().ok(), "")
                        .await
                }
                "PolicyEnded" => change(PolicyChange::End { on: text(&data["on"]).parse().unwrap() }).await,
                "PolicyLapsed" => change(PolicyChange::Lapse).await,
                "PolicyReinstated" => change(PolicyChange::Reinstate).await,
                "ClaimApproved" => {
                    let (id, cents) = (&id["payout-claim-".len()..], data["amountCents"].as_i64().unwrap());
                    office
                        .enter_claim(&claim(id, &text(&data["policy"]), &text(&person["iban"]), cents))
                        .await
                        .map(drop)
                }
                _ => Ok(()),
            };
            assert!(entered.as_ref().err().is_none_or(|error| error.is_refusal()), "{entered:?}");
        }
    }

    /// Something that nobody was waiting for. It may well be refused.
    pub fn errand(&mut self, outside: &mut Outside) -> Deed {
        let (office, index) = (self.somebody(outside), outside.dice.usize(..self.book.len()));
        let (policy, today) = (self.book[index].id.clone(), outside.now.date_naive());
        if self.has_a_bank() && outside.chance(40) {
            self.pay_by_transfer(index, outside);
        }
        let change = match outside.dice.u32(..100) {
            0..12 if self.book.len() < POLICIES_MAX => {
                self.sell_a_policy(outside);
                return self.import();
            }
            18..22 if self.has_treaties => return self.import_treaties(),
            0..22 => return self.change_the_book(index, outside),
            22..30 => return self.cancel(&policy, outside),
            30..38 if self.phase != Phase::Recovering => return self.enter_claims(index, outside),
            38..40 if self.phase == Phase::Ordinary => return self.insure_oneself(outside),
            40..46 if self.phase != Phase::BackedUp => {
                let period = Period::of(today).plus(-outside.dice.i32(0..2));
                let cents = outside.one_of([i64::from(self.book[index].euros) * 100, 700]);
                return act(
                    office,
                    policy.collection(period),
                    None,
                    Action { amount_cents: Some(cents), ..Action::named("pay-back") },
                );
            }
            46..50 => {
                let automation = outside.one_of([STARTING_RUNS, COLLECTING, TRANSLATING]);
                let admin = self.office.clone();
                return Box::pin(async move { admin.pause(automation, true, "").await });
            }
            50..58 => PolicyChange::Hold,
            58..76 => PolicyChange::Release { waive_arrears: outside.chance(25) },
            76..80 => PolicyChange::Lapse,
            80..87 => PolicyChange::Reinstate,
            87..92 => {
                let amount_cents = outside.dice.i64(1..15_000);
                let on = today - Days::new(outside.dice.u64(..90));
                let changes = [
                    PolicyChange::End { on },
                    PolicyChange::RemoveEnd,
                    PolicyChange::Charge { amount_cents },
                    PolicyChange::Credit { amount_cents },
                ];
                if self.phase.is_settled() { outside.one_of(changes) } else { PolicyChange::Reinstate }
            }
            92..94 => PolicyChange::End { on: today + Days::new(outside.dice.u64(..60)) },
            _ => PolicyChange::Correct { correction: new_account(outside).into() },
        };
        Box::pin(async move { office.change_policy(&policy, None, &change, REASON).await })
    }

    fn has_a_bank(&self) -> bool {
        self.rails.contains(&crate::rails::sepa::NAME)
    }

    /// In full, short or twice, whether or not anything is owed, and from their own account or another.
    fn pay_by_transfer(&self, index: usize, outside: &mut Outside) {
        let Listed { id, euros, payer, .. } = &self.book[index];
        let (premium, elsewhere) = (i64::from(*euros) * 100, iban_at(BOOK_BANK, 7));
        let cents = outside.one_of([premium, premium, premium - 40, premium / 2]);
        let text = outside.one_of([
            crate::domain::PaymentReference::of(id).to_string(),
            format!("Premium 2027-01 policy {id}"),
            "Thanks".into(),
        ]);
        let iban = if text == "Thanks" { &elsewhere } else { outside.one_of([&payer.iban, &elsewhere]) };
        for _ in 0..outside.one_of([1, 1, 1, 2]) {
            outside.transfer(id.as_str(), iban, cents, &text);
        }
    }

    fn listed(&self, policy: &PolicyId) -> Option<&Listed> {
        self.book.iter().find(|listed| listed.id == *policy)
    }

    /// The notice is dated so that it falls within cooling-off, however long ago that was.
    fn cancel(&self, policy: &PolicyId, outside: &mut Outside) -> Deed {
        let (office, policy, today) = (self.somebody(outside), policy.clone(), outside.now.date_naive());
        let received = self.listed(&policy).map(|listed| today.min(listed.starts_on + Days::new(30)));
        Box::pin(async move { office.cancel_policy(&policy, received, "").await })
    }

    fn change_the_book(&mut self, index: usize, outside: &mut Outside) -> Deed {
        let (listed, ordinary) = (&mut self.book[index], self.phase == Phase::Ordinary);
        match outside.dice.u32(..5) {
            0 if ordinary => listed.euros += 1,
            1 if ordinary => listed.frequency = outside.one_of(["monthly", "quarterly"]),
            2 | 3 if listed.may_change_rail => {
                (listed.rail, listed.may_change_rail) = (*outside.one_of(&self.rails), ordinary)
            }
            _ => {
                let (mandate, iban) =
                    (listed.payer.mandate.clone(), iban_at(BOOK_BANK, outside.dice.u32(..)));
                let sharing = self.book.iter_mut().filter(|other| other.payer.mandate == mandate);
                sharing.for_each(|other| other.payer.iban = iban.clone());
            }
        }
        self.import()
    }

    /// One to a third party, or two to the holder that pass the limit only together. Some are entered twice. Two of the
    /// third parties are one man, who is put on a sanctions list just before the second claim.
    fn enter_claims(&self, index: usize, outside: &mut Outside) -> Deed {
        let (Listed { id, payer, .. }, number) = (&self.book[index], outside.dice.u32(..6));
        let claims = match number {
            0..3 => {
                let claim = claim(&format!("C{number}"), id.as_str(), &iban_at(TYPED_BANK, number), 25_000);
                vec![if number == 0 { claim } else { NewClaim { holder: LISTED_PAYEE.into(), ..claim } }]
            }
            _ => ["A", "B"]
                .map(|part| claim(&format!("C{number}{part}"), id.as_str(), &payer.iban, 300_000))
                .into(),
        };
        let (office, admin, list) =
            (self.somebody(outside), self.office.clone(), self.folder.join("list.csv"));
        std::fs::write(&list, format!("id,name\nS1,{LISTED}\n")).unwrap();
        Box::pin(async move {
            if number == 2 {
                admin.load_sanctions_lists(vec![list], Default::default(), false).await?;
            }
            for claim in &claims {
                office.enter_claim(claim).await?;
            }
            Ok(())
        })
    }

    /// A policy on an account of one's own, and a claim to it.
    fn insure_oneself(&self, outside: &mut Outside) -> Deed {
        let (office, iban, today) =
            (self.somebody(outside), iban_at(TYPED_BANK, 99), outside.now.date_naive());
        let form = NewPolicy {
            id: "T1".into(),
            holder: "Ada Example".into(),
            premium: "10.00".into(),
            starts_on: Some(today),
            account: Correction {
                iban: Some(iban.clone()),
                mandate_id: Some("M-T1".into()),
                mandate_signed_on: Some(today),
                stripe_customer: Some("cus_T1".into()),
                stripe_payment_method: Some("pm_card_T1".into()),
                ..Correction::default()
            },
            ..NewPolicy::default()
        };
        Box::pin(async move {
            office.issue_policy(&form).await?;
            office.enter_claim(&claim("CT", "T1", &iban, 490_000)).await.map(drop)
        })
    }

    /// Sometimes on the wrong policy, and then mostly put right.
    fn place(&self, office: Office, receipt: RowView, in_the_gap: bool, outside: &mut Outside) -> Deed {
        let policy = Some(outside.one_of(&self.book).id.to_string());
        let action = match outside.dice.u32(..6) {
            0 => Action::named("other-business"),
            1 | 2 if !in_the_gap => Action::named("send-back"),
            3 => Action { policy, amount_cents: Some(receipt.amount_cents / 2), ..Action::named("split") },
            _ => Action { policy, ..Action::named("allocate") },
        };
        let undoing = outside
            .chance(25)
            .then(|| act(office.clone(), receipt.subject.clone(), None, Action::named("undo")));
        let placing = act(office, receipt.subject, Some(receipt.version), action);
        Box::pin(async move {
            placing.await?;
            match undoing {
                Some(undoing) => undoing.await,
                None => Ok(()),
            }
        })
    }

    /// What a person does about a row on a list, if anything.
    #[expect(clippy::too_many_lines, reason = "one arm for each list")]
    pub fn work(&self, row: RowView, outside: &mut Outside) -> Option<Deed> {
        let (admin, somebody, in_the_gap) =
            (self.office.clone(), self.somebody(outside), self.phase == Phase::BackedUp);
        let action = match (row.list, row.lane) {
            (RUNS, _) if row.overdue && row.state == State::Open => {
                return Some(Box::pin(async move { admin.start_run(row.period.unwrap(), None).await }));
            }
            (INBOX, Lane::Attention) => Action::retry(None, false),
            (NOTICES, _) if row.reason.as_deref() == Some("to_print") => Action::named("posted"),
            _ if outside.trouble_percent == 0 => return None,
            (_, _) if row.state == State::AwaitingApproval => outside.one_of([
                Action::named("approve"),
                Action::named("approve"),
                Action::named("approve"),
                Action::named("decline"),
            ]),
            (PREMIUMS | PAYOUTS, Lane::Attention) => decide(&row, outside)?,
            (PREMIUMS, _) if outside.chance(15) => {
                let until = outside.now.date_naive() + Days::new(outside.dice.u64(1..20));
                outside.one_of([
                    Action { date: Some(until), ..Action::named("postpone") },
                    Action::named("withdraw"),
                ])
            }
            (ARRIVALS | CREDITS, _) if in_the_gap && matches!(row.subject.kind(), "cover" | "credit") => {
                return None;
            }
            (CREDITS, Lane::Attention) => {
                let to_the_estate =
                    Action { account: Some(new_account(outside)), ..Action::named("refund-to-estate") };
                outside.one_of([
                    Action::named("refund-credit"),
                    Action::named("refund-credit"),
                    to_the_estate,
                    Action::named("settle"),
                ])
            }
            (ARRIVALS, _) => {
                let bills = outside.chance(50) || outside.payments().iter().any(|it| it.key == row.id);
                return Some(act(
                    admin,
                    row.subject,
                    Some(row.version),
                    if bills { Action::named("bill") } else { Action::named("do-not-bill") },
                ));
            }
            (REFUNDS, Lane::Attention) if !in_the_gap => {
                let premium =
                    row.policy.as_ref().and_then(|id| self.listed(id)).map_or(5, |listed| listed.euros);
                let amount_cents = i64::from(outside.one_of([5, premium, premium])) * 100;
                Action {
                    amount_cents: Some(amount_cents),
                    account: Some(new_account(outside)),
                    ..Action::named("refund")
                }
            }
            (RECEIPTS, Lane::Attention) => return Some(self.place(somebody, row, in_the_gap, outside)),
            (HITS, Lane::Attention) => Action::named(outside.one_of(["clear-hit", "confirm-hit"])),
            (NOTICES, Lane::Attention) => about_a_notice(&row, outside),
            (DISCREPANCIES, _)
                if row.reason.as_deref() == Some("paid_after_closing")
                    && !in_the_gap
                    && outside.chance(60) =>
            {
                let (premium, amount_cents) = (row.policy?.collection(row.period?), Some(row.amount_cents));
                return Some(act(
                    somebody,
                    premium,
                    None,
                    Action { amount_cents, ..Action::named("pay-back") },
                ));
            }
            (DISCREPANCIES, _) => Action::named("settle"),
            _ => return None,
        };
        // A holder who has had to prove a payment may have had enough.
        let fed_up = action.name == "settle" && row.list == PREMIUMS && row.outcome_unknown;
        let cancellation =
            row.policy.filter(|_| fed_up && outside.chance(40)).map(|id| self.cancel(&id, outside));
        let deed = act(somebody, row.subject, Some(row.version), action);
        let Some(cancellation) = cancellation else { return Some(deed) };
        outside.plan(2 * HOUR, Happening::FollowUp);
        Some(Box::pin(async move { deed.await.and(cancellation.await) }))
    }
}

fn act(office: Office, subject: Tag, seen: Option<u32>, action: Action) -> Deed {
    Box::pin(
        async move { office.act(Act { subject: &subject, seen, action: &action, reason: REASON }).await },
    )
}

fn new_account(outside: &mut Outside) -> Correction {
    Correction { iban: Some(iban_at(TYPED_BANK, outside.dice.u32(100..))), ..Correction::default() }
}

fn about_a_notice(row: &RowView, outside: &mut Outside) -> Action {
    if row.reason.as_deref() == Some("lapse_deadline_passed") {
        return outside.one_of([
            Action::named("lapse"),
            Action::named("keep-in-force"),
            Action::named("keep-in-force"),
        ]);
    }
    let address = Correction { email: Some("new@example.com".into()), ..Correction::default() };
    let retry = Action::retry(Some(address), false);
    outside.one_of([retry, Action::named("posted"), Action::named("do-not-send")])
}

/// On a case about money, after asking the provider. What went out in a restore's gap is left to the bank's files.
fn decide(row: &RowView, outside: &mut Outside) -> Option<Action> {
    let live = outside.payments().into_iter().find(|it| it.key == row.id && it.standing != Fate::Gone);
    let not_paid = row.outcome_unknown;
    let may_settle = row.outcome_unknown && row.reason.as_deref() != Some(SENT_BEFORE_RESTORE);
    Some(match (live.map(|payment| payment.standing), outside.dice.u32(..10)) {
        (Some(Fate::Moved), 0..3) if may_settle => Action::named("settle"),
        (Some(Fate::Undecided), 0..3) if may_settle && row.list == PREMIUMS => Action::named("settle"),
        (Some(_), _) => return None,
        (None, 0) => Action { not_paid, ..Action::named("write-off") },
        (None, 1) => Action::named("settle"),
        (None, 2..6) => Action::retry(Some(new_account(outside)), not_paid),
        (None, _) => Action::retry(None, not_paid),
    })
}

impl Office {
    /// An embedded store knows one person. The simulation has several.
    pub(super) fn as_person(&self, name: &str) -> Self {
        let mut office = self.clone();
        std::sync::Arc::make_mut(&mut office.executor.actor).name = name.into();
        office
    }

    pub(super) fn with_mailer(self, mailer: std::sync::Arc<dyn crate::payments::Mailer>) -> Self {
        Self { mailer: Ok(Some(mailer)), ..self }
    }
}
