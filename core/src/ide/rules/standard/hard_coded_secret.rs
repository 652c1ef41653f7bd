use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"class Orders
{
    const string Password = "tr0ub4dor-3";
}"#;

const GOOD: &str = r#"class Orders
{
    const string PasswordVariable = "ORDERS_PASSWORD";
    string Password => Environment.GetEnvironmentVariable(PasswordVariable);
}"#;

const PASSWORDS: &str = "password|passwd|pwd|passphrase";
const KEYS: &str =
    "secret|(api|access|secret|private|signing|encryption|account)_?key|(api|access|auth|bearer|refresh)_?token";

static MENTION: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(&format!("(?i){PASSWORDS}|{KEYS}")));
static PASSWORD_NAME: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(&format!("(?i)({PASSWORDS})$")));
static KEY_NAME: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(&format!("(?i)({KEYS})$")));
static ISSUED: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r"\b(AKIA[0-9A-Z]{16}|gh[pousr]_\w{36}|github_pat_\w{40}|[sr]k_live_\w{20}|xox[abp]-[0-9]{8}|AIza[\w-]{35})",
        r"|PRIVATE KEY-----(\s|\\[rn])*[\w+/]{40}",
    ))
});
static CONNECTION: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r"(?i);\s*(password|pwd|accountkey|sharedaccesskey)\s*=\s*[\w!+/][\w!+/=@#$%^&*.-]{3}")
});
static PLACEHOLDER: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"(?i)[{<]|\$\(|\*\*\*|xxx|example|your|change_?me|dummy|placeholder|://"));

struct Pattern(Option<Regex>);

impl Pattern {
    fn new(source: &str) -> Pattern {
        Pattern(RegexBuilder::new(source).unicode(false).build().ok())
    }

    fn is_match(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text.as_bytes()))
    }
}

pub struct HardCodedSecret;

impl Rule for HardCodedSecret {
    fn about(&self) -> About {
        About {
            id: "SSC1009",
            name: "hard-coded-secret",
            severity: Severity::Error,
            aliases: &["S2068", "S6418"],
            applies_to_tests: false,
            summary: "A password or a key in a string, told by the name that it is given or by an issuer's format. It is never printed.",
            fix: "read it from configuration or a secret store, and replace the one that was committed",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.text.contains('"') && (MENTION.is_match(unit.text) || ISSUED.is_match(unit.text))
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::String && describe(node).is_some()
    }

    fn judge(&self, _body: &BoundBody, node: Node) -> Option<Hit> {
        hit(node, describe(node)?)
    }
}

fn describe(literal: Node) -> Option<String> {
    let value = literal.text().trim_start_matches('@').trim_matches('"');
    if PLACEHOLDER.is_match(value) {
        return None;
    }
    if ISSUED.is_match(value) {
        return Some("this string holds an access key or a private key".to_owned());
    }
    if CONNECTION.is_match(value) {
        return Some("this connection string holds a credential".to_owned());
    }
    let holder = holder_of(literal)?;
    let is_password = PASSWORD_NAME.is_match(holder);
    if !is_password && !KEY_NAME.is_match(holder) {
        return None;
    }
    let shortest = if is_password { 6 } else { 16 };
    // The name of a setting or a header repeats the word, and seldom has digits.
    let looks_secret = value.len() >= shortest
        && value.contains(|c: char| c.is_ascii_digit())
        && !value.contains(char::is_whitespace)
        && !MENTION.is_match(value);
    if looks_secret { Some(format!("{holder} is given a secret in the source")) } else { None }
}

/// The variable, property or named argument that gets the literal.
fn holder_of(literal: Node<'_>) -> Option<&str> {
    let taker = consumer(literal)?;
    match taker.kind() {
        NodeKind::Assignment => taker.child(Role::Left).map(name),
        NodeKind::Arrow => taker.parent().map(name),
        _ => Some(name(taker)),
    }
}
