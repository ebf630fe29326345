//! SMTP, command by command: where a refusal comes tells a fault of ours from a fault of the address.

use super::{
    blame::{Blame, blame},
    imap::Mailbox,
    is_encrypted, is_this_machine,
    login::{Login, Tokens},
    pacer::Pacer,
};
use crate::{
    domain::{Explained, Retry},
    machine::{
        Machine, SMTP_HELLO, SMTP_HOST, SMTP_PASSWORD, SMTP_PER_MINUTE, SMTP_PORT, SMTP_TLS, SMTP_USER,
    },
    payments::{Bounces, Delivery, Mail, Mailer},
};
use async_trait::async_trait;
use engine::{Error, Reason, Result, Settings};
use lettre::{
    Address, Message,
    message::SinglePart,
    transport::smtp::{
        self,
        authentication::{Credentials, DEFAULT_MECHANISMS, Mechanism},
        client::{AsyncSmtpConnection as Connection, TlsParameters},
        commands,
        extension::ClientId,
    },
};
use secrecy::ExposeSecret;
use std::time::{Duration, Instant};
use tokio::time::{sleep_until, timeout};

/// For one step. A mail begun at the very end of its lease is still answered within the shortest answer window.
const PATIENCE: Duration = Duration::from_secs(30);
/// Refusals in a row that may each be about one mail, after which they are taken to be about us.
const UNCLEAR_MAX: usize = 4;
const UNCLEAR: &str = "mail_refused";
/// The port on which TLS comes first. On any other it is started by STARTTLS.
const TLS_PORT: u16 = 465;

pub(super) struct Smtp {
    host: String,
    port: u16,
    encrypted: bool,
    login: Option<Login>,
    /// This machine's full name, where it has one.
    hello: Option<String>,
    pacer: Option<Pacer>,
    mailbox: Option<Mailbox>,
}

/// What went wrong with a step: the server's reply code if it gave one, and words for an admin.
struct Trouble {
    code: Option<u16>,
    words: String,
}

async fn step<T>(work: impl Future<Output = Result<T, smtp::Error>>) -> Result<T, Trouble> {
    let done = timeout(PATIENCE, work).await.map_err(|_| Trouble { code: None, words: "no reply".into() })?;
    done.map_err(|cause| Trouble { code: cause.status().map(u16::from), words: cause.to_string() })
}

impl Trouble {
    /// The reason code to use if the server refused our sender address.
    fn of_the_sender(&self) -> &'static str {
        if self.code >= Some(500) { "mail_sender_refused" } else { "mail_unreachable" }
    }

    /// The server's own words may repeat an address, so only its code is kept.
    fn reason(&self, code: &str) -> Reason {
        self.code.map_or(Reason::new(code), |own| Reason::from_rail(code, &own.to_string()))
    }
}

fn is_full_name(name: &str) -> bool {
    name.contains('.') && name.bytes().all(|c| c.is_ascii_alphanumeric() || b".-".contains(&c))
}

async fn log_in(connection: &mut Connection, login: &Login) -> Result<(), Trouble> {
    let secret = login.secret().await.map_err(|words| Trouble { code: None, words })?;
    let mechanisms = if login.is_by_token() { &[Mechanism::Xoauth2] } else { DEFAULT_MECHANISMS };
    let credentials = Credentials::new(login.user.clone(), secret.expose_secret().into());
    let entered = step(connection.auth(mechanisms, &credentials)).await;
    if entered.is_err() {
        login.was_refused().await;
    }
    entered.map(drop)
}

impl Smtp {
    pub fn new(host: &str, machine: &Machine, settings: &Settings) -> Result<Self> {
        let encrypted = is_encrypted(machine, &SMTP_TLS, host)?;
        if settings.rehearsal && !is_this_machine(host) {
            return Err(
                SMTP_HOST.refuse("must be localhost in a rehearsal store, which must not write to customers")
            );
        }
        let hello = match machine.text(&SMTP_HELLO) {
            Some(name) if is_full_name(name) => Some(name.into()),
            Some(_) => return Err(SMTP_HELLO.refuse("must be a full host name, such as office.example.com")),
            None => whoami::hostname().ok().filter(|name| is_full_name(name) && !name.contains(".local")),
        };
        let tokens = Tokens::of(machine)?;
        let login = |user| Login::new(user, tokens.as_ref(), machine.secret(&SMTP_PASSWORD), &SMTP_PASSWORD);
        let login = machine.text(&SMTP_USER).map(login).transpose()?;
        if tokens.is_some() && login.is_none() {
            return Err(SMTP_USER.refuse("must be the mailbox's address, as a token address is set"));
        }
        Ok(Self {
            host: host.into(),
            port: machine.number(&SMTP_PORT) as u16,
            encrypted,
            login,
            hello,
            pacer: Pacer::new(machine.number(&SMTP_PER_MINUTE)),
            mailbox: Mailbox::of(machine, tokens.as_ref())?,
        })
    }

    /// A failure comes with its reason code. If TLS is required and not offered, nothing more is sent.
    async fn connect(&self, from: Option<&Address>) -> Result<Connection, (&'static str, Trouble)> {
        // Relays refuse a greeting with no real name in it. A desktop has none, so it gives the sender's domain.
        let name =
            self.hello.as_deref().or(from.map(Address::domain)).map(|name| ClientId::Domain(name.into()));
        let (name, unencrypted) = (name.unwrap_or_default(), |trouble| ("mail_not_encrypted", trouble));
        let tls = async { self.encrypted.then(|| TlsParameters::new(self.host.clone())).transpose() };
        let mut tls = step(tls).await.map_err(unencrypted)?;
        let first = tls.take_if(|_| self.port == TLS_PORT);
        let connecting =
            Connection::connect_tokio1((&*self.host, self.port), Some(PATIENCE), &name, first, None);
        let mut connection = step(connecting).await.map_err(|trouble| ("mail_unreachable", trouble))?;
        if let Some(tls) = tls {
            step(connection.starttls(tls, &name)).await.map_err(unencrypted)?;
        }
        if let Some(login) = &self.login {
            log_in(&mut connection, login).await.map_err(|trouble| ("mail_sender_refused", trouble))?;
        }
        Ok(connection)
    }
}

async fn deliver(connection: &mut Connection, mail: &Mail) -> Delivery {
    let built = (Message::builder().from(mail.from.clone()).to(mail.to.clone()).subject(&mail.subject))
        .message_id(Some(format!("<{}@{}>", mail.id, mail.from.email.domain())))
        .singlepart(SinglePart::plain(mail.body.clone()));
    let Ok(message) = built else { return Delivery::Failed(Reason::new("email_unusable"), Retry::Never) };
    if let Err(trouble) =
        step(connection.command(commands::Mail::new(Some(mail.from.email.clone()), vec![]))).await
    {
        return Delivery::NotTried(trouble.reason(trouble.of_the_sender()));
    }
    let rest = async {
        let recipient = commands::Rcpt::new(mail.to.email.clone(), vec![]);
        step(connection.command(recipient)).await.map_err(|trouble| (trouble, true))?;
        step(connection.command(commands::Data)).await.map_err(|trouble| (trouble, false))?;
        step(connection.message(&message.formatted())).await.map_err(|trouble| (trouble, false))
    };
    let Err((trouble, to_the_recipient)) = rest.await else { return Delivery::Accepted };
    match trouble.code.map(|code| (code, blame(code, &trouble.words, to_the_recipient))) {
        None => Delivery::Failed(trouble.reason("mail_unanswered"), Retry::InHours),
        Some((_, Blame::Limit)) => Delivery::NotTried(trouble.reason("mail_limit_reached")),
        Some((421, _)) => Delivery::NotTried(trouble.reason("mail_unreachable")),
        Some((_, Blame::Sender)) => Delivery::NotTried(trouble.reason("mail_sender_refused")),
        Some((_, Blame::Unclear)) => Delivery::NotTried(trouble.reason(UNCLEAR)),
        Some((_, Blame::Address)) => Delivery::Failed(trouble.reason("email_refused"), Retry::Never),
        Some((_, Blame::Delay)) => Delivery::Failed(trouble.reason("email_delayed"), Retry::InHours),
    }
}

fn is_unclear(delivery: &Delivery) -> bool {
    matches!(delivery, Delivery::NotTried(reason) if reason.code == UNCLEAR)
}

/// A server that takes a later mail had nothing against us, so the mails that it refused before count as tried.
fn clear_up(deliveries: &mut [Delivery]) {
    let last_accepted = deliveries.iter().rposition(|it| *it == Delivery::Accepted).unwrap_or(0);
    for delivery in deliveries[..last_accepted].iter_mut().filter(|it| is_unclear(it)) {
        if let Delivery::NotTried(reason) = delivery {
            *delivery = Delivery::Failed(reason.clone(), Retry::InHours);
        }
    }
}

#[async_trait]
impl Mailer for Smtp {
    async fn send(&self, mails: &[Mail]) -> Vec<Delivery> {
        let mut deliveries = Vec::with_capacity(mails.len());
        let mut the_rest = Reason::new("not_sent");
        match self.connect(mails.first().map(|mail| &mail.from.email)).await {
            Err((code, trouble)) => the_rest = trouble.reason(code),
            Ok(mut connection) => {
                for mail in mails.iter().take_while(|mail| mail.lease.holds()) {
                    if let Some(pacer) = &self.pacer {
                        sleep_until(pacer.turn(Instant::now()).into()).await;
                    }
                    let delivery = deliver(&mut connection, mail).await;
                    let goes_on = match &delivery {
                        Delivery::Accepted => true,
                        // After a timeout the connection is out of step: the next reply could be the one to this mail.
                        Delivery::Failed(reason, _) => {
                            reason.rail_code.is_some()
                                && step(connection.command(commands::Rset)).await.is_ok()
                        }
                        Delivery::NotTried(_) => {
                            is_unclear(&delivery)
                                && deliveries.iter().rev().take_while(|it| is_unclear(it)).count() + 1
                                    < UNCLEAR_MAX
                                && step(connection.command(commands::Rset)).await.is_ok()
                        }
                    };
                    deliveries.push(delivery);
                    if !goes_on {
                        break;
                    }
                }
                _ = timeout(Duration::from_secs(2), connection.quit()).await;
            }
        }
        clear_up(&mut deliveries);
        deliveries.resize(mails.len(), Delivery::NotTried(the_rest));
        deliveries
    }

    async fn check(&self, from: Option<&Address>) -> Result<()> {
        let unavailable = |(code, trouble): (&str, Trouble)| {
            Error::unavailable(
                "MailUnavailable",
                format!("{}: {}", Reason::new(code).in_words(), trouble.words),
            )
        };
        let mut connection = self.connect(from).await.map_err(unavailable)?;
        let offered = if let Some(from) = from { offer_mail(&mut connection, from).await } else { Ok(()) };
        _ = step(connection.quit()).await;
        offered.map_err(|trouble| unavailable((trouble.of_the_sender(), trouble)))?;
        self.bounces("").await.map(drop)
    }

    fn per_minute(&self) -> Option<u32> {
        self.pacer.as_ref().map(|pacer| pacer.per_minute)
    }

    async fn bounces(&self, after: &str) -> Result<Option<Bounces>> {
        let Some(mailbox) = &self.mailbox else { return Ok(None) };
        mailbox.bounces(after).await.map(Some)
    }
}

/// Begins a mail to ourselves and stops before its text. Many servers judge the sender only once a recipient is named.
async fn offer_mail(connection: &mut Connection, from: &Address) -> Result<(), Trouble> {
    step(connection.command(commands::Mail::new(Some(from.clone()), vec![]))).await?;
    match step(connection.command(commands::Rcpt::new(from.clone(), vec![]))).await {
        // 5.1.1 says that our address has no mailbox, which a no-reply address need not have.
        Err(trouble) if !trouble.words.contains("5.1.1") => Err(trouble),
        _ => Ok(()),
    }
}
