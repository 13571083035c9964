"""What the cockpit and the first-start form have in common: themes, and no animation."""

import os

from textual.app import App

from lzy_tui.ui.themes import DEFAULT, TERMINAL, Palette, load_palettes, remembered_theme


class ThemedApp[T](App[T]):
    TITLE = "lzy-tui"
    ALLOW_SELECT = False
    CSS = """
    Screen { overflow: hidden hidden; }
    Input, Input:focus, Input.-invalid, Input.-invalid:focus {
        height: 1; border: none; padding: 0 1; background: $surface; background-tint: transparent;
    }
    Input > .input--placeholder { color: $muted; }
    CommandPalette > Vertical { width: 76; max-width: 100%; }
    CommandPalette #--input { border: round $primary; }
    CommandPalette CommandInput, CommandPalette CommandInput:focus { height: 1; }
    CommandPalette SearchIcon { display: none; }
    CommandPalette CommandList { border: round $primary; scrollbar-size-vertical: 1; }
    """

    def __init__(self) -> None:
        # Without colour, Textual would otherwise turn the terminal's own colours into greys.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self.palettes, self.theme_problems = load_palettes()
        if self.console.color_system == "256":
            self.palettes = {name: palette.in_256_colours() for name, palette in self.palettes.items()}
        theirs = list(self.available_themes)
        for palette in self.palettes.values():
            self.register_theme(palette.for_textual())
        self.theme = self._first_theme()
        for name in theirs:
            if name not in self.palettes:
                self.unregister_theme(name)

    @property
    def palette(self) -> Palette:
        return self.palettes[self.theme]

    def _first_theme(self) -> str:
        if self.no_color:
            return TERMINAL
        if (chosen := remembered_theme()) and chosen in self.palettes:
            return chosen
        if self.console.color_system == "standard":
            return TERMINAL
        return "light" if os.environ.get("COLORFGBG", "").endswith((";7", ";15")) else DEFAULT
