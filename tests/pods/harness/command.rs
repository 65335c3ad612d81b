//! Runs kubectl, Helm and other programs. Both tools always get the named context, so the tests
//! can never touch the cluster that happens to be current.

use std::{
    env,
    ffi::OsStr,
    io::{Seek, Write},
    path::Path,
    process::Command,
};

use serde_json::Value;

pub fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set; use `make test-pods`"))
}

pub fn kubectl(args: &str) -> Run {
    Run::new("kubectl").arg("--context").arg(setting("PODS_CONTEXT")).args(args)
}

/// kubectl in the operator's namespace.
pub fn operator(args: &str) -> Run {
    kubectl("--namespace navique-system").args(args)
}

pub fn helm(args: &str) -> Run {
    helm_program("helm", args)
}

/// `program` is `helm` or `helm3`.
pub fn helm_program(program: &str, args: &str) -> Run {
    Run::new(program).arg("--kube-context").arg(setting("PODS_CONTEXT")).args(args)
}

#[must_use]
pub struct Run(Command);

impl Run {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self(Command::new(program))
    }

    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.0.arg(arg);
        self
    }

    /// Splits at white space.
    pub fn args(self, args: &str) -> Self {
        args.split_whitespace().fold(self, Self::arg)
    }

    pub fn dir(mut self, dir: &Path) -> Self {
        self.0.current_dir(dir);
        self
    }

    pub fn input(mut self, text: impl AsRef<[u8]>) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text.as_ref()).unwrap();
        file.rewind().unwrap();
        self.0.stdin(file);
        self
    }

    /// What it printed, or else the command and its errors.
    pub fn attempt(mut self) -> Result<String, String> {
        let output = self.0.output().unwrap_or_else(|error| panic!("{:?}: {error}", self.0));
        let [out, errors] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
        if output.status.success() {
            Ok(out.into())
        } else {
            Err(format!("{:?}\n{out}{errors}", self.0))
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        match self.attempt() {
            Ok(output) => output,
            Err(error) => panic!("{error}"),
        }
    }

    #[track_caller]
    pub fn fails_with(self, texts: &[&str]) {
        let error = self.attempt().expect_err("it should have failed");
        assert!(texts.iter().all(|text| error.contains(text)), "expected {texts:?} from {error}");
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.args("--output json").ok()).unwrap()
    }

    #[track_caller]
    pub fn items(self) -> Vec<Value> {
        serde_json::from_value(self.json()["items"].take()).unwrap()
    }
}
