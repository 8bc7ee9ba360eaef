//! From a request to its card, and from an answer to the forwarder's output.

use std::fs;

use sayso_service::{
    Command, Decision, DecisionError, Expiry, Mute, RequestDisplayMode, RequestId,
};
use serde_json::json;

use crate::fixture::{
    Forwarder, ServiceFixture, get_directories, get_project_directory, get_rejection, run_isolated,
};

#[test]
fn request_becomes_card_and_decision() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        let forwarder = Forwarder::request_command("one", "make");
        let card = fixture.wait_for_card("make");
        assert_eq!(card.project, "shop");
        fixture.answer_card(card.id, Decision::Allow).unwrap();
        assert_eq!(forwarder.wait_for_behavior().unwrap(), "allow");
        assert_eq!(fixture.count_pending_requests(), 0);
    });
}

#[test]
fn rejected_answer_is_reported_and_keeps_request() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        let _forwarder = Forwarder::request_command("one", "make");
        let request_id = fixture.wait_for_card("make").id;
        for command in [
            Command::AnswerCard(request_id, Some(Decision::Allow)),
            Command::AnswerCard(request_id, None),
            Command::AnswerCard(RequestId(u64::MAX), Some(Decision::Allow)),
            Command::AnswerInTerminal(request_id),
            Command::MuteCardProject(request_id, Mute::All(Expiry::Never)),
        ] {
            let result = fixture.execute_command(command);
            let message = result.as_ref().unwrap_err().to_string();
            assert!(message.starts_with("Not sent"), "{message}");
            assert_eq!(get_rejection(result), DecisionError::NotDisplayed);
        }
        let decision = Decision::Submit { values: Vec::new() };
        let result = fixture.answer_card(request_id, decision);
        assert_eq!(get_rejection(result), DecisionError::WrongKind);
        assert_eq!(fixture.count_pending_requests(), 1);
        assert!(!get_directories().get_config_path().exists());
    });
}

#[test]
fn changed_file_rebuilds_card_instead_of_allowing() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        let path = get_project_directory().join("notes.md");
        let input = json!({"file_path": path, "content": "new\n"});
        let forwarder = Forwarder::request_permission("one", "Write", input);
        let request_id = fixture.wait_for_card("notes.md").id;
        fs::write(&path, "unsaved\n").unwrap();
        let result = fixture.answer_card(request_id, Decision::Allow);
        assert_eq!(get_rejection(result), DecisionError::Outdated);
        assert_eq!(fixture.wait_for_card("unsaved").revision, 1);
        fixture.answer_card(request_id, Decision::Allow).unwrap();
        assert_eq!(forwarder.wait_for_behavior().unwrap(), "allow");
    });
}

#[test]
fn quit_abstains_and_removes_socket() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        let forwarder = Forwarder::request_command("one", "make");
        fixture.wait_for_card("make");
        fixture.execute_command(Command::Quit).unwrap();
        assert!(!sayso_ipc::get_socket_path().unwrap().exists());
        assert_eq!(forwarder.wait_for_behavior(), None);
    });
}
