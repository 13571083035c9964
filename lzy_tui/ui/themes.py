"""Theme files: ours, the user's own, and which one was chosen."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from rich.color import ANSI_COLOR_NAMES, Color, ColorParseError
from rich.errors import StyleSyntaxError
from rich.style import Style
from textual.theme import Theme

from lzy_tui.study.errors import InputError
from lzy_tui.study.files import read_text, replace_file

DEFAULT, TERMINAL = "dark", "terminal"
SHADES = 6
_PACKAGE = Path(__file__).parent.parent
_HEX = re.compile("#([0-9a-fA-F]{6})")
_ANSI_NAMES = {number: name for name, number in ANSI_COLOR_NAMES.items() if number < 16}


@dataclass(frozen=True, eq=False)
class Palette:
    """Turns a look, such as `bold good on surface`, into a style. A look is Rich's words and the theme's own."""

    name: str
    dark: bool
    words: dict[str, str]
    _styles: dict[str, Style] = field(default_factory=dict)

    def style(self, look: str) -> Style:
        if (style := self._styles.get(look)) is None:
            if len(self._styles) > 4096:  # a program may print every colour there is
                self._styles.clear()
            words = (self.words.get(word, word) for word in f"text on background {look}".split())
            style = self._styles[look] = Style.parse(" ".join(words))
        return style

    def in_256_colours(self) -> Palette:
        """SSH does not pass COLORTERM on, so this is usual. Rich's own choice turns a grey-blue into black or cyan."""
        return Palette(self.name, self.dark, {word: _HEX.sub(_nearest, look) for word, look in self.words.items()})

    def for_textual(self) -> Theme:
        """The same colours for Textual's own widgets: inputs, the editor and the command palette."""

        def css(word: str) -> str:
            color = Color.parse(self.words[word])
            if color.is_default:
                return "ansi_default"
            return f"ansi_{_ANSI_NAMES[color.number or 0]}" if color.is_system_defined else color.get_truecolor().hex

        ansi = css("background") == "ansi_default"
        variables = {
            "muted": css("muted"),
            "border": css("primary"),
            "border-blurred": css("border"),
            "block-cursor-background": css("primary"),
            "block-cursor-foreground": "ansi_bright_white" if ansi else css("background"),
            "ansi-background": "ansi_default",
            "ansi-foreground": "ansi_default",
        }
        return Theme(
            self.name,
            primary=css("primary"),
            secondary=css("second"),
            warning=css("warn"),
            error=css("bad"),
            success=css("good"),
            accent=css("accent"),
            foreground=css("text"),
            background=css("background"),
            surface=css("surface"),
            panel=css("surface"),
            dark=self.dark,
            variables=variables,
            ansi=ansi,
        )


@cache
def _rgb(number: int) -> tuple[int, int, int]:
    return Color.from_ansi(number).get_truecolor()


def _nearest(found: re.Match[str]) -> str:
    red, green, blue = bytes.fromhex(found[1])

    def distance(number: int) -> int:
        r, g, b = _rgb(number)
        return 3 * (r - red) ** 2 + 4 * (g - green) ** 2 + 2 * (b - blue) ** 2

    # The nearest is a corner of the little cube round the colour, or a grey.
    steps = [{max(0, min(5, (part - 55) // 40 + up)) for up in (0, 1)} for part in (red, green, blue)]
    corners = [16 + 36 * r + 6 * g + b for r, g, b in product(*steps)]
    return f"color({min([*corners, *range(232, 256)], key=distance)})"


def config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "lzy-tui"


def load_palettes() -> tuple[dict[str, Palette], list[str]]:
    """By name, and what is wrong with those of the user's files that were left out."""
    # A wheel has the folder inside the package, and a checkout has it beside the package.
    files = sorted(_PACKAGE.glob("themes/*.toml")) or sorted(_PACKAGE.parent.glob("themes/*.toml"))
    ours = {path.stem: tomllib.loads(path.read_text()) for path in files}
    palettes, problems = {name: _palette(name, data, data) for name, data in ours.items()}, []
    for path in sorted(config_folder().glob("themes/*.toml")):
        try:
            data = tomllib.loads(read_text(path, path.name))
            palettes[path.stem] = _palette(path.stem, data, ours["dark" if data.get("dark", True) else "light"])
        except (InputError, ValueError, ColorParseError, StyleSyntaxError) as error:
            problems.append(f"The theme {path.name} was left out: {error}")
    return palettes, problems


def _palette(name: str, data: dict[str, Any], base: dict[str, Any]) -> Palette:
    """What `data` leaves out comes from `base`."""
    whole = base | data
    if not isinstance(whole["colors"], dict) or not isinstance(whole["shades"], list) or not whole["shades"]:
        raise ValueError("colors must be a table, and shades a list of styles")
    if unknown := (data.keys() - base.keys()) | (whole["colors"].keys() - base["colors"].keys()):
        raise ValueError(f"{min(unknown)} is not part of a theme")
    words = {word: str(color).strip() for word, color in (base["colors"] | whole["colors"]).items()}
    for color in words.values():
        Color.parse(color)
        Style.parse(color)
    shades = whole["shades"]
    styles = {f"shade{step}": str(shades[step * len(shades) // SHADES]) for step in range(SHADES)}
    styles["selected"] = str(whole["selected"])
    for style in styles.values():
        Style.parse(f"bold {style} bold")  # as it is used: among other words
    return Palette(name, bool(whole["dark"]), words | styles)


def remembered_theme() -> str | None:
    try:
        return (config_folder() / "theme").read_text().strip()
    except OSError, ValueError:
        return None


def remember_theme(name: str) -> None:
    config_folder().mkdir(parents=True, exist_ok=True)
    replace_file(config_folder() / "theme", f"{name}\n".encode())
