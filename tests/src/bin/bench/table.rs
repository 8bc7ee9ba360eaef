//! Samples Sayso and its baseline alternately, so that both run under the same load, and prints the
//! results as a Markdown table.

use std::time::Duration;

/// The longest delay that a user perceives as immediate.
pub const INTERACTIVE_LATENCY_LIMIT: Duration = Duration::from_millis(100);

pub enum Target {
    /// The maximum of Sayso's median divided by the baseline's.
    MaxRatio(f64),
    /// The minimum of the baseline's median divided by Sayso's.
    MinSpeedup(f64),
}

pub fn print_header() {
    println!(
        "| Measure | Sayso, median (p95) | Baseline | Its median (p95) | Result | Target |\n|---|---|---|---|---|---|"
    );
}

pub fn compare_with_baseline(
    [title, baseline_title]: [&str; 2],
    target: &Target,
    round_count: usize,
    mut measure_sayso: impl FnMut(usize) -> Duration,
    mut measure_baseline: impl FnMut(usize) -> Duration,
) {
    let mut sayso_samples = Vec::new();
    let mut baseline_samples = Vec::new();
    for round in 0..round_count {
        sayso_samples.push(measure_sayso(round));
        baseline_samples.push(measure_baseline(round));
    }
    let [sayso_median, sayso_p95] = compute_percentiles(sayso_samples);
    let [baseline_median, baseline_p95] = compute_percentiles(baseline_samples);
    let (result, target_text, is_met) = match *target {
        Target::MaxRatio(limit) => (
            format!("{:.2} ×", sayso_median / baseline_median),
            format!("at most {limit} ×"),
            sayso_median <= baseline_median * limit,
        ),
        Target::MinSpeedup(min_speedup) => (
            format!("{:.1} × sooner", baseline_median / sayso_median),
            format!("{min_speedup} × sooner"),
            sayso_median * min_speedup <= baseline_median,
        ),
    };
    let verdict = format_verdict(is_met);
    println!(
        "| {title} | {sayso_median:.2} ms ({sayso_p95:.2}) | `{baseline_title}` | {baseline_median:.2} ms ({baseline_p95:.2}) | {result} | {target_text}: {verdict} |"
    );
}

/// Prints a row whose target is met if the 95th percentile of `samples` is at most `limit`.
pub fn compare_with_limit(title: &str, limit: Duration, samples: Vec<Duration>) {
    let [median, p95] = compute_percentiles(samples);
    let limit = limit.as_secs_f64() * 1000.0;
    print_row(
        title,
        &format!("{median:.2} ms ({p95:.2})"),
        &format!("at most {limit} ms"),
        p95 <= limit,
    );
}

/// Prints a row that has no baseline.
pub fn print_row(title: &str, value: &str, target_text: &str, is_met: bool) {
    println!(
        "| {title} | {value} | | | | {target_text}: {} |",
        format_verdict(is_met)
    );
}

fn format_verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

/// Returns the median and the 95th percentile, in milliseconds.
fn compute_percentiles(mut samples: Vec<Duration>) -> [f64; 2] {
    samples.sort_unstable();
    [50, 95].map(|percent| samples[samples.len() * percent / 100].as_secs_f64() * 1000.0)
}
