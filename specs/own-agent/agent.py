"""An agent with one tool. It takes a question as its argument, and prints the answer.

Like most clients, it finds its model by OPENAI_BASE_URL and OPENAI_API_KEY. It knows nothing of masterwork.
"""

import json
import os
import sys
import urllib.request
from typing import Any

Message = dict[str, Any]

MODEL = "gpt-6-luna"
MAX_TURNS = 6
MULTIPLY = {
    "name": "multiply",
    "description": "Multiply two whole numbers exactly.",
    "parameters": {
        "type": "object",
        "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}},
        "required": ["a", "b"],
    },
}


def multiply(arguments: str) -> str:
    try:
        numbers = json.loads(arguments)
        return str(int(numbers["a"]) * int(numbers["b"]))
    except (KeyError, TypeError, ValueError):
        return 'Give two whole numbers, as in {"a": 12, "b": 34}.'


def next_turn(messages: list[Message]) -> Message:
    body = {"model": MODEL, "messages": messages, "tools": [{"type": "function", "function": MULTIPLY}]}
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        data=json.dumps(body).encode(),
        headers={"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request) as response:
        turn: Message = json.load(response)["choices"][0]["message"]
    return turn


def answer(question: str) -> str:
    messages: list[Message] = [
        {"role": "system", "content": "Answer with the number alone."},
        {"role": "user", "content": question},
    ]
    for _ in range(MAX_TURNS):
        turn = next_turn(messages)
        if not turn.get("tool_calls"):
            return turn.get("content") or ""
        messages.append(turn)
        for call in turn["tool_calls"]:
            result = multiply(call["function"]["arguments"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return "I found no answer."


if __name__ == "__main__":
    print(answer(sys.argv[1]))
