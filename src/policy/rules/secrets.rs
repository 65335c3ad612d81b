//! The rule on a Secret's values. `policy::secrets` checks it.

use crate::policy::rule::Rule;

macro_rules! with_secret {
    ($data:literal) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: MCPServer\nmetadata: {name: docs}\nspec: \n",
            "  mode: external\n  external: {url: 'http://docs/mcp', headersSecretRef: {name: auth}}\n",
            "---\napiVersion: v1\nkind: Secret\nmetadata: {name: auth}\nstringData: ",
            $data,
            "\n"
        )
    };
}

pub const SECRET_INVALID: Rule = Rule::lint(
    "secret-invalid",
    "Each Secret in the input has the keys and values that its server needs",
    "The webhook does not read Secrets, so the server is admitted, and the reconciler then refuses \
     it with the reason InvalidSecret. A value that is probably a mistake gets a warning: a \
     `${VAR}`, a sample value, or an Authorization value with no scheme or with two.",
    [with_secret!("{Authorization: ''}"), with_secret!("{Authorization: Bearer abc123}")],
);
