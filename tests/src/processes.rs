//! The real binaries, each with a home of its own, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// Cargo tells a test only of its own package's binaries, so this asks it for the others.
/// A test target is named too, or Cargo would choose other features and build everything again.
static BINARIES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--bins", "--test", "system", "--message-format=json"]);
    build.args((!cfg!(debug_assertions)).then_some("--release"));
    build.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    // Some build scripts watch the variables that Cargo sets for a test, and would run again.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        build.env_remove(name);
    }
    let output = build.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    json_lines(&output.stdout)
        .iter()
        .filter_map(|message| message["executable"].as_str().map(PathBuf::from))
        .collect()
});

pub fn json_lines(output: &[u8]) -> Vec<Value> {
    String::from_utf8_lossy(output)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// `ejecta` or `ejecta-server`, with no display, and with its files under `home`.
/// `EJECTA_SERVER_BINARY` may name a server that is built already.
pub fn command(binary: &str, home: &Path) -> Command {
    let named = std::env::var_os("EJECTA_SERVER_BINARY").filter(|_| binary == "ejecta-server");
    let built = || BINARIES.iter().find(|path| path.file_stem().is_some_and(|stem| stem == binary));
    let mut command = Command::new(named.unwrap_or_else(|| built().unwrap().into()));
    for folder in ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"] {
        command.env(folder, home);
    }
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("EJECTA_PASSWORD")
        .stdin(Stdio::null());
    command
}

/// A running `ejecta-server`, which is killed on drop.
pub struct Server {
    pub address: SocketAddr,
    pub process: Child,
    pub home: TempDir,
    metrics: SocketAddr,
    output: BufReader<ChildStdout>,
}

impl Server {
    pub fn start(args: &[&str]) -> Server {
        Server::start_at("127.0.0.1:0", args)
    }

    pub fn start_at(bind: &str, args: &[&str]) -> Server {
        let home = tempfile::tempdir().unwrap();
        let mut server = command("ejecta-server", home.path());
        server.args(["--bind", bind, "--metrics", "127.0.0.1:0"]).args(args);
        let log = std::fs::File::create(home.path().join("log")).unwrap();
        let mut process = server.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (mut address, mut metrics) = (None, None);
        for line in output.by_ref().lines().map(Result::unwrap) {
            address = address.or(line.strip_prefix("listening on ").map(|at| at.parse().unwrap()));
            metrics = metrics.or(line.strip_prefix("metrics on ").map(|at| at.parse().unwrap()));
            if address.is_some() && metrics.is_some() {
                break;
            }
        }
        assert!(address.is_some(), "{}", std::fs::read_to_string(home.path().join("log")).unwrap());
        Server { address: address.unwrap(), process, home, metrics: metrics.unwrap(), output }
    }

    /// Also gives the address of its page, which has a port of its own since the game's may be taken.
    pub fn start_with_web(args: &[&str]) -> (Server, SocketAddr) {
        let mut server = Server::start(&[&["--web", "127.0.0.1:0"], args].concat());
        let web = server.output.by_ref().lines().find_map(|line| {
            line.unwrap().strip_prefix("web on http://")?.strip_suffix('/')?.parse().ok()
        });
        (server, web.unwrap())
    }

    /// Asks it to stop, and gives what it has printed since it started.
    #[cfg(unix)]
    pub fn stop(&mut self) -> String {
        // Once this is answered, it is listening for signals.
        self.admin(&["status"]);
        assert!(
            Command::new("kill").arg(self.process.id().to_string()).status().unwrap().success()
        );
        let printed = std::io::read_to_string(&mut self.output).unwrap();
        assert!(self.process.wait().unwrap().success(), "{}", self.log());
        printed
    }

    pub fn admin(&self, words: &[&str]) -> Vec<u8> {
        let output = command("ejecta-server", self.home.path()).arg("admin").args(words).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
        output.unwrap().stdout
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    /// `ejecta bot`, aimed at this server.
    pub fn bots(&self, args: &[&str]) -> Command {
        let mut bots = command("ejecta", self.home.path());
        bots.arg("bot").arg(self.address.to_string()).args(args);
        bots
    }

    /// The whole HTTP response.
    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(self.metrics).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    pub fn metric(&self, name: &str) -> f64 {
        metric_in(&self.get("/metrics"), name)
    }
}

/// A figure from `/proc/PID/status`, such as `VmRSS`.
pub fn kilobytes(process: u32, field: &str) -> std::io::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    Ok(line.split_whitespace().nth(1).unwrap().parse().unwrap())
}

/// Of the threads that it has now. `/proc/PID/stat` is too coarse for a server that is idle.
pub fn cpu_seconds(process: u32) -> Result<f64, Box<dyn std::error::Error>> {
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir(format!("/proc/{process}/task"))? {
        let figures = std::fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += figures.split(' ').next().unwrap_or_default().parse::<f64>()?;
    }
    Ok(nanoseconds / 1e9)
}

pub fn metric_in(page: &str, name: &str) -> f64 {
    page.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap()
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
