from dataclasses import dataclass, field

from explorer.project.actions import move_cursor
from explorer.project.samples import open_sample
from explorer.project.session import Session
from explorer.project.view_state import TransientViewState, ViewState


@dataclass
class FormState(ViewState):
    inputs: dict = field(default_factory=dict)


@dataclass
class PlaybackState(TransientViewState):
    is_playing: bool = False


def test_undo_restores_the_saved_view_without_a_step_for_it():
    session = Session(open_sample("tennis"))
    session.project = moved = move_cursor(session.project, ("Sunny",))
    session.commit(open_sample("fruit"))
    session.undo()
    assert (session.project, session.history.past) == (moved, ())
    session.redo()
    assert session.project == open_sample("fruit")


def test_view_is_created_once_until_reset():
    session = Session(open_sample("tennis"))
    session.get_view(PlaybackState).is_playing = True
    assert session.get_view(PlaybackState).is_playing
    session.reset_view(PlaybackState)
    assert not session.get_view(PlaybackState).is_playing


def test_fork_copies_history_and_persistent_views_only():
    session = Session(open_sample("tennis"))
    session.commit(open_sample("fruit"))
    session.get_view(FormState).inputs["x"] = "1"
    session.get_view(PlaybackState).is_playing = True
    fork = session.fork()
    session.get_view(FormState).inputs["x"] = "2"
    assert fork.token != session.token
    assert fork.history == session.history
    assert (fork.get_view(FormState).inputs, fork.get_view(PlaybackState).is_playing) == ({"x": "1"}, False)
