//! Every message that a person reads, from the Fluent catalogues in `locales/`, which the UI loads too.
//!
//! ```
//! assert_eq!(sayso_common::t!("tray-waiting", count = 2), "2 requests waiting");
//! ```

use std::{
    sync::{LazyLock, OnceLock},
    time::Duration,
};

pub use fluent_bundle::FluentArgs;
use fluent_bundle::{FluentResource, concurrent::FluentBundle};

/// Expands to the language tag and the concatenated files of `locales/<tag>/`.
macro_rules! include_catalogue {
    ($language:literal) => {
        include_catalogue!($language: "alerts", "card", "cli", "install", "popup", "rules", "window")
    };
    ($language:literal: $($file:literal),+) => {
        ($language, concat!($(include_str!(concat!("../locales/", $language, "/", $file, ".ftl"))),+))
    };
}

/// Each language with its catalogue. The first is the fallback.
pub const CATALOGUES: [(&str, &str); 2] = [include_catalogue!("en"), include_catalogue!("es")];

static SELECTED_CATALOGUE: OnceLock<(&str, &str)> = OnceLock::new();

static BUNDLE: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| {
    let (language, text) = *SELECTED_CATALOGUE.get_or_init(|| CATALOGUES[0]);
    let mut bundle = FluentBundle::new_concurrent(vec![language.parse().expect("a language tag")]);
    // Terminals and notification servers would show the marks that Fluent puts around arguments.
    bundle.set_use_isolating(false);
    let catalogue = FluentResource::try_new(text.into()).expect("the catalogue parses");
    bundle
        .add_resource(catalogue)
        .expect("no message is defined twice");
    bundle
});

/// Chooses the first of the system's languages that has a catalogue. A program calls it before its first message.
pub fn select_system_language() {
    // `LC_ALL=C` is how scripts ask for English.
    let find_catalogue = |locale: String| match locale.split(['-', '_']).next() {
        Some("C" | "POSIX") => Some(CATALOGUES[0]),
        requested => CATALOGUES
            .into_iter()
            .find(|(language, _)| Some(*language) == requested),
    };
    SELECTED_CATALOGUE.get_or_init(|| {
        sys_locale::get_locales()
            .find_map(find_catalogue)
            .unwrap_or(CATALOGUES[0])
    });
}

pub fn get_language() -> &'static str {
    SELECTED_CATALOGUE.get().unwrap_or(&CATALOGUES[0]).0
}

/// Formats a message by its id, with named arguments.
#[macro_export]
macro_rules! t {
    ($id:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_mut)]
        let mut args = $crate::FluentArgs::new();
        $(args.set(stringify!($name), $value);)*
        $crate::format_message($id, &args)
    }};
}

#[doc(hidden)]
pub fn format_message(id: &str, args: &FluentArgs<'_>) -> String {
    let pattern = BUNDLE.get_message(id).and_then(|message| message.value());
    pattern.map_or_else(
        || id.to_owned(),
        |pattern| {
            BUNDLE
                .format_pattern(pattern, Some(args), &mut Vec::new())
                .into()
        },
    )
}

/// Formats `duration` in at most its two largest units.
pub fn format_duration(duration: Duration) -> String {
    match duration.as_secs() {
        seconds @ ..60 => t!("time-seconds", seconds = seconds.max(1)),
        seconds @ ..3600 => t!(
            "time-minutes",
            minutes = seconds / 60,
            seconds = seconds % 60
        ),
        seconds => t!(
            "time-hours",
            hours = seconds / 3600,
            minutes = seconds % 3600 / 60
        ),
    }
}
