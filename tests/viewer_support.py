"""Reading and driving the viewer in a browser."""

PHONE = {"width": 375, "height": 667}
DESKTOP = {"width": 1280, "height": 720}


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def details(page):
    return " ".join(texts(page, "#details div > *"))


def row(page, text):
    return page.locator(".row", has=page.get_by_text(text).locator("visible=true"))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def style(locator, name):
    return locator.evaluate(f"element => getComputedStyle(element).{name}")


def is_in_sight(locator):
    return locator.evaluate(
        """element => {
            const box = element.getClientRects()[0];
            const found = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            return element.contains(found);
        }"""
    )
