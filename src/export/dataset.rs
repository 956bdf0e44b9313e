//! A dataset in PTBench's layout.

use serde_json::json;
use zip::result::ZipResult;

use super::bundle::{split_folders, zipped};
use crate::dataset::{Dataset, Sample};

/// One JSON array. Each record also names its split, scenario and user.
pub fn dataset_json(dataset: &Dataset, split: Option<usize>) -> String {
    let records = dataset
        .samples
        .iter()
        .filter(|it| split.is_none_or(|split| split == it.split));
    // Exact room matters, as a doubling would waste hundreds of megabytes on a large dataset.
    let size = records
        .clone()
        .map(|it| labelled_record(dataset, it).len() + 2)
        .sum::<usize>();
    let mut text = String::with_capacity(size + 4);
    text.push('[');
    for (index, sample) in records.enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&labelled_record(dataset, sample));
    }
    text + "\n]\n"
}

/// A folder with a `data.json` for each split, and a README.
pub fn split_folders_zip(dataset: &Dataset, readme: String) -> ZipResult<Vec<u8>> {
    let folders = split_folders(dataset).into_iter().enumerate();
    let files =
        folders.map(|(split, folder)| (folder + "/data.json", dataset_json(dataset, Some(split))));
    zipped(files.chain([("README.md".to_owned(), readme)]))
}

fn labelled_record(dataset: &Dataset, sample: &Sample) -> String {
    let labels = json!({
        "split": dataset.splits[sample.split],
        "scenario": dataset.scenarios[sample.scenario],
        "user_id": dataset.users[sample.user].name,
    });
    let mut record = dataset.record_json(sample);
    record.pop();
    record + "," + &labels.to_string()[1..]
}
