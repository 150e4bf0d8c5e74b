"""Views as the page draws them."""

from fool_tui.table.views import GameView, RoomView


def room_scene(view: RoomView) -> dict[str, object]:
    players = [player and player.name for player in view.roster.players]
    return {"players": players, "seat": view.seat}


def game_scene(view: GameView, since: int | None) -> dict[str, object]:
    """`since` is how many events the page has, or None if it has nothing of this game."""
    return {
        "id": view.recording.header.id,
        "players": view.names,
        "seat": min(view.claimed, default=None),
        "next_event": view.next_event,
        "options": view.question.options if view.question else None,
        "over": view.over,
    }
