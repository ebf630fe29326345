//! Connecting this machine to a team store, and moving its embedded store to one.

use crate::{
    machine::{DATABASE_PASSWORD, DATABASE_URL, Machine, Source},
    registry::APPLICATION,
    slice::{Office, Options, Progress, STORE_FILE},
    slices::settings::StoreKind,
};
use engine::{
    Error, Invalid, Position, Result, off_thread,
    store::{Location, Store, StoreRefusal, postgres},
};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgSslMode;
use std::sync::Arc;
use url::Url;

const PASSWORD_CHARACTERS_LEAST: usize = 12;

/// What the connect screen asks for, but for the password.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TeamAddress {
    /// Or several, with commas between them. Each may then have its own `:port`.
    pub host: String,
    pub port: u16,
    pub database: String,
    pub login: String,
    /// A PEM file, where the server's certificate comes from an authority that this machine does not know.
    pub root_certificate: Option<String>,
    /// Gives up verified TLS. A server on this machine needs none anyway.
    pub unencrypted: bool,
}

impl TeamAddress {
    /// Reads a pasted `postgres://` URL. Any password in it is left out.
    pub fn from_url(url: &str) -> Result<Self> {
        let hosts = postgres::Address::parse(url)?.hosts;
        let options = &hosts[0];
        let named = hosts.iter().map(|host| match (bracketed(&postgres::host_name(host)), host.get_port()) {
            (name, port) if port == options.get_port() => name,
            (name, port) => format!("{name}:{port}"),
        });
        Ok(Self {
            host: Vec::from_iter(named).join(", "),
            port: options.get_port(),
            database: postgres::database_name(options).into(),
            login: options.get_username().into(),
            root_certificate: postgres::parameter(&postgres::parse_url(url)?, &["sslrootcert"]),
            unencrypted: options.get_socket().is_none()
                && matches!(options.get_ssl_mode(), PgSslMode::Disable),
        })
    }

    pub fn url(&self) -> Result<String> {
        let fields = [("server", &self.host), ("database", &self.database), ("login", &self.login)];
        if let Some((name, _)) = fields.iter().find(|(_, text)| text.trim().is_empty()) {
            return Err(Invalid::InvalidText(format!("give the {name}")).into());
        }
        let [_, database, login] = fields.map(|(_, text)| escaped(text.trim()));
        let hosts = self.host.split(',').map(|host| {
            let host = bracketed(host.trim());
            let own = host.rsplit_once(':').and_then(|(name, port)| Some((name, port.parse().ok()?)));
            let (name, port) = own.unwrap_or((&host, self.port));
            format!("{}:{port}", if name.starts_with('[') { name.into() } else { escaped(name) })
        });
        let hosts = Vec::from_iter(hosts).join(",");
        let mut url = postgres::parse_url(&format!("postgres://{login}@{hosts}/{database}"))?;
        if self.unencrypted {
            url.query_pairs_mut().append_pair("sslmode", "disable");
        } else if let Some(path) = self.root_certificate.as_deref().filter(|path| !path.trim().is_empty()) {
            url.query_pairs_mut().extend_pairs([("sslmode", "verify-full"), ("sslrootcert", path.trim())]);
        }
        Ok(url.into())
    }
}

fn bracketed(host: &str) -> String {
    host.parse::<std::net::Ipv6Addr>().map_or(host.into(), |ip| format!("[{ip}]"))
}

fn escaped(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

fn without_password(mut url: Url) -> Url {
    let kept: Vec<_> = url.query_pairs().into_owned().filter(|(name, _)| name != "password").collect();
    _ = url.set_password(None);
    url.set_query(None);
    for (name, value) in kept {
        url.query_pairs_mut().append_pair(&name, &value);
    }
    url
}

fn with_password(url: &str, password: &str) -> Result<String> {
    let mut url = postgres::parse_url(url)?;
    if !password.is_empty() {
        url = without_password(url);
        url.query_pairs_mut().append_pair("password", password);
    }
    Ok(url.into())
}

/// Makes a URL the data folder's store, with its password in the keychain, and says why not if that failed.
async fn remember(mut machine: Machine, url: &str, password: &str) -> Result<(Machine, Option<Error>)> {
    let (url, password) = (without_password(postgres::parse_url(url)?), password.to_owned());
    let save = move || {
        // The old password goes first, so that it is never offered to another server.
        let forgotten = match machine.source(&DATABASE_PASSWORD) {
            Source::Keychain => machine.save(DATABASE_PASSWORD.key, ""),
            _ => Ok(()),
        };
        let saved = forgotten.and_then(|()| machine.save(DATABASE_URL.key, url.as_str()));
        let saved = match password.is_empty() {
            true => saved,
            false => saved.and_then(|()| machine.save(DATABASE_PASSWORD.key, &password)),
        };
        (machine, saved.err())
    };
    off_thread(|| Ok(save())).await
}

impl Options {
    /// `None` for an embedded store.
    pub fn team_address(&self) -> Option<TeamAddress> {
        let Location::Postgres(url) = self.location() else { return None };
        TeamAddress::from_url(&url).ok()
    }

    /// The location, with this machine's password if the URL has none. One from the keychain goes only to the
    /// address that it was saved for.
    pub async fn unlocked_location(&self) -> Result<Location> {
        let Location::Postgres(url) = self.location() else { return Ok(self.location()) };
        let (parsed, machine) = (postgres::parse_url(&url)?, self.machine.clone());
        let has_its_own =
            parsed.password().is_some() || postgres::parameter(&parsed, &["password"]).is_some();
        let is_elsewhere = machine.source(&DATABASE_PASSWORD) == Source::Keychain
            && (machine.source(&DATABASE_URL), machine.text(&DATABASE_URL)) != (Source::File, Some(&url));
        if has_its_own || is_elsewhere {
            return Ok(Location::Postgres(url));
        }
        let password = off_thread(move || Ok(machine.secret(&DATABASE_PASSWORD))).await?;
        Ok(Location::Postgres(with_password(
            &url,
            password.as_ref().map_or("", ExposeSecret::expose_secret),
        )?))
    }
}

/// An office on a team store that this data folder opens from now on.
pub struct Connected {
    pub office: Office,
    /// Why the address or password could not be saved. The office works all the same, until the program ends.
    pub not_remembered: Option<Error>,
}

impl Office {
    /// Opens a team store, or with `create` makes one, and only then saves its address and the password. An empty
    /// password leaves it to the URL, the machine's settings or the server.
    pub async fn connect(
        options: Options,
        url: &str,
        password: &str,
        create: Option<StoreKind>,
    ) -> Result<Connected> {
        let options = Options { database_url: Some(with_password(url, password)?), ..options };
        let office = match create {
            Some(kind) => Self::create(options, kind).await?,
            None => Self::open(options).await?,
        };
        office.remembered(password).await
    }

    /// The person's own. The office that comes back can be opened again with the new password.
    pub async fn change_password(&self, password: &str) -> Result<Connected> {
        self.require_team()?;
        if password.chars().count() < PASSWORD_CHARACTERS_LEAST || password.trim() != password {
            let rule = "a password has at least 12 characters, and no space at either end";
            return Err(Invalid::InvalidText(rule.into()).into());
        }
        self.store().change_password(password).await?;
        self.clone().remembered(password).await
    }

    async fn remembered(mut self, password: &str) -> Result<Connected> {
        let Location::Postgres(url) = self.options.location() else { unreachable!("this is a team store") };
        let options = Arc::make_mut(&mut self.options);
        options.database_url = Some(with_password(&url, password)?);
        let mut not_remembered = None;
        if !password.is_empty() || options.machine.text(&DATABASE_URL) != Some(&url) {
            (options.machine, not_remembered) = remember(options.machine.clone(), &url, password).await?;
        }
        Ok(Connected { office: self, not_remembered })
    }

    /// Freezes the data folder's embedded store, carries it to an empty database, checks the copy and connects to
    /// it. Gives the number of events too. After a crash, the same call finishes the move.
    pub async fn move_to(
        options: Options,
        url: &str,
        password: &str,
        progress: Progress<'_>,
    ) -> Result<(Connected, Position)> {
        let file = Location::Embedded(options.machine.data_dir().join(STORE_FILE));
        let source = Store::open(&file, false, &APPLICATION).await?;
        if source.head().await?.position == 0 {
            return Err(StoreRefusal::StoreNotFound.into());
        }
        let there = Options { database_url: Some(with_password(url, password)?), ..options.clone() };
        let target = Store::open(&there.unlocked_location().await?, true, &APPLICATION).await?;
        let events = source.move_to(&target, &|done, all| progress(done, Some(all))).await;
        source.close().await;
        target.close().await;
        let events = events?;
        Ok((Self::connect(options, url, password, None).await?, events))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_survives_its_url_whatever_its_names_hold() {
        for host in ["db.example.com", "/run/postgresql", "[::1]", "one.example.com, [::1]:5434, two"] {
            let address = TeamAddress {
                host: host.into(),
                port: 5433,
                database: "owed/ü?x".into(),
                login: "ada@example.com".into(),
                root_certificate: Some("/etc/our ca&co.pem".into()),
                unencrypted: false,
            };
            let url = with_password(&address.url().unwrap(), "p@ss/&word").unwrap();
            assert_eq!(TeamAddress::from_url(&url).unwrap(), address);
            assert_eq!(without_password(url.parse().unwrap()).as_str(), address.url().unwrap());
        }
    }
}
