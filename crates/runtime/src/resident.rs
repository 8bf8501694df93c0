/// The memory that a process holds, without the pages of its program's file. Only Linux tells.
pub fn resident_bytes(process_id: u32) -> Option<usize> {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<usize>().ok()? << 10)
}
