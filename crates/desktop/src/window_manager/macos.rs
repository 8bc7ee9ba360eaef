//! The AppKit backend. Without the Accessibility permission only whole apps can be listed and
//! raised, so each app counts as one window.
#![expect(unsafe_code, reason = "observing a notification has no safe wrapper")]

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, Result, ensure};
use objc2_app_kit::{
    NSApplicationActivationOptions, NSApplicationActivationPolicy, NSRunningApplication,
    NSWorkspace, NSWorkspaceDidActivateApplicationNotification,
};

use super::{Window, WindowManager};
use crate::callback::ChangeCallback;

#[derive(Default)]
pub struct AppKitWindowManager {
    is_tracking_focus: Arc<AtomicBool>,
}

impl WindowManager for AppKitWindowManager {
    fn get_backend_name(&self) -> &'static str {
        "AppKit"
    }

    fn list_windows(&self) -> Result<Vec<Window>> {
        let mut windows = Vec::new();
        for app in NSWorkspace::sharedWorkspace()
            .runningApplications()
            .to_vec()
        {
            if app.activationPolicy() == NSApplicationActivationPolicy::Regular {
                let process_id = app.processIdentifier().cast_unsigned();
                windows.push(Window {
                    id: process_id.into(),
                    process_id,
                    title: String::new(),
                });
            }
        }
        Ok(windows)
    }

    fn get_foreground_process_id(&self) -> Result<u32> {
        let app = NSWorkspace::sharedWorkspace()
            .frontmostApplication()
            .context("no app has the focus")?;
        Ok(app.processIdentifier().cast_unsigned())
    }

    fn raise_window(&self, window: &Window) -> Result<()> {
        let app = NSRunningApplication::runningApplicationWithProcessIdentifier(
            window.process_id.cast_signed(),
        );
        let is_raised =
            app.is_some_and(|app| app.activateWithOptions(NSApplicationActivationOptions::empty()));
        ensure!(is_raised, "macOS did not bring the terminal forward");
        Ok(())
    }

    fn subscribe_to_focus(&mut self, on_change: ChangeCallback) -> Result<()> {
        let is_tracking_focus = self.is_tracking_focus.clone();
        let observer = block2::RcBlock::new(move |_| {
            if is_tracking_focus.load(Ordering::Relaxed) {
                on_change();
            }
        });
        let center = NSWorkspace::sharedWorkspace().notificationCenter();
        // SAFETY: the block captures only `Send + Sync` values, so it may run on any thread. The
        // notification center retains it until the process exits.
        unsafe {
            let name = Some(NSWorkspaceDidActivateApplicationNotification);
            center.addObserverForName_object_queue_usingBlock(name, None, None, &observer);
        }
        Ok(())
    }

    fn set_focus_tracking(&mut self, is_enabled: bool) -> Result<()> {
        self.is_tracking_focus.store(is_enabled, Ordering::Relaxed);
        Ok(())
    }
}
