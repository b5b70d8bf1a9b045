"""pip installs the package, with no network, into a fresh virtual environment outside the checkout.

Each way compiles the library, here unoptimised to save time. The manual's commands use the default.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import venv

import pytest

import sleet
from harness import BUILD, SOURCE, clean_env

BACKEND = SOURCE / "bindings/python/backend"
TAKE = "import sleet, sys; print(sleet.Generator(store=sys.argv[1], worker=3).next() >> 12 & 1023)"


def run(*command, cwd, env=None, status=0):
    done = subprocess.run(command, cwd=cwd, env={**clean_env(cwd), **(env or {})}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == status, done.stdout
    return done.stdout


def pip(*arguments, cwd, env=None, status=0):
    offline = {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull, "PIP_NO_CACHE_DIR": "1"}
    return run(sys.executable, "-B", "-m", "pip", *arguments, cwd=cwd, status=status,
               env={**offline, "CFLAGS": "-O0 -pipe", **(env or {})})


def install(what, where, cwd=None, **how):
    """Returns the new environment's interpreter. pip runs under it, but is not copied into it."""
    venv.create(where / "venv", symlinks=True)
    python = where / "venv/bin/python"
    pip("--python", python, "install", "--no-compile", what, cwd=cwd or where, **how)
    return python


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    hook = "import sleet_backend, sys; print(sleet_backend.build_sdist(sys.argv[1]))"
    return folder / run(sys.executable, "-B", "-c", hook, folder, cwd=SOURCE,
                        env={"PYTHONPATH": str(BACKEND)}).strip()


@pytest.fixture(scope="module")
def installed(sdist, tmp_path_factory):
    """An environment with the wheel, which is built from the sdist alone."""
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", sdist, cwd=folder)
    (wheel,) = folder.glob(f"sleet_id-{sleet.__version__}-cp311-abi3-linux_*.whl")
    install(wheel, folder)
    return folder / "venv"


def test_the_wheel_has_every_store(installed, host, redis_server, postgres_server):
    for store in host.state, redis_server.url, postgres_server.url:
        assert run(installed / "bin/python", "-c", TAKE, store, cwd=host.dir).endswith("3\n")


def test_the_wheel_has_its_types_and_exports_only_the_module(installed, host):
    (package,) = installed.glob("lib/*/site-packages/sleet")
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()
    symbols = run("nm", "-D", "--defined-only", "-j", package / "_native.abi3.so", cwd=host.dir)
    assert symbols.split() == ["PyInit__native"]


def test_the_wheel_holds_the_same_store_scripts_as_the_library(installed):
    (module,) = installed.glob("lib/*/site-packages/sleet/_native.abi3.so")
    sources = [*BUILD.glob("embedded/redis_*.c"), *BUILD.glob("embedded/postgres_*.c")]
    assert sources
    for source in sources:
        script = bytes.fromhex(source.read_text().split('"')[1].replace("\\x", ""))
        assert script + b"\0" in module.read_bytes(), source.stem


def test_pip_install_at_the_root_works_without_the_stores_libraries(host, redis_server):
    env = {"PKG_CONFIG_LIBDIR": os.devnull, "HOME": str(host.home),
           "PYTHONDONTWRITEBYTECODE": "1"}
    python = install(".", host.dir, cwd=SOURCE, env=env)
    assert run(python, "-c", TAKE, host.state, cwd=host.dir) == "3\n"
    assert "UnsupportedError" in run(python, "-c", TAKE, redis_server.url, cwd=host.dir, status=1)


def test_pip_installs_from_a_git_repository(host, sdist):
    """Made from the sdist's files, since the tree under test need not be committed, or in git."""
    with tarfile.open(sdist) as archive:
        archive.extractall(host.dir)
    (repository,) = host.dir.glob("sleet_id-*")
    (repository / "PKG-INFO").unlink()
    shutil.copy(SOURCE / ".gitignore", repository)
    identity = "-c", "user.name=test", "-c", "user.email=test@localhost"
    for command in ["init"], ["add", "."], [*identity, "commit", "-m", "All"]:
        run("git", *command, cwd=repository)
    python = install(f"git+file://{repository}", host.dir,
                     env={"SLEET_WITH_REDIS": "off", "SLEET_WITH_POSTGRES": "off"})
    assert run(python, "-c", TAKE, host.state, cwd=host.dir) == "3\n"


@pytest.mark.parametrize("env, complaint", [
    ({"CC": "no-such-cc"}, "the C compiler no-such-cc is missing"),
    ({"SLEET_WITH_REDIS": "ON", "PKG_CONFIG_LIBDIR": os.devnull}, "to find hiredis"),
])
def test_a_build_that_cannot_work_says_why(host, env, complaint):
    hook = "import sleet_backend, sys; sleet_backend.build_wheel(sys.argv[1])"
    assert complaint in run(sys.executable, "-B", "-c", hook, host.dir, cwd=SOURCE, status=1,
                            env={"PYTHONPATH": str(BACKEND), **env})
