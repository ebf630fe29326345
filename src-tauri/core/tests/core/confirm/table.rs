//! Every action that the window offers: made stale by a second person it is refused and changes nothing, and sent
//! twice it happens once.
//!
//! A new act on a policy does not compile without its row here, and one on a row fails without it. A new proposal fails a test here, and a
//! new command of the window one in `commands`.

use super::*;
use crate::team::{Person, join};
use owed_core::{
    engine::{Role, Tag},
    office::PolicyAct,
    payments::PAYING_OUT,
    slice::ActionKind,
    slices::{evidence::EVIDENCE, feeds::FeedKind, notices::Topic},
};
use owed_testkit::bank::{CREDITOR, detail, entry, statement, transfer};
use strum::{VariantArray, VariantNames};

const THIRD_IBAN: &str = "FR1420041010050500013M02606";
const WARNING: &str = "notice-lapse-warning-collection-P1-2027-01";
const RUN: &str = "2027-01-01T06:00:00Z";

/// A team store with the policy P1, the person at the window, and their colleague.
pub(super) struct World {
    pub me: Scratch,
    pub colleague: Person,
    gateway: FakeGateway,
}

/// What the colleague does while the form is open.
enum Meanwhile {
    ChangesTheIban,
    AddsANote(Tag),
    Confirms(Proposal),
    /// And then takes it back, so that the form can be tried again.
    ConfirmsBoth(Proposal, Proposal),
}

impl World {
    pub async fn new() -> Self {
        let (me, gateway) = insurer(Database::Postgres).await;
        Self { colleague: join(&me, "ben", &[Role::Admin]).await, me, gateway }
    }

    pub async fn with_a_case(&self) {
        refuse_next(&self.gateway);
        self.me.work_at(RUN).await;
    }

    /// P1 has no email address, so its lapse warning waits for a person.
    async fn with_a_warning(&self) {
        for (key, value) in
            [("creditor.name", "Example"), ("notices.from", "office@example.com"), ("notices", "on")]
        {
            self.me.set_setting(key, value).await.unwrap();
        }
        self.with_a_case().await;
        self.me.work_at("2027-01-15T06:00:00Z").await;
    }

    /// A file of one debit that is saved and not yet uploaded.
    pub async fn with_a_bank_file(&self) -> Tag {
        for (key, value) in CREDITOR.iter().chain(&[("default-rail", "sepa"), ("sepa.use-outbox", "off")]) {
            self.me.set_setting(key, value).await.unwrap();
        }
        let mandate = Correction {
            mandate_id: Some("M1".into()),
            mandate_signed_on: "2026-12-01".parse().ok(),
            ..Correction::default()
        };
        confirmed(&self.me, correct(mandate)).await;
        self.me.work_at(RUN).await;
        let file = self.me.bank_files(None, 1).await.unwrap().items.remove(0).subject;
        self.me.save_bank_file(&file, self.me.options().machine.data_dir()).await.unwrap();
        file
    }

    async fn with_a_nameless_return(&self) -> Tag {
        self.with_a_bank_file().await;
        let path = self.me.options().machine.data_dir().join("statement.xml");
        std::fs::write(&path, statement(&[entry("85.00", "DBIT", &detail("NOTPROVIDED", "AM04"))])).unwrap();
        self.me.import_bank_file(&path).await.unwrap();
        self.me.dashboard(1).await.unwrap().needs_attention.items.remove(0).subject
    }

    async fn with_a_receipt(&self, is_placed: bool) -> Tag {
        self.me.set_setting("creditor.iban", owed_testkit::bank::ACCOUNT).await.unwrap();
        let path = self.me.options().machine.data_dir().join("statement.xml");
        std::fs::write(&path, statement(&[transfer("60.00", "Pat Stranger", THIRD_IBAN, "Tennis")])).unwrap();
        self.me.import_bank_file(&path).await.unwrap();
        let receipt = subject(&self.me.unmatched_receipts(1).await.unwrap()[0].id);
        if is_placed {
            act(&self.me, &receipt, action("allocate")).await;
        }
        receipt
    }

    pub async fn head(&self) -> Position {
        self.me.head().await.unwrap()
    }

    async fn colleague(&self, does: Meanwhile) {
        match does {
            Meanwhile::ChangesTheIban => drop(confirmed(&self.colleague, correct(iban(THIRD_IBAN))).await),
            Meanwhile::AddsANote(subject) => act(&self.colleague, &subject, Action::named("note")).await,
            Meanwhile::Confirms(proposal) => drop(confirmed(&self.colleague, proposal).await),
            Meanwhile::ConfirmsBoth(first, second) => {
                confirmed(&self.colleague, first).await;
                confirmed(&self.colleague, second).await;
            }
        }
    }

    /// `show` is what the window does when the form opens, and `send` what it does on Enter.
    pub async fn binds<Shown, T>(
        &self,
        name: &str,
        show: impl AsyncFn() -> Shown,
        meanwhile: impl AsyncFnOnce(),
        send: impl AsyncFn(&Shown) -> Result<T>,
    ) {
        let shown = show().await;
        meanwhile().await;
        let before = self.head().await;
        assert!(send(&shown).await.is_err_and(|told| told.is_refusal()), "{name} went through though stale");
        assert_eq!(self.head().await, before, "{name} was refused and yet changed something");

        let shown = show().await;
        send(&shown).await.unwrap_or_else(|told| panic!("{name}: {told}"));
        let once = self.head().await;
        assert!(once > before, "{name} did nothing");
        _ = send(&shown).await;
        assert_eq!(self.head().await, once, "{name} happened twice");
    }

    /// The two sends of a double click race each other.
    async fn binds_proposal(&self, name: &str, proposal: Proposal, meanwhile: Meanwhile) {
        let show = async || {
            let mut proposal = proposal.clone();
            if let Proposal::StartRun { period, billed, .. } = &mut proposal {
                *billed = self.me.preview_run(*period, &|_, _| ()).await.unwrap().billing.billed;
            }
            Form::open(&self.me, proposal).await
        };
        let send = async |form: &Form| match tokio::join!(form.send(true), form.send(true)) {
            (Ok(_), Ok(_)) => panic!("{name} went through twice at once"),
            (first, second) => first.or(second),
        };
        self.binds(name, show, async || self.colleague(meanwhile).await, send).await;
    }

    /// Brings about a row that offers the act, and gives its id.
    #[expect(clippy::too_many_lines, reason = "one arm for each act")]
    async fn row_for(&self, kind: &'static str) -> Tag {
        match kind {
            "received" | "waive" | "mark-asked" | "correct-address" | "reopen" => {
                let request = ["E1", "P1", "A report", "Dr Example", "dr@example.com"].map(String::from);
                let request = self.me.enter_row(EVIDENCE, request.into()).await.unwrap();
                if kind == "reopen" {
                    act(&self.me, &request, Action::named("waive")).await;
                }
                return request;
            }
            "import-anyway" | "discard" => {
                let body = br#"{"rows": [{"policy_id": "P404", "premium": 1}]}"#;
                self.me.take_posted(FeedKind::Policies, "msg_1", body).await.unwrap();
                self.me.work_once().await.unwrap();
                return self.me.exchanges(None, 1).await.unwrap().items.remove(0).subject;
            }
            "skip-webhook" => return crate::feeds::with_a_failed_webhook(&self.me).await,
            "clear-hit" | "confirm-hit" | "retire-list" => {
                crate::screening::load(&self.me, "S1,Ada Example,").await.unwrap();
                self.me.work_once().await.unwrap();
                return subject(if kind == "retire-list" { "sanctions-own" } else { "hit-P1-1" });
            }
            "mark-sent" => {
                crate::bordereaux::import(&self.me, "(none),Example Re,50,,2027-01-01,").await;
                self.me.work_at(RUN).await;
                self.me.work_at("2027-02-01T06:00:00Z").await;
                return subject("bordereau-2027-01-example-re");
            }
            "pick" => return self.with_a_nameless_return().await,
            "allocate" | "split" | "other-business" | "provider-payout" | "send-back" | "undo" => {
                return self.with_a_receipt(kind == "undo").await;
            }
            "posted" | "do-not-send" | "lapse" | "keep-in-force" | "agree-instalments" => {
                self.with_a_warning().await
            }
            "pay-back" | "bill" | "do-not-bill" | "correct-claim" | "withdraw-claim" => {
                self.me.work_at(RUN).await
            }
            "refund-credit" | "refund-to-estate" => self.me.work_at(RUN).await,
            _ => self.with_a_case().await,
        }
        let (january, snooze) =
            (subject(JANUARY), Action { until: Some(at("2027-01-05T06:00:00Z")), ..Action::named("snooze") });
        match kind {
            "wake" => act(&self.me, &january, snooze).await,
            "approve" | "decline" => act(&self.colleague, &january, Action::named("write-off")).await,
            "bill" | "do-not-bill" => {
                self.me.issue_policy(&new_policy("P2", "2026-06-01")).await.unwrap();
                return subject("collection-P2-2027-01");
            }
            "correct-claim" | "withdraw-claim" => {
                confirmed(&self.me, claim("420")).await;
                return subject("payout-claim-C1");
            }
            "refund" => {
                act(&self.me, &january, Action::named("settle")).await;
                self.me.cancel_policy(&policy("P1"), None, "").await.unwrap();
                self.me.work_at(RUN).await;
                return policy("P1").tag();
            }
            "refund-credit" => {
                confirmed(&self.me, end_on("2026-12-31")).await;
                return subject("credit-P1-1");
            }
            "refund-to-estate" => {
                confirmed(&self.me, change(PolicyChange::Died { on: "2027-01-01".parse().unwrap() })).await;
                return subject("credit-P1-1");
            }
            "posted" | "do-not-send" | "agree-instalments" => return subject(WARNING),
            "lapse" | "keep-in-force" => {
                for deadline_over in ["2027-01-30T06:00:00Z", "2027-03-02T06:00:00Z"] {
                    act(&self.me, &subject(WARNING), Action::named("posted")).await;
                    self.me.work_at(deadline_over).await;
                }
                return subject(WARNING);
            }
            _ => {}
        }
        january
    }
}

fn action(kind: &'static str) -> Action {
    match kind {
        "correct-and-retry" => Action::retry(Some(iban(OTHER_IBAN)), false),
        "refund" => Action { amount_cents: Some(8500), account: Some(iban(IBAN)), ..Action::named("refund") },
        "refund-to-estate" => Action { account: Some(iban(OTHER_IBAN)), ..Action::named(kind) },
        "pick" => Action { payment: Some(JANUARY.into()), ..Action::named("pick") },
        "allocate" => Action { policy: Some("P1".into()), ..Action::named(kind) },
        "split" => Action { policy: Some("P1".into()), amount_cents: Some(1000), ..Action::named(kind) },
        "provider-payout" => Action { provider: Some("gateway".into()), ..Action::named(kind) },
        "postpone" => Action { date: Some("2027-01-20".parse().unwrap()), ..Action::named("postpone") },
        "agree-instalments" => {
            Action { amount_cents: Some(3000), date: "2027-02-01".parse().ok(), ..Action::named(kind) }
        }
        "pay-back" => Action { amount_cents: Some(1000), ..Action::named("pay-back") },
        "correct-claim" => Action {
            amount_cents: Some(4200),
            account: Some(Correction::default()),
            ..Action::named("correct-claim")
        },
        "received" => Action { date: Some("2026-12-01".parse().unwrap()), ..Action::named(kind) },
        "correct-address" => {
            let account = Correction { email: Some("new@example.com".into()), ..Correction::default() };
            Action { account: Some(account), ..Action::named(kind) }
        }
        "assign" => Action { colleague: Some("ada".into()), ..Action::named("assign") },
        "snooze" => Action { until: Some(at("2027-01-05T06:00:00Z")), ..Action::named("snooze") },
        _ => Action::named(kind),
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_act_on_a_row() {
    for kind in ActionKind::all().into_iter().map(|kind| kind.name) {
        let world = World::new().await;
        let subject = world.row_for(kind).await;
        let offers = world.me.case(&subject).await.unwrap().offers;
        assert!(
            offers.iter().any(|offer| offer.kind == kind && offer.refusal.is_none()),
            "{kind:?}: {offers:?}"
        );
        let meanwhile = match kind {
            _ if subject.kind() == "receipt" => Meanwhile::AddsANote(subject.clone()),
            "refund" | "bill" | "do-not-bill" | "pick" => Meanwhile::AddsANote(subject.clone()),
            "import-anyway" | "discard" | "skip-webhook" => Meanwhile::AddsANote(subject.clone()),
            "retire-list" | "mark-sent" => Meanwhile::AddsANote(subject.clone()),
            _ => Meanwhile::ChangesTheIban,
        };
        let proposal = Proposal::Act { subject, seen: None, action: action(kind).into() };
        world.binds_proposal(&format!("{kind:?}"), proposal, meanwhile).await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_act_on_a_policy() {
    for &kind in PolicyAct::VARIANTS {
        let world = World::new().await;
        world.me.work_at(RUN).await;
        let received_on = "2027-01-01".parse().unwrap();
        let (first, proposal) = match kind {
            PolicyAct::Correct => (None, correct(iban(OTHER_IBAN))),
            PolicyAct::Hold => (None, change(PolicyChange::Hold)),
            PolicyAct::Release => {
                (Some(change(PolicyChange::Hold)), change(PolicyChange::Release { waive_arrears: true }))
            }
            PolicyAct::Cancel => (None, Proposal::CancelPolicy { policy: policy("P1"), received_on }),
            PolicyAct::End => (None, end_on("2027-06-30")),
            PolicyAct::RemoveEnd => (Some(end_on("2027-06-30")), change(PolicyChange::RemoveEnd)),
            PolicyAct::Terms => (None, premium_from("99.00", "2027-01-01")),
            PolicyAct::Charge => (None, change(PolicyChange::Charge { amount_cents: 350 })),
            PolicyAct::Credit => (None, change(PolicyChange::Credit { amount_cents: 350 })),
            PolicyAct::Died => (None, change(PolicyChange::Died { on: received_on })),
            PolicyAct::Lapse => (None, change(PolicyChange::Lapse)),
            PolicyAct::Reinstate => (Some(change(PolicyChange::Lapse)), change(PolicyChange::Reinstate)),
        };
        if let Some(first) = first {
            confirmed(&world.me, first).await;
        }
        world.binds_proposal(&format!("{kind:?}"), proposal, Meanwhile::ChangesTheIban).await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_other_proposal() {
    use Meanwhile::*;
    let issue = |id, starts_on| Proposal::IssuePolicy { form: new_policy(id, starts_on).into() };
    let january = "2027-01".parse().unwrap();
    let start = || Proposal::StartRun { period: january, bring_forward: true, billed: Default::default() };
    let schedule = |day| Proposal::ScheduleRuns { from: january, day };
    let pause = |paused| Proposal::Pause { automation: PAYING_OUT, paused };
    let template = |word: &str| Proposal::ReplaceTemplate {
        topic: Topic::Refund,
        language: None,
        source: Some(format!("Subject: {word}\n\nWe refund {{{{ amount }}}}.")),
    };
    for &name in Proposal::VARIANTS {
        if ["Act", "ChangePolicy", "CancelPolicy"].contains(&name) {
            continue;
        }
        let world = World::new().await;
        let cleo = async || join(&world.me, "cleo", &[Role::Staff]).await.login;
        let make = |login: &String, role| Proposal::ChangeRoles { login: login.clone(), roles: vec![role] };
        let (proposal, meanwhile) = match name {
            "IssuePolicy" => {
                // Once the run has started, the first premium is collected at once, which the form did not show.
                let billed = world.me.preview_run(january, &|_, _| ()).await.unwrap().billing.billed;
                let start = Proposal::StartRun { period: january, bring_forward: true, billed };
                (issue("P2", "2027-01-01"), Confirms(start))
            }
            "EnterClaim" => (claim("420"), ChangesTheIban),
            "StartRun" => (start(), Confirms(issue("P2", "2027-01-01"))),
            "ScheduleRuns" => (schedule(15), Confirms(schedule(20))),
            "Pause" => (pause(true), ConfirmsBoth(pause(true), pause(false))),
            "MarkBankFileUploaded" => {
                let file = world.with_a_bank_file().await;
                (Proposal::MarkBankFileUploaded { file: file.clone() }, AddsANote(file))
            }
            "WithdrawBankFile" => {
                let file = world.with_a_bank_file().await;
                (Proposal::WithdrawBankFile { file: file.clone() }, AddsANote(file))
            }
            "ReplaceTemplate" => (template("Mine"), Confirms(template("Theirs"))),
            "ChangeRoles" => {
                let login = cleo().await;
                (make(&login, Role::Supervisor), Confirms(make(&login, Role::Worker)))
            }
            "RemoveMember" => {
                let login = cleo().await;
                (Proposal::RemoveMember { login: login.clone() }, Confirms(make(&login, Role::Admin)))
            }
            _ => panic!("the proposal {name} needs a row here"),
        };
        assert_eq!(<&str>::from(&proposal), name);
        world.binds_proposal(name, proposal, meanwhile).await;
    }
}
