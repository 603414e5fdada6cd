"""A correction as callers of `correction-logger` expect to get it."""

import re
from typing import TypedDict

import decay
from experience import clock
from experience.lessons.lesson import Correction, Lesson, Status

TOP_PRIORITY = 10

ERROR_TYPES = {
    "version": r"\bversions?\b|\bv\d+\.\d|版本",
    "security": r"\b(?:secrets?|passwords?|credentials?|permissions?|ssh)\b|密[钥码]|权限",
    "path": r"\b(?:paths?|folders?|director(?:y|ies))\b|路径|目录",
    "style": r"\b(?:naming|format(?:ting)?|indent|tabs|comments|emojis?|hard.?code)\b|格式|命名|风格|注释|硬编码",
    "workflow": r"\b(?:commits?|push|branch(?:es)?|merge|deploy|tests?)\b|提交|分支|部署|测试",
    "tool": r"\b(?:uses?|using|run|install|command)\b|命令|安装|用 ?[a-z]",
    "fact": r"\b(?:wrong|incorrect|should be)\b|错|不对|应该是",
}
"""The first that matches names the type, unless the context has an `error_type`."""


class CorrectionRecord(TypedDict):
    id: str
    timestamp: str
    user_input: str
    agent_response: str
    corrected_response: str
    context: object
    rule: str
    """What the agent is given once it is approved. A person may have reworded it."""
    status: str
    priority: int
    error_type: str
    helped: int
    harmed: int
    effectiveness: float
    sessions: int
    project: str | None


def record_of(lesson: Lesson) -> CorrectionRecord:
    correction = lesson.correction
    assert correction, "only corrections have records"
    return CorrectionRecord(
        id=lesson.id,
        timestamp=clock.stamp(lesson.created),
        user_input=correction.user_input,
        agent_response=correction.agent_response,
        corrected_response=correction.corrected_response,
        context={} if correction.context is None else correction.context,
        rule="; ".join(lesson.steps),
        status=lesson.status.value,
        priority=TOP_PRIORITY if lesson.status is Status.VERIFIED else 0,
        error_type=_error_type(correction, f"{lesson.symptom}\n{lesson.title}".lower()),
        helped=lesson.helped,
        harmed=lesson.harmed,
        effectiveness=round(decay.utility(lesson.helped, lesson.harmed), 3),
        sessions=lesson.sessions,
        project=lesson.project,
    )


def _error_type(correction: Correction, words: str) -> str:
    given = correction.context.get("error_type") if isinstance(correction.context, dict) else None
    if isinstance(given, str) and given:
        return given
    return next((name for name, cues in ERROR_TYPES.items() if re.search(cues, words, re.ASCII)), "other")
