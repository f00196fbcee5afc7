import random

from inkprop.model.library import cells, page_store

KEYS = [
    *("Return", "Return", "7", "X", "Delete", "Escape", "F2", "Tab", "Down", "Shift+Right"),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+N", "Ctrl+P", "Ctrl+Down", "Ctrl+Up", "Ctrl+A"),
    *("Ctrl+L", "Ctrl+R", "Ctrl+Shift+D"),
]


def contents(pages):
    return {page.key: (page.source, page.reading, dict(page.checks)) for page in pages}


def test_whatever_the_user_does_is_stored_and_can_be_undone(user, script, scans, qapp):
    rng, page, commands = random.Random(1), user.page, user.page.commands
    others = [lambda: page.open_paths([scans]), commands.again.trigger, commands.same.trigger]
    others += [commands.undo.trigger, commands.rest.trigger, qapp.processEvents, user.wait]
    for _ in range(200):
        if not user.sheet.editor():
            page.setFocus()
        if rng.random() < 0.35:
            script.rows = rng.choice([[["1~", "2"]], [["3~"], ["?"]]])
            rng.choice(others)()
        else:
            user.press(rng.choice(KEYS), wait=False)
            user.agree()
        assert user.sheet.cells.page is user.viewer.page
    user.sheet.finish_typing()
    user.wait()
    assert contents(page_store.saved()) == contents(page.pages.pages.values())
    while commands.undo.isEnabled():
        commands.undo.trigger()
    user.wait()
    assert not page_store.saved() and not cells.files()
