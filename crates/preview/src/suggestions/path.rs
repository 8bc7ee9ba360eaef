//! Cautions for a rule that names files.

use std::path::Path;

use sayso_agents::SENSITIVE_PATHS;
use sayso_common::t;
use sayso_core::PathContext;

use crate::{
    paths,
    risk::{Risk, RiskFlag, path_rules},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

/// `pattern` is a gitignore pattern in which `//` starts an absolute path, and `/` a path in the project.
pub(super) fn get_glob_cautions(
    pattern: &str,
    access: Access,
    context: &PathContext,
) -> Vec<RiskFlag> {
    let glob = pattern.strip_prefix('/').unwrap_or(pattern);
    let mut cautions = Vec::new();
    // Even a pattern without a wildcard can match a directory, and then covers every file in it.
    if access == Access::Write {
        cautions.push(RiskFlag::new(t!("caution-unreviewed-edits")));
    }
    cautions.extend(get_path_cautions(get_literal_path(glob), access, context));

    let mut glob_risks = Vec::new();
    if path_rules::is_credential_path(Path::new(glob.trim_end_matches('*'))) {
        glob_risks.push(Risk::Credentials);
    }
    // Skills, commands and subagents in an agent's settings directory can carry hooks and allow rules of their own.
    if access == Access::Write
        && glob.split('/').any(|component| {
            SENSITIVE_PATHS
                .iter()
                .any(|agent| agent.settings_paths.contains(&component))
        })
    {
        glob_risks.push(Risk::AgentSettings);
    }
    for flag in glob_risks.into_iter().map(Risk::to_flag) {
        if !cautions.contains(&flag) {
            cautions.push(flag);
        }
    }
    cautions
}

pub(super) fn get_path_cautions(
    path: &str,
    access: Access,
    context: &PathContext,
) -> Vec<RiskFlag> {
    let resolved_path = paths::resolve_from_cwd(path, context);
    let mut cautions = Vec::new();
    for risk in path_rules::get_write_risks(&resolved_path, context) {
        if risk == Risk::WriteOutside {
            cautions.push(RiskFlag::new(t!("caution-outside")));
        } else if access == Access::Write || risk == Risk::Credentials {
            cautions.push(risk.to_flag());
        }
    }
    cautions
}

/// Returns the components of `glob` before the first that has a wildcard. `shop*` also matches the siblings of `shop`.
fn get_literal_path(glob: &str) -> &str {
    let Some(wildcard_index) = glob.find(['*', '?', '[', '{']) else {
        return glob;
    };
    let end = glob[..wildcard_index]
        .rfind('/')
        .map_or(0, |index| index + 1);
    &glob[..end]
}
