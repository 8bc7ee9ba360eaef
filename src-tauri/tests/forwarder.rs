//! The forwarder and its socket or pipe, on any system and with no desktop.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use sayso_ipc::{ClientMessage, Connection, IpcError, Listener, ServerMessage};
use serde_json::{json, value::to_raw_value};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

const FORWARDER_PATH: &str = env!("CARGO_BIN_EXE_sayso-hook");

/// A fork in one test could inherit the descriptor through which another writes a program, causing `ETXTBSY`.
static SPAWN_LOCK: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

fn create_temp_socket_path() -> (tempfile::TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let pipe = Path::new(r"\\.\pipe").join(directory.path().file_name().unwrap());
    let socket_path = if cfg!(windows) {
        pipe
    } else {
        directory.path().join("app.sock")
    };
    (directory, socket_path)
}

fn spawn_forwarder(program: impl AsRef<Path>, socket_path: &Path, cwd: &Path) -> Child {
    let mut forwarder = Command::new(program.as_ref());
    forwarder
        .env_clear()
        .envs(std::env::var_os("SystemRoot").map(|directory| ("SystemRoot", directory)))
        .env("SAYSO_SOCKET", socket_path);
    let mut forwarder = forwarder
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let event = json!({"hook_event_name": "PermissionRequest", "session_id": "one", "cwd": cwd, "tool_input": {"command": "añade"}});
    forwarder
        .stdin
        .take()
        .unwrap()
        .write_all(event.to_string().as_bytes())
        .unwrap();
    forwarder
}

async fn accept_request(
    listener: &mut Listener,
) -> (BufReader<Connection>, sayso_ipc::EventMessage) {
    let mut connection = BufReader::new(listener.accept().await.unwrap());
    let mut line = Vec::new();
    connection.read_until(b'\n', &mut line).await.unwrap();
    connection
        .write_all(&ServerMessage::Heartbeat.to_line().unwrap())
        .await
        .unwrap();
    let ClientMessage::Event(event) = ClientMessage::from_line(&line).unwrap() else {
        panic!("expected an event message")
    };
    (connection, event)
}

async fn assert_decision_printed(mut connection: BufReader<Connection>, forwarder: Child) {
    connection
        .write_all(
            &ServerMessage::Output(to_raw_value("sí").unwrap())
                .to_line()
                .unwrap(),
        )
        .await
        .unwrap();
    assert_eq!(wait_for_stdout(forwarder).await, "\"sí\"\n");
}

async fn wait_for_stdout(forwarder: Child) -> String {
    let output = tokio::task::spawn_blocking(|| forwarder.wait_with_output())
        .await
        .unwrap()
        .unwrap();
    assert_eq!(output.status.code(), Some(0));
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn second_listener_is_refused() {
    let (_directory, socket_path) = create_temp_socket_path();
    let _listener = Listener::bind(&socket_path).unwrap();
    let error = Listener::bind(&socket_path).err().unwrap();
    assert_eq!(error.kind(), std::io::ErrorKind::AddrInUse);
    assert!(matches!(
        IpcError::from_io(&error),
        Some(IpcError::AlreadyRunning { .. })
    ));
}

#[tokio::test]
async fn forwarder_prints_decision_or_abstains() {
    let _spawn_guard = SPAWN_LOCK.lock().await;
    let (directory, socket_path) = create_temp_socket_path();
    assert_eq!(
        wait_for_stdout(spawn_forwarder(
            FORWARDER_PATH,
            &socket_path,
            directory.path()
        ))
        .await,
        ""
    );
    let mut listener = Listener::bind(&socket_path).unwrap();

    let forwarder = spawn_forwarder(FORWARDER_PATH, &socket_path, directory.path());
    let (connection, event) = accept_request(&mut listener).await;
    assert!(event.is_waiting && event.payload.get().contains("añade"));
    assert_decision_printed(connection, forwarder).await;

    let forwarder = spawn_forwarder(FORWARDER_PATH, &socket_path, directory.path());
    let _unresponsive_connection = accept_request(&mut listener).await;
    assert_eq!(wait_for_stdout(forwarder).await, "");
}

#[tokio::test]
async fn running_forwarder_allows_repeated_upgrades() {
    let _spawn_guard = SPAWN_LOCK.lock().await;
    let (directory, socket_path) = create_temp_socket_path();
    let mut listener = Listener::bind(&socket_path).unwrap();
    let installed_path = directory.path().join("bin").join("sayso-hook.exe");
    let program = fs::read(FORWARDER_PATH).unwrap();

    let mut running = Vec::new();
    for _ in 0..2 {
        sayso_common::files::write_executable(&installed_path, &program).unwrap();
        let forwarder = spawn_forwarder(&installed_path, &socket_path, directory.path());
        running.push((accept_request(&mut listener).await.0, forwarder));
    }
    sayso_common::files::write_executable(&installed_path, b"new").unwrap();
    assert_eq!(fs::read(&installed_path).unwrap(), b"new");
    let (connection, forwarder) = running.pop().unwrap();
    assert_decision_printed(connection, forwarder).await;
    for (connection, forwarder) in running {
        drop(connection);
        wait_for_stdout(forwarder).await;
    }
    sayso_common::files::write_executable(&installed_path, b"newer").unwrap();
    assert_eq!(
        fs::read_dir(installed_path.parent().unwrap())
            .unwrap()
            .count(),
        1
    );
}
