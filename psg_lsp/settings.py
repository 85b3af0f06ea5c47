"""The settings, and the check of a table of them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any

from psg_lsp.errors import PsgError

CHOICES = {
    "device": ("auto", "cpu", "cuda", "mps"),
    "sensitivity": ("low", "normal", "high"),
    "dialect": ("any", "american", "british"),
    "severity": ("error", "warning", "information", "hint"),
}


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    device: str = "auto"
    sensitivity: str = "normal"
    dialect: str = "any"
    severity: str = "information"
    disable: tuple[str, ...] = ()  # Kinds of suggestion.
    words: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()  # Patterns as in .gitignore.

    def updated(self, table: Mapping[str, Any]) -> "Settings":
        """These settings under those of a checked table. Lists add up."""
        values = dict(vars(self))
        for key, value in table.items():
            values[key] = values[key] + value if isinstance(value, tuple) else value
        return Settings(**values)


_DEFAULTS = {field.name: field.default for field in fields(Settings)}


def checked(table: object, origin: str, also: tuple[str, ...] = ()) -> dict[str, Any]:
    """The table without its unset values. `also` names further keys, which hold lists."""
    from psg_lsp.proofread.kinds import Kind

    if not isinstance(table, Mapping):
        raise PsgError(f"{origin}: expected a table of settings")
    defaults = _DEFAULTS | dict.fromkeys(also, ())
    result: dict[str, Any] = {}
    for key, value in table.items():
        require_one_of(key, list(defaults), f"{origin}: unknown key")
        if value is None or value == "":
            continue
        many = defaults[key] == ()
        values = value if many else [value]
        if not isinstance(values, list) or not all(isinstance(item, str) for item in values):
            raise PsgError(
                f'{origin}: "{key}" must be {"a list of strings" if many else "a string"}'
            )
        if choices := (list(Kind) if key == "disable" else CHOICES.get(key)):
            values = [item.lower() for item in values]
            for item in values:
                require_one_of(item, list(choices), f'{origin}: "{key}" cannot be')
        result[key] = tuple(values) if many else values[0]
    return result


def require_one_of(value: str, choices: list[str], problem: str) -> None:
    if value not in choices:
        close = get_close_matches(value.lower(), choices, 1)
        advice = f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(choices)}."
        raise PsgError(f'{problem} "{value}". {advice}')
