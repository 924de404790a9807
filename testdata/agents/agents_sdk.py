"""An agent on the OpenAI Agents SDK, with a shell as its tool."""

import subprocess
import sys

from agents import Agent, ModelSettings, Runner, function_tool


@function_tool
def shell(command: str) -> str:
    """Run a command."""
    return subprocess.getoutput(command)


# The strict vendor stores no conversation, and refuses a request that asks it to.
clerk = Agent(name="clerk", tools=[shell], model_settings=ModelSettings(store=False))
print(Runner.run_sync(clerk, sys.argv[1]).final_output)
