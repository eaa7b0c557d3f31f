"""Desk sends an invoice to Extractor, and the extracted fields to Auditor. Each agent is a process on the Python SDK.

Run it with the packages of peers/python-1: baton watch -- python invoice.py [--drop-field]
"""

import argparse
import asyncio
import json
import secrets
import socket
import subprocess
import sys
import time

import httpx
import uvicorn
from a2a.client import ClientConfig, create_client
from a2a.helpers import new_task_from_user_message, new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, Part, Role, SendMessageRequest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

SERVERS = ["Model", "Desk", "Extractor", "Auditor"]
REQUIRED_FIELDS = ["vendor", "total", "currency"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--drop-field", action="store_true", help="plant a bug: Extractor loses the field currency")
parser.add_argument("--no-auditor", action="store_true", help="Desk returns the fields without calling Auditor")
parser.add_argument("--traceparent", choices=["new-span", "forward", "drop"], default="new-span", help="what an agent does with the header")
parser.add_argument("--requests", type=int, default=1, help="the number of invoices that are sent concurrently")
parser.add_argument("--serve", choices=SERVERS, help=argparse.SUPPRESS)
parser.add_argument("--ports", type=json.loads, help=argparse.SUPPRESS)
options = parser.parse_args()


def get_url(name, host="127.0.0.1"):
    return f"http://{host}:{options.ports[name]}"


def create_http_client(traceparent):
    headers = {}
    if traceparent and options.traceparent == "forward":
        headers["traceparent"] = traceparent
    elif traceparent and options.traceparent == "new-span":
        headers["traceparent"] = f"00-{traceparent.split('-')[1]}-{secrets.token_hex(8)}-01"
    return httpx.AsyncClient(headers=headers, timeout=None)


async def call_agent(name, text, traceparent):
    async with create_http_client(traceparent) as http_client:
        client = await create_client(get_url(name, "localhost"), ClientConfig(streaming=False, httpx_client=http_client))
        request = SendMessageRequest(message=new_text_message(text, role=Role.ROLE_USER))
        events = [event async for event in client.send_message(request)]
        return events[-1].task.artifacts[0].parts[0].text


async def call_model(instruction, text, traceparent):
    messages = [{"role": "system", "content": instruction}, {"role": "user", "content": text}]
    async with create_http_client(traceparent) as http_client:
        response = await http_client.post(f"{get_url('Model')}/v1/chat/completions", json={"model": "fake-model", "messages": messages})
        return response.json()["choices"][0]["message"]["content"]


async def create_completion(request):
    instruction, text = (message["content"] for message in (await request.json())["messages"])
    if instruction == "Extract the fields.":
        *_, vendor, _, total, currency = text.split()
        content = json.dumps({"vendor": vendor, "total": total, "currency": currency})
    else:
        missing_fields = [field for field in REQUIRED_FIELDS if field not in json.loads(text)]
        content = "Rejected: the invoice is incomplete." if missing_fields else "Approved."
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
    usage = {"prompt_tokens": len(text.split()), "completion_tokens": len(content.split())}
    return JSONResponse({"object": "chat.completion", "model": "fake-model", "choices": [choice], "usage": usage})


async def create_answer(text, traceparent):
    if options.serve == "Desk":
        extracted_text = await call_agent("Extractor", text, traceparent)
        return extracted_text if options.no_auditor else await call_agent("Auditor", extracted_text, traceparent)
    if options.serve == "Auditor":
        return await call_model("Audit the fields.", text, traceparent)
    fields = json.loads(await call_model("Extract the fields.", text, traceparent))
    if options.drop_field:
        del fields["currency"]
    return json.dumps(fields)


class InvoiceExecutor(AgentExecutor):
    async def execute(self, context, queue):
        await queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(queue, context.task_id, context.context_id)
        traceparent = context.call_context.state["headers"].get("traceparent")
        await updater.add_artifact([Part(text=await create_answer(context.get_user_input(), traceparent))])
        await updater.complete()

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


def create_routes(name):
    if name == "Model":
        return [Route("/v1/chat/completions", create_completion, methods=["POST"])]
    card = AgentCard(
        name=name, description="Processes invoices.", version="1", capabilities={"streaming": True},
        supported_interfaces=[{"url": f"{get_url(name)}/rpc", "protocol_binding": "JSONRPC", "protocol_version": "1.0"}],
        default_input_modes=["text/plain"], default_output_modes=["text/plain"],
        skills=[{"id": "invoice", "name": "Invoice", "description": "Processes an invoice.", "tags": ["invoice"]}],
    )
    handler = DefaultRequestHandler(InvoiceExecutor(), InMemoryTaskStore(), card)
    return create_agent_card_routes(card) + create_jsonrpc_routes(handler, "/rpc")


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_listening(name, process):
    while process.poll() is None:
        with socket.socket() as connection:
            if connection.connect_ex(("127.0.0.1", options.ports[name])) == 0:
                return
        time.sleep(0.1)
    sys.exit(f"{name} exited with status {process.returncode}.")


async def send_invoices():
    calls = [
        call_agent("Desk", f"Invoice {index + 1} from Acme for 1280.00 EUR", f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-01")
        for index in range(options.requests)
    ]
    print(*await asyncio.gather(*calls), sep="\n")


def run_system():
    options.ports = {name: find_free_port() for name in SERVERS}
    command = [sys.executable, *sys.argv, "--ports", json.dumps(options.ports), "--serve"]
    processes = {name: subprocess.Popen([*command, name]) for name in SERVERS}
    try:
        for name, process in processes.items():
            wait_until_listening(name, process)
        asyncio.run(send_invoices())
    finally:
        for process in processes.values():
            process.kill()


if options.serve:
    uvicorn.run(Starlette(routes=create_routes(options.serve)), host="127.0.0.1", port=options.ports[options.serve], log_level="warning")
else:
    run_system()
