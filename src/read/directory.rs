//! A directory stands for the data files under it.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::Input;
use crate::error::{Error, Result};

/// Text that comes with a dataset and may well quote a puzzle.
const DOCUMENT_STEMS: [&str; 4] = ["readme", "license", "licence", "citation"];
const DOCUMENT_EXTENSIONS: [&str; 9] = ["md", "rst", "html", "pdf", "py", "ipynb", "sh", "yaml", "yml"];
/// What Hugging Face's `save_to_disk` writes beside the data.
const METADATA: [&str; 4] = ["dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"];

/// An input that is no directory.
#[derive(Clone)]
pub(crate) struct Listed {
    pub input: Input,
    /// For a file that was found in a directory: its number there, from 0, and how many there are.
    pub(super) among: Option<(usize, usize)>,
}

/// The inputs, with each directory's data files in its place, in name order.
pub(crate) fn list_files(inputs: &[Input]) -> Result<Vec<Listed>> {
    let mut listed = Vec::new();
    for input in inputs {
        match input.path().filter(|path| path.is_dir()) {
            None => listed.push(Listed { input: input.clone(), among: None }),
            Some(directory) => {
                let files = data_files(input, directory)?;
                let count = files.len();
                listed.extend(
                    files.into_iter().zip(0..).map(|(input, at)| Listed { input, among: Some((at, count)) }),
                );
            }
        }
    }
    Ok(listed)
}

fn data_files(input: &Input, directory: &Path) -> Result<Vec<Input>> {
    let walk = WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let entry = entry.map_err(|cause| Error::io("read", input.name(), cause.into()))?;
        if entry.file_type().is_file() && !is_document(entry.path()) {
            let within = entry.path().strip_prefix(directory).unwrap_or(entry.path());
            let name = Path::new(&input.name()).join(within).to_string_lossy().into_owned();
            files.push(Input::renamed(entry.into_path(), name));
        }
    }
    if files.is_empty() {
        Err(Error::input(input.name(), "the directory holds no data files"))
    } else {
        Ok(files)
    }
}

/// Spark and Dask mark what is not data with an underscore.
fn is_hidden(entry: &DirEntry) -> bool {
    matches!(entry.file_name().as_encoded_bytes(), [b'.' | b'_', ..])
}

fn is_document(path: &Path) -> bool {
    let [name, stem, extension] = [path.file_name(), path.file_stem(), path.extension()]
        .map(|part| part.unwrap_or_default().to_string_lossy().to_lowercase());
    METADATA.contains(&&*name)
        || DOCUMENT_STEMS.contains(&&*stem)
        || DOCUMENT_EXTENSIONS.contains(&&*extension)
}
