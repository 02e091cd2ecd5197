#!/bin/sh
# The bundle's gnuplot. It loads no GPU driver, so it can have its own C library and loader.
here=${0%/*}
exec "$here/loader" --library-path "$here" "$here/program" "$@"
