#!/usr/bin/env bash
# Fails if an include runs against the layers, or if a folder of C or C++ is in
# none. A folder may include only itself and those before it in its list. Only
# src/files/linux_calls.cc may use what Linux or glibc adds to POSIX.
# Usage: tools/check_layers.sh [CHECKOUT]
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

library=(src/{files,base,numerics,table,scores,information,uncertainty,rule}
  src/solvers/{common,intervals,lloyd,exchange,floors,cuts,tree,cells}
  src/{fit,certify,evaluate,design,rebin} capi/{options,reports} capi)
# Tools see the library through its public header alone. Only src/files is
# compiled into the command too.
command=(src/files tools/cli/{io/text,io,summary,html,data,design,commands}
  tools/{cli,cli_mpi})
alone=(tools/{common,reference} capi/mpi capi/r/src)
wrong=0

# check ALLOWED FOLDER...: each may also include the folders that ALLOWED lists.
check() {
  local allowed=$1 folder name
  shift
  for folder in "$@"; do
    name=${folder#src/}
    allowed+="|${name#tools/cli/}"
    if { grep -HnsE '^#include "[^"]+/' "$folder"/*.{h,cc,c} || true; } |
      grep -vE "#include \"($allowed)/[^/]+\""; then
      wrong=1
    fi
  done
}

check files "${library[@]}"
check io "${command[@]}" # A format uses the readers' interface, which lists it.
for folder in "${alone[@]}"; do check none "$folder"; done

known=$(printf '%s\n' "${library[@]}" "${command[@]}" "${alone[@]}")
if find src capi tools/cli -name '*.cc' -printf '%h\n' | sort -u |
  grep -vxF "$known"; then
  wrong=1
fi

linux='"/(proc|sys)/|<(linux/|sys/(prctl|syscall|auxv|sysinfo))|sched_[gs]etaffinity'
linux+='|\bmadvise|TEMP_FAILURE_RETRY|O_TMPFILE|memfd_create|pthread_\w+_np'
if grep -rnE "$linux" src capi tools/cli --include='*.c' --include='*.cc' \
  --include='*.h' --exclude=linux_calls.cc; then
  wrong=1
fi

if ((wrong)); then
  echo "The lines or folders above are outside the layers." >&2
  exit 1
fi
