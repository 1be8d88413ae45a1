# A generic round differential-drive base.
name: diff_drive
radius_m: 0.2
height_m: 0.5
