//! Computes the popup's size and position on its monitor.

use anyhow::{Context, Result};
use sayso_service::Corner;
use tauri::{LogicalSize, Monitor, PhysicalPosition, PhysicalSize, WebviewWindow};

use crate::os::{
    self,
    placement::{MARGIN, Placement},
};

/// The fraction of the work area's height above which a card scrolls, unless it is expanded.
const MAX_HEIGHT_FRACTION: f64 = 0.6;

/// The size that the page asks for, in physical pixels.
#[derive(Clone, Copy)]
pub struct RequestedSize {
    /// The size at which nothing scrolls.
    pub size: PhysicalSize<f64>,
    /// The height at which the first lines of the request fit beside the flags, notes and buttons.
    pub min_height: f64,
    pub is_expanded: bool,
}

/// A visible window stays on its monitor. A hidden one goes to the monitor with the pointer.
pub fn compute_placement(
    window: &WebviewWindow,
    is_visible: bool,
    requested: RequestedSize,
    corner: Corner,
) -> Result<Placement> {
    let current_monitor = if is_visible {
        window.current_monitor()?
    } else {
        None
    };
    let monitor = match current_monitor {
        Some(monitor) => monitor,
        None => find_active_monitor(window)?,
    };
    let area = monitor.work_area();
    let scale = monitor.scale_factor();
    let window_scale = window.scale_factor()?;

    let area_height = f64::from(area.size.height) / scale;
    let preferred_max_height = if requested.is_expanded {
        area_height
    } else {
        area_height * MAX_HEIGHT_FRACTION
    };
    let max_height = preferred_max_height
        .max(requested.min_height / window_scale)
        .min(area_height - 2.0 * MARGIN);
    let LogicalSize { width, height } = requested.size.to_logical::<f64>(window_scale);
    let size = LogicalSize::new(width.ceil(), height.min(max_height).ceil());

    let get_offset = |area_length: u32, length: f64, is_at_start: bool| {
        if is_at_start {
            MARGIN * scale
        } else {
            f64::from(area_length) - (length + MARGIN) * scale
        }
    };
    let x = f64::from(area.position.x) + get_offset(area.size.width, size.width, corner.is_left());
    let y = f64::from(area.position.y) + get_offset(area.size.height, size.height, corner.is_top());
    Ok(Placement {
        size,
        position: PhysicalPosition::new(x, y),
        scale_factor: scale,
        corner,
    })
}

fn find_active_monitor(window: &WebviewWindow) -> Result<Monitor> {
    let primary_monitor = window.primary_monitor()?;
    // macOS reports the pointer in the primary monitor's pixels, and looks a monitor up by points.
    let scale = primary_monitor
        .as_ref()
        .filter(|_| os::USES_LOGICAL_COORDINATES)
        .map_or(1.0, Monitor::scale_factor);
    let pointer = window
        .cursor_position()
        .ok()
        .map(|position| position.to_logical::<f64>(scale));
    let monitor_under_pointer = pointer.and_then(|position| {
        window
            .monitor_from_point(position.x, position.y)
            .ok()
            .flatten()
    });
    monitor_under_pointer
        .or(primary_monitor)
        .or(window.available_monitors()?.pop())
        .context("no monitor is connected")
}
