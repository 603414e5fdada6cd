"""The ten sections of a draft. Seven tell each case in turn; the first two and the last two speak of them all."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import frozen

from experience.articles.drafting import excerpts
from experience.articles.drafting.cards import Exhibits
from experience.articles.drafting.case import Case
from experience.articles.drafting.case_sections import Story
from experience.articles.drafting.wording import Wording
from experience.articles.manuscript import CardRole, Manuscript
from experience.articles.records import Located
from experience.articles.sources import SourceReading
from experience.hosts import HOSTS

_MOST_REQUESTS = _MOST_HABITS = 2
_PLATFORMS = {"darwin": "macOS", "linux": "Linux", "win32": "Windows"}


def tell(
    cases: Sequence[Case], opening: Located | None, reading: SourceReading, exhibits: Exhibits, language: str
) -> Manuscript:
    """The best case comes first. Cases that lead up to one success stay together, in the order of the session."""
    words, successes = Wording(language), [case.success for case in cases]
    cases = sorted(cases, key=lambda case: (successes.index(case.success), case.failure.position))
    stories = [Story(case, exhibits, words) for case in cases]
    whole = _Whole(stories, exhibits, words)
    return Manuscript(
        title=words(f"title.of_{len(cases)}", headline=stories[0].headline),
        slug=re.sub(r"<\w+>", "", Story(cases[0], exhibits, Wording("en")).headline),
        language=language,
        problems=tuple(exhibits.problem(story.case) for story in stories),
        sections={
            "summary": whole.summary(),
            "background": "\n\n".join(whole.background(opening, reading)),
            "symptom": whole.each(Story.symptom, named=True),
            "diagnosis": whole.each(Story.diagnosis),
            "failures": whole.failures(),
            "cause": whole.each(Story.cause) + "\n\n" + words("cause.limits"),
            "solution": whole.each(Story.solution),
            "verification": whole.each(Story.verification),
            "method": whole.methods(),
            "actions": _items("- [ ] ", (action for story in stories for action in story.actions())),
        },
    )


@frozen
class _Whole:
    stories: Sequence[Story]
    exhibits: Exhibits
    words: Wording

    def summary(self) -> str:
        if len(self.stories) == 1:
            return self.stories[0].summary()
        numbered = (f"{number}. {story.summary()}" for number, story in enumerate(self.stories, 1))
        return self.words(f"summary.of_{len(self.stories)}") + "\n\n" + "\n".join(numbered)

    def background(self, opening: Located | None, reading: SourceReading) -> Iterator[str]:
        words, session, cases = self.words, reading.session, [story.case for story in self.stories]
        host, platform = (
            HOSTS[session.host].title if session.host in HOSTS else None,
            _PLATFORMS.get(session.platform or ""),
        )
        checks = list(
            dict.fromkeys(self.exhibits.code(case.program) for case in cases if case.program and not case.is_aside)
        )
        yield words.paragraph(
            words("background.host", host=host) if host else words("background.document"),
            words("background.platform", platform=platform) if platform else "",
            words("background.checks", checks=words.listed(checks)) if checks else "",
            words("background.sandbox") if any(case.trouble == "sandbox" for case in cases) else "",
            words("background.bad_lines", count=reading.bad_lines) if reading.bad_lines else "",
        )
        asked = [case.request for case in cases if case.request]
        requests = list(dict.fromkeys([opening, *asked] if opening and asked else asked))[:_MOST_REQUESTS]
        for number, request in enumerate(sorted(requests, key=lambda item: item.position)):
            if quote := excerpts.of_remark(self.exhibits.record(request).text, whole=True):
                yield words("background.later" if number else "background.request")
                yield f"[{self.exhibits.card(CardRole.CONTEXT, request, quote)}]"

    def failures(self) -> str:
        if not any(story.setbacks() for story in self.stories):
            return self.words("failures.none_at_all" if len(self.stories) > 1 else "failures.none")
        return self.each(lambda story: story.setbacks() or self.words("failures.none"))

    def each(self, part: Callable[[Story], str], named: bool = False) -> str:
        if len(self.stories) == 1:
            return part(self.stories[0])
        told: dict[str, list[int]] = {}
        for number, story in enumerate(self.stories, 1):
            told.setdefault(part(story), []).append(number)
        return "\n\n".join(f"### {self._heading(numbers, named)}\n\n{text}" for text, numbers in told.items())

    def _heading(self, numbers: Sequence[int], named: bool) -> str:
        """Problems of which there is the same to say share one."""
        if len(numbers) > 1:
            return self.words("title.problems", numbers=self.words.listed(list(map(str, numbers))))
        story = self.stories[numbers[0] - 1]
        return self.words("title.problem", number=numbers[0], name=story.headline if named else story.label)

    def methods(self) -> str:
        habits = list(dict.fromkeys(habit for story in self.stories for habit in story.habits()))
        return _items("- ", [*(story.method() for story in self.stories), *habits[:_MOST_HABITS]])


def _items(bullet: str, items: Iterable[str]) -> str:
    return "\n".join(bullet + item for item in dict.fromkeys(items))
