"""An evidence pack, made without a model: the session's best proved cases, quoted under the ten headings."""

from datetime import datetime

from experience.articles import checks
from experience.articles.article_folder import Article, ArticleFolder
from experience.articles.drafting.cards import Exhibits
from experience.articles.drafting.case import Case
from experience.articles.drafting.sections import tell
from experience.articles.drafting.survey import Survey, survey
from experience.articles.sources import Source

_MOST_REASONS = 4


def draft(source: Source, shelf: ArticleFolder, language: str, now: datetime) -> Article:
    root, reading = source.root, source.read()
    found = survey(reading, source.session, root)
    exhibits = Exhibits(root)
    manuscript = tell(_chosen(found, root), found.opening, reading, exhibits, language)
    return shelf.publish(manuscript, exhibits.dossier, found.later, now)


def _chosen(found: Survey, root: str) -> list[Case]:
    """The best supported first. Each would pass the gate by itself, so a doubtful case costs only its own place."""
    chosen: list[Case] = []
    reasons: list[str] = []
    for case in found.cases:
        is_slight = chosen and (not case.merit or (case.is_bare and not chosen[0].is_bare))
        if len(chosen) == checks.MOST_PROBLEMS or is_slight or any(map(case.overlaps, chosen)):
            continue
        exhibits = Exhibits(root)
        if faults := list(checks.unproven(exhibits.problem(case), exhibits.dossier, found.later)):
            reasons.append(f"The problem at line {exhibits.record(case.failure).line}: {faults[0]}")
        else:
            chosen.append(case)
    if not chosen:
        raise checks.RefusalError(_why_not([*reasons, *found.dismissed]))
    return chosen


def _why_not(reasons: list[str]) -> list[str]:
    return [
        "This session holds no problem with verified success. The agent's own word is not evidence.",
        *(reasons[:_MOST_REASONS] or ["No command failed and then passed, and the user confirmed no fix."]),
        "If a fix shows in some other way, ask your agent for the session-to-knowledge skill, which reads it all.",
    ]
