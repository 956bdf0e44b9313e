//! The tools whose calls the official scorer cannot judge.

use indexmap::IndexSet;

use crate::call::is_plain_name;
use crate::dataset::Tool;
use crate::language::pluralized;

const MAX_LISTED: usize = 4;

/// `None` if both scorers can judge calls of all these tools.
pub fn scorer_warning(tools: impl Iterator<Item = Tool>) -> Option<String> {
    let mut causes = IndexSet::new();
    for tool in tools {
        if !tool.name.split('.').all(is_plain_name) {
            causes.insert(format!("“{}” is no name in Python", tool.name));
        }
        for name in tool.parameters.iter().map(|it| &it.name) {
            if !is_plain_name(name) {
                causes.insert(format!("“{name}” is no name in Python"));
            } else if tool.takes_list_of_other_than_text(name) {
                causes.insert(format!("“{name}” is a list whose items are not text"));
            }
        }
    }
    let mut listed = Vec::from_iter(causes.iter().take(MAX_LISTED).cloned());
    listed.extend((causes.len() > MAX_LISTED).then(|| {
        format!(
            "and for {}",
            pluralized(causes.len() - MAX_LISTED, "more reason")
        )
    }));
    (!listed.is_empty()).then(|| format!("Only the corrected scorer can judge these tools. The official one marks even a right call wrong where {}.", listed.join(", ")))
}
