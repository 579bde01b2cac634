/* From an application's description of an image to where its pixels lie. */
#ifndef CLARION_API_IMAGE_LAYOUT_H
#define CLARION_API_IMAGE_LAYOUT_H

#include "api/memory.h"
#include "core/image_format.h"

enum dimension { NONE, WIDTH, HEIGHT, DEPTH, LAYERS };

struct image_kind {
    cl_mem_object_type type;
    enum dimension dimensions[3];
    size_t max_extent; /* but for the layers */
};

/* NULL unless it is a type of image. */
const struct image_kind *find_image_kind(cl_mem_object_type type);

bool check_format_is_valid(struct call *call, const cl_image_format *format);

/* Starts a layout without gaps, for a supported format and a description of a known type. A query has another error for
 * a wrong size than a creation. */
bool read_extent(struct call *call, cl_image_format format, const cl_image_desc *description, bool is_query,
                 struct image_layout *layout);

bool pitches_are_aligned(const cl_image_desc *description, cl_image_format format);

/* Gives it the description's pitches. Returns what is wrong with them, or NULL. */
const char *read_pitches(const cl_image_desc *description, bool is_for_host, struct image_layout *layout);

void close_gaps(struct image_layout *layout, cl_mem_object_type type);

/* Widens a layout without gaps, so that it holds all its levels. */
void make_room(struct image_layout *layout, cl_mem_object_type type);

/* Those of level 0, and of each plane. */
size_t rows_in_slice(const struct image_layout *layout, cl_mem_object_type type);

/* Saturates. */
size_t image_size(const struct image_layout *layout, cl_mem_object_type type);

#endif
