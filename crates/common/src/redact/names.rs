//! Classifies the name of a variable, a key, a header or an option.

use super::{values::has_file_extension, word_set::WordSet};

const MAX_NAME_LENGTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sensitivity {
    /// The name has harmless uses too, such as `key`: only a value that looks generated is a secret.
    Ambiguous,
    /// The value is a generated secret.
    Token,
    /// The value is a secret that a person may have chosen, so it can be a short word.
    Password,
}

/// These also match at the end of a segment, as in `PGPASSWORD`.
const PASSWORD_SUFFIXES: [&str; 4] = ["password", "passwd", "passphrase", "passcode"];
const TOKEN_SUFFIXES: [&str; 7] = [
    "token",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "authkey",
];

static PASSWORD_SEGMENTS: WordSet = WordSet::new(
    "pass pwd pw psk sshpass storepass keypass srcstorepass deststorepass passin passout requirepass masterauth
     dbpass rootpw bindpw mnemonic",
);
static TOKEN_SEGMENTS: WordSet =
    WordSet::new("credential credentials creds pat authorization bearer jwt");
static AMBIGUOUS_SEGMENTS: WordSet = WordSet::new(
    "auth oauth keys secrets passwords cookie cookies sig signature salt pepper hmac sas seed otp totp phpsessid jsessionid
     sessionid",
);

/// A segment that makes a following `key` a secret.
static SECRET_KEY_QUALIFIERS: WordSet = WordSet::new(
    "api access secret private signing encryption master license account auth app application client shared
     subscription service admin write deploy session hmac",
);
/// A segment that makes the following keyword harmless, as in `PUBLIC_KEY` and `--no-password`.
static HARMLESS_QUALIFIERS: WordSet = WordSet::new(
    "public pub cache sort primary foreign partition idempotency object s3 row hot issue project routing no ask with
     use show has is max min skip require prompt page continuation eos bos pad first second allow persist",
);
/// A segment after the keyword that names a property of the secret, as in `TOKEN_FILE`.
static PROPERTY_SEGMENTS: WordSet = WordSet::new(
    "file path dir directory url uri endpoint host port name names id ids arn type kind format count length len size
     bits limit budget usage ttl expiry expires expiration lifetime timeout stdin fd env var command cmd helper
     provider store backend method mode policy header field prefix enabled disabled required user username email
     version algorithm rate ref fingerprint scope region authentication domain",
);
/// A segment after the keyword that selects one of several secrets, as in `password_prod`.
static VARIANT_SEGMENTS: WordSet = WordSet::new(
    "base prod production staging dev test live old new value string data base64 b64 confirmation",
);

/// Returns `None` for a name that does not denote a secret.
pub fn classify_name(name: &str) -> Option<Sensitivity> {
    if name.len() > MAX_NAME_LENGTH {
        return None;
    }
    let normalized = normalize_name(name);
    let segments: Vec<&str> = normalized
        .split('_')
        .filter(|segment| !segment.is_empty())
        .collect();
    let is_uppercase = !name.contains(|character: char| character.is_ascii_lowercase());
    let mut has_unknown_suffix = false;
    for (index, segment) in segments.iter().enumerate().rev() {
        let qualifier = segments[..index].last().copied();
        if let Some(sensitivity) = classify_segment(segment, qualifier, is_uppercase) {
            let is_file_name = has_unknown_suffix && has_file_extension(name);
            if is_file_name
                || qualifier.is_some_and(|qualifier| HARMLESS_QUALIFIERS.contains(qualifier))
            {
                return None;
            }
            if has_unknown_suffix && !is_uppercase {
                return Some(Sensitivity::Ambiguous);
            }
            return Some(sensitivity);
        }
        if PROPERTY_SEGMENTS.contains(segment) {
            return None;
        }
        has_unknown_suffix |=
            !VARIANT_SEGMENTS.contains(segment) && segment.parse::<u32>().is_err();
    }
    None
}

fn classify_segment(
    segment: &str,
    qualifier: Option<&str>,
    is_uppercase: bool,
) -> Option<Sensitivity> {
    let segment = segment.trim_end_matches(|character: char| character.is_ascii_digit());
    if PASSWORD_SEGMENTS.contains(segment)
        || PASSWORD_SUFFIXES
            .iter()
            .any(|suffix| segment.ends_with(suffix))
    {
        return Some(Sensitivity::Password);
    }
    if TOKEN_SEGMENTS.contains(segment)
        || TOKEN_SUFFIXES
            .iter()
            .any(|suffix| segment.ends_with(suffix))
    {
        return Some(Sensitivity::Token);
    }
    match (segment, qualifier) {
        ("key" | "auth" | "salt", Some(_)) if is_uppercase => Some(Sensitivity::Token),
        ("key", Some(qualifier)) if SECRET_KEY_QUALIFIERS.contains(qualifier) => {
            Some(Sensitivity::Token)
        }
        ("login", Some(qualifier)) if qualifier.ends_with("sonar") => Some(Sensitivity::Token),
        ("key", _) => Some(Sensitivity::Ambiguous),
        _ if AMBIGUOUS_SEGMENTS.contains(segment) => Some(Sensitivity::Ambiguous),
        _ => None,
    }
}

/// Converts a camel-case, kebab-case or dotted name to lowercase snake case.
fn normalize_name(name: &str) -> String {
    let mut normalized = String::with_capacity(name.len() + 4);
    let mut follows_lowercase = false;
    for character in name.chars() {
        if follows_lowercase && character.is_ascii_uppercase() {
            normalized.push('_');
        }
        if character.is_ascii_alphanumeric() {
            normalized.push(character.to_ascii_lowercase());
        } else {
            normalized.push('_');
        }
        follows_lowercase = character.is_ascii_lowercase();
    }
    normalized
}
