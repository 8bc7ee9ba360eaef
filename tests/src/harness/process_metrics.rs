//! Reads the resource usage of a process and its descendants from /proc.

use std::{collections::BTreeMap, fs, path::PathBuf};

use super::process::Process;

impl Process {
    /// Returns the id of this process, followed by the ids of its descendants.
    pub fn list_process_tree(&self) -> Vec<u32> {
        let mut pids = vec![self.0.id()];
        let mut index = 0;
        while let Some(&pid) = pids.get(index) {
            let children = list_proc_entries(pid, "task")
                .filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
            pids.extend(
                children
                    .collect::<String>()
                    .split_whitespace()
                    .map(|child| child.parse::<u32>().unwrap()),
            );
            index += 1;
        }
        pids
    }

    /// Reads the field `name` of `/proc/PID/{file}` for this process only. Memory sizes are in KiB.
    pub fn read_metric(&self, file: &str, name: &str) -> u64 {
        read_proc_metric(format!("/proc/{}/{file}", self.0.id()).into(), name)
    }

    pub fn sum_tree_metric(&self, file: &str, name: &str) -> u64 {
        self.list_process_tree()
            .into_iter()
            .map(|pid| read_proc_metric(format!("/proc/{pid}/{file}").into(), name))
            .sum()
    }

    /// Counts the entries of `/proc/PID/{directory}`: `task` for threads, `fd` for descriptors.
    pub fn count_proc_entries(&self, directory: &str) -> usize {
        list_proc_entries(self.0.id(), directory).count()
    }

    /// Returns the process tree's voluntary context switches by thread name. A main thread has its
    /// program's name.
    pub fn count_context_switches(&self) -> BTreeMap<String, u64> {
        let mut switch_counts = BTreeMap::new();
        for thread in self
            .list_process_tree()
            .into_iter()
            .flat_map(|pid| list_proc_entries(pid, "task"))
        {
            let name = fs::read_to_string(thread.join("comm"))
                .unwrap_or_default()
                .trim()
                .into();
            *switch_counts.entry(name).or_default() +=
                read_proc_metric(thread.join("status"), "voluntary_ctxt_switches");
        }
        switch_counts
    }
}

fn list_proc_entries(pid: u32, directory: &str) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(format!("/proc/{pid}/{directory}"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Returns 0 if the process has exited.
fn read_proc_metric(file: PathBuf, name: &str) -> u64 {
    let text = fs::read_to_string(file).unwrap_or_default();
    let value = text.lines().find_map(|line| {
        line.strip_prefix(name)?
            .strip_prefix(':')?
            .split_whitespace()
            .next()
    });
    value.map_or(0, |value| value.parse().unwrap())
}
