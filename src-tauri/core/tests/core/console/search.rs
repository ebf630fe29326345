//! People are found as they are asked for on the phone.

use super::*;
use owed_core::{domain::Person, views::search::Matched};

on_both_databases!(
    a_name_is_found_however_it_is_spelled,
    an_id_account_or_address_is_found_without_its_punctuation,
    an_index_that_an_upgrade_emptied_is_whole_before_the_store_opens,
);

async fn found(office: &Office, typed: &str) -> Vec<String> {
    office.search(typed).await.unwrap().policies.iter().map(|hit| hit.policy.to_string()).collect()
}

fn named(holder: &str) -> Person {
    Person { holder: holder.into(), ..Person::default() }
}

async fn a_name_is_found_however_it_is_spelled(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let holders = [
        "Jürgen Müller",
        "Eva Mueller",
        "Seán O’Brien",
        "Anne-Marie van der Probe",
        "Søren Größe",
        "Kim Vandersample",
        "Ida Maria Meyer",
    ];
    for (index, holder) in holders.iter().enumerate() {
        office.issue_to(&named(holder), &[&format!("P{}", index + 1)]).await;
    }
    // Both spellings are found, and the one that was typed comes first.
    assert_eq!(found(&office, "Müller").await, ["P1", "P2"]);
    assert_eq!(found(&office, "Mueller").await, ["P2", "P1"]);
    assert_eq!(found(&office, "Muller").await.len(), 2);
    for (policy, asked) in [
        ("P1", &["Juergen Mueller", "muller, jurgen", "J Mue"][..]),
        ("P3", &["Brien", "O'Brien", "OBrien", "O Brien", "Sean Brien", "obrien sean"]),
        ("P4", &["Probe", "Vanderprobe", "van der Probe", "Annemarie", "Marie Probe", "van Probe"]),
        ("P5", &["Soeren", "Soren Grosse", "Groesse"]),
        ("P6", &["van der Sample"]),
        ("P7", &["Meier", "Ida Meier"]),
    ] {
        for typed in asked {
            assert_eq!(found(&office, typed).await, [policy], "{typed}");
        }
    }
    assert!(found(&office, "Eva Brien").await.is_empty());
}

async fn with_two_accounts(database: Database) -> Scratch {
    let office = Scratch::new(database, &[]).await;
    let ada = Person {
        iban: IBAN.parse().ok(),
        email: Some("Lovely.One@example.com".into()),
        mandate_id: Some("MND/2024/0077".into()),
        ..named("Ada Example")
    };
    office.issue_to(&ada, &["P-10002"]).await;
    office.issue_to(&Person { iban: OTHER_IBAN.parse().ok(), ..named("Ben Sample") }, &["HOME.003000"]).await;
    office.issue_to(&named("Cy Specimen"), &["P-100020"]).await;
    office
}

async fn an_id_account_or_address_is_found_without_its_punctuation(database: Database) {
    let office = with_two_accounts(database).await;
    for (typed, policies) in [
        ("P10002", &["P-10002", "P-100020"][..]),
        ("p 10002", &["P-10002", "P-100020"]),
        ("10002", &["P-10002", "P-100020"]),
        ("Q10002", &[]),
        ("home 3000", &["HOME.003000"]),
        ("4300", &["HOME.003000"]),
        ("3000", &["HOME.003000", "P-10002"]),
        ("Example 3000", &["P-10002"]),
        ("DE89 •••• 3000", &["P-10002"]),
        ("Sample 3000", &[]),
        ("mnd20240077", &["P-10002"]),
        ("2024/0077", &["P-10002"]),
        ("lovely.one@example.com", &["P-10002"]),
        ("Lovely.", &["P-10002"]),
    ] {
        assert_eq!(found(&office, typed).await, policies, "{typed}");
    }
    for (typed, matched, by) in [
        ("MND-2024-0077", Matched::Mandate, "MND/2024/0077"),
        ("lovely", Matched::Email, "Lovely.One@example.com"),
    ] {
        let hit = office.search(typed).await.unwrap().policies.remove(0);
        assert_eq!((hit.matched, hit.found_by.as_deref()), (matched, Some(by)));
    }
}

async fn an_index_that_an_upgrade_emptied_is_whole_before_the_store_opens(database: Database) {
    let office = with_two_accounts(database).await;
    let all = "SELECT term, position FROM record_terms ORDER BY 1, 2";
    let mut connection = office.store().database().write().await.unwrap();
    let before = connection.fetch::<(String, i64)>(all, &[]).await.unwrap();
    connection.execute("DELETE FROM record_terms", &[]).await.unwrap();
    connection.execute("INSERT INTO record_terms VALUES ('1000', -1, -1)", &[]).await.unwrap();
    drop(connection);

    let reopened = office.reopen().await;
    let mut connection = reopened.store().database().read().await.unwrap();
    assert_eq!(connection.fetch::<(String, i64)>(all, &[]).await.unwrap(), before);
    assert_eq!(found(&reopened, "mnd20240077").await, ["P-10002"]);
}
