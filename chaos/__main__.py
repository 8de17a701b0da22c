import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from chaos.run import Plan, run

TITLES = {"single": "One of each service", "cluster": "Two of each service, on three NATS nodes"}


def main():
    parser = argparse.ArgumentParser("python -m chaos")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument("--only", choices=TITLES)
    parser.add_argument("--faults", nargs="+", default=(), metavar="FAULT", help="such as kill-chat")
    parser.add_argument("--stall", type=float, default=Plan.stall_seconds, help="seconds of a model's stall")
    parser.add_argument("--within", type=float, default=15, help="seconds allowed for each recovery")
    given = parser.parse_args()

    passed = True
    for name in [given.only] if given.only else TITLES:
        folder = Path(tempfile.mkdtemp(prefix="shoutan-chaos-"))
        print(f"\n{TITLES[name]}, seed {given.seed}. If it fails, its logs stay in {folder}", flush=True)
        plan = Plan(given.seed, name == "cluster", tuple(given.faults), given.stall)
        if judge(run(plan, folder), given.within):
            shutil.rmtree(folder)
        else:
            passed = False
    return 0 if passed else 1


def judge(report, within):
    came = Counter(visit.kind for visit in report.visits)
    served = Counter(visit.kind for visit in report.visits if visit.served)
    print("  Served in full:", ", ".join(f"{kind} {served[kind]} of {came[kind]}" for kind in sorted(came)))
    slow = [fault for fault, seconds in report.recoveries.items() if seconds > within]
    breaches = report.breaches | {f"service is back within {within:g} s": slow}
    for promise, cases in breaches.items():
        print(f"  FAIL {promise}: {len(cases)}, such as {cases[:5]}" if cases else f"  ok   {promise}")
    return not any(breaches.values())


sys.exit(main())
