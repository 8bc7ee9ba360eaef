//! The Win32 backend.
#![expect(unsafe_code, reason = "the window functions have no safe wrapper")]

use std::{iter, ptr::null_mut};

use anyhow::{Context, Result, bail, ensure};
use windows_sys::Win32::{
    Foundation::HWND,
    UI::WindowsAndMessaging::{
        GW_HWNDNEXT, GetForegroundWindow, GetTopWindow, GetWindow, GetWindowTextW,
        GetWindowThreadProcessId, IsIconic, IsWindowVisible, SW_RESTORE, SetForegroundWindow,
        ShowWindow,
    },
};

use super::{Window, WindowManager};
use crate::callback::ChangeCallback;

/// Bounds the enumeration, which can loop if the stacking order changes meanwhile.
const MAX_WINDOWS: usize = 10_000;

pub struct Win32WindowManager;

impl WindowManager for Win32WindowManager {
    fn get_backend_name(&self) -> &'static str {
        "Win32"
    }

    /// No Windows terminal reports its active tab.
    fn can_detect_focus(&self) -> bool {
        false
    }

    fn list_windows(&self) -> Result<Vec<Window>> {
        // SAFETY: a null handle selects the desktop.
        let top_handle = unsafe { GetTopWindow(null_mut()) };
        let handles = iter::successors(Some(top_handle), |&handle| {
            // SAFETY: the call returns null for an invalid handle.
            let next_handle = unsafe { GetWindow(handle, GW_HWNDNEXT) };
            if next_handle.is_null() {
                None
            } else {
                Some(next_handle)
            }
        });
        Ok(handles.take(MAX_WINDOWS).filter_map(read_window).collect())
    }

    fn get_foreground_process_id(&self) -> Result<u32> {
        // SAFETY: the call has no preconditions.
        let handle = unsafe { GetForegroundWindow() };
        let window = read_window(handle).context("no window has the focus")?;
        Ok(window.process_id)
    }

    fn raise_window(&self, window: &Window) -> Result<()> {
        let handle = window.id as HWND;
        // SAFETY: these calls fail for an invalid handle.
        let is_raised = unsafe {
            if IsIconic(handle) != 0 {
                ShowWindow(handle, SW_RESTORE);
            }
            SetForegroundWindow(handle) != 0
        };
        ensure!(is_raised, "Windows did not bring the terminal forward");
        Ok(())
    }

    fn subscribe_to_focus(&mut self, _on_change: ChangeCallback) -> Result<()> {
        bail!("focus detection is not supported on Windows")
    }

    fn set_focus_tracking(&mut self, _is_enabled: bool) -> Result<()> {
        bail!("focus detection is not supported on Windows")
    }
}

/// Returns `None` for a window that is hidden or has no title.
fn read_window(handle: HWND) -> Option<Window> {
    // SAFETY: the call fails for an invalid handle.
    if unsafe { IsWindowVisible(handle) } == 0 {
        return None;
    }
    let mut buffer = [0; 512];
    // SAFETY: the length passed is that of `buffer`.
    let length = unsafe { GetWindowTextW(handle, buffer.as_mut_ptr(), buffer.len() as i32) };
    let title = String::from_utf16_lossy(buffer.get(..usize::try_from(length).ok()?)?);
    if title.is_empty() {
        return None;
    }
    let mut process_id = 0;
    // SAFETY: `process_id` is valid for writes.
    unsafe { GetWindowThreadProcessId(handle, &mut process_id) };
    Some(Window {
        id: handle as u64,
        process_id,
        title,
    })
}
