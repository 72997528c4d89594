//! Uploaded files that stay, to be asked again.

use bytes::Bytes;
use futures::{StreamExt, stream};
use questline_api::{Dataset, SampleView};
use questline_core::id::ContentHash;
use questline_core::message::encode;
use questline_core::now;
use questline_core::port::ByteStream;
use questline_core::request::{InputFile, RunRequest};

use crate::input_uses::InputUses;
use crate::{Router, RouterError};

/// The table of [`Dataset`]s, by id.
pub(crate) const DATASETS: &str = "datasets";
const MAX_NAME_CHARS: usize = 200;

/// Example data that the console offers.
pub struct Sample {
    /// What clients are told of it.
    pub view: SampleView,
    /// Each file's role, name and content.
    pub files: Vec<(String, String, Bytes)>,
}

/// The owner of a data set's kept files.
pub(crate) fn owner_of_dataset(id: &str) -> ContentHash {
    ContentHash::of(format!("dataset {id}").as_bytes())
}

impl Router {
    /// Keeps files that were uploaded, or changes how those of a data set are read.
    pub(crate) async fn save_dataset(&self, mut dataset: Dataset) -> Result<Dataset, RouterError> {
        if !(1..=MAX_NAME_CHARS).contains(&dataset.name.trim().chars().count())
            || dataset.files.is_empty()
        {
            let problem =
                format!("a data set has files, and a name of up to {MAX_NAME_CHARS} characters");
            return Err(RouterError::Invalid(problem));
        }
        let request = RunRequest {
            files: dataset.files.clone(),
            settings: dataset.settings.clone(),
            ..RunRequest::default()
        };
        self.fit(&request, &dataset.pack)?;
        let mut hashes: Vec<_> = dataset.files.iter().map(|file| &file.blob.hash).collect();
        hashes.sort();
        dataset.id = ContentHash::of(&encode(&(&dataset.title, hashes))).as_str()[..32].to_owned();
        dataset.saved_at = now();
        if self.ports.tables.row(DATASETS, &dataset.id).await?.is_none() {
            self.storage.check()?;
            self.check_inputs(&request).await?;
            let owner = owner_of_dataset(&dataset.id);
            for InputFile { blob, .. } in &dataset.files {
                let content = self.ports.inputs.get(&blob.hash).await?;
                let content =
                    content.ok_or_else(|| RouterError::MissingInput(blob.hash.clone()))?;
                self.ports.kept.keep(&owner, blob, content).await?;
            }
        }
        self.ports.tables.set(DATASETS, &dataset.id, Some(&encode(&dataset))).await?;
        self.note_input_uses(dataset.title.as_deref(), &dataset.files).await;
        Ok(dataset)
    }

    pub(crate) async fn save_sample(&self, sample: &Sample) -> Result<Dataset, RouterError> {
        let SampleView { title, pack, query, .. } = sample.view.clone();
        let mut files = Vec::new();
        for (role, name, content) in &sample.files {
            let blob = self.upload(stream::iter([Ok(content.clone())]).boxed()).await?;
            files.push(InputFile { role: role.clone(), name: name.clone(), blob });
        }
        let name = title.clone();
        let (title, query) = (Some(title), Some(query));
        self.save_dataset(Dataset { name, title, pack, query, files, ..Dataset::default() }).await
    }

    /// Newest first.
    pub(crate) async fn datasets(&self) -> Result<Vec<Dataset>, RouterError> {
        let rows = self.ports.tables.read_all::<Dataset>(DATASETS).await?;
        let mut datasets: Vec<_> = rows.into_iter().map(|(_, dataset)| dataset).collect();
        datasets.sort_by_key(|dataset| std::cmp::Reverse(dataset.saved_at));
        Ok(datasets)
    }

    pub(crate) async fn dataset_file(
        &self,
        dataset: &Dataset,
        file: &InputFile,
    ) -> Result<ByteStream, RouterError> {
        let content = self.ports.kept.open(&owner_of_dataset(&dataset.id), &file.blob.hash).await?;
        content.ok_or_else(|| RouterError::NotFound(format!("{} is no longer stored", file.name)))
    }

    /// Uploads expire, so this puts a data set's files back among them before a run.
    pub(crate) async fn provide_dataset(&self, dataset: &Dataset) -> Result<(), RouterError> {
        for file in &dataset.files {
            if self.held_input(&file.blob.hash).await?.is_none() {
                self.upload(self.dataset_file(dataset, file).await?).await?;
            }
        }
        self.note_input_uses(dataset.title.as_deref(), &dataset.files).await;
        Ok(())
    }

    /// Deletes a data set, and those of its uploads that no other title has used. Its runs stay.
    pub(crate) async fn delete_dataset(
        &self,
        dataset: &Dataset,
        uses: &InputUses,
    ) -> Result<(), RouterError> {
        for file in &dataset.files {
            self.release_input(&file.blob.hash, uses).await?;
        }
        self.ports.kept.clear(&owner_of_dataset(&dataset.id)).await?;
        Ok(self.ports.tables.set(DATASETS, &dataset.id, None).await?)
    }
}
