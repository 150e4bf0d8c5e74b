"""The keys of the game. Help and the command palette list those with a tooltip."""

from dataclasses import replace

from textual.binding import Binding, BindingType

from fool_tui.ui.board.page import SCROLL_KEYS
from fool_tui.ui.widgets.page import BACK, COMMANDS, HELP, QUIT, RULES, SETTINGS

ANSWER_KEYS = ("space", "enter", *"0123456789")
# Keys that say why they do nothing, when their action is closed.
EXPLAINED_KEYS = {"u": "take_back", "n": "go_on", "b": "hand_over", "x": "resign"}

GAME_KEYS: list[BindingType] = [
    Binding("space", "roll", "Roll", False, tooltip="Throw the dice, or skip the animation"),
    Binding("enter", "celebrate", "Result", tooltip="Show the cards that shaped the game"),
    Binding("enter", "enter", show=False),
    # A system key is in the help, but not in the palette, where this one would pick blindly.
    Binding(
        "1", "digit(1)", "", False, "1-6", tooltip="Pick an option, or type a die", system=True
    ),
    *(Binding(str(digit), f"digit({digit})", show=False) for digit in (0, *range(2, 10))),
    Binding("backspace", "clear_faces", show=False),
    Binding(
        "h", "hint", "Hint", tooltip="Show your chances after each option, and why the best is best"
    ),
    # With priority it takes effect before the next key is routed, however fast that comes.
    Binding("t", "say", "Chat", priority=True, tooltip="Say something to the table"),
    Binding("w", "do('take_win')", "End the game", tooltip="The others have resigned, so end it"),
    Binding("i", "share", "Link", tooltip="Show the code that lets a phone join"),
    Binding(
        "left", "point(-1, 0)", "Tiles", key_display="←→", tooltip="Point at a tile to read it"
    ),
    Binding("right", "point(1, 0)", show=False),
    Binding("up", "point(0, -1)", show=False),
    Binding("down", "point(0, 1)", show=False),
    Binding("u", "take_back", "Undo", tooltip="Take back the last throw or choice"),
    Binding("l,slash", "log", "Log", tooltip="Read and search the whole log"),
    QUIT,
    Binding(
        "v", "look_back", "Replay", False, tooltip="Look back through this game, with its chart"
    ),
    # After the game, these outrank the keys of the same letters below.
    Binding("r", "rematch", "Rematch", False, tooltip="Play again with the same table"),
    Binding("e", "rematch(True)", "Change the game", False, tooltip="Change it, then play again"),
    Binding("f", "free_will", "Free will", False, tooltip="Play again, and choose each move"),
    Binding("c", "copy", "Copy", False, tooltip="Copy the two lines about a daily journey"),
    Binding("y", "practise", "Try it again", False, tooltip="Choose again where you went wrong"),
    Binding("a", "report", "Analysis", False, tooltip="Luck, mistakes and turning points"),
    Binding("m", "menu", "Leave", False, tooltip="Leave the table"),
    RULES,
    Binding("c", "chances", "Chances", False, tooltip="Show or hide winning chances"),
    Binding("s", "save", "Save as", False, tooltip="Copy the game to a name of your choice"),
    Binding("n", "do('go_on')", "Go on", False, tooltip="Agree to go on after a minute's wait"),
    Binding("b", "hand_over", "Bot", False, tooltip="Let a bot play for someone who is away"),
    Binding("k", "do('come_back')", "Come back", False, tooltip="Take your seat back from the bot"),
    Binding("x", "resign", "Resign", False, tooltip="Give your seat to a bot for good, as a loss"),
    Binding("p", "do('play_on')", "Play on", False, tooltip="Play on against the bots"),
    Binding("a", "find", "Address", False, tooltip="See your address, or type a player's"),
    *SCROLL_KEYS,
    replace(SETTINGS, show=False),
    Binding("escape", "uncover", "Board", tooltip="Look at the final position"),
    BACK,
    HELP,
    COMMANDS,
]
