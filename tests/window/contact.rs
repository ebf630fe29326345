//! A lost database, through a relay that the test can cut.

use crate::harness::Insurer;
use owed_testkit::postgres::scratch_database;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
};

/// Gives the URL by way of the relay, and the switch that connects it.
async fn relay(url: &str) -> (String, watch::Sender<bool>) {
    let mut url: tauri::Url = url.parse().unwrap();
    let database = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    let (switch, connected) = watch::channel(true);
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (mut far, mut connected) = (TcpStream::connect(&database).await.unwrap(), connected.clone());
            _ = (near.set_nodelay(true), far.set_nodelay(true));
            tokio::spawn(async move {
                tokio::select! {
                    biased;
                    _ = connected.wait_for(|on| !on) => (),
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => (),
                }
            });
        }
    });
    (url.into(), switch)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_database_takes_over_the_screen_and_nothing_typed_is_lost() {
    let url = scratch_database().await;
    let mut insurer = Insurer::of(&["Ada Example"], Some(url.clone())).await;
    insurer.run().await;
    let (relayed, connected) = relay(&url).await;
    let window = insurer.window(&["--database-url", &relayed]).await;
    window.sees("Workers Last seen postgres on").await;
    window.press("g c").await;
    window.fill("Reason", "Half a thought").await;

    connected.send_replace(false);
    window.sees("Contact with the database is lost").await;
    window.sees("No contact").await;
    window.inspect("lost-contact").await;

    connected.send_replace(true);
    window.sees("Account closed").await;
    assert_eq!(window.value("Reason").await, "Half a thought");
}
