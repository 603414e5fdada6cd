"""Why a lesson that was decided on needs another look."""

import os

from experience.decisions import written_rules
from experience.lessons.lesson import Lesson, Status
from experience.projects import Project
from experience.store import reflection
from experience.store.lessons import Store


def concern(store: Store, project: Project, lesson: Lesson) -> str:
    """Why a lesson needs another look. Approving it again puts the concern to rest."""
    if lesson.concern or lesson.revision:
        return lesson.concern or "new text waits for approval"
    if lesson.stop_waits and lesson.status is Status.VERIFIED:
        return "it can stop the command too: approve to agree, or reject to go without"
    if lesson.status is Status.VERIFIED and reflection.suggestions(store, lesson):
        return "your agent has a suggestion"
    found = (_lost_rule(project, lesson) or _lost_target(project, lesson)) if lesson.status is Status.VERIFIED else ""
    return found if found and all(change.reason != found for change in store.history(lesson)) else ""


def _lost_rule(project: Project, lesson: Lesson) -> str:
    lost = written_rules.is_rule(project, lesson) and not written_rules.is_written(project, lesson)
    return f"its written rule is gone, and it is not injected until: promote {lesson.id} --undo" if lost else ""


def _lost_target(project: Project, lesson: Lesson) -> str:
    if not lesson.fingerprint or lesson.project not in project.keys:
        return ""
    from gates.outcome.judge import missing_targets

    gone = missing_targets(lesson.fingerprint, lambda name: os.path.exists(os.path.join(project.root, name)))
    return f"stale: {', '.join(gone)} is gone" if gone else ""
