//! The reasons for which an answer is rejected.

use sayso_core::{
    CLICK_GUARD_DURATION, Channel, Decision, DecisionError, Input, ModeAfterPlan, RENDER_TIMEOUT,
    RequestDisplayMode, RequestNotificationEvent,
};

use crate::EngineFixture;

const REQUEST_PAYLOAD: &str = "PermissionRequest.bash_description";

#[test]
fn popup_reports_each_rejection() {
    let mut fixture = EngineFixture::new();
    let request_id = fixture.send_payload(REQUEST_PAYLOAD);
    fixture.handle_input(Input::Answer(request_id, Some(Decision::Allow)));
    fixture.handle_input(Input::CardRendered(request_id));
    fixture.handle_input(Input::Answer(request_id, Some(Decision::Allow)));
    fixture.answer_card(
        request_id,
        Some(Decision::Approve {
            mode: ModeAfterPlan::Manual,
        }),
    );
    fixture.handle_input(Input::CardReady {
        request_id,
        is_complete: false,
    });
    fixture.handle_input(Input::Answer(request_id, Some(Decision::Allow)));
    fixture.answer_card(request_id, Some(Decision::Allow));
    assert_eq!(
        fixture.rejections,
        [
            DecisionError::NotDisplayed,
            DecisionError::TooEarly,
            DecisionError::WrongKind,
            DecisionError::Outdated,
            DecisionError::Incomplete
        ]
    );

    let denial = Some(Decision::Deny { reason: None });
    assert_eq!(
        fixture
            .engine
            .check_answer(request_id, Channel::Popup, denial.as_ref(), fixture.now),
        Ok(())
    );
    assert_eq!(fixture.get_released_requests(), []);
    fixture.answer_card(request_id, denial.clone());
    assert_eq!(fixture.get_released_requests(), [(request_id, denial)]);
}

#[test]
fn incomplete_notification_rejects_allow_and_opens_card() {
    let mut fixture = EngineFixture::new();
    fixture.update_settings(|settings| {
        settings.options.request_display_mode = RequestDisplayMode::Notification
    });
    let request_id = fixture.send_payload(REQUEST_PAYLOAD);
    fixture.handle_input(Input::RequestNotification(
        request_id,
        RequestNotificationEvent::Shown { is_complete: false },
    ));
    fixture.advance_time(CLICK_GUARD_DURATION);
    fixture.handle_input(Input::RequestNotification(
        request_id,
        RequestNotificationEvent::ActionInvoked(Decision::Allow),
    ));
    assert_eq!(fixture.rejections, [DecisionError::Incomplete]);
    assert_eq!(fixture.engine.get_active_card_index(), Some(0));
}

#[test]
fn unready_card_rejects_answers_and_times_out() {
    let mut fixture = EngineFixture::new();
    let request_id = fixture.send_payload(REQUEST_PAYLOAD);
    fixture.handle_input(Input::CardNotReady(request_id));
    fixture.answer_card(request_id, Some(Decision::Allow));
    assert_eq!(fixture.rejections, [DecisionError::NotDisplayed]);
    fixture.advance_time(RENDER_TIMEOUT);
    assert_eq!(fixture.get_released_requests(), [(request_id, None)]);
}

#[test]
fn build_time_does_not_count_against_render_timeout() {
    let mut fixture = EngineFixture::new();
    let request_id = fixture.send_payload(REQUEST_PAYLOAD);
    fixture.handle_input(Input::CardNotReady(request_id));
    fixture.advance_time(RENDER_TIMEOUT - CLICK_GUARD_DURATION);
    fixture.handle_input(Input::CardReady {
        request_id,
        is_complete: true,
    });
    fixture.advance_time(RENDER_TIMEOUT / 2);
    fixture.answer_card(request_id, Some(Decision::Allow));
    assert_eq!(
        fixture.get_released_requests(),
        [(request_id, Some(Decision::Allow))]
    );
}
