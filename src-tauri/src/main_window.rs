//! The window with the sessions, the projects, the history and the settings. It exists only while it is open.

use anyhow::Result;
use sayso_common::t;
use sayso_service::{Command, Service, WindowView};
use tauri::{Manager, WindowEvent, ipc::Channel};

use crate::{
    os,
    ui_message::{UiMessage, UiSender},
    webview::WebviewFactory,
};

/// The window's label in `tauri.conf.json`, and the name of its page.
const LABEL: &str = "window";

pub struct MainWindow {
    webview_factory: WebviewFactory,
    service: Service,
    ui_sender: UiSender,
    page_channel: Option<Channel<WindowView>>,
}

impl MainWindow {
    pub fn new(webview_factory: WebviewFactory, service: Service, ui_sender: UiSender) -> Self {
        Self {
            webview_factory,
            service,
            ui_sender,
            page_channel: None,
        }
    }

    pub fn open(&self) -> Result<()> {
        if let Some(window) = self.webview_factory.app.get_webview_window(LABEL) {
            window.unminimize()?;
            return Ok(window.set_focus()?);
        }
        let window = self
            .webview_factory
            .create_window_builder(LABEL)
            .title(t!("app-name"))
            .inner_size(880.0, 600.0)
            .min_inner_size(640.0, 380.0)
            .center()
            .build()?;
        let ui_sender = self.ui_sender.clone();
        window.on_window_event(move |event| {
            if matches!(event, WindowEvent::Destroyed) {
                ui_sender.send_message(UiMessage::WindowClosed);
            }
        });
        os::enable_reload_on_crash(&window)
    }

    /// The service computes the window's view only while there is a channel.
    pub fn set_page_channel(&mut self, page_channel: Option<Channel<WindowView>>) {
        self.service
            .execute_detached(Command::SetWindowOpen(page_channel.is_some()));
        self.page_channel = page_channel;
    }

    pub fn update_view(&self, view: WindowView) -> Result<()> {
        if let Some(channel) = &self.page_channel {
            channel.send(view)?;
        }
        Ok(())
    }
}
