//! What a check may know besides the spec.

use crate::{api::Settings, license::License};

/// Everything outside a spec that its verdict depends on.
#[derive(Clone, Copy, Debug)]
pub struct Facts<'a> {
    pub namespace: &'a str,
    pub settings: &'a Settings,
    pub license: &'a License,
}
