"""Steps that only the analysis looks at, added to those of `tests.builders`. They are written as Claude Code's."""

import json

from experience import History
from tests.builders import ran, story

_TOOL = "tool:"


def used(tool, error="", **arguments):
    return ran(_TOOL + json.dumps({"name": tool, "input": arguments}), error, code=bool(error))


def read(path):
    return used("Read", file_path=path)


def delegated(task, agent="general-purpose", **arguments):
    return used("Task", description=task, subagent_type=agent, **arguments)


def recorded(**record):
    """Any other record, in place of a call."""
    return ran(_TOOL + json.dumps({"record": record}))


def session(*steps, id="a", version="2.1.50", **details):
    told = story(*steps, session=id, **details)
    path, records = told.write(), told.records
    if told.host == "claude-code":
        for record, following in zip(records, [*records[1:], None], strict=True):
            record["version"] = version
            _retool(record, following)
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def _retool(record, result):
    content = record.get("message", {}).get("content")
    command = content[0].get("input", {}).get("command", "") if isinstance(content, list) else ""
    if command.startswith(_TOOL):
        wanted = json.loads(command.removeprefix(_TOOL))
        content[0] |= wanted
        answer = result["message"]["content"][0]
        answer["content"] = answer["content"].removeprefix("Exit code True\n")
        if "record" in wanted:
            del record["message"]
            record |= wanted["record"]


def findings(signal=(), **scope):
    with History(**scope) as history:
        return list(history.analyze(signal).findings)


def faults():
    return [finding for finding in findings() if finding.is_fault]


def titles(signal, **scope):
    return [finding.title for finding in findings(signal, **scope)]


def query(sql, *paths, **scope):
    with History(paths, **scope) as history:
        return [tuple(row.values()) for row in history.query(sql).rows]
