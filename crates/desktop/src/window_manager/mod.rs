//! Lists and raises other programs' windows, and reports which one has the focus.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod sway;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use anyhow::Result;

use crate::callback::ChangeCallback;

#[derive(Clone, Debug)]
pub struct Window {
    pub id: u64,
    pub process_id: u32,
    pub title: String,
}

pub trait WindowManager {
    fn get_backend_name(&self) -> &'static str;

    /// Whether [`Self::list_windows`] includes the windows of every program.
    fn can_list_all_windows(&self) -> bool {
        true
    }

    /// Whether the focused window can be traced to a session.
    fn can_detect_focus(&self) -> bool {
        self.can_list_all_windows()
    }

    /// Returns the windows, topmost first if the backend has a stacking order.
    fn list_windows(&self) -> Result<Vec<Window>>;

    /// Returns the id of the process that owns the focused window.
    fn get_foreground_process_id(&self) -> Result<u32>;

    fn raise_window(&self, window: &Window) -> Result<()>;

    /// `on_change` runs when another window gets the focus while tracking is enabled.
    fn subscribe_to_focus(&mut self, on_change: ChangeCallback) -> Result<()>;

    fn set_focus_tracking(&mut self, is_enabled: bool) -> Result<()>;
}

/// Wayland has no common protocol for other programs' windows. Sway has its own IPC; under other
/// compositors the X11 backend sees the XWayland windows.
pub(crate) fn connect_backend() -> Result<Box<dyn WindowManager>> {
    cfg_select! {
        target_os = "linux" => {
            match crate::display_server::get_sway_socket_path() {
                Some(socket_path) => Ok(Box::new(sway::SwayWindowManager::connect(socket_path)?)),
                None => Ok(Box::new(x11::X11WindowManager::connect()?)),
            }
        }
        target_os = "macos" => { Ok(Box::new(macos::AppKitWindowManager::default())) }
        windows => { Ok(Box::new(windows::Win32WindowManager)) }
    }
}
