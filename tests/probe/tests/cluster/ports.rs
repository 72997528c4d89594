//! What every backend's ports must do.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use questline_core::id::{BlobRef, ContentHash, RunId, SkillId, Traceparent};
use questline_core::message::{StepMessage, decode};
use questline_core::port::{
    Admission, Blobs, Change, Claim, Creation, Delivery, Lease, Ports, Progress, Queue, RunFilter,
    SlotChange,
};
use questline_servers::eventually;

const ROOM: Admission = Admission { created_at: 1, has_room: true, batch_window: 1 };
const LONG: Duration = Duration::from_secs(600);

pub(crate) async fn suite(ports: &Ports) {
    a_commit_needs_the_latest_version(ports).await;
    a_batch_keeps_to_its_window(ports).await;
    only_the_lease_holder_writes(ports).await;
    a_run_is_restored_and_removed(ports).await;
    a_message_stays_until_it_is_acked(ports).await;
    a_swap_needs_the_value_that_is_there(ports).await;
    a_row_changes_only_from_what_it_holds(ports).await;
    kept_files_belong_to_their_owner(ports).await;
    blobs_come_back_whole(&*ports.inputs).await;
    blobs_come_back_whole(&*ports.outputs).await;
}

fn change(state: &str) -> Change {
    Change {
        state: state.into(),
        events: state.into(),
        due: 5,
        slots: vec![(0, SlotChange::Open(1))],
        ..Change::default()
    }
}

async fn a_commit_needs_the_latest_version(Ports { runs, .. }: &Ports) {
    let id = RunId::for_key("versions", None);
    assert_eq!(runs.create(&id, b"[]", &change("a"), ROOM).await, Ok(Creation::Created));
    assert_eq!(
        runs.create(&id, b"{}", &change("x"), Admission { has_room: false, ..ROOM }).await,
        Ok(Creation::Exists)
    );
    assert_eq!(runs.take_due(4, 9, 10).await, Ok(vec![]));
    assert_eq!(runs.take_due(5, 9, 10).await, Ok(vec![id.clone()]));
    assert_eq!(
        runs.commit(&id, 1, &Change { has_ended: true, is_dead: true, ..change("b") }).await,
        Ok(true)
    );
    assert_eq!(runs.commit(&id, 1, &change("stale")).await, Ok(false));
    let stored = runs.load(&id).await.unwrap().unwrap();
    assert_eq!((stored.version, &stored.spec[..], &stored.state[..]), (2, &b"[]"[..], &b"b"[..]));
    assert_eq!(runs.events(&id, 0, 2).await, Ok(vec![b"a".into(), b"b".into()]));
    assert_eq!(
        runs.list(RunFilter { dead_only: true, before: None, limit: 5 }).await,
        Ok(vec![id.clone()])
    );
    runs.retire(&id, 2, b"{}", LONG).await.unwrap();
    assert_eq!(runs.active().await, Ok(0));
}

async fn a_batch_keeps_to_its_window(Ports { runs, .. }: &Ports) {
    let [first, second] = ["first", "second"].map(|key| RunId::for_key(key, Some("night")));
    let in_batch = Change { batch: Some(ContentHash::of(b"night")), ..change("a") };
    assert_eq!(runs.create(&first, b"", &in_batch, ROOM).await, Ok(Creation::Created));
    assert_eq!(runs.create(&second, b"", &in_batch, ROOM).await, Ok(Creation::Full));
    runs.commit(&first, 1, &Change { has_ended: true, ..in_batch.clone() }).await.unwrap();
    assert_eq!(runs.create(&second, b"", &in_batch, ROOM).await, Ok(Creation::Created));
}

async fn only_the_lease_holder_writes(Ports { runs, leases, .. }: &Ports) {
    let id = RunId::for_key("leases", None);
    let lease =
        |dispatch, token, length| Lease { run_id: id.clone(), step: 0, dispatch, token, length };
    let claim = async |lease: Lease| leases.claim(&lease, &[]).await.unwrap();
    assert_eq!(claim(lease(1, 1, LONG)).await, Claim::NoSuchRun);
    runs.create(&id, b"", &change("a"), ROOM).await.unwrap();
    assert!(matches!(claim(lease(1, 1, LONG)).await, Claim::Granted { .. }));
    assert!(matches!(claim(lease(1, 2, LONG)).await, Claim::Held(_)));

    assert_eq!(
        leases.renew(&lease(1, 1, Duration::from_millis(1)), &Progress::default()).await,
        Ok(true)
    );
    eventually("the lease runs out", async || {
        (claim(lease(1, 2, LONG)).await == Claim::Over).then_some(())
    })
    .await;
    assert_eq!(runs.load(&id).await.unwrap().unwrap().outcomes, [(0, b"\"lease_lost\"".to_vec())]);
    runs.commit(&id, 1, &Change { slots: vec![(0, SlotChange::Open(2))], ..change("b") })
        .await
        .unwrap();
    assert!(matches!(claim(lease(2, 3, LONG)).await, Claim::Granted { .. }));
    assert_eq!(leases.complete(&lease(2, 3, LONG), b"won", Some(b"[]")).await, Ok(true));
    assert_eq!(leases.complete(&lease(1, 1, LONG), b"late", Some(b"late")).await, Ok(false));
    assert_eq!(runs.output(&id, 0).await, Ok(Some(b"[]".into())));
}

async fn a_run_is_restored_and_removed(Ports { runs, cache, .. }: &Ports) {
    let [own, shared] = [b"own", b"two"].map(|content| BlobRef::of(content));
    let output = |blob: &BlobRef| serde_json::json!({"output": {"blob": blob}}).to_string();
    let [first, second] = ["kept", "removed"].map(|key| RunId::for_key(key, None));
    runs.put_output(&first, 0, output(&own).as_bytes()).await.unwrap();
    assert_eq!(runs.output(&first, 0).await, Ok(None));
    let dead = Change { has_ended: true, is_dead: true, ..change("a") };
    for id in [&first, &second] {
        runs.create(id, b"", &dead, ROOM).await.unwrap();
        runs.put_output(id, 0, output(&shared).as_bytes()).await.unwrap();
    }
    runs.put_output(&first, 1, output(&own).as_bytes()).await.unwrap();
    assert_eq!(runs.output(&first, 1).await, Ok(Some(output(&own).into())));
    let both = [own.hash, shared.hash];
    assert_eq!(runs.unshared(&first, &both).await.unwrap(), both[..1]);

    let active = runs.active().await.unwrap();
    runs.remove(&second).await.unwrap();
    assert_eq!((runs.load(&second).await, runs.active().await), (Ok(None), Ok(active - 1)));
    assert_eq!(runs.unshared(&first, &both).await.unwrap(), both);
    for dead_only in [false, true] {
        let listed = runs.list(RunFilter { dead_only, before: None, limit: 99 }).await.unwrap();
        assert!(listed.contains(&first) && !listed.contains(&second));
    }
    cache.remember(&both[0], b"result").await.unwrap();
    cache.forget(&both[0]).await.unwrap();
    assert_eq!(cache.recall(&both[0]).await, Ok(None));
}

async fn a_swap_needs_the_value_that_is_there(Ports { key_values, .. }: &Ports) {
    for (expected, value, is_stored) in [
        (Some(&b""[..]), b"a", false),
        (None, b"b", true),
        (None, b"c", false),
        (Some(b"b"), b"d", true),
    ] {
        assert_eq!(key_values.swap("key", expected, value).await, Ok(is_stored));
    }
    assert_eq!(key_values.get("key").await, Ok(Some(b"d".into())));
    key_values.put("key", b"e", Some(LONG)).await.unwrap();
    assert_eq!(key_values.get("key").await, Ok(Some(b"e".into())));
}

async fn a_row_changes_only_from_what_it_holds(Ports { tables, .. }: &Ports) {
    let key = "Đấu {a}/../*";
    assert_eq!(tables.swap_row("t", key, None, Some(b"1")).await, Ok(true));
    assert_eq!(tables.swap_row("t", key, None, Some(b"2")).await, Ok(false));
    assert_eq!(tables.swap_row("t", key, Some(b"2"), None).await, Ok(false));
    let add_one = async |_| {
        let add = |count: &mut Option<u32>| *count = count.map(|count| count + 1);
        tables.update("t", key, add).await.unwrap();
    };
    stream::iter(0..8).for_each_concurrent(8, add_one).await;
    assert_eq!(tables.rows("t").await, Ok(vec![(key.to_owned(), b"9".to_vec())]));
    assert_eq!(tables.rows("other").await, Ok(vec![]));
    tables.drop_table("t").await.unwrap();
    assert_eq!(tables.row("t", key).await, Ok(None));
}

async fn kept_files_belong_to_their_owner(Ports { kept, .. }: &Ports) {
    let content = vec![7_u8; 3_000_001];
    let blob = BlobRef::of(&content);
    let [first, second] = [b"a", b"b"].map(|name| ContentHash::of(name));
    for owner in [&first, &second] {
        kept.keep(owner, &blob, stream::iter([Ok(content.clone().into())]).boxed()).await.unwrap();
    }
    kept.clear(&first).await.unwrap();
    assert!(kept.open(&first, &blob.hash).await.unwrap().is_none());
    let chunks: Vec<_> =
        kept.open(&second, &blob.hash).await.unwrap().unwrap().try_collect().await.unwrap();
    assert!(chunks.concat() == content);
    kept.remove(&second, &blob.hash).await.unwrap();
    assert!(kept.open(&second, &blob.hash).await.unwrap().is_none());
}

async fn next(queue: &mut dyn Queue) -> Box<dyn Delivery> {
    eventually("a message comes", async || queue.pull(1).await.ok()?.next().await).await
}

async fn a_message_stays_until_it_is_acked(Ports { bus, .. }: &Ports) {
    let skill = SkillId::new("contract", "step").unwrap();
    eventually("the queues exist", async || bus.prepare(std::slice::from_ref(&skill)).await.ok())
        .await;
    let message = StepMessage {
        format: 1,
        run_id: RunId::for_key("bus", None),
        skill: skill.clone(),
        step: 0,
        dispatch: 1,
        resends: 0,
        needs: vec![],
        input_bytes: 0,
        alone: false,
        sent_at: 0,
        traceparent: Traceparent::new(1, 2),
    };
    let sequence =
        eventually("the stream has a leader", async || bus.send_step(&message).await.ok()).await;
    eventually("it is counted", async || {
        (bus.backlog(&skill).await.ok()?.waiting == 1).then_some(())
    })
    .await;
    let mut queue = bus.queue(&skill);
    next(&mut *queue).await.nak(Duration::ZERO).await;
    let again = next(&mut *queue).await;
    assert_eq!(decode(again.payload()), Ok(message.clone()));
    assert_eq!(bus.holds_step(&message, sequence).await, Ok(true));
    again.ack().await;
    eventually("it is gone", async || {
        (bus.holds_step(&message, sequence).await == Ok(false)).then_some(())
    })
    .await;
}

async fn blobs_come_back_whole(blobs: &dyn Blobs) {
    for size in [0, 3_000_001_u32] {
        let content: Vec<u8> = (0..size).map(|index| (index % 251) as u8).collect();
        let blob = BlobRef::of(&content);
        assert_eq!(blobs.fresh_size(&blob.hash).await, Ok(None));
        blobs.put(&blob, stream::iter([Ok(content.clone().into())]).boxed()).await.unwrap();
        assert_eq!(blobs.fresh_size(&blob.hash).await, Ok(Some(size.into())));
        let chunks: Vec<_> =
            blobs.get(&blob.hash).await.unwrap().unwrap().try_collect().await.unwrap();
        assert!(chunks.concat() == content);
        assert!(
            (size.into()..u64::from(size) + 10_000).contains(&blobs.held_bytes().await.unwrap())
        );
        for _ in 0..2 {
            blobs.remove(&blob.hash).await.unwrap();
        }
        assert!(blobs.get(&blob.hash).await.unwrap().is_none());
    }
}
