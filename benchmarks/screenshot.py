"""Makes the README's picture from a real chat: python -m benchmarks.screenshot"""

import asyncio
import re
from pathlib import Path

from assistant.conversation import Conversation, Setup
from assistant.tui.app import ChatApp

SIZE = 132, 38
PICTURE = Path(__file__).parents[1] / "docs" / "screenshot.svg"


def picture(app: ChatApp) -> str:
    """The screen as an SVG that fetches no font."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "DejaVu Sans Mono, Menlo, Consolas, monospace")
    # Not every renderer stretches text to its cells, or keeps leading spaces, unasked.
    svg = svg.replace("font-size: 20px", "font-size: 20.26px")
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    return re.sub(r"terminal-\d+", "t", re.sub(r"\s*<!--.*?-->| +$", "", svg, flags=re.MULTILINE))


async def chat() -> str:
    """Asks a question, accepts the attributes and their classes, and stops at the first link."""
    app = ChatApp(lambda: Conversation(Setup(["example:bakery"]), record=False))
    async with app.run_test(size=SIZE) as pilot:
        app.send("Does yeast dose cause loaf volume?")
        app.send("yes")
        for keys in (("ctrl+l", "enter"), ()):
            while not app.idle:
                await pilot.pause(0.1)
            await pilot.press(*keys)
        await pilot.pause()
        return picture(app)


if __name__ == "__main__":
    PICTURE.write_text(asyncio.run(chat()), encoding="utf-8")
