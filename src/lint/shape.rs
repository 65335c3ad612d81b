//! Checks a value in a librechat.yaml against the shape that LibreChat expects.

use super::{
    checks::{LIBRECHAT_IGNORED, LIBRECHAT_REFUSED},
    place::Place,
};
use crate::{
    librechat::schema::Shape,
    policy::Finding,
    yaml::{Entry, Node},
};

impl Shape {
    /// Adds what LibreChat refuses in `node`, and the keys that it ignores.
    pub fn check(self, node: &Node, at: &Place, found: &mut Vec<Finding>) {
        if let Some((problem, remedy)) = self.fault(node) {
            return found.push(LIBRECHAT_REFUSED.error(at, problem, remedy));
        }
        let mut check_items = |shape: Shape| {
            for (index, item) in node.items().iter().enumerate() {
                shape.check(item, &at.item(index, item), found);
            }
        };
        match self {
            Self::List(item) => check_items(*item),
            Self::Delays(min, max) => check_items(Self::Integer(min, max)),
            Self::Map(value) => {
                node.entries().iter().for_each(|e| value.check(&e.value, &at.value(e), found));
            }
            Self::Object { required, .. } => {
                for (key, _) in required.iter().filter(|(key, _)| node.get(key).is_none()) {
                    let remedy = if *key == "args" { "add `args: []`" } else { "add it" };
                    found.push(LIBRECHAT_REFUSED.error(&at.missing(key), "is missing", remedy));
                }
                for entry in node.entries() {
                    match self.field(&entry.key) {
                        Some(shape) => shape.check(&entry.value, &at.value(entry), found),
                        None => found.push(self.ignored(entry, at)),
                    }
                }
            }
            _ => {}
        }
    }

    fn ignored(self, entry: &Entry, at: &Place) -> Finding {
        if &*entry.key == "obo" && self.field("type").is_some() {
            let remedy = "remove it, or use type sse or streamable-http";
            return LIBRECHAT_REFUSED.error(
                &at.key(entry),
                "is not supported with this transport",
                remedy,
            );
        }
        let (problem, remedy) = self.why_ignored(&entry.key);
        LIBRECHAT_IGNORED.warning(&at.key(entry), problem, remedy)
    }
}
