//! A return that names no payment, from the bank's file to a person's pick.

use crate::harness::Insurer;
use chrono::Utc;
use owed_core::{
    domain::SubjectIds,
    engine::{Tag, store::State},
};
use owed_testkit::bank::{CREDITOR, detail, empty_outbox, entry, statement};

#[tokio::test(flavor = "multi_thread")]
async fn a_person_picks_the_debit_that_came_back() {
    let mut insurer = Insurer::of(&["Ada Example"], None).await;
    let header = "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on";
    let row = |id| {
        format!("\n{id},Ben Sample,50.00,2020-01-01,sepa,NL91ABNA0417164300,M1,{}", insurer.period.day(1))
    };
    let book = [header.into(), row("S1"), row("S2")].concat();
    let book = insurer.session().file("debits.csv", &book);
    for (key, value) in CREDITOR {
        insurer.office.set_setting(key, value).await.unwrap();
    }
    insurer.office.import_policies(book.as_ref(), &Default::default(), &|_, _| ()).await.unwrap();
    insurer.run().await;
    let file = empty_outbox(&insurer.office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);
    let unnamed = detail("NOTPROVIDED", "AM04").replace("</Refs>", "<MndtId>M1</MndtId></Refs>");
    let tomorrow = Utc::now().date_naive().succ_opt().unwrap().to_string();
    let xml = statement(&[file.sum("100.00", 2), entry("50.00", "DBIT", &unnamed)])
        .replace("2027-01-06", &tomorrow);
    let answer = insurer.session().file("statement.xml", &xml);

    let window = insurer.window(&[]).await;
    window.click("Bank files").await;
    window.click("Import from the bank").await;
    window.fill("File", &answer).await;
    window.click("Import 1 file").await;
    window.sees_in("[role=dialog]", "2 paid, 1 case opened").await;
    window.click("Done").await;
    window.sees_in("[role=grid]", "Opened a case").await;
    window.inspect("bank-import-with-a-case").await;

    window.click("Show the cases").await;
    window.sees("Row 1 of 2").await;
    window.press("j").await;
    let second = format!("collection-S2-{}", insurer.period);
    window.choose("The payment that came back", &second).await;
    window.fill("Reason", "The bank's portal says so").await;
    window.inspect("bank-pick").await;
    window.click("Record the return").await;
    window.sees("The return was put down to").await;
    let second = Tag::from_id(&second).unwrap();
    let retried =
        async || (insurer.office.row(&second).await.unwrap().state == State::Retrying).then_some(());
    assert!(crate::harness::eventually(retried).await.is_some());
}
