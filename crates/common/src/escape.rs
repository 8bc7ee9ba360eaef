//! Makes text inert in the formats that desktops interpret.

/// Escapes `text` for XML and for notification markup.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// A desktop entry's `Exec` is unescaped twice: as a string, then as a command line.
pub fn quote_exec_path(path: &str) -> String {
    let escape = |character| match character {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{character}"),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        _ => character.to_string(),
    };
    format!("\"{}\"", path.chars().map(escape).collect::<String>())
}
