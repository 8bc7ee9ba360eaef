//! The settings that all webviews share.

use std::path::PathBuf;

use sayso_common::AppDirectories;
use tauri::{AppHandle, WebviewUrl, WebviewWindowBuilder, Wry};

#[derive(Clone)]
pub struct WebviewFactory {
    pub app: AppHandle,
    data_directory: PathBuf,
}

impl WebviewFactory {
    pub fn new(app: AppHandle, directories: &AppDirectories) -> Self {
        Self {
            app,
            data_directory: directories.data.join("webview"),
        }
    }

    /// Returns a builder for a window labelled `name` that loads `{name}.html`. Navigation to
    /// anything but the embedded pages is blocked.
    pub fn create_window_builder(&self, name: &str) -> WebviewWindowBuilder<'_, Wry, AppHandle> {
        WebviewWindowBuilder::new(
            &self.app,
            name,
            WebviewUrl::App(format!("{name}.html").into()),
        )
        .data_directory(self.data_directory.clone())
        .devtools(false)
        .initialization_script(format!(
            "window.language = {:?}",
            sayso_common::get_language()
        ))
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
    }
}
