//! When the settings suppress alerts: pauses, mutes, quiet hours and scripted sessions.

use serde::Serialize;
use ts_rs::TS;

use crate::{
    event::SessionMetadata,
    ids::is_same_directory,
    settings::{DailyTimeRange, Expiry, ProjectSettings, Settings},
    time::CurrentTime,
};

const SECONDS_PER_DAY: i64 = 86_400;

/// Why a session raises no alerts and has no requests held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SuppressionReason {
    Scripted,
    Muted,
    Paused,
    QuietHours,
}

impl Settings {
    /// Returns the pause unless it has expired at `unix_seconds`.
    pub fn get_active_pause(&self, unix_seconds: i64) -> Option<Expiry> {
        filter_unexpired(self.pause, unix_seconds)
    }

    /// Returns the settings of `project_key` (see [`crate::ProjectId::to_stored`]) without the mutes that have expired
    /// at `unix_seconds`.
    pub fn get_project_settings(&self, project_key: &str, unix_seconds: i64) -> ProjectSettings {
        let settings = self.find_project(project_key).copied().unwrap_or_default();
        ProjectSettings {
            mute: filter_unexpired(settings.mute, unix_seconds),
            mute_finished: filter_unexpired(settings.mute_finished, unix_seconds),
            ..settings
        }
    }

    /// Returns the reason that applies to all projects at `now`.
    pub fn get_global_suppression_reason(&self, now: CurrentTime) -> Option<SuppressionReason> {
        if self.get_active_pause(now.unix_seconds).is_some() {
            Some(SuppressionReason::Paused)
        } else if self
            .options
            .quiet_hours
            .is_some_and(|range| range.contains_time(now))
        {
            Some(SuppressionReason::QuietHours)
        } else {
            None
        }
    }

    pub fn get_suppression_reason(
        &self,
        metadata: &SessionMetadata,
        now: CurrentTime,
    ) -> Option<SuppressionReason> {
        let project = self.get_project_settings(&metadata.project.to_stored(), now.unix_seconds);
        if metadata.is_scripted && !project.notify_scripted {
            Some(SuppressionReason::Scripted)
        } else if project.mute.is_some() {
            Some(SuppressionReason::Muted)
        } else {
            self.get_global_suppression_reason(now)
        }
    }

    /// Returns the next Unix time at which a pause or a mute expires, or quiet hours begin or end.
    pub(crate) fn get_next_transition(&self, now: CurrentTime) -> Option<i64> {
        let expiry_times = self
            .projects
            .values()
            .flat_map(|project| [project.mute, project.mute_finished])
            .chain([self.pause])
            .filter_map(|expiry| filter_unexpired(expiry, now.unix_seconds)?.get_timestamp());
        let quiet_hours_transition = self
            .options
            .quiet_hours
            .map(|range| range.get_next_transition(now));
        expiry_times.chain(quiet_hours_transition).min()
    }

    fn find_project(&self, project_key: &str) -> Option<&ProjectSettings> {
        let exact_match = self.projects.get(project_key);
        // A Unix path has one spelling, so it needs no linear search.
        if exact_match.is_some() || project_key.starts_with('/') {
            return exact_match;
        }
        self.projects
            .iter()
            .find(|(key, _)| is_same_directory(key, project_key))
            .map(|(_, settings)| settings)
    }
}

impl Expiry {
    fn get_timestamp(self) -> Option<i64> {
        match self {
            Self::Never => None,
            Self::Time(unix_seconds) => Some(unix_seconds),
        }
    }
}

fn filter_unexpired(expiry: Option<Expiry>, unix_seconds: i64) -> Option<Expiry> {
    expiry.filter(|expiry| expiry.get_timestamp().is_none_or(|end| unix_seconds < end))
}

impl DailyTimeRange {
    fn contains_time(self, now: CurrentTime) -> bool {
        let elapsed_seconds = (now.get_local_seconds() - self.from).rem_euclid(SECONDS_PER_DAY);
        let length_seconds = (self.to - self.from).rem_euclid(SECONDS_PER_DAY);
        elapsed_seconds < length_seconds
    }

    /// Returns the Unix time of the next start or end, which is at least one second after `now`.
    fn get_next_transition(self, now: CurrentTime) -> i64 {
        let boundary = if self.contains_time(now) {
            self.to
        } else {
            self.from
        };
        let remaining_seconds =
            (boundary - now.get_local_seconds() - 1).rem_euclid(SECONDS_PER_DAY) + 1;
        now.unix_seconds + remaining_seconds
    }
}
