//! Mail: a real server by SMTP, or in a rehearsal store without one, a pretend one.

mod blame;
mod bounce;
mod imap;
mod login;
mod pacer;
mod smtp;

use crate::{
    domain::Retry,
    machine::{Machine, MachineSetting, SMTP_HOST},
    payments::{Delivery, Mail, Mailer},
};
use async_trait::async_trait;
use engine::{Error, Reason, Result, Settings};
use std::{net::IpAddr, sync::Arc};

/// `None` for a live store on a machine that has no mail server.
pub fn mailer(machine: &Machine, settings: &Settings) -> Result<Option<Arc<dyn Mailer>>> {
    Ok(match machine.text(&SMTP_HOST).filter(|_| !settings.demo) {
        Some(host) => Some(Arc::new(smtp::Smtp::new(host, machine, settings)?)),
        None if settings.rehearsal => Some(Arc::new(RehearsalMail)),
        None => None,
    })
}

fn is_this_machine(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

fn is_encrypted(machine: &Machine, setting: &MachineSetting, host: &str) -> Result<bool> {
    match machine.text(setting).unwrap_or("on") {
        "on" => Ok(true),
        "off" if is_this_machine(host) => Ok(false),
        _ => Err(setting.refuse("must be on, or off for a server on this machine alone")),
    }
}

/// Sends nothing. It takes every mail but those to a `.invalid` domain.
struct RehearsalMail;

#[async_trait]
impl Mailer for RehearsalMail {
    async fn send(&self, mails: &[Mail]) -> Vec<Delivery> {
        let answer = |mail: &Mail| match mail.to.email.domain().ends_with(".invalid") {
            true => Delivery::Failed(Reason::from_rail("email_refused", "550"), Retry::Never),
            false => Delivery::Accepted,
        };
        mails.iter().map(answer).collect()
    }

    async fn check(&self, _: Option<&lettre::Address>) -> Result<()> {
        Err(Error::unavailable(
            "MailNotConfigured",
            "no mail server is set up, so this rehearsal only pretends to send",
        ))
    }
}
