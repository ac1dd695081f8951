"""Serves an ASGI app on a socket that is already listening."""

import asyncio
import socket

import uvicorn
from starlette.types import ASGIApp


async def serve_app(app: ASGIApp, listener: socket.socket, keep_alive: int = 3600) -> None:
    """Serve until cancelled. An unused connection is closed after `keep_alive` seconds."""
    config = uvicorn.Config(
        app,
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=keep_alive,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        # Cancelled outright, uvicorn would log an error at every stop.
        server.should_exit = True
        await serving
