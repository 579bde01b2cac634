/* Image formats and samplers. */
#include "cli/verify/probe.h"

#include <math.h>

enum { SIDE = 4, PIXELS = SIDE * SIDE, CHANNELS = 4, MAX_FORMATS = 1024 };

#define NAMED(constant) constant, #constant

static const struct order {
    cl_channel_order order;
    const char *name;
    size_t count;
    size_t component[CHANNELS]; /* of the colour, for each stored channel */
} orders[] = {
    {NAMED(CL_RGBA), 4, {0, 1, 2, 3}},
    {NAMED(CL_BGRA), 4, {2, 1, 0, 3}},
    {NAMED(CL_ARGB), 4, {3, 0, 1, 2}},
    {NAMED(CL_R), 1, {0}},
    {NAMED(CL_A), 1, {3}},
    {NAMED(CL_RG), 2, {0, 1}},
};

static const struct storage {
    cl_channel_type type;
    const char *name;
    enum element_type element;
    size_t size;
    double scale; /* the stored value of 1 */
    cl_uint is_integer;
} storages[] = {
    {NAMED(CL_UNORM_INT8), ELEMENT_UCHAR, 1, CL_UCHAR_MAX, 0},
    {NAMED(CL_UNORM_INT16), ELEMENT_USHORT, 2, CL_USHRT_MAX, 0},
    {NAMED(CL_UNSIGNED_INT8), ELEMENT_UCHAR, 1, 1, 1},
    {NAMED(CL_UNSIGNED_INT16), ELEMENT_USHORT, 2, 1, 1},
    {NAMED(CL_UNSIGNED_INT32), ELEMENT_UINT, 4, 1, 1},
    {NAMED(CL_FLOAT), ELEMENT_FLOAT, 4, 1, 0},
};

/* One picture in one format: its bytes, each channel's stored number, and each pixel's colour. */
struct picture {
    const struct order *order;
    const struct storage *storage;
    union {
        cl_uchar bytes[PIXELS * CHANNELS];
        cl_ushort shorts[PIXELS * CHANNELS];
        cl_uint words[PIXELS * CHANNELS];
        cl_float floats[PIXELS * CHANNELS];
    } data;
    double stored[PIXELS * CHANNELS];
    cl_float colours[PIXELS][CHANNELS];
};

static struct picture paint(const struct order *order, const struct storage *storage)
{
    struct picture picture = {.order = order, .storage = storage};
    for (size_t pixel = 0; pixel < PIXELS; pixel++)
        picture.colours[pixel][3] = 1;
    for (size_t i = 0; i < PIXELS * order->count; i++) {
        cl_uint word = test_word(i) % (storage->size == 1 ? 1U << 8 : 1U << 16);
        switch (storage->element) {
        case ELEMENT_UCHAR: picture.data.bytes[i] = (cl_uchar)word; break;
        case ELEMENT_USHORT: picture.data.shorts[i] = (cl_ushort)word; break;
        case ELEMENT_UINT: picture.data.words[i] = word; break;
        default: picture.data.floats[i] = (cl_float)word; break;
        }
        picture.stored[i] = word;
        picture.colours[i / order->count][order->component[i % order->count]] = (cl_float)(word / storage->scale);
    }
    return picture;
}

static struct trial trial_of(const struct picture *picture, struct trial trial)
{
    trial.format = (cl_image_format){picture->order->order, picture->storage->type};
    trial.width = trial.height = SIDE;
    if (!trial.output_is_image)
        trial.inputs[0] =
            (struct input){INPUT_IMAGE, &picture->data, PIXELS * picture->order->count * picture->storage->size};
    trial.type = trial.output_is_image ? picture->storage->element : ELEMENT_FLOAT;
    return trial;
}

static bool is_supported(struct session *session, cl_mem_flags access, const struct picture *picture)
{
    static cl_image_format formats[MAX_FORMATS];
    cl_uint count = 0;
    CHECKED(GetSupportedImageFormats, session->context, access, CL_MEM_OBJECT_IMAGE2D, MAX_FORMATS, formats, &count);
    for (size_t i = 0; i < min_size(count, MAX_FORMATS); i++)
        if (formats[i].image_channel_order == picture->order->order &&
            formats[i].image_channel_data_type == picture->storage->type)
            return true;
    return false;
}

static void for_each_format(struct session *session, cl_mem_flags access,
                            void (*check)(struct session *session, const struct picture *picture))
{
    for (size_t order = 0; order < ARRAY_LENGTH(orders); order++) {
        for (size_t storage = 0; storage < ARRAY_LENGTH(storages); storage++) {
            struct picture picture = paint(&orders[order], &storages[storage]);
            if (is_supported(session, access, &picture))
                check(session, &picture);
        }
    }
}

static const char *channel_label(struct session *session, const struct picture *picture, size_t pixel, size_t component)
{
    return label(session, "%s / %s, pixel %zu, component %c", picture->order->name, picture->storage->name, pixel,
                 "xyzw"[component]);
}

/* The embedded profile lets a device convert with about the precision of a half. */
static double conversion_error(const struct session *session, const struct picture *picture)
{
    if (picture->storage->scale == 1)
        return 0;
    return session->embedded ? 0x1p-9 : 0x1p-21;
}

static void read_format(struct session *session, const struct picture *picture)
{
    struct expectation expected[PIXELS * CHANNELS];
    for (size_t i = 0; i < ARRAY_LENGTH(expected); i++)
        expected[i] =
            (struct expectation){picture->colours[i / CHANNELS][i % CHANNELS], conversion_error(session, picture),
                                 channel_label(session, picture, i / CHANNELS, i % CHANNELS)};
    struct trial trial =
        trial_of(picture, (struct trial){KERNEL(image_reads), .global = {SIDE, SIDE},
                                         .inputs[1] = VALUE(picture->storage->is_integer), EXPECT(expected)});
    run_trial(session, &trial);
}

static void write_format(struct session *session, const struct picture *picture)
{
    size_t channels = picture->order->count;
    double tolerance = session->embedded ? ceil(conversion_error(session, picture) * picture->storage->scale) : 0;
    struct expectation expected[PIXELS * CHANNELS];
    for (size_t i = 0; i < PIXELS * channels; i++)
        expected[i] = (struct expectation){
            picture->stored[i], tolerance,
            channel_label(session, picture, i / channels, picture->order->component[i % channels])};
    struct trial trial =
        trial_of(picture, (struct trial){KERNEL(image_writes), .global = {SIDE, SIDE}, .output_is_image = true,
                                         .inputs = {BUFFER(picture->colours), VALUE(picture->storage->is_integer)},
                                         .expected = expected, .count = PIXELS * channels});
    run_trial(session, &trial);
}

static void image_reads(struct session *session)
{
    for_each_format(session, CL_MEM_READ_ONLY, read_format);
}

static void image_writes(struct session *session)
{
    for_each_format(session, CL_MEM_WRITE_ONLY, write_format);
}

static double red_at(const struct picture *picture, double x, double y)
{
    return picture->colours[(int)y * SIDE + (int)x][0];
}

static void linear_filter(struct session *session)
{
    /* The specification leaves the precision open, and GPUs keep only a few bits of each weight. These positions
     * need only two. */
    const double tolerance = 0.02;
    const struct picture picture = paint(&orders[0], &storages[0]);
    cl_float positions[PIXELS][2];
    struct expectation expected[PIXELS];
    for (size_t i = 0; i < PIXELS; i++) {
        double left = (double)(i % 3), top = (double)(i / 3 % 3), across = 0.25 * (double)(1 + i % 3), down = 0.75;
        double x = left + 0.5 + across, y = top + 0.5 + down;
        double upper = (1 - across) * red_at(&picture, left, top) + across * red_at(&picture, left + 1, top);
        double lower = (1 - across) * red_at(&picture, left, top + 1) + across * red_at(&picture, left + 1, top + 1);
        positions[i][0] = (cl_float)x;
        positions[i][1] = (cl_float)y;
        expected[i] = (struct expectation){
            (1 - down) * upper + down * lower, tolerance,
            label(session, "at (%g, %g), where the nearest pixel is %.4f", x, y, red_at(&picture, x, y))};
    }
    struct trial trial = trial_of(&picture, (struct trial){KERNEL(linear_filter), .global = {PIXELS},
                                                           .inputs[1] = BUFFER(positions), EXPECT(expected)});
    if (is_supported(session, CL_MEM_READ_ONLY, &picture))
        run_trial(session, &trial);
}

static void image_addressing(struct session *session)
{
    enum { ITEMS = 3 * SIDE };
    static const char *const modes[] = {"CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    const struct picture picture = paint(&orders[0], &storages[0]);
    struct expectation expected[ITEMS * ARRAY_LENGTH(modes)], *next = expected;
    for (int x = -SIDE; x < 2 * SIDE; x++) {
        int wrapped = (x + SIDE) % SIDE, inside = x == wrapped;
        const double reds[] = {red_at(&picture, fmin(fmax(x, 0), SIDE - 1), 0), inside ? red_at(&picture, x, 0) : 0,
                               red_at(&picture, wrapped, 0), red_at(&picture, inside ? x : SIDE - 1 - wrapped, 0)};
        for (size_t mode = 0; mode < ARRAY_LENGTH(modes); mode++)
            *next++ = (struct expectation){reds[mode], conversion_error(session, &picture),
                                           label(session, "CLK_ADDRESS_%s at column %d", modes[mode], x)};
    }
    struct trial trial =
        trial_of(&picture, (struct trial){KERNEL(image_addressing), .global = {ITEMS}, EXPECT(expected)});
    if (is_supported(session, CL_MEM_READ_ONLY, &picture))
        run_trial(session, &trial);
}

const struct probe image_probes[] = {
    {"image-reads", "Reading an image decodes its format.", image_reads, NEEDS_IMAGES},
    {"image-writes", "Writing an image encodes its format.", image_writes, NEEDS_IMAGES},
    {"linear-filter", "CLK_FILTER_LINEAR blends the four nearest pixels.", linear_filter, NEEDS_IMAGES},
    {"image-addressing", "Reads outside an image follow the sampler's addressing mode.", image_addressing,
     NEEDS_IMAGES | NEEDS_VERSION_1_1},
    {0},
};
