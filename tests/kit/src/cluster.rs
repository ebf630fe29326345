//! A PostgreSQL server of one test's own, for restarts, passwords and TLS.

use std::{
    net::TcpListener,
    path::PathBuf,
    process::{Command, Stdio},
};
use tempfile::TempDir;

/// A name in a secured cluster's certificate, beside `localhost`. Reach it with `hostaddr=127.0.0.1`.
pub const CERTIFIED_HOST: &str = "db.example.com";

/// Listens on loopback, and is stopped when it is dropped. The superuser `postgres` needs no password.
pub struct Cluster {
    folder: TempDir,
    pub port: u16,
}

impl Cluster {
    /// Every login is trusted.
    pub fn start() -> Self {
        let cluster = Self::create();
        cluster.control("start", "fast");
        cluster
    }

    /// Other logins need their password, and TLS is on offer. A login named `remote` is let in only over TLS.
    pub fn start_secured() -> Self {
        let cluster = Self::create();
        let key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
        cluster.run("openssl", &format!("{key} -subj /CN=Example -keyout ca.key -out ca.pem"));
        let server = format!(
            "{key} -subj /CN={CERTIFIED_HOST} -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE \
             -addext subjectAltName=DNS:{CERTIFIED_HOST},DNS:localhost -keyout data/server.key -out data/server.crt"
        );
        cluster.run("openssl", &server);
        let rules = "host all postgres 127.0.0.1/32 trust\nhostnossl all remote 127.0.0.1/32 reject\n\
                     host all all 127.0.0.1/32 scram-sha-256\n";
        std::fs::write(cluster.folder.path().join("data/pg_hba.conf"), rules).unwrap();
        std::fs::write(cluster.folder.path().join("data/postgresql.auto.conf"), "ssl = on\n").unwrap();
        cluster.control("start", "fast");
        cluster
    }

    /// A streaming standby of the server at this port.
    pub fn standby_of(port: u16) -> Self {
        let cluster = Self::made_by(
            "pg_basebackup",
            &format!("-D data -R -c fast --no-sync -U postgres -h 127.0.0.1 -p {port}"),
        );
        cluster.control("start", "fast");
        cluster
    }

    fn create() -> Self {
        Self::made_by("initdb", "-D data -U postgres -A trust -E UTF8 --no-locale --no-sync")
    }

    fn made_by(program: &str, arguments: &str) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let cluster = Self { folder: TempDir::new().unwrap(), port };
        if is_root() {
            assert!(
                Command::new("chown").arg("postgres").arg(cluster.folder.path()).status().unwrap().success()
            );
        }
        cluster.run(program, arguments);
        let settings = format!(
            "port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off\n"
        );
        std::fs::write(cluster.folder.path().join("data/postgresql.conf"), settings).unwrap();
        cluster
    }

    pub fn url(&self, login: &str, database: &str) -> String {
        format!("postgres://{login}@127.0.0.1:{}/{database}", self.port)
    }

    pub fn root_certificate(&self) -> PathBuf {
        self.file("ca.pem")
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Ends the server without a checkpoint, as a crash would.
    pub fn crash(&self) {
        self.control("stop", "immediate");
    }

    pub fn start_again(&self) {
        self.control("start", "fast");
    }

    pub fn promote(&self) {
        self.run("pg_ctl", "-D data -w -t 180 promote");
    }

    /// Takes up new certificates and settings before it returns.
    pub fn restart(&self) {
        self.control("restart", "fast");
    }

    fn control(&self, action: &str, mode: &str) {
        self.run("pg_ctl", &format!("-D data -l log -w -t 180 -m {mode} {action}"));
    }

    /// In the cluster's folder, as the server's user. Spaces separate the arguments.
    pub fn run(&self, program: &str, arguments: &str) {
        let output = self.command(program, arguments).output();
        let output = output.unwrap_or_else(|cause| panic!("{program} must be installed: {cause}"));
        assert!(
            output.status.success(),
            "{program} {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        // Debian keeps the server's programs off the PATH.
        let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let found =
            versions.map(|version| version.path().join("bin").join(program)).filter(|path| path.exists());
        let program = found.max().unwrap_or(program.into());
        // PostgreSQL will not run as root.
        let mut command = Command::new(if is_root() { "runuser".into() } else { program.clone() });
        if is_root() {
            command.args(["-u", "postgres", "--"]).arg(program);
        }
        command.args(arguments.split(' ')).current_dir(self.folder.path()).stdin(Stdio::null());
        command
    }
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}

impl Drop for Cluster {
    fn drop(&mut self) {
        _ = self.command("pg_ctl", "-D data -w -m immediate stop").output();
    }
}
