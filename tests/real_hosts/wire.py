"""The wire protocols that the hosts speak to a model: how to read a conversation, and how to stream one reply."""

import json
from uuid import uuid4

import attrs

USAGE = {"input_tokens": 10, "output_tokens": 5}


@attrs.frozen
class Say:
    text: str


@attrs.frozen
class Call:
    """A tool call. Its arguments are a mapping, or the bare text that Codex's custom tools take."""

    tool: str
    arguments: dict | str
    namespace: str = ""


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Messages:
    """Anthropic's Messages API, spoken by Claude Code and DeepSeek Harness."""

    @staticmethod
    def conversation(body):
        """Each text on the user's side, and None for each tool call of the model's."""
        for message in body["messages"]:
            for block in _blocks(message["content"]):
                if block["type"] == "tool_use":
                    yield None
                elif block["type"] == "text" and message["role"] == "user":
                    yield block["text"]

    @staticmethod
    def events(reply, body):
        if isinstance(reply, Say):
            block, stop = {"type": "text", "text": ""}, "end_turn"
            delta = {"type": "text_delta", "text": reply.text}
        else:
            block, stop = (
                {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": reply.tool, "input": {}},
                "tool_use",
            )
            delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "model": body["model"]}
        return [
            {"type": "message_start", "message": {**message, "content": [], "usage": USAGE}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": USAGE},
            {"type": "message_stop"},
        ]


class Responses:
    """OpenAI's Responses API, spoken by Codex."""

    @staticmethod
    def conversation(body):
        for item in body["input"]:
            if item.get("type") in ("function_call", "custom_tool_call"):
                yield None
            elif item.get("role") == "user" or item.get("type") == "agent_message":  # The latter briefs a subagent.
                yield from (block.get("text") or block.get("encrypted_content", "") for block in item["content"])

    @staticmethod
    def events(reply, body):
        if isinstance(reply, Say):
            content = [{"type": "output_text", "text": reply.text}]
            item = {"type": "message", "id": f"msg_{uuid4().hex}", "role": "assistant", "content": content}
        else:
            item = {"name": reply.tool, "call_id": f"call_{uuid4().hex}"}
            if isinstance(reply.arguments, str):
                item |= {"type": "custom_tool_call", "input": reply.arguments}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(reply.arguments)}
            if reply.namespace:
                item["namespace"] = reply.namespace
        response = {"id": f"resp_{uuid4().hex}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {**response, "usage": {**USAGE, "total_tokens": 15}}},
        ]


class ChatCompletions:
    """OpenAI's Chat Completions API, spoken by OpenCode and pi."""

    @staticmethod
    def conversation(body):
        for message in body["messages"]:
            yield from (None for _ in message.get("tool_calls") or [])
            if message["role"] == "user":
                yield from (block.get("text", "") for block in _blocks(message["content"]))

    @staticmethod
    def events(reply, body):
        if isinstance(reply, Say):
            delta, stop = {"content": reply.text}, "stop"
        else:
            function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
            call = {"index": 0, "id": f"call_{uuid4().hex}", "type": "function", "function": function}
            delta, stop = {"tool_calls": [call]}, "tool_calls"
        chunk = {"id": uuid4().hex, "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
        usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
        return [
            {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
            {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
        ]


class GenerateContent:
    """Google's Gemini API."""

    @staticmethod
    def conversation(body):
        for content in body["contents"]:
            for part in content["parts"]:
                if "functionCall" in part:
                    yield None
                elif content["role"] == "user" and "text" in part:
                    yield part["text"].rpartition("</hook_context>\n\n")[2]  # `gemini -p` puts context first.

    @staticmethod
    def events(reply, body):
        if isinstance(reply, Say):
            part = {"text": reply.text}
        else:
            part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 15}}]


PROTOCOLS = {
    "/v1/messages": Messages,
    "/v1/responses": Responses,
    "/v1/chat/completions": ChatCompletions,
    "/v1beta/models/gemini-2.5-pro:streamGenerateContent": GenerateContent,
}
