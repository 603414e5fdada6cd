"""A lesson is how it went last time; a rule is how it must be. This writes one into the project's instructions."""

import os
import re

from attrs import evolve, frozen

from experience import textfile
from experience.actor import Actor
from experience.errors import ExperienceError
from experience.lessons import markdown, team_text
from experience.lessons.lesson import Lesson, Status
from experience.projects import Project
from experience.store.lessons import Store

FILES = ("AGENTS.md", "CLAUDE.md")
MAX_BYTES = 4 << 20


@frozen
class RuleEdit:
    """A change to one file, not yet made. None stands for no file."""

    name: str
    before: bytes | None
    after: bytes | None


def default_file(project: Project) -> str:
    return next((name for name in FILES if os.path.exists(os.path.join(project.root, name))), FILES[0])


def writing_in(project: Project, lesson: Lesson, name: str) -> RuleEdit:
    """The edit that puts the lesson's block at the end of the file, or in place of its earlier one."""
    project.must_hold(lesson.id, lesson.project)
    if lesson.status is not Status.VERIFIED:
        raise ExperienceError(f"Only an approved lesson can become a rule, and {lesson.id} is {lesson.status}.")
    before = _read(project, name)
    text, codec = _decoded(before or b"", name)
    newline = "\r\n" if "\r\n" in text else "\n"
    block = _block(lesson, project.root).replace("\n", newline)
    if span := _span(text, lesson, name):
        text = text[: span[0]] + block + text[span[1] :]
    else:  # Always one line break before the block and one after, so that taking it out restores every byte.
        text += ("" if before is None else newline) + block + newline
    return RuleEdit(name, before, text.encode(codec, "surrogateescape"))


def taking_out(project: Project, lesson: Lesson) -> list[RuleEdit]:
    rewrites = {}
    for name in FILES:
        before = _read(project, name)
        text, codec = _decoded(before or b"", name)
        if span := _span(text, lesson, name):
            after = _without(text, *span).encode(codec, "surrogateescape")
            we_made_it = span[0] == 0 and not after
            path = os.path.realpath(os.path.join(project.root, name))  # One is often a link to the other.
            rewrites[path] = RuleEdit(name, before, None if we_made_it else after)
    return list(rewrites.values())


def promote(store: Store, project: Project, actor: Actor, lesson: Lesson, rewrite: RuleEdit) -> Lesson:
    actor.must_be_person()
    with store.writing():
        lesson = store.current(lesson)
        ruled = lesson if is_rule(project, lesson) else evolve(lesson, rule_in=(*lesson.rule_in, project.key))
        lesson = store.change(lesson, ruled, actor.name, "promoted", f"to {rewrite.name}")
        _apply(project, rewrite)
        return lesson


def withdraw(store: Store, project: Project, actor: Actor, lesson: Lesson) -> Lesson:
    """Take the rule out again, and go back to injecting the lesson."""
    actor.must_be_person()
    with store.writing():
        lesson = store.current(lesson)
        rewrites = taking_out(project, lesson)
        if not (rewrites or is_rule(project, lesson)):
            raise ExperienceError(f"{lesson.id} is not a rule in {project.name}.")
        freed = evolve(lesson, rule_in=tuple(key for key in lesson.rule_in if not project.holds(key)))
        lesson = store.change(lesson, freed, actor.name, "undone", "promoted")
        for rewrite in rewrites:
            _apply(project, rewrite)
        return lesson


def is_rule(project: Project, lesson: Lesson) -> bool:
    return any(map(project.holds, lesson.rule_in))


def is_written(project: Project, lesson: Lesson) -> bool:
    try:
        return bool(taking_out(project, lesson))
    except ExperienceError:
        return True


def _block(lesson: Lesson, root: str) -> str:
    text = team_text.of(lesson.text, root).rewritten(lambda part: part.replace("<!-- exp", "&lt;!-- exp"))
    where = ", ".join(filter(None, (lesson.platform, lesson.host)))
    as_step = markdown.prose if lesson.correction else markdown.code  # A correction's is a person's sentence.
    details = [
        *([_labelled("When you see:", text.symptom)] if text.symptom and not lesson.correction else []),
        *(as_step(step) for step in text.steps if step != text.title),
        *(_labelled("Not this:", pitfall) for pitfall in text.pitfalls),
    ]
    title = f"- {markdown.prose(text.title)}{f' (on {where})' if where else ''}"
    rule = [title, *(f"  - {detail}".replace("\n", "\n    ") for detail in details)]
    return "\n".join((_marker("begin", lesson), *rule, _marker("end", lesson)))


def _labelled(label: str, text: str) -> str:
    return label + ("\n" if "\n" in text else " ") + markdown.code(text)


def _marker(edge: str, lesson: Lesson) -> str:
    return f"<!-- experience:{edge} {lesson.uid} -->"


def _span(text: str, lesson: Lesson, name: str) -> tuple[int, int] | None:
    begin, end = _marker("begin", lesson), _marker("end", lesson)
    if begin not in text and end not in text:
        return None
    if (text.count(begin), text.count(end)) != (1, 1) or text.index(end) < text.index(begin):
        raise ExperienceError(f"{name} was left as it is: it needs `{begin}` and then `{end}`, once each.")
    return text.index(begin), text.index(end) + len(end)


def _without(text: str, start: int, end: int) -> str:
    head, tail = text[:start], re.sub(r"\A\r?\n", "", text[end:])
    shorter = head.removesuffix("\n").removesuffix("\r")
    return (shorter if shorter.endswith("\n") or not tail else head) + tail


def _decoded(content: bytes, name: str) -> tuple[str, str]:
    """The text and a codec that gives the same bytes back, byte order mark and stray bytes included."""
    codec = textfile.lossless_encoding_of(content)
    try:
        return content.decode(codec, "surrogateescape" if codec == "utf-8" else "strict"), codec
    except UnicodeDecodeError:
        raise ExperienceError(f"{name} was left as it is: it is not valid {codec.upper()}.") from None


def _read(project: Project, name: str) -> bytes | None:
    path = os.path.join(project.root, name)
    return textfile.read_bytes(path, MAX_BYTES) if os.path.exists(path) else None


def _apply(project: Project, rewrite: RuleEdit) -> None:
    path = os.path.join(project.root, rewrite.name)
    project.must_contain(path)
    if _read(project, rewrite.name) != rewrite.before:
        raise ExperienceError(f"{rewrite.name} has changed since the diff was shown. Nothing was written.")
    if rewrite.after is None:
        os.remove(os.path.realpath(path))
    else:
        textfile.replace(path, rewrite.after)
