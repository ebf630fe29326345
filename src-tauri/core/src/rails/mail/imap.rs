//! The mailbox that bounces come to. It is only read: nothing in it is marked, moved or deleted.

use super::{
    bounce, is_encrypted,
    login::{Login, Tokens},
};
use crate::{
    machine::{
        IMAP_FOLDER, IMAP_HOST, IMAP_PASSWORD, IMAP_PORT, IMAP_TLS, IMAP_USER, Machine, SMTP_PASSWORD,
        SMTP_USER,
    },
    payments::Bounces,
};
use async_imap::{Authenticator, Client};
use chrono::{TimeDelta, Utc};
use engine::{Error, Result};
use futures::TryStreamExt;
use rustls::{ClientConfig, pki_types::ServerName};
use rustls_platform_verifier::BuilderVerifierExt;
use secrecy::ExposeSecret;
use std::{fmt::Debug, sync::Arc, time::Duration};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::timeout,
};
use tokio_rustls::TlsConnector;

/// For one visit, from connecting to logging out.
const PATIENCE: Duration = Duration::from_secs(60);
const MAILS_PER_VISIT: usize = 100;
/// Only the start of a mail is fetched. Exchange puts a page of HTML and pictures before its report.
const BYTES_PER_MAIL: usize = 512 << 10;
/// How far back a mailbox is read the first time.
const LOOK_BACK: TimeDelta = TimeDelta::days(45);

type Trouble = Box<dyn std::error::Error + Send + Sync>;

pub(super) struct Mailbox {
    host: String,
    port: u16,
    encrypted: bool,
    folder: String,
    login: Login,
}

/// A server that refuses the token sends a challenge with its reasons, and expects an empty answer.
struct Xoauth2(String);

impl Authenticator for Xoauth2 {
    type Response = String;

    fn process(&mut self, _: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

impl Mailbox {
    /// Its user and password are the mail server's, unless it has its own.
    pub fn of(machine: &Machine, tokens: Option<&Arc<Tokens>>) -> Result<Option<Self>> {
        let Some(host) = machine.text(&IMAP_HOST) else { return Ok(None) };
        let user = machine.text(&IMAP_USER).or(machine.text(&SMTP_USER));
        let user = user.ok_or_else(|| IMAP_USER.refuse("must be set, as a mailbox is"))?;
        let password = machine.secret(&IMAP_PASSWORD).or_else(|| machine.secret(&SMTP_PASSWORD));
        Ok(Some(Self {
            host: host.into(),
            port: machine.number(&IMAP_PORT) as u16,
            encrypted: is_encrypted(machine, &IMAP_TLS, host)?,
            folder: machine.text(&IMAP_FOLDER).unwrap_or("INBOX").into(),
            login: Login::new(user, tokens, password, &IMAP_PASSWORD)?,
        }))
    }

    pub async fn bounces(&self, after: &str) -> Result<Bounces> {
        let visit = timeout(PATIENCE, self.connect_and_read(after)).await.unwrap_or(Err("no reply".into()));
        visit.map_err(|cause| {
            Error::unavailable(
                "MailboxUnavailable",
                format!("The mailbox for bounces cannot be read: {cause}"),
            )
        })
    }

    async fn connect_and_read(&self, after: &str) -> Result<Bounces, Trouble> {
        let socket = TcpStream::connect((&*self.host, self.port)).await?;
        if !self.encrypted {
            return self.read(socket, after).await;
        }
        #[allow(deprecated, reason = "ring builds everywhere, and sqlx and lettre use it too")]
        let tls = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()?
            .with_platform_verifier()?
            .with_no_client_auth();
        let name = ServerName::try_from(self.host.clone())?;
        self.read(TlsConnector::from(Arc::new(tls)).connect(name, socket).await?, after).await
    }

    async fn read<S>(&self, stream: S, after: &str) -> Result<Bounces, Trouble>
    where
        S: AsyncRead + AsyncWrite + Unpin + Debug + Send,
    {
        let (mut client, user, secret) = (Client::new(stream), &self.login.user, self.login.secret().await?);
        client.read_response().await?.ok_or("it hung up")?;
        let secret = secret.expose_secret();
        let entered = match self.login.is_by_token() {
            true => {
                client
                    .authenticate("XOAUTH2", Xoauth2(format!("user={user}\x01auth=Bearer {secret}\x01\x01")))
                    .await
            }
            false => client.login(user, secret).await,
        };
        let Ok(mut session) = entered else {
            self.login.was_refused().await;
            return Err("it refused our login".into());
        };
        // A mailbox that was made anew has another UIDVALIDITY, and numbers its mails afresh.
        let validity = format!("{}:", session.examine(&self.folder).await?.uid_validity.unwrap_or_default());
        let last: u32 = after.strip_prefix(&validity).and_then(|uid| uid.parse().ok()).unwrap_or(0);
        let search = match last {
            0 => format!("SINCE {}", (Utc::now() - LOOK_BACK).format("%d-%b-%Y")),
            _ => format!("UID {last}:*"),
        };
        let mut uids =
            Vec::from_iter(session.uid_search(search).await?.into_iter().filter(|uid| *uid > last));
        uids.sort_unstable();
        let has_more = uids.len() > MAILS_PER_VISIT;
        uids.truncate(MAILS_PER_VISIT);
        let mut found = Vec::new();
        if !uids.is_empty() {
            let set = Vec::from_iter(uids.iter().map(u32::to_string)).join(",");
            let mut mails = session.uid_fetch(set, format!("BODY.PEEK[]<0.{BYTES_PER_MAIL}>")).await?;
            while let Some(mail) = mails.try_next().await? {
                found.extend(mail.body().and_then(bounce::read));
            }
        }
        // It fails if the server hung up during the fetch, which would otherwise pass for the end of the mails.
        session.noop().await?;
        _ = session.logout().await;
        Ok(Bounces { found, through: format!("{validity}{}", uids.last().unwrap_or(&last)), has_more })
    }
}
