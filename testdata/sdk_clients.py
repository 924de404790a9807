"""Works through a tool loop and a follow-up with the vendors' own clients, for internal/e2e/sdk_test.go.

Each line of stdin is a job, and gets one line on stdout. Importing the SDKs is slow, so one process does every job.
"""

import asyncio
import json
import sys
import traceback
from dataclasses import asdict, dataclass, field
from functools import partial

import agents
import anthropic
import openai
import pydantic_ai
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

MODEL = "incumbent"
SYSTEM = "Use the tool."
QUESTIONS = ["What is in stock?", "Is that all?"]
TOOL = {"name": "count", "description": "Count an item on a shelf."}
SCHEMA = {
    "type": "object",
    "properties": {"item": {"type": "string"}, "shelf": {"type": "integer"}},
    "required": ["item", "shelf"],
}


@dataclass
class Job:
    client: str
    stream: bool
    address: str  # without /v1
    key: str

    def openai(self):
        return openai.AsyncOpenAI(base_url=self.address + "/v1", api_key=self.key, max_retries=0, timeout=60)

    def anthropic(self):
        return anthropic.AsyncAnthropic(base_url=self.address, api_key=self.key, max_retries=0, timeout=60)


@dataclass
class Outcome:
    ran: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    streamed: str = ""  # the text of all turns, as its deltas came
    input: int = 0
    cached: int = 0
    output: int = 0
    error: str = ""

    async def count(self, item: str, shelf: int) -> str:
        """Count an item on a shelf."""
        self.ran.append(f"{item} {shelf}")
        return f"{shelf * 10} of {item}"

    def spend(self, input_tokens, cached, output_tokens):
        self.input += input_tokens
        self.cached += cached
        self.output += output_tokens


async def chat_turn(client, job, outcome, messages):
    request = {"model": MODEL, "messages": messages, "tools": [{"type": "function", "function": TOOL | {"parameters": SCHEMA}}]}
    if not job.stream:
        return await client.chat.completions.create(**request)
    async with client.chat.completions.stream(**request, stream_options={"include_usage": True}) as stream:
        async for event in stream:
            if event.type == "content.delta":
                outcome.streamed += event.delta
        return await stream.get_final_completion()


async def openai_chat(job, outcome):
    messages = [{"role": "system", "content": SYSTEM}]
    async with job.openai() as client:
        for question in QUESTIONS:
            messages.append({"role": "user", "content": question})
            while True:
                completion = await chat_turn(client, job, outcome, messages)
                choice, usage = completion.choices[0], completion.usage
                outcome.spend(usage.prompt_tokens, usage.prompt_tokens_details.cached_tokens, usage.completion_tokens)
                messages.append(choice.message.model_dump(exclude_none=True))
                if choice.finish_reason != "tool_calls":
                    break
                for call in choice.message.tool_calls:
                    result = await outcome.count(**json.loads(call.function.arguments))
                    messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
            outcome.answers.append(choice.message.content)


async def responses_turn(client, job, outcome, items):
    tool = TOOL | {"type": "function", "parameters": SCHEMA, "strict": False}
    request = {"model": MODEL, "instructions": SYSTEM, "input": items, "tools": [tool], "store": False}
    if not job.stream:
        return await client.responses.create(**request)
    async with client.responses.stream(**request) as stream:
        async for event in stream:
            if event.type == "response.output_text.delta":
                outcome.streamed += event.delta
        return await stream.get_final_response()


async def openai_responses(job, outcome):
    items = []
    async with job.openai() as client:
        for question in QUESTIONS:
            items.append({"role": "user", "content": question})
            while True:
                response = await responses_turn(client, job, outcome, items)
                usage = response.usage
                outcome.spend(usage.input_tokens, usage.input_tokens_details.cached_tokens, usage.output_tokens)
                items += response.output
                calls = [item for item in response.output if item.type == "function_call"]
                if not calls:
                    break
                for call in calls:
                    result = await outcome.count(**json.loads(call.arguments))
                    items.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
            outcome.answers.append(response.output_text)


async def messages_turn(client, job, outcome, messages):
    tool = TOOL | {"input_schema": SCHEMA}
    request = {"model": MODEL, "max_tokens": 2000, "system": SYSTEM, "messages": messages, "tools": [tool]}
    if not job.stream:
        return await client.messages.create(**request)
    async with client.messages.stream(**request) as stream:
        async for text in stream.text_stream:
            outcome.streamed += text
        return await stream.get_final_message()


async def anthropic_messages(job, outcome):
    messages = []
    async with job.anthropic() as client:
        for question in QUESTIONS:
            messages.append({"role": "user", "content": question})
            while True:
                message = await messages_turn(client, job, outcome, messages)
                usage = message.usage
                whole_input = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens
                outcome.spend(whole_input, usage.cache_read_input_tokens, usage.output_tokens)
                messages.append({"role": "assistant", "content": message.content})
                if message.stop_reason != "tool_use":
                    break
                results = [
                    {"type": "tool_result", "tool_use_id": block.id, "content": await outcome.count(**block.input)}
                    for block in message.content
                    if block.type == "tool_use"
                ]
                messages.append({"role": "user", "content": results})
            outcome.answers.append("".join(block.text for block in message.content if block.type == "text"))


async def agents_sdk(model_class, job, outcome):
    items = []
    async with job.openai() as client:
        agent = agents.Agent(
            name="clerk",
            instructions=SYSTEM,
            model=model_class(MODEL, client),
            model_settings=agents.ModelSettings(store=False, include_usage=True),
            tools=[agents.function_tool(outcome.count)],
        )
        for question in QUESTIONS:
            items.append({"role": "user", "content": question})
            if job.stream:
                result = agents.Runner.run_streamed(agent, items)
                async for event in result.stream_events():
                    if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
                        outcome.streamed += event.data.delta
            else:
                result = await agents.Runner.run(agent, items)
            usage = result.context_wrapper.usage
            outcome.spend(usage.input_tokens, usage.input_tokens_details.cached_tokens, usage.output_tokens)
            outcome.answers.append(result.final_output)
            items = result.to_input_list()


async def pydantic_agent(model, job, outcome):
    async def hear(_context, events):
        async for event in events:
            if event.event_kind == "part_start" and event.part.part_kind == "text":
                outcome.streamed += event.part.content
            elif event.event_kind == "part_delta" and event.delta.part_delta_kind == "text":
                outcome.streamed += event.delta.content_delta

    agent = pydantic_ai.Agent(
        model,
        instructions=SYSTEM,
        tools=[pydantic_ai.Tool(outcome.count, takes_ctx=False)],
        model_settings={"max_tokens": 2000, "openai_store": False},
    )
    history = []
    for question in QUESTIONS:
        result = await agent.run(question, message_history=history, event_stream_handler=hear if job.stream else None)
        outcome.spend(result.usage.input_tokens, result.usage.cache_read_tokens, result.usage.output_tokens)
        outcome.answers.append(result.output)
        history = result.all_messages()


# pydantic-ai sends reasoning items back only to a model that it knows by name, or is told of.
# To any other, it sends the summary as a message of the assistant's, in <think> tags.
SIGNING = {"openai_supports_encrypted_reasoning_content": True}


async def pydantic_openai(model_class, job, outcome):
    async with job.openai() as client:
        await pydantic_agent(model_class(MODEL, provider=OpenAIProvider(openai_client=client)), job, outcome)


async def pydantic_anthropic(job, outcome):
    async with job.anthropic() as client:
        await pydantic_agent(AnthropicModel(MODEL, provider=AnthropicProvider(anthropic_client=client)), job, outcome)


CLIENTS = {
    "openai-chat": openai_chat,
    "openai-responses": openai_responses,
    "anthropic": anthropic_messages,
    "agents-chat": partial(agents_sdk, agents.OpenAIChatCompletionsModel),
    "agents-responses": partial(agents_sdk, agents.OpenAIResponsesModel),
    "pydantic-chat": partial(pydantic_openai, OpenAIChatModel),
    "pydantic-responses": partial(pydantic_openai, partial(OpenAIResponsesModel, profile=SIGNING)),
    "pydantic-responses-default": partial(pydantic_openai, OpenAIResponsesModel),
    "pydantic-anthropic": pydantic_anthropic,
}


def main():
    agents.set_tracing_disabled(True)
    for line in sys.stdin:
        job, outcome = Job(**json.loads(line)), Outcome()
        try:
            asyncio.run(CLIENTS[job.client](job, outcome))
        except Exception:  # noqa: BLE001 - the test reports it, and the other jobs go on
            outcome.error = traceback.format_exc(limit=-4)
        print(json.dumps(asdict(outcome)), flush=True)


main()
