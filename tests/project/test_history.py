from explorer.project.history import History
from explorer.project.samples import open_sample


def commit_samples(*keys):
    history = History(open_sample(keys[0]))
    for key in keys[1:]:
        history = history.commit(open_sample(key))
    return history


def test_committing_an_equal_project_adds_no_step():
    assert commit_samples("tennis", "fruit", "fruit").past == (open_sample("tennis"),)


def test_redo_reverses_undo():
    history = commit_samples("tennis", "fruit")
    assert history.undo() == History(open_sample("tennis"), future=(open_sample("fruit"),))
    assert history.undo().undo().redo().redo() == history


def test_commit_discards_redo_steps():
    assert commit_samples("tennis", "fruit").undo().commit(open_sample("loan")) == commit_samples("tennis", "loan")


def test_history_drops_oldest_step_above_step_limit(monkeypatch):
    monkeypatch.setattr("explorer.project.history.MAX_UNDO_STEPS", 2)
    assert commit_samples("tennis", "fruit", "loan", "xor").past == (open_sample("fruit"), open_sample("loan"))


def test_history_keeps_latest_step_above_byte_limit(monkeypatch):
    monkeypatch.setattr("explorer.project.history.MAX_HISTORY_BYTES", 1)
    assert commit_samples("tennis", "fruit", "loan", "xor").past == (open_sample("loan"),)
