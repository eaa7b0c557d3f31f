"""An ADK agent named AGENT_NAME, whose tools are the remote agents in DELEGATES, a list of NAME=URL."""

from os import environ

import uvicorn
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import LlmAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.integrations.openai import OpenAILlm
from google.adk.tools.agent_tool import AgentTool

delegates = dict(entry.split("=") for entry in environ["DELEGATES"].split())
tools = [AgentTool(RemoteA2aAgent(name=name, agent_card=f"{url}/.well-known/agent-card.json")) for name, url in delegates.items()]
agent = LlmAgent(name=environ["AGENT_NAME"], description="Processes invoices.", instruction="Answer.", model=OpenAILlm(model="fake-model"), tools=tools)
port = int(environ["PORT"])
uvicorn.run(to_a2a(agent, host="127.0.0.1", port=port), host="127.0.0.1", port=port, log_level="warning")
