//! `kubectl mcp lint` on many manifests, one in ten of them faulty.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use serde_json::{Value, json};

use crate::{
    Spec,
    harness::objects::chat_ui,
    report::{Target, figure, heading, judge},
    sample,
};

const MANIFESTS: usize = 10_000;
const LARGER: usize = 5;

pub fn run() {
    heading("kubectl mcp lint");
    let scratch = tempfile::tempdir().unwrap();
    let (stream, folder) = (scratch.path().join("all.yaml"), scratch.path().join("each"));
    fs::create_dir(&folder).unwrap();
    for index in 0..MANIFESTS {
        fs::write(folder.join(format!("{index}.yaml")), manifest(index)).unwrap();
    }
    let in_one_file = |count| {
        fs::write(&stream, (0..count).map(manifest).collect::<String>()).unwrap();
        measure(&stream, count)
    };
    let (seconds, megabytes) = in_one_file(MANIFESTS);
    let parsing = parse_only(std::slice::from_ref(&stream));
    let (larger_seconds, larger_megabytes) = in_one_file(LARGER * MANIFESTS);
    figure("10,000 manifests in one file", seconds, " s");
    judge("one file, against only parsing it", seconds / parsing, "x", Target::AtMost(2.0));
    let files = Vec::from_iter(fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path()));
    let in_many = measure(&folder, MANIFESTS).0;
    figure("10,000 files", in_many, " s");
    judge(
        "10,000 files, against only parsing them",
        in_many / parse_only(&files),
        "x",
        Target::AtMost(2.0),
    );
    figure("peak memory for one file", megabytes, " MB");
    figure("five times as many: time", larger_seconds / seconds, "x");
    let growth = larger_megabytes / megabytes;
    judge("five times as many: memory", growth, "x", Target::AtMost(LARGER as f64));
}

/// Nine servers, the first of them faulty, then a ChatUI that lists the other eight.
fn manifest(index: usize) -> String {
    let name = |index: usize| format!("server-{index}");
    let mut object = sample(&name(index), Spec::NeedsDefaults);
    match index % 10 {
        0 => object["spec"]["external"]["url"] = json!("ftp://mcp.example.com/{{TENANT}}"),
        9 => {
            object = chat_ui(&name(index), &Vec::from_iter((index - 8..index).map(name)));
            object["spec"]["ingress"] = json!({"host": "chat.example.com"});
            object["spec"]["librechat"] = json!({"toolRules": true});
        }
        _ => {}
    }
    format!("---\n{}", serde_saphyr::to_string(&object).unwrap())
}

/// The seconds that the YAML library, which `lint` also uses, takes to read the files into values.
fn parse_only(files: &[PathBuf]) -> f64 {
    let (start, mut documents) = (Instant::now(), 0);
    for file in files {
        // One at a time, because the library limits how many a stream may have.
        for text in fs::read_to_string(file).unwrap().split("---\n").skip(1) {
            documents += usize::from(serde_saphyr::from_str::<Value>(text).unwrap().is_object());
        }
    }
    assert_eq!(documents, MANIFESTS);
    start.elapsed().as_secs_f64()
}

/// The seconds taken, and the peak memory in megabytes. Needs Linux.
fn measure(path: &Path, manifests: usize) -> (f64, f64) {
    let start = Instant::now();
    let mut lint = Command::new(env!("CARGO_BIN_EXE_kubectl-mcp"));
    let mut lint =
        lint.args(["lint", "-o", "json"]).arg(path).stdout(Stdio::piped()).spawn().unwrap();
    // The findings overfill the pipe, so at their first byte it is done and still alive.
    let (mut pipe, mut output) = (lint.stdout.take().unwrap(), vec![0]);
    pipe.read_exact(&mut output).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", lint.id())).unwrap();
    pipe.read_to_end(&mut output).unwrap();
    lint.wait().unwrap();
    let seconds = start.elapsed().as_secs_f64();

    let findings = serde_json::from_slice::<Value>(&output).unwrap()["findings"].take();
    assert_eq!(findings.as_array().unwrap().len(), manifests / 10);
    let kibibytes = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    (seconds, kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6)
}
