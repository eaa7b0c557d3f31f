import asyncio
from os import environ

import grpc
import httpx
from a2a.client import ClientConfig, ClientFactory, create_text_message_object
from a2a.types import TaskIdParams


async def main():
    config = ClientConfig(
        streaming=environ["ACTION"] == "stream",
        supported_transports=[environ["BINDING"]],
        httpx_client=httpx.AsyncClient(timeout=None),
        grpc_channel_factory=grpc.aio.insecure_channel,
    )
    client = await ClientFactory.connect(environ["AGENT_URL"], config)
    if environ["ACTION"] == "cancel":
        return print((await client.cancel_task(TaskIdParams(id=environ["TASK_ID"]))).model_dump_json())
    message = create_text_message_object(content=environ["TEXT"])
    message.task_id = environ["TASK_ID"] or None
    async for task, update in client.send_message(message):
        print((update or task).model_dump_json())


asyncio.run(main())
