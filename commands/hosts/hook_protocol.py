"""The hook messages that Claude Code defined and Codex adopted. Gemini CLI sends the same common fields."""

from commands.hosts.events import Answer, HookEvent, HookKind, Payload, Sender, text_at

_ENDINGS = ("Interrupt", "SessionEnd")


def event(kind: str, payload: Payload, **details: object) -> HookEvent:
    """The event with the fields that every payload has. A subagent's stop names the subagent's own transcript."""
    if "cursor_version" in payload:  # Cursor runs other hosts' hooks, and shows nothing of who wrote a prompt.
        details["sender"] = Sender.UNKNOWN
    return HookEvent(
        kind,
        session=text_at(payload, "session_id"),
        folder=text_at(payload, "cwd"),
        agent=text_at(payload, "agent_id"),
        transcript=text_at(payload, "agent_transcript_path") or text_at(payload, "transcript_path"),
        call=text_at(payload, "tool_use_id"),
        turn=text_at(payload, "turn_id"),
        **details,  # type: ignore[arg-type]
    )


def start(payload: Payload) -> HookEvent:
    return event(HookKind.START, payload, forgotten=payload.get("source") in ("compact", "clear"))


def ending(payload: Payload) -> HookEvent:
    """A turn that is interrupted or fails has no Stop. It is captured now, when nobody wants to hear from us."""
    return event(HookKind.STOP, payload, watched=False)


def command_words(prompt: str, *names: str) -> str | None:
    """What follows the chat command, or None if the prompt is not that command."""
    name, *rest = prompt.split(maxsplit=1) or [""]
    return "".join(rest).strip() if name in names else None


def write(payload: Payload, answer: Answer) -> Payload | None:
    if payload.get("hook_event_name") in _ENDINGS:
        return None
    reply: Payload = {}
    specific: Payload = {}
    if answer.reply:
        reply.update(decision="block", reason=answer.reply)
    if answer.notice:
        reply["systemMessage"] = answer.notice
    if answer.denial:
        specific.update(permissionDecision="deny", permissionDecisionReason=answer.denial)
    if answer.context:
        specific["additionalContext"] = answer.context
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
    return reply or None
