"""Runs a file of scenarios against the simulation in its ROS domain, and exits with 1 if any fails."""

from __future__ import annotations

import time
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from pydantic import Field
from rclpy.parameter import Parameter

from sage_nav.errors import BadInput, MissingDependency
from sage_nav.robots import load_robot
from sage_nav.ros import topics
from sage_nav.ros.node import DISCOVERY_S, RobotParameters, SageNode, run_node
from sage_nav.ros.scenarios.scenario import read_scenarios
from sage_nav.ros.simulated_base import refuse_a_real_base


class ScenariosParameters(RobotParameters):
    file: str = Field(min_length=1)
    entity: str = topics.ROBOT_ENTITY
    start_timeout_s: float = Field(900.0, gt=0)  # Isaac Sim compiles its shaders at its first start


def _run_all() -> NoReturn:
    node, all_heard_s = SageNode("sage_scenarios"), time.monotonic() + DISCOVERY_S
    parameters = node.read_parameters(ScenariosParameters)
    node.set_parameters([Parameter("use_sim_time", value=True)])
    scenarios, robot = read_scenarios(Path(parameters.file)), load_robot(parameters.robot).simulated()
    if not find_spec("simulation_interfaces"):
        raise MissingDependency("scenarios need the ROS package simulation_interfaces: install it")
    from sage_nav.ros.scenarios.errands import Errands
    from sage_nav.ros.scenarios.simulation import Failure, Simulation
    from sage_nav.ros.scenarios.trial import Trial

    simulation = Simulation(node, parameters.entity)
    errands = Errands(node, robot, simulation)
    wanted = f"a navigator, and a simulator that has /clock, {topics.SIM_COMMAND} and simulation_interfaces"
    simulation.wait_for(lambda: simulation.is_up() and errands.is_up(), wanted, parameters.start_timeout_s)
    node.spin_for(all_heard_s - time.monotonic())

    failures = 0
    for scenario in scenarios:
        _refuse_a_real_robot(node, parameters.robot)
        trial = Trial(scenario, robot, simulation, errands)
        try:
            trial.run()
            print(f"PASS {scenario.name!r} in {trial.elapsed_s:.1f} s", flush=True)
        except Failure as failure:
            failures += 1
            print(f"FAIL {scenario.name!r}: {failure}", flush=True)
    caveat = f" Nothing counts contacts on {topics.SIM_CONTACTS}." if simulation.contacts is None else ""
    print(f"{len(scenarios) - failures} of {len(scenarios)} scenarios passed.{caveat}", flush=True)
    raise SystemExit(Failure.exit_status if failures else 0)


def _refuse_a_real_robot(node: SageNode, robot_name: str) -> None:
    """Instructions, and the release of the e-stop, reach every navigator in the namespace."""
    refuse_a_real_base(node, robot_name)
    if node.count_publishers(topics.STATUS) > 1:
        raise BadInput("a second navigator would hear the scenarios; simulate under another ROS_DOMAIN_ID")


def _run_or_be_interrupted() -> NoReturn:
    try:
        _run_all()
    except KeyboardInterrupt:  # for any other node, that is an orderly end
        raise SystemExit("error: the scenarios were interrupted") from None


def main() -> int:
    return run_node(_run_or_be_interrupted)


if __name__ == "__main__":
    raise SystemExit(main())
