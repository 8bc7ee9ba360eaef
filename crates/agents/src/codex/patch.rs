//! Parses the patches of Codex's `apply_patch` tool.

use sayso_core::{FileChange, FilePatch};

const END_OF_FILE_MARKER: &str = "*** End of File";

/// Returns `None` unless `patch` is in canonical form, in which case the card shows it verbatim. Codex ignores
/// whitespace around a marker, so a line that could be a marker is not canonical.
pub fn parse(patch: &str) -> Option<Vec<FilePatch>> {
    let body = patch
        .trim()
        .strip_prefix("*** Begin Patch\n")?
        .strip_suffix("\n*** End Patch")?;
    let mut files = Vec::<FilePatch>::new();
    for line in body.split('\n') {
        let parse_path = |marker| {
            line.strip_prefix(marker)
                .filter(|path: &&str| !path.is_empty() && path.trim() == *path)
        };
        let headers = [
            ("*** Add File: ", FileChange::Add),
            ("*** Delete File: ", FileChange::Delete),
            ("*** Update File: ", FileChange::Update { moved_to: None }),
        ];
        if let Some((path, change)) = headers
            .into_iter()
            .find_map(|(marker, change)| Some((parse_path(marker)?, change)))
        {
            files.push(FilePatch {
                path: path.into(),
                change,
                lines: Vec::new(),
            });
            continue;
        }
        let file = files.last_mut()?;
        match (&mut file.change, parse_path("*** Move to: ")) {
            (
                FileChange::Update {
                    moved_to: destination @ None,
                },
                Some(path),
            ) if file.lines.is_empty() => *destination = Some(path.into()),
            (FileChange::Add, _) if line.starts_with('+') => file.lines.push(line.into()),
            (FileChange::Update { .. }, _) if is_in_hunk(line) => file.lines.push(line.into()),
            _ => return None,
        }
    }
    Some(files)
}

fn is_in_hunk(line: &str) -> bool {
    let has_hunk_prefix =
        line.is_empty() || line.starts_with([' ', '+', '-']) || line.starts_with("@@");
    line == END_OF_FILE_MARKER || (has_hunk_prefix && !line.trim_start().starts_with("*** "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_patch_body(body: &str) -> Option<Vec<FilePatch>> {
        parse(&format!("*** Begin Patch\n{body}\n*** End Patch\n"))
    }

    #[test]
    fn parse_groups_lines_by_file() {
        let files = parse_patch_body(
            "*** Update File: a\n*** Move to: b\n@@ fn x\n one\n\n-*** two\n*** End of File\n*** Delete File: c",
        )
        .unwrap();
        assert_eq!(
            files[0].change,
            FileChange::Update {
                moved_to: Some("b".into())
            }
        );
        assert_eq!(
            files[0].lines,
            ["@@ fn x", " one", "", "-*** two", END_OF_FILE_MARKER]
        );
        assert_eq!((files.len(), files[1].path.as_str()), (2, "c"));
    }

    #[test]
    fn parse_rejects_ambiguous_header() {
        for line in [
            " *** Add File: /etc/x",
            "*** Add File: x ",
            "*** Environment ID: other",
            "*** Move to: b",
            "text",
        ] {
            assert_eq!(
                parse_patch_body(&format!("*** Update File: a\n-one\n{line}")),
                None,
                "{line}"
            );
        }
    }
}
