/* Each work-item takes one of the pieces. Where Simpson's rule is still too coarse for it, it enqueues a kernel that
 * divides that piece again. So the work goes where the curve is steep, and the host hears nothing until the end. */
enum { PIECES = 8 };

static float curve(float x)
{
    return sqrt(1 - x * x);
}

static float simpson(float from, float width)
{
    return width / 6 * (curve(from) + 4 * curve(from + width / 2) + curve(from + width));
}

/* The totals are the area in units of 2^-30, the number of launches, and the greatest depth. */
static void add_piece(global uint *totals, float start, float span, uint depth)
{
    float width = span / PIECES, from = start + width * get_global_id(0);
    float coarse = simpson(from, width), fine = simpson(from, width / 2) + simpson(from + width / 2, width / 2);
    void (^divide)(void) = ^{
      add_piece(totals, from, width, depth + 1);
    };
    if (fabs(fine - coarse) > 1e-8f &&
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(PIECES), divide) == CLK_SUCCESS) {
        atomic_inc(&totals[1]);
        atomic_max(&totals[2], depth + 1);
    } else {
        atomic_add(&totals[0], convert_uint_rte(fine * 0x1p30f));
    }
}

kernel void quarter_circle(global uint *totals)
{
    add_piece(totals, 0, 1, 0);
}
