#!/bin/sh
# Hardens a 4-bit multiplier, damages every tenth gate, and shows before and after.
set -eu
source=examples/multiplier.bench
mkdir -p build

say() { printf '\n== %s\n' "$1"; }
show() { printf '\n$ %s\n' "$*"; "$@"; }

say "Before: the plain multiplier works, until a tenth of its gates turn malicious"
show limen run $source a=13 b=11
show limen faults $source --fault-rate 0.1

say "After: no internal failures are left, but the eight output gates still fail like any others"
show limen harden $source --fault-rate 0.1 --max-failure 1e-6 -o build/hardened.limen
show limen faults build/hardened.limen --fault-rate 0.1

say "With the outputs left as cables for a reliable reader, that floor is gone too"
show limen harden $source --fault-rate 0.1 --max-failure 1e-6 --outputs cables -o build/cables.limen
show limen run build/cables.limen a=13 b=11
show limen faults build/cables.limen --fault-rate 0.1
