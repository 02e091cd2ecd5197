#!/bin/sh
# mpirun for the shipped cases. They write only to their scratch folder, so root may run them.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
exec mpirun "$@"
