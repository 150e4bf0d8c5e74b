"""What every table does, at home, on a LAN and on a server."""

import pytest

from engine import FoolError, Refusal
from fool_tui.table import commands as c
from fool_tui.table.pace import PACES
from fool_tui.table.updates import Appended, Said
from tests.support.lan_tables import answer, notices, play
from tests.support.places import give, name_at
from tests.support.waiting import until
from tests.table.conftest import on_disk


def shown(place):
    return [update.number for update in place.updates if isinstance(update, Appended)]


async def test_people_and_bots_play_to_the_end_and_each_event_is_on_disk_when_shown(venue):
    places = await venue.open("Ann", "Bob", bots=1)
    stored = []
    places[1].subscribe(
        lambda update: (
            isinstance(update, Appended)
            and stored.append(on_disk(places[1]).history.count >= update.number)
        )
    )
    await play(places)
    for place in places:
        assert shown(place) == list(range(1, place.view().history.count + 1))
        assert on_disk(place).history.events == places[0].view().history.events
    assert {event.seat for event in places[0].view().history.events} == {0, 1, 2}
    assert stored == [True] * places[0].view().history.count
    with pytest.raises(Refusal, match="the game is over"):
        await give(places[0])


async def test_nobody_answers_for_a_bot_whose_pause_a_lone_player_can_cut_short(venue):
    (ann,) = await venue.open("Ann", bots=1)
    ann.pace = PACES["slow"]._replace(beat=3600)
    while ann.view().question:
        count = ann.view().history.count
        await answer(ann)
        await until(lambda count=count: ann.view().history.count > count)
    count = ann.view().history.count
    with pytest.raises(Refusal, match="it is for Page to answer"):
        await give(ann)
    await ann.do(c.Hurry())
    await until(lambda: ann.view().history.count > count)
    assert ann.view().history.events[count].seat == 1


async def test_an_answer_out_of_turn_is_refused(shared):
    ann, bob = await shared.open("Ann", "Bob")
    for place in (bob, await shared.watch(ann, "Sue")):
        with pytest.raises(Refusal, match="it is for Ann to answer"):
            await give(place)
    assert ann.view().history.count == 0


async def test_an_answer_that_does_not_fit_is_refused(venue):
    ann, _ = await venue.open("Ann", "Bob")
    for wrong, reason in (((6, 6), "the computer throws"), ("Bob", "send an empty line")):
        with pytest.raises(Refusal, match=reason):
            await give(ann, wrong)
    assert (ann.view().history.count, ann.view().question.seat) == (0, 0)


async def test_a_failed_save_shows_nothing_takes_no_second_answer_and_loses_nothing(venue):
    ann, bob = await venue.open("Ann", "Bob")
    with venue.full_disk(ann):
        await give(ann)
        with pytest.raises(Refusal, match="you have answered"):
            await give(ann)
        await until(lambda: ann.view().held or "can't save" in notices(ann))
        assert (shown(ann), shown(bob), ann.view().question) == ([], [], None)
        assert ann.view().can(c.Retry) == ann.view().can(c.Save) == ("no space" in str(ann.updates))
    if ann.view().can(c.Retry):  # a server tries again by itself
        await ann.do(c.Retry())
    await until(lambda: shown(ann) and shown(bob))
    assert (ann.view().held, shown(ann), on_disk(ann).history.count) == (None, [1], 1)
    await play([ann, bob], to=4)


async def test_an_action_that_is_not_open_is_refused_with_its_reason(venue):
    ann, _ = await venue.open("Ann", "Bob")
    closed = [kind for kind in c.GAME_COMMANDS if not ann.view().can(kind)]
    assert len(closed) >= 5
    for kind in closed:
        with pytest.raises(Refusal, match=ann.view().refusal(kind)[:20]):
            await ann.do(kind())
    with pytest.raises(Refusal, match="after the game has begun"):
        await ann.do(c.Start())


async def test_an_answer_that_comes_twice_makes_one_event(venue):
    ann, bob = await venue.open("Ann", "Bob")
    await ann.do(c.Answer(1))
    await until(lambda: ann.view().history.count and bob.view().history.count)
    assert (await ann.do(c.Answer(1))).notice == "That answer for event 1 came too late."
    assert on_disk(ann).history.count == 1


async def test_chat_reaches_everyone_once_marks_watchers_and_is_checked(shared):
    ann, bob = await shared.open("Ann", "Bob")
    sue = await shared.watch(bob, "Sue")
    await ann.do(c.Say(" [red]hi "))
    await until(lambda: sue.chat)
    await sue.do(c.Say("hello"))
    lines = [Said("Ann", "[red]hi"), Said("Sue (watching)", "hello")]
    for place in (ann, bob, sue):
        await until(lambda place=place: list(place.chat) == lines)
        assert [update for update in place.updates if isinstance(update, Said)] == lines
    for bad, reason in (("\x1b[2J", "control"), ("x" * 301, "at most 300")):
        with pytest.raises(FoolError, match=reason):
            await ann.do(c.Say(bad))
    with pytest.raises(Refusal, match="too many messages"):
        [await ann.do(c.Say("spam")) for _ in range(1000)]


async def test_everyone_is_told_who_is_away_back_and_watching(shared):
    ann, bob = await shared.open("Ann", "Bob")
    await shared.watch(ann, "Sue")
    await until(lambda: bob.view().watchers == ("Sue",))
    await ann.close()
    await until(lambda: "Ann is away." in notices(bob))
    assert (bob.view().absent, bob.view().awaited) == ({0}, {0})
    ann = await shared.come_back(ann)
    await until(lambda: "Ann is back." in notices(bob))
    assert bob.view().absent == set()
    await play([ann, bob], to=3)


async def test_a_seat_goes_to_a_bot_only_when_it_is_absent_and_all_agree(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy")
    sue = await shared.watch(bob, "Sue")
    with pytest.raises(Refusal, match="absent"):
        await bob.do(c.HandOver(name_at(bob, 0)))
    await ann.close()
    await until(lambda: bob.view().absent == cy.view().absent == sue.view().absent == {0})
    with pytest.raises(Refusal, match="only the players"):
        await sue.do(c.HandOver(name_at(sue, 0)))
    await bob.do(c.HandOver(name_at(bob, 0)))
    await until(lambda: "let a bot play for Ann" in notices(cy))
    assert on_disk(bob).seat_changes == []
    await cy.do(c.HandOver(name_at(cy, 0)))
    await play([bob, cy])
    assert (on_disk(cy).seat_changes[0][:2], on_disk(cy).bot_level(0)) == ((0, 0), "casual")
    assert "bot now plays for Ann" in notices(cy)


async def test_a_player_whose_line_drops_during_a_vote_has_not_agreed(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy")
    await ann.close()
    await until(lambda: bob.view().absent == {0})
    await bob.do(c.HandOver(name_at(bob, 0)))
    await cy.close()
    await until(lambda: bob.view().absent == {0, 2})
    assert (bob.table.log.busy, on_disk(bob).seat_changes) == (False, [])


async def test_closing_twice_is_harmless_and_the_game_goes_on_where_it_was(venue):
    (ann,) = await venue.open("Ann", bots=1)
    await play([ann], to=1)
    await until(lambda: ann.view().question)
    events = ann.view().history.events
    await ann.close()
    await ann.close()
    again = await venue.come_back(ann)
    assert (again.view().history.events, again.view().question.seat) == (events, 0)
    await play([again])
    assert on_disk(again).history.events == again.view().history.events


@pytest.mark.parametrize("mishap", ["deleted", "overwritten"])
async def test_a_file_that_is_taken_away_is_written_again_and_the_players_are_told(venue, mishap):
    places = await venue.open("Ann", "Bob")
    await play(places, to=2)
    path = places[0].table.log.file.path
    path.unlink() if mishap == "deleted" else path.write_bytes(b"something else")
    await play(places, to=4)
    assert on_disk(places[0]).history.events == places[0].view().history.events
    assert "saved" in notices(places[0])
    assert mishap == "deleted" or path.read_bytes() == b"something else"
