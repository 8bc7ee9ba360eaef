//! `sayso host`: manages the sockets for other machines and containers. It needs no running app.

use std::io::ErrorKind;

use anyhow::{Context, Result, anyhow, ensure};
use sayso_common::t;
use sayso_ipc::{ControlCommand, Host, get_socket_path};

use crate::{
    args::HostSubcommand,
    ipc_client,
    output::{print_stderr, print_stdout},
};

pub fn run_host_subcommand(subcommand: HostSubcommand) -> Result<()> {
    match subcommand {
        HostSubcommand::Add { name } => add_host(&name),
        HostSubcommand::Remove { name } => remove_host(&name),
        HostSubcommand::List => print_hosts(),
    }
}

fn add_host(name: &str) -> Result<()> {
    let host = find_or_create_host(name)?;
    let directory = host.get_directory(&get_socket_path()?);
    // The user's mount configuration spells the directory with `name`, so a name that needs
    // normalization is rejected.
    ensure!(
        directory.file_name() == Some(name.as_ref()),
        t!("cli-host-name")
    );
    register_host(&host)?;
    print_stdout(directory.display());
    Ok(())
}

fn remove_host(name: &str) -> Result<()> {
    let app_socket_path = get_socket_path()?;
    let host = find_host(name)?.with_context(|| t!("cli-no-host", name = name))?;
    log::debug!(
        "removing host {name:?} and {}",
        host.get_directory(&app_socket_path).display()
    );
    host.remove(&app_socket_path)?;
    ipc_client::send_command(ControlCommand::Reload)?;
    Ok(())
}

fn print_hosts() -> Result<()> {
    let app_socket_path = get_socket_path()?;
    for host in Host::load_all(&app_socket_path) {
        let name = host.get_name();
        let directory = host.get_directory(&app_socket_path);
        print_stdout(format_args!("{name:<20} {}", directory.display()));
    }
    Ok(())
}

fn find_host(name: &str) -> Result<Option<Host>> {
    let hosts = Host::load_all(&get_socket_path()?);
    Ok(hosts.into_iter().find(|host| host.get_name() == name))
}

/// Returns the registered host with the normalized form of `name`, or else a new, unsaved one.
pub fn find_or_create_host(name: &str) -> Result<Host> {
    let new_host = Host::new(name);
    Ok(find_host(new_host.get_name())?.unwrap_or(new_host))
}

/// Saves `host`. If the app is running, waits until it listens on the host's socket.
pub fn register_host(host: &Host) -> Result<()> {
    let app_socket_path = get_socket_path()?;
    let socket_path = host.get_socket_path(&app_socket_path);
    let directory = host.get_directory(&app_socket_path);
    log::debug!(
        "saving host {:?} with socket {}",
        host.get_name(),
        socket_path.display()
    );
    if let Err(error) = host.save(&app_socket_path) {
        return Err(match error.kind() {
            ErrorKind::Unsupported => anyhow!(t!("cli-no-hosts")),
            ErrorKind::InvalidFilename => {
                anyhow!(t!("cli-long-socket", path = socket_path.to_string_lossy()))
            }
            _ => {
                anyhow!(error).context(t!("file-cannot-write", path = directory.to_string_lossy()))
            }
        });
    }
    // An unreachable app is only a warning, so that `sayso ssh` still logs in.
    match ipc_client::send_command(ControlCommand::Reload) {
        Ok(Some(_)) => {}
        Ok(None) => print_stderr(t!("cli-not-running")),
        Err(error) => print_stderr(error),
    }
    Ok(())
}
