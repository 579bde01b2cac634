"""FFmpeg takes the noise from five frames of 640 by 360. Each run is a whole process."""

import shutil
import subprocess

from timing import best_of, lacks, report, seconds_of

if not shutil.which("ffmpeg"):
    raise lacks("Debian's ffmpeg")

ROW = 640
COMMAND = (
    f"ffmpeg -v error -init_hw_device opencl=o:0.0 -filter_hw_device o -f lavfi -i testsrc2=s={ROW}x360 -frames:v 5 "
    "-vf format=yuv420p,hwupload,nlmeans_opencl=s=8,hwdownload,format=yuv420p -f rawvideo -"
).split()
frames = b""


def denoise() -> None:
    global frames
    frames = subprocess.run(COMMAND, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout


first, steady = seconds_of(denoise), best_of(denoise)
report(first, steady, [sum(frames[start : start + ROW]) for start in range(0, len(frames), ROW)])
