"""Runs pytest in several processes: python3 tests/shards.py JOBS [PYTEST ARGUMENTS]

Each process takes the next test that no other has, so they end together. The last line is
"N passed, N failed", where a test that killed its process counts as failed.
"""

import collections
import signal
import subprocess
import sys
import tempfile
from pathlib import Path


def main(jobs, arguments):
    with tempfile.TemporaryDirectory() as folder:
        logs = [Path(folder, f"{shard}.log") for shard in range(jobs)]
        command = [
            sys.executable,
            "-u",
            "-m",
            "pytest",
            "-q",
            *arguments,
            f"--claims={folder}",
        ]
        processes = []
        for shard, log in enumerate(logs):
            own = [f"--shard={shard}", f"--basetemp={folder}/{shard}.tmp"]
            with open(log, "w") as output:
                processes.append(subprocess.Popen(command + own, stdout=output, stderr=output))
        # Cut short, as by timeout(1), it still reports.
        signal.signal(signal.SIGTERM, lambda *_: [process.terminate() for process in processes])
        broken = [process.wait() != 0 for process in processes]
        for log in logs:
            print(log.read_text(errors="replace"), end="")

        counts = collections.Counter()
        for claim in Path(folder).glob("*.claim"):
            name, *outcomes = claim.read_text().splitlines()
            counts[outcomes[-1] if outcomes else "failed"] += 1
            if not outcomes:
                print(f"UNFINISHED {name}")
            elif outcomes[-1] == "failed":
                print(f"FAILED {name}\n" + claim.with_suffix(".why").read_text())

    failed = counts["failed"] or int(any(broken))
    print(f"{counts['skipped']} skipped\n{counts['passed']} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
