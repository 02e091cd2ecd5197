/* The exchange of a part's halo with the ranks around it. */
#pragma once

#include "benchmarks/rtm/stencil.h"
#include "suite/mpi/ranks.h"
#include "suite/mpi/split.h"

/* Six faces and twelve edges, of p and of q. No stencil reaches a corner. */
enum { MOST_PIECES = 36 };

struct halo {
    MPI_Comm communicator;
    bool is_direct;
    size_t count, floats;
    struct halo_piece {
        int way[3];
        int neighbour, field;
        size_t slot, floats; /* among all that is sent, or received */
    } pieces[MOST_PIECES];
    MPI_Request requests[2 * MOST_PIECES];
};

/* False if a piece is too large for one message. */
bool halo_define(struct halo *halo, const struct problem *problem, struct grid_split split,
                 const struct ranks *ranks, struct error *error);
void halo_plan(const struct halo *halo, struct plan *plan);

/* Whether MPI can take them from the card's own memory, and having it do so. */
bool halo_can_go_direct(const struct device_info *device);
void halo_go_direct(struct halo *halo, const struct device_info *device);

/* A step's calls, in this order. What is queued between the first two runs during the exchange. */
void halo_pack(const struct halo *halo, struct job *job, size_t step);
void halo_send(struct halo *halo, struct job *job);
void halo_receive(struct halo *halo, struct job *job, size_t step);

/* Most MPIs move a message on only within a call. */
void halo_nudge(struct halo *halo);
