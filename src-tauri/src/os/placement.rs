//! The geometry that each platform applies to the popup.

use sayso_service::Corner;
use tauri::{LogicalSize, PhysicalPosition};

/// The distance from the edges of the work area, in logical pixels.
pub const MARGIN: f64 = 14.0;

/// A Wayland layer surface uses `corner` instead of `position`.
#[derive(Clone, Copy)]
pub struct Placement {
    pub size: LogicalSize<f64>,
    pub position: PhysicalPosition<f64>,
    #[cfg_attr(
        not(target_os = "macos"),
        expect(dead_code, reason = "only macOS positions in points")
    )]
    pub scale_factor: f64,
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only Wayland positions by corner")
    )]
    pub corner: Corner,
}
