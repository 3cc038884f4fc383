"""What Playhead asks of an object store, of each kind of them."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from playhead_server.storage.objects import s3 as s3_module
from playhead_server.storage.objects.base import ObjectMissing, StoreTrouble, side_by_side
from playhead_server.storage.objects.folder import FolderStore
from playhead_server.storage.objects.s3 import S3Store
from tests.support.backends import only_sqlite
from tests.support.relay import Relay

pytestmark = only_sqlite


@pytest.fixture(params=["folder", "bucket", "versioned bucket"])
def store(request, tmp_path):
    if request.param == "folder":
        return FolderStore(tmp_path / "cold", lambda: False)
    s3 = request.getfixturevalue("s3")
    return S3Store(s3.new_bucket(versioned="versioned" in request.param), s3.url, "ours/")


def listed(store, prefix, after=""):
    return [found.key for found in store.list(prefix, after)]


def test_an_object_is_written_over_read_back_and_deleted_alone(store):
    large = os.urandom(9 * 1024 * 1024)
    for key, data in [("a/t/1", b"old"), ("a/t/1", large), ("a/t/10", b"its key begins alike"), ("b/t/1", b"")]:
        store.put(key, data)
    assert store.get("a/t/1") == large
    assert listed(store, "a/") == ["a/t/1", "a/t/10"]

    store.delete("a/t/1")
    store.delete("a/t/1")
    store.delete("never/was/here")

    with pytest.raises(ObjectMissing):
        store.get("a/t/1")
    assert (listed(store, "a/"), listed(store, "b/"), listed(store, "c/")) == (["a/t/10"], ["b/t/1"], [])
    assert store.get("a/t/10") == b"its key begins alike"


def test_more_than_a_page_of_objects_is_listed_in_order_from_any_key(store):
    keys = sorted(f"many/{number % 3}/{number % 7}/{number}" for number in range(1100))
    assert set(side_by_side(lambda key: store.put(key, b"x"), keys)) == {None}

    assert listed(store, "many/") == keys
    for position in (0, 500, 1099):
        assert listed(store, "many/", after=keys[position]) == keys[position + 1 :]
    store.delete(keys[500])
    assert listed(store, "many/", after=keys[500]) == keys[501:]


def test_every_version_goes_even_behind_a_delete_marker(s3):
    bucket = s3.new_bucket()
    store = S3Store(bucket, s3.url, "")
    store.put("a/1", b"from before versioning")
    s3.client.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    store.put("a/1", b"second")
    store.put("a/1", b"third")
    s3.client.delete_object(Bucket=bucket, Key="a/1")
    assert (len(s3.versions(bucket)), listed(store, "a/")) == (4, ["a/1"])

    store.delete("a/1")

    assert s3.versions(bucket) == []


def test_a_bucket_that_is_not_there_is_not_taken_for_an_empty_one(s3):
    store = S3Store("misspelt", s3.url, "")
    for ask in (lambda: store.get("a/1"), lambda: listed(store, "a/"), lambda: store.delete("a/1")):
        with pytest.raises(StoreTrouble, match="NoSuchBucket"):
            ask()


def test_wrong_or_missing_credentials_are_named(s3, monkeypatch):
    bucket = s3.new_bucket()
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(StoreTrouble, match="SignatureDoesNotMatch"):
        S3Store(bucket, s3.url, "").put("a/1", b"x")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    with pytest.raises(StoreTrouble, match="no credentials"):
        S3Store(bucket, s3.url, "").get("a/1")


@pytest.mark.parametrize("leaves_a_mount_point", [False, True])
def test_a_folder_that_has_gone_is_not_taken_for_an_empty_one(tmp_path, leaves_a_mount_point):
    FolderStore(tmp_path / "cold", lambda: False).put("a/t/1", b"x")
    store = FolderStore(tmp_path / "cold", lambda: True)
    store.delete("a/t/1")
    store.put("a/t/1", b"x")
    shutil.rmtree(tmp_path / "cold")
    if leaves_a_mount_point:
        (tmp_path / "cold").mkdir()
    asks = [lambda: store.get("a/t/1"), lambda: listed(store, "a/"), lambda: store.delete("a/t/1")]
    for ask in [*asks, lambda: store.put("a/t/2", b"x")]:
        with pytest.raises(StoreTrouble, match="folder is missing"):
            ask()


@pytest.mark.parametrize("mode", ["cut", "hanging"])
def test_a_store_that_is_away_is_reported_and_used_again_when_it_is_back(s3, monkeypatch, mode):
    bucket = s3.new_bucket()
    s3.client.put_object(Bucket=bucket, Key="a/1", Body=b"x")
    monkeypatch.setattr(s3_module, "_READ_SECONDS", 1)
    monkeypatch.setattr(s3_module, "_ATTEMPTS", 1)
    monkeypatch.setattr(s3_module, "_WAIT_FOR_SCOUT_SECONDS", 0.1)
    with Relay(s3.port) as relay, ThreadPoolExecutor(8) as pool:
        store = S3Store(bucket, relay.url, "")
        relay.mode = mode
        with pytest.raises(StoreTrouble, match="cannot be reached"):
            store.get("a/1")
        failures = [future.exception() for future in [pool.submit(store.get, "a/1") for _ in range(8)]]
        assert {str(failure) for failure in failures} == {"The object store cannot be reached."}
        if mode == "hanging":
            assert sum(failure.__cause__ is not None for failure in failures) == 1, "only one waits for the store"

        relay.mode = "open"
        assert store.get("a/1") == b"x"
        assert side_by_side(store.get, ["a/1"] * 8) == [b"x"] * 8
