//! Encryption, and secrets in a real keychain.

use crate::harness::{Session, Window, eventually};
use owed_testkit::{
    cluster::Cluster,
    gateway::{FakeGateway, TOKEN},
    postgres::psql,
};

async fn with_keychain() -> Window {
    let mut session = Session::start();
    session.start_keychain().await;
    Window::open_in(session, &[]).await
}

/// Closes the app and starts it again, once it is sure that the secret is in none of its files.
async fn restart(window: Window, secret: &str) -> Window {
    window.session.window_manager("close");
    window.sees("Work will stop on this machine").await;
    window.session.window_manager("close");
    let gone = eventually(async || (window.session.window_manager("state") == "gone").then_some(()));
    gone.await.expect("the app ends");
    let mut search = window.session.command("grep");
    let found = search.args(["-rl", secret]).arg(window.session.home.path()).output().unwrap();
    assert_eq!((found.status.code(), String::from_utf8_lossy(&found.stdout)), (Some(1), "".into()));
    Window::open_in(window.session, &[]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_team_is_joined_over_verified_tls_and_the_keychain_keeps_the_password() {
    let (cluster, window, password) = (Cluster::start_secured(), with_keychain().await, "over the wire");
    let login = format!("CREATE ROLE remote LOGIN CREATEDB PASSWORD '{password}'");
    psql(&cluster.url("postgres", "postgres"), &login).await.unwrap();
    window.click("Connect to a team").await;
    let port = cluster.port.to_string();
    for (label, text) in
        [("Server", "127.0.0.1"), ("Port", &port), ("Login", "remote"), ("Password", password)]
    {
        window.fill(label, text).await;
    }
    window.click("The team is new").await;
    window.script("document.querySelector('[role=dialog] summary').click()", &[]).await;
    window.click("Connect without encryption").await;
    window.click("Create the store").await;
    window.sees_in("[data-code=LoginRefused]", "no encryption").await;

    window.click("Connect without encryption").await;
    window.fill("Certificate of a private authority", cluster.root_certificate().to_str().unwrap()).await;
    window.click("Create the store").await;
    window.sees_in("[data-code=TlsNotVerified]", "not for this host name").await;
    window.inspect("connect-tls").await;
    window.fill("Server", "localhost").await;
    window.press("Enter").await;
    window.sees("Set up your book").await;

    restart(window, password).await.sees("remote · Admin").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_gateway_is_ready_only_once_its_check_passes_and_the_keychain_keeps_its_token() {
    let (gateway, window) = (FakeGateway::start(), with_keychain().await);
    let (_, url) = gateway.environment().into_iter().find(|(name, _)| *name == "OWED_GATEWAY_URL").unwrap();
    window.click("Set up a real book").await;
    window.sees("Where is your office?").await;
    window.command("settings rails").await;
    window.fill("Gateway address", &url).await;
    window.fill("Gateway token", "an old token").await;
    window.press("Enter").await;
    window.sees_in("[data-code=RailUnavailable]", "refused the token").await;
    window.sees("Gateway Check failed").await;
    window.inspect("rail-check-failed").await;
    window.fill("Gateway token", TOKEN).await;
    window.press("Enter").await;
    window.sees("Gateway Ready").await;

    let window = restart(window, TOKEN).await;
    window.sees("Overview").await;
    window.command("settings rails").await;
    window.sees("Gateway Saved, not checked").await;
    window.fill("Gateway address", &url).await;
    window.press("Enter").await;
    window.sees("Gateway Ready").await;
}
