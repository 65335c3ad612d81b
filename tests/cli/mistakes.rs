//! The mistakes of tests/cases/mistakes. Each file starts with comments that say what it must give:
//!
//! - `# lint:` one finding, with its line counted from below the comments. There are no others;
//! - `# import:` the exit status of `import`, whose output the next three are about;
//! - `# says:` and `# silent:` a text that is, or is not, in its notes;
//! - `# renders:` a text in the config that its output renders to.

use std::fs;

use crate::{
    command::repository,
    import_secrets::needed_settings,
    plugin::{assert_holds, brief, lint, mcp},
};

#[test]
fn each_known_mistake_gives_its_result() {
    let files: Vec<_> = fs::read_dir(repository("tests/cases/mistakes")).unwrap().collect();
    assert!(files.len() >= 26);
    for file in files {
        let path = file.unwrap().path();
        println!("{}", path.display());
        let text = fs::read_to_string(path).unwrap();
        let (comments, input): (Vec<_>, Vec<_>) =
            text.split_inclusive('\n').partition(|line| line.starts_with('#'));
        let expected = |label: &str| {
            Vec::from_iter(
                comments
                    .iter()
                    .filter_map(|line| line.trim_end().strip_prefix(&format!("# {label}: "))),
            )
        };
        let input = input.concat();

        assert_eq!(brief(&lint(&input)), expected("lint"));

        let Some(&status) = expected("import").first() else { continue };
        let imported = mcp(&["import", "-"], &input);
        assert_eq!(imported.code, status.parse().ok(), "{}", imported.stderr);
        assert_holds(&imported.stderr, &expected("says"));
        assert!(
            expected("silent").iter().all(|text| !imported.stderr.contains(text)),
            "{}",
            imported.stderr
        );
        let manifests = imported.stdout + &needed_settings(&imported.stderr);
        assert_holds(&mcp(&["render", "-"], &manifests).stdout, &expected("renders"));
    }
}
