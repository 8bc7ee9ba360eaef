//! Reads the security identifiers of this process's user and of a pipe's owner.

use std::{
    ffi::{OsStr, c_void},
    io,
    os::windows::{
        ffi::OsStrExt,
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
    },
    ptr::null_mut,
};

use windows_sys::Win32::{
    Foundation::LocalFree,
    Security::{
        Authorization::{ConvertSidToStringSidW, GetSecurityInfo, SE_KERNEL_OBJECT},
        GetTokenInformation, OWNER_SECURITY_INFORMATION, PSID, TOKEN_QUERY, TOKEN_USER, TokenUser,
    },
    System::Threading::{GetCurrentProcess, OpenProcessToken},
};

/// Memory that a Win32 call allocated for its caller.
pub struct LocalAllocation(pub *mut c_void);

impl Drop for LocalAllocation {
    fn drop(&mut self) {
        // SAFETY: the pointer is null or came from LocalAlloc, and is freed only here.
        unsafe { LocalFree(self.0) };
    }
}

pub fn get_current_user_sid() -> io::Result<String> {
    let mut token = null_mut();
    // SAFETY: the pseudo handle is always valid, and on success `token` is a new handle that nothing else owns.
    let token = unsafe {
        check_win32_result(OpenProcessToken(
            GetCurrentProcess(),
            TOKEN_QUERY,
            &mut token,
        ))?;
        OwnedHandle::from_raw_handle(token)
    };
    // Room for a TOKEN_USER and the longest identifier, aligned for its pointer.
    let mut buffer = [0_u64; 16];
    let mut size = size_of_val(&buffer) as u32;
    // SAFETY: `size` is the buffer's, and on success it starts with a TOKEN_USER that points into it.
    unsafe {
        check_win32_result(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            buffer.as_mut_ptr().cast(),
            size,
            &mut size,
        ))?;
        format_sid((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid)
    }
}

pub fn get_owner_sid(pipe: &impl AsRawHandle) -> io::Result<String> {
    let mut owner = null_mut();
    let mut descriptor = LocalAllocation(null_mut());
    // SAFETY: the handle is open, and on success `owner` points into `descriptor`, which outlives its use.
    unsafe {
        match GetSecurityInfo(
            pipe.as_raw_handle(),
            SE_KERNEL_OBJECT,
            OWNER_SECURITY_INFORMATION,
            &mut owner,
            null_mut(),
            null_mut(),
            null_mut(),
            &mut descriptor.0,
        ) {
            0 => format_sid(owner),
            code => Err(io::Error::from_raw_os_error(code.cast_signed())),
        }
    }
}

/// # Safety
/// `sid` points to a valid security identifier.
unsafe fn format_sid(sid: PSID) -> io::Result<String> {
    let mut start = null_mut();
    // SAFETY: on success `start` is a terminated string, which `LocalAllocation` frees after it is copied.
    unsafe {
        check_win32_result(ConvertSidToStringSidW(sid, &mut start))?;
        let _string = LocalAllocation(start.cast());
        let units: Vec<u16> = (0..)
            .map(|index| *start.add(index))
            .take_while(|&unit| unit != 0)
            .collect();
        Ok(String::from_utf16_lossy(&units))
    }
}

pub fn to_wide_string(text: &OsStr) -> Vec<u16> {
    text.encode_wide().chain([0]).collect()
}

pub fn check_win32_result(result: i32) -> io::Result<()> {
    if result == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
