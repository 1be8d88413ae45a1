"""The names by which the nodes find each other. All are relative to the launch's namespace."""

INSTRUCTION = "sage_nav/instruction"
NAVIGATE = "sage_nav/navigate"
STATUS = "sage_nav/status"
REPLY = "sage_nav/reply"
PATH = "sage_nav/path"
ESTOP = "sage_nav/estop"
REMOTE = "sage_nav/remote"  # a Unitree's own remote, as a Joy
PERMIT = "sage_nav/permit"  # from the navigator to the gate
GATE = "sage_nav/gate"  # from the gate to the navigator and the watchdog

# Where there is a gate, it alone listens to the public topics, and passes them on to the navigator:
# `ros2 topic pub --once` waits for only one listener, so a second could miss the message.
RELAYED_INSTRUCTION = "sage_nav/gate/instruction"
RELAYED_ESTOP = "sage_nav/gate/estop"

OBSTACLES = "sage_nav/obstacles"  # whatever the obstacle sensor gives, as a planar scan
KEEP_OUT_INFO = "sage_nav/keep_out_info"
FOLLOW_PATH = "follow_path"
LOCALIZER = "sage_localizer"  # a node
LIFECYCLE_MANAGER = "sage_lifecycle_manager"  # the node that starts our Nav2

# Velocities, in the order in which they pass: controller, smoother, collision monitor, gate.
RAW_COMMAND = "sage_nav/cmd_vel_raw"
SMOOTH_COMMAND = "sage_nav/cmd_vel_smooth"
GATE_COMMAND = "sage_nav/cmd_vel_in"

# A real base may be listening to `cmd_vel`, and a real Nav2 may be serving `follow_path`.
SIM_COMMAND = "sim/cmd_vel"
SIM_FOLLOW_PATH = "sim/follow_path"

SIM_BOX = "sim/box"
SIM_SILENCE = "sim/silence"
SIM_CONTACTS = "sim/contacts"

# Of simulation_interfaces. Like /clock they are outside the namespace, where Isaac Sim serves them.
RESET_SIMULATION = "/reset_simulation"
GET_ENTITY_STATE = "/get_entity_state"
SET_ENTITY_STATE = "/set_entity_state"
ROBOT_ENTITY = "/World/Robot"  # Isaac Sim knows an entity by its prim's path
