//! Watches and reads the status file of each agent process.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read},
    mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use sayso_agents::{AgentAdapter, ProcessStatus};
use tokio::{sync::Notify, task::AbortHandle};

use crate::{
    handle::Service,
    message::LoopMessage,
    worker_pool::WorkerPool,
    workers::{
        file_watch::{FileWatch, WatchEvent},
        reloader::Reloader,
    },
};

const MAX_FILE_BYTES: u64 = 64 << 10;
/// Each file occupies at most one.
const MAX_READER_THREADS: usize = 64;

pub struct SessionFiles {
    service: Service,
    table: SharedTable,
    /// Brings the file watch up to date with `table`.
    watch_updater: Reloader,
    reader_pool: WorkerPool,
}

/// Never locked during a file system call.
#[derive(Clone, Default)]
struct SharedTable(Arc<Mutex<FileTable>>);

#[derive(Default)]
struct FileTable {
    /// By process id.
    files: HashMap<u32, SessionFile>,
    /// The paths whose watch is still to be removed.
    removed_paths: Vec<PathBuf>,
    /// Whether a directory has changed, so that changes to any file may have been missed.
    has_missed_changes: bool,
}

struct SessionFile {
    path: PathBuf,
    is_watched: bool,
    /// Wakes `reader_task`.
    change: Arc<Notify>,
    reader_task: AbortHandle,
}

impl SessionFiles {
    pub fn start(service: Service) -> Self {
        let table = SharedTable::default();
        let watch_updater = Reloader::new("watching the session files");
        let mut file_watch = FileWatch::new({
            let table = table.clone();
            let watch_updater = watch_updater.clone();
            move |event| match event {
                WatchEvent::File(path) => table.notify_readers(path),
                WatchEvent::Directory => {
                    table.lock().has_missed_changes = true;
                    watch_updater.request_reload();
                }
            }
        });
        watch_updater.start({
            let table = table.clone();
            move || {
                update_watches(&mut file_watch, &table);
                None
            }
        });
        Self {
            service,
            table,
            watch_updater,
            reader_pool: WorkerPool::new("reading a session file", MAX_READER_THREADS),
        }
    }

    /// Call it at every event of the process, because the file's directory may not exist at the first.
    pub fn add_file(&self, process_id: u32, path: &Path, adapter: &'static dyn AgentAdapter) {
        let mut table = self.table.lock();
        let file = table
            .files
            .entry(process_id)
            .or_insert_with(|| self.spawn_reader(process_id, path, adapter));
        if !file.is_watched {
            self.watch_updater.request_reload();
        }
    }

    pub fn remove_file(&self, process_id: u32) {
        let mut table = self.table.lock();
        if let Some(file) = table.files.remove(&process_id) {
            file.reader_task.abort();
            table.removed_paths.push(file.path);
            self.watch_updater.request_reload();
        }
    }

    fn spawn_reader(
        &self,
        process_id: u32,
        path: &Path,
        adapter: &'static dyn AgentAdapter,
    ) -> SessionFile {
        let change = Arc::new(Notify::new());
        let reader_task = tokio::spawn({
            let change = change.clone();
            let path = Arc::<Path>::from(path);
            let pool = self.reader_pool.clone();
            let service = self.service.clone();
            async move {
                loop {
                    let path = path.clone();
                    let job = pool.run_without_timeout(move || read_status(&path, adapter));
                    if let Ok(Some(status)) = job.await {
                        service.send_message(LoopMessage::ProcessStatusLoaded(process_id, status));
                    }
                    change.notified().await;
                }
            }
        });
        SessionFile {
            path: path.into(),
            is_watched: false,
            change,
            reader_task: reader_task.abort_handle(),
        }
    }
}

impl SharedTable {
    fn lock(&self) -> MutexGuard<'_, FileTable> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Compares names only, because the watcher may report `path` with its symbolic links resolved.
    fn notify_readers(&self, path: &Path) {
        for file in self.lock().files.values() {
            if file.path.file_name() == path.file_name() {
                file.change.notify_one();
            }
        }
    }
}

fn update_watches(file_watch: &mut FileWatch, shared_table: &SharedTable) {
    let mut table = shared_table.lock();
    let has_missed_changes = mem::take(&mut table.has_missed_changes);
    let removed_paths = mem::take(&mut table.removed_paths);
    let mut new_files = Vec::new();
    for (&process_id, file) in &table.files {
        if !file.is_watched {
            new_files.push((process_id, file.path.clone()));
        }
    }
    drop(table);

    for path in removed_paths {
        file_watch.unwatch_file(&path);
    }
    if has_missed_changes {
        file_watch.renew_watches();
        for file in shared_table.lock().files.values() {
            file.change.notify_one();
        }
    }
    for (process_id, path) in new_files {
        if !path.parent().is_some_and(Path::is_dir) {
            continue;
        }
        file_watch.watch_file(&path);
        if let Some(file) = shared_table.lock().files.get_mut(&process_id) {
            file.is_watched = true;
            // The file may have changed between its first read and the start of the watch.
            file.change.notify_one();
        }
    }
}

/// The agent rewrites the file in place. A read of a partial file fails, and another change follows it.
fn read_status(path: &Path, adapter: &dyn AgentAdapter) -> Option<ProcessStatus> {
    // Opening a FIFO would block.
    if !path.is_file() {
        return None;
    }
    let file = File::open(path).ok()?;
    let text = io::read_to_string(file.take(MAX_FILE_BYTES)).ok()?;
    adapter.parse_process_status(&text)
}
