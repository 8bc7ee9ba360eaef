//! What Sayso stores for the user: `config.toml` and the history.

pub mod config;
pub mod history;
