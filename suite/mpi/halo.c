#include "suite/mpi/halo.h"

#include "base/sizes.h"
#include "benchmarks/rtm/noise.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

/* After the stencil's own. */
enum { OUTGOING = 1 + MEDIUM_ARRAYS + WAVE_ARRAYS, INCOMING };

enum { KERNEL_QUEUE, TRANSFER_QUEUE };
enum { PACKED, DOWNLOADED, UPLOADED };
enum { WAYS = 27 };

/* VTI differentiates p across z, and q along it. Only TTI has mixed derivatives, which need edges.
 */
static bool is_needed(int medium, int field, const int way[3]) {
    const int axes = abs(way[X]) + abs(way[Y]) + abs(way[Z]);
    if (medium == RTM_TTI)
        return axes == 1 || axes == 2;
    return axes == 1 && field == (medium == RTM_VTI && way[Z] != 0);
}

bool halo_define(struct halo *halo, const struct problem *problem, struct grid_split split,
                 const struct ranks *ranks, struct error *error) {
    const struct box box = noise_box(problem);
    *halo = (struct halo){ranks->all};
    for (int i = 0; i < 2 * WAYS; i++) {
        struct halo_piece piece = {{i % 3 - 1, i / 3 % 3 - 1, i / 9 % 3 - 1},
                                   .field = i / WAYS,
                                   .slot = halo->floats,
                                   .floats = 1};
        piece.neighbour = split_neighbour(split, ranks->team.member, piece.way);
        if (piece.neighbour < 0 || !is_needed(noise_medium(problem), piece.field, piece.way))
            continue;
        for (int axis = X; axis <= Z; axis++)
            piece.floats *= piece.way[axis] ? RTM_REACH : box_span(box, axis);
        if (piece.floats > INT_MAX)
            return FAIL(error,
                        "a face of %zu points is more than one message holds; use more ranks",
                        piece.floats);
        halo->pieces[halo->count++] = piece;
        halo->floats += piece.floats;
    }
    return true;
}

void halo_plan(const struct halo *halo, struct plan *plan) {
    const size_t bytes = halo->floats * sizeof(float);
    plan->buffer_bytes[OUTGOING] = plan->buffer_bytes[INCOMING] = bytes;
    plan->staging_bytes = size_max(plan->staging_bytes, 2 * bytes);
}

/* Open MPI and MPICH both have this call, but not in every release. */
bool halo_can_go_direct(const struct device_info *device) {
    int (*query)(void) = NULL;
    *(void **)&query = dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
    return text_equal(device->backend, "cuda") && query && query();
}

/* MPI keeps streams and events of the card's context until it ends, so that must outlive each row.
 */
void halo_go_direct(struct halo *halo, const struct device_info *device) {
    static struct device held;
    if (!held.info)
        device_open(&held, device);
    halo->is_direct = true;
}

/* A CPU's own buffers go to MPI. A card's pass through pinned memory, unless they go direct. */
static bool is_staged(const struct halo *halo, const struct job *job) {
    return !job->device->info->runs_cpu_kernels && !halo->is_direct;
}

static float *address_for_mpi(const struct halo *halo, const struct job *job, int buffer) {
    return is_staged(halo, job)
               ? (float *)job->staging.data + (buffer == INCOMING ? halo->floats : 0)
               : job->buffers[buffer].handle;
}

/* The points just inside the part go out, and those just outside it come in. */
static void move_pieces(const struct halo *halo, struct job *job, size_t step, int buffer) {
    const struct grid grid = stencil_grid(job->problem, job->variant, job->device->info);
    const struct rtm_sweep sweep = grid_sweep(&grid, grid_whole(&grid));
    const int64_t strides[] = {1, sweep.pitch, sweep.plane};
    const int64_t outward = buffer == INCOMING ? RTM_REACH : 0;
    for (const struct halo_piece *piece = halo->pieces; piece < halo->pieces + halo->count;
         piece++) {
        struct rtm_window window = {sweep.origin, sweep.plane, .slots = {piece->slot},
                                    .pitch = sweep.pitch};
        for (int axis = X; axis <= Z; axis++) {
            const int64_t inside = piece->way[axis] > 0 ? sweep.end[axis] - RTM_REACH : 0;
            window.origin += (inside + piece->way[axis] * outward) * strides[axis];
            window.size[axis] = piece->way[axis] ? RTM_REACH : sweep.end[axis];
        }
        window.kept_pitch = window.size[X];
        window.kept_plane = (int64_t)window.size[X] * window.size[Y];
        const int wave = STENCIL_PROPAGATION.wave + 2 * piece->field + (int)(step % 2);
        grid_launch_window(job, buffer == INCOMING ? "halo_unpack" : "halo_pack",
                           BUFFERS(wave, buffer, buffer), window);
    }
}

void halo_pack(const struct halo *halo, struct job *job, size_t step) {
    struct device *device = job->device;
    move_pieces(halo, job, step, OUTGOING);
    device_mark(device, PACKED);
    if (!is_staged(halo, job))
        return;
    device->queue = TRANSFER_QUEUE;
    device_await(device, PACKED);
    device_download(device, &job->buffers[OUTGOING], 0, address_for_mpi(halo, job, OUTGOING),
                    halo->floats * sizeof(float));
    device_mark(device, DOWNLOADED);
    device->queue = KERNEL_QUEUE;
}

/* Two ranks are neighbours in one way only, so the field tells their messages apart. */
void halo_send(struct halo *halo, struct job *job) {
    /* The last step's halo has been taken by then too, so its memory is free to receive. */
    device_wait_for(job->device, is_staged(halo, job) ? DOWNLOADED : PACKED);
    for (size_t i = 0; i < halo->count; i++) {
        const struct halo_piece *piece = &halo->pieces[i];
        MPI_Irecv(address_for_mpi(halo, job, INCOMING) + piece->slot, (int)piece->floats, MPI_FLOAT,
                  piece->neighbour, piece->field, halo->communicator, &halo->requests[2 * i]);
        MPI_Isend(address_for_mpi(halo, job, OUTGOING) + piece->slot, (int)piece->floats, MPI_FLOAT,
                  piece->neighbour, piece->field, halo->communicator, &halo->requests[2 * i + 1]);
    }
}

void halo_nudge(struct halo *halo) {
    MPI_Testall(2 * (int)halo->count, halo->requests, &(int){0}, MPI_STATUSES_IGNORE);
}

void halo_receive(struct halo *halo, struct job *job, size_t step) {
    struct device *device = job->device;
    MPI_Waitall(2 * (int)halo->count, halo->requests, MPI_STATUSES_IGNORE);
    if (is_staged(halo, job)) {
        device->queue = TRANSFER_QUEUE;
        device_upload(device, &job->buffers[INCOMING], 0, address_for_mpi(halo, job, INCOMING),
                      halo->floats * sizeof(float));
        device_mark(device, UPLOADED);
        device->queue = KERNEL_QUEUE;
        device_await(device, UPLOADED);
    }
    move_pieces(halo, job, step, INCOMING);
}
