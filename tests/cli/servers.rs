//! PostgreSQL servers as people really set them up: their certificates, schemas, backups and restores.

use crate::support::*;
use owed_testkit::{cluster::Cluster, postgres::psql};

/// What `owed` says on standard error.
async fn connecting(url: &str, environment: &[(&'static str, String)]) -> String {
    String::from_utf8(as_member(url, environment).await.run(&["users"]).stderr).unwrap()
}

/// As PostgreSQL's manual makes them. `more` goes to `openssl x509 -req`.
fn issue(cluster: &Cluster, name: &str, subject: &str, more: &str) {
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
    cluster.run("openssl", &format!("req -new {key} -subj /CN={subject} -keyout {name}.key -out request"));
    cluster.run("openssl", &format!("x509 -req -in request -CA ca.pem -CAkey ca.key -out {name}.crt{more}"));
}

#[tokio::test]
async fn tls_options_mean_what_they_mean_to_psql_and_a_bad_certificate_is_named_with_its_remedy() {
    let (cluster, other) = (Cluster::start_secured(), Cluster::start_secured());
    let url = |query: &str| format!("postgres://postgres@localhost:{}/owed?{query}", cluster.port);
    let file = |name: &str| cluster.file(name).display().to_string();
    as_member(&url(""), &[]).await.ok(&["init"]);
    let (ours, theirs) = (file("ca.pem"), other.root_certificate().display().to_string());
    std::fs::create_dir(cluster.file(".postgresql")).unwrap();
    std::fs::copy(&theirs, cluster.file(".postgresql/root.crt")).unwrap();
    std::fs::write(cluster.file("leaf"), "basicConstraints=CA:FALSE").unwrap();
    issue(&cluster, "old", "postgres", "");
    issue(&cluster, "new", "postgres", " -extfile leaf");
    let client = |certificate, key| format!("sslcert={}&sslkey={}", file(certificate), file(key));
    for (query, environment, said) in [
        ("sslrootcert=system".into(), Some(("SSL_CERT_FILE", ours.clone())), ""),
        ("sslrootcert=system".into(), None, "unknown authority"),
        (String::new(), Some(("PGSSLROOTCERT", "system".into())), "unknown authority"),
        (
            format!("sslmode=verify-ca&sslrootcert={theirs}"),
            Some(("SSL_CERT_FILE", ours.clone())),
            "unknown authority",
        ),
        (
            format!("sslmode=verify-full&sslrootcert={theirs}"),
            Some(("SSL_CERT_FILE", ours.clone())),
            "unknown authority",
        ),
        ("sslmode=require".into(), Some(("PGSSLROOTCERT", theirs)), "unknown authority"),
        ("sslmode=require".into(), Some(("HOME", file(""))), "unknown authority"),
        (String::new(), Some(("PGSSLMODE", "verify_full".into())), "PGSSLMODE"),
        (format!("sslmode=verify-ca&sslrootcert={}", file("leaf")), None, "leaf: it holds no certificate"),
        (client("old.crt", "old.key"), None, "old.crt: this client certificate is of X.509 version 1"),
        (client("new.crt", "old.key"), None, "new.crt: this client certificate does not belong to the key"),
        (client("new.crt", "new.key"), None, ""),
    ] {
        let error = connecting(&url(&query), environment.as_slice()).await;
        assert!(error.contains(said) && error.is_empty() == said.is_empty(), "{query}: {error}");
    }

    let verified = url(&format!("sslmode=verify-full&sslrootcert={ours}"));
    for (more, said) in
        [("", "the server's certificate is of X.509 version 1"), (" -extfile leaf", "CN alone")]
    {
        issue(&cluster, "data/server", "localhost", more);
        cluster.restart();
        let error = connecting(&verified, &[]).await;
        assert!(error.contains(said), "{error}");
    }
    let trusts_others = format!("ssl = on\nssl_ca_file = '{}'\n", file(".postgresql/root.crt"));
    std::fs::write(cluster.file("data/postgresql.auto.conf"), trusts_others).unwrap();
    cluster.restart();
    let error = connecting(&url(&client("new.crt", "new.key")), &[]).await;
    assert!(error.contains("ClientCertificateRefused"), "{error}");
}

#[tokio::test]
async fn a_store_in_its_owner_s_schema_is_dumped_by_a_reader_and_gets_its_team_back_on_a_new_server() {
    let (old, new) = (Cluster::start(), Cluster::start());
    for cluster in [&old, &new] {
        for sql in ["CREATE ROLE chief LOGIN CREATEROLE", "CREATE DATABASE owed OWNER chief"] {
            psql(&cluster.url("postgres", "postgres"), sql).await.unwrap();
        }
    }
    let set_up = "CREATE SCHEMA AUTHORIZATION chief; CREATE ROLE reader LOGIN IN ROLE pg_read_all_data";
    psql(&old.url("postgres", "owed"), set_up).await.unwrap();
    let on = async |cluster: &Cluster, login| as_member(&cluster.url(login, "owed"), &[]).await;
    let (chief, ada) = (on(&old, "chief").await, on(&old, "ada").await);
    chief.ok(&["init", "--rehearsal"]);
    chief.ok(&["users", "add", "ada:admin,worker", "ben:staff"]);
    ada.ok(&["policies", "import", EXAMPLE_BOOK]);
    let policies = ada.ok(&["policies", "export"]);
    chief.ok(&["users", "remove", "ben"]);
    on(&old, "ben").await.refused(&["dashboard"], "NotAMember");

    let dump = old.file("dump").display().to_string();
    old.run("pg_dump", &format!("-Fc --enable-row-security -f {dump} {}", old.url("reader", "owed")));
    new.run("pg_restore", &format!("--no-owner --no-acl -d {} {dump}", new.url("chief", "owed")));
    let indexed = psql(&new.url("chief", "owed"), "SELECT FROM policy_index").await;
    assert_eq!(indexed, Ok(12));
    let (chief, ada) = (on(&new, "chief").await, on(&new, "ada").await);
    let created = chief.json(&["users", "restore"]);
    assert_eq!((created.as_array().unwrap().len(), &created[0]["login"]), (1, &"ada".into()));
    assert_eq!(chief.json(&["users", "restore"]), serde_json::json!([]));
    ada.refused(&["users", "restore"], "NotTheOwner");
    assert_eq!(ada.ok(&["policies", "export"]), policies);
    ada.ok(&["work", "--once"]);
    ada.ok(&["verify"]);
    let guard = "SELECT WHERE has_function_privilege('chief.set_roles(text, text[])', 'EXECUTE')";
    assert_eq!(psql(&new.url("ada", "owed"), guard).await, Ok(0));
}
