//! A real IMAP server on loopback: Dovecot, with TLS and the certificate of an encrypted [`MailServer`].

use crate::mail::{MailServer, PASSWORD, Received};
use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

/// It takes any user with the mail server's password, or with that as an XOAUTH2 token.
pub struct Mailbox {
    child: Child,
    port: String,
    folder: TempDir,
}

impl Mailbox {
    pub fn beside(server: &MailServer) -> Self {
        let folder = TempDir::new().unwrap();
        let mut child = (Command::new("python3").args(["-c", include_str!("mailbox.py"), PASSWORD]))
            .arg(server.folder.path())
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let port =
            BufReader::new(child.stdout.take().unwrap()).lines().next().expect("Dovecot starts").unwrap();
        Self { child, port, folder }
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        vec![("OWED_IMAP_HOST", "localhost".into()), ("OWED_IMAP_PORT", self.port.clone())]
    }

    pub fn deliver(&self, name: &str, mail: &str) {
        std::fs::write(self.folder.path().join("mail/new").join(name), mail).unwrap();
    }

    /// How many mails are there and not marked as seen.
    pub fn unseen(&self) -> usize {
        let files =
            ["new", "cur"].map(|it| std::fs::read_dir(self.folder.path().join("mail").join(it)).unwrap());
        files
            .into_iter()
            .flatten()
            .filter(|it| !it.as_ref().unwrap().path().to_string_lossy().ends_with('S'))
            .count()
    }
}

/// A delivery status notification as Postfix writes it. The action is `failed` or `delayed`.
pub fn report_on(mail: &Received, action: &str) -> String {
    let (id, to) = (mail.header("Message-ID").unwrap(), &mail.recipients[0]);
    format!(
        "From: MAILER-DAEMON@example.com\nSubject: Undelivered Mail Returned to Sender\nMIME-Version: 1.0\n\
         Content-Type: multipart/report; report-type=delivery-status;\n\tboundary=\"B1/example.com\"\n\n\
         --B1/example.com\nContent-Type: text/plain\n\nYour message could not be delivered.\n\n\
         --B1/example.com\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.com\n\n\
         Final-Recipient: rfc822; {to}\nAction: {action}\nStatus: 5.1.1\n\n\
         --B1/example.com\nContent-Type: message/rfc822\n\nTo: {to}\nMessage-ID: {id}\n\n{}\n--B1/example.com--\n",
        mail.body
    )
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        _ = self.child.wait();
    }
}
