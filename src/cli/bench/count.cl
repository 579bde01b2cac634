/* The least that a kernel can do and still show that it ran. */
kernel void count(global uint *counter, uint step)
{
    *counter += step;
}
