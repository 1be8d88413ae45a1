# The nodes' parameters, at their defaults. Copy this file and pass it as params_file:=FILE.
# The map, the robot and the simulated world come from the launch arguments. An unknown key is an error.
/**/sage_navigator:
  ros__parameters:
    settings: ""  # the file that the command line takes; empty means SAGE_NAV_SETTINGS, or the defaults
    follow_path_action: follow_path  # the launch file sets sim/follow_path for the built-in follower
    pose_timeout_s: 0.5  # the robot stops when a transform is older than this
    server_timeout_s: 3.0  # the errand fails when the FollowPath server is absent or silent for this long

/**/sage_follower:
  ros__parameters:
    pose_timeout_s: 0.5

/**/sage_simulator:
  ros__parameters:
    real_time_factor: 1.0
    seed: 0  # of the sensors' noise
