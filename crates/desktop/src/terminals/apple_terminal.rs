//! Terminal.app, through AppleScript.

use super::{
    app::{TerminalApp, WindowSelector},
    applescript::run_applescript,
};

pub const TERMINAL_APP: TerminalApp = TerminalApp {
    process_names: &["terminal"],
    is_pane_focused: |location, runner| {
        Ok(run_applescript(IS_FOCUSED_SCRIPT, location, runner)? == "true")
    },
    select_pane: |location, runner| {
        run_applescript(SELECT_PANE_SCRIPT, location, runner)?;
        Ok(WindowSelector::None)
    },
};

const IS_FOCUSED_SCRIPT: &str = r#"on run {targetTty}
  tell application id "com.apple.Terminal" to return (tty of selected tab of front window) is targetTty
end run"#;

const SELECT_PANE_SCRIPT: &str = r#"on run {targetTty}
  tell application id "com.apple.Terminal"
    repeat with eachWindow in windows
      repeat with eachTab in tabs of eachWindow
        if (tty of eachTab) is targetTty then
          set selected of eachTab to true
          set frontmost of eachWindow to true
          activate
          return
        end if
      end repeat
    end repeat
  end tell
end run"#;
