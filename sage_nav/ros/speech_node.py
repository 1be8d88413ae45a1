"""Speech on ROS: sound in, instructions out, and the replies said aloud."""

from __future__ import annotations

import time
from array import array
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
from pydantic import Field
from std_msgs.msg import String

from sage_nav.errors import BadInput, MissingDependency
from sage_nav.geometry import Array
from sage_nav.language.speech import Heard, Listener, PcmDecoder, Recogniser, Talker, Voice, priming_words
from sage_nav.language.speech.devices import Microphone, play
from sage_nav.msg import NavigationStatus
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.node import SageNode, run_node
from sage_nav.scene import Notebook, load_map
from sage_nav.settings import load_settings
from sage_nav.userfiles import StrictModel

_STEP_S = 0.03
_KEPT_MESSAGES = 200
_MAX_MESSAGE_S = 30
_APOLOGIES = {"unclear": "Sorry, I did not catch that.", "late": "Sorry, I heard that too late."}


class SpeechParameters(StrictModel):
    map: str = ""  # whose words to expect
    settings: str = ""
    microphone: str = ""
    speaker: str = ""
    audio_topic: str = ""  # instead of the microphone
    audio_type: str = Field("audio_common_msgs/msg/AudioData", pattern=r"^\w+/msg/\w+$")
    audio_rate_hz: int = Field(16_000, ge=8_000, le=192_000)
    audio_channels: int = Field(1, ge=1, le=32)


class SpeechNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_speech")
        self._parameters = parameters = self.read_parameters(SpeechParameters)
        settings = load_settings(Path(parameters.settings) if parameters.settings else None).speech
        self._notebook = Notebook.of(parameters.map, load_map(parameters.map)) if parameters.map else None
        self._recogniser = Recogniser(settings, self._words())
        self._workers = {name: ThreadPoolExecutor(1, name) for name in ("stop", "sentence", "voice")}
        self._failures: SimpleQueue[BaseException] = SimpleQueue()
        self._listener = Listener(
            self._recogniser, self._on_heard, partial(self._submit, "stop"), partial(self._submit, "sentence")
        )
        self._talker = self._make_talker(settings.voice) if settings.voice else None
        self._is_halted = False
        self._outcome, self._has_sent_stop = (0, ""), False

        self._instruction = self.create_publisher(String, topics.INSTRUCTION, qos.reliable())
        self.create_subscription(String, topics.REPLY, self._on_reply, qos.reliable())
        self.create_subscription(NavigationStatus, topics.STATUS, self._on_status, qos.latched(10))
        self._microphone = None if parameters.audio_topic else Microphone(parameters.microphone)
        if parameters.audio_topic:
            self._subscribe_to_audio()
        self.create_wall_timer(_STEP_S, self._step)
        self.get_logger().info(f'Listening. Begin with "{settings.wake_word}"; "stop" works alone.')

    def halt(self) -> None:
        self._is_halted = True
        if self._microphone:
            self._microphone.close()
        if self._talker:
            self._talker.hush()

    def _words(self) -> list[str]:
        if self._notebook is None:
            return []
        scene, taught = self._notebook.scene, [note.name for note in self._notebook.read().names]
        return taught + priming_words([*scene.regions, *scene.objects])

    def _make_talker(self, name: str) -> Talker | None:
        try:
            voice = Voice(name)
        except MissingDependency as error:  # Piper is GPL, so listening must not need it
            self.get_logger().warning(f"Replies will not be spoken: {error}")
            return None
        return Talker(
            voice, partial(self._play, voice.rate_hz), self._listener, partial(self._submit, "voice")
        )

    def _play(self, rate_hz: int, pieces: Iterator[Array]) -> None:
        try:
            play(pieces, rate_hz, self._parameters.speaker)
        except MissingDependency as error:
            self.get_logger().warning(str(error), throttle_duration_sec=60)

    def _subscribe_to_audio(self) -> None:
        parameters = self._parameters
        package, _, name = parameters.audio_type.split("/")
        message_type = messages.installed_type(package, name)
        if not (message_type and isinstance(getattr(message_type(), "data", None), array | np.ndarray)):
            raise BadInput(
                f"audio_type: {parameters.audio_type} is no installed message with an array `data`"
            )
        self._decoder, self._sequence = PcmDecoder(parameters.audio_rate_hz, parameters.audio_channels), 0
        self.create_subscription(
            message_type, parameters.audio_topic, self._on_audio, qos.best_effort(_KEPT_MESSAGES)
        )

    def _on_audio(self, message: Any, info: dict[str, Any]) -> None:
        data, parameters = bytes(message.data), self._parameters
        if len(data) > 2 * _MAX_MESSAGE_S * parameters.audio_rate_hz * parameters.audio_channels:
            self.get_logger().warning(f"Dropped a message with over {_MAX_MESSAGE_S} s of sound.")
            return
        before, self._sequence = self._sequence, info["publication_sequence_number"]  # None in some RMWs
        age_s = max(time.time() - info["source_timestamp"] / 1e9, 0.0)
        is_gap = bool(before) and self._sequence != before + 1
        self._listener.feed(self._decoder.decode(data), age_s, follows_gap=is_gap)

    def _step(self) -> None:
        if self._is_halted:
            return
        if not self._failures.empty():
            raise self._failures.get()  # a node that seems to listen and does not is worse than none
        for block in self._microphone.read() if self._microphone else ():
            self._listener.feed(block.samples, block.age_s, follows_gap=block.follows_gap)
        self._listener.check_for_silence()

    def _submit(self, worker: str, job: Callable[[], None]) -> None:
        self._workers[worker].submit(job).add_done_callback(self._keep_failure)

    def _keep_failure(self, job: Future[None]) -> None:
        if failure := job.exception():
            self._failures.put(failure)

    def _on_heard(self, heard: Heard) -> None:
        """On the worker's thread, so that nothing else that this node does delays a stop."""
        if self._is_halted:
            return
        if heard.kind in _APOLOGIES:
            self.get_logger().warning(
                f"Not carried out, {heard.kind}: {heard.text!r}", throttle_duration_sec=1
            )
            if self._talker and heard.text:
                self._talker.say(_APOLOGIES[heard.kind])
            return
        if self._talker:
            self._talker.hush()
        self._has_sent_stop = heard.kind == "stop"
        self._instruction.publish(String(data="stop" if heard.kind == "stop" else heard.text))
        self.get_logger().info(f"Heard {heard.kind}: {heard.text!r}")

    def _on_reply(self, reply: String) -> None:
        if self._talker and not self._is_halted:
            hint = f" Say {self._recogniser.wake_word} first." if reply.data.endswith("?") else ""
            self._talker.say(reply.data + hint)
        self._recogniser.prime(self._words())  # the reply may be to a name that was just taught

    def _on_status(self, status: NavigationStatus) -> None:
        self._listener.robot_is_active = status.state in (status.STATE_PLANNING, status.STATE_DRIVING)
        before, self._outcome = self._outcome, (status.errand, status.code)
        if status.state != status.STATE_CANCELLED or self._outcome == before:
            return
        if status.code == status.STOPPED and self._has_sent_stop:  # the listener knows of that one
            self._has_sent_stop = False
        else:
            self._listener.void_earlier_speech()


def main() -> int:
    return run_node(SpeechNode)


if __name__ == "__main__":
    raise SystemExit(main())
