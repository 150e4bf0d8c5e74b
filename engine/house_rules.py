"""The points of the rules that a table may settle for itself."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from engine.errors import SetupError, quote

# Each rule's values with their meaning, the default first. Flags, forms and files all read this.
HOUSE_RULES: dict[str, dict[str, str]] = {
    "ending": {
        "bounce": "Steps left over at 86 are walked back.",
        "stop": "Steps left over at 86 are lost.",
        "exact": "Stop at 86; one die home, and never past 82.",
    },
    "death": {
        "override": "Any stop on 49 counts, and no shield helps.",
        "ordinary": "Only a landing on 49 counts; a shield saves you.",
    },
    "move": {
        "total": "Move the total of both dice; luck decides.",
        "either": "Choose to move by one die or by both.",
    },
    "swap": {
        "both": "Under Free will, a swap needs both dice.",
        "any": "Under Free will, one die is enough for a swap.",
    },
}


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    ending: str = "bounce"
    death: str = "override"
    move: str = "total"
    swap: str = "both"

    def __post_init__(self) -> None:
        for name, values in HOUSE_RULES.items():
            value = getattr(self, name)
            if not isinstance(value, str) or value not in values:
                raise SetupError(
                    f"the house rule {name} can't be {quote(value)}; use {', '.join(values)}"
                )

    @classmethod
    def from_mapping(cls, rules: Mapping[str, str]) -> "HouseRules":
        for name in rules:
            if name not in HOUSE_RULES:
                raise SetupError(
                    f"unknown house rule {quote(name)}; the rules are {', '.join(HOUSE_RULES)}"
                )
        return cls(**rules)

    def as_mapping(self) -> dict[str, str]:
        """The rules as reports state them. Classic omits Free will's."""
        rules = asdict(self)
        if (self.move, self.swap) == ("total", "both"):
            del rules["move"], rules["swap"]
        return rules
