//! Sanctions screening, from loading a list to confirming a hit.

use crate::harness::Insurer;

#[tokio::test(flavor = "multi_thread")]
async fn a_list_is_loaded_and_its_hit_confirmed() {
    let mut insurer = Insurer::of(&["Ada Example", "Wassili Primerow"], None).await;
    let window = insurer.window(&[]).await;
    window.click("Sanctions").await;
    window.click("Load a list").await;
    window.fill("File", &window.session.file("cut.xml", "<export><sanctionEntity")).await;
    window.press("Enter").await;
    window.sees("xml is truncated").await;
    window.inspect("screening-load").await;
    let rows = "id,name,born_on\nS1,\"PRIMEROV, Vasily Ivanovich\",1961\nS1,Василий Примеров,\n";
    window.fill("File", &window.session.file("list.csv", rows)).await;
    window.press("Enter").await;
    window.sees("Own list, version 1 is loaded").await;
    window.click("Done").await;
    window.dialog_closes().await;
    window.sees_in("[role=grid]", "Renew version 1").await;
    window.inspect("screening-lists").await;

    window.click("Show the hits").await;
    window.sees_in("[role=grid]", "Wassili Primerow").await;
    window.inspect("screening-hits").await;
    window.click("Cases").await;
    window.sees("A birth date is missing").await;
    window.inspect("screening-case").await;
    window.click("Confirm the hit").await;
    window.fill("Reason", "The passport agrees").await;
    window.inspect("screening-confirm").await;
    window.press("Enter").await;
    window.sees("The hit was confirmed").await;
    assert_eq!(insurer.office.sanctions_hits(true).await.unwrap()[0].policy.as_str(), "P2");
}
