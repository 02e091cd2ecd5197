/* What the driver passes to the kernels of every backend.
 *
 * An MCU is 16 x 16 pixels: four blocks of Y, then one each of Cb and Cr. A segment is the MCUs
 * between two restart markers, and is coded on its own. Segments are numbered across all frames.
 *
 *   coefficients  [segment][zigzag position][block of the MCU][MCU of the segment], 16 bits each
 *   slots         `slot_bytes` for each segment's code, before byte stuffing
 *   lengths       of that code
 *   sizes         of each segment in its stream: stuffed, with its marker, and the first with the
 * header offsets       the scan of the sizes streams       `stream_bytes` for each frame */
#pragma once

/* A restart costs about five bytes, so this many keep the cost under 1 % of a photograph. */
#define MJPEG_MCUS 32
#define MJPEG_MCU_BLOCKS 6
#define MJPEG_BLOCKS (MJPEG_MCUS * MJPEG_MCU_BLOCKS)

#define MJPEG_MOST_HEADER_BYTES 640

/* A code's entry has its length, with that of the value that follows it, in its low bits. Above
 * them is the code, with room for the value. */
#define MJPEG_LENGTH_BITS 5

/* Entries of AC symbols, 16 x run + size, are followed by those of DC sizes. */
#define MJPEG_END_OF_BLOCK 0x00
#define MJPEG_SIXTEEN_ZEROS 0xF0
#define MJPEG_DC_CODES 256
#define MJPEG_CODES 272

/* The tuned CPU kernels' scratch. */
#define MJPEG_SCRATCH_BYTES 65536

/* Pairs are for luma and chroma. Blocks of 64 are in row order. */
struct mjpeg_tables {
    float steps[2][64];
    float gains[2][64]; /* quantise the output of the fast transform */
    float basis[8][8];  /* [frequency][sample] */
    uint32_t codes[2][MJPEG_CODES];
    uint8_t header[MJPEG_MOST_HEADER_BYTES];
};

struct mjpeg_layout {
    uint32_t width, height;
    uint32_t pitch;             /* bytes from one row of RGB to the next */
    uint32_t mcus_across, mcus; /* of a frame */
    uint32_t segments;          /* of a frame */
    uint32_t all_segments;
    uint32_t first_segment; /* of a launch of the tuned GPU kernels */
    uint32_t header_bytes, slot_bytes, stream_bytes;
};
