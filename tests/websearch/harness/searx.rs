//! Debian's searx, the project that SearXNG was forked from, with one engine on loopback.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use super::{Process, eventually, free_address, get};

const PROGRAM: &str = "/usr/bin/searx-run";
const LAUNCHER: &str = "
import json, logging.config, runpy, sys
logging.config.dictConfig(json.loads(sys.argv[1]))
runpy.run_path(sys.argv[2], run_name='__main__')";

pub struct Searx {
    pub url: String,
    _process: Process,
    folder: TempDir,
}

impl Searx {
    /// The engine is asked with `?q=`, and answers `{"results": [{url, title, content}]}`.
    pub fn start(engine_url: &str) -> Self {
        Self::start_with(engine_url, "", r#"{"version": 1}"#)
    }

    /// `more_engines` continues the list of engines in the settings. `logging` is applied before
    /// searx loads, as Granian does in SearXNG's image.
    pub fn start_with(engine_url: &str, more_engines: &str, logging: &str) -> Self {
        let (folder, address) = (TempDir::new().unwrap(), free_address());
        let settings = include_str!("../searx-settings.yml")
            .replace("$ADDRESS", "127.0.0.1")
            .replace("$PORT", &address.port().to_string())
            .replace("$ENGINE_URL", engine_url);
        let path = folder.path().join("settings.yml");
        fs::write(&path, settings + more_engines).unwrap();
        assert!(Path::new(PROGRAM).exists(), "{PROGRAM} is missing; install Debian 12's searx");
        let log = fs::File::create(folder.path().join("log")).unwrap();
        let mut command = Command::new("/usr/bin/python3");
        command.args(["-c", LAUNCHER, logging, PROGRAM]).env("SEARX_SETTINGS_PATH", path);
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let searx = Self { url: format!("http://{address}"), _process: Process(child), folder };
        eventually("searx answers", || get(&format!("{}/healthz", searx.url)));
        searx
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }
}
