"""An agent on pydantic-ai that speaks chat completions, with a shell as its tool."""

import subprocess
import sys

from pydantic_ai import Agent


def shell(command: str) -> str:
    """Run a command."""
    return subprocess.getoutput(command)


print(Agent("openai-chat:gpt-5-mini", tools=[shell]).run_sync(sys.argv[1]).output)
