/* The built-in kernel for motion estimation, against a plain search. */
#include "support/motion.h"

#include <math.h>
#include <stdlib.h>

struct match {
    int x, y, cost; /* in quarters of a pixel */
};

struct block {
    const struct frames *frames;
    int left, top, size;
    bool uses_haar;
};

static int pixel_at(const cl_uchar frame[HEIGHT][WIDTH], int x, int y)
{
    return frame[(int)fmin(fmax(y, 0), HEIGHT - 1)][(int)fmin(fmax(x, 0), WIDTH - 1)];
}

static int pixel_between(const cl_uchar frame[HEIGHT][WIDTH], double x, double y)
{
    int left = (int)floor(x), top = (int)floor(y);
    double sum = 0;
    for (int down = 0; down <= (y != top); down++)
        for (int right = 0; right <= (x != left); right++)
            sum +=
                (1 - fabs(left + right - x)) * (1 - fabs(top + down - y)) * pixel_at(frame, left + right, top + down);
    return (int)floor(sum + 0.5);
}

/* Each round leaves the sums of squares of four in the corner, for the next. The transform is orthonormal. */
static int haar_cost(double tile[4][4])
{
    double cost = 0;
    for (int side = 2; side; side /= 2) {
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                const double *upper = &tile[2L * y][2L * x], *lower = &tile[2 * y + 1][2L * x];
                double a = upper[0], b = upper[1], c = lower[0], d = lower[1];
                cost += (fabs(a + c - b - d) + fabs(a + b - c - d) + fabs(a + d - b - c)) / 2;
                tile[y][x] = (a + b + c + d) / 2;
            }
        }
    }
    return (int)floor(cost + fabs(tile[0][0]) + 0.5);
}

static struct match try_motion(const struct block *block, int across, int down)
{
    struct match match = {across, down, 0};
    for (int top = block->top; top < block->top + block->size; top += 4) {
        for (int left = block->left; left < block->left + block->size; left += 4) {
            double tile[4][4], sum = 0;
            for (int i = 0; i < 16; i++) {
                int x = left + i % 4, y = top + i / 4;
                tile[i / 4][i % 4] = pixel_at(block->frames->source, x, y) -
                                     pixel_between(block->frames->reference, x + across / 4.0, y + down / 4.0);
                sum += fabs(tile[i / 4][i % 4]);
            }
            match.cost += block->uses_haar ? haar_cost(tile) : (int)sum;
        }
    }
    return match;
}

static struct match search(const struct block *block, cl_motion_estimation_desc_intel settings, cl_short2 prediction)
{
    static const int radii[][2] = {{2, 2}, {4, 4}, [CL_ME_SEARCH_PATH_RADIUS_16_12_INTEL] = {16, 12}};
    const int *radius = radii[settings.search_path_type];
    struct match best = {.cost = INT32_MAX};
    int best_distance = 0;
    for (int y = -radius[1]; y <= radius[1]; y++) {
        for (int x = -radius[0]; x <= radius[0]; x++) {
            struct match match = try_motion(block, 4 * (prediction.x / 4 + x), 4 * (prediction.y / 4 + y));
            if (match.cost < best.cost || (match.cost == best.cost && abs(x) + abs(y) < best_distance)) {
                best = match;
                best_distance = abs(x) + abs(y);
            }
        }
    }
    for (cl_uint pass = 0; pass < settings.subpixel_mode; pass++) {
        struct match centre = best;
        for (int i = 0, step = 2 >> pass; i < 9; i++) {
            struct match match = try_motion(block, centre.x + step * (i % 3 - 1), centre.y + step * (i / 3 - 1));
            best = match.cost < best.cost ? match : best;
        }
    }
    return best;
}

static void compare(struct fixture *cl, cl_kernel kernel, cl_motion_estimation_desc_intel settings,
                    struct test_range region, const cl_short2 *predictions)
{
    struct frames *frames = draw_frames(cl);
    int parts = 1 << settings.mb_block_type, size = 16 / parts;
    int macroblocks_across = ((int)region.global[0] + 15) / 16, across = macroblocks_across * parts,
        down = ((int)region.global[1] + 15) / 16 * parts;
    size_t count = (size_t)across * (size_t)down;
    cl_short2 *vectors = allocate(cl, count * sizeof *vectors);
    cl_ushort *residuals = allocate(cl, count * sizeof *residuals);
    cl_accelerator_intel accelerator = create_accelerator(cl, settings);
    LAUNCH(cl, kernel, region, VALUE(accelerator), VALUE(frames->source_image), VALUE(frames->reference_image),
           predictions ? IN_BYTES(predictions, count / (size_t)(parts * parts) * sizeof *predictions)
                       : VALUE((cl_mem)NULL),
           OUT_BYTES(vectors, count * sizeof *vectors), OUT_BYTES(residuals, count * sizeof *residuals));
    ASSERT_SUCCESS(FETCH(cl, clReleaseAcceleratorINTEL)(accelerator));
    for (int i = 0; i < across * down; i++) {
        int x = i % across, y = i / across;
        struct block block = {frames, (int)region.offset[0] + x * size, (int)region.offset[1] + y * size, size,
                              settings.sad_adjust_mode};
        struct match best = search(
            &block, settings, predictions ? predictions[y / parts * macroblocks_across + x / parts] : (cl_short2){0});
        if (vectors[i].x != best.x || vectors[i].y != best.y || residuals[i] != best.cost)
            FAIL("settings %u %u %u %u, block (%d, %d): (%d, %d) at a cost of %d, not (%d, %d) at %d",
                 settings.mb_block_type, settings.subpixel_mode, settings.sad_adjust_mode, settings.search_path_type, x,
                 y, vectors[i].x, vectors[i].y, residuals[i], best.x, best.y, best.cost);
    }
}

TEST(every_setting_finds_what_a_plain_search_does)
{
    static const cl_uint paths[] = {CL_ME_SEARCH_PATH_RADIUS_2_2_INTEL, CL_ME_SEARCH_PATH_RADIUS_4_4_INTEL,
                                    CL_ME_SEARCH_PATH_RADIUS_16_12_INTEL};
    cl_kernel kernel = motion_kernel(cl);
    for (cl_uint i = 0; i < 3 * 3 * 2 * 3; i++)
        compare(cl, kernel, (cl_motion_estimation_desc_intel){i % 3, i / 3 % 3, i / 9 % 2, paths[i / 18]},
                GLOBAL(WIDTH, HEIGHT), NULL);
}

TEST(a_region_is_searched_around_its_predictions)
{
    const cl_short2 predictions[] = {{{22, -13}}, {{-7, 3}}, {{4000, -4000}}, {{-60, 40}}};
    cl_motion_estimation_desc_intel settings = {CL_ME_MB_TYPE_8x8_INTEL, CL_ME_SUBPIXEL_MODE_QPEL_INTEL, 0,
                                                CL_ME_SEARCH_PATH_RADIUS_2_2_INTEL};
    compare(cl, motion_kernel(cl), settings, RANGE(.global = {30, 17}, .offset = {7, 3}), predictions);
}

TEST(a_vector_points_to_where_its_block_was)
{
    struct frames *frames = draw_frames(cl);
    cl_accelerator_intel accelerator = create_accelerator(
        cl, (cl_motion_estimation_desc_intel){.search_path_type = CL_ME_SEARCH_PATH_RADIUS_16_12_INTEL});
    cl_short vector[2];
    LAUNCH(cl, motion_kernel(cl), RANGE(.global = {16, 16}, .offset = {2, 4}), VALUE(accelerator),
           VALUE(frames->source_image), VALUE(frames->reference_image), VALUE((cl_mem)NULL), OUT(vector),
           VALUE((cl_mem)NULL));
    ASSERT_SUCCESS(FETCH(cl, clReleaseAcceleratorINTEL)(accelerator));
    ASSERT_ELEMENTS(vector, 4 * MOTION_X, 4 * MOTION_Y);
}
