// random-kernels --source random-8300687.cl --width 4 --device gpu 8300687
// digests[30] is 0xaf5b83f8, not 0x1f7390b4 (36 differ)
/* Seed 8300687: global size 30,10; local size 15,10; offset 0,0
 * Options: -w -cl-fp32-correctly-rounded-divide-sqrt -cl-std=CL3.0 -g
 * n2 = 0x10
 * value = 0xfc11ff27
 */
#pragma OPENCL FP_CONTRACT OFF

kernel __attribute__((reqd_work_group_size(15, 10, 1))) void
random_8300687(global uint *digests, global const int *restrict in, global const double *in0,
               global const double *restrict in1, uint n2, uchar3 value, global int *counters, global double *out3)
{
    ulong item = (get_global_id(1) * get_global_size(0) + get_global_id(0));
    uint h = 1;
    double v4 = (((double)((uchar3)(((uchar)h))).s1) + ((double)((uchar3)(((uchar)item))).s1));
    uchar3 v5 = value;
    uchar3 a6[5] = {
        value,
        ((uchar3)(((uchar)fmin(fabs(in1[((any(((uchar3)(((uchar)fmin(fabs(in1[121]), (double)127)))) == value.s221)
                                              ? (((ulong)n2) - (((ulong)n2) & 1))
                                              : get_global_size(1)) *
                                         ((ulong)n2))]),
                               (double)127)))),
        v5,
        ((uchar3)(((uchar)fmin(
            fabs(in0[(
                ((any(((uchar3)(((uchar)fmin(fabs(in1[((int)n2)]), (double)127)))) > ((uchar3)((uchar)8))) ? n2 : 4u) -
                 (((uint)
                       in1[((int)((float)(in[((5939998470655852067UL & 7) + get_global_offset(0))] & 255) * 0.125f))]) &
                  7)) &
                511)]),
            (double)127))))};
    int i7 = 0;
    switch (((((uint)((long)item)) + 16u) % 4u)) {
        do {
        case 0: {
          private
            uchar3 *p8 = &a6[(get_global_id(1) % 5UL)];
            for (int i9 = 0; i9 < 1; i9++) {
                h = h * 31 + (uint)p8[i9].s0;
                h = h * 31 + (uint)p8[i9].s1;
                h = h * 31 + (uint)p8[i9].s2;
            }
        }
        case 1: {
            if ((((long)((short)(((long)n2) + 32749L))) <= 32765L)) {
                if (((n2 * 2u) >= 32u)) {
                    break;
                }
                double v10 = in1[(((ulong)((uint)get_global_id(0))) + get_global_id(0))];
                h = h * 31 + (uint)(v10 == v10 ? as_ulong(v10) : 1) + (uint)((v10 == v10 ? as_ulong(v10) : 1) >> 32);
                uchar3 v11 = add_sat(v5, value);
                for (uint i12 = 0; i12 < 4; i12++) {
                    global const int *p13 = &in[((((long)get_global_offset(0)) * ((long)get_global_offset(1))) + 4L)];
                    if (((((double)value.s0) >= (-0x1.83798p-1)) || ((((uint)a6[i12].s0) & 1) == 0)))
                        p13 = &in[(((int)((ushort)(((int)i12) + 65533))) % 240)];
                }
                h = h * 31 + (uint)v11.s0;
                h = h * 31 + (uint)v11.s1;
                h = h * 31 + (uint)v11.s2;
            } else {
                int fuel14 = 0;
                if (((8u - (((n2 & 1) == 0) ? max(((uint)get_global_id(0)), ((uint)get_global_id(0))) : 3u)) ==
                     3393405422u)) {
                    goto label16;
                }
            label15:;
                {
                    if (any(a6[(((long)item) & 3)] == value)) {
                        goto label17;
                    }
                    out3[(item ^ (in[item >> 3] & 7)) + 0] += v4;
                    if (((any(value <= value) ||
                          all(v5 != a6[min(((uint)get_global_id(0)), ((uint)get_global_offset(1)))])) &&
                         (v4 <= v4)) &&
                        fuel14++ < 3) {
                        goto label15;
                    }
                    if (((h & 1) == 0)) {
                        break;
                    }
                }
                if (((((int)n2) + ((int)n2)) == 32) && fuel14++ < 3) {
                    goto label15;
                }
            label16:;
                {
                    uint v18 = h;
                    h = h * 31 + (uint)v18;
                }
                if (((((long)get_global_id(0)) - ((long)(item >> 2))) != (-58L)) && fuel14++ < 3) {
                    goto label16;
                }
            label17:;
                int i19 = ((int)n2);
                if (((get_global_id(0) >= 16UL) ||
                     ((((uint)fmin(fabs(in0[(n2 + ((uint)get_global_size(0)))]), (double)127)) & 1) == 0))) {
                    for (int i21 = 0; i21 < 4; i21++) {
                        double v20 = out3[(item ^ (in[item >> 3] & 7)) + 0];
                        if (__builtin_expect(!!(((n2 & 1) == 0)), 0))
                            v20 = ((0x1.4p+0) * ((double)value.s0));
                        h = h * 31 + (uint)(v20 == v20 ? as_ulong(v20) : 1) +
                            (uint)((v20 == v20 ? as_ulong(v20) : 1) >> 32);
                    }
                    i19 = (((in[((((long)(((int)((((long)n2) & 31) - ((long)n2))) -
                                          (((int)((((long)n2) & 31) - ((long)n2))) != -8))) +
                                  ((long)get_global_offset(0))) +
                                 1008L)] &
                             255) < 16)
                               ? ((((int)n2) & 3) % ((int)n2))
                               : 16);
                }
            }
        }
        case 2: {
          private
            uchar3 *p22 = &v5;
            if ((((long)get_global_offset(0)) <= 0L))
                p22 = &a6[(((ulong)((uint)((get_global_id(1) * item) + 4294967294UL))) % 5UL)];
            h = h * 31 + (uint)(*p22).s0;
            h = h * 31 + (uint)(*p22).s1;
            h = h * 31 + (uint)(*p22).s2;
        }
        } while (++i7 < ((int)(((long)a6[(((long)get_global_size(1)) - 6L)].s0) & 7)));
    }
    for (int i23 = 0; i23 < 5; i23++) {
        h = h * 31 + (uint)a6[i23].s0;
        h = h * 31 + (uint)a6[i23].s1;
        h = h * 31 + (uint)a6[i23].s2;
    }
    h = h * 31 + (uint)(v4 == v4 ? as_ulong(v4) : 1) + (uint)((v4 == v4 ? as_ulong(v4) : 1) >> 32);
    digests[item] = h;
    return;
}
