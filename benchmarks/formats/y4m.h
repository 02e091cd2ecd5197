/* YUV4MPEG2 video of 8 bits: 4:2:0, 4:2:2, 4:4:4 or mono, in limited or full range. The format
 * names no colour matrix; that of BT.601 is taken, as ffmpeg does. */
#pragma once

#include "base/files.h"

struct frame_rate {
    unsigned frames, seconds;
};

struct y4m_video {
    size_t width, height;
    struct frame_rate rate;
    bool mono, full_range;
    int chroma_shift_x, chroma_shift_y;
    size_t frame_count;
    size_t *frame_offsets; /* in the file's view */
};

bool y4m_recognise(const struct file_view *file);

/* Reads no more than `most_frames`, and cuts the view after the last. Free the video in any case.
 * The error does not name the file. */
bool y4m_read(struct file_view *file, size_t most_frames, struct y4m_video *video,
              struct error *error);
void y4m_free(struct y4m_video *video);

/* A row as 8-bit RGB. A chroma sample colours all the pixels that it covers. */
void y4m_row(const struct file_view *file, const struct y4m_video *video, size_t frame, size_t row,
             unsigned char *rgb);
