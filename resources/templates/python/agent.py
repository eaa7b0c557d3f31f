import os
from typing import override

import uvicorn
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part
from starlette.applications import Starlette

HOST = "127.0.0.1"
PORT = int(os.environ.get("PORT", "9999"))
AGENT_URL = f"http://{HOST}:{PORT}/"
TEXTS_WITHOUT_NAME = {"", "hello", "hi", "你好"}

card = AgentCard(
    name="my-agent",
    description="Greets you by name.",
    version="0.1.0",
    supported_interfaces=[AgentInterface(url=AGENT_URL, protocol_binding="JSONRPC", protocol_version="1.0")],
    capabilities=AgentCapabilities(streaming=True),
    default_input_modes=["text/plain"],
    default_output_modes=["text/plain"],
    skills=[AgentSkill(id="greet", name="Greet", description="Greets a name.", tags=["greeting"], examples=["Ada"])],
)


class GreetingExecutor(AgentExecutor):
    @override
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Handle one message. For the reply to a question, `context.current_task` is the waiting task."""
        if context.current_task is None:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()

        name = context.get_user_input().strip()
        if name.lower() in TEXTS_WITHOUT_NAME:
            await updater.requires_input(updater.new_agent_message([Part(text="What is your name?")]))
            return

        await updater.add_artifact([Part(text=f"Hello, {name}!")], "greeting", last_chunk=True)
        await updater.complete()

    @override
    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


request_handler = DefaultRequestHandler(GreetingExecutor(), InMemoryTaskStore(), card)
app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(request_handler, "/")])

if __name__ == "__main__":
    uvicorn.run(app, host=HOST, port=PORT)
