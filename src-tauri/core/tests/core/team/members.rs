//! Adding, changing and removing people, and what they see of each other.

use super::*;
use owed_core::slices::runs::STARTING_RUNS;
use owed_testkit::{
    gateway::{FakeGateway, Kind, Reply, Status},
    postgres::psql,
};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_change_of_roles_reaches_a_program_that_is_running() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    let ada = join(&owner, "ada", &[Role::Admin]).await;
    assert_eq!(code(ada.pause(STARTING_RUNS, true, "").await), "done");

    owner.change_roles(&ada.login, &[Role::Staff]).await.unwrap();
    assert_eq!(code(ada.pause(STARTING_RUNS, false, "").await), "NotAllowed");
    assert_eq!(code(ada.print_policies(&Default::default(), std::io::sink()).await), "NotAllowed");

    owner.change_roles(&ada.login, &[Role::Supervisor, Role::Staff]).await.unwrap();
    assert_eq!(ada.session().await.unwrap().actor.roles, [Role::Staff, Role::Supervisor]);
    assert_eq!(owner.members().await.unwrap()[1].roles, [Role::Supervisor]);

    owner.remove_member(&ada.login).await.unwrap();
    assert_eq!(code(ada.dashboard(1).await), "NotAMember");
    assert_eq!(code(Office::open(ada.options().clone()).await), "NotAMember");
    assert!(psql(&ada.url, "SELECT * FROM records").await.unwrap_err().contains("permission denied"));
    let server = owner.options().database_url.clone().unwrap();
    psql(&server, &format!("DROP ROLE {}", ada.login)).await.unwrap();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_worker_that_loses_its_role_calls_no_rail() {
    let gateway = FakeGateway::start();
    let owner = Scratch::new(Database::Postgres, &gateway.environment()).await;
    owner.issue(&["P1"]).await;
    let login = join(&owner, "worker", &[Role::Worker]).await;
    let worker = login.worker().unwrap();
    owner.change_roles(&login.login, &[Role::Staff]).await.unwrap();
    owner.clock.set(at("2027-01-01T06:00:00Z"));
    assert_eq!(code(worker.once(&Default::default()).await), "NotAllowed");
    assert!(gateway.calls().is_empty());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn roles_hold_in_one_store_of_a_server_alone() {
    let (ours, theirs) =
        tokio::join!(Scratch::new(Database::Postgres, &[]), Scratch::new(Database::Postgres, &[]));
    let ada = join(&ours, "ada", &[Role::Admin]).await;
    let database = theirs.options().team_address().unwrap().database;
    let url = format!("{}/{database}", ada.url.rsplit_once('/').unwrap().0);
    let open =
        async || Office::open(Options { database_url: Some(url.clone()), ..ada.options().clone() }).await;
    assert_eq!(code(open().await), "NotAMember");
    assert_eq!(theirs.add_member(&ada.login, &[Role::Staff]).await, Ok(None));
    assert_eq!(open().await.unwrap().session().await.unwrap().actor.roles, [Role::Staff]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn mistakes_about_people_are_named() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    let (ada, staff) = (join(&owner, "ada", &[Role::Admin]).await, [Role::Staff]);
    let owner_login = owner.members().await.unwrap().remove(0).login;
    assert_eq!(code(ada.add_member(&ada.login, &staff).await), "AlreadyAMember");
    assert_eq!(code(ada.add_member("nobody", &[]).await), "RoleRequired");
    assert_eq!(code(ada.add_member(" ", &staff).await), "InvalidLogin");
    assert_eq!(code(ada.add_member(&"a".repeat(64), &staff).await), "InvalidLogin");
    assert_eq!(code(ada.add_member("public", &staff).await), "ReservedLogin");
    assert_eq!(code(ada.change_roles("nobody", &staff).await), "UnknownMember");
    assert_eq!(code(ada.change_roles(&ada.login, &staff).await), "OwnAdminRole");
    assert_eq!(code(ada.remove_member(&owner_login).await), "OwnerHasEveryRole");

    let odd = scratch_login("Ada O'Example\"; --");
    assert!(ada.add_member(&odd, &staff).await.unwrap().is_some());
    ada.remove_member(&odd).await.unwrap();
    let alone = Scratch::new(Database::Sqlite, &[]).await;
    assert_eq!(code(alone.add_member("ada", &staff).await), "NotATeamStore");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn of_two_people_on_one_case_one_succeeds_and_the_other_is_told_who_did_what() {
    let gateway = FakeGateway::start();
    let owner = Scratch::new(Database::Postgres, &gateway.environment()).await;
    let ids = ["P1", "P2", "P3", "P4", "P5", "P6"];
    owner.issue_apart(&ids).await;
    gateway.reply_to_all(Reply::Is(Status::Rejected("account_closed")));
    owner.work_at("2027-01-01T06:00:00Z").await;
    let (ada, ben) = (join(&owner, "ada", &[Role::Staff]).await, join(&owner, "ben", &[Role::Staff]).await);
    let (retry, settle) = (Action::retry(None, false), Action::named("settle"));
    for id in ids {
        let id = format!("collection-{id}-2027-01");
        act(&ada, &id, Action::named("claim")).await.unwrap();
        let case = ben.row(&subject(&id)).await.unwrap();
        assert_eq!(case.assignee.as_ref(), Some(&ada.login));
        let on =
            |action| Act { subject: &case.subject, seen: Some(case.version), action, reason: "By phone" };
        let (winner, what, told) = match tokio::join!(ada.act(on(&retry)), ben.act(on(&settle))) {
            (Ok(()), Err(told)) => (&ada.login, "PremiumCollectionRetried", told),
            (Err(told), Ok(())) => (&ben.login, "PremiumSettledElsewhere", told),
            both => panic!("{both:?}"),
        };
        let last = owner.timeline(&case.subject).await.unwrap().pop().unwrap();
        assert_eq!((told.code, last.name.as_str()), ("CaseChanged", what));
        assert!(told.message.contains(winner) && told.message.contains(&last.text), "{told}");
    }
    assert!(gateway.moved(Kind::Charge).is_empty());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_removed_member_s_program_is_told_so() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    let ada = join(&owner, "ada", &[Role::Staff]).await;
    owner.remove_member(&ada.login).await.unwrap();
    let told = ada.look_for_commits().await.unwrap_err();
    assert!(told.code == "NotAMember" && told.message.starts_with(&ada.login), "{told}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_admin_resets_the_password_of_a_member_who_has_no_rights_elsewhere() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    let (ada, ben) =
        (join(&owner, "ada", &[Role::Admin]).await, join(&owner, "ben", &[Role::Supervisor]).await);
    let stored = async || {
        let sql = format!("SELECT rolpassword FROM pg_authid WHERE rolname = '{}'", ben.login);
        owner.store().database().read().await.unwrap().fetch_text(&sql, &[]).await.unwrap()
    };
    let before = stored().await;
    assert_eq!(code(ben.reset_password(&ada.login).await), "NotAllowed");
    assert_eq!(code(ada.reset_password(&ada.login).await), "OwnPassword");
    assert_eq!(code(ada.reset_password("nobody").await), "UnknownMember");
    let unrecorded = psql(&ada.url, &format!("SELECT reset_password('{}')", ben.login)).await;
    assert!(unrecorded.unwrap_err().contains("on record first"));
    assert_eq!(stored().await, before);

    assert!(ada.reset_password(&ben.login).await.unwrap().len() >= 12);
    let after = stored().await;
    assert_ne!(after, before);
    let deed = owner.audit_log(&Default::default(), None, 1).await.unwrap();
    assert!(
        serde_json::json!(deed).to_string().contains(&format!("The password of {} was reset.", ben.login))
    );

    let other = Scratch::new(Database::Postgres, &[]).await;
    other.add_member(&ben.login, &[Role::Admin]).await.unwrap();
    assert!(ada.reset_password(&ben.login).await.unwrap_err().message.contains("rights beyond this store"));
    assert_eq!(stored().await, after);
}
