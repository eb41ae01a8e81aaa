# shellcheck shell=bash
# Comes before a page's examples, and does what their reader would.
set -euo pipefail
daemon=

stop_daemon() {
  [[ -n $daemon ]] || return 0
  kill "$daemon"
  wait "$daemon"
}

# A failure ends the page even where `set -e` would let it pass, as before `&&`.
camtrig() {
  case $1 in
    serve) # It stays up, as in a terminal of its own.
      stop_daemon
      env camtrig "$@" &
      daemon=$!
      until command camtrig status 2>/dev/null | grep -w armed; do
        kill -0 "$daemon" || exit
        sleep 0.1
      done
      ;;
    watch) timeout 0.5 camtrig "$@" || (($? == 124)) || exit ;;
    *) command camtrig "$@" || exit ;;
  esac
}
