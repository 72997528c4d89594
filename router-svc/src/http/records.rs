//! The routes of batches, data sets and samples.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use questline_api::{BatchPage, BatchRecord, BatchSummary, Dataset, Paged, SampleView};
use schemars::JsonSchema;
use serde::Deserialize;

use super::guard::{check_title, claim_title};
use super::refusal::{Detail, Refusal};
use super::routes::{Answer, App, Done, InBody, InPath, InQuery, Who};
use super::titles::{TitleName, Watch};
use crate::access::Caller;
use crate::batches::BatchQuery;
use crate::datasets::DATASETS;
use crate::paging::{Paging, Search};
use crate::{Router, RouterError, Sample};

type Samples = Extension<Arc<[Sample]>>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DatasetQuery {
    /// Words that the name, the title or a file's name or hash must hold.
    q: String,
    offset: usize,
    /// 50 by default, and up to 1,000.
    limit: Option<usize>,
}

pub(super) async fn batches(
    State(router): App,
    Extension(caller): Who,
    query: InQuery<BatchQuery>,
) -> Answer<Paged<BatchSummary>> {
    Ok(Json(router.batches(&query?.0, &caller).await?))
}

pub(super) async fn batch(
    State(router): App,
    Extension(caller): Who,
    name: InPath<String>,
    query: InQuery<BatchQuery>,
) -> Answer<BatchPage> {
    Ok(Json(router.batch(&name?.0, &query?.0, &caller).await?))
}

pub(super) async fn save_batch(
    State(router): App,
    Extension(caller): Who,
    name: InPath<String>,
    record: InBody<BatchRecord>,
) -> Answer<BatchSummary> {
    Ok(Json(router.save_batch(&name?.0, &record?.0, &caller).await?))
}

pub(super) async fn datasets(
    State(router): App,
    Extension(caller): Who,
    query: InQuery<DatasetQuery>,
) -> Answer<Paged<Dataset>> {
    let Query(DatasetQuery { q, offset, limit }) = query?;
    let search = Search::of(&q);
    let mut datasets = router.datasets().await?;
    datasets.retain(|dataset| {
        let files: Vec<_> =
            dataset.files.iter().map(|file| format!("{} {}", file.name, file.blob.hash)).collect();
        let texts = files.iter().chain(&dataset.title).chain([&dataset.name]);
        caller.may_see(dataset.title.as_deref()) && search.finds(texts)
    });
    Ok(Json(Paging::of(offset, limit)?.apply(datasets)))
}

async fn find(router: &Router, caller: &Caller, id: &str) -> Result<Dataset, RouterError> {
    let dataset = router.ports.tables.read::<Dataset>(DATASETS, id).await?;
    let dataset = dataset.filter(|dataset| caller.may_see(dataset.title.as_deref()));
    dataset.ok_or_else(|| RouterError::NotFound(format!("there is no data set {id:?}")))
}

pub(super) async fn dataset(
    State(router): App,
    Extension(caller): Who,
    id: InPath<String>,
) -> Answer<Dataset> {
    Ok(Json(find(&router, &caller, &id?.0).await?))
}

pub(super) async fn save_dataset(
    State(router): App,
    Extension(caller): Who,
    dataset: InBody<Dataset>,
) -> Result<(Extension<Detail>, Json<Dataset>), Refusal> {
    let Json(mut dataset) = dataset?;
    claim_title(&caller, &mut dataset.title)?;
    let saved = router.save_dataset(dataset).await?;
    Ok((Extension(Detail(format!("{} {}", saved.id, saved.name))), Json(saved)))
}

pub(super) async fn provide(
    State(router): App,
    Extension(caller): Who,
    id: InPath<String>,
) -> Answer<Dataset> {
    let dataset = find(&router, &caller, &id?.0).await?;
    router.provide_dataset(&dataset).await?;
    Ok(Json(dataset))
}

pub(super) async fn delete_dataset(
    State(router): App,
    Extension(caller): Who,
    id: InPath<String>,
) -> Done {
    let dataset = find(&router, &caller, &id?.0).await?;
    let uses = router.input_uses(dataset.title.as_deref()).await?;
    router.delete_dataset(&dataset, &uses).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Pushes each file of a data set to a title. A folder goes as the archive that it is.
pub(super) async fn push_dataset(
    State(router): App,
    Extension(titles): Watch,
    Extension(caller): Who,
    path: InPath<(TitleName, String)>,
) -> Done {
    let Path((title, id)) = path?;
    let dataset = find(&router, &caller, &id).await?;
    for file in &dataset.files {
        let name =
            file.name.strip_suffix('/').map_or(file.name.clone(), |folder| format!("{folder}.tar"));
        let spooled = router.spool(router.dataset_file(&dataset, file).await?).await?;
        titles.push(&title, Some(&file.role), &name, spooled).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn samples(
    Extension(samples): Samples,
    Extension(caller): Who,
) -> Json<Vec<SampleView>> {
    let views = samples.iter().map(|sample| sample.view.clone());
    Json(views.filter(|view| caller.may_see(Some(&view.title))).collect())
}

pub(super) async fn save_sample(
    State(router): App,
    Extension(samples): Samples,
    Extension(caller): Who,
    id: InPath<String>,
) -> Answer<Dataset> {
    let Path(id) = id?;
    let sample = samples.iter().find(|sample| sample.view.id == id);
    let sample =
        sample.ok_or_else(|| RouterError::NotFound(format!("there is no sample {id:?}")))?;
    check_title(&caller, Some(&sample.view.title))?;
    Ok(Json(router.save_sample(sample).await?))
}
