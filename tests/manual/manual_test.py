"""Runs the manual's examples, and checks its commands, keys and links against the product.

docs/developing.md says how to write an example. `-k PAGE` tests one page.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from functools import cache
from pathlib import Path

from page import Block, Page

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ.get("CAMTRIG_BUILD", SOURCE / "build")).resolve()
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
# Nothing can be written, only loopback reached, and no process outlives it.
SANDBOX = shlex.split(
    "bwrap --ro-bind / / --dev /dev --proc /proc --unshare-net --unshare-pid --die-with-parent"
)
SHOWN_ONLY = ("text", "json", "ini")


def require(condition: object, problem: str) -> None:
    if not condition:
        raise AssertionError(problem)


@cache
def camtrig(*words: str) -> str:
    command = [*SANDBOX, BUILD / "bin/camtrig", *words]
    return subprocess.run(command, capture_output=True, text=True).stdout


def run_in(folder: Path, script: str) -> None:
    (folder / "tmp").mkdir(exist_ok=True)
    # `cmake --install` lists what it has installed in the build folder.
    writable = [word for path in (folder, BUILD) for word in ("--bind", path, path)]
    script = f"{(HERE / 'terminal.sh').read_text()}\n{script}\nstop_daemon"
    outcome = subprocess.run(
        [*SANDBOX, *writable, "bash", "-c", script],
        cwd=folder,
        env={"PATH": f"{BUILD}/bin:/usr/bin:/bin", "HOME": folder, "TMPDIR": folder / "tmp"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    require(outcome.returncode == 0, outcome.stdout[-3000:])


@cache
def samples() -> tempfile.TemporaryDirectory:
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    for part in ("config", "examples", "proto", "processing/example"):
        shutil.copytree(SOURCE / part, Path(folder.name, part))
    Path(folder.name, "build").symlink_to(BUILD)
    run_in(Path(folder.name), (HERE / "samples.sh").read_text())
    return folder


def script_for(block: Block, folder: Path, commands: str) -> str:
    if block.language == "sh":
        return block.text
    if block.language == "python":
        return f"python3 -c {shlex.quote(block.text)}"
    require(block.language == "toml", f"line {block.line}: give a known language, or `not-run:`")
    file = block.file or f"line_{block.line}.toml"
    (folder / file).write_text(block.text)
    if file in commands:
        return ""
    return "\n".join(
        f"camtrig scan sim:still --config {file} --camera {camera}"
        " --set 'sim={width=640,height=480,frames=32}'"
        for camera in tomllib.loads(block.text).get("camera", ["main"])
    )


def run_examples(page: Page) -> None:
    blocks = [b for b in page.blocks if not b.excuse and b.language not in SHOWN_ONLY]
    if not blocks:
        return
    commands = "".join(block.text for block in blocks if block.language == "sh")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "reader")
        shutil.copytree(samples().name, folder, symlinks=True, copy_function=os.link)
        steps = [f"echo '== line {b.line}'\n{script_for(b, folder, commands)}" for b in blocks]
        run_in(folder, "\n".join(steps))


def key_patterns(stage: str | None) -> list[str]:
    if stage:
        stages = json.loads(camtrig("stages", "--json"))
        return [key["key"] for s in stages if s["name"] == stage for key in s["settings"]]
    keys = [setting["key"] for setting in json.loads(camtrig("settings", "--json"))]
    keys += [key.removeprefix("camera.NAME.") for key in keys]
    return [re.sub(r"[A-Z]+|(?<=rule\.)\w+", r"[\\w-]+", key) for key in keys]


def check_commands(text: str) -> None:
    """Each camtrig command in `text` exists, with its options and keys. None is run."""
    calls = r"(?:^|[(';|&] *|bin/)camtrig (job [a-z]+|[a-z]+)([^\n;|&#]*)"
    for command, rest in re.findall(calls, text.replace("\\\n", ""), re.MULTILINE):
        usage = camtrig(*command.split(), "--help")
        require(f"camtrig {command} " in usage, f"there is no command {command}")
        for option in re.findall(r"--[a-z][\w-]*", rest):
            require(re.search(rf"{option}(?![\w-])", usage), f"{command} has no {option}")
        stage = rest.split()[0] if rest and command in ("run", "job submit") else None
        for key in re.findall(r"""\s["']?([a-z][\w.]*)=""", rest):
            known = any(re.fullmatch(pattern, key) for pattern in key_patterns(stage))
            require(known, f"{command} has no key {key}")


def check_references(page: Page) -> None:
    for block in page.blocks:
        if block.excuse:
            print(f"not run: {page.path.name}:{block.line}: {block.excuse}")
            check_commands(block.text)
    for span in page.spans:
        check_commands(span)
        file = re.fullmatch(r"(\w+)/[\w/.]*", span)
        if file and (SOURCE / file[1] / "CMakeLists.txt").exists():
            require((SOURCE / span).exists(), f"there is no file {span}")
    for link in page.links:
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = page.path.parent / file if file else page.path
            require(target.exists(), f"{link} leads nowhere")
            require(not anchor or anchor in Page(target).anchors, f"{link} names no heading")


def check(page: Page) -> None:
    check_references(page)
    run_examples(page)


@unittest.skipIf(subprocess.run([*SANDBOX, "true"]).returncode, "it needs user namespaces")
class Manual(unittest.TestCase):
    def test_the_first_page_leads_to_every_other(self) -> None:
        linked = {SOURCE / link.partition("#")[0] for link in Page(PAGES[0]).links}
        self.assertEqual(set(PAGES[1:]) - linked, set())

    def test_each_kind_of_mistake_is_found(self) -> None:
        for text, complaint in {
            "```sh\ncamtrig info absent.cine && true\ntrue\n```": "absent.cine",
            "```sh\ncamtrig serve --set source=sim:nothing\n```": "nothing",
            "```toml\n[rule.motion]\nsensitivty = 2\n```": "sensitivty",
            "```python\nimport absent\n```": "absent",
            "    camtrig demo": "give a known language",
            "```sh not-run: x\ncamtrig cameras --all\n```": "no --all",
            "```sh not-run: x\ncamtrig serve --set befor=1\n```": "no key befor",
            "```sh not-run: x\ncamtrig run fpm a \\\n --set pre=1\n```": "no key pre",
            "`camtrig job drop 1`": "no command job drop",
            "`core/absent.hpp`": "no file",
            "[a](absent.md)": "leads nowhere",
            "[a](docs/rules.md#absent)": "names no heading",
        }.items():
            with self.subTest(text), self.assertRaisesRegex(AssertionError, complaint):
                check(Page(SOURCE / "mistake.md", text))


for path in PAGES:
    setattr(Manual, f"test_page_{path.stem}", lambda self, path=path: check(Page(path)))

if __name__ == "__main__":
    unittest.main()
