"""Makes the pictures in this folder from a real run of the demo, in a real pty.

From the root of a checkout with the `dev` extra: python -m docs.screenshot
"""

import re
import tempfile
from functools import cache
from pathlib import Path

from matplotlib import get_data_path
from PIL import Image, ImageColor, ImageDraw, ImageFont

from tests.lab import LZY, Lab, until
from tests.ui.terminal import Terminal

WIDTH, HEIGHT, MARGIN = 12, 24, 12
"""Of a cell, in pixels."""
_ARMS = {
    "─": "lr",
    "│": "ud",
    "━": "LR",
    "┃": "UD",
    "┏": "RD",
    "┓": "LD",
    "┗": "RU",
    "┛": "LU",
    "└": "ru",
    "┤": "udl",
    "┬": "lrd",
}
_ROUND = {"╭": (1, 1), "╮": (-1, 1), "╰": (1, -1), "╯": (-1, -1)}
_BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))
_SCALE = 4


@cache
def glyph(char, bold, italic):
    """Lines, blocks and dots are drawn to fill their cell, as terminals draw them."""
    width, height = WIDTH * _SCALE, HEIGHT * _SCALE
    mask = Image.new("L", (width, height))
    pen, x, y = ImageDraw.Draw(mask), width // 2, height // 2
    if char in _ARMS:
        for arm in _ARMS[char]:
            half = _SCALE * (2 if arm.isupper() else 1)
            left, top, right, bottom = x - half, y - half, x + half - 1, y + half - 1
            reach = {"l": (0, top, right, bottom), "r": (left, top, width, bottom)}
            reach |= {"u": (left, 0, right, bottom), "d": (left, top, right, height)}
            pen.rectangle(reach[arm.lower()], 255)
    elif char in _ROUND:
        xs, ys = (sorted((at - way * _SCALE, at + way * 200)) for at, way in zip((x, y), _ROUND[char], strict=True))
        pen.rounded_rectangle((xs[0], ys[0], xs[1] - 1, ys[1] - 1), x, outline=255, width=2 * _SCALE)
    elif char in "▁▂▃▄▅▆▇█":
        pen.rectangle((0, height - height * (ord(char) - 0x2580) // 8, width, height), 255)
    elif char in "▉▊▋▌▍▎▏":
        pen.rectangle((0, 0, width * (0x2590 - ord(char)) // 8, height), 255)
    elif "\u2800" <= char <= "\u28ff":
        for bit, (column, row) in enumerate(_BRAILLE_DOTS):
            if ord(char) >> bit & 1:
                pen.circle(((column + 0.5) * width / 2, (row + 0.5) * height / 4), 1.9 * _SCALE, 255)
    else:
        style = "Bold" * bold + "Oblique" * (italic and char.isascii())
        font = Path(get_data_path(), "fonts/ttf", f"DejaVuSansMono{'-' * bool(style)}{style}.ttf")
        pen.text((0, height * 0.77), char, 255, ImageFont.truetype(font, 20 * _SCALE), anchor="ls")
    return mask.reduce(_SCALE)


def colour(name, default):
    if name == "default":
        return default
    named = name.removeprefix("bright").replace("brown", "goldenrod") if name != "brightblack" else "grey"
    return named if named in ImageColor.colormap else f"#{name}"


def picture(screen):
    ground = colour(screen.buffer[1][screen.columns - 1].bg, "black")
    image = Image.new("RGB", (screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN), ground)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell, x, y = screen.buffer[row][column], MARGIN + column * WIDTH, MARGIN + row * HEIGHT
            ink, paper = (colour(cell.fg, "white"), colour(cell.bg, "black"))[:: -1 if cell.reverse else 1]
            image.paste(paper, (x, y, x + WIDTH, y + HEIGHT))
            if cell.data.strip():
                image.paste(ink, (x, y), glyph(cell.data, cell.bold, cell.italics))
            if cell.underscore:
                image.paste(ink, (x, y + HEIGHT - 3, x + WIDTH, y + HEIGHT - 2))
    return image


def main():
    here = Path(__file__).parent
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        terminal = Terminal([LZY, "demo", "-rt", "0.5", "--max-trials", "200"], folder, lab.env, (200, 50))

        def well_under_way():
            shown = "\n".join((screen := terminal.screen).display)
            ended = re.search(r"(\d+)/200", shown)
            busy = shown.count("laozhongyi_") >= 50 and "empty" not in shown and "no output" not in shown
            return busy and ended and int(ended[1]) >= 70 and shown.count("cpu ") >= 3 and picture(screen)

        try:
            until(well_under_way, 120).save(here / "screenshot.png", optimize=True)
            terminal.press("4")
            terminal.see("best of each value", "━ recent", "seconds")
            picture(terminal.screen).save(here / "screenshot-plots.png", optimize=True)
        finally:
            terminal.close()
            lab.close()


if __name__ == "__main__":
    main()
