//! Code shared by the end-to-end tests and the benchmark: captured payloads and, on Linux, the
//! harness.

pub mod fuzz;
#[cfg(target_os = "linux")]
pub mod harness;

mod payloads;

pub use payloads::{is_blocking_payload, list_payload_names, load_payload, load_payload_with};
