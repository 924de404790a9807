"""Calls tools with the MCP project's own client: mcp_client.py URL.

Each line of stdin is a job, {token, mode, calls: [{name, arguments}]}, and gets one line of stdout.
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def do(job):
    seen = {"statuses": [], "results": []}

    async def note(response):
        seen["statuses"].append(response.status_code)

    headers = {"Authorization": "Bearer " + job["token"]} if job["token"] else {}
    try:
        async with (
            httpx2.AsyncClient(headers=headers, event_hooks={"response": [note]}, timeout=120) as http,
            Client(streamable_http_client(sys.argv[1], http_client=http), mode=job["mode"]) as client,
        ):
            seen["tools"] = [tool.name for tool in (await client.list_tools()).tools]
            for call in job["calls"]:
                result = await client.call_tool(call["name"], call["arguments"])
                seen["results"].append({"text": result.content[0].text, "bad": result.is_error})
    except Exception as error:  # noqa: BLE001 - the Go test judges whatever went wrong
        seen["error"] = repr(error)
    return seen


for line in sys.stdin:
    print(json.dumps(asyncio.run(do(json.loads(line)))), flush=True)
