"""An agent on the OpenAI Agents SDK, whose tools are those of the MCP server at MCP_URL."""

import asyncio
import os
import sys

from agents import Agent, ModelSettings, Runner
from agents.mcp import MCPServerStreamableHttp


async def answer(question: str) -> str:
    async with MCPServerStreamableHttp({"url": os.environ["MCP_URL"]}) as server:
        # The strict vendor stores no conversation, and refuses a request that asks it to.
        clerk = Agent(name="clerk", mcp_servers=[server], model_settings=ModelSettings(store=False))
        result = await Runner.run(clerk, question, max_turns=40)
    return str(result.final_output)


print(asyncio.run(answer(sys.argv[1])))
