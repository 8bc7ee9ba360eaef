//! Characters that a font does not draw.

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{DefaultIgnorableCodePoint, GeneralCategory},
};

/// Whether `character` draws nothing, or is white space other than a space, a tab or a line feed.
pub fn is_invisible(character: char) -> bool {
    use GeneralCategory::{
        Control, Format, LineSeparator, ParagraphSeparator, PrivateUse, SpaceSeparator, Unassigned,
    };
    match character {
        '\n' | '\t' | ' '..='~' => false,
        // Symbols that fonts draw as nothing: the empty Braille cell, an embedded object, the null note head.
        '\u{2800}' | '\u{fffc}' | '\u{1d159}' => true,
        _ => {
            let category = CodePointMapData::<GeneralCategory>::new().get(character);
            [
                Control,
                Format,
                LineSeparator,
                ParagraphSeparator,
                PrivateUse,
                SpaceSeparator,
                Unassigned,
            ]
            .contains(&category)
                || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        }
    }
}
