"""Configures lit. CMake passes the folders in as parameters."""

import glob
import os
import shlex
import shutil
import subprocess
import sys

import lit.formats

build = lit_config.params["build"]
toolkit = lit_config.params.get("toolkit", "")

config.name = "cuda-lint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "test", "lit")
root = os.path.dirname(os.path.dirname(config.test_source_root))

# The project's own style would apply to the fixes of the files that tests copy there.
os.makedirs(config.test_exec_root, exist_ok=True)
with open(os.path.join(config.test_exec_root, ".clang-format"), "w", encoding="utf-8") as style:
    style.write("DisableFormat: true\n")

folders = [os.path.join(build, "bin"), lit_config.params["filecheck"], lit_config.params["llvm"]]
config.environment["PATH"] = os.pathsep.join(folders + [os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = os.path.join(build, "test", "cache")
if toolkit:
    config.environment["CUDA_HOME"] = toolkit
for name in ("CUDA_HOME", "CUDA_PATH", "ASAN_OPTIONS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

marks = shlex.join([sys.executable, os.path.join(config.test_source_root, "check_marks.py")])
config.substitutions += [
    ("%check-marks", marks),
    ("%cmake", shlex.quote(lit_config.params["cmake"])),
    ("%build", shlex.quote(build)),
    ("%cc", shlex.quote(os.path.join(lit_config.params["llvm"], "clang"))),
    ("%python", shlex.quote(sys.executable)),
    ("%root", shlex.quote(root)),
    ("%toolkit-headers", shlex.quote(lit_config.params["toolkit-headers"])),
    # `%exits 1 COMMAND` fails unless COMMAND ends with exactly that status.
    ("%exits", """sh -c 'want=$0; "$@"; test $? = "$want"'"""),
]

nvcc = shutil.which("nvcc", path=os.pathsep.join(
    [os.environ["PATH"], "/usr/local/cuda/bin", os.path.join(toolkit, "bin")]))
if nvcc:
    config.available_features.add("nvcc")
    config.substitutions.append(("%nvcc", shlex.quote(nvcc)))
    if os.path.exists("/dev/nvidiactl"):
        config.available_features.add("gpu")

wheels = glob.glob(os.path.join(glob.escape(build), "packages", "*.whl"))
wheel_tools = os.path.join(root, "build-wheel", "toolchain")
if wheels and os.path.isdir(wheel_tools):
    config.available_features.add("wheel")
    config.substitutions += [("%wheel-tools", shlex.quote(wheel_tools)),
                             ("%wheel", shlex.quote(max(wheels, key=os.path.getmtime)))]
    # Some systems allow no namespaces.
    bwrap = [os.path.join(wheel_tools, "bin", "bwrap"), "--dev-bind", "/", "/", "--proc", "/proc"]
    if subprocess.run(bwrap + ["true"], capture_output=True).returncode == 0:
        config.available_features.add("bwrap")

for program in ("chromium", "dpkg-shlibdeps", "nvim", "pre-commit"):
    if shutil.which(program):
        config.available_features.add(program)
browser = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
           "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Chromium does not start as root otherwise.
browser += ["--no-sandbox"] * (os.geteuid() == 0)
config.substitutions.append(("%chromium", shlex.join(browser)))
if os.environ.get("CUDA_LINT_SLOW_TESTS"):
    config.available_features.add("slow")
if "ASAN_OPTIONS" in os.environ:
    config.available_features.add("sanitized")
