"""Runs the program of subject.cpp."""

import os
import resource
import subprocess

# The faults and the preloaded libraries are meant.
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
os.environ["ASAN_OPTIONS"] = "handle_segv=0:verify_asan_link_order=0"


def run(*arguments, under=(), status=0, **variables):
    environment = os.environ | {"OMP_NUM_THREADS": "2", "OMP_PROC_BIND": "false"} | variables
    command = [*under, os.environ["SUBJECT"], *arguments]
    done = subprocess.run(command, check=False, env=environment, capture_output=True, text=True, timeout=100)
    assert done.returncode == status, (done.returncode, done.stderr)
    return done
