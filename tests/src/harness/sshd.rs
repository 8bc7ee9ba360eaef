//! A remote host, simulated by an SSH server on loopback.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::{Command, Stdio},
};

use super::{home::Home, process::Process, wait::wait_until};

/// A real sshd with the host alias `devbox`. Its logins use a separate scratch home.
pub struct Sshd {
    _server: Process,
    pub home: Home,
}

impl Sshd {
    pub fn start() -> Self {
        let home = Home::default();
        let root = home.root.path().display();
        let key_path = home.root.path().join("key");
        home.run(
            "ssh-keygen",
            &[
                "-q",
                "-t",
                "ed25519",
                "-N",
                "",
                "-f",
                key_path.to_str().unwrap(),
            ],
        );
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let variables: String = home
            .env
            .iter()
            .map(|(name, value)| format!(" \"{name}={}\"", value.display()))
            .collect();
        let server_config = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {root}/key\nAuthorizedKeysFile {root}/key.pub\nPidFile none\n\
             StrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\nSetEnv{variables}\n"
        );
        let client_config = format!(
            "Host devbox\nHostName 127.0.0.1\nPort {port}\nIdentityFile {root}/key\nIdentitiesOnly yes\nBatchMode yes\n\
             UserKnownHostsFile /dev/null\nStrictHostKeyChecking no\nLogLevel error\n"
        );
        fs::write(format!("{root}/sshd_config"), server_config).unwrap();
        fs::write(format!("{root}/ssh_config"), client_config).unwrap();
        // Only an sshd that runs as root needs this directory, and only root can create it.
        let _ = fs::create_dir("/run/sshd");
        let server = Process::spawn(home.build_command("/usr/sbin/sshd").args([
            "-D",
            "-f",
            &format!("{root}/sshd_config"),
        ]));
        wait_until("sshd", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self {
            _server: server,
            home,
        }
    }

    /// Returns the path of the host's copy of `sayso` or `sayso-hook`.
    pub fn get_program_path(&self, name: &str) -> PathBuf {
        self.home.root.path().join(name)
    }

    /// Copies `sayso` and `sayso-hook` to the host, and runs `sayso install` there.
    pub fn install_sayso(&self) {
        for name in ["sayso", "sayso-hook"] {
            self.home.run(
                "cp",
                &[
                    Home::get_program_path(name).to_str().unwrap(),
                    self.get_program_path(name).to_str().unwrap(),
                ],
            );
        }
        self.home
            .run(self.get_program_path("sayso"), &["install", "--yes"]);
    }

    /// Builds a `sayso ssh` command in `local_home` that runs `command`, with its environment, on
    /// the host.
    pub fn build_ssh_command(&self, local_home: &Home, command: &Command) -> Command {
        let variables = command
            .get_envs()
            .filter_map(|(name, value)| Some(format!("{}={}", name.display(), value?.display())));
        let arguments = [command.get_program()]
            .into_iter()
            .chain(command.get_args())
            .map(|word| word.display().to_string());
        let arguments: Vec<_> = variables.chain(arguments).collect();
        let command_line = shlex::try_join(arguments.iter().map(String::as_str)).unwrap();
        let mut ssh = local_home.build_sayso_command();
        ssh.args(["ssh", "devbox", "-F"])
            .arg(self.home.root.path().join("ssh_config"));
        ssh.arg(format!("cd ~/shop && exec env {command_line}"));
        ssh
    }

    /// Opens a persistent connection, and returns once its socket is forwarded.
    pub fn open_connection(&self, local_home: &Home) -> Process {
        let marker_directory = tempfile::tempdir_in(self.home.root.path()).unwrap();
        let mut remote_command = Command::new("sh");
        remote_command
            .args(["-c", r#"rmdir "$0" && exec cat"#])
            .arg(marker_directory.path());
        let connection = Process::spawn(
            self.build_ssh_command(local_home, &remote_command)
                .stdin(Stdio::piped()),
        );
        wait_until("the connection", || !marker_directory.path().exists());
        connection
    }
}
