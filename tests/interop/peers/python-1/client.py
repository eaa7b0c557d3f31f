import asyncio
from os import environ

import grpc
import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import new_text_message
from a2a.types import CancelTaskRequest, Role, SendMessageRequest
from google.protobuf.json_format import MessageToJson


async def main():
    config = ClientConfig(
        streaming=environ["ACTION"] == "stream",
        supported_protocol_bindings=[environ["BINDING"]],
        httpx_client=httpx.AsyncClient(timeout=None),
        grpc_channel_factory=grpc.aio.insecure_channel,
    )
    client = await create_client(environ["AGENT_URL"], config)
    if environ["ACTION"] == "cancel":
        return print(MessageToJson(await client.cancel_task(CancelTaskRequest(id=environ["TASK_ID"])), indent=None))
    message = new_text_message(environ["TEXT"], task_id=environ["TASK_ID"], role=Role.ROLE_USER)
    async for event in client.send_message(SendMessageRequest(message=message)):
        print(MessageToJson(event, indent=None))


asyncio.run(main())
