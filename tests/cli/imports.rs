//! Shows that the import check of `make check` can fail.

use std::process::Command;

use crate::{
    command::{repository, run},
    plugin::Folder,
};

#[test]
fn the_import_check_names_a_pure_module_that_imports_a_shell_and_a_circle() {
    for (rule, fault) in [
        ("use crate::{api::Kind, webhook::Hook};", "policy::rule is pure, but imports webhook"),
        ("fn f() { super::super::webhook::run() }", "policy::rule is pure, but imports webhook"),
        ("use kube::{Client, Resource};", "policy::rule is pure, but imports kube::Client"),
        ("async fn f() {}", "policy::rule is pure, but uses async"),
        ("use super::Engine;", "a circle: policy::"),
        ("use crate::api::Kind; // not crate::webhook", ""),
    ] {
        let source = Folder::new();
        source.write("api/mod.rs", "pub enum Kind {}").write("webhook/mod.rs", "pub enum Hook {}");
        source.write("policy/mod.rs", "mod engine; mod rule; pub use engine::Engine;");
        source.write("policy/engine.rs", "use super::rule::Rule; pub struct Engine;");
        source.write("policy/rule.rs", rule);
        let mut check = Command::new("node");
        let output = run(check.arg(repository("tests/imports.mjs")).arg(source.path("")), "");
        assert_eq!(output.code, Some(i32::from(!fault.is_empty())), "{output:?}");
        assert!(output.stderr.starts_with(fault), "{output:?}");
    }
}
