from os import environ

import uvicorn
from google.adk.a2a.converters.request_converter import convert_a2a_request_to_agent_run_request
from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor, A2aAgentExecutorConfig
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import LlmAgent
from google.adk.agents.run_config import StreamingMode
from google.adk.integrations.openai import OpenAILlm
from google.adk.tools import FunctionTool


def convert_to_streaming_request(*arguments):
    request = convert_a2a_request_to_agent_run_request(*arguments)
    request.run_config.streaming_mode = StreamingMode.SSE
    return request


def create_executor(runner):
    config = A2aAgentExecutorConfig(request_converter=convert_to_streaming_request)
    return A2aAgentExecutor(runner=runner, config=config, force_new_version=environ["TOKENS"] == "artifact")


def get_rate(currency: str) -> dict:
    """Returns the price of one US dollar in `currency`."""
    return {"currency": currency, "rate": 0.92}


def transfer_money(amount: int, recipient: str) -> dict:
    """Transfers `amount` to `recipient`."""
    return {"receipt": f"{amount} to {recipient}"}


tools = [get_rate, FunctionTool(transfer_money, require_confirmation=True)] if "TOOLS" in environ else []
port = int(environ["PORT"])
model = OpenAILlm(model="fake-model")
agent = LlmAgent(name="echo", description="Echoes.", instruction="Echo.", model=model, tools=tools)
app = to_a2a(agent, host="127.0.0.1", port=port, agent_executor_factory=create_executor if environ["TOKENS"] else None)
uvicorn.run(app, host="127.0.0.1", port=port)
