"""What a model would do in the protocol, done by rule. Run as a module, this is a worker in a process of its own."""

import io
import json
import os
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from commands.cli.terminal import main
from experience.articles.manuscript import SECTIONS
from tests.builders import answered, asked, edited, failed, ran, story

ERROR = "KeyError: 'currency'"
EVIDENCE = {"problem": ERROR, "action": '+order.get("currency", "EUR")', "success": "12 passed"}
FAILURE = failed("pytest", f"E   {ERROR}\n1 failed, 11 passed")
EDIT = edited("shop/orders.py", 'order["currency"]', 'order.get("currency", "EUR")')
PASS = ran("pytest", "12 passed in 0.31s")


def bug_fix(*later, **details):
    request = asked("Old orders crash the invoice page. Please fix that.")
    view = answered("It fails because orders from before the migration have no currency. Let me add a default.")
    return story(request, FAILURE, view, EDIT, PASS, *later, **details)


def cards_in(file, quotes):
    pieces = [json.loads(line) for line in Path(file).read_bytes().splitlines()]
    found = [(role, quote, [each["at"] for each in pieces if quote in each["text"]]) for role, quote in quotes]
    return [{"role": role, "at": at[0], "quote": quote, "claim": f"the {role}"} for role, quote, at in found if at]


def manuscript(cards, **sections):
    problem = {role: cards[role] for role in ("problem", "action", "success")}
    front = json.dumps({"title": "Old orders have no currency", "problems": [problem]})
    body = [f"## {heading}\n{sections.get(name, 'In plain words.')}" for name, (heading, _) in SECTIONS.items()]
    return "\n".join(["---", front, "---", *body])


def step(*words):
    with redirect_stdout(io.StringIO()) as printed:
        code = main(["article", *map(str, words)])
    return code, json.loads(printed.getvalue())


def work(run, mishaps, hang_after):
    """Each file in `mishaps` makes one thing go wrong, for the worker that takes it away."""
    for _ in range(hang_after):
        if not _work_once(run, mishaps):
            return
    print(json.dumps(step("claim", run)[1]), flush=True)
    time.sleep(60)


def _work_once(run, mishaps):
    dies = _takes(mishaps / "death")
    claim = step("claim", run, "--lease", 0.5 if dies else 60)[1]
    if dies:
        os._exit(9)
    if claim["claim"] is None:
        time.sleep(0.05)
        return claim["next"] in ("claim", "wait")
    answer, file = _answer(claim), mishaps / f"answer-{os.getpid()}"
    if _takes(mishaps / "413"):
        assert step("bisect", run, claim["claim"])[0] == 0
        return True
    if claim["job"] == "read" and _takes(mishaps / "fabrication"):
        at = json.loads(Path(claim["file"]).read_bytes().splitlines()[0])["at"]
        made_up = {"cards": [{"role": "success", "at": at, "quote": "999 passed, flawlessly", "claim": "it works"}]}
        file.write_text(json.dumps(made_up), encoding="utf-8")
        assert "not in the source" in str(step("mark", run, claim["claim"], file))
    file.write_text(json.dumps(answer), encoding="utf-8")
    assert step("mark", run, claim["claim"], file)[0] == 0
    return True


def _answer(claim):
    if claim["job"] == "read":
        return {"cards": cards_in(claim["file"], [*EVIDENCE.items(), ("context", "imported"), ("attempt", "checked")])}
    offered = [json.loads(line) for line in Path(claim["file"]).read_bytes().splitlines()]
    offered.sort(key=lambda card: card["role"] not in EVIDENCE)
    return {"keep": [card["id"] for card in offered[: claim["most_cards"]]]}


def _takes(mishap):
    try:
        mishap.unlink()
    except FileNotFoundError:
        return False
    return True


if __name__ == "__main__":
    work(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
