/* Tests strings of different lengths for a substring, and packs the answers into a bitmap. */
//: family database
//: size n = tiny 256, cpu 32768, gpu 4194304
//: range n
//: group 64
//: read uchar text[n * 64] from 97 below 103
//: read int lengths[n] from 8 below 65
//: read uchar pattern[4] from 97 below 103
//: pass int size = 4
//: write int bitmap[n / 32]

kernel void like_match(global const char *text, global const int *lengths, constant char *pattern, int size,
                       global uint *bitmap)
{
    int row = get_global_id(0);
    global const char *s = text + row * 64;
    bool found = false;
    for (int start = 0; start + size <= lengths[row] && !found; start++) {
        int k = 0;
        while (k < size && s[start + k] == pattern[k])
            k++;
        found = k == size;
    }
    if (found)
        atomic_or(&bitmap[row >> 5], 1u << (row & 31));
}
