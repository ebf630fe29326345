//! A desktop session of a test's own: a home folder, an X server and a session bus.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::Duration,
};
use tempfile::TempDir;

/// A bus that starts no services, so a test meets no portal, keychain or tray that it did not bring.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"#;

pub struct Session {
    pub home: TempDir,
    pub bus: String,
    display: String,
    /// Given to the app on top of the session's own.
    pub environment: Vec<(String, String)>,
    /// Each leads a process group, as the app outlives the driver that started it.
    leaders: Vec<Child>,
}

impl Session {
    pub fn start() -> Self {
        let home = tempfile::tempdir().unwrap();
        let config = home.path().join("bus.xml");
        std::fs::write(&config, BUS).unwrap();
        let (bus, display) = Default::default();
        let mut session = Self { home, bus, display, environment: Vec::new(), leaders: Vec::new() };
        let screen = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        session.display = format!(":{}", session.first_line_of(Command::new("Xvfb").args(screen)));
        let bus = ["--nofork", "--print-address", "--config-file"];
        session.bus = session.first_line_of(Command::new("dbus-daemon").args(bus).arg(config));
        session
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home.path().join("data")
    }

    /// Writes a file in the home folder, and gives its path as a person would type it.
    pub fn file(&self, name: &str, text: &str) -> String {
        let path = self.home.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    }

    /// A program that sees this session and nothing of the developer's own.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home.path());
        command.env("DISPLAY", &self.display).env("DBUS_SESSION_BUS_ADDRESS", &self.bus);
        command.env("OWED_DATA_DIR", self.data_dir()).env("LANG", "C.UTF-8").env("NO_AT_BRIDGE", "1");
        command.envs(self.environment.iter().cloned());
        command
    }

    fn spawn(&mut self, command: &mut Command) -> &mut Child {
        let started = command.process_group(0).stderr(Stdio::null()).spawn();
        self.leaders.push(started.unwrap_or_else(|cause| panic!("{:?}: {cause}", command.get_program())));
        self.leaders.last_mut().unwrap()
    }

    fn first_line_of(&mut self, command: &mut Command) -> String {
        let output = self.spawn(command.stdout(Stdio::piped())).stdout.as_mut().unwrap();
        BufReader::new(output).lines().next().expect("it says where it listens").unwrap()
    }

    /// Starts GNOME's Secret Service on this session's bus, with an unlocked keyring in the session's home folder.
    pub async fn start_keychain(&mut self) {
        let mut daemon = self.command("gnome-keyring-daemon");
        daemon
            .args(["--foreground", "--unlock", "--components=secrets"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null());
        self.spawn(&mut daemon).stdin.take().unwrap().write_all(b"not-a-secret").unwrap();
        let mut ask = self.command("dbus-send");
        ask.args(["--print-reply", "--dest=org.freedesktop.secrets", "/", "org.freedesktop.DBus.Peer.Ping"]);
        let answering = async {
            while !ask.output().unwrap().status.success() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(90), answering).await.expect("the keychain answers");
    }

    pub async fn start_driver(&mut self) -> String {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut driver = self.command("WebKitWebDriver");
        self.spawn(driver.arg(format!("--port={}", address.port())).env("TAURI_WEBVIEW_AUTOMATION", "true"));
        let listening = async {
            while TcpStream::connect(address).is_err() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(90), listening).await.expect("the driver listens");
        format!("http://{address}")
    }

    /// Does what a window manager would: `close` asks the window to close, `state` says shown, hidden or gone.
    pub fn window_manager(&self, verb: &str) -> String {
        self.script("window_manager.py", &[verb])
    }

    /// Drags files onto the middle of the window, and lets go.
    pub fn drop_files(&self, paths: &[&str]) {
        self.script("drop.py", paths);
    }

    fn script(&self, name: &str, arguments: &[&str]) -> String {
        let script = format!("{}/src/{name}", env!("CARGO_MANIFEST_DIR"));
        let output = self
            .command("timeout")
            .args(["90", "/usr/bin/python3", &script])
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().into()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        for leader in self.leaders.iter_mut().rev() {
            let _ = Command::new("sh").arg("-c").arg(format!("kill -TERM -{}", leader.id())).status();
            let _ = leader.wait();
        }
    }
}
