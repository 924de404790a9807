"""Plays the world in serve_test.go through an OpenAI client: served_client.py URL SEED [stream]."""

import sys

from openai import OpenAI

client = OpenAI(base_url=sys.argv[1], api_key="the-token", max_retries=0)
schema = {"type": "object", "properties": {"line": {"type": "integer"}}, "required": ["line"]}
request = {
    "model": client.models.list().data[0].id,
    "seed": int(sys.argv[2]),
    "temperature": 1.5,
    "tools": [{"type": "function", "function": {"name": "read", "description": "Read a line.", "parameters": schema}}],
    "messages": [{"role": "user", "content": "Find the port."}],
}
tokens = 0
while True:
    if sys.argv[3:] == ["stream"]:
        with client.chat.completions.stream(**request, stream_options={"include_usage": True}) as stream:
            completion = stream.get_final_completion()
    else:
        completion = client.chat.completions.create(**request)
    message, usage = completion.choices[0].message, completion.usage
    tokens += usage.prompt_tokens + usage.completion_tokens
    if message.content == "Done.":
        break
    request["messages"].append(message.model_dump(exclude_none=True))
    for call in message.tool_calls or []:
        result = "This line says very little that anyone would need, and it says so at length. " * 8 + "See /etc/app.ini."
        request["messages"].append({"role": "tool", "tool_call_id": call.id, "content": result})
    if not message.tool_calls:
        request["messages"].append({"role": "user", "content": "Go on."})
print(request["model"], tokens)
