//! A store grows into a team of two, each at a window of their own.

use crate::harness::{Insurer, Window};
use owed_testkit::{cluster::Cluster, listener::Listener, postgres::as_login};

async fn found_the_team(owner: &Window, cluster: &Cluster) -> String {
    owner.command("settings team").await;
    owner.click("Move this store to a team").await;
    owner.fill("Server", &cluster.url("postgres", "owed")).await;
    owner.press("Tab").await;
    owner.holds("Login", "postgres").await;
    owner.inspect("move").await;
    owner.click("Move for good").await;
    owner.sees("The store was moved and checked").await;

    owner.click("Add a person").await;
    owner.fill("Login", "ada").await;
    owner.click("Supervisor").await;
    owner.inspect("add-person").await;
    owner.click("Add").await;
    let password = owner.text("[role=dialog] code").await;
    owner.click("Done").await;
    owner.sees("ada Supervisor").await;
    owner.inspect("team").await;
    password
}

async fn join(cluster: &Cluster, password: &str) -> Window {
    let ada = Window::open(&[]).await;
    ada.click("Connect to a team").await;
    let port = cluster.port.to_string();
    for (label, text) in [("Server", "127.0.0.1"), ("Port", &port), ("Login", "ada"), ("Password", "a guess")]
    {
        ada.fill(label, text).await;
    }
    ada.click("Connect").await;
    ada.sees_in("[data-code=LoginRefused]", "refused the login").await;
    ada.inspect("connect").await;
    ada.fill("Password", password).await;
    ada.click("Connect").await;
    ada.sees("ada · Supervisor").await;
    ada.sees("You will be asked again at the next start").await;
    ada.click("Dismiss").await;
    ada
}

#[tokio::test(flavor = "multi_thread")]
async fn a_write_off_takes_two_people_on_a_team_that_grew_from_one() {
    let (cluster, chat) = (Cluster::start_secured(), Listener::start());
    let mut insurer = Insurer::of(&["Ben Sample"], None).await;
    insurer.run().await;
    insurer.session().environment.push(("OWED_ALERT_URL".into(), chat.url("/alerts")));
    let owner = insurer.window(&[]).await;
    let password = found_the_team(&owner, &cluster).await;
    owner.click("Send a test alert").await;
    owner.sees("The test alert was accepted").await;
    assert!(chat.heard("/alerts").iter().any(|said| said.contains("This is a test")));

    owner.press("Escape").await;
    owner.press("g c").await;
    owner.sees("Timeline").await;
    owner.press("w").await;
    owner.fill("Reason", "No reply to three letters").await;
    owner.click("Write off").await;
    owner.sees("Approvals 1").await;

    let ada = join(&cluster, &password).await;
    ada.sees("Workers Last seen postgres on").await;
    ada.click("Approvals").await;
    ada.sees("No reply to three letters").await;
    ada.fill("Reason", "Letters seen").await;
    ada.inspect("approval").await;
    ada.press("Enter").await;
    ada.sees("Last finished Ben Sample Written off").await;
    owner.sees("Last finished Ben Sample Written off").await;

    ada.command("settings team").await;
    ada.click("Change my password").await;
    ada.fill("New password", "only Ada knows").await;
    ada.fill("The same again", "only Ada knows").await;
    ada.click("Change the password").await;
    ada.sees("The password was changed").await;
    let as_ada = as_login(&cluster.url("postgres", "owed"), "ada", Some("only Ada knows"));
    owed_testkit::postgres::psql(&as_ada, "SELECT 1").await.unwrap();

    owner.command("settings team").await;
    owner.click("Change the role of ada").await;
    owner.click("Staff").await;
    owner.click("Change the role").await;
    ada.sees("ada · Staff").await;
    owner.click("Reset the password of ada").await;
    owner.click("Reset the password").await;
    owner.sees("The new password of ada").await;
    owner.inspect("password-reset").await;
    let anew =
        as_login(&cluster.url("postgres", "owed"), "ada", Some(&owner.text("[role=dialog] code").await));
    let mut with_the_old = insurer.office.options().clone();
    with_the_old.database_url = Some(as_ada);
    let refused = owed_core::slice::Office::open(with_the_old).await.err();
    assert_eq!(refused.map(|error| error.code), Some("LoginRefused"));
    owed_testkit::postgres::psql(&anew, "SELECT 1").await.unwrap();
    owner.press("Escape").await;
    owner.click("Remove ada").await;
    owner.click("Remove").await;
    ada.sees("You were removed from the team").await;
    ada.inspect("removed").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_login_leads_to_the_connect_screen() {
    let cluster = Cluster::start_secured();
    let insurer = Insurer::of(&["Ben Sample"], None).await;
    let (options, url) = (insurer.office.options().clone(), cluster.url("postgres", "owed"));
    let (owner, _) = owed_core::slice::Office::move_to(options, &url, "", &|_, _| ()).await.unwrap();
    let password = owner.office.add_member("sam", &["staff".parse().unwrap()]).await.unwrap().unwrap();

    let window = Window::open(&["--database-url", &cluster.url("sam", "owed")]).await;
    window.sees("Connect to 127.0.0.1").await;
    window.inspect("login-refused").await;
    window.click("Connect").await;
    window.holds("Login", "sam").await;
    window.fill("Password", &password).await;
    window.press("Enter").await;
    window.sees("sam · Staff").await;
}
