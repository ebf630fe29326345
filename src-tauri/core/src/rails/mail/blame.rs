//! Whose fault a mail server's refusal is. A holder's address is blamed only where the server plainly means it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blame {
    Address,
    /// The server asks to be tried later, and names nothing of ours.
    Delay,
    /// Our login, our sender, or our right to relay.
    Sender,
    /// How much we may send.
    Limit,
    /// A policy, which may be about us or about this one mail. Only other mails can show which.
    Unclear,
}

/// The subject and detail of an enhanced status code (RFC 3463), such as `(1, 1)` for `5.1.1`.
fn enhanced(words: &str) -> Option<(u16, u16)> {
    words.split([' ', '#', '(', ')']).find_map(|word| match word.split('.').collect::<Vec<_>>()[..] {
        ["4" | "5", subject, detail] => subject.parse().ok().zip(detail.parse().ok()),
        _ => None,
    })
}

/// `to_the_recipient` says that this is the reply to `RCPT TO`. Later replies are about the whole mail.
pub(super) fn blame(code: u16, words: &str, to_the_recipient: bool) -> Blame {
    // An address that the server repeats could hold any word.
    let plain =
        words.split(' ').filter(|word| !word.contains('@')).collect::<Vec<_>>().join(" ").to_lowercase();
    let says = |any: &[&str]| any.iter().any(|word| plain.contains(word));
    let of_the_address = if code >= 500 { Blame::Address } else { Blame::Delay };
    match enhanced(&plain) {
        _ if matches!(code, 530 | 535) => Blame::Sender,
        // Exchange uses 5.1.90 for a day's recipients, and Google 5.4.5 for a day's mails.
        Some((1, 90) | (4, 5) | (5, 3)) => Blame::Limit,
        Some((1, 7 | 8)) => Blame::Sender,
        Some((1, 1..=4 | 6 | 10) | (2, 1 | 2) | (6, 7)) if to_the_recipient => of_the_address,
        _ if says(&["quota", "limit", "throttl", "too many"]) => Blame::Limit,
        _ if says(&["relay", "rcpthosts", "sender", "sendas", "send as", "authenticat"]) => Blame::Sender,
        Some((3, 0..=2 | 5) | (7, _)) => Blame::Unclear,
        _ if code < 500 => Blame::Delay,
        None | Some((1, _) | (4, 1)) if to_the_recipient && code != 554 => Blame::Address,
        _ => Blame::Unclear,
    }
}

#[cfg(test)]
mod tests {
    use super::{Blame::*, *};

    #[test]
    fn only_a_refusal_that_means_the_address_is_put_on_it() {
        for (code, words, to_the_recipient, expected) in [
            (550, "5.1.1 <relay@example.com>: User unknown in relay recipient table", true, Address),
            (552, "5.2.2 The mailbox is over quota", true, Address),
            (550, "<sender@example.com> Unrouteable address", true, Address),
            (553, "sorry, no mailbox here by that name (#5.1.1)", true, Address),
            (452, "4.2.2 The mailbox is over quota", true, Delay),
            (451, "4.3.0 Try again later", true, Unclear),
            (550, "5.4.5 Daily user sending quota exceeded", false, Limit),
            (554, "5.2.2 mailbox full; STOREDRV.Deliver.Exception:QuotaExceededException", false, Limit),
            (454, "Throttling failure: Daily message quota exceeded", false, Limit),
            (554, "5.2.0 STOREDRV.Submission.Exception:SendAsDeniedException", false, Sender),
            (550, "5.7.60 Client does not have permissions to send as this sender", false, Sender),
            (454, "4.7.1 <ada@example.com>: Relay access denied", true, Sender),
            (550, "relay not permitted", true, Sender),
            (550, "5.1.8 Access denied", true, Sender),
            (554, "5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", false, Unclear),
            (554, "5.7.1 Client host rejected: Access denied", true, Unclear),
            (554, "Message rejected: Email address is not verified", false, Unclear),
        ] {
            assert_eq!(blame(code, words, to_the_recipient), expected, "{code} {words}");
        }
    }
}
