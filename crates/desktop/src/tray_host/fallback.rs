/// The menu bar and the taskbar are part of the system.
pub fn is_available() -> bool {
    true
}
