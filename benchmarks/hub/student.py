"""A scripted student, who sends the hub what JupyterLab and the player would send."""

import asyncio
import json
import random
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import nbformat
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)
from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from benchmarks.hub.server import START_LIMIT, Hub

WATCHING = (5, 15)  # s, between one gesture and the next; a run of lesson 01 lasts 10 s
DRAGGING = (0.5, 1.5)  # s; half of the gestures are drags, and the others set one value
DRAG_INTERVAL = 0.05  # s, between the values of a drag, if the kernel keeps up
AT_REST = 0.6  # s, after which the player asks how long the run can be trusted


class Student:
    def __init__(self, hub: Hub, name: str, lesson: Path) -> None:
        self.hub, self.name, self.lesson = hub, name, lesson
        self.url, self.token = f"{hub.url}/user/{name}", hub.token
        self.notebook = nbformat.read(lesson, 4)
        self.random, self.session = random.Random(name), Session()
        self.widgets: dict[str, dict[str, Any]] = {}  # Their states, by the id of their comm.
        self.moves: list[float] = []  # s, from each value to its answer

    async def fetch(self, url: str, method: str = "GET", body: object = None) -> bytes:
        data = None if method == "GET" else json.dumps(body or {})
        request = HTTPRequest(url, method, self._headers(), data, request_timeout=START_LIMIT)
        return (await AsyncHTTPClient(max_clients=1000).fetch(request)).body

    async def log_in(self) -> None:
        """Start this student's server, with the lesson in their home."""
        (self.hub.homes / self.name).mkdir(parents=True)
        shutil.copy(self.lesson, self.hub.homes / self.name)
        user = f"{self.hub.url}/hub/api/users/{self.name}"
        while not await self._answers(f"{self.hub.url}/hub/api"):  # The proxy listens first.
            await asyncio.sleep(0.5)
        await self.fetch(user, "POST")
        await self.fetch(f"{user}/server", "POST")
        if b'"ready": true' not in (events := await self.fetch(f"{user}/server/progress")):
            raise RuntimeError(f"The server of {self.name} did not start: {events[-300:]!r}")
        self.token = json.loads(await self.fetch(f"{user}/tokens", "POST"))["token"]

    async def open_lesson(self, page_files: Sequence[str]) -> None:
        """Fetch what a browser fetched to show JupyterLab, and connect to a new kernel."""
        for path in [*page_files, f"/api/contents/{self.lesson.name}"]:
            with suppress(HTTPClientError):  # The browser was refused some of these too.
                await self.fetch(self.url + path)
        request = {"path": self.lesson.name, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = json.loads(await self.fetch(f"{self.url}/api/sessions", "POST", request))["kernel"]
        address = f"ws{self.url[4:]}/api/kernels/{kernel['id']}/channels?session_id={uuid4()}"
        limits: dict[str, Any] = {"connect_timeout": START_LIMIT, "request_timeout": START_LIMIT}
        self.socket = await websocket_connect(
            HTTPRequest(address, headers=self._headers(), **limits),
            subprotocols=["v1.kernel.websocket.jupyter.org"],
        )

    async def run_all(self) -> None:
        for cell in self.notebook.cells:
            if cell.cell_type == "code":
                metadata = {"cellId": cell.id, "deletedCells": [], "recordTiming": False}
                content = {"code": cell.source, "silent": False}
                cell.outputs = await self._ask("execute_request", content, metadata)
        for player in self._players():
            await self._judge(player)

    async def explore(self, seconds: float) -> None:
        """Move the sliders of the player that has the most, and save the notebook once."""
        player = max(self._players(), key=lambda each: len(self.widgets[each]["slider_ids"]))
        sliders = [each for each in self.widgets[player]["slider_ids"] if self._is_linear(each)]
        end, uniform = time.monotonic() + seconds, self.random.uniform
        save_at, pause = end - uniform(0, seconds), uniform(0, WATCHING[1])
        while time.monotonic() + pause < end:
            await asyncio.sleep(pause)
            dragging = uniform(*DRAGGING) * self.random.choice([0, 1])
            await self._drag(self.random.choice(sliders), dragging)
            await asyncio.sleep(AT_REST)
            await self._judge(player)
            if time.monotonic() > save_at:
                file = {"type": "notebook", "format": "json", "content": self.notebook}
                await self.fetch(f"{self.url}/api/contents/{self.lesson.name}", "PUT", file)
                save_at = end + seconds
            pause = uniform(*WATCHING)

    async def _drag(self, slider: str, seconds: float) -> None:
        """Go to a random place on the track. As in ipywidgets, each value waits for an answer."""
        state, began = self.widgets[slider], time.monotonic()
        first, last, share = state["value"], self.random.uniform(state["min"], state["max"]), 0.0
        while share < 1:
            sent = time.monotonic()
            share = min(1, (sent - began + DRAG_INTERVAL) / (seconds + DRAG_INTERVAL))
            update = {"method": "update", "state": {"value": first + share * (last - first)}}
            await self._ask("comm_msg", {"comm_id": slider, "data": update})
            self.moves.append(time.monotonic() - sent)
            await asyncio.sleep(DRAG_INTERVAL - self.moves[-1])

    async def _judge(self, player: str) -> None:
        request = {"method": "custom", "content": {"judge": self.widgets[player]["revision"]}}
        await self._ask("comm_msg", {"comm_id": player, "data": request})

    async def _ask(self, kind: str, content: Any, metadata: Any = None) -> list[Any]:
        """Send one message, follow the widgets until the kernel is idle, and return the outputs."""
        message, outputs = self.session.msg(kind, content, metadata=metadata), []
        packed = serialize_msg_to_ws_v1(message, "shell", self.session.pack)
        await self.socket.write_message(packed, binary=True)
        while frame := await self.socket.read_message():
            parts = deserialize_msg_from_ws_v1(frame)[1]
            header, parent, _, reply = map(json.loads, parts[:4])
            match header["msg_type"]:
                case "error":
                    raise RuntimeError(f"A cell failed for {self.name}: {reply['evalue']}")
                case "comm_open" | "comm_msg":
                    state = self.widgets.setdefault(reply["comm_id"], {"revision": 0})
                    state |= reply["data"].get("state", {})
                    state["revision"] += ["scene"] in reply["data"].get("buffer_paths", [])
                case "display_data" | "execute_result" | "stream":
                    outputs.append(
                        nbformat.v4.output_from_msg({"header": header, "content": reply})
                    )
                case "status" if parent.get("msg_id") == message["msg_id"]:
                    if reply["execution_state"] == "idle":
                        return outputs
        raise RuntimeError(f"The kernel of {self.name} closed its connection")

    async def _answers(self, url: str) -> bool:
        try:
            return b"version" in await self.fetch(url)
        except HTTPClientError:
            return False

    def _players(self) -> list[str]:
        return [comm for comm, state in self.widgets.items() if "slider_ids" in state]

    def _is_linear(self, slider: str) -> bool:
        return self.widgets[slider]["_model_name"] == "FloatSliderModel"

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"token {self.token}"}
