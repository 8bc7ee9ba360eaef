//! Linux input event codes.

pub(super) const LEFT_BUTTON: i32 = 0x110;
pub const RETURN_KEY: u32 = 28;
