use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../../proto/playhead");
    let files = ["projects", "threads", "recordings", "erasures", "policies", "runs", "sessions"]
        .map(|name| format!("playhead/v1/{name}.proto"));
    let descriptors = protox::compile(files, ["../../proto"])?;
    std::fs::write(
        std::path::Path::new(&std::env::var("OUT_DIR")?).join("descriptors.bin"),
        descriptors.encode_to_vec(),
    )?;
    Ok(tonic_prost_build::configure().bytes(".").btree_map(".").compile_fds(descriptors)?)
}
