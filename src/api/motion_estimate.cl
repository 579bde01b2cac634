/* The built-in kernel of cl_intel_motion_estimation. A work-group takes one macroblock, whose blocks are made of tiles.
 * The range's offset is that of the region of interest, in pixels. */
enum { GROUP = 64, MACROBLOCK = 16, TILE = 4, TILES = 16, NEIGHBOURS = 9, CENTRE = NEIGHBOURS / 2 };

/* The window has what the macroblock can be moved onto, and a rim for fractions of a pixel. */
enum { WIDEST_X = 16, WIDEST_Y = 12, RIM = 1 };
enum { WINDOW_BYTES = (MACROBLOCK + 2 * (WIDEST_X + RIM)) * (MACROBLOCK + 2 * (WIDEST_Y + RIM)) };

/* The least key is the best match: it has the cost, then the distance from the centre, then the candidate's number. */
enum { COST_SHIFT = 16, DISTANCE_SHIFT = 11, CANDIDATE_MASK = (1 << DISTANCE_SHIFT) - 1 };

typedef struct {
    int block_type, subpixel_mode, uses_haar, search_path;
} accelerator_intel_t;

struct search {
    local uchar *source, *window;
    int pitch, radius_x, radius_y;
    int block_size, blocks_across;
    bool uses_haar;
};

constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static void load_pixels(local uchar *to, int width, int height, read_only image2d_t image, int2 corner)
{
    for (int y = 0; y < height; y++)
        if ((int)get_local_id(0) < width)
            to[y * width + get_local_id(0)] =
                read_imagef(image, clamped, corner + (int2)(get_local_id(0), y)).x * UCHAR_MAX + 0.5f;
}

/* Gives the sum of a square of four, and adds the sizes of its three differences to the details. */
static int haar_step(int a, int b, int c, int d, int *details)
{
    *details += abs(a - b + c - d) + abs(a + b - c - d) + abs(a - b - c + d);
    return a + b + c + d;
}

static int haar_cost(const int d[TILE * TILE])
{
    int fine = 0, coarse = 0;
    int sum =
        haar_step(haar_step(d[0], d[1], d[4], d[5], &fine), haar_step(d[2], d[3], d[6], d[7], &fine),
                  haar_step(d[8], d[9], d[12], d[13], &fine), haar_step(d[10], d[11], d[14], d[15], &fine), &coarse);
    return (2 * fine + coarse + abs(sum) + 2) / 4;
}

/* The shares are in quarters. */
static int interpolate(const local uchar *at, int pitch, int right, int down)
{
    return ((at[0] * (4 - right) + at[1] * right) * (4 - down) +
            (at[pitch] * (4 - right) + at[pitch + 1] * right) * down + 8) /
           16;
}

/* Of the tile at (x, y) in the macroblock, when that lies at a place in the window and some quarters further. */
__attribute__((always_inline)) static int tile_cost(const struct search *search, int x, int y, int place, bool is_whole,
                                                    int2 quarters)
{
    int differences[TILE * TILE], sum = 0;
#pragma unroll
    for (int i = 0; i < TILE * TILE; i++) {
        const local uchar *at = search->window + place + (y + i / TILE) * search->pitch + x + i % TILE;
        int reference = is_whole ? *at : interpolate(at, search->pitch, quarters.x, quarters.y);
        differences[i] = search->source[(y + i / TILE) * MACROBLOCK + x + i % TILE] - reference;
        sum += abs(differences[i]);
    }
    return search->uses_haar ? haar_cost(differences) : sum;
}

/* Candidates are numbered by the window's pitch, so that neighbouring work-items read neighbouring pixels. */
static uint best_own_key(const struct search *search, int block)
{
    int size = search->block_size, left = block % search->blocks_across * size,
        top = block / search->blocks_across * size;
    uint best = UINT_MAX;
    for (int first = 0; first <= 2 * (search->radius_y * search->pitch + search->radius_x); first += GROUP) {
        int candidate = first + get_local_id(0), column = candidate % search->pitch, row = candidate / search->pitch;
        if (column > 2 * search->radius_x || row > 2 * search->radius_y)
            continue;
        uint cost = 0, distance = abs(column - search->radius_x) + abs(row - search->radius_y);
        for (int y = top; y < top + size; y += TILE)
            for (int x = left; x < left + size; x += TILE)
                cost += tile_cost(search, x, y, candidate + RIM * search->pitch + RIM, true, 0);
        best = min(best, cost << COST_SHIFT | distance << DISTANCE_SHIFT | candidate);
    }
    return best;
}

static int2 step_to(int neighbour)
{
    return (int2)(neighbour % 3 - 1, neighbour / 3 - 1);
}

/* Finds the cost of each tile at each neighbour of its block's position, which is in quarters of the window's pixels.
 */
static void cost_neighbours(const struct search *search, const local int2 *positions, int quarters, local int *costs)
{
    for (int job = get_local_id(0); job < NEIGHBOURS * TILES; job += GROUP) {
        int x = job % TILE * TILE, y = job % TILES / TILE * TILE;
        int block = y / search->block_size * search->blocks_across + x / search->block_size;
        int2 position = positions[block] + quarters * step_to(job / TILES);
        costs[job] =
            tile_cost(search, x, y, (position.y >> 2) * search->pitch + (position.x >> 2), false, position & 3);
    }
}

static uint best_neighbour_key(const struct search *search, int2 block, const local int *costs)
{
    int tiles = search->block_size / TILE;
    uint best = UINT_MAX;
    for (int neighbour = 0; neighbour < NEIGHBOURS; neighbour++) {
        uint cost = 0;
        for (int y = 0; y < tiles; y++)
            for (int x = 0; x < tiles; x++)
                cost += costs[neighbour * TILES + (block.y * tiles + y) * TILE + block.x * tiles + x];
        best = min(best, cost << COST_SHIFT | (neighbour != CENTRE) << DISTANCE_SHIFT | neighbour);
    }
    return best;
}

__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void
block_motion_estimate_intel(accelerator_intel_t accelerator, read_only image2d_t src_image,
                            read_only image2d_t ref_image, global short2 *prediction_motion_vector_buffer,
                            global short2 *motion_vector_buffer, global ushort *residuals)
{
    local uchar source[MACROBLOCK * MACROBLOCK], window[WINDOW_BYTES];
    local int2 positions[TILES];
    local int costs[NEIGHBOURS * TILES];
    int2 radius = accelerator.search_path > 1 ? (int2)(WIDEST_X, WIDEST_Y) : (int2)(2 << accelerator.search_path);
    int2 extent = MACROBLOCK + 2 * (radius + RIM), group = (int2)(get_group_id(0), get_group_id(1));
    int across = 1 << accelerator.block_type, item = get_local_id(0);
    struct search search = {source,   window,
                            extent.x, radius.x,
                            radius.y, MACROBLOCK >> accelerator.block_type,
                            across,   accelerator.uses_haar};

    int2 corner = (int2)(get_global_offset(0), get_global_offset(1)) + MACROBLOCK * group, to_window = -radius - RIM;
    if (prediction_motion_vector_buffer)
        to_window += convert_int2(prediction_motion_vector_buffer[group.y * get_num_groups(0) + group.x]) / 4;
    load_pixels(source, MACROBLOCK, MACROBLOCK, src_image, corner);
    load_pixels(window, extent.x, extent.y, ref_image, corner + to_window);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* From here on, each of the first work-items keeps the match of one block. */
    bool has_block = item < across * across;
    int2 block = (int2)(item % across, item / across);
    uint key = 0;
    for (int index = 0; index < across * across; index++) {
        uint best = work_group_reduce_min(best_own_key(&search, index));
        key = index == item ? best : key;
    }
    int candidate = key & CANDIDATE_MASK;
    int2 position = 4 * ((int2)(candidate % search.pitch, candidate / search.pitch) + RIM);
    for (int pass = 0; pass < accelerator.subpixel_mode; pass++) {
        if (has_block)
            positions[item] = position;
        barrier(CLK_LOCAL_MEM_FENCE);
        cost_neighbours(&search, positions, 2 >> pass, costs);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_block) {
            key = best_neighbour_key(&search, block, costs);
            position += (2 >> pass) * step_to(key & CANDIDATE_MASK);
        }
    }
    if (!has_block)
        return;
    size_t index = (group.y * across + block.y) * get_num_groups(0) * across + group.x * across + block.x;
    motion_vector_buffer[index] = convert_short2_sat(position + 4 * to_window);
    if (residuals)
        residuals[index] = key >> COST_SHIFT;
}
