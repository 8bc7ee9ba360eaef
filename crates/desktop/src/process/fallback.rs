/// On Linux and Windows the process table includes every process's parent.
pub fn find_privileged_parent_id(_process_id: u32) -> Option<u32> {
    None
}
