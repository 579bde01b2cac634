/* This runs once for each element, as a work-item. `clarion build kernel.cl` checks it without running it. */
kernel void scale_and_add(float factor, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] += factor * x[i];
}
