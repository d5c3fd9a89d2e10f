"""Build the image if need be, and run a command in it on the current folder."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tzlocal import get_localzone_name

from lecture_utils.teaching.delivery.wheel import build_wheel
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.hashing import fingerprint
from lecture_utils.teaching.versions import PYTHON_VERSION, package_lists

# Students' code runs in the usual sandbox, inside the container. These options lift only what
# would stop that sandbox from starting, and add no privileges.
_ALLOW_SANDBOX = {
    "podman": ["unmask=/proc/*", "apparmor=unconfined", "label=disable"],
    "docker": [
        "systempaths=unconfined",
        "apparmor=unconfined",
        "label=disable",
        "seccomp=unconfined",
    ],
}


def run_in_container(arguments: list[str], base: str | None, packages: list[str]) -> int:
    """Run `course` with these arguments, and return its exit status."""
    if arguments[:1] != ["grade"]:
        raise CourseError(
            "Only grading needs the container: `course container grade ...`. Run every other "
            "command, such as `course mark`, without it."
        )
    if "--no-sandbox" in arguments:
        raise CourseError("With --no-sandbox, students' code could change any file in this folder.")
    inside = [_as_seen_inside(argument) for argument in arguments]
    engine = next(filter(shutil.which, _ALLOW_SANDBOX), None)
    if engine is None:
        raise CourseError(
            "This needs Podman or Docker. On Ubuntu, run `sudo apt install podman`. On a Mac or "
            "Windows, install Podman Desktop or Docker Desktop, and start it."
        )
    image = _image(engine, base or f"python:{PYTHON_VERSION}-slim", packages)
    return subprocess.run([engine, "run", *_run_options(engine), image, *inside]).returncode


def _as_seen_inside(argument: str) -> str:
    """The container sees only the current folder, so a path must lead there from it."""
    option, equals, value = argument.partition("=") if argument[:2] == "--" else ("", "", argument)
    here, path = Path.cwd().resolve(), Path(value).resolve()
    if not path.is_relative_to(here):
        raise CourseError(
            f"The container sees only the current folder, and {value} is outside it. Move it here, "
            "or run this from a folder that holds the solution, the download and --out."
        )
    is_path = os.sep in value or (value and path.exists())
    return option + equals + (path.relative_to(here).as_posix() if is_path else value)


def _image(engine: str, base: str, packages: list[str]) -> str:
    """The image's name comes from all that goes into it, so an update builds a new one."""
    wheel_name, wheel = build_wheel()
    recipe = Path(__file__).with_name("Containerfile").read_bytes()
    files = {"Containerfile": recipe, wheel_name: wheel, **package_lists(packages)}
    image = f"localhost/course-grader:{fingerprint(base, *files.values())}"
    if subprocess.run([engine, "image", "inspect", image], capture_output=True).returncode == 0:
        return image
    print("Building the image. The first time, this takes some minutes.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        options = ["--build-arg", f"BASE={base}", "--tag", image, "--file", "Containerfile"]
        if subprocess.run([engine, "build", *options, "."], cwd=folder).returncode:
            raise CourseError(
                f"{engine} could not build the image, for the reason above. It must be running, "
                "and able to reach the internet."
            )
    return image


def _run_options(engine: str) -> list[str]:
    options = ["--rm", "--network", "none", "--read-only", "--tmpfs", "/tmp"]
    options += ["--volume", f"{Path.cwd()}:/course"]
    options += ["--env", f"TZ={get_localzone_name() or 'UTC'}"]  # Late penalties depend on it.
    for setting in [*_ALLOW_SANDBOX[engine], "no-new-privileges"]:
        options += ["--security-opt", setting]
    # What it writes must belong to the marker. Podman and Docker Desktop see to that themselves.
    if engine == "docker" and sys.platform == "linux":
        options += ["--user", f"{os.getuid()}:{os.getgid()}"]
    if sys.stdout.isatty():
        options += ["--tty"]
    return options
