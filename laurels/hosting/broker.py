"""The embedded broker: Kombu's folder of messages, made safe against files that are only half written."""

from queue import Empty

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    # Without fan-out there is no file of bindings for a killed process to leave broken.
    supports_fanout = False

    def _get(self, queue: str, timeout: float | None = None) -> object:
        try:
            return super()._get(queue)  # type: ignore[no-untyped-call]
        except ValueError:  # Kombu reads without waiting for the writer, and this would stop the worker.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
