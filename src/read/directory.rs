//! A directory stands for the data files under it.

use std::fs::Metadata;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::Input;
use crate::error::{Error, Result};
use crate::escape::printable;

/// Text that comes with a dataset and may well quote a puzzle.
const DOCUMENT_STEMS: [&str; 4] = ["readme", "license", "licence", "citation"];
const DOCUMENT_EXTENSIONS: [&str; 9] = ["md", "rst", "html", "pdf", "py", "ipynb", "sh", "yaml", "yml"];
/// What Hugging Face's `save_to_disk` writes beside the data.
const METADATA: [&str; 4] = ["dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"];

const DOCUMENTS_SHOWN: usize = 10;

/// An input that is no directory, as it was at the start of the run.
pub(crate) struct Listed {
    pub input: Input,
    /// `None` unless it is a regular file.
    pub(super) metadata: Option<Metadata>,
    pub(super) directory: Option<Directory>,
    /// The first file of a directory tells of the documents that are left out.
    pub(super) remark: Option<String>,
}

/// The directory that a file was found in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Directory {
    /// Its place among the inputs.
    number: usize,
    pub files: usize,
}

impl Listed {
    fn new(input: Input, directory: Option<Directory>, remark: Option<String>) -> Result<Listed> {
        Ok(Listed { metadata: input.examine()?, input, directory, remark })
    }

    /// The number of stored bytes, if it is known.
    pub(super) fn size(&self) -> Option<u64> {
        match &self.input {
            Input::Bytes { bytes, .. } => Some(bytes.len() as u64),
            _ => self.metadata.as_ref().map(Metadata::len),
        }
    }
}

/// The inputs, with each directory's data files in its place, in name order. Fails if any is missing
/// or cannot be read.
pub(crate) fn list_files(inputs: &[Input]) -> Result<Vec<Listed>> {
    let mut listed = Vec::new();
    for (number, input) in inputs.iter().enumerate() {
        let Some(path) = input.path().filter(|path| path.is_dir()) else {
            listed.push(Listed::new(input.clone(), None, None)?);
            continue;
        };
        let (files, documents) = walk(input, path)?;
        let directory = Directory { number, files: files.len() };
        let mut remark = remark_on(input, &documents);
        for file in files {
            listed.push(Listed::new(file, Some(directory), remark.take())?);
        }
    }
    Ok(listed)
}

/// A directory's data files, and the names of its documents.
fn walk(input: &Input, directory: &Path) -> Result<(Vec<Input>, Vec<String>)> {
    let walk = WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter();
    let (mut files, mut documents) = (Vec::new(), Vec::new());
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let entry = entry.map_err(|cause| Error::io("read", input.name(), cause.into()))?;
        if !entry.file_type().is_file() {
            continue;
        }
        let within = entry.path().strip_prefix(directory).unwrap_or(entry.path());
        if is_document(within) {
            documents.push(printable(&within.to_string_lossy()));
        } else {
            let name = Path::new(&input.name()).join(within).to_string_lossy().into_owned();
            files.push(Input::renamed(entry.into_path(), name));
        }
    }
    if files.is_empty() {
        return Err(Error::input(input.name(), "the directory holds no data files"));
    }
    Ok((files, documents))
}

fn remark_on(directory: &Input, documents: &[String]) -> Option<String> {
    let mut names = documents.chunks(DOCUMENTS_SHOWN).next()?.join(", ");
    if documents.len() > DOCUMENTS_SHOWN {
        names += &format!(" and {} more", documents.len() - DOCUMENTS_SHOWN);
    }
    Some(format!("{}: documents are passed over: {names}", directory.name()))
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
