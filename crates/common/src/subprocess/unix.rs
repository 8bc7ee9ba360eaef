/// A program has no window unless it opens one.
pub fn hide_console_window(_command: &mut std::process::Command) {}
