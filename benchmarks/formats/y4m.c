#include "benchmarks/formats/y4m.h"

#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define SIGNATURE "YUV4MPEG2 "

enum { LONGEST_LINE = 1024, LONGEST_SIDE = 1000000 };

bool y4m_recognise(const struct file_view *file) {
    return file->size >= strlen(SIGNATURE) && memcmp(file->data, SIGNATURE, strlen(SIGNATURE)) == 0;
}

/* Leaves the line empty at the end of the file. A pipe is not read beyond the line. */
static bool read_line(struct file_view *file, size_t *position, char line[LONGEST_LINE],
                      struct error *error) {
    for (size_t length = 0; length < LONGEST_LINE; length++) {
        line[length] = '\0';
        if (!file_view_reach(file, *position + 1, error))
            return false;
        if (*position == file->size)
            return length == 0 || FAIL(error, "is cut off inside a header; copy it again");
        const char next = (char)file->data[(*position)++];
        if (next == '\n' && length > 0)
            return true;
        line[length] = next ? next : '?';
    }
    return FAIL(error, "is damaged: a Y4M header has no end; export it again");
}

static bool read_colour_space(const char *name, struct y4m_video *video, struct error *error) {
    static const struct {
        const char *name;
        int shift_x, shift_y;
    } spaces[] = {{"420", 1, 1}, {"420jpeg", 1, 1}, {"420mpeg2", 1, 1}, {"420paldv", 1, 1},
                  {"422", 1, 0}, {"444", 0, 0},     {"mono", 0, 0}};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (text_equal(name, spaces[i].name)) {
            video->chroma_shift_x = spaces[i].shift_x;
            video->chroma_shift_y = spaces[i].shift_y;
            video->mono = text_equal(name, "mono");
            return true;
        }
    }
    return FAIL(
        error,
        "Y4M of kind %.20s is not supported; convert it: ffmpeg -i FILE -pix_fmt yuv420p video.y4m",
        name);
}

static struct frame_rate parse_rate(const char *text, struct frame_rate otherwise) {
    char *end = NULL;
    const unsigned frames = (unsigned)strtoul(text, &end, 10);
    const unsigned seconds = *end == ':' ? (unsigned)strtoul(end + 1, NULL, 10) : 0;
    return frames > 0 && seconds > 0 ? (struct frame_rate){frames, seconds} : otherwise;
}

static bool read_header(char *line, struct y4m_video *video, struct error *error) {
    *video = (struct y4m_video){.rate = {25, 1}, .chroma_shift_x = 1, .chroma_shift_y = 1};
    for (char *rest = line + strlen(SIGNATURE), *tag; (tag = strsep(&rest, " "));) {
        if (*tag == 'W')
            video->width = strtoul(tag + 1, NULL, 10);
        if (*tag == 'H')
            video->height = strtoul(tag + 1, NULL, 10);
        if (*tag == 'F')
            video->rate = parse_rate(tag + 1, video->rate);
        if (*tag == 'C' && !read_colour_space(tag + 1, video, error))
            return false;
        video->full_range |= text_equal(tag, "XCOLORRANGE=FULL");
    }
    return (video->width - 1 < LONGEST_SIDE && video->height - 1 < LONGEST_SIDE) ||
           FAIL(error,
                "is damaged: its Y4M header has no usable width and height; export it again");
}

static size_t chroma_width(const struct y4m_video *video) {
    return size_divide_up(video->width, (size_t)1 << video->chroma_shift_x);
}

static size_t chroma_bytes(const struct y4m_video *video) {
    return video->mono ? 0
                       : chroma_width(video) *
                             size_divide_up(video->height, (size_t)1 << video->chroma_shift_y);
}

static bool read_frame(struct file_view *file, const char *line, size_t *position,
                       struct y4m_video *video, struct error *error) {
    const size_t bytes = video->width * video->height + 2 * chroma_bytes(video);
    const size_t number = video->frame_count + 1;
    if (!text_starts_with(line, "FRAME"))
        return FAIL(error, "is damaged: frame %zu does not start with FRAME; export it again",
                    number);
    if (file->pipe && bytes > host_memory_available() / 2)
        return FAIL(error, "frame %zu does not fit the memory; set fewer frames", number);
    if (!file_view_reach(file, *position + bytes, error))
        return false;
    if (file->size - *position < bytes)
        return FAIL(error, "is cut off: frame %zu has %zu of its %zu bytes; copy it again%s",
                    number, file->size - *position, bytes,
                    number > 1 ? ", or set fewer frames" : "");
    video->frame_offsets[video->frame_count++] = *position;
    *position += bytes;
    return true;
}

bool y4m_read(struct file_view *file, size_t most_frames, struct y4m_video *video,
              struct error *error) {
    *video = (struct y4m_video){0};
    char line[LONGEST_LINE];
    size_t position = 0;
    if (!read_line(file, &position, line, error) || !read_header(line, video, error))
        return false;
    video->frame_offsets = calloc(most_frames, sizeof *video->frame_offsets);
    if (!video->frame_offsets)
        return FAIL(error, "out of memory");
    while (video->frame_count < most_frames) {
        if (!read_line(file, &position, line, error))
            return false;
        if (!line[0])
            break;
        if (!read_frame(file, line, &position, video, error))
            return false;
    }
    file_view_cut(file, position);
    return video->frame_count > 0 || FAIL(error, "has a header but no frames; export it again");
}

void y4m_free(struct y4m_video *video) {
    free(video->frame_offsets);
    *video = (struct y4m_video){0};
}

static unsigned char to_byte(double value) {
    return (unsigned char)(value < 0 ? 0 : value > 255 ? 255 : value + 0.5);
}

void y4m_row(const struct file_view *file, const struct y4m_video *video, size_t frame, size_t row,
             unsigned char *rgb) {
    const unsigned char *start = file->data + video->frame_offsets[frame];
    const unsigned char *luma = start + row * video->width;
    const size_t blue =
        video->width * video->height + (row >> video->chroma_shift_y) * chroma_width(video);
    const size_t red = blue + chroma_bytes(video);
    const double black = video->full_range ? 0 : 16;
    const double luma_gain = video->full_range ? 1 : 255.0 / 219;
    const double chroma_gain = video->full_range ? 1 : 255.0 / 224;
    for (size_t x = 0; x < video->width; x++, rgb += 3) {
        const size_t column = x >> video->chroma_shift_x;
        const double y = luma_gain * (luma[x] - black);
        const double cb = video->mono ? 0 : chroma_gain * (start[blue + column] - 128);
        const double cr = video->mono ? 0 : chroma_gain * (start[red + column] - 128);
        rgb[0] = to_byte(y + 1.402 * cr);
        rgb[1] = to_byte(y - 0.344136 * cb - 0.714136 * cr);
        rgb[2] = to_byte(y + 1.772 * cb);
    }
}
