"""hashcat's own benchmark of MD5, as the time for a hundred million hashes. It tests its kernels first."""

import shutil
import subprocess
import time

from timing import lacks, report

if not shutil.which("hashcat"):
    raise lacks("Debian's hashcat")

COMMAND = "hashcat -b -m 0 -D 1 --backend-ignore-cuda --machine-readable --quiet".split()

start = time.perf_counter()
lines = subprocess.run(COMMAND, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True).stdout
hashes_per_second = float([line for line in lines.splitlines() if line.startswith("1:0:")][0].split(":")[-1])
report(time.perf_counter() - start, 1e8 / hashes_per_second, [1])
