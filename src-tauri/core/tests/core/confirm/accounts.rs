//! What a person is shown of a policy's account before they change it.

use super::*;
use owed_core::{
    engine::{Money, store::Filter},
    office::Selection,
    slices::{policies::ImportReport, runs::ARRIVALS},
};

async fn after_january() -> (Scratch, FakeGateway) {
    let (office, gateway) = insurer(Database::Sqlite).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    (office, gateway)
}

async fn import(office: &Office, text: &str) -> ImportReport {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    office.import_policies(file.path(), &Default::default(), &|_, _| ()).await.unwrap()
}

fn terms(terms: NewTerms) -> Proposal {
    change(PolicyChange::Terms { terms: terms.into() })
}

async fn working(office: &Office, id: &str) -> Vec<String> {
    let case = office.case(&subject(id)).await.unwrap();
    assert_eq!(case.working.iter().map(|step| step.amount.cents).sum::<i64>(), case.row.amount_cents);
    case.working.iter().map(|step| format!("{}: {}", step.amount, step.what)).collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_backdated_premium_shows_its_charge_and_the_next_premium() {
    let (office, _gateway) = after_january().await;
    let form = Form::open(&office, premium_from("115", "2027-01-01")).await;
    assert_eq!(form.money(), ["Charged to the account, 30.00 EUR: The cover now costs 115.00 EUR"]);
    assert_eq!(form.shows.remarks[1], "The next premium comes to 145.00 EUR, due on 1 Feb 2027.");
    let unseen = Confirmation { reason: "By phone".into(), ..Confirmation::default() };
    assert_eq!(office.confirm(&form.proposal, &unseen).await.unwrap_err().code, "NotPreviewed");
    form.send(false).await.unwrap();
    office.work_at("2027-02-01T06:00:00Z").await;
    assert_eq!(office.row(&subject("collection-P1-2027-02")).await.unwrap().amount_cents, 14_500);

    assert!(refusal(&office, premium_from("115", "2027-01-01")).await.contains("stands already"));
    assert!(refusal(&office, premium_from("90", "2020-01-01")).await.contains("before the policy starts"));
    assert!(refusal(&office, premium_from("", "2027-03-01")).await.contains("needs the premium too"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_person_s_terms_hold_until_the_book_says_something_new() {
    let (office, _gateway) = after_january().await;
    confirmed(
        &office,
        terms(NewTerms { premium: "99".into(), collection_day: "15".into(), ..Default::default() }),
    )
    .await;
    let said = async |row: &str| {
        let report = import(&office, &format!("policy_id,premium,collection_day\nP1,{row}")).await;
        let policy = office.policy_page(&policy("P1")).await.unwrap().policy;
        let kept = Vec::from_iter(report.disagreements.iter().map(|it| it.field)).join(" ");
        format!("{} on {}; {kept}", policy.premium, policy.collection_day.unwrap_or_default())
    };
    assert_eq!(said("85,(none)").await, "99.00 EUR on 15; premium collection_day");
    assert_eq!(said("85,").await, "99.00 EUR on 15; premium");
    assert_eq!(said(",3").await, "99.00 EUR on 3; ");
    assert_eq!(said("85,3").await, "99.00 EUR on 3; premium");
    assert_eq!(said("99,3").await, "99.00 EUR on 3; ");
    assert_eq!(said("85,3").await, "85.00 EUR on 3; ");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_working_of_a_credit_adds_up_and_leaves_out_what_is_settled() {
    let (office, _gateway) = after_january().await;
    confirmed(&office, change(PolicyChange::Credit { amount_cents: 500 })).await;
    office.work_at("2027-02-01T06:00:00Z").await;
    confirmed(&office, change(PolicyChange::Charge { amount_cents: 300 })).await;
    confirmed(&office, end_on("2027-02-21")).await;
    confirmed(&office, end_on("2027-02-07")).await;
    assert_eq!(
        working(&office, "credit-P1-1").await,
        [
            "-3.00 EUR: Charge: By phone",
            "63.75 EUR: 85.00 EUR was billed. 7 of 28 days are insured, and cost 21.25 EUR"
        ]
    );
    assert_eq!(office.policy_count().await.unwrap(), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn differences_are_billed_and_credits_refunded_in_bulk_as_shown() {
    let (office, gateway) = after_january().await;
    let late = NewPolicy { paid_until: "2026-10-31".parse().ok(), ..new_policy("P2", "2026-01-01") };
    let form = Form::open(&office, Proposal::IssuePolicy { form: late.into() }).await;
    assert!(form.shows.remarks[0].ends_with("listed under Joined late."), "{:?}", form.shows);
    form.send(false).await.unwrap();
    assert_eq!(working(&office, "cover-P2").await, ["20.00 EUR: Cover that no run billed"]);
    confirmed(&office, end_on("2026-12-31")).await;

    for (filter, action, shown) in [
        (
            Filter::open(ARRIVALS),
            "bill",
            ["Charged to the account 20.00 EUR", "To be collected 10.00 EUR"].as_slice(),
        ),
        (Filter::cases(), "refund-credit", &["To be paid out 85.00 EUR"]),
    ] {
        let plan = office
            .plan_bulk(&Selection::Matching { filter }, Action::named(action), &|_, _| ())
            .await
            .unwrap();
        let mut money = Vec::from_iter(
            plan.report.movements.iter().map(|it| format!("{} {}", it.title, it.total.amounts())),
        );
        money.sort();
        assert_eq!(money, shown);
        let done = office.act_in_bulk(&plan, "Checked", &|_, _| (), &Default::default()).await.unwrap();
        assert_eq!((done.done, done.refused.count), (plan.report.done.clone(), 0));
    }
    office.work_at("2027-02-01T06:00:00Z").await;
    let february = office.row(&subject("collection-P2-2027-02")).await.unwrap();
    assert_eq!(Money::new(february.amount_cents, february.currency), Money::eur(3000));
    assert_eq!(Vec::from_iter(gateway.moved(Kind::Payout).iter().map(|it| it.amount_cents)), [8500]);
}
