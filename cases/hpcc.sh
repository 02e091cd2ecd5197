#!/bin/sh
# For hpcc.ini: hpcc.sh prepare|run|version
set -eu
here=$PWD
cd "$ARCHBENCH_SCRATCH"
block=192

# The matrix grows with the cores, and never takes over three quarters of the memory.
order() {
    case $ARCHBENCH_SIZE in
    tiny) for_one_core=500 ;;
    small) for_one_core=2000 ;;
    standard) for_one_core=5000 ;;
    *) for_one_core=1e9 ;;
    esac
    awk -v one="$for_one_core" -v cores="$ARCHBENCH_CORES" -v bytes="$ARCHBENCH_MEMORY" -v block=$block 'BEGIN {
        n = one * sqrt(cores); most = sqrt(0.75 * bytes / 8)
        print int((n < most ? n : most) / block) * block }'
}

# The grid of ranks is as square as their number allows.
rows() {
    awk -v cores="$ARCHBENCH_CORES" 'BEGIN { p = int(sqrt(cores)); while (cores % p) p--; print p }'
}

blas() {
    ldd "$(command -v hpcc)" | awk 'tolower($1) ~ /blas|blis|mkl|armpl/ { print $3; exit }' |
        xargs -r readlink -f
}

case $1 in
prepare)
    case $(blas) in
    */blas/libblas*)
        echo "hpcc has only the reference BLAS, which is many times too slow; install libopenblas0-serial"
        exit 1
        ;;
    esac
    # hpcc reads the first word of each line.
    cat >hpccinf.txt <<END
-
-
unused.out
8 output to its own file
1 order
$(order)
1 block
$block
0 ranks by rows
1 grid
$(rows)
$((ARCHBENCH_CORES / $(rows)))
16.0 the most that the scaled residual may be
1 way to factor a panel
2 right-looking
1 width at which recursion stops
4
1 number of parts of a panel
2
1 way to recurse
1 Crout
1 broadcast
1 modified ring
1 depth of look-ahead
1
2 mixed swapping
$block from this many columns
0 L transposed
0 U transposed
1 with equilibration
8 alignment
-
0 further sizes for PTRANS
0
0 further blocks for PTRANS
0
END
    ;;
run)
    rm -f hpccoutf.txt
    sh "$here/mpi.sh" -n "$ARCHBENCH_CORES" hpcc
    cat hpccoutf.txt
    ;;
version)
    echo "N=$(sed -n 6p hpccinf.txt) on $ARCHBENCH_CORES ranks, with $(blas)"
    ;;
esac
