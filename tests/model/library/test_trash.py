import os
import time

import pytest

from inkprop.model.errors import InkpropError
from inkprop.model.library import models, trash
from inkprop.model.nn.model_file import load_model


@pytest.fixture
def paths(home):
    return [models.add(load_model("cnn")) for _ in range(3)]


def age(path, days):
    os.utime(path, (time.time() - days * 86_400,) * 2)


def test_the_model_that_was_deleted_last_is_restored_first_and_whole(paths):
    content = paths[0].read_bytes()
    trash.delete(paths[2])
    age(trash.deleted()[0], 1)
    trash.delete(paths[0])
    assert list(models.saved()[0]) == [paths[1]]
    assert [trash.restore_last(), trash.restore_last()] == [paths[0], paths[2]]
    assert paths[0].read_bytes() == content
    with pytest.raises(InkpropError, match="no deleted model"):
        trash.restore_last()


def test_the_days_count_from_the_deletion_and_not_from_the_training(paths):
    age(paths[1], 365)
    trash.delete(paths[0])
    age(trash.deleted()[0], trash.KEPT_DAYS + 1)
    trash.delete(paths[1])
    trash.delete(paths[2])
    assert {path.name for path in trash.deleted()} == {paths[1].name, paths[2].name}
