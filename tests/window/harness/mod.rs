//! Drives the window as a person would: by the words on screen, the pointer and the keyboard.

mod insurer;

use fantoccini::{
    Client, ClientBuilder,
    actions::{InputSource, KeyAction, KeyActions},
    elements::{Element, ElementRef},
    key::Key,
};
use hyper_util::client::legacy::connect::HttpConnector;
pub use insurer::{Insurer, NEW_IBAN};
pub use owed_testkit::session::Session;
use serde_json::{Value, json};
use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_owed-desktop");
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Asks again and again until there is an answer, or patience runs out.
pub async fn eventually<T>(mut ask: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        if let Some(answer) = ask().await {
            return Some(answer);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    None
}

pub struct Window {
    client: Client,
    pub session: Session,
}

impl Window {
    pub async fn open(arguments: &[&str]) -> Self {
        Self::open_in(Session::start(), arguments).await
    }

    /// Opens at 1280x720, the smallest screen that Owed is meant for.
    pub async fn open_in(mut session: Session, arguments: &[&str]) -> Self {
        let address = session.start_driver().await;
        let options = json!({ "webkitgtk:browserOptions": { "binary": PROGRAM, "args": arguments } });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client =
            builder.capabilities(options.as_object().unwrap().clone()).connect(&address).await.unwrap();
        let patience = fantoccini::wd::TimeoutConfiguration::new(Some(PATIENCE), None, None);
        client.update_timeouts(patience).await.unwrap();
        Self { client, session }
    }

    /// Runs a script with the helpers of `page.js` in reach.
    pub async fn script(&self, body: &str, arguments: &[&str]) -> Option<Value> {
        let script = format!("{}\n{body}", include_str!("page.js"));
        let answer = self.client.execute(&script, arguments.iter().map(|it| json!(it)).collect()).await;
        answer.ok().filter(|answer| !answer.is_null() && answer != false)
    }

    async fn until(&self, wanted: &str, body: &str, arguments: &[&str]) -> Value {
        match eventually(async || self.script(body, arguments).await).await {
            Some(answer) => answer,
            None => self.fail(&format!("waited in vain for {wanted} {arguments:?}")).await,
        }
    }

    async fn fail(&self, cause: &str) -> ! {
        let picture = self.screenshot(&format!("failed-{}", std::thread::current().name().unwrap())).await;
        let text = self.script("return document.body.innerText", &[]).await.unwrap_or_default();
        panic!("{cause}; see {}\n{}", picture.display(), text.as_str().unwrap_or_default())
    }

    async fn element(&self, finder: &str, name: &str) -> Element {
        let found = self.until(finder, &format!("return {finder}(arguments[0])"), &[name]).await;
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        Element::from_element_id(self.client.clone(), ElementRef::from(id.to_string()))
    }

    pub async fn sees(&self, text: &str) {
        self.until("the words", "return words(document.body).includes(arguments[0])", &[text]).await;
    }

    pub async fn sees_in(&self, selector: &str, text: &str) {
        let script = "return words(document.querySelector(arguments[0])).includes(arguments[1])";
        self.until("the words", script, &[selector, text]).await;
    }

    /// Takes the first policy or row that the palette finds, or else the first command.
    pub async fn command(&self, typed: &str) {
        self.press("Ctrl+k").await;
        self.until("the palette", "return document.activeElement.role === 'combobox'", &[]).await;
        self.types(typed).await;
        let answered =
            "return !!document.querySelector('[cmdk-root][aria-busy=false] [cmdk-group] [role=option]')";
        self.until("a match", answered, &[]).await;
        if self
            .script("return !!document.querySelector('[role=option][data-value=nobody]')", &[])
            .await
            .is_some()
        {
            self.press("Down").await;
        }
        self.press("Enter").await;
        self.until("the palette to close", "return !document.querySelector('[cmdk-root]')", &[]).await;
    }

    pub async fn dialog_closes(&self) {
        self.until("the dialog to close", "return !document.querySelector('[role=dialog]')", &[]).await;
    }

    pub async fn stops_seeing(&self, text: &str) {
        self.until("the end of", "return !words(document.body).includes(arguments[0])", &[text]).await;
    }

    /// Clicks the button, option or row of that name, in the open dialog if there is one. It waits until nothing is
    /// busy, and tries again only if the click did not reach it.
    pub async fn click(&self, name: &str) {
        let clicked = eventually(async || {
            let sent = self.element("aimAt", name).await.click().await.is_ok();
            let outcome = self.script("return outcomeOfAim()", &[]).await;
            outcome.map_or(sent, |outcome| outcome == "reached").then_some(())
        });
        if clicked.await.is_none() {
            self.fail(&format!("{name} cannot be clicked")).await;
        }
    }

    async fn comes_to_rest(&self) {
        self.until("loading to end", "return idle()", &[]).await;
    }

    /// Replaces what the field of that label holds. A click can miss a field that is still moving, so it looks.
    pub async fn fill(&self, label: &str, text: &str) {
        let has_focus = "return field(arguments[0]) === document.activeElement";
        let holds_it = "return field(arguments[0]).value === arguments[1]";
        let filled = eventually(async || {
            self.element("field", label).await.click().await.ok()?;
            self.script(has_focus, &[label]).await?;
            self.press("Ctrl+a Backspace").await;
            self.types(&text.replace('\n', &key("Enter").to_string())).await;
            self.script(holds_it, &[label, text]).await
        });
        if filled.await.is_none() {
            self.fail(&format!("{label} cannot be filled")).await;
        }
    }

    /// Takes the digits of day, month and year, as in `31012027`.
    pub async fn fill_date(&self, label: &str, digits: &str) {
        self.fill(label, digits).await;
    }

    /// Returns once the field holds the option, and whatever the choice has set off is over.
    pub async fn choose(&self, label: &str, option: &str) {
        let chosen = async || {
            self.comes_to_rest().await;
            self.element("field", label).await.select_by_value(option).await.ok()?;
            self.comes_to_rest().await;
            self.script("return field(arguments[0]).value === arguments[1]", &[label, option]).await
        };
        if eventually(chosen).await.is_none() {
            self.fail(&format!("{option} cannot be chosen")).await;
        }
    }

    /// Completes a dialog that saves a file, and gives what the file holds once the words have appeared.
    pub async fn save_as(&self, name: &str, done: &str) -> String {
        let path = self.session.home.path().join(name);
        self.fill("Save as", path.to_str().unwrap()).await;
        self.press("Enter").await;
        self.dialog_closes().await;
        self.sees(done).await;
        std::fs::read_to_string(path).unwrap()
    }

    pub async fn text(&self, selector: &str) -> String {
        let script = "return document.querySelector(arguments[0])?.textContent";
        self.until("the text of", script, &[selector]).await.as_str().unwrap().into()
    }

    pub async fn holds(&self, label: &str, text: &str) {
        self.until("a field to hold", "return field(arguments[0])?.value === arguments[1]", &[label, text])
            .await;
    }

    pub async fn value(&self, label: &str) -> String {
        self.element("field", label).await.prop("value").await.unwrap().unwrap()
    }

    pub async fn focus_reaches(&self, label: &str) {
        self.until("focus on", "return field(arguments[0]) === document.activeElement", &[label]).await;
    }

    /// Presses keys in turn: `g o`, `Shift+j`, `Ctrl+k`, `Enter`.
    pub async fn press(&self, keys: &str) {
        for chord in keys.split(' ') {
            self.strike([chord.split('+').map(key).collect()]).await;
        }
    }

    /// Types into whatever has the focus.
    pub async fn types(&self, text: &str) {
        self.client.active_element().await.unwrap().send_keys(text).await.unwrap();
    }

    async fn strike(&self, chords: impl IntoIterator<Item = Vec<char>>) {
        let mut actions = KeyActions::new("keyboard".into());
        for chord in chords {
            actions = chord.iter().fold(actions, |actions, &value| actions.then(KeyAction::Down { value }));
            actions =
                chord.iter().rev().fold(actions, |actions, &value| actions.then(KeyAction::Up { value }));
        }
        self.client.perform_actions(actions).await.unwrap();
    }

    /// Saves a picture under `target/tmp/screens`.
    pub async fn screenshot(&self, name: &str) -> PathBuf {
        let painted = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))";
        self.client.execute_async(painted, vec![]).await.unwrap();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screens");
        std::fs::create_dir_all(&folder).unwrap();
        let path = folder.join(format!("{}.png", name.replace("::", "-")));
        std::fs::write(&path, self.client.screenshot().await.unwrap()).unwrap();
        path
    }

    /// Takes a picture, and fails on a serious finding by axe-core in either theme, or on anything that spills out sideways.
    pub async fn inspect(&self, name: &str) {
        self.until("loading to end", "return !document.querySelector('[aria-busy=true]')", &[]).await;
        self.screenshot(name).await;
        if self.script("return !!window.axe", &[]).await.is_none() {
            let axe = std::fs::read_to_string(in_checkout("ui/node_modules/axe-core/axe.min.js")).unwrap();
            self.client.execute(&axe, vec![]).await.unwrap();
        }
        let script = format!("{}\nfindings().then(arguments[0], arguments[0])", include_str!("page.js"));
        let findings = self.client.execute_async(&script, vec![]).await.unwrap();
        assert!(findings == json!([]), "{name}: {findings:#}");
    }
}

fn key(name: &str) -> char {
    match name {
        "Ctrl" => Key::Control.into(),
        "Shift" => Key::Shift.into(),
        "Enter" => Key::Return.into(),
        "Escape" => Key::Escape.into(),
        "Down" => Key::Down.into(),
        "Tab" => Key::Tab.into(),
        "Backspace" => Key::Backspace.into(),
        "Space" => ' ',
        _ => name.parse().expect("a key is one character, or has a name above"),
    }
}
