//! How Owed behaves on the desktop, beyond its own window.

use crate::harness::{Insurer, PATIENCE, PROGRAM, Session, Window, eventually};
use futures::StreamExt;
use std::collections::HashMap;
use zbus::zvariant::OwnedValue;

async fn becomes(session: &Session, state: &str) {
    let reached = eventually(async || (session.window_manager("state") == state).then_some(())).await;
    assert!(reached.is_some(), "the window is {}, not {state}", session.window_manager("state"));
}

#[tokio::test]
async fn without_a_tray_closing_warns_that_work_will_stop() {
    let window = Window::open(&[]).await;
    window.sees("Owed").await;
    window.session.window_manager("close");
    window.sees("Work will stop on this machine").await;
    window.inspect("close-warning").await;
    window.click("Keep open").await;
    window.stops_seeing("Work will stop").await;
    becomes(&window.session, "shown").await;

    window.session.window_manager("close");
    window.sees("Work will stop on this machine").await;
    window.session.window_manager("close");
    becomes(&window.session, "gone").await;
}

#[tokio::test]
async fn with_a_tray_closing_hides_the_window_and_a_second_start_brings_it_back() {
    let session = Session::start();
    let bus = zbus::connection::Builder::address(session.bus.as_str()).unwrap();
    let _tray = bus.name("org.kde.StatusNotifierWatcher").unwrap().build().await.unwrap();
    let window = Window::open_in(session, &[]).await;
    window.sees("Owed").await;
    window.session.window_manager("close");
    becomes(&window.session, "hidden").await;

    assert!(window.session.command(PROGRAM).output().unwrap().status.success());
    becomes(&window.session, "shown").await;
    let logs = std::fs::read_dir(window.session.data_dir().join("logs")).unwrap();
    assert_eq!(logs.count(), 1);
}

#[tokio::test]
async fn the_page_can_run_no_script_of_its_own_making_and_use_no_plugin() {
    let window = Window::open(&[]).await;
    window.sees("Owed").await;
    let script = "
        document.addEventListener('securitypolicyviolation', (it) => document.body.append(`refused ${it.effectiveDirective}`));
        document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
        __TAURI_INTERNALS__.invoke('plugin:autostart|is_enabled').catch(() => document.body.append(' plugin refused '));";
    window.script(script, &[]).await;
    window.sees("refused script-src").await;
    window.sees("plugin refused").await;
    assert_eq!(window.script("return window.ran", &[]).await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_burst_of_cases_and_an_overdue_run_each_get_one_notification() {
    let mut insurer = Insurer::of(&["Ada Example", "Ben Sample", "Cleo Specimen"], None).await;
    let bus = zbus::connection::Builder::address(insurer.session().bus.as_str()).unwrap();
    let bus = bus.name("org.freedesktop.Notifications").unwrap().build().await.unwrap();
    let mut calls = zbus::MessageStream::from(&bus);
    let mut next_title = async || {
        type Notify = (String, u32, String, String, String, Vec<String>, HashMap<String, OwnedValue>, i32);
        loop {
            let call = tokio::time::timeout(PATIENCE, calls.next()).await.unwrap().unwrap().unwrap();
            if let Ok((_, _, _, title, ..)) = call.body().deserialize::<Notify>() {
                bus.reply(&call.header(), &1u32).await.unwrap();
                break title;
            }
        }
    };
    let _window = insurer.window(&[]).await;
    assert!(next_title().await.contains("overdue"));
    insurer.office.start_run(insurer.period, None).await.unwrap();
    assert_eq!(next_title().await, "3 new cases need attention");
}
