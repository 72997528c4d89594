//! An S3 server.

use std::path::Path;
use std::process::Command;

use crate::process::Process;
use crate::support::free_port;

/// Starts SeaweedFS, with its S3 gateway on `port`. The access key is `id`, and its secret is `key`.
pub fn seaweed(folder: &Path, port: u16) -> Process {
    let identity = r#"{"identities":[{"name":"q","credentials":[{"accessKey":"id","secretKey":"key"}],"actions":["Admin","Read","Write","List"]}]}"#;
    std::fs::write(folder.join("s3.json"), identity).unwrap();
    let mut weed = Command::new("weed");
    weed.args([
        "server",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-dir=.",
        "-s3",
        "-s3.config=s3.json",
        "-master.volumeSizeLimitMB=16",
        "-volume.max=50",
    ]);
    weed.args(["-master.telemetry=false", "-volume.minFreeSpace=0"]);
    for part in ["master", "volume", "filer"] {
        weed.args(["port", "port.grpc"].map(|flag| format!("-{part}.{flag}={}", free_port())));
    }
    weed.args([format!("-s3.port={port}"), format!("-s3.port.grpc={}", free_port())])
        .current_dir(folder);
    Process::start(weed)
}
