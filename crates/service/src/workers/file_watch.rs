//! Reports changes to files. Editors often replace a file instead of rewriting it, so its directory is watched.
//!
//! A watch ends with its directory. To detect that the directory is recreated, its nearest existing ancestor is watched.
//!
//! Adding a watch makes file system calls, so it must happen on a worker. The callback runs on the watcher's thread and
//! must not block.

use std::{
    collections::{BTreeSet, HashSet},
    ffi::OsString,
    fs, mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use notify::{
    Config, Event, EventHandler, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};
use sayso_common::files;
use tokio::sync::Notify;

pub enum WatchEvent<'a> {
    /// A watched file was created, changed or deleted.
    File(&'a Path),
    /// Any watched file may have changed. The owner must call [`FileWatch::renew_watches`] before it reads them.
    Directory,
}

pub struct FileWatch {
    /// Watches the directories of the watched files.
    content_watches: WatchSet,
    /// Watches their ancestors, for creation, deletion and renaming only.
    ancestor_watches: WatchSet,
    handler: Handler,
    /// The directories of watched files that have existed at some time.
    directories: BTreeSet<PathBuf>,
}

#[derive(Clone)]
struct Handler {
    filter: Arc<Mutex<Filter>>,
    on_event: Arc<dyn Fn(WatchEvent<'_>) + Send + Sync>,
}

/// Matches by name, because a platform may report a path with its symbolic links resolved.
#[derive(Default)]
struct Filter {
    file_names: HashSet<OsString>,
    directory_names: HashSet<OsString>,
    /// Whether a directory has changed since the watches were last renewed.
    is_stale: bool,
}

struct WatchSet {
    /// Created at first use.
    watcher: Option<RecommendedWatcher>,
    event_kinds: EventKindMask,
    paths: BTreeSet<PathBuf>,
}

impl FileWatch {
    pub fn new(on_event: impl Fn(WatchEvent<'_>) + Send + Sync + 'static) -> Self {
        Self {
            // Reading a file is an event too, and must not cause another read.
            content_watches: WatchSet::new(EventKindMask::CORE),
            ancestor_watches: WatchSet::new(
                EventKindMask::CREATE | EventKindMask::REMOVE | EventKindMask::MODIFY_NAME,
            ),
            handler: Handler {
                filter: Arc::default(),
                on_event: Arc::new(on_event),
            },
            directories: BTreeSet::new(),
        }
    }

    /// Returns a watch that notifies `change` at every event.
    pub fn with_notify(change: Arc<Notify>) -> Self {
        Self::new(move |_| change.notify_one())
    }

    /// Watches `file` and, if it is a symbolic link, its target. Call it again after a change.
    pub fn watch_file(&mut self, file: &Path) {
        for path in [PathBuf::from(file), files::resolve_symlinks(file)] {
            if let Some(name) = path.file_name() {
                self.handler.lock_filter().file_names.insert(name.into());
            }
            let Some(directory) = path.parent().filter(|directory| directory.is_dir()) else {
                continue;
            };
            self.add_directory(directory);
            if directory.is_symlink()
                && let Ok(target) = fs::canonicalize(directory)
            {
                self.add_directory(&target);
            }
        }
        self.renew_watches();
    }

    /// Stops reporting changes to `file`.
    pub fn unwatch_file(&mut self, file: &Path) {
        if let Some(name) = file.file_name() {
            self.handler.lock_filter().file_names.remove(name);
        }
    }

    /// Watches the directories as they exist now.
    pub fn renew_watches(&mut self) {
        let is_stale = mem::take(&mut self.handler.lock_filter().is_stale);
        if is_stale {
            // A path may now name a different directory.
            self.content_watches.remove_all();
            self.ancestor_watches.remove_all();
        }
        // A directory that is created before its parent is watched causes no event, so this repeats until nothing is new.
        loop {
            let mut has_new_watch = false;
            for directory in &self.directories {
                let exists = directory.is_dir();
                // inotify reports a directory's own deletion only when no process uses it, but tells the parent at once.
                let ancestor_count = usize::from(!exists) + usize::from(cfg!(target_os = "linux"));
                let ancestors = directory
                    .ancestors()
                    .skip(1)
                    .filter(|ancestor| ancestor.is_dir());
                for ancestor in ancestors.take(ancestor_count) {
                    has_new_watch |= self.ancestor_watches.add_directory(ancestor, &self.handler);
                }
                if exists {
                    has_new_watch |= self.content_watches.add_directory(directory, &self.handler);
                }
            }
            if !has_new_watch {
                return;
            }
        }
    }

    fn add_directory(&mut self, directory: &Path) {
        if self.directories.insert(directory.into()) {
            self.handler
                .lock_filter()
                .directory_names
                .extend(directory.iter().map(Into::into));
        }
    }
}

impl WatchSet {
    fn new(event_kinds: EventKindMask) -> Self {
        Self {
            watcher: None,
            event_kinds,
            paths: BTreeSet::new(),
        }
    }

    /// Returns whether `directory` is new to this set.
    fn add_directory(&mut self, directory: &Path, handler: &Handler) -> bool {
        if !self.paths.insert(directory.into()) {
            return false;
        }
        if let Err(error) = self.start_watch(directory, handler) {
            log::error!("cannot watch {} for changes: {error}", directory.display());
        }
        true
    }

    fn start_watch(&mut self, directory: &Path, handler: &Handler) -> notify::Result<()> {
        let watcher = match &mut self.watcher {
            Some(watcher) => watcher,
            None => {
                let config = Config::default().with_event_kinds(self.event_kinds);
                self.watcher
                    .insert(RecommendedWatcher::new(handler.clone(), config)?)
            }
        };
        watcher.watch(directory, RecursiveMode::NonRecursive)
    }

    fn remove_all(&mut self) {
        let paths = mem::take(&mut self.paths);
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        for path in paths {
            // The watch of a deleted directory has already ended.
            let _ = watcher.unwatch(&path);
        }
    }
}

impl Handler {
    fn lock_filter(&self) -> MutexGuard<'_, Filter> {
        self.filter.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EventHandler for Handler {
    fn handle_event(&mut self, event: notify::Result<Event>) {
        let Ok(event) = event else { return };
        let has_name_in = |path: &Path, names: &HashSet<OsString>| {
            path.file_name().is_some_and(|name| names.contains(name))
        };
        let mut filter = self.lock_filter();
        if event.need_rescan()
            || event
                .paths
                .iter()
                .any(|path| has_name_in(path, &filter.directory_names))
        {
            filter.is_stale = true;
            drop(filter);
            (self.on_event)(WatchEvent::Directory);
            return;
        }
        let changed_files: Vec<_> = event
            .paths
            .iter()
            .filter(|path| has_name_in(path, &filter.file_names))
            .collect();
        drop(filter);
        for path in changed_files {
            (self.on_event)(WatchEvent::File(path));
        }
    }
}
