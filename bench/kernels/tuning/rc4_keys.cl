/* Tries stream-cipher keys: each work-item shuffles its own 256 bytes of state. */
//: family cryptography
//: size n = tiny 32, cpu 4096, gpu 524288
//: range n
//: group 8
//: read uchar keys[n * 8] from 0 below 256
//: write int streams[n]
//: pass int length = 5
//: bytes 12 * n

kernel void rc4_keys(global const uchar *keys, global uint *streams, int length)
{
    uchar s[256], key[8], j = 0;
    for (int i = 0; i < length; i++)
        key[i] = keys[get_global_id(0) * 8 + i];
    for (int i = 0; i < 256; i++)
        s[i] = i;
    for (int i = 0, k = 0; i < 256; i++) {
        uchar t = s[i];
        j += t + key[k];
        s[i] = s[j];
        s[j] = t;
        if (++k == length)
            k = 0;
    }
    uint word = 0;
    j = 0;
    for (int i = 1; i <= 4; i++) {
        uchar t = s[i];
        j += t;
        s[i] = s[j];
        s[j] = t;
        word = word << 8 | s[(uchar)(s[i] + t)];
    }
    streams[get_global_id(0)] = word;
}
