"""The ten sections of a draft. One for which no case has evidence says so in a line."""

import re
from collections.abc import Callable, Iterator, Sequence

from experience.articles.drafting import excerpts
from experience.articles.drafting.cards import Exhibits
from experience.articles.drafting.case import Case
from experience.articles.drafting.story import Story
from experience.articles.drafting.wording import Wording
from experience.articles.manuscript import CardRole, Manuscript
from experience.articles.records import Located
from experience.articles.sources import SourceReading
from experience.hosts import HOSTS

_MOST_REQUESTS = 2
_PLATFORMS = {"darwin": "macOS", "linux": "Linux", "win32": "Windows"}


def tell(
    cases: Sequence[Case], opening: Located | None, reading: SourceReading, exhibits: Exhibits, language: str
) -> Manuscript:
    """The manuscript, with the cases in the order given."""
    words = Wording(language)
    stories = [Story(case, exhibits, words) for case in cases]

    def each(part: Callable[[Story], str]) -> str:
        if len(stories) == 1:
            return part(stories[0])
        told = ((number, story, part(story)) for number, story in enumerate(stories, 1))
        return "\n\n".join(f"### {number}. {story.headline}\n\n{text}" for number, story, text in told if text)

    errors = "".join(f"[{exhibits.failure(case)}]" for case in cases)
    return Manuscript(
        title=words(f"title.of_{len(cases)}", headline=stories[0].headline),
        slug=re.sub(r"<\w+>", "", Story(cases[0], exhibits, Wording("en")).headline),
        language=language,
        problems=tuple(map(exhibits.problem, cases)),
        sections={
            "summary": each(Story.summary),
            "background": "\n\n".join(_background(cases, opening, reading, exhibits, words)),
            "symptom": each(Story.symptom),
            "diagnosis": each(Story.diagnosis) or words("none.diagnosis"),
            "failures": each(Story.failures) or words("none.failures"),
            "cause": each(Story.cause) or words("none.cause", errors=errors),
            "solution": each(Story.solution),
            "verification": each(Story.verification),
            "method": words("none.method"),
            "actions": "\n".join(filter(None, map(Story.action, stories))) or words("none.actions"),
        },
    )


def _background(
    cases: Sequence[Case], opening: Located | None, reading: SourceReading, exhibits: Exhibits, words: Wording
) -> Iterator[str]:
    host, platform = HOSTS.get(reading.session.host), _PLATFORMS.get(reading.session.platform or "")
    yield words.paragraph(
        words("background.host", host=host.title) if host else words("background.document"),
        words("background.platform", platform=platform) if platform else "",
        words("background.bad_lines", count=reading.bad_lines) if reading.bad_lines else "",
    )
    asked = [case.request for case in cases if case.request]
    requests = list(dict.fromkeys([opening, *asked] if opening and asked else asked))[:_MOST_REQUESTS]
    for request in sorted(requests, key=lambda item: item.position):
        quote = excerpts.of_remark(exhibits.record(request).text, whole=True)
        if re.sub(r"<\w+>|\W", "", quote):  # A request that was only an address says nothing once that is redacted.
            yield f"[{exhibits.card(CardRole.CONTEXT, request, quote)}]"
