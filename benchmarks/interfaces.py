"""What a ROS client waits for: the launch, and each interface. It needs `ros2 launch`; Nav2 is optional.

    python -m benchmarks.interfaces [--sites home 2000 20000] [--keep FOLDER] [--beside-a-base]

The sites are those of `commands`, in the built-in simulator. With --beside-a-base the launch is that of a
robot: the simulator is already running in place of its driver, on the same cores, and is not timed.

ready_s, cpu_s  From `ros2 launch` to the first status, and the CPU time of all its processes by then.
*_ms            From sending, or for a latched topic from subscribing, until the client has the answer: the
                first time, and the median of two more.
memory_mb       Each process's proportional share after an errand, or 20 s of it, once the map is indexed.
late_kernels    Those that Numba loaded or compiled in any node after the first status, from its own log.
"""

import argparse
import json
import os
import re
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil
import yaml

from benchmarks.commands import Place
from benchmarks.launched import launched

# isort: split
from nav_msgs.msg import OccupancyGrid
from nav_msgs.msg import Path as RosPath
from rclpy.action import ActionClient
from sage_nav.action import Navigate
from std_msgs.msg import Bool, String
from visualization_msgs.msg import MarkerArray

from sage_nav.ros import qos, topics

_DEADLINE_S = 120
_ERRAND_S = 20


class Client:
    def __init__(self, stack):
        self._stack, node = stack, stack.node
        self._replies, self._paths = [], []
        self.times_ms = defaultdict(list)
        node.create_subscription(String, topics.REPLY, self._replies.append, qos.reliable())
        node.create_subscription(RosPath, topics.PATH, self._paths.append, qos.latched())
        self._estop = node.create_publisher(Bool, topics.ESTOP, qos.reliable())
        self._action = ActionClient(node, Navigate, topics.NAVIGATE)
        self._until(lambda: self._action.server_is_ready() and self._estop.get_subscription_count())

    def read_latched(self):
        for name, kind in (("map", OccupancyGrid), ("sage_nav/markers", MarkerArray)):
            heard, began_s = [], time.monotonic()
            subscription = self._stack.node.create_subscription(
                kind, name, heard.append, qos.latched(), raw=True
            )
            self._note(name.rpartition("/")[2], began_s, heard.__len__)
            self._stack.node.destroy_subscription(subscription)

    def ask(self):
        began_s = self._say("where are you?")
        self._note("reply", began_s, lambda: any(reply.data.startswith("I am in") for reply in self._replies))

    def set_off_and_stop(self, text):
        began_s = self._say(text)
        self._note("path", began_s, lambda: any(path.poses for path in self._paths))
        self._note("velocity", began_s, lambda: any(any(command[1:]) for command in self._stack.commands))
        self._note("stop", self._say("stop"), lambda: self._stack.status.code == "stopped")

    def send_goal_and_cancel(self, text):
        began_s, feedback = time.monotonic(), []
        sent = self._action.send_goal_async(Navigate.Goal(instruction=text), feedback.append)
        self._note("goal", began_s, lambda: any(each.feedback.status.state == "driving" for each in feedback))
        began_s, result = time.monotonic(), sent.result().get_result_async()
        sent.result().cancel_goal_async()
        self._note("cancel", began_s, result.done)

    def press_estop(self):
        began_s = time.monotonic()
        self._estop.publish(Bool(data=True))
        self._note("estop", began_s, lambda: self._stack.status.code == "estop")
        self._estop.publish(Bool(data=False))
        self._until(lambda: self._stack.status.code != "estop")

    def _say(self, text):
        for heard in (self._replies, self._paths, self._stack.commands):
            heard.clear()
        self._stack.say(text)
        return time.monotonic()

    def _note(self, name, began_s, condition):
        self._until(condition)
        self.times_ms[f"{name}_ms"].append(round(1000 * (time.monotonic() - began_s)))

    def _until(self, condition):
        if not self._stack.wait(condition, _DEADLINE_S):
            raise RuntimeError(f"no answer:\n{self._stack.output()[-3000:]}")


def measure(stack, text):
    pids = stack.pids() | {"launch": stack.process.pid}
    processes = {name: psutil.Process(pid) for name, pid in pids.items()}
    cpu_s = sum(sum(process.cpu_times()[:4]) for process in processes.values())
    logged, client = len(stack.output()), Client(stack)
    for _ in range(3):
        client.ask()
        client.set_off_and_stop(text)
        client.send_goal_and_cancel(text)
        client.press_estop()
        client.read_latched()
    stack.say(text)
    stack.wait(lambda: stack.status.state in ("arrived", "failed"), _ERRAND_S)
    stack.wait(lambda: "The camera is ready" in stack.output(), _DEADLINE_S)
    return {
        "ready_s": round(stack.ready_s, 1),
        "cpu_s": round(cpu_s, 1),
        **{name: (first, statistics.median(later)) for name, (first, *later) in client.times_ms.items()},
        "errand": stack.status.state,
        "memory_mb": {name: process.memory_full_info().pss // 2**20 for name, process in processes.items()},
        "late_kernels": re.findall(r"\[cache\] data \w+ \w+ .*/([\w.]+)-", stack.output()[logged:]),
    }


def beside_a_base(place, folder):
    """The arguments of `launched`. The gate and the watchdog keep to the wall clock, as in a simulation."""
    nodes = ("sage_navigator", "sage_localizer", "sage_obstacles", "controller_server", "local_costmap")
    nodes += ("velocity_smoother", "collision_monitor")
    on_sim_time = {f"/**/{node}": {"ros__parameters": {"use_sim_time": True}} for node in nodes}
    (params_file := Path(folder, "params.yaml")).write_text(yaml.safe_dump(on_sim_time))
    base = ["python3", "-m", "sage_nav.ros.simulator_node", "--ros-args", "-p", "use_sim_time:=true"]
    base += ["-p", "robot:=diff_drive", "-p", f"map:={place.map_name}", "-p", f"start:={[*place.start]}"]
    return {"base": base, "sim": "none", "robot": "sim:diff_drive", "params_file": str(params_file)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sites", nargs="+", default=["home", "2000", "20000"])
    parser.add_argument("--keep")
    parser.add_argument("--beside-a-base", action="store_true")
    options = parser.parse_args()
    os.environ["NUMBA_DEBUG_CACHE"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        for site in options.sites:
            place = Place.named(site, options.keep or scratch)
            simulated = {"start": "{},{}".format(*place.start)}
            arguments = beside_a_base(place, scratch) if options.beside_a_base else simulated
            with launched(map=place.map_name, **arguments) as stack:
                print(json.dumps({"site": site, **measure(stack, place.text)}), flush=True)


if __name__ == "__main__":
    main()
