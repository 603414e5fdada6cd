"""A remedy in words: a lesson's title and steps. Nothing but the stored parts goes into them."""

from gates.remedy import EDITS, Part, Remedy

_LONGEST_QUOTE = 52
_SUMMARIES = {
    "run": ("run `{new}` first", ""),
    "escalation": ("ask for escalated permissions", ""),
    "command": ("use `{new}`", ""),
    "wrapper": ("run it through `{new}`", "run it without `{old}`"),
    "variable": ("set `{new}`", "do not set `{name}`"),
    "folder": ("run it in `{new}`", ""),
    "flag": ("add `{new}`", "leave out `{old}`"),
    "quoting": ("quote it as `{new}`", ""),
    "message": ("word the message like `{new}`", ""),
    "words": ("use `{new}`", "leave out `{old}`"),
    "order": ("", "put its arguments in another order"),
    "advice": ("{new}", ""),
}
"""For each kind of part: with something new to name, and without."""
_PREPOSITIONS = {"add": "to", "remove": "from", "change": "in"}


def title_of(remedy: Remedy) -> str:
    """The problem, then the point of the remedy: "`python` is not on the PATH: use `python3`"."""
    where = f" (in `{remedy.folder}/`)" if remedy.folder else ""
    return f"{remedy.problem}{where}: {_summary(remedy)}"


def steps_of(remedy: Remedy) -> tuple[str, ...]:
    steps = [step_of(part) for part in remedy.parts if part.kind in ("run", "step", *EDITS)]
    if remedy.lead.kind == "advice":
        return tuple(steps) or (sentence(remedy.lead.new),)
    new = {part.kind: part.new for part in remedy.parts}
    command = in_folder(new.get("folder", ""), remedy.command)
    last = f"Run `{command}` with `{new['escalation']}`" if "escalation" in new else command
    put_back = ["git stash pop"] if any(step.startswith("git stash") for step in steps) else []
    return tuple(dict.fromkeys([*steps, last, *put_back]))


def sentence(advice: str) -> str:
    return advice[0].upper() + advice[1:]


def step_of(part: Part) -> str:
    if part.kind not in EDITS:
        return part.new
    if part.kind not in _PREPOSITIONS:
        return f"{part.kind.capitalize()} `{part.new}`"
    names = ", ".join(f"`{name}`" for name in part.old.split())
    return (
        f"{part.kind.capitalize()} {names} {_PREPOSITIONS[part.kind]} `{part.new}`" if names else f"Edit `{part.new}`"
    )


def in_folder(folder: str, command: str) -> str:
    if folder in ("", "."):
        return command
    return f'cd "{folder}" && {command}' if " " in folder else f"cd {folder} && {command}"


def _summary(remedy: Remedy) -> str:
    lead = remedy.lead
    if lead.kind in EDITS:
        step = step_of(lead)
        return step[0].lower() + step[1:]
    if not lead.new and remedy.problem.endswith(f"`{lead.old.partition('=')[0].partition(' ')[0]}`"):
        return "leave it out"
    with_new, without = _SUMMARIES["command" if lead.kind == "flag" and lead.old and lead.new else lead.kind]
    new = lead.new if lead.kind == "advice" else _brief(lead.new.removesuffix("=..."))
    summary = (with_new if new else without).format(new=new, old=_brief(lead.old), name=lead.old.partition("=")[0])
    others = sum(part.kind == "variable" and bool(part.new) for part in remedy.parts) - 1
    more = " and another variable" if others == 1 else f" and {others} other variables"
    return summary + more if lead.kind == "variable" and new and others else summary


def _brief(text: str) -> str:
    """Cut between words, so that a long path or setting stays whole."""
    text = text.removesuffix(" ...")
    start = text[: _LONGEST_QUOTE + 1].rpartition(" ")[0]
    return f"{start} ..." if len(text) > _LONGEST_QUOTE and start else text
