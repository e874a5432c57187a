"""`make check-install`: installs a wheel, and then the git repository, in new environments, and runs each job."""

import json
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def check(requirement, folder):
    venv.create(folder / "env", with_pip=True, upgrade_deps=True)
    scripts = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)

    def run(program, *arguments):
        command = [scripts / program, *arguments]
        return subprocess.run(
            command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    run("python", "-m", "pip", "install", "--quiet", "-c", ROOT / "requirements.txt", requirement)
    run("styleseam", "predict", "-i", "changes", "-o", "out")
    assert "hard" in run("python", "-m", "pan_eval", "changes", "-p", "out", "-t", "changes")
    assert (
        json.loads(run("styleseam", "analyze", "allotment.md", "--json", "--html", "report.html"))[
            "authors"
        ]
        > 1
    )
    assert "Change of author" in (folder / "report.html").read_text(encoding="utf-8")
    assert json.loads(
        run("styleseam", "verify", "authors/formal/bees.txt", "questioned.txt", "--json")
    )["same"]
    run("styleseam", "authors", "add", "index", "authors")
    answer = json.loads(run("styleseam", "attribute", "index", "questioned.txt", "--json"))
    assert answer["candidates"][0]["author"] == "formal"
    run(
        "styleseam",
        "compare",
        "authors",
        "questioned.txt",
        "--distance",
        "style",
        "--html",
        "compare.html",
    )
    assert "<svg" in (folder / "compare.html").read_text(encoding="utf-8")
    print(f"Works: {requirement}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", name, ROOT],
            check=True,
        )
        check(next(Path(name).glob("*.whl")), Path(name, "wheel"))
        check(f"git+{ROOT.as_uri()}", Path(name, "git"))
