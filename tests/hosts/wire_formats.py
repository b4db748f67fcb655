"""The four APIs through which hosts reach a model. Each reads what the user said, and writes one reply as events."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    """A reply that uses a tool. Any other reply is a text."""

    tool: str
    # A text, for a tool that takes no JSON.
    arguments: dict | str
    namespace: str | None = None


def _typed(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _plain(data):
    return f"data: {json.dumps(data)}\n\n"


def _user_texts(messages, key="content"):
    """Without the results of tools, which some formats also give the user's role."""
    for message in messages:
        if message.get("role") != "user":
            continue
        if isinstance(message[key], str):
            yield message[key]
        else:
            yield from (part.get("text") or part.get("encrypted_content", "") for part in message[key])


class Messages:
    path = "/messages"

    def user_texts(self, request):
        return _user_texts(request["messages"])

    def events(self, reply, number):
        if isinstance(reply, Call):
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
            reason = "tool_use"
        else:
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": reply}
            reason = "end_turn"
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "content": []}
        yield _typed("message_start", message=message | {"usage": usage})
        yield _typed("content_block_start", index=0, content_block=block)
        yield _typed("content_block_delta", index=0, delta=delta)
        yield _typed("content_block_stop", index=0)
        yield _typed("message_delta", delta={"stop_reason": reason}, usage=usage)
        yield _typed("message_stop")


class Responses:
    path = "/responses"

    def user_texts(self, request):
        # A subagent's task is a message from its parent.
        tasks = [item | {"role": "user"} for item in request["input"] if item.get("type") == "agent_message"]
        return _user_texts(request["input"] + tasks)

    def events(self, reply, number):
        item = self._item(reply, number) | {"id": f"item_{number}"}
        response = {"id": f"resp_{number}"}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        yield _typed("response.created", response=response)
        yield _typed("response.output_item.done", output_index=0, item=item)
        yield _typed("response.completed", response=response | {"output": [item], "usage": usage})

    def _item(self, reply, number):
        if not isinstance(reply, Call):
            return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
        item = {"call_id": f"call_{number}", "name": reply.tool}
        if reply.namespace:
            item["namespace"] = reply.namespace
        if isinstance(reply.arguments, str):
            return item | {"type": "custom_tool_call", "input": reply.arguments}
        return item | {"type": "function_call", "arguments": json.dumps(reply.arguments)}


class ChatCompletions:
    path = "/chat/completions"

    def user_texts(self, request):
        return _user_texts(request["messages"])

    def events(self, reply, number):
        if isinstance(reply, Call):
            function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
            delta = {"tool_calls": [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]}
            reason = "tool_calls"
        else:
            delta = {"content": reply}
            reason = "stop"
        chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
        yield _plain(chunk | {"choices": [{"index": 0, "delta": delta | {"role": "assistant"}}]})
        yield _plain(chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
        yield "data: [DONE]\n\n"


class GenerateContent:
    path = ":streamGenerateContent"

    def user_texts(self, request):
        return _user_texts(request["contents"], "parts")

    def events(self, reply, number):
        if isinstance(reply, Call):
            part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
        else:
            part = {"text": reply}
        yield _plain({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})


FORMATS = (Messages(), Responses(), ChatCompletions(), GenerateContent())
