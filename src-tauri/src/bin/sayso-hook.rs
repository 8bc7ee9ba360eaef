// A console program would flash a window at every event. The pipes that the agent passes still work.
#![cfg_attr(windows, windows_subsystem = "windows")]

fn main() {
    sayso_hook::main()
}
