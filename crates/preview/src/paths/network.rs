//! Recognises, from its text alone, a path that names another host or a device.
//!
//! On Windows any file system call on such a path authenticates to the host or opens the device.

const SEPARATORS: [char; 2] = ['/', '\\'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathSyntax {
    Unix,
    Windows,
}

impl PathSyntax {
    pub const NATIVE: Self = if cfg!(windows) {
        Self::Windows
    } else {
        Self::Unix
    };
}

/// Returns whether `path` names a device, or a host outside `roots`, which the session already uses.
pub(super) fn is_network_path(path: &str, roots: &[String], syntax: PathSyntax) -> bool {
    if syntax == PathSyntax::Windows && path.split(SEPARATORS).any(is_dos_device) {
        return true;
    }
    if !has_network_prefix(path, syntax) {
        return false;
    }
    !roots
        .iter()
        .any(|root| has_network_prefix(root, syntax) && is_under_root(path, root))
}

pub(super) fn has_network_prefix(path: &str, syntax: PathSyntax) -> bool {
    match (syntax, path.as_bytes()) {
        // UNC, verbatim (`\\?\`), device (`\\.\`) and NT (`\??\`) prefixes. Windows accepts either separator.
        (
            PathSyntax::Windows,
            [b'/' | b'\\', b'/' | b'\\', ..] | [b'/' | b'\\', b'?', b'?', b'/' | b'\\', ..],
        ) => true,
        (PathSyntax::Windows, _) => false,
        // `//x` is the local `/x`. The automounter contacts `host` on a lookup of `/net/host`.
        (PathSyntax::Unix, _) => [r"\\", r"\??\", "/net/"]
            .iter()
            .any(|prefix| path.starts_with(prefix)),
    }
}

/// `NUL` is left out: opening it has no effect.
fn is_dos_device(component: &str) -> bool {
    let stem = component.split(['.', ':']).next().unwrap_or_default();
    let name = stem.trim_end().to_ascii_uppercase();
    match name
        .strip_prefix("COM")
        .or_else(|| name.strip_prefix("LPT"))
    {
        Some(number) => {
            matches!(number.as_bytes(), [b'1'..=b'9']) || matches!(number, "¹" | "²" | "³")
        }
        None => matches!(name.as_str(), "CON" | "PRN" | "AUX" | "CONIN$" | "CONOUT$"),
    }
}

fn is_under_root(path: &str, root: &str) -> bool {
    let path_components = split_components(path);
    let root_components = split_components(root);
    // A root without both a host and a share would exempt other hosts.
    root_components.len() >= 2
        && path_components.starts_with(&root_components)
        && !path_components.iter().any(|component| component == "..")
}

/// Returns the lowercase components, the same for `\\?\UNC\host\share` as for `\\host\share`.
fn split_components(path: &str) -> Vec<String> {
    let path = path.strip_prefix(r"\\?\UNC\").unwrap_or(path);
    path.split(SEPARATORS)
        .filter(|component| !component.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{
        PathSyntax::{Unix, Windows},
        is_network_path,
    };

    #[test]
    fn windows_hosts_and_devices_are_network_paths() {
        for path in [
            r"\\host\share\x",
            "//host/share/x",
            r"\/host/share",
            r"/\host\share",
            r"\\host@SSL@443\dav",
            r"\\?\UNC\host\share",
            r"\\?\C:\x",
            "//?/UNC/host/share",
            r"\\.\pipe\x",
            r"\??\UNC\host\share",
            "/??/UNC/host/share",
            "COM1",
            r"C:\shop\lpt9.txt",
            r"C:\shop\con \x",
        ] {
            assert!(is_network_path(path, &[], Windows), "{path}");
        }
    }

    #[test]
    fn local_paths_are_not_network_paths() {
        for path in [
            "",
            "x",
            r"C:\shop\x",
            "C://shop",
            r"\shop",
            "/shop//x",
            r"x\\y",
            "com10",
            "console.js",
            "/netx",
        ] {
            assert!(!is_network_path(path, &[], Windows), "{path}");
            assert!(!is_network_path(path, &[], Unix), "{path}");
        }
    }

    #[test]
    fn unix_network_paths_use_unix_syntax() {
        assert!(is_network_path("/net/host/x", &[], Unix));
        assert!(is_network_path(r"\\host\share", &[], Unix));
        assert!(!is_network_path("//etc/hosts", &[], Unix));
        assert!(!is_network_path("/shop/aux.c", &[], Unix));
    }

    #[test]
    fn only_paths_under_root_are_exempt() {
        let roots = [r"\\?\UNC\nas\code\shop", "", "/", r"\\", "/other/share"].map(String::from);
        for path in [
            r"\\nas\code\shop",
            r"\\NAS\code\shop\x",
            "//nas/code/shop/x",
            r"\\?\UNC\nas\code\shop\x",
        ] {
            assert!(!is_network_path(path, &roots, Windows), "{path}");
        }
        for path in [
            r"\\nas\code",
            r"\\nas\code\shop2",
            r"\\nas\code\shop\..\x",
            r"\\other\share\x",
        ] {
            assert!(is_network_path(path, &roots, Windows), "{path}");
        }
    }
}
