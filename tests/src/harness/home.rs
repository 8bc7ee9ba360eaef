//! A scratch home directory, and helpers that run Sayso's programs in it.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

use super::{
    files::{get_xtask_path, write_file},
    process::Process,
    wait::wait_until,
};
use crate::payloads::load_payload_with;

/// A scratch home directory with one project, and the complete environment of its processes.
pub struct Home {
    pub path: PathBuf,
    /// A repository named `shop`, on the branch `fix/checkout`.
    pub project: PathBuf,
    pub env: BTreeMap<&'static str, OsString>,
    pub root: TempDir,
}

impl Default for Home {
    fn default() -> Self {
        // All tests share one process, and some hold hundreds of forwarders' pipes.
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(
            Resource::Nofile,
            Rlimit {
                current: maximum.map(|limit| limit.min(16_384)),
                maximum,
            },
        )
        .unwrap();
        let root = tempfile::Builder::new()
            .prefix("sayso-")
            .tempdir_in("/tmp")
            .unwrap();
        let path = root.path().join("José M");
        let project = path.join("shop");
        fs::create_dir_all(&project).unwrap();
        let search_path = format!("{}:/usr/local/bin:/usr/bin:/bin", root.path().display());
        let env = [
            ("HOME", path.as_os_str()),
            ("PATH", search_path.as_ref()),
            ("LANG", "C.UTF-8".as_ref()),
        ];
        let home = Self {
            env: env.map(|(name, value)| (name, value.to_owned())).into(),
            path,
            project,
            root,
        };
        assert!(
            home.build_command("git")
                .args(["init", "--quiet", "--initial-branch=fix/checkout"])
                .status()
                .unwrap()
                .success()
        );
        home.install_client_stubs("2.1.358");
        home
    }
}

impl Home {
    /// Returns the path of the built program `name` in the directory `SAYSO_TEST_PROGRAMS`.
    pub fn get_program_path(name: &str) -> PathBuf {
        let program = get_xtask_path("SAYSO_TEST_PROGRAMS").join(name);
        assert!(
            program.is_file(),
            "{} is not built: run the tests with `cargo xtask test`",
            program.display()
        );
        program
    }

    /// Puts `claude` and `codex` stubs first on `PATH`, so that a version check never runs an
    /// installed client. The `claude` stub reports `version`.
    pub fn install_client_stubs(&self, version: &str) {
        // A child process writes the stubs. If this process did, another test's fork could inherit
        // the descriptor, and exec would fail with ETXTBSY.
        let script = r#"cd "$0" && printf '#!/bin/sh\necho "%s (Claude Code)"\n' "$1" > claude &&
            printf '#!/bin/sh\necho codex-cli 0.177.4\n' > codex && chmod +x claude codex"#;
        self.run(
            "sh",
            &["-c", script, self.root.path().to_str().unwrap(), version],
        );
    }

    pub fn build_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.env)
            .current_dir(&self.project)
            .stdin(Stdio::null());
        command
    }

    pub fn build_sayso_command(&self) -> Command {
        self.build_command(Self::get_program_path("sayso"))
    }

    /// Runs `program`, asserts that it succeeds, and returns its stdout.
    #[track_caller]
    pub fn run(&self, program: impl AsRef<OsStr>, args: &[&str]) -> String {
        let output = self.build_command(program).args(args).output().unwrap();
        assert!(output.status.success(), "{args:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn run_sayso(&self, args: &[&str]) -> String {
        self.run(Self::get_program_path("sayso"), args)
    }

    /// Runs `sayso`, asserts that it fails, and returns its stderr.
    #[track_caller]
    pub fn run_sayso_expecting_failure(&self, args: &[&str]) -> String {
        let output = self.build_sayso_command().args(args).output().unwrap();
        assert!(!output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn get_status(&self) -> Value {
        serde_json::from_str(&self.run_sayso(&["status", "--json"])).unwrap()
    }

    pub fn count_pending_requests(&self) -> usize {
        self.get_status()["waiting"].as_array().unwrap().len()
    }

    /// Returns the names of the `sayso doctor` checks whose level is not `ok`. A failure has the
    /// suffix `!`; a warning has none.
    pub fn get_doctor_findings(&self) -> Vec<String> {
        let output = self
            .build_sayso_command()
            .args(["doctor", "--json"])
            .output()
            .unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let findings: Vec<_> = report["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["level"] != "ok")
            .collect();
        assert!(findings.iter().all(|check| check["fix"].is_string()));
        let has_passed = findings.iter().all(|check| check["level"] == "warning");
        assert_eq!(report["ok"].as_bool(), Some(has_passed));
        assert_eq!(output.status.success(), has_passed);
        let format_finding = |check: &&Value| {
            let name = check["name"].as_str().unwrap();
            let suffix = if check["level"] == "warning" { "" } else { "!" };
            format!("{name}{suffix}")
        };
        findings.iter().map(format_finding).collect()
    }

    pub fn write_config(&self, text: &str) {
        write_file(&self.get_config_path(), text);
    }

    /// Returns the contents of `config.toml`, or an empty string if it does not exist.
    pub fn read_config(&self) -> String {
        fs::read_to_string(self.get_config_path()).unwrap_or_default()
    }

    pub fn get_config_path(&self) -> PathBuf {
        self.path.join(".config/sayso/config.toml")
    }

    /// Runs `sayso host add` for `name` and returns the path of that host's socket.
    pub fn add_host(&self, name: &str) -> PathBuf {
        PathBuf::from(self.run_sayso(&["host", "add", name]).trim_end()).join("hook.sock")
    }

    pub fn get_history(&self) -> Value {
        serde_json::from_str(&self.run_sayso(&["history", "--json"])).unwrap()
    }

    /// Waits until the history's outcomes equal `expected_outcomes`, newest first.
    #[track_caller]
    pub fn wait_for_outcomes(&self, expected_outcomes: &[&str]) {
        wait_until(&expected_outcomes.join(", "), || {
            self.get_history()
                .as_array()
                .unwrap()
                .iter()
                .map(|row| &row["outcome"])
                .eq(expected_outcomes)
        });
    }

    /// Builds a forwarder command with stdin, stdout and stderr piped.
    pub fn build_forwarder_command(&self) -> Command {
        let mut command = self.build_command(Self::get_program_path("sayso-hook"));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Returns the captured payload `name` for session `one` in this project, with `fields`
    /// replaced.
    pub fn build_event(&self, name: &str, fields: &Value) -> Value {
        let mut overrides = json!({"session_id": "one", "cwd": self.project});
        overrides
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        load_payload_with(name, &overrides)
    }

    /// Starts the forwarder with the payload from [`Self::build_event`].
    pub fn send_event(&self, name: &str, fields: &Value) -> Process {
        self.send_event_with_command(&mut self.build_forwarder_command(), name, fields)
    }

    /// Like [`Self::send_event`], but runs `command`.
    pub fn send_event_with_command(
        &self,
        command: &mut Command,
        name: &str,
        fields: &Value,
    ) -> Process {
        let mut forwarder = Process::spawn(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped()),
        );
        forwarder.write_and_close_stdin(self.build_event(name, fields).to_string());
        forwarder
    }

    /// Starts the forwarder on a request to run `command`.
    pub fn request_permission(&self, command: &str) -> Process {
        self.send_event(
            "PermissionRequest.bash_simple",
            &json!({"tool_input": {"command": command}}),
        )
    }

    pub fn get_socket_path(&self) -> PathBuf {
        self.path.join(".local/state/sayso/run/app.sock")
    }

    pub fn read_log(&self) -> String {
        fs::read_to_string(self.path.join(".local/share/sayso/logs/sayso_rCURRENT.log"))
            .unwrap_or_default()
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("The app's log:\n{}", self.read_log());
        }
        // A process that left its process group, such as a background session's supervisor, is
        // identified by its HOME variable.
        let home_variable = format!("HOME={}", self.path.display());
        for entry in fs::read_dir("/proc").unwrap().flatten() {
            let Some(pid) = entry
                .file_name()
                .to_str()
                .and_then(|name| Pid::from_raw(name.parse().ok()?))
            else {
                continue;
            };
            let environment = fs::read(entry.path().join("environ")).unwrap_or_default();
            let mut variables = environment.split(|&byte| byte == 0);
            if variables.any(|variable| variable == home_variable.as_bytes()) {
                let _ = kill_process(pid, Signal::KILL);
            }
        }
    }
}
