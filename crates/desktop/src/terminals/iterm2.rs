//! iTerm2, through AppleScript.

use super::{
    app::{TerminalApp, WindowSelector},
    applescript::run_applescript,
};

pub const TERMINAL_APP: TerminalApp = TerminalApp {
    process_names: &["iterm2"],
    is_pane_focused: |location, runner| {
        Ok(run_applescript(IS_FOCUSED_SCRIPT, location, runner)? == "true")
    },
    select_pane: |location, runner| {
        run_applescript(SELECT_PANE_SCRIPT, location, runner)?;
        Ok(WindowSelector::None)
    },
};

const IS_FOCUSED_SCRIPT: &str = r#"on run {targetTty}
  tell application id "com.googlecode.iterm2" to return (tty of current session of current window) is targetTty
end run"#;

const SELECT_PANE_SCRIPT: &str = r#"on run {targetTty}
  tell application id "com.googlecode.iterm2"
    repeat with eachWindow in windows
      repeat with eachTab in tabs of eachWindow
        repeat with eachSession in sessions of eachTab
          if (tty of eachSession) is targetTty then
            tell eachSession to select
            tell eachTab to select
            tell eachWindow to select
            activate
            return
          end if
        end repeat
      end repeat
    end repeat
  end tell
end run"#;
