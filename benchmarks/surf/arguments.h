/* What the driver passes to the kernels of every backend.
 *
 * A frame is a byte for each pixel. Its integral image has a row and a column of zeros first, and
 * wraps round at 2^32, which no box notices. A layer holds one filter's responses, at every
 * 2^shift-th pixel. A triple is three layers, whose middle one is searched for maxima; it has a bit
 * for each place of its coarsest layer. All triples share one bitmap, whose positions are cells.
 * The frames of a batch have these arrays one after another. */
#pragma once

#define SURF_LAYERS 12
#define SURF_TRIPLES 10

/* The 109 samples within 6 scales that give the orientation, and 3 of no weight. */
#define SURF_RING 112

/* A window of directions is 7 bins, or 60 degrees. The bins start at an odd angle, so that no edge
 * along or across the pixels lies between two. */
#define SURF_BINS 42
#define SURF_WINDOW 7
#define SURF_BIN_START 0.37F

/* Sample n is in region n % 16. */
#define SURF_REGIONS 16
#define SURF_SAMPLES 400
#define SURF_DESCRIPTOR 64

/* For so many headings over half a turn, a GPU takes the samples from the top row down. */
#define SURF_HEADINGS 32

/* The first octave's layers, which a GPU finds together in tiles of so many places a side. */
#define SURF_FINE_LAYERS 4
#define SURF_TILE 32

/* The cells that a GPU's thread searches. */
#define SURF_OWN_CELLS 8

/* The rows whose column sums the tuned CPU kernel finds at once. */
#define SURF_BAND 32

/* Places from `first` up to, and without, `end`. */
struct surf_span {
    uint32_t first, end;
};

struct surf_layer {
    uint32_t filter, shift;
    uint32_t pitch, start;          /* in the responses */
    struct surf_span columns, rows; /* where the filter lies within the frame */
    float weight;                   /* takes a determinant of box sums to one of grey from 0 to 1 */
};

struct surf_triple {
    uint32_t layers[3];
    uint32_t words_across, first_word;
    struct surf_span columns, rows; /* where all neighbours have a response */
};

/* A buffer. Offsets are in scales. */
struct surf_layout {
    float ring_x[SURF_RING], ring_y[SURF_RING], ring_weights[SURF_RING];
    float along[SURF_SAMPLES], across[SURF_SAMPLES], weights[SURF_SAMPLES];
    uint32_t orders[SURF_HEADINGS][SURF_SAMPLES]; /* sample << 16 | row << 8 | column */
    struct surf_layer layers[SURF_LAYERS];
    struct surf_triple triples[SURF_TRIPLES];
};

struct surf_frame {
    uint32_t width, height;
    uint32_t pitch; /* of the integral image */
    uint32_t responses, words;
    uint32_t capacity; /* points that are kept of each frame */
    float threshold;
    uint32_t number, batch; /* of the first frame, and the frames of a launch */
    uint32_t first, end;    /* the responses or cells of this launch */
};

struct surf_point {
    uint32_t cell;
    int32_t column, row; /* the nearest pixel */
    float x, y, scale, angle, response;
};
