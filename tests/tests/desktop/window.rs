//! The main window: sessions, projects, settings and history.

use std::fs;

use sayso_tests::harness::{Desktop, Process, Screen, wait_until};
use serde_json::json;

fn open_main_window(desktop: &Desktop) -> (Process, Screen<'_>) {
    desktop.run_sayso(&["install", "--yes"]);
    let app = desktop.start_app();
    desktop.run_sayso(&[]);
    desktop.connect_screen().wait_for_text("No sessions yet");
    (app, desktop.connect_screen())
}

#[test]
fn session_list_updates_as_plain_text_and_review_opens_card() {
    let desktop = Desktop::start_without_panel();
    let (_app, screen) = open_main_window(&desktop);
    let message = "All `<img src=x>` pass";
    desktop
        .send_event(
            "UserPromptSubmit.bash_description",
            &json!({"session_title": "<b>Fix</b> rounding"}),
        )
        .wait_for_output();
    screen.wait_for_text("<b>Fix</b> rounding");
    desktop
        .send_event("Stop", &json!({"last_assistant_message": message}))
        .wait_for_output();
    screen.wait_for_text("All <img src=x> pass");

    desktop.notifications.set_inhibited(&desktop.bus, true);
    let mut request = desktop.request_permission("make deploy");
    screen.wait_for_text("make deploy");
    screen.wait_for_text("Do Not Disturb");
    screen.click_control("Review");
    screen.click_control("Allow");
    assert!(request.wait_for_output().contains("allow"));

    screen.click_control("Pause alerts");
    screen.click_control("For 1 h");
    wait_until("the pause", || desktop.get_status()["paused"] == true);
    screen.click_control("Resume");
    wait_until("the pause to end", || {
        desktop.get_status()["paused"] == false
    });
    desktop
        .send_event("SessionEnd.other", &json!({}))
        .wait_for_output();
    screen.wait_for_text("No sessions yet");
}

#[test]
fn project_is_muted_from_card_and_window() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let screen = desktop.connect_screen();
    let mut request = desktop.request_permission("make");
    screen.click_control("Mute shop");
    screen.click_control("Mute for 1 h");
    assert_eq!(request.wait_for_output(), "");
    screen.wait_until_empty();

    desktop.run_sayso(&[]);
    screen.click_control("Projects");
    screen.wait_for_text("muted until");
    screen.click_control("Unmute shop");
    wait_until("the mute to end", || {
        desktop.get_status()["sessions"][0]["silence"].is_null()
    });
    screen.click_control("Mute shop");
    screen.click_control("Mute finished turns only");
    screen.wait_for_text("finished turns muted");
    desktop.send_event("Stop", &json!({})).wait_for_output();
    desktop
        .send_event("StopFailure.500", &json!({"session_id": "two"}))
        .wait_for_output();
    assert!(
        desktop
            .notifications
            .wait_for_notification(0)
            .summary
            .contains("server error")
    );
}

#[test]
fn scripted_session_shows_suppression_reason_and_can_be_enabled() {
    let mut desktop = Desktop::start_without_panel();
    desktop
        .home
        .env
        .insert("CLAUDE_CODE_ENTRYPOINT", "sdk-ts".into());
    let (_app, screen) = open_main_window(&desktop);
    assert_eq!(desktop.request_permission("make").wait_for_output(), "");
    screen.wait_for_text("silent: started by a program");
    screen.click_control("Alert anyway");
    wait_until("alerts to be enabled", || {
        desktop.get_status()["sessions"][0]["silence"].is_null()
    });
    let _request = desktop.request_permission("make");
    screen.locate_control("Allow");
}

#[test]
fn settings_sync_between_window_and_config_file() {
    let desktop = Desktop::start_without_panel();
    let (_app, screen) = open_main_window(&desktop);
    let config_path = desktop.get_config_path();
    fs::write(
        &config_path,
        "# mine\nsound = true # for now\nleast_turn_seconds = 77\n",
    )
    .unwrap();
    screen.click_control("Settings");
    screen.wait_for_text("77");
    screen.click_control("Sounds");
    wait_until("config.toml to be updated", || {
        desktop
            .read_config()
            .starts_with("# mine\nsound = false # for now\n")
    });

    screen.click_control("Quiet hours");
    desktop.run_xdotool(&["type", "soon\r"]);
    assert!(
        screen
            .wait_for_text("must be two different times")
            .contains("soon")
    );
    desktop.run_xdotool(&["key", "ctrl+a"]);
    desktop.run_xdotool(&["type", "22:00-07:00\r"]);
    wait_until("config.toml to be updated", || {
        desktop
            .read_config()
            .contains("quiet_hours = \"22:00-07:00\"")
    });

    fs::write(&config_path, "\nsound = 3\n").unwrap();
    assert!(screen.wait_for_text("line 2").contains("77"));
    screen.click_control("Sounds");
    wait_until("the edit to be rejected", || {
        !screen.get_text().contains("The last good settings")
    });
    assert_eq!(desktop.read_config(), "\nsound = 3\n");
}

#[test]
fn history_is_searched_filtered_and_cleared() {
    let desktop = Desktop::start_without_panel();
    let (_app, screen) = open_main_window(&desktop);
    screen.click_control("History");
    screen.wait_for_text("Nothing in the history");
    desktop
        .send_event(
            "Stop",
            &json!({"last_assistant_message": "Añadidas las pruebas"}),
        )
        .wait_for_output();
    desktop
        .send_event(
            "StopFailure.429",
            &json!({"last_assistant_message": "Too many"}),
        )
        .wait_for_output();
    let wait_for_rows = |is_finished_visible: bool, is_failed_visible: bool| {
        let get_visibility =
            || ["Añadidas", "Too many"].map(|text| screen.get_text().contains(text));
        wait_until("the history rows", || {
            get_visibility() == [is_finished_visible, is_failed_visible]
        });
    };
    wait_for_rows(true, true);
    screen.click_control("Search");
    desktop.run_xdotool(&["type", "PRUEBAS"]);
    wait_for_rows(true, false);
    desktop.run_xdotool(&["key", "ctrl+a", "BackSpace"]);
    screen.click_control("Any outcome");
    screen.click_control("Failed");
    wait_for_rows(false, true);
    screen.click_control("Clear…");
    screen.click_control("Delete all history");
    wait_for_rows(false, false);
    assert_eq!(desktop.get_history(), json!([]));
}

#[test]
fn interface_follows_spanish_locale() {
    let mut desktop = Desktop::start();
    desktop.home.env.insert("LANG", "es_MX.UTF-8".into());
    let _app = desktop.start_app();
    desktop.find_tray().wait_for_item("Salir", false);
    desktop.run_sayso(&["demo"]);
    assert!(
        desktop
            .notifications
            .wait_for_notification(0)
            .summary
            .ends_with("ha terminado")
    );
    desktop.connect_screen().locate_control("Permitir");
    assert!(
        desktop
            .run_sayso(&["status"])
            .contains("1 solicitud en espera")
    );
}
