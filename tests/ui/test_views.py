"""Looking round: every view, its keys, and the mouse."""

import pytest

from lzy_tui.ui.chrome.help import own_keys
from lzy_tui.ui.cockpit import TOPICS
from lzy_tui.ui.themed import ThemedApp
from tests.lab import TRAIN
from tests.ui.seat import GATED, piloted, seated

SCOPE = "x,1,2,3\ny,1,2\n"


@piloted
async def test_trials_sort_filter_compare_and_copy(lab):
    async with seated(lab, SCOPE, command=f"echo laozhongyi_0; {TRAIN}") as seat:
        await seat.see("Ended")
        trials = lab.trials()
        await seat.press("2")
        await seat.see(f"Trial {trials[5].short}", "1/6", "chosen  next in the grid")
        await seat.press("S")
        await seat.see("by number, reversed", f"Trial {trials[0].short}")
        await seat.press("s", "s")
        await seat.see("by score", f"Trial {seat.view.glance().best.short}")
        for keys, place in (
            ("j", 2),
            ("down", 3),
            ("k", 2),
            ("up", 1),
            ("G", 6),
            ("g", 1),
            ("pagedown", 6),
            ("pageup", 1),
        ):
            await seat.press(keys)
            await seat.see(f" {place}/6 ┛")
        await seat.press("slash")
        await seat.enter("x<3 y=1")
        await seat.see("filter x<3 y=1", "1/2", "x=2 y=1")
        await seat.press("space", "down")
        await seat.see("Comparison", "1 of 2 values differ", "-0.1 worse", "Curves")
        await seat.press("d")
        await seat.see("2 of 2 values differ", "-0.21 worse")
        await seat.press("y")
        assert seat.app.clipboard == "x = 1\ny = 1\n"
        await seat.press("Y")
        assert seat.app.clipboard.endswith(f"trainer.py {lab.paths.attempt(trials[0]).config}")
        await seat.press("escape")
        await seat.see("/6 ┛")
        await seat.lose("Comparison")


@piloted
async def test_zoom_scrolls_searches_and_follows(lab):
    async with seated(lab, "x,1\ngate,open\n", slots=1) as seat:
        (trial,) = await seat.running(1)
        log = lab.paths.attempt(trial).log

        def prints(text):
            with log.open("a") as file:
                file.write(text)

        prints("".join(f"line {n}{' Needle' * (n % 400 == 100)}.\n" for n in range(1000)) + "-" * 100 + "far right\n")
        await seat.press("enter")
        await seat.see(f"Log of {trial.short}", "line 999.", "following", "gate = open", "x = 1")
        await seat.press("right", "l", "l")
        await seat.see("far right")
        await seat.press("left", "h", "h", "up")
        await seat.see("End follows")
        prints("newest\n")
        await seat.press("pageup")
        await seat.see("line 950.")
        assert "newest" not in seat.text()
        await seat.press("end")
        await seat.see("newest", "following")
        await seat.press("slash")
        await seat.enter("needle")
        await seat.see("line 900 Needle")
        assert seat.style_at("Needle").reverse
        await seat.press("N")
        await seat.see("line 500 Needle")
        await seat.press("n")
        await seat.see("line 900 Needle")
        await seat.press("n")
        await seat.see("No needle further down")
        await seat.press("home", "z")
        await seat.see("epoch 0", "line 0.")
        await seat.lose("gate = open")
        await seat.press("pagedown")
        await seat.see("line 40.")
        log.write_text("all that is left\n")
        await seat.see("all that is left")
        await seat.press("escape")
        await seat.see("╭ Values")


@piloted
async def test_plots_and_the_score_table(lab):
    async with seated(lab, SCOPE, command=f"echo laozhongyi_0; {TRAIN}") as seat:
        await seat.see("Ended", "best at the edge of its range: x", "★3", "at edge")
        assert seat.style_at("★3").bgcolor != seat.style_at("0.1200 ×2").bgcolor
        await seat.press("4")
        await seat.see("┏ Best so far", "• results", "━ recent", "Score against x", "◆ best of each value", "% ")
        await seat.press("right")
        await seat.see("┏ Score against y")
        await seat.press("h", "z")
        await seat.see("┏ Score against x")
        await seat.lose("Best so far")
        for key, title in (("down", "Importance"), ("j", "Best so far"), ("up", "Importance"), ("shift+tab", "Score")):
            await seat.press(key)
            await seat.see(f"┏ {title}")
        await seat.press("3", "right")
        await seat.see("x=2 2 trials, best 0.22", "Score against x")
        await seat.press("down")
        await seat.see("y=2 3 trials, best 0.32", "Score against y")
        await seat.press("left", "enter")
        await seat.see("laozhongyi_0.31")
        await seat.press("b")
        await seat.see("laozhongyi_0.32")


@piloted
async def test_slots_beyond_eight_are_paged(lab):
    async with seated(lab, GATED, slots=20, max_trials=2) as seat:
        await seat.running(2)
        await seat.see("slots 1–8 of 20, 2 busy", "┏ 1 ", "3 empty")
        await seat.press("pagedown")
        await seat.see("slots 9–16", "┏ 9 empty")
        await seat.press("end")
        await seat.see("slots 17–20", "┏ 20 empty")
        await seat.press("pageup", "tab")
        await seat.see("slots 9–16", "┏ Values")


@piloted
async def test_the_mouse_does_what_keys_do(lab):
    async with seated(lab, GATED) as seat:
        first, second = await seat.running(2)
        await seat.click(second.short)
        await seat.see(f"┏ 2 {second.short}")
        await seat.click("x kill")
        await seat.see(f"Kill trial {second.short}?")
        await seat.click("Cancel")
        await seat.click("Trials")
        await seat.click("status")
        await seat.see("by status")
        await seat.click(first.short, times=2)
        await seat.see(f"Log of {first.short}")


@piloted
async def test_help_and_the_palette_list_the_keys_and_a_theme_is_remembered(lab):
    themes = lab.folder / "config/lzy-tui/themes"
    themes.mkdir(parents=True)
    (themes / "mine.toml").write_text('dark = false\n[colors]\nbackground = "#ffd7d7"\n')
    (themes / "broken.toml").write_text('[colors]\ntext = "not a colour"\n')
    async with seated(lab, GATED, size=(200, 50)) as seat:
        await seat.running(2)
        await seat.press("question_mark")
        await seat.see(*(key.tooltip[:30] for kinds in TOPICS.values() for kind in kinds for key in own_keys(kind)))
        await seat.press("question_mark", "t")
        await seat.see("Theme: high-contrast")
        await seat.press("ctrl+p")
        await seat.see("Kill the trial  (x)", "Edit the scope  (e)")
        seat.app.screen.focused.value = "theme: mine"
        await seat.lose("Kill the trial")
        await seat.see("Theme: mine")
        await seat.press("enter")
        await seat.until(lambda: seat.app.theme == "mine")
        await seat.until(
            lambda: "Values" in seat.text() and seat.style_at("╭ Values").bgcolor.get_truecolor().hex == "#ffd7d7"
        )
        assert "broken.toml" in seat.app.theme_problems[0]
        assert ThemedApp().theme == "mine"


@pytest.mark.parametrize("no_colour", [False, True])
@piloted
async def test_what_users_wrote_stays_text_at_any_size(lab, monkeypatch, no_colour):
    if no_colour:
        monkeypatch.setenv("NO_COLOR", "1")
    noise = r"printf '\033[2J\033]0;title\007[/x] \377 中文 \033[31mred\033[0m\n10%%\r20%%\r'"
    scope = "x,1,2\nv,[bold],[/]\ngate,open\n"
    async with seated(lab, scope, (80, 24), command=f"{noise}; echo; {TRAIN}", strategy="sa") as seat:
        await seat.running(2)
        await seat.see("v=[", "[bold]", "[/x] � 中文 red", "20%")
        assert "10%" not in seat.text().replace("10% mem", "")
        assert bool(seat.style_at("running").color) is not no_colour
        lab.write("open", "")
        await seat.see("Ended")
        for size in ((200, 50), (40, 12), (8, 4)) if no_colour else ((80, 24), (1, 1)):
            await seat.pilot.resize_terminal(*size)
            for keys in ("1", "2", "3", "4", "5", "b", "question_mark", "escape", "R", "m", "escape"):
                await seat.press(keys)
                assert all(map(str.isprintable, seat.text().splitlines()))
