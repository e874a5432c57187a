"""Installs styleseam in new environments, and runs each job there.

`make check-install` tries a wheel and the git repository, with the pinned dependencies.
`make check-lowest` tries a wheel with the lowest version of each dependency that it allows.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from benchmarks.app_client import RunningApp  # noqa: E402

# These tests reach every reader and figure, and the trunk on both of its back ends.
LIBRARY_TESTS = ["formats", "own_words", "comparison", "trunk", "test_atomic.py", "test_threads.py"]
TEST_TOOLS = ["faststylometry", "fpdf2", "psutil", "pytest", "python-docx"]


class Environment:
    """A new virtual environment, in a folder with the examples."""

    def __init__(self, folder, constraints):
        venv.create(folder / "env", with_pip=True, upgrade_deps=True)
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
        self.folder = folder
        self.constraints = constraints
        self.scripts = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")

    def run(self, line, *more):
        program, *arguments = line.split()
        command = [self.scripts / program, *arguments, *more]
        done = subprocess.run(
            command, cwd=self.folder, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        )
        return done.stdout

    def install(self, *requirements):
        self.run("python -m pip install --quiet --no-compile -c", self.constraints, *requirements)

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")


def run_each_job(environment):
    run = environment.run
    run("styleseam predict -i changes -o out")
    assert "hard" in run("python -m pan_eval changes -p out -t changes")
    analysis = json.loads(run("styleseam analyze allotment.md --json --html report.html"))
    assert analysis["authors"] > 1
    assert "evidence that a passage comes from" in environment.read("report.html")
    assert json.loads(run("styleseam verify authors/formal/bees.txt questioned.txt --json"))["same"]
    run("styleseam authors add index authors")
    answer = json.loads(run("styleseam attribute index questioned.txt --json"))
    assert answer["candidates"][0]["author"] == "formal"
    run("styleseam compare authors questioned.txt --distance style --html compare.html")
    assert "<svg" in environment.read("compare.html")
    run_the_app(environment)


def run_the_app(environment):
    """The app's pages, scripts and examples must all have come with the package."""
    with RunningApp(environment.folder / "app", python=environment.scripts / "python") as app:
        assert "What do you want to know?" in app.get("").text
        assert app.get("static/app.js").status == 200
        matching = app.post(app.new_form("class/example/0"), {"fast": "on"})
        assert len(app.result(app.post(matching))["submissions"]) == 4


def lowest_versions():
    """Returns a constraint for each dependency, at its lower bound."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["train"]
    bounds = (re.match(r"([\w-]+)>=([\d.]+)", requirement) for requirement in requirements)
    return "".join(f"{bound[1]}=={bound[2]}\n" for bound in bounds)


def check_pinned(wheel, scratch):
    for name, requirement in (("wheel", wheel), ("git", f"git+{ROOT.as_uri()}")):
        environment = Environment(scratch / name, ROOT / "requirements.txt")
        environment.install(requirement)
        run_each_job(environment)
        print(f"Works: {requirement}")


def check_lowest(wheel, scratch):
    constraints = scratch / "lowest.txt"
    constraints.write_text(lowest_versions(), encoding="utf-8")
    environment = Environment(scratch / "lowest", constraints)
    environment.install(f"{wheel}[train]", *TEST_TOOLS)
    run_each_job(environment)
    tests = [ROOT / "tests" / name for name in LIBRARY_TESTS]
    pytest = [environment.scripts / "python", "-m", "pytest", "-q", *tests]
    subprocess.run(pytest, cwd=ROOT, check=True)
    print("Works with the lowest versions.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", name, ROOT]
        subprocess.run(build, check=True)
        check = check_lowest if "--lowest" in sys.argv else check_pinned
        check(next(Path(name).glob("*.whl")), Path(name))
