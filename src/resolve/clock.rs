//! Times of day, and whether a person is at work.

use super::text::{has_any, meanings};
use crate::dataset::Profile;

const USUAL_WORKING_HOURS: (u32, u32) = (9 * 60, 17 * 60 + 30);
const PARTS_OF_THE_DAY: [(&str, u32); 7] = [
    ("afternoon", 15),
    ("noon", 12),
    ("midday", 12),
    ("morning", 10),
    ("evening", 20),
    ("midnight", 0),
    ("night", 23),
];

/// Reads `19:30`, `7pm` or `7:30 pm` as minutes since midnight.
pub fn minutes(text: &str) -> Option<u32> {
    let text = text.to_lowercase();
    let (digits, half) = match text.strip_suffix("pm") {
        Some(digits) => (digits, Some(12)),
        None => text
            .strip_suffix("am")
            .map_or((text.as_str(), None), |it| (it, Some(0))),
    };
    let mut parts = digits.trim_end().split(':').map(str::parse::<u32>);
    let hour = parts.next()?.ok()?;
    let minute = parts.next().map_or(half.map(|_| 0), Result::ok)?;
    let hour = half.map_or(hour, |half| hour % 12 + half);
    (hour < 24 && minute < 60).then(|| hour * 60 + minute)
}

/// Every time of day in a text such as `Tuesday 7 pm` or `09:00-17:30`.
fn times(text: &str) -> Vec<u32> {
    let joined = text
        .to_lowercase()
        .replace(" am", "am")
        .replace(" pm", "pm");
    joined
        .split([' ', '-', '–', ',', 't', 'z', '+'])
        .filter_map(minutes)
        .collect()
}

/// Whether the profile's current time lies in its working hours, and that time as written.
pub fn is_at_work(profile: &Profile) -> Option<(bool, String)> {
    let features = profile.features();
    let text_of = |first: &[&str], second: &[&str]| {
        features.iter().find_map(|feature| {
            let name = meanings(&feature.name);
            (has_any(&name, first) && has_any(&name, second)).then_some(feature.value.as_text()?)
        })
    };
    let written = text_of(&["current", "local", "now"], &["time", "datetim", "now"])?;
    let lower = written.to_lowercase();
    let named = PARTS_OF_THE_DAY
        .iter()
        .find(|(name, _)| lower.contains(name));
    let now = times(written)
        .first()
        .copied()
        .or(named.map(|(_, hour)| hour * 60))?;
    let (start, end) = match text_of(&["work"], &["hour", "shift"]).map(times).as_deref() {
        Some(&[start, end, ..]) => (start, end),
        _ if lower.contains("saturday") || lower.contains("sunday") => (0, 0),
        _ => USUAL_WORKING_HOURS,
    };
    // A night shift runs past midnight.
    let is_at_work = if start <= end {
        (start..end).contains(&now)
    } else {
        !(end..start).contains(&now)
    };
    Some((is_at_work, written.to_owned()))
}
