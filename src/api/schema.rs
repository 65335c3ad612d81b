//! The size limits and pieces of schema that the resources share.

use schemars::{Schema, SchemaGenerator, json_schema};

/// The longest name of a Kubernetes object, a Secret key or a host.
pub const NAME: usize = 253;
/// The longest URL, header value, argument or other one-line value.
pub const LINE: usize = 8192;
/// The longest free-form text, such as a description.
pub const PROSE: usize = 262_144;
/// The most entries of a list or map inside one server.
pub const ENTRIES: usize = 256;
/// The most `secretVars` of one server. Each can cost a SubjectAccessReview and a Secret read.
pub const SECRET_VARS: usize = 32;
/// The most entries of a list of servers, hosts or namespaces.
pub const MANY: usize = 4096;

pub fn text_map(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "maxProperties": ENTRIES,
        "additionalProperties": {"type": "string", "maxLength": LINE},
    })
}

pub fn untyped(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"x-kubernetes-preserve-unknown-fields": true, "maxLength": PROSE})
}

pub fn int_or_string(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"x-kubernetes-int-or-string": true, "maxLength": NAME})
}

/// A list map keyed by type, so that another controller can own conditions in the same list.
pub fn conditions(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "array",
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["type"],
        "items": {
            "type": "object",
            "required": ["type", "status", "reason", "message", "lastTransitionTime"],
            "properties": {
                "type": {"type": "string", "description": "The type of the condition."},
                "status": {"type": "string", "enum": ["True", "False", "Unknown"], "description": "The status of the condition: True, False or Unknown."},
                "reason": {"type": "string", "description": "A machine-readable reason for the status."},
                "message": {"type": "string", "description": "A human-readable message that explains the status and what to do next."},
                "lastTransitionTime": {"type": "string", "format": "date-time", "description": "When the status last changed."},
                "observedGeneration": {"type": "integer", "format": "int64", "description": "The metadata.generation that the condition is based on."},
            },
        },
    })
}
