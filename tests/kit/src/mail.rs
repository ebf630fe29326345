//! A real SMTP server on loopback: aiosmtpd, with Python's own parser reading what arrives.

use serde::Deserialize;
use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

pub(crate) const PASSWORD: &str = "not-a-secret";

#[derive(Debug, Deserialize)]
pub struct Received {
    /// The name that the client greeted with.
    pub hello: String,
    pub recipients: Vec<String>,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Received {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }
}

/// It refuses `gone@` for good and `busy@` for now, refuses `banned@` as a sender at once and `foreign@` with
/// the first recipient, and hangs up on the first mail to `lost@` after keeping it. A policy refuses the text of mail
/// to `filtered@`.
pub struct MailServer {
    child: Child,
    port: String,
    encrypted: bool,
    pub(crate) folder: TempDir,
}

impl MailServer {
    pub fn plain() -> Self {
        Self::start(false)
    }

    /// Asks for STARTTLS, with a certificate of its own for `localhost`, and then for a login.
    pub fn encrypted() -> Self {
        Self::start(true)
    }

    fn start(encrypted: bool) -> Self {
        // A distribution's package is seen only by the distribution's own Python.
        let has_it = |python: &&str| {
            Command::new(python)
                .args(["-c", "import aiosmtpd"])
                .output()
                .is_ok_and(|run| run.status.success())
        };
        let python = ["/usr/bin/python3", "python3"].into_iter().find(has_it).expect("aiosmtpd is installed");
        let folder = TempDir::new().unwrap();
        let mut child =
            (Command::new(python).args(["-c", include_str!("mail.py")]).args(encrypted.then_some(PASSWORD)))
                .current_dir(folder.path())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
        let port =
            BufReader::new(child.stdout.take().unwrap()).lines().next().expect("the server starts").unwrap();
        Self { child, port, encrypted, folder }
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let mut variables =
            vec![("OWED_SMTP_HOST", "localhost".into()), ("OWED_SMTP_PORT", self.port.clone())];
        match self.encrypted {
            true => variables.extend([
                ("OWED_SMTP_USER", "office".into()),
                ("OWED_SMTP_PASSWORD", PASSWORD.into()),
                ("SSL_CERT_FILE", self.folder.path().join("certificate.pem").display().to_string()),
            ]),
            false => variables.push(("OWED_SMTP_TLS", "off".into())),
        }
        variables
    }

    /// The reply to the text of every mail, until it is `None` again.
    pub fn refuse_all(&self, reply: Option<&str>) {
        let file = self.folder.path().join("refusal");
        reply.map_or_else(|| std::fs::remove_file(&file), |reply| std::fs::write(&file, reply)).unwrap();
    }

    /// For an encrypted one: no password, but an OAuth2 client whose token the server takes.
    pub fn environment_with_tokens(&self) -> Vec<(&'static str, String)> {
        let port = std::fs::read_to_string(self.folder.path().join("token-port")).unwrap();
        let mut variables = self.environment();
        variables.retain(|(name, _)| *name != "OWED_SMTP_PASSWORD");
        variables.extend([
            ("OWED_SMTP_OAUTH_URL", format!("http://127.0.0.1:{port}/tenant/oauth2/v2.0/token")),
            ("OWED_SMTP_OAUTH_CLIENT", "owed".into()),
            ("OWED_SMTP_OAUTH_SECRET", "client-secret".into()),
        ]);
        variables
    }

    /// Each was written before the server replied.
    pub fn received(&self) -> Vec<Received> {
        let lines = std::fs::read_to_string(self.folder.path().join("received")).unwrap_or_default();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Drop for MailServer {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
