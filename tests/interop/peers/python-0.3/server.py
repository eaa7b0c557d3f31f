import asyncio
from os import environ

import grpc
import uvicorn
from a2a.grpc.a2a_pb2_grpc import add_A2AServiceServicer_to_server
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, TextPart
from a2a.utils import new_task


class EchoExecutor(AgentExecutor):
    async def execute(self, context, queue):
        if not context.current_task:
            await queue.enqueue_event(new_task(context.message))
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        text = context.get_user_input()
        if text == "wait":
            await asyncio.Event().wait()
        if text == "ask":
            return await updater.requires_input(updater.new_agent_message([TextPart(text="Which one?")]), final=True)
        for index, chunk in enumerate(["echo", ": ", text]):
            await updater.add_artifact([TextPart(text=chunk)], "a", append=index > 0, last_chunk=index == 2)
        await updater.complete()

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


async def main():
    grpc_server = grpc.aio.server()
    grpc_address = f"127.0.0.1:{grpc_server.add_insecure_port('127.0.0.1:0')}"
    url = environ["PUBLIC_URL"]
    card = AgentCard(
        name="Echo", description="Echoes.", version="1", capabilities={"streaming": True},
        url=f"{url}/",
        additional_interfaces=[{"url": f"{url}/rest", "transport": "HTTP+JSON"}, {"url": grpc_address, "transport": "GRPC"}],
        default_input_modes=["text/plain"], default_output_modes=["text/plain"],
        skills=[{"id": "echo", "name": "Echo", "description": "Echoes.", "tags": ["echo"]}],
    )
    handler = DefaultRequestHandler(EchoExecutor(), InMemoryTaskStore())
    app = A2AStarletteApplication(card, handler).build()
    app.mount("/rest", A2ARESTFastAPIApplication(card, handler).build())
    add_A2AServiceServicer_to_server(GrpcHandler(card, handler), grpc_server)
    await grpc_server.start()
    await uvicorn.Server(uvicorn.Config(app, host="127.0.0.1", port=int(environ["PORT"]))).serve()


asyncio.run(main())
