/* Merge-sorts each group's 256 keys in local memory, placing each by a binary search of the other run. */
//: family database
//: size n = tiny 512, cpu 65536, gpu 8388608
//: range n
//: group 256
//: read float in[n] from 0 below 1
//: write float out[n]
//: local uchar keys[1024]
//: bytes 8 * n

kernel void merge_ranks(global const float *in, global float *out, local float *keys)
{
    int i = get_local_id(0), size = get_local_size(0);
    keys[i] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int length = 1; length < size; length <<= 1) {
        float key = keys[i];
        int sibling = (i & ~(length - 1)) ^ length, low = 0, high = length;
        while (low < high) {
            int middle = (low + high) / 2;
            float other = keys[sibling + middle];
            if (other < key || (other == key && sibling < i))
                low = middle + 1;
            else
                high = middle;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        keys[(i & ~(2 * length - 1)) + (i & (length - 1)) + low] = key;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = keys[i];
}
