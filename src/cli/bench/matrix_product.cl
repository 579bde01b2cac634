/* Each work-item keeps 4 rows by 8 columns of the product in registers. */
#define START(row) float8 sum##row = 0;
#define STEP(row) sum##row = mad((float8)left[row * side + k], right, sum##row);
#define STORE(row) product[(first_row + row) * (side / 8) + column] = sum##row;

kernel void run(global float8 *product, global const float *factors, uint side)
{
    size_t column = get_global_id(0), first_row = 4 * get_global_id(1);
    global const float *left = factors + first_row * side;
    global const float8 *second = (global const float8 *)(factors + side * side);
    REPEAT4(START)
    for (uint k = 0; k < side; k++) {
        float8 right = second[k * (side / 8) + column];
        REPEAT4(STEP)
    }
    REPEAT4(STORE)
}
