"""A server on the official SDK. With `http` it prints its address, and otherwise it uses stdio."""

import socket
import sys
from datetime import datetime
from typing import Annotated, Literal

import uvicorn
from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import BlobResourceContents, EmbeddedResource
from pydantic import BaseModel, Field

server = MCPServer("python", log_level="CRITICAL")


class Visit(BaseModel):
    guest: Annotated[str, Field(pattern=r"^\w+$")]
    code: Annotated[str, Field(pattern=r"(?i)^[[:alpha:]]+\z")]
    at: datetime


class Cat(BaseModel):
    kind: Literal["cat"] = "cat"


class Dog(BaseModel):
    kind: Literal["dog"] = "dog"


class Consent(BaseModel):
    agreed: bool


@server.tool()
def book(visit: Visit) -> Visit:
    return visit


@server.tool()
def adopt(pet: Annotated[Cat | Dog, Field(discriminator="kind")]) -> list[str]:
    return [pet.kind]


@server.tool()
def route(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
    return region


@server.tool(structured_output=False)
def invoice() -> EmbeddedResource:
    pdf = BlobResourceContents(uri="file:///a%20b.pdf", mime_type="application/pdf", blob="JVBERg==")
    return EmbeddedResource(type="resource", resource=pdf)


@server.tool()
async def count(ctx: Context) -> int:
    await ctx.report_progress(1, 2, "half")
    await ctx.report_progress(2, 2, "all")
    return 2


@server.tool()
def successor(id: int) -> str:
    return str(id + 1)


@server.tool()
def fail() -> str:
    raise ToolError("Out of stock.")


def ask() -> Elicit[Consent]:
    return Elicit("Sure?", Consent)


@server.tool()
def erase(consent: Annotated[Consent, Resolve(ask)]) -> bool:
    return consent.agreed


if sys.argv[1:] == ["http"]:
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="critical")).run([listener])
else:
    server.run()
