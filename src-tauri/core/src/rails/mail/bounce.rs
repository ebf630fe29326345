//! Tells a report that a mail was not delivered from any other mail, and finds which mail it is about.

use crate::payments::Bounce;
use engine::Reason;
use mailparse::{MailHeaderMap, ParsedMail, parse_mail};

/// Of our `Message-ID`s, before the `@`.
const ID_DIGITS: usize = 32;

/// A delivery status notification (RFC 3464) with a failed recipient, or the plain bounce of Exim and Gmail. A delay,
/// an out-of-office reply and a bounce that somebody has forwarded as an attachment are none.
pub(super) fn read(raw: &[u8]) -> Option<Bounce> {
    let mail = parse_mail(raw).ok()?;
    let is_report = |part: &&ParsedMail| {
        ["message/delivery-status", "message/global-delivery-status"].contains(&&*part.ctype.mimetype)
    };
    let report = mail.parts().find(is_report).and_then(|part| part.get_body().ok());
    let has_failed = match &report {
        Some(report) => {
            fields(report, "Action").any(|action| action.to_ascii_lowercase().starts_with("failed"))
        }
        None => mail.headers.get_first_header("X-Failed-Recipients").is_some(),
    };
    let texts = Vec::from_iter(mail.parts().filter(|_| has_failed).filter_map(|part| part.get_body().ok()));
    let replies_to = mail.headers.get_first_value("In-Reply-To").filter(|_| has_failed);
    let quoted = texts.iter().flat_map(|text| fields(text, "Message-ID"));
    let mail_id = quoted.chain(replies_to).find_map(|header| our_id(&header))?;
    // The server's own words may repeat an address, so only its code is kept.
    let status =
        report.and_then(|report| Some(fields(&report, "Status").next()?.split(' ').next()?.to_owned()));
    let reason =
        match status.filter(|it| it.len() <= 9 && it.bytes().all(|c| c.is_ascii_digit() || c == b'.')) {
            Some(status) => Reason::from_rail("email_bounced", &status),
            None => Reason::new("email_bounced"),
        };
    Some(Bounce { mail_id, reason })
}

/// The values of each field of this name. One may begin on the next line, as Exchange folds long ids.
fn fields<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = String> + 'a {
    text.lines().zip(text.lines().skip(1).chain([""])).filter_map(move |(line, next)| {
        let value = line.split_once(':').filter(|(own, _)| own.eq_ignore_ascii_case(name))?.1.trim();
        Some(if value.is_empty() { next.trim() } else { value }.to_owned())
    })
}

fn our_id(header: &str) -> Option<String> {
    let (id, _) = header.trim().strip_prefix('<')?.split_once('@')?;
    (id.len() == ID_DIGITS && id.bytes().all(|c| c.is_ascii_hexdigit())).then(|| id.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "0123456789abcdef0123456789abcdef";

    fn report(action: &str, returned_as: &str, id_header: &str) -> String {
        format!(
            "Content-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n\
             --b\r\nContent-Type: text/plain\r\n\r\nSorry.\r\n\
             --b\r\nContent-Type: message/delivery-status\r\n\r\nReporting-MTA: dns; mail.example.com\r\n\r\n\
             Final-Recipient: rfc822; ada@example.com\r\nAction: {action}\r\nStatus: 5.1.1 (no such user)\r\n\
             --b\r\nContent-Type: {returned_as}\r\n\r\nSubject: Pay\r\n{id_header}\r\n\r\n--b--\r\n"
        )
    }

    #[test]
    fn a_failure_is_found_however_the_mail_is_returned() {
        for (returned_as, header) in [
            ("message/rfc822", format!("Message-ID: <{ID}@example.com>")),
            ("text/rfc822-headers", format!("Message-Id:\r\n <{ID}@example.com>")),
        ] {
            let bounce = read(report("Failed", returned_as, &header).as_bytes()).unwrap();
            assert_eq!((&*bounce.mail_id, bounce.reason.rail_code.as_deref()), (ID, Some("5.1.1")));
        }
        let plain = format!(
            "X-Failed-Recipients: ada@example.com\r\n\r\nA copy:\r\nMessage-ID: <{ID}@example.com>\r\n"
        );
        assert_eq!(read(plain.as_bytes()).unwrap().mail_id, ID);
    }

    #[test]
    fn a_delay_a_reply_and_another_sender_s_bounce_are_none_of_ours() {
        let ours = format!("Message-ID: <{ID}@example.com>");
        for mail in [
            report("delayed", "message/rfc822", &ours),
            report("delivered", "message/rfc822", &ours),
            report("failed", "message/rfc822", "Message-ID: <newsletter-7@example.com>"),
            format!(
                "In-Reply-To: <{ID}@example.com>\r\nAuto-Submitted: auto-replied\r\n\r\nAction: failed\r\n{ours}"
            ),
            format!("Content-Type: message/rfc822\r\n\r\n{}", report("failed", "message/rfc822", &ours)),
            "\u{0}\r\n::".into(),
        ] {
            assert!(read(mail.as_bytes()).is_none(), "{mail}");
        }
    }
}
