//! Counts the visible text under every element of a page, in one pass.

use std::collections::HashMap;

use dom_query::{NodeId, NodeRef};

/// Numbers of characters, not counting whitespace.
#[derive(Clone, Copy, Default)]
pub struct TextSize {
    /// Outside links.
    pub prose: usize,
    pub linked: usize,
}

impl TextSize {
    pub fn total(self) -> usize {
        self.prose + self.linked
    }
}

pub struct TextSizes(HashMap<NodeId, TextSize>);

impl TextSizes {
    pub fn measure(root: NodeRef) -> Self {
        let mut sizes = HashMap::<NodeId, TextSize>::new();
        // In reverse document order, every node comes after all of its descendants.
        for node in root.descendants().into_iter().rev() {
            let size = if node.is_text() {
                let prose = node.text().chars().filter(|c| !c.is_whitespace()).count();
                TextSize { prose, linked: 0 }
            } else {
                sizes.get(&node.id).copied().unwrap_or_default()
            };
            let Some(parent) = node.parent().filter(|_| size.total() > 0) else { continue };
            if parent.has_name("script") || parent.has_name("style") {
                continue;
            }
            let sum = sizes.entry(parent.id).or_default();
            if parent.has_name("a") && parent.has_attr("href") {
                sum.linked += size.total();
            } else {
                sum.prose += size.prose;
                sum.linked += size.linked;
            }
        }
        Self(sizes)
    }

    pub fn of(&self, element: &NodeRef) -> TextSize {
        self.0.get(&element.id).copied().unwrap_or_default()
    }
}
