//! Detects the result of a tool call in the transcript. No hook reports a call that another hook has denied, or one
//! that continues in the background.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::adapter::PendingToolCall;

const TAIL_BYTES: u64 = 1 << 20;

/// The last tool call that the model had made at the time of a request. Codex records results in the order of the
/// calls, so a result for this one implies that the request is settled.
pub struct PendingCall {
    transcript_path: PathBuf,
    call_id: String,
}

#[derive(Deserialize)]
struct HookInput {
    transcript_path: PathBuf,
}

#[derive(Deserialize)]
struct TranscriptRecord {
    #[serde(rename = "type")]
    kind: String,
    payload: CallItem,
}

/// A tool call or its result.
#[derive(Deserialize)]
struct CallItem {
    #[serde(rename = "type")]
    kind: String,
    call_id: String,
}

impl CallItem {
    fn is_result(&self) -> bool {
        self.kind.ends_with("_output")
    }
}

impl PendingCall {
    /// Returns `None` unless the transcript that `hook_input` names ends with a call that has no result.
    pub fn find_in_transcript(hook_input: &str) -> Option<Self> {
        let HookInput { transcript_path } = serde_json::from_str(hook_input).ok()?;
        let items = read_call_items(&transcript_path)?;
        let call_id = items
            .iter()
            .rfind(|item| !item.is_result())?
            .call_id
            .clone();
        if contains_result(&items, &call_id) {
            return None;
        }
        Some(Self {
            transcript_path,
            call_id,
        })
    }
}

impl PendingToolCall for PendingCall {
    fn has_result(&self) -> bool {
        read_call_items(&self.transcript_path)
            .is_some_and(|items| contains_result(&items, &self.call_id))
    }
}

fn contains_result(items: &[CallItem], call_id: &str) -> bool {
    items
        .iter()
        .any(|item| item.is_result() && item.call_id == call_id)
}

/// Reads the calls and results in the last `TAIL_BYTES` of the transcript at `path`.
fn read_call_items(path: &Path) -> Option<Vec<CallItem>> {
    let file_size = path
        .metadata()
        .ok()
        .filter(|metadata| metadata.is_file())?
        .len();
    let mut file = File::open(path).ok()?;
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(file_size.saturating_sub(TAIL_BYTES)))
        .ok()?;
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    let records = tail
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<TranscriptRecord>(line).ok());
    Some(
        records
            .filter(|record| record.kind == "response_item")
            .map(|record| record.payload)
            .collect(),
    )
}
