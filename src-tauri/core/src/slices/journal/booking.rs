//! Which entries the events make.

use super::{
    accounts::LedgerAccount::{self, *},
    entry::{Entry, EntryKind, TaxGroup},
    periods::Closings,
    totals::Totals,
};
use crate::{
    domain::{AccountEvent, KnownRail, PolicyEvent},
    payments::{
        Payout, TransferEvent,
        bank::{
            self,
            book::{Adjustment, BookEvent, MovementKind},
        },
        receipt::{Destination, ReceiptEvent},
    },
    slices::{
        account::{FileSums, Occasion, Posting, Postings, was_before_accounts},
        bank_files::UnnamedReturn,
    },
};
use engine::{
    Date, Event, Executor, Facts, Family, Handling, Money, Position, Result, Stream, Tag, day_in_words,
};
use futures::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use std::{collections::HashSet, sync::LazyLock};
use tokio_util::task::AbortOnDropHandle;

pub(super) const EVENTS_PER_STRETCH: i64 = 8192;
const STRETCHES_AT_ONCE: usize = 3;

/// What a stretch of the log adds to the journal.
#[derive(Default)]
pub(super) struct Booked {
    /// Where the stretch ends.
    pub through: Position,
    pub entries: Vec<Entry>,
    pub totals: Totals,
}

/// Books the events after a position, up to and including each of `ends` in turn, in stretches. The first entry follows
/// `last_number`. While the caller deals with one stretch, the next are worked out.
pub(super) fn book(
    executor: &Executor,
    (mut after, mut last_number): (Position, i64),
    ends: impl IntoIterator<Item = Position>,
) -> BoxStream<'static, Result<Booked>> {
    let mut stretches = Vec::new();
    for end in ends {
        while after < end {
            let through = end.min(after + EVENTS_PER_STRETCH);
            stretches.push((std::mem::replace(&mut after, through), through));
        }
    }
    let executor = executor.clone();
    let spawn = move |between| {
        let task = AbortOnDropHandle::new(tokio::spawn(book_stretch(executor.clone(), between)));
        async { task.await? }
    };
    let number = move |mut booked: Booked| {
        for entry in &mut booked.entries {
            last_number += 1;
            entry.number = last_number;
            booked.totals.count(entry);
        }
        booked
    };
    stream::iter(stretches).map(spawn).buffered(STRETCHES_AT_ONCE).map_ok(number).boxed()
}

/// Its entries are in order, and have no numbers yet.
async fn book_stretch(executor: Executor, between: (Position, Position)) -> Result<Booked> {
    let log = executor.store.log(between.0, between.1).await?;
    let mut subjects: Vec<Tag> = log.iter().filter(|it| may_post(it)).map(|it| it.subject.clone()).collect();
    subjects.sort_unstable();
    subjects.dedup();
    let decide = |facts: &Facts| {
        let (closings, sums) = (Closings::of(facts), FileSums::of(facts, &subjects));
        let (closings, sums) = (closings?, sums?);
        let postings = Postings { facts, sums: &sums, between };
        let mut booker = Booker { postings: &postings, closings, booked: Booked::default() };
        let of_the_bank: Vec<_> = log.iter().map(|event| booker.bank_event(event)).collect();
        postings.of_all(&subjects)?.into_iter().try_for_each(|posting| booker.posting(posting))?;
        of_the_bank.into_iter().collect::<Result<()>>()?;
        Ok(booker.booked)
    };
    let mut booked = executor.view(decide).await?;
    booked.entries.sort_by_key(|entry| entry.position);
    Ok(Booked { through: between.1, ..booked })
}

/// It goes by the name, so that the requests of a run and the policies of an import are not even parsed.
fn may_post(event: &Event) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let moves_nothing = ["Requested", "Prepared", "Submitted"];
        let transfers = TransferEvent::KINDS.iter().filter(|kind| !moves_nothing.contains(&kind.variant));
        let cancelling =
            PolicyEvent::KINDS.iter().filter(|kind| kind.variant == "PolicyCancelledInCoolingOff");
        transfers.chain(AccountEvent::KINDS).chain(cancelling).map(|kind| kind.name).collect()
    });
    NAMES.contains(&*event.name)
}

/// The account against which a posting stands, and its line in a month's figures.
fn counterpart(posting: &Posting) -> (LedgerAccount, EntryKind) {
    use Occasion as O;
    let transit = Transit(posting.rail.unwrap_or(bank::format().rail));
    match posting.occasion {
        O::Premium | O::CoverCharged => (Premium, EntryKind::Billed),
        O::Repriced if posting.amount.cents > 0 => (Premium, EntryKind::Billed),
        O::Repriced | O::Credit | O::Withdrawn | O::GrantedAtProvider | O::PayBackGranted | O::Carried => {
            (Premium, EntryKind::Credited)
        }
        O::Charge | O::ReturnFee => (Charges, EntryKind::Charged),
        O::WrittenOff | O::Shortfall | O::PayoutWrittenOff => (WriteOffs, EntryKind::WrittenOff),
        O::SettledElsewhere | O::PaidOutside | O::PayoutSettledElsewhere => {
            (Elsewhere, EntryKind::SettledElsewhere)
        }
        O::Difference | O::PayoutDifference => (Differences, EntryKind::Difference),
        O::Payment => (transit, EntryKind::Collected),
        O::Return => (transit, EntryKind::Returned),
        O::Receipt => (Unmatched, EntryKind::Received),
        O::GoneBackAtProvider | O::PayoutPaid | O::PayoutReturned => (transit, EntryKind::Refunded),
        O::BankFee => (transit, EntryKind::Fee),
    }
}

struct Booker<'a> {
    postings: &'a Postings<'a>,
    closings: Closings,
    booked: Booked,
}

impl Booker<'_> {
    /// Below zero, the two accounts change sides.
    fn add(&mut self, mut entry: Entry) {
        let day = self.closings.booking_day(entry.position, entry.date);
        if day != entry.date {
            entry.text =
                format!("{} (belongs to {}, in a closed month)", entry.text, day_in_words(entry.date));
            (entry.belongs_on, entry.date) = (Some(entry.date), day);
        }
        if entry.amount.cents < 0 {
            (entry.debit, entry.credit, entry.amount.cents) =
                (entry.credit, entry.debit, -entry.amount.cents);
        }
        self.booked.entries.extend((entry.amount.cents != 0).then_some(entry));
    }

    fn posting(&mut self, posting: Posting) -> Result<()> {
        let (mut credit, mut kind) = counterpart(&posting);
        let (mut debit, mut text) = (Receivable, posting.text.clone());
        if let Some(cover) = posting.cover.filter(|_| posting.subject.kind() == "policy") {
            text += &format!(", {cover}");
        }
        if posting.is_the_holder_s() {
            self.note_debt(&posting);
            kind = if posting.cancels { EntryKind::Credited } else { kind };
        } else if posting.occasion == Occasion::BankFee {
            debit = BankFees;
        } else if let Some(claim) = Payout::claim_id(&posting.subject) {
            (debit, kind, text) =
                (Claims, EntryKind::Claim, text.replace("Refund", &format!("Claim {claim}")));
        } else {
            (debit, kind, text) =
                (PayBacks, EntryKind::PayBack, text.replace("Refund", "Pay-back of a receipt"));
        }
        // Owed 0.1.0 kept no statements, so what it paid and collected by file is in the bank's opening balance.
        if matches!(credit, Transit(rail) if rail.goes_by_file())
            && posting.statement.is_none()
            && was_before_accounts(self.postings.facts, posting.position)?
        {
            (credit, text) = (Opening, format!("{text}, recorded by Owed 0.1.0 without its statement"));
        }
        let Posting { position, subject, policy, date, amount, statement, tax, .. } = posting;
        let policy = policy.map(|policy| policy.to_string()).unwrap_or_default();
        let entry = Entry {
            policy,
            statement,
            text,
            ..entry(position, subject, date, (debit, credit), amount, kind)
        };
        let tax = tax.map(|tax| Entry {
            debit: Premium,
            credit: Tax,
            amount: Money { cents: tax.cents, ..amount },
            kind: EntryKind::Tax,
            text: format!("Tax in: {}", entry.text),
            tax: TaxGroup {
                country: tax.country.unwrap_or_default(),
                product: tax.product.unwrap_or_default(),
            },
            taxed_cents: amount.cents,
            ..entry.clone()
        });
        [entry].into_iter().chain(tax).for_each(|entry| self.add(entry));
        Ok(())
    }

    /// A balance is the policy's unpaid premiums, each from its due day on, and a rest that is in no premium.
    fn note_debt(&mut self, posting: &Posting) {
        let Some(policy) = posting.policy.as_ref().map(|policy| policy.tag()) else { return };
        let day = self.closings.booking_day(posting.position, posting.date);
        let totals = &mut self.booked.totals;
        totals.item(Receivable, None, &policy, day, posting.amount);
        if let Some((due_on, cents)) = posting.unpaid {
            let (day, part) = (day.max(due_on), Money { cents, ..posting.amount });
            totals.item(Receivable, Some(due_on), &posting.subject, day, part);
            totals.item(Receivable, None, &policy, day, Money { cents: -cents, ..part });
        }
    }

    fn note_unmatched(&mut self, event: &Event, booked_on: Date, amount: Money) {
        let day = self.closings.booking_day(event.position, booked_on);
        self.booked.totals.item(Unmatched, Some(booked_on), &event.subject, day, amount);
    }

    /// A return that matches no payment waits in transit. Once a person closes its case, it is somebody else's, such
    /// as the old system's.
    fn bank_case(&mut self, event: &Event) -> Result<()> {
        let stream = self.postings.facts.stream(&event.subject)?;
        let given_up = |through: Position| -> Result<_> {
            let then =
                Stream::new(&stream.tag, stream.events.iter().copied().filter(|it| it.position <= through));
            let unnamed = UnnamedReturn::fold(&then)?;
            let is_given_up = Handling::fold(&then)?.closing.is_some() && unnamed.matched.is_none();
            Ok(unnamed.reports.into_iter().next().filter(|_| is_given_up))
        };
        let (sign, undone, (returned, statement)) =
            match (given_up(event.position - 1)?, given_up(event.position)?) {
                (None, Some(report)) => (1, "", report),
                (Some(report), None) => (-1, "Undone. ", report),
                _ => return Ok(()),
            };
        let day = returned.seen.booked_on.map_or_else(|| self.postings.recorded_on(event.position), Ok)?;
        let amount = Money::eur(sign * if returned.credit { -returned.cents } else { returned.cents });
        let accounts = (OtherBusiness, Transit(bank::format().rail));
        let entry =
            entry(event.position, event.subject.clone(), day, accounts, amount, EntryKind::OtherBusiness);
        let text = format!("{undone}Return that matches no payment of Owed's");
        self.add(Entry { statement: Some(statement), text, ..entry });
        Ok(())
    }

    fn bank_event(&mut self, event: &Event) -> Result<()> {
        if event.subject.kind() == "bankcase" {
            return self.bank_case(event);
        }
        let (day, accounts, amount, kind, statement) = match (event.get()?, event.get()?) {
            (Some(&BookEvent::BankMovementBooked { booked_on, amount, kind, ref import, .. }), _) => {
                let (credit, kind) = match kind {
                    MovementKind::Payments if amount.cents > 0 => {
                        (Transit(bank::format().rail), EntryKind::PaymentsIn)
                    }
                    MovementKind::Payments => (Transit(bank::format().rail), EntryKind::PaymentsOut),
                    MovementKind::Receipt => (Unmatched, EntryKind::TransferIn),
                    MovementKind::Other => (OtherBusiness, EntryKind::OtherDebit),
                };
                if credit == Unmatched {
                    self.note_unmatched(event, booked_on, amount);
                }
                (booked_on, (Bank, credit), amount, kind, Some(import.clone()))
            }
            (Some(&BookEvent::BankBalanceAdjusted { on, amount, why, .. }), _) => match why {
                Adjustment::Opening => (on, (Bank, Opening), amount, EntryKind::OpeningBalance, None),
                Adjustment::Gap => (on, (Bank, OtherBusiness), amount, EntryKind::MissingStatement, None),
            },
            (_, Some(&ReceiptEvent::ReceiptPlaced { ref to, amount, booked_on })) => {
                self.note_unmatched(event, booked_on, Money { cents: -amount.cents, ..amount });
                let (credit, kind) = match to {
                    // The policy's own event books it.
                    Destination::Policy(_) => return Ok(()),
                    Destination::Provider(rail) => (Transit(*rail), EntryKind::ProviderPayout),
                    Destination::OtherBusiness => (OtherBusiness, EntryKind::OtherBusiness),
                    Destination::PayBack(_) => (PayBacks, EntryKind::PayBack),
                };
                (booked_on, (Unmatched, credit), amount, kind, self.postings.statement_of(&event.subject)?)
            }
            _ => return Ok(()),
        };
        let text = match kind {
            EntryKind::OpeningBalance => "Opening balance, as the earliest bank statement gives it",
            EntryKind::TransferIn => "Transfer that came in",
            EntryKind::OtherDebit => "Debit that is not Owed's",
            EntryKind::MissingStatement => "Difference across a statement that never came",
            EntryKind::PayBack => "Receipt to pay back",
            _ => kind.in_words(),
        };
        let undone = if accounts.0 == Unmatched && amount.cents < 0 { "Undone. " } else { "" };
        let entry = entry(event.position, event.subject.clone(), day, accounts, amount, kind);
        self.add(Entry { statement, text: format!("{undone}{text}"), ..entry });
        Ok(())
    }
}

fn entry(
    position: Position,
    subject: Tag,
    date: Date,
    (debit, credit): (LedgerAccount, LedgerAccount),
    amount: Money,
    kind: EntryKind,
) -> Entry {
    let (number, belongs_on, policy, statement, text, tax, taxed_cents) = Default::default();
    Entry {
        number,
        position,
        date,
        belongs_on,
        debit,
        credit,
        amount,
        kind,
        policy,
        subject,
        statement,
        text,
        tax,
        taxed_cents,
    }
}
