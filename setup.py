"""What pip installs: the source tree with its data, and maps/ inside it. CMakeLists.txt does the same."""

from setuptools import find_namespace_packages, setup

setup(
    packages=[
        *find_namespace_packages(include=["sage_nav", "sage_nav.*"], exclude=["*.__pycache__"]),
        "sage_nav.maps.demo",
    ],
    package_dir={"sage_nav": "sage_nav", "sage_nav.maps.demo": "maps/demo"},
    package_data={"": ["*"], "sage_nav.maps.demo": ["**/*"]},
    include_package_data=False,
)
