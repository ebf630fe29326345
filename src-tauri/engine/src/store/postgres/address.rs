//! A `postgres://` URL as psql reads it, with one host or several.

use super::tls;
use crate::{Result, store::StoreRefusal};
use sqlx::{ConnectOptions, postgres::PgConnectOptions};
use url::Url;

/// What the driver gets for each host, in place of the URL's own lists.
const OF_A_HOST: [&str; 3] = ["host", "hostaddr", "port"];

#[derive(Clone)]
pub struct Address {
    /// Never empty.
    pub hosts: Vec<PgConnectOptions>,
    /// A standby will do, as for somebody who only reads.
    pub(super) takes_any: bool,
    pub(super) files: tls::Files,
}

/// A list of hosts is no URL's authority, so it moves to the `host` and `port` parameters, which psql reads alike.
pub fn parse_url(text: &str) -> Result<Url, StoreRefusal> {
    let parsed = || {
        let (scheme, rest) = text.trim().split_once("://")?;
        let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (login, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let each = hosts.split(',').map(|host| Url::parse(&format!("{scheme}://{login}{host}{tail}")).ok());
        let each: Vec<Url> = each.collect::<Option<_>>()?;
        let mut url = each[0].clone();
        if each.len() > 1 {
            let hosts: Vec<&str> = each.iter().map(Url::host_str).collect::<Option<_>>()?;
            let hosts = Vec::from_iter(hosts.iter().map(|host| host.trim_matches(['[', ']'])));
            let ports = Vec::from_iter(each.iter().map(|it| it.port().unwrap_or(5432).to_string()));
            let hosts =
                percent_encoding::percent_decode_str(&hosts.join(",")).decode_utf8().ok()?.into_owned();
            url.query_pairs_mut().append_pair("host", &hosts);
            if each.iter().any(|it| it.port().is_some()) && parameter(&url, &["port"]).is_none() {
                url.query_pairs_mut().append_pair("port", &ports.join(","));
            }
        }
        matches!(url.scheme(), "postgres" | "postgresql").then_some(url)
    };
    parsed().ok_or(StoreRefusal::InvalidDatabaseUrl)
}

/// The last of them counts, as in psql.
pub fn parameter(url: &Url, names: &[&str]) -> Option<String> {
    url.query_pairs().filter(|(name, _)| names.contains(&&**name)).last().map(|(_, value)| value.into())
}

/// A parameter of the URL, or else its environment variable.
pub(super) fn setting(url: &Url, names: &[&str], variable: &str) -> Option<String> {
    parameter(url, names).or(std::env::var(variable).ok()).filter(|value| !value.is_empty())
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let url = parse_url(text)?;
        let takes_any = match setting(&url, &["target_session_attrs"], "PGTARGETSESSIONATTRS").as_deref() {
            None | Some("read-write" | "primary") => false,
            Some("any") => true,
            Some(_) => Err(StoreRefusal::UnusableParameter(
                "target_session_attrs must be read-write, primary or any".into(),
            ))?,
        };
        let lists = OF_A_HOST.map(|name| parameter(&url, &[name]).unwrap_or_default());
        let lists = lists.each_ref().map(|list| Vec::from_iter(list.split_terminator(',')));
        let count = lists[0].len().max(lists[1].len()).max(1);
        // One port serves every host.
        if lists.iter().any(|list| ![0, 1, count].contains(&list.len())) {
            return Err(StoreRefusal::InvalidDatabaseUrl.into());
        }
        let files = tls::Files::named_by(&url)?;
        let host = |index: usize| {
            let own = OF_A_HOST.into_iter().zip(&lists);
            let own = own.filter_map(|(name, list)| Some((name, *list.get(index).or(list.first())?)));
            let shared = url.query_pairs().filter(|(name, _)| !OF_A_HOST.contains(&&**name));
            let mut single = url.clone();
            // A socket in the authority would outrank the host of the list.
            if !lists[0].is_empty() && url.has_host() {
                _ = single.set_host(Some("localhost"));
            }
            single.query_pairs_mut().clear().extend_pairs(shared).extend_pairs(own);
            let options =
                PgConnectOptions::from_url(&single).map_err(|_| StoreRefusal::InvalidDatabaseUrl)?;
            // A pooler refuses start-up parameters that it does not know, and the store holds no floats.
            let options = options.application_name("owed").extra_float_digits(None);
            tls::secure(options.disable_statement_logging(), &single, &files)
        };
        Ok(Self { hosts: (0..count).map(host).collect::<Result<_>>()?, takes_any, files })
    }
}

/// Or the folder of its socket.
pub fn host_name(options: &PgConnectOptions) -> String {
    options.get_socket().map_or(options.get_host().into(), |path| path.display().to_string())
}

/// `host:port/database`, which holds no login and no password.
pub(super) fn place(options: &PgConnectOptions) -> String {
    format!("{}:{}/{}", host_name(options), options.get_port(), database_name(options))
}

pub fn database_name(options: &PgConnectOptions) -> &str {
    options.get_database().unwrap_or(options.get_username())
}

#[cfg(test)]
mod tests {
    use super::*;
    use sqlx::postgres::PgSslMode;

    #[test]
    fn tls_is_verified_beyond_this_machine_unless_the_url_says_otherwise() {
        for (url, verified) in [
            ("postgres://ada@db.example.com/owed", true),
            ("postgresql://ada@192.0.2.7:5433/owed", true),
            ("postgres://ada@localhost/owed?host=db.example.com", true),
            ("postgres://ada@localhost/owed?hostaddr=192.0.2.7", true),
            ("postgres://ada@127.0.0.1.example.com/owed", true),
            ("postgres://ada@localhost,db.example.com/owed", true),
            ("postgres://ada@%2Frun%2Fpostgresql,db.example.com/owed", true),
            ("postgres://ada@localhost/owed?sslrootcert=system", true),
            ("postgres://ada@db.example.com/owed?sslmode=disable", false),
            ("postgres://ada@LocalHost/owed", false),
            ("postgres://ada@127.0.0.1/owed", false),
            ("postgres://ada@[::1]/owed", false),
            ("postgres:///owed?host=/run/postgresql", false),
        ] {
            let mode = Address::parse(url).unwrap().hosts.last().unwrap().get_ssl_mode();
            assert_eq!(matches!(mode, PgSslMode::VerifyFull), verified, "{url}");
        }
    }

    #[test]
    fn several_hosts_are_read_as_psql_reads_them() {
        for (url, places) in [
            ("postgres://ada:p,w@one:5433,two/owed", ["one:5433/owed", "two:5432/owed"]),
            ("postgres://ada@one,[::1]:5433/owed?sslmode=require", ["one:5432/owed", "::1:5433/owed"]),
            ("postgres:///owed?host=one,two&port=5433", ["one:5433/owed", "two:5433/owed"]),
            ("postgres://%2Frun,two:5433/owed", ["/run:5432/owed", "two:5433/owed"]),
        ] {
            for url in [url, parse_url(url).unwrap().as_str()] {
                assert_eq!(
                    Vec::from_iter(Address::parse(url).unwrap().hosts.iter().map(place)),
                    places,
                    "{url}"
                );
            }
        }
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_by_name() {
        for (query, named) in [
            ("sslrootcert=system&sslmode=require", "verify-full"),
            ("sslcrl=revoked.pem", "sslcrl"),
            ("channel_binding=require", "channel_binding"),
            ("target_session_attrs=standby", "target_session_attrs"),
            ("host=one,two,three&port=1,2", "must look like"),
        ] {
            let Err(refusal) = Address::parse(&format!("postgres://db.example.com/owed?{query}")) else {
                panic!("{query} was taken")
            };
            assert!(refusal.message.contains(named), "{refusal}");
        }
    }
}
