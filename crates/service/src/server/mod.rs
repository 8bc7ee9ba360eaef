//! The sockets and their connections.
//!
//! This module reaches the event loop only through `SocketHandle`, so no socket message can become a decision.

mod approver;
mod connection;
mod delegated_request;
mod error;
pub mod hosts;
pub mod listener;
mod notifier_command;
mod parser;
