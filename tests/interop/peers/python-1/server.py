import asyncio
from os import environ

import grpc
import uvicorn
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, Part
from a2a.types.a2a_pb2_grpc import add_A2AServiceServicer_to_server
from starlette.applications import Starlette


class EchoExecutor(AgentExecutor):
    async def execute(self, context, queue):
        if not context.current_task:
            await queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        text = context.get_user_input()
        if text == "wait":
            await asyncio.Event().wait()
        if text == "ask":
            return await updater.requires_input(updater.new_agent_message([Part(text="Which one?")]))
        for index, chunk in enumerate(["echo", ": ", text]):
            await updater.add_artifact([Part(text=chunk)], "a", append=index > 0, last_chunk=index == 2)
        await updater.complete()

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


async def main():
    grpc_server = grpc.aio.server()
    grpc_address = f"127.0.0.1:{grpc_server.add_insecure_port('127.0.0.1:0')}"
    url = environ["PUBLIC_URL"]
    card = AgentCard(
        name="Echo", description="Echoes.", version="1", capabilities={"streaming": True},
        supported_interfaces=[
            {"url": f"{url}/rpc", "protocol_binding": "JSONRPC", "protocol_version": "1.0"},
            {"url": f"{url}/rest", "protocol_binding": "HTTP+JSON", "protocol_version": "1.0"},
            {"url": grpc_address, "protocol_binding": "GRPC", "protocol_version": "1.0"},
        ],
        default_input_modes=["text/plain"], default_output_modes=["text/plain"],
        skills=[{"id": "echo", "name": "Echo", "description": "Echoes.", "tags": ["echo"]}],
    )
    handler = DefaultRequestHandler(EchoExecutor(), InMemoryTaskStore(), card)
    routes = create_agent_card_routes(card) + create_jsonrpc_routes(handler, "/rpc") + create_rest_routes(handler, path_prefix="/rest")
    add_A2AServiceServicer_to_server(GrpcHandler(handler), grpc_server)
    await grpc_server.start()
    await uvicorn.Server(uvicorn.Config(Starlette(routes=routes), host="127.0.0.1", port=int(environ["PORT"]))).serve()


asyncio.run(main())
