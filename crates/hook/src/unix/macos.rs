use std::ptr::null_mut;

/// `kern.argmax`.
const MAX_ARGUMENT_BYTES: usize = 1 << 20;

/// Returns the command line of `process_id`, with a zero byte after each argument.
pub fn read_process_arguments(process_id: u32) -> Option<Vec<u8>> {
    let mut name = [
        libc::CTL_KERN,
        libc::KERN_PROCARGS2,
        process_id.cast_signed(),
    ];
    let mut bytes = vec![0_u8; MAX_ARGUMENT_BYTES];
    let mut size = MAX_ARGUMENT_BYTES;
    // SAFETY: `name` has three parts, and `size` is the length of `bytes`.
    let result = unsafe {
        libc::sysctl(
            name.as_mut_ptr(),
            3,
            bytes.as_mut_ptr().cast(),
            &mut size,
            null_mut(),
            0,
        )
    };
    bytes.truncate(size);
    if result != 0 {
        return None;
    }
    // The buffer holds `argc`, the executable's path, zero padding, the arguments, and then the environment.
    let (argument_count, strings) = bytes.split_first_chunk()?;
    let argument_count = u32::from_ne_bytes(*argument_count) as usize;
    let after_path = strings.split_inclusive(|&byte| byte == 0).skip(1);
    let arguments = after_path
        .skip_while(|string| *string == [0])
        .take(argument_count);
    Some(arguments.flatten().copied().collect())
}

/// Returns true: this system has no PID namespaces.
pub fn is_in_pid_namespace(_process_id: u32) -> bool {
    true
}
