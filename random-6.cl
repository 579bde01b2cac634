// random-kernels --source random-6.cl --width 0 --device gpu 6
// digests[60] is 0xa49793d, not 0x4799f93d (2 differ)
/* Seed 6: global size 20,8; no local size; offset 0,0
 * Options: -w -cl-fp32-correctly-rounded-divide-sqrt -cl-std=CL1.2
 * n2 = 0x5
 * n3 = 0x40
 * n4 = 0x7
 * value = 0xd
 */
#pragma OPENCL FP_CONTRACT OFF

struct bundle5_6 {
    int values[6];
};

__attribute__((noinline)) double helper12_6(int i14, double v15, int i16)
{
    uint h = 35;
    double v13 = (((double)i16) / (-0x1.3b85p+2));
    double v17 = (((double)i16) + v15);
    float4 v18 =
        ((-((float4)(((float)v17)))) <= ((float4)(0x1.3p+2f)) ? (((float4)(((float)i14))) + ((float4)(-0x1.4p+0f)))
                                                              : (((float4)(0x1.3634p-2f)) + ((float4)(((float)h)))));
    double v19 = as_double(as_ulong(((char8)(((char)fmin(fabs(v17), (double)127))))) >> (ulong)2);
    h = h * 31 + (uint)(v19 == v19 ? as_ulong(v19) : 1) + (uint)((v19 == v19 ? as_ulong(v19) : 1) >> 32);
    h = h * 31 + (uint)(v18.s0 == v18.s0 ? as_uint(v18.s0) : 1);
    h = h * 31 + (uint)(v18.s1 == v18.s1 ? as_uint(v18.s1) : 1);
    h = h * 31 + (uint)(v17 == v17 ? as_ulong(v17) : 1) + (uint)((v17 == v17 ? as_ulong(v17) : 1) >> 32);
    v13 += ((double)(h % 251));
    return v13;
}

kernel void random_6(global uint *digests, global const int *in, constant double *in0, global const int *in1, int n2,
                     uint n3, int n4, int value, struct bundle5_6 bundle, global int *counters, global double *out6)
{
    ulong item = (get_global_id(1) * get_global_size(0) + get_global_id(0));
    uint h = 1;
    double v7 = (((double)item) == (out6[(159 - item) + 3 * 168] / in0[(((int)(((uint)get_global_id(2)) * 1u)) << 3)])
                     ? (-out6[(159 - item) + 1 * 168])
                     : (((double)n4) * ((double)n4)));
    double v8 = in0[391];
    v7 = (((double)item) > out6[(159 - item) + 1 * 168] ? v8 : ((double)n4));
    if ((!(v7 != v7))) {
        float4 a9[8] = {
            ((float4)(((float)value))),
            ((float4)((
                (float)
                    out6[(159 - item) +
                         min(max(((((int)get_global_id(0)) + 5) - max(((int)get_global_id(1)), (-1))), 0), 3) * 168]))),
            ((float4)(((float)out6[(159 - item) + ((((int)n3) * 3) - 192) * 168]))), ((float4)(((float)item)))};
        for (int i10 = 0; i10 < 8; i10++) {
            h = h * 31 + (uint)(a9[i10].s0 == a9[i10].s0 ? as_uint(a9[i10].s0) : 1);
            h = h * 31 + (uint)(a9[i10].s1 == a9[i10].s1 ? as_uint(a9[i10].s1) : 1);
            h = h * 31 + (uint)(a9[i10].s2 == a9[i10].s2 ? as_uint(a9[i10].s2) : 1);
            h = h * 31 + (uint)(a9[i10].s3 == a9[i10].s3 ? as_uint(a9[i10].s3) : 1);
        }
    }
    if (((((long)get_global_size(1)) - 16L) > (-8L)) && (((((uint)n4) >> 2) + n3) >= 65u)) {
        digests[item] = h;
        return;
    }
    if (((((int)((ulong)n3)) % ((int)get_global_size(1))) < 0)) {
        int v11 = in[(((long)item) + ((long)get_global_id(0)))];
        h = h * 31 + (uint)v11;
    } else if (((all(((float4)(((float)in1[((uint)((float)n3 * 2.375f))]))) >= ((float4)(((float)n3)))) ||
                 (!(((double)n2) > (0x1.8p-1)))) &&
                (((uint)get_global_id(1)) >= 6u))) {
        double v20 = helper12_6(((uint)get_global_id(1)), (v8 + ((-0x1.28p+3) / (-0x1.8p+2))), 1);
        h = h * 31 + (uint)(v20 == v20 ? as_ulong(v20) : 1) + (uint)((v20 == v20 ? as_ulong(v20) : 1) >> 32);
    } else {
        uint ticket21 = atomic_inc(&counters[512 + ((((uint)n2) - 16u) - 4294967285u) * 2]);
        atomic_add(&counters[512 + ((((uint)n2) - 16u) - 4294967285u) * 2] + 1, ticket21 * ticket21);
    }
    v7 += (in0[((((n2 != 0) ? (((uint)((long)n4)) - 16u) : ((uint)n2)) >> 3) & 511)] * ((double)n2));
    h = h * 31 + (uint)(v8 == v8 ? as_ulong(v8) : 1) + (uint)((v8 == v8 ? as_ulong(v8) : 1) >> 32);
    h = h * 31 + (uint)(v7 == v7 ? as_ulong(v7) : 1) + (uint)((v7 == v7 ? as_ulong(v7) : 1) >> 32);
    digests[item] = h;
    return;
}
