//! A receipt holds its payer's name, account and words. So do the import that brought it, and any pay-back of it.

use super::{DataLocations, Erased, ErasureRefusal, Identifiers, Shared, locations_in};
use crate::{
    domain::{PolicyId, RedactionEvent, SubjectIds},
    payments::{bank, receipt::Receipt},
    slice::{Office, Operation},
    slices::inbox::INBOX,
};
use engine::{Decision, Facts, Family, Invalid, Result, Stream, Tag, store::Lane};

/// The receipts that are on a policy or were refunded from it, and their pay-backs. One that was allocated to it by
/// mistake is somebody else's.
pub(super) fn of_policy<'a>(facts: &Facts<'a>, policy: &PolicyId) -> Result<Vec<Stream<'a>>> {
    let mut own = Receipt::on_policy(facts, policy)?;
    own.retain(|(receipt, cents)| {
        *cents > 0 || (receipt.payouts().next().is_some() && !receipt.is_on_a_policy())
    });
    facts.streams(own.iter().flat_map(|(receipt, _)| receipt.payouts().chain([&receipt.subject])).cloned())
}

/// Refuses while one of them is still to be paid.
pub(super) fn pay_backs<'a>(facts: &Facts<'a>, receipt: Option<&Receipt>) -> Result<Vec<Stream<'a>>> {
    let streams = facts.streams(receipt.into_iter().flat_map(Receipt::payouts).cloned())?;
    streams.iter().try_for_each(|stream| closed(facts, &stream.tag))?;
    Ok(streams)
}

fn closed(facts: &Facts, subject: &Tag) -> Result<()> {
    match facts.row(subject)? {
        Some(row) if row.lane != Lane::Closed => Err(ErasureRefusal::SomethingStillOpen(subject.id()).into()),
        _ => Ok(()),
    }
}

pub(super) fn payers(facts: &Facts, streams: &[Stream]) -> Result<Identifiers> {
    let receipts = streams.iter().filter_map(|stream| Receipt::fold(stream).ok()?);
    let senders = Vec::from_iter(receipts.filter_map(|receipt| receipt.remittance(facts).ok()));
    let mut payers = Identifiers::of(Vec::from_iter(senders.iter().map(|from| from.payer())).iter());
    // A bank that names no payer has everything in its own words.
    payers.0.extend(
        senders
            .iter()
            .filter(|from| from.payer_key().is_none() && !from.purpose().is_empty())
            .map(|it| it.purpose().into()),
    );
    Ok(payers)
}

fn erase(facts: &Facts, subjects: &[Tag], confirmed: bool) -> Result<Decision<DataLocations>> {
    let (mut streams, mut events) = (Vec::new(), Vec::new());
    for stream in facts.streams(subjects.iter().cloned())? {
        let receipt = Receipt::fold(&stream)?.ok_or_else(|| Invalid::UnknownId(stream.tag.id()))?;
        if receipt.is_on_a_policy() {
            return Err(ErasureRefusal::ReceiptOnAPolicy(stream.tag.id()).into());
        }
        closed(facts, &stream.tag)?;
        for stream in pay_backs(facts, Some(&receipt))?.into_iter().chain([stream]) {
            let records = stream.events.iter().map(|event| event.position).collect();
            events.push(RedactionEvent::RecordsErased { records }.on(&stream.tag));
            streams.push(stream);
        }
    }
    if !confirmed {
        let question = format!(
            "This erases the payers' names, accounts and texts for good. Receipts: {}.",
            subjects.len()
        );
        return Err(Invalid::ConfirmationRequired(question).into());
    }
    Decision::with(events, locations_in(facts, &streams)?)
}

impl Office {
    /// For payers who hold no policy. All must be placed, and none on a policy.
    pub async fn erase_receipts(&self, subjects: &[Tag], confirmed: bool) -> Result<Erased> {
        self.allow(Operation::Configure)?;
        self.no_import_waits().await?;
        let found = self.executor.execute(|facts: &Facts| erase(facts, subjects, confirmed)).await?;
        self.redact_copies(&found).await?;
        let records_deleted = self.store().erase(&found.own).await? as i64;
        self.scrubbed(Erased {
            records_deleted,
            bank_files_redacted: found.bank_files.len() as i64,
            ..Erased::default()
        })
        .await
    }

    /// An import that is still to be matched needs its parts whole.
    pub(super) async fn no_import_waits(&self) -> Result<()> {
        let totals = self.store().totals().await?;
        let waits = totals.iter().any(|it| {
            (it.bucket.list, it.bucket.lane, it.bucket.rail) == (INBOX, Lane::Open, Some(bank::format().rail))
                && it.count > 0
        });
        if waits {
            Err(ErasureRefusal::SomethingStillOpen("A file from the bank".into()).into())
        } else {
            Ok(())
        }
    }

    /// Takes their payments out of our bank files, and their transfers out of the stored imports.
    pub(super) async fn redact_copies(&self, found: &DataLocations) -> Result<()> {
        self.redact(&found.bank_files, &|file| (bank::format().without_payments)(file, &found.references))
            .await?;
        if found.payers.0.is_empty() {
            return Ok(());
        }
        let parts = self.store().subjects_mentioning("bankpart", &found.payers.0).await?;
        let first =
            |stream: &Stream| Shared { subject: stream.tag.clone(), record: stream.events[0].position };
        let parts = self
            .executor
            .view(|facts| Ok(Vec::from_iter(facts.streams(parts.clone())?.iter().map(first))))
            .await?;
        self.redact(&parts, &|part| found.payers.taken_out_of(part)).await
    }
}
