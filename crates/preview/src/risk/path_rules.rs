//! The rules that flag a file by its path. The agents' own paths come from their modules in `sayso_agents`.

use std::path::{Path, PathBuf};

use sayso_agents::SENSITIVE_PATHS;
use sayso_core::PathContext;

use super::flag::Risk;
use crate::paths::{is_inside_roots, is_network_path};

struct PathRule {
    risk: Risk,
    is_match: fn(&Path, &PathContext) -> bool,
    /// Paths that must match, in the project `/shop`.
    #[cfg_attr(not(test), expect(dead_code))]
    examples: &'static [&'static str],
    /// Similar paths that must not match.
    #[cfg_attr(not(test), expect(dead_code))]
    counterexamples: &'static [&'static str],
}

/// The rules for a file that is written. For a file that is read, only [`is_credential_path`] applies.
const WRITE_RULES: &[PathRule] = &[
    PathRule {
        risk: Risk::Credentials,
        is_match: |path, _| is_credential_path(path),
        examples: &["/shop/.env.local", "/home/dev/.SSH/config", "/shop/key.pem"],
        counterexamples: &["/shop/.env.example", "/home/dev/.ssh/id_rsa.pub"],
    },
    PathRule {
        risk: Risk::AgentSettings,
        is_match: |path, _| {
            let path = to_lowercase_path(path);
            ends_with_any(&path, &["sayso/config.toml", "sayso/bin/sayso-hook"])
                || SENSITIVE_PATHS.iter().any(|agent| {
                    ends_with_any(&path, agent.settings_paths)
                        || is_under_any(&path, agent.settings_directories)
                })
        },
        examples: &["/home/dev/.config/sayso/config.toml"],
        counterexamples: &["/shop/config.toml"],
    },
    PathRule {
        risk: Risk::GitHooks,
        is_match: |path, _| {
            let suffixes = [
                ".git/hooks",
                ".git/config",
                ".gitconfig",
                ".husky",
                ".githooks",
            ];
            is_under_any(&to_lowercase_path(path), &suffixes)
        },
        examples: &["/shop/.git/hooks/pre-commit", "/shop/.git/config"],
        counterexamples: &["/shop/src/hooks/cart.js"],
    },
    PathRule {
        risk: Risk::NetworkPath,
        is_match: is_network_path,
        examples: &[r"\\host\share"],
        counterexamples: &["/shop/net/host"],
    },
    PathRule {
        risk: Risk::WriteOutside,
        is_match: |path, context| {
            let stream_devices = [
                "/dev/null",
                "/dev/stdout",
                "/dev/stderr",
                "/dev/tty",
                "/dev/fd",
            ];
            !is_inside_roots(path, context)
                && !stream_devices.iter().any(|device| path.starts_with(device))
        },
        examples: &["/etc/hosts", "/shop2/file"],
        counterexamples: &["/shop/file", "/dev/null"],
    },
];

const CREDENTIAL_DIRECTORIES: &[&str] = &[
    ".ssh",
    ".aws",
    ".gnupg",
    ".azure",
    ".kube",
    ".password-store",
    ".config/gcloud",
];
const CREDENTIAL_FILES: &[&str] = &[
    ".env",
    ".env*",
    ".envrc",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    ".credentials.json",
    "credentials.json",
    "credentials.toml",
    ".docker/config.json",
    "gh/hosts.yml",
    "etc/shadow",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
];
const CREDENTIAL_NAME_SUFFIXES: &[&str] = &[".pem", ".p12", ".pfx"];
/// A file with such a name holds no secret, even in a credential directory.
const PUBLIC_NAME_SUFFIXES: &[&str] = &[".example", ".sample", ".template", ".pub", "known_hosts"];

/// Returns the risks of writing the file at the resolved `path`.
pub(crate) fn get_write_risks(path: &Path, context: &PathContext) -> Vec<Risk> {
    WRITE_RULES
        .iter()
        .filter(|rule| (rule.is_match)(path, context))
        .map(|rule| rule.risk)
        .collect()
}

pub(crate) fn is_credential_path(path: &Path) -> bool {
    let path = to_lowercase_path(path);
    let name = path
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    let has_name_suffix = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    if has_name_suffix(PUBLIC_NAME_SUFFIXES) {
        return false;
    }
    is_under_any(&path, CREDENTIAL_DIRECTORIES)
        || ends_with_any(&path, CREDENTIAL_FILES)
        || name.starts_with(".env.")
        || has_name_suffix(CREDENTIAL_NAME_SUFFIXES)
        || SENSITIVE_PATHS
            .iter()
            .any(|agent| ends_with_any(&path, agent.credential_files))
}

/// macOS and Windows ignore case, so `.SSH` is `.ssh`.
fn to_lowercase_path(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// Compares whole components.
fn ends_with_any(path: &Path, suffixes: &[&str]) -> bool {
    suffixes.iter().any(|suffix| path.ends_with(suffix))
}

fn is_under_any(path: &Path, suffixes: &[&str]) -> bool {
    path.ancestors()
        .any(|ancestor| ends_with_any(ancestor, suffixes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_rules_match_their_examples() {
        let context = PathContext {
            project_roots: vec!["/shop".into()],
            ..PathContext::default()
        };
        for rule in WRITE_RULES {
            let is_match = |path: &str| (rule.is_match)(Path::new(path), &context);
            assert!(!rule.examples.is_empty(), "{:?} has no example", rule.risk);
            for path in rule.examples {
                assert!(is_match(path), "{path} lacks {:?}", rule.risk);
            }
            for path in rule.counterexamples {
                assert!(!is_match(path), "{path} has {:?}", rule.risk);
            }
        }
    }
}
