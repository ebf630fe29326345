use super::*;
use crate::rails::{gateway::settings::*, sepa::settings::SEPA_OUTBOX, stripe::settings::STRIPE_KEY};
use parking_lot::Mutex;
use tempfile::{TempDir, tempdir};

#[derive(Default)]
struct Drawer {
    entries: Mutex<BTreeMap<String, SecretString>>,
    reads: Mutex<usize>,
}

impl Keychain for Drawer {
    fn read(&self, entry: &str) -> Result<SecretString> {
        *self.reads.lock() += 1;
        self.entries.lock().get(entry).cloned().ok_or_else(|| keychain::unavailable("no entry"))
    }

    fn write(&self, entry: &str, secret: Option<SecretString>) -> Result<()> {
        self.entries.lock().remove(entry);
        self.entries.lock().extend(secret.map(|secret| (entry.into(), secret)));
        Ok(())
    }
}

fn folder_with(text: &str) -> TempDir {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
    folder
}

fn open(folder: &TempDir, variables: &[(&str, &str)]) -> Result<Machine> {
    Machine::with_environment(folder.path(), variables.iter().map(|(name, value)| (*name, value.to_string())))
}

#[test]
fn the_environment_outranks_the_file_unless_it_is_empty() {
    let folder = folder_with(
        "\u{feff}[gateway]\r\nurl = 'https://file.example.com'\r\nconcurrency = 4\r\n[sepa]\r\noutbox = 'out'",
    );
    let variables = [("OWED_GATEWAY_URL", "https://env.example.com"), ("OWED_GATEWAY_CONCURRENCY", " ")];
    let mut machine = open(&folder, &variables).unwrap();
    assert_eq!(machine.text(&GATEWAY_URL), Some("https://env.example.com"));
    assert_eq!((machine.number(&GATEWAY_CONCURRENCY), machine.number(&GATEWAY_TIMEOUT)), (4, 30));
    assert_eq!(machine.folder(&SEPA_OUTBOX), Some(folder.path().join("out")));
    assert_eq!(machine.save("gateway.url", "https://example.com").unwrap_err().code, "SetByEnvironment");
}

#[test]
fn a_faulty_file_is_refused_with_its_cause_and_without_its_secret() {
    for (text, cause) in [
        ("[gateway]\ntoken = hunter2", "line 2"),
        ("[gateway]\ntoken = 'hunter2'", "OWED_GATEWAY_TOKEN"),
        ("[database]\nurl = 'postgres://ada:hunter2@db.example.com/owed'", "password"),
        ("[gateway]\nadress = 'hunter2'", "gateway.adress"),
        ("[gateway]\nconcurrency = 0", "from 1 to 512"),
    ] {
        let refusal = open(&folder_with(text), &[]).unwrap_err().to_string();
        assert!(refusal.contains(cause) && refusal.contains(FILE_NAME), "{refusal}");
        assert!(!refusal.contains("hunter2"), "{refusal}");
    }
}

#[test]
fn a_saved_secret_is_in_the_keychain_under_its_folder_and_nowhere_else() {
    let (folder, drawer) = (tempdir().unwrap(), Arc::new(Drawer::default()));
    let reopen = |folder: &TempDir| open(folder, &[]).unwrap().with_keychain(drawer.clone());
    reopen(&folder).save("gateway.concurrency", "8").unwrap();
    assert!(reopen(&folder).secret(&GATEWAY_TOKEN).is_none());
    assert_eq!(*drawer.reads.lock(), 0);

    reopen(&folder).save("gateway.token", " hunter2\n").unwrap();
    let text = std::fs::read_to_string(folder.path().join(FILE_NAME)).unwrap();
    assert_eq!(text, "[gateway]\nconcurrency = 8\ntoken = \"keychain\"\n");
    assert_eq!(reopen(&folder).secret(&GATEWAY_TOKEN).unwrap().expose_secret(), "hunter2");
    assert!(reopen(&folder_with(&text)).secret(&GATEWAY_TOKEN).is_none());

    reopen(&folder).save("gateway.token", "").unwrap();
    assert!(drawer.entries.lock().is_empty());
    assert_eq!(reopen(&folder).source(&GATEWAY_TOKEN), Source::Unset);
}

#[test]
fn without_a_keychain_a_secret_is_missing_and_cannot_be_saved() {
    let folder = folder_with("[stripe]\nkey = 'keychain'");
    let mut machine = open(&folder, &[]).unwrap();
    assert!(machine.secret(&STRIPE_KEY).is_none());
    assert_eq!(machine.save("gateway.token", "hunter2").unwrap_err().code, "KeychainUnavailable");
    assert_eq!(open(&folder, &[]).unwrap().source(&GATEWAY_TOKEN), Source::Unset);
}

#[test]
fn no_view_and_no_debug_output_shows_a_secret() {
    let variables =
        [("OWED_STRIPE_KEY", "hunter2"), ("OWED_DATABASE_URL", "postgres://ada:hunter2@db.example.com/owed")];
    let machine = open(&tempdir().unwrap(), &variables).unwrap();
    assert!(!format!("{machine:?} {:?}", machine.views()).contains("hunter2"));
}
