#![expect(
    unsafe_code,
    reason = "signals and timers have no safe wrapper, and a thread would slow every event"
)]

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod platform;

use std::{io, ptr, thread, time::Duration};

pub use platform::{is_in_pid_namespace, read_process_arguments};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::debug_log;

/// Exits with status 0 when the timeout expires or a termination signal arrives.
pub struct Watchdog(());

impl Watchdog {
    pub fn start(timeout: Duration) -> Self {
        extern "C" fn exit_on_signal(signal: libc::c_int) {
            debug_log::write_line(if signal == libc::SIGALRM {
                debug_log::TIMEOUT_MESSAGE
            } else {
                "abstained: received a termination signal"
            });
            // SAFETY: `_exit` may be called from a signal handler.
            unsafe { libc::_exit(0) }
        }
        // SAFETY: the handler is async-signal-safe, and the set is initialised before use.
        unsafe {
            for signal in [libc::SIGALRM, libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
                libc::signal(signal, exit_on_signal as *const () as libc::sighandler_t);
            }
            // A signal that the agent has blocked stays blocked in its children.
            let mut empty_set = std::mem::zeroed();
            libc::sigemptyset(&mut empty_set);
            libc::sigprocmask(libc::SIG_SETMASK, &empty_set, ptr::null_mut());
        }
        let watchdog = Self(());
        watchdog.reset_timeout(timeout);
        watchdog
    }

    /// Moves the deadline to `timeout` from now.
    pub fn reset_timeout(&self, timeout: Duration) {
        let timer = libc::itimerval {
            it_interval: libc::timeval {
                tv_sec: 0,
                tv_usec: 0,
            },
            it_value: libc::timeval {
                tv_sec: timeout.as_secs() as _,
                tv_usec: timeout.subsec_micros() as _,
            },
        };
        // SAFETY: `timer` is live, and the old value may be null.
        unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut()) };
    }
}

/// Starts a thread that exits the process when the agent can no longer read a decision.
pub fn spawn_agent_exit_watcher() -> io::Result<()> {
    let agent_process_id = get_parent_process_id()?;
    let watch = move || {
        let stdout = io::stdout();
        // `poll` reports a hang-up immediately. The parent is checked as well, because stdout may be a file.
        let interval = Timespec {
            tv_sec: 1,
            tv_nsec: 0,
        };
        while get_parent_process_id().is_ok_and(|parent| parent == agent_process_id) {
            let mut descriptors = [PollFd::new(&stdout, PollFlags::HUP)];
            let _ = poll(&mut descriptors, Some(&interval));
            if descriptors[0]
                .revents()
                .intersects(PollFlags::HUP | PollFlags::ERR)
            {
                break;
            }
        }
        debug_log::exit_abstaining("the agent exited or closed stdout")
    };
    thread::Builder::new().spawn(watch)?;
    Ok(())
}

pub fn get_parent_process_id() -> io::Result<u32> {
    Ok(std::os::unix::process::parent_id())
}
