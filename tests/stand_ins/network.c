/* Preloaded before MPI. As the second rank sends a halo, it does what $NETWORK says: "garbles" one
 * value, "dies" or "hangs". */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    const char *fault = rank == 1 ? getenv("NETWORK") : NULL;
    if (fault && strcmp(fault, "garbles") == 0)
        ((float *)buf)[0] += 1;
    if (fault && strcmp(fault, "dies") == 0)
        raise(SIGKILL);
    while (fault && strcmp(fault, "hangs") == 0)
        pause();
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}
