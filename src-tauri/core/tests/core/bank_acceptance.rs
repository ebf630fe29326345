//! Files that banks accept: addresses and BICs outside the EEA, the initiating party, and the due date.

use crate::support::*;
use owed_core::{
    domain::{Address, Correction},
    engine::RailName,
    rails,
    slice::{Act, Action},
    slices::{claims::NewClaim, policies::book::NewPolicy},
};
use owed_testkit::bank::{CREDITOR, SentFile, empty_outbox};

const SWISS_IBAN: &str = "CH9300762011623852957";

async fn insurer(settings: &[(&str, &str)], policies: &[(&str, RailName, &str)]) -> Scratch {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    for (key, value) in CREDITOR.iter().chain(settings) {
        office.set_setting(key, value).await.unwrap();
    }
    for &(id, rail, iban) in policies {
        let (mandate_id, mandate_signed_on) = (Some(format!("M-{id}")), "2026-12-01".parse().ok());
        let policy = NewPolicy {
            id: id.into(),
            holder: "Ada Example".into(),
            premium: "85.00".into(),
            starts_on: "2027-01-01".parse().ok(),
            rail: Some(rail),
            account: Correction {
                iban: Some(iban.into()),
                mandate_id,
                mandate_signed_on,
                ..Default::default()
            },
            ..NewPolicy::default()
        };
        office.issue_policy(&policy).await.unwrap();
    }
    office
}

async fn files_at(office: &Scratch, now: &str) -> Vec<SentFile> {
    office.work_at(now).await;
    empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap())
}

async fn cause(office: &Scratch) -> String {
    office.dashboard(1).await.unwrap().needs_attention.items.remove(0).reason.unwrap()
}

async fn retry(office: &Scratch, id: &str, correction: Option<Correction>) {
    let action = Action::retry(correction, false);
    office.act(Act { subject: &subject(id), seen: None, action: &action, reason: "By phone" }).await.unwrap();
}

fn in_zurich() -> Address {
    Address { town: Some("Zürich".into()), country: Some("CH".into()), ..Address::default() }
}

fn claim(iban: &str) -> NewClaim {
    let [claim_id, policy_id, amount, holder, iban] =
        ["C1", "P1", "420.00", "Ben Sample", iban].map(String::from);
    NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() }
}

#[tokio::test]
async fn a_payout_outside_the_eea_carries_the_insurer_s_address_and_the_payee_s_bic() {
    let office = insurer(&[], &[("P1", rails::sepa::NAME, IBAN)]).await;
    office.enter_claim(&NewClaim { address: in_zurich(), ..claim(SWISS_IBAN) }).await.unwrap();
    assert!(files_at(&office, "2026-12-21T06:00:00Z").await.is_empty());
    assert_eq!(cause(&office).await, "bic_needed");
    let bic = Correction { bic: Some("bank ch zz".into()), ..Correction::default() };
    retry(&office, "payout-claim-C1", Some(bic)).await;
    assert!(files_at(&office, "2026-12-21T07:00:00Z").await.is_empty());
    assert_eq!(cause(&office).await, "insurer_address_needed");

    for (key, value) in
        [("street", "Musterweg 1"), ("postcode", "50667"), ("town", "Köln"), ("country", "Germany")]
    {
        office.set_setting(&format!("creditor.{key}"), value).await.unwrap();
    }
    retry(&office, "payout-claim-C1", None).await;
    let file = &files_at(&office, "2026-12-21T08:00:00Z").await[0];
    let insurer =
        "<StrtNm>Musterweg 1</StrtNm><PstCd>50667</PstCd><TwnNm>Koln</TwnNm><Ctry>DE</Ctry></PstlAdr></Dbtr>";
    assert!(file.0.contains(insurer), "{}", file.0);
    assert_eq!((file.all("TwnNm"), file.all("BICFI")), (vec!["Koln", "Zurich"], vec!["BANKCHZZ"]));
}

#[tokio::test]
async fn a_payee_outside_the_eea_needs_no_address() {
    let address = [("creditor.town", "Köln"), ("creditor.country", "DE")];
    let office = insurer(&address, &[("P1", rails::sepa::NAME, IBAN)]).await;
    office.enter_claim(&NewClaim { bic: "BANKCHZZ".into(), ..claim(SWISS_IBAN) }).await.unwrap();
    assert_eq!(files_at(&office, "2026-12-21T06:00:00Z").await[0].all("TwnNm"), ["Koln"]);
}

#[tokio::test]
async fn a_debit_outside_the_eea_needs_address_and_bic_and_a_new_account_drops_the_bic() {
    let office = insurer(&[], &[("P1", rails::sepa::NAME, SWISS_IBAN)]).await;
    let premium = "collection-P1-2027-01";
    assert!(files_at(&office, "2027-01-01T06:00:00Z").await.is_empty());
    assert_eq!(cause(&office).await, "address_needed");
    let (address, bic) = (Some(in_zurich()), Some("BANKCHZZ".into()));
    retry(&office, premium, Some(Correction { address, bic, ..Correction::default() })).await;
    let file = &files_at(&office, "2027-01-01T07:00:00Z").await[0];
    assert!(file.0.contains("<DbtrAgt><FinInstnId><BICFI>BANKCHZZ") && file.all("TwnNm") == ["Zurich"]);

    let answer = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&answer, file.report("PART", "", &[("P1", "AC04")])).unwrap();
    office.import_bank_file(answer.path()).await.unwrap();
    retry(&office, premium, Some(Correction { iban: Some(IBAN.into()), ..Correction::default() })).await;
    let file = &files_at(&office, "2027-01-01T08:00:00Z").await[0];
    assert!(file.all("BICFI").is_empty() && file.all("TwnNm").is_empty());
}

#[tokio::test]
async fn a_spanish_bank_is_told_who_hands_the_file_in() {
    let spanish = [("creditor.iban", "ES9121000418450200051332"), ("creditor.id", "ES97001B12345678")];
    let given = [("sepa.initiator-id", "CLIENT-7")];
    for (settings, ids) in [
        (&spanish[..], [Some("B12345678001"), Some("ES97001B12345678")]),
        (&given[..], [Some("CLIENT-7"); 2]),
        (&[][..], [None; 2]),
    ] {
        let office = insurer(settings, &[("P1", rails::sepa::NAME, IBAN)]).await;
        office.enter_claim(&claim(IBAN)).await.unwrap();
        for (now, id) in ["2026-12-21T06:00:00Z", "2027-01-01T06:00:00Z"].into_iter().zip(ids) {
            let file = &files_at(&office, now).await[0];
            let written =
                file.0.split_once("</Nm><Id><OrgId><Othr><Id>").and_then(|(_, rest)| rest.split('<').next());
            assert_eq!(written, id);
        }
    }
}

#[tokio::test]
async fn debits_are_taken_on_their_due_date_and_other_premiums_not_before() {
    for (cut_off, too_soon, in_time) in [
        ("10", "2027-01-28T05:59:00Z", "2027-01-28T06:00:00Z"),
        ("5", "2027-01-27T05:59:00Z", "2027-01-27T06:00:00Z"),
    ] {
        let policies = [("P1", rails::sepa::NAME, IBAN), ("P2", rails::rehearsal::NAME, OTHER_IBAN)];
        let office = insurer(&[("sepa.cut-off-hour", cut_off), ("rehearsal.bank", "on")], &policies).await;
        office.work_at("2027-01-01T06:00:00Z").await;
        office.work_at("2027-01-11T06:00:00Z").await;
        office.set_setting("rehearsal.bank", "off").await.unwrap();
        assert!(files_at(&office, too_soon).await.is_empty());
        let run = office.dashboard(1).await.unwrap().runs_not_started.items.remove(0);
        assert_eq!((run.due_at, run.overdue), (at("2027-02-01T06:00:00Z"), false));

        assert_eq!(files_at(&office, in_time).await[0].first("ReqdColltnDt"), "2027-02-01");
        office.work_at("2027-02-01T05:59:00Z").await;
        assert_eq!(office.story("collection-P2-2027-02").await, ["PremiumFellDue"]);
        office.work_at("2027-02-01T06:00:00Z").await;
        assert_eq!(office.story("collection-P2-2027-02").await.last().unwrap(), "PremiumCollected");
    }
}
