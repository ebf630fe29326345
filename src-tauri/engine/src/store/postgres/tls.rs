//! psql's TLS options, and what to do about a certificate that cannot be used.

use super::{
    address::{host_name, place, setting},
    session::CONNECT_TIMEOUT,
};
use crate::{Error, Refusal, Result, store::StoreRefusal::UnusableParameter};
use rustls::{
    CertificateError, ClientConfig, RootCertStore,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, pem::PemObject},
    sign::CertifiedKey,
};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use std::{
    io,
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};
use tokio_rustls::TlsConnector;
use url::Url;

/// Options that the driver would ignore, each with its variable and the values that ask for nothing more.
const UNSUPPORTED: &[(&str, &str, &[&str])] = &[
    ("sslcrl", "PGSSLCRL", &[]),
    ("sslcrldir", "PGSSLCRLDIR", &[]),
    ("sslpassword", "", &[]),
    ("channel_binding", "PGCHANNELBINDING", &["disable", "prefer"]),
    ("gssencmode", "PGGSSENCMODE", &["disable", "prefer"]),
    ("require_auth", "PGREQUIREAUTH", &[]),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
];

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum TlsRefusal {
    #[error("no verified TLS connection could be made: {0}")]
    TlsNotVerified(String),
    #[error("{}: {remedy}", file.display())]
    CertificateUnusable { file: PathBuf, remedy: String },
    #[error(
        "the server does not accept this machine's client certificate ({0}). Give one from the authority in its ssl_ca_file, with sslcert and sslkey"
    )]
    ClientCertificateRefused(String),
}

impl Refusal for TlsRefusal {}

#[derive(Clone)]
pub(super) struct Files {
    /// The word `system` stands for the authorities that the machine trusts.
    authority: Option<PathBuf>,
    certificate_and_key: Option<(PathBuf, PathBuf)>,
}

/// Where psql looks for a file that is not named.
fn usual(name: &str) -> Option<PathBuf> {
    let folder = match cfg!(windows) {
        true => PathBuf::from(std::env::var_os("APPDATA")?).join("postgresql"),
        false => std::env::home_dir()?.join(".postgresql"),
    };
    Some(folder.join(name)).filter(|file| file.is_file())
}

impl Files {
    pub fn named_by(url: &Url) -> Result<Self> {
        for (name, variable, harmless) in UNSUPPORTED {
            if setting(url, &[name], variable).is_some_and(|value| !harmless.contains(&&*value)) {
                let cause = format!("Owed cannot honour {name}. Leave it out, and use sslmode=verify-full");
                return Err(UnusableParameter(cause).into());
            }
        }
        let file = |names, variable, name| setting(url, names, variable).map(PathBuf::from).or(usual(name));
        let key = file(&["sslkey", "ssl-key"], "PGSSLKEY", "postgresql.key");
        let certificate_and_key = match (file(&["sslcert", "ssl-cert"], "PGSSLCERT", "postgresql.crt"), key) {
            (Some(_), None) => {
                Err(UnusableParameter("a client certificate needs its key, in sslkey".into()))?
            }
            (certificate, key) => certificate.zip(key),
        };
        let authority = file(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT", "root.crt");
        Ok(Self { authority, certificate_and_key })
    }

    fn own_authority(&self) -> Option<&Path> {
        self.authority.as_deref().filter(|file| *file != Path::new("system"))
    }

    /// In a handshake, a fault of these files would look like one of the server's certificate.
    pub fn check(&self, mode: PgSslMode) -> Result<()> {
        let unusable = |file: &Path, remedy: &str| TlsRefusal::CertificateUnusable {
            file: file.into(),
            remedy: remedy.into(),
        };
        let read = |file: &Path| std::fs::read(file).map_err(|cause| Error::file(file, cause));
        let certificates = |file: &Path| -> Result<Vec<CertificateDer<'static>>> {
            let all: Option<Vec<_>> = CertificateDer::pem_slice_iter(&read(file)?).map(Result::ok).collect();
            let remedy = "it holds no certificate in PEM form. Convert it with `openssl x509 -inform DER`";
            Ok(all.filter(|all| !all.is_empty()).ok_or_else(|| unusable(file, remedy))?)
        };
        if let (Some(file), PgSslMode::VerifyCa | PgSslMode::VerifyFull) = (self.own_authority(), mode) {
            for certificate in certificates(file)? {
                RootCertStore::empty().add(certificate).map_err(|cause| unusable(file, &remedy(&cause)))?;
            }
        }
        if let Some((file, key_file)) = &self.certificate_and_key
            && !matches!(mode, PgSslMode::Disable)
        {
            let key = PrivateKeyDer::from_pem_slice(&read(key_file)?).map_err(|_| {
                unusable(key_file, "it holds no key without a passphrase. Make one with `openssl pkey`")
            })?;
            CertifiedKey::from_der(certificates(file)?, key, &provider())
                .map_err(|cause| unusable(file, &format!("this client certificate {}", remedy(&cause))))?;
        }
        Ok(())
    }

    /// The driver trusts the system's authorities beside a named one, where psql trusts that one alone. So each server
    /// is first shown to it in a handshake of its own. Any other fault is left for the driver to find.
    pub async fn require_own_authority(&self, options: &PgConnectOptions) -> Result<()> {
        let (Some(file), PgSslMode::VerifyCa | PgSslMode::VerifyFull) =
            (self.own_authority(), options.get_ssl_mode())
        else {
            return Ok(());
        };
        let silent =
            |_| Error::unavailable("StoreUnavailable", format!("{}: it does not answer", place(options)));
        let Err(failure) = timeout(CONNECT_TIMEOUT, handshake(file, options)).await.map_err(silent)? else {
            return Ok(());
        };
        match failure.get_ref().and_then(|cause| cause.downcast_ref()) {
            Some(rustls::Error::InvalidCertificate(
                CertificateError::UnknownIssuer | CertificateError::BadSignature,
            )) => refusal(&failure.into()).map_or(Ok(()), Err),
            _ => Ok(()),
        }
    }
}

async fn handshake(authority: &Path, options: &PgConnectOptions) -> io::Result<()> {
    /// The length and the code of PostgreSQL's SSLRequest.
    const ASK_FOR_TLS: u64 = 8 << 32 | 80_877_103;
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(
        CertificateDer::pem_file_iter(authority).map_err(io::Error::other)?.flatten(),
    );
    let config = ClientConfig::builder_with_provider(provider().into()).with_safe_default_protocol_versions();
    let config = config.map_err(io::Error::other)?.with_root_certificates(roots).with_no_client_auth();
    let host = options.get_host().trim_matches(['[', ']']);
    let mut socket = TcpStream::connect((host, options.get_port())).await?;
    socket.write_u64(ASK_FOR_TLS).await?;
    if socket.read_u8().await? == b'S' {
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        TlsConnector::from(Arc::new(config)).connect(name, socket).await?;
    }
    Ok(())
}

#[allow(deprecated, reason = "it is the one that sqlx uses")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// As psql, except that a host beyond this machine must prove its name unless `sslmode` says otherwise.
pub(super) fn secure(options: PgConnectOptions, url: &Url, files: &Files) -> Result<PgConnectOptions> {
    use PgSslMode::*;
    let is_loopback = |host: &str| {
        host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    };
    let is_local = is_loopback(options.get_host())
        && setting(url, &["hostaddr"], "PGHOSTADDR").as_deref().is_none_or(is_loopback);
    let chosen = setting(url, &["sslmode", "ssl-mode"], "PGSSLMODE").map(|mode| mode.parse()).transpose();
    let chosen = chosen.map_err(|_| UnusableParameter("PGSSLMODE names no sslmode".into()))?;
    let trusts_system = files.authority.is_some() && files.own_authority().is_none();
    let mode = match chosen {
        _ if host_name(&options).starts_with('/') => Disable,
        None if is_local && !trusts_system => Prefer,
        None | Some(VerifyFull) => VerifyFull,
        Some(mode) if trusts_system || (matches!(mode, VerifyCa) && files.authority.is_none()) => {
            let cause = "anyone can get a certificate from the system's authorities, so they count only with \
                         sslmode=verify-full. Use that, or name your own authority in sslrootcert";
            return Err(UnusableParameter(cause.into()).into());
        }
        Some(Require) if files.authority.is_some() => VerifyCa,
        // The driver's `allow` never tries TLS, even where the server demands it.
        Some(Allow) => Prefer,
        Some(mode) => mode,
    };
    let options = match files.own_authority() {
        Some(file) => options.ssl_root_cert(file),
        None => options.ssl_root_cert_from_pem(Vec::new()),
    };
    Ok(match &files.certificate_and_key {
        Some((certificate, key)) => options.ssl_client_cert(certificate).ssl_client_key(key).ssl_mode(mode),
        None => options.ssl_mode(mode),
    })
}

/// `None` if the failure to connect has nothing to do with TLS.
pub(super) fn refusal(cause: &sqlx::Error) -> Option<Error> {
    use rustls::AlertDescription::*;
    let refusal = match cause {
        sqlx::Error::Tls(cause) => {
            TlsRefusal::TlsNotVerified(format!("{cause}. The server needs `ssl = on` and a certificate"))
        }
        sqlx::Error::Database(said) if said.message().contains("client certificate") => {
            TlsRefusal::ClientCertificateRefused(said.message().into())
        }
        sqlx::Error::Io(cause) => match cause.get_ref()?.downcast_ref()? {
            alert @ rustls::Error::AlertReceived(
                BadCertificate
                | UnsupportedCertificate
                | CertificateRevoked
                | CertificateExpired
                | CertificateUnknown
                | UnknownCA
                | CertificateRequired
                | DecryptError,
            ) => TlsRefusal::ClientCertificateRefused(alert.to_string()),
            cause => TlsRefusal::TlsNotVerified(format!("the server's certificate {}", remedy(cause))),
        },
        _ => return None,
    };
    Some(refusal.into())
}

/// Worded to follow "the certificate".
fn remedy(cause: &rustls::Error) -> String {
    use {CertificateError::*, rustls::Error::*};
    // rustls hands these on from webpki, with no variant of its own.
    let is = |name: &str| cause.to_string().contains(name);
    match cause {
        _ if is("UnsupportedCertVersion") => {
            "is of X.509 version 1. Issue it again as version 3, by giving `openssl x509 -req` an -extfile with a \
             subjectAltName"
        }
        _ if is("CaUsedAsEndEntity") => "is that of an authority. Issue it again with basicConstraints=CA:FALSE",
        InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            "is not for this host name. Use a name from its subjectAltName, or issue it again with one: a name in \
             the CN alone does not count"
        }
        InvalidCertificate(UnknownIssuer | BadSignature) => {
            "is from an unknown authority. Give that authority's certificate in the app, or with ?sslrootcert=FILE"
        }
        InvalidCertificate(Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. }) => {
            "is not valid at this time. Check this machine's clock, or renew it"
        }
        InconsistentKeys(_) => "does not belong to the key in sslkey. Give the key that it was issued for",
        _ => return format!("cannot be used ({cause}). Issue it again, with a 2048-bit RSA or a P-256 key"),
    }
    .into()
}
