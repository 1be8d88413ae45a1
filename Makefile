PYTHON ?= python3
PYTHON_VERSION := $(shell $(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])')
INSTALL := -m pip install --quiet --constraint constraints/pins.txt
PACKAGING := pyproject.toml setup.py constraints/pins.txt

# A sourced ROS workspace must not leak into the virtual environments.
unexport PYTHONPATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH

.PHONY: setup demo test test-python test-office test-ros ros-build lint

setup: .venv/has-all

demo: .venv/has-sim
	.venv/bin/sage-nav demo

# Two jobs at a time; the live ROS tests then need the machine to themselves.
test: .venv/has-all
	$(MAKE) --jobs 2 --output-sync test-python test-office $(ROS_BUILD)
	$(MAKE) test-ros

lint: .venv/has-all
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

.venv/pyvenv.cfg .venv-ros/pyvenv.cfg:
	$(PYTHON) -m venv $(@D)

.venv/has-sim .venv/has-all: .venv/has-%: $(PACKAGING) | .venv/pyvenv.cfg
	.venv/bin/python $(INSTALL) --editable '.[$*]'
	.venv/bin/python -m compileall -q sage_nav
	.venv/bin/sage-nav prepare --no-models
	touch $@

test-python: .venv/has-all
	env -u SAGE_NAV_OFFICE_MAP .venv/bin/python -m pytest --ignore test/ros/live

# The map of the office capture takes minutes to build, so all tests that need it share one.
ifdef SAGE_NAV_DATA
export SAGE_NAV_OFFICE_MAP ?= $(CURDIR)/out/office
endif
ifeq ($(SAGE_NAV_OFFICE_MAP),$(CURDIR)/out/office)
test-office test-ros: out/office
endif

# One thread, as it runs beside the other tests; and a cache of its own, as Numba's has no lock.
out/office: $(shell find sage_nav -name '*.py' -not -path 'sage_nav/ros/*') | .venv/has-all
	mkdir -p out
	OMP_NUM_THREADS=1 NUMBA_NUM_THREADS=1 NUMBA_CACHE_DIR=out/kernels \
		.venv/bin/sage-nav build "$(SAGE_NAV_DATA)/office_rgbd" -o $@

test-office: .venv/has-all
	.venv/bin/python -m pytest -p no:cacheprovider test/mapping/test_office.py

# The ROS wheels re-execute every Python beside them, so they get an environment of their own.
IN_ROS := env -u LD_LIBRARY_PATH PATH="$(CURDIR)/.venv-ros/bin:$$PATH" AMENT_PREFIX_PATH="$(CURDIR)/.venv-ros"

# Their CMake exports name include folders of the machine that built them.
.venv-ros/has-ros: $(PACKAGING) constraints/ros-wheels.txt | .venv-ros/pyvenv.cfg
	.venv-ros/bin/python $(INSTALL) --requirement constraints/ros-wheels.txt --editable '.[sim,llm,speech]' pytest
	sed -i 's|"/opt/python/[^"]*"|""|' .venv-ros/share/*/cmake/*generator_pyExport.cmake
	touch $@

ros-build: .venv-ros/has-ros
	$(IN_ROS) colcon --log-base out/ros/log build --paths . test/ros/outside_interfaces/* \
		--build-base out/ros/build --install-base out/ros/install \
		--cmake-args -DBUILD_TESTING=OFF -DCMAKE_INSTALL_MESSAGE=NEVER -DCMAKE_RULE_MESSAGES=OFF
	$(IN_ROS) sh -c '. out/ros/install/setup.sh && cd out && sage-nav prepare --no-models'

ifneq ($(filter Linux-x86_64-3.10 Linux-x86_64-3.11 Linux-x86_64-3.12 Linux-x86_64-3.13,$(shell uname -s)-$(shell uname -m)-$(PYTHON_VERSION)),)
ROS_BUILD := ros-build
# `python -m pytest` would put the source sage_nav/ ahead of the installed one and its generated messages.
# These tests race real processes over DDS, so one that fails is shown, and then gets a second run.
test-ros: ros-build
	$(IN_ROS) sh -c '. out/ros/install/setup.sh && { pytest test/ros/live || pytest test/ros/live --last-failed; }'
else
test-ros:
	@echo "Skipping the ROS tests: the ROS wheels exist only for Python 3.10 to 3.13 on x86-64 Linux."
endif
